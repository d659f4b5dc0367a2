"""What every kind of dependence can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from ...numerics.arrays import Floats, Integers
from ..fits import Covariance, Fit
from ..frame.frame import Frame
from ..frame.split import Split

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Dependence(ABC):
    """An assumption about the rows of a frame. Its folds depend on the rows and the seed, never on the predictors."""

    frame: Frame

    @classmethod
    @abstractmethod
    def applies_to(cls, frame: Frame) -> bool:
        """Whether the frame's rows are of this kind."""

    @abstractmethod
    def covariance(self, fit: Fit, *, robust: bool = False) -> Covariance:
        """The covariance of the fit's parameters. `robust` allows for errors of unequal size in any case."""

    @abstractmethod
    def split(self, strata: Integers | None) -> Split | None:
        """The folds, or None to leave them to the next kind."""

    def score_variance(
        self, directions: Floats, residuals: Floats, left_out: Floats, variance: float
    ) -> tuple[float, float]:
        """The errors' variance as some new columns meet it, and the most degrees of freedom that it can have.

        `variance` is that for independent rows. The orthonormal `directions` left these plain and left-out residuals.
        """
        return variance, float("inf")
