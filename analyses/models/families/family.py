"""What every family can do, and the fit that it returns.

Scores are linear predictors, with a row for each output: one, or one for each class after the first. Predictions have
a row for each outcome: one, or one for each class where there are more than two.
"""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ...numerics.arrays import Floats, Rows
from ...numerics.intervals import Estimate
from ...numerics.parallel import in_parallel
from ..design import Design
from ..solvers.coordinates import Coordinates
from ..solvers.rows import TrainingRows
from ..solvers.separation import Separation

Link = Literal["identity", "log", "logit"]
Method = Literal["least_squares", "maximum_likelihood", "firth", "ridge"]
# Leverage this close to 1 means that the fit passes through the row whatever its value.
LEVERAGE_TOLERANCE = 1e-10
# A check of shape or spread has all the power it needs at this many rows, or at fewer for a wide design.
SCREENED_ROWS, SCREENED_CELLS, MIN_SCREENED_ROWS = 100_000, 3_000_000, 20_000


@dataclass(frozen=True)
class Family(ABC):
    limits: tuple[float, float] = field(default=(-np.inf, np.inf), kw_only=True, compare=False)
    """The scores beyond which a prediction goes no further. The fit takes no notice of them."""
    has_dispersion = True
    """Whether the size of the errors is estimated, rather than fixed by the mean."""
    has_even_variance = False
    trusts_variances = True
    """False for a family that is used for its mean alone, and so always gets robust errors."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def link(self) -> Link:
        """How a score becomes a prediction in the target's units."""

    @abstractmethod
    def fit(self, design: Design) -> Fit: ...

    @abstractmethod
    def refit(self, training: TrainingRows, like: Fit | None = None) -> Floats:
        """The coefficients alone, for validation. `like` is the fit to all rows of the same design, if it is known."""

    @abstractmethod
    def null_score(self, y: NDArray[Any]) -> float:
        """The first output's score in a model with no predictors."""

    @abstractmethod
    def means(self, scores: Floats) -> Floats:
        """The expected target on the scale that is fitted, or the probability of every class."""

    @abstractmethod
    def residuals(self, y: NDArray[Any], scores: Floats) -> Floats:
        """Observed less expected, for each output. Times a row of the design, it is that row's score function."""

    @abstractmethod
    def variances(self, scores: Floats) -> Floats:
        """Each row's covariance between the outputs, up to the dispersion: outputs by outputs by rows."""

    @abstractmethod
    def deviances(self, y: NDArray[Any], scores: Floats) -> Floats:
        """Each row's loss."""

    def shared_fit(self, design: Design) -> Fit:
        """As `fit`, unless another analysis holds this fit already."""
        key = self, self.limits
        return design.fits.get(key) or design.fits.setdefault(key, self.fit(design))

    def most_columns(self, rows: int) -> int:
        """The widest design that it can fit to so many rows in reasonable time."""
        return sys.maxsize

    def predict(self, scores: Floats) -> tuple[Floats, Floats]:
        """The predictions in the target's units, and their slopes in the scores: outcomes by outputs by rows."""
        bounded = np.clip(scores, *self.limits)
        predictions, slopes = self._predict(bounded)
        return predictions, slopes if np.isinf(self.limits).all() else slopes * (bounded == scores)

    def outcomes(self, scores: Floats) -> Floats:
        """The predictions alone."""
        return self.predict(scores)[0]

    def _predict(self, scores: Floats) -> tuple[Floats, Floats]:
        return self.means(scores), self.variances(scores)


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    design: Design
    family: Family
    method: Method
    coefficients: Floats
    """For the design's centred and scaled blocks, a row for each output."""
    estimates: Floats
    """The same in the data's units."""
    scores: Floats
    residuals: Floats
    inverse_root: Floats
    """L such that L L' is the inverse of the information, output after output."""
    is_exact: bool = False
    """Whether the residuals are rounding error and nothing else."""
    log_likelihood: float | None = None
    separation: Separation | None = None
    too_large_for_firth: bool = False
    profiles: Mapping[int, Callable[[], Estimate]] = field(default_factory=dict)
    """For the columns whose Wald interval would mislead, a function that gives the profile likelihood's."""

    @property
    def is_penalized(self) -> bool:
        return self.method in ("firth", "ridge")

    @property
    def residual_degrees_of_freedom(self) -> int:
        return self.design.rows - self.design.size

    @property
    def screened(self) -> Fit:
        """The fit itself or, for a large table, the same model on a seeded sample."""
        return self._on_sample or self

    @cached_property
    def _on_sample(self) -> Fit | None:
        size = min(SCREENED_ROWS, max(SCREENED_CELLS // self.design.size, MIN_SCREENED_ROWS))
        if self.design.rows <= size:
            return None
        sampled = self.family.fit(Design.of(self.design.frame.sample(size), self.design.terms))
        return None if sampled.is_penalized else sampled

    @cached_property
    def weights(self) -> Floats:
        """For a fit with one output, each row's weight in the information."""
        return np.asarray(self.family.variances(self.scores)[0, 0])

    @cached_property
    def pearson(self) -> Floats:
        return np.asarray(self.residuals[0] / np.sqrt(self.weights))

    @cached_property
    def dispersion(self) -> float:
        if not self.family.has_dispersion:
            return 1.0
        return float(self.pearson @ self.pearson) / self.residual_degrees_of_freedom

    @cached_property
    def influence(self) -> tuple[Floats, Floats]:
        """For a fit with one output, each row's leverage, and the whitened middle of the HC3 sandwich."""
        leverage, whitened = np.empty(self.design.rows), Coordinates(self.design, self.inverse_root)
        weights, typical = self.weights, self.pearson.std()

        def left_out(rows: Rows) -> Floats:
            room = 1 - leverage[rows]
            errors = self.residuals[0, rows] / np.maximum(room, LEVERAGE_TOLERANCE)
            # A row with a term to itself has no residual to go by. It gets the typical error in place of 0 / 0.
            return np.where(room < LEVERAGE_TOLERANCE, typical * np.sqrt(weights[rows]), errors)

        def middle_of(chosen: slice) -> Floats:
            middle = np.zeros((self.design.size,) * 2)
            for rows, block in whitened.blocks(chosen):
                leverage[rows] = block.squared_lengths() * weights[rows]
                middle += block.products(left_out(rows))
            return middle

        return leverage, np.sum(in_parallel(middle_of, self.design.stretches, self.design.cells), axis=0)

    @property
    def leverage(self) -> Floats:
        return self.influence[0]

    @cached_property
    def studentized(self) -> Floats:
        return self.pearson / np.sqrt(self.dispersion * np.maximum(1 - self.leverage, LEVERAGE_TOLERANCE))
