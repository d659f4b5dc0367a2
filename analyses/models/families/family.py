"""What every family can do, and the solution that it returns."""

from __future__ import annotations

import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from kaiki import Translator

from ...numerics.arrays import Floats, weighted
from ...numerics.intervals import Estimate
from ..matrix.training_rows import Batch, TrainingRows
from ..responses import Response
from ..solvers.newton import Point
from ..solvers.separation import Separation
from .links import Link

Method = Literal["least_squares", "maximum_likelihood", "firth", "ridge"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution:
    """The coefficients that a family found for all rows of a model matrix, with a row for each output."""

    method: Method
    converged: bool
    coefficients: Floats
    """For the centred and scaled columns."""
    estimates: Floats
    """The same in the data's units."""
    linear_predictor: Floats
    residuals: Floats
    """Observed less expected. Times a row of the matrix and its weight, they are that row's score."""
    inverse_root: Floats
    """L such that L L' is the inverse of the information, output after output."""
    cuts: Floats = field(default_factory=lambda: np.empty(0))
    cut_root: Floats | None = None
    """For a family with cuts, their rows of L, which then has a column for each cut as well."""
    is_exact: bool = False
    """Whether the residuals are rounding error and nothing else."""
    log_likelihood: float | None = None
    separation: Separation | None = None
    too_large_for_firth: bool = False
    profiles: Mapping[int, Callable[[], Estimate]] = field(default_factory=dict)
    """For the columns whose Wald interval would mislead, a function that gives the profile likelihood's."""

    @property
    def whole_root(self) -> Floats:
        """L for the coefficients and then the cuts."""
        return self.inverse_root if self.cut_root is None else np.vstack([self.inverse_root, self.cut_root])


@dataclass(frozen=True)
class Family(ABC):
    """A likelihood with its link. Linear predictors have a row for each output: one, or one for each later class."""

    limits: tuple[float, float] = field(default=(-np.inf, np.inf), kw_only=True, compare=False)
    """The linear predictors beyond which a prediction goes no further. The fit takes no notice of them."""
    has_dispersion: ClassVar[bool] = True
    """Whether the size of the errors is estimated, rather than fixed by the mean."""
    is_least_squares: ClassVar[bool] = False
    trusts_variances: ClassVar[bool] = True
    """False for a family that is used for its mean alone, and so always gets robust errors."""

    @classmethod
    @abstractmethod
    def for_response(cls, response: Response) -> Family:
        """Set the family up, or raise InputError if it cannot model these values."""

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    @property
    @abstractmethod
    def link(self) -> Link: ...

    @abstractmethod
    def solve(self, training: TrainingRows) -> Solution:
        """Fit all rows of the matrix."""

    @abstractmethod
    def refit(self, training: TrainingRows, like: Solution | None = None) -> Floats:
        """Find the coefficients alone, as validation needs. `like` is the solution for all rows, if it is known."""

    @abstractmethod
    def null_predictor(self, y: NDArray[Any]) -> float:
        """The first linear predictor of a model with no terms."""

    def starting_predictor(self, y: NDArray[Any]) -> Floats:
        """For a family with one output, the linear predictors that a first Newton step should come near."""
        return np.full((1, len(y)), self.null_predictor(y))

    @abstractmethod
    def means(self, linear: Floats) -> Floats:
        """The expected response on the scale that is fitted, or the probability of every class."""

    @abstractmethod
    def variances(self, linear: Floats) -> Floats:
        """Each row's covariance between the outputs, up to the dispersion: outputs by outputs by rows."""

    @abstractmethod
    def deviances(self, y: NDArray[Any], linear: Floats) -> Floats:
        """Each row's loss."""

    def residuals(self, y: NDArray[Any], linear: Floats) -> Floats:
        """Observed less expected, for each output."""
        return np.asarray(y - self.means(linear))

    def curvatures(self, y: NDArray[Any], linear: Floats) -> Floats:
        """For a family with one output, each row's information about its linear predictor."""
        return np.asarray(self.variances(linear)[0, 0])

    def null_deviances(self, y: NDArray[Any]) -> Floats:
        """For a family with one output, each row's loss under a model with no terms."""
        return self.deviances(y, np.full((1, len(y)), self.null_predictor(y)))

    @property
    def cuts(self) -> Floats:
        """What it learns besides the coefficients. In `derivatives`, they follow those among the parameters."""
        return np.empty(0)

    def with_cuts(self, cuts: Floats) -> Family:
        """The same family, once it has learned these."""
        return self

    def cut_scores(self, y: NDArray[Any], linear: Floats) -> Floats:
        """Each row's score in the cuts: cuts by rows."""
        return np.empty((0, len(y)))

    def derivatives(self, batch: Batch, parameters: Floats, with_information: bool) -> Point:
        """The batch's deviance, score and information, for a family with one output."""
        block, y, weights = batch
        deviances, residuals, curvatures = (
            weighted(each, weights) for each in self.of_rows(y, block.matvec(parameters))
        )
        information = block.gram(np.sqrt(curvatures)) if with_information else np.zeros(1)
        return Point(float(deviances.sum()), block.rmatvec(residuals), information)

    def of_rows(self, y: NDArray[Any], linear: Floats) -> tuple[Floats, Floats, Floats]:
        """The deviances, residuals and curvatures together, since they may share much of their work."""
        return self.deviances(y, linear), self.residuals(y, linear)[0], self.curvatures(y, linear)

    def most_columns(self, rows: int) -> int:
        """The widest matrix that it can fit to so many rows in reasonable time."""
        return sys.maxsize

    def outcomes(self, linear: Floats) -> Floats:
        """The predictions in the target's units, with a row for each outcome."""
        return self.link.inverse(np.clip(linear, *self.limits))

    def slopes(self, linear: Floats, outcomes: Floats) -> Floats:
        """The derivatives of those predictions in the linear predictors: outcomes by outputs by rows."""
        slopes, (low, high) = self.link.derivative(outcomes), self.limits
        return slopes if np.isinf(self.limits).all() else slopes * ((low <= linear) & (linear <= high))

    def describe(self, t: Translator, **values: object) -> str:
        """The sentence that says what kind of model this is."""
        return t.beside(inspect.getfile(type(self)))(self.name, **values)
