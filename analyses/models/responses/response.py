"""What every response can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ...numerics.arrays import Floats, Integers, Rows, weighted
from ..frame.frame import Frame


class Metrics(Protocol):
    """How well a model predicted held-out rows."""

    @property
    def loss(self) -> float:
        """The figure by which models are compared. Lower is better."""

    @property
    def split(self) -> str: ...

    @property
    def beats_baseline(self) -> bool: ...

    @property
    def is_useful(self) -> bool:
        """Whether the predictions tell more than the baseline does."""


@dataclass(frozen=True, eq=False)
class Response(ABC):
    """The column to explain. A model predicts one outcome of it, or one for each of several classes."""

    name: str
    values: NDArray[Any]
    logged: bool = False
    """Whether the values are the logarithms of the column's."""
    classes: list[list[str]] = field(default_factory=list)
    """The levels in each class, if it has classes. The first is the one that the others are compared with."""
    weights: Floats | None = None
    base: int = field(default=1, kw_only=True)
    """The units of exposure that a rate is told for, such as 100,000."""
    is_share: ClassVar[bool] = False
    """Whether its outcomes are probabilities or shares, which are told in percent."""
    is_number: ClassVar[bool] = False
    """Whether its values are amounts, which can be capped, averaged and shifted."""
    is_censored: ClassVar[bool] = False
    """Whether some rows have yet to show their outcome."""

    @property
    def codes(self) -> Integers:
        """Each row's class."""
        return self.values

    @property
    def counts(self) -> Integers:
        """The cases in each class."""
        return np.bincount(self.codes, self.weights, minlength=len(self.classes)).astype(np.int64)

    @property
    def events(self) -> int | None:
        """The scarce cases that limit what a model can learn, unless all count alike."""
        return int(self.counts.min()) if self.classes else None

    @property
    def class_names(self) -> list[str]:
        return [", ".join(levels) for levels in self.classes]

    @property
    def outputs(self) -> int:
        """The number of linear predictors."""
        return max(len(self.classes) - 1, 1)

    @property
    def strata(self) -> Integers | None:
        """The kinds of row of which each random fold gets its share."""
        return None

    @property
    @abstractmethod
    def outcomes(self) -> Floats:
        """What each row shows of each outcome, on the scale that is fitted."""

    @property
    def summaries(self) -> Floats:
        """What each row's response tells a regression that imputes its gaps."""
        return self.outcomes[-self.outputs :]

    def means_by(self, codes: Integers, weights: Floats | None) -> Floats:
        """Each outcome's plain mean among the rows that share a code, in the column's units: outcomes by codes."""
        sums = np.array([np.bincount(codes, weighted(outcome, weights)) for outcome in self.outcomes])
        sizes = np.bincount(codes, weights)
        return self.in_units(sums / np.where(sizes > 0, sizes, 1))

    @property
    def main_outcome(self) -> int:
        """The outcome that stands for the response where one number must."""
        return 0

    @property
    @abstractmethod
    def possible_range(self) -> tuple[float, float]:
        """The bounds that the values suggest no prediction can pass, in the column's units."""

    def in_units(self, values: Floats) -> Floats:
        """Values on the scale that is fitted, as the table has them."""
        return np.exp(values) if self.logged else values

    def take(self, rows: Rows, weights: Floats | None) -> Self:
        """The same response in these rows, which have these weights."""
        return replace(self, values=self.values[rows], weights=weights)

    @abstractmethod
    def judge(self, means: Floats, frame: Frame, passes_overall_test: bool) -> Metrics:
        """Compare the held-out predictions for the frame's split with a baseline that needs no model.

        Noise often wins by a little, so a win counts only if the model `passes_overall_test`.
        """
