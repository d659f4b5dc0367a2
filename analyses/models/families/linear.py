"""A number, or its logarithm, fitted by least squares."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...numerics.arrays import EPSILON, Floats
from ..design import Design
from ..solvers.least_squares import solve, solve_rows
from ..solvers.rows import TrainingRows
from .family import Family, Fit, Link


@dataclass(frozen=True)
class Linear(Family):
    logged: bool = False
    has_even_variance = True

    @property
    def name(self) -> str:
        return "linear"

    @property
    def link(self) -> Link:
        return "log" if self.logged else "identity"

    def fit(self, design: Design) -> Fit:
        solution, y = solve(design), design.frame.y
        sigma = np.sqrt(solution.residuals @ solution.residuals / (design.rows - design.size))
        rounding = 20 * EPSILON * (np.abs(y).max() + np.abs(design.bounds).max(axis=1) @ np.abs(solution.estimates))
        return Fit(
            design=design,
            family=self,
            method="least_squares",
            coefficients=solution.scaled[None],
            estimates=solution.estimates[None],
            scores=(y - solution.residuals)[None],
            residuals=solution.residuals[None],
            inverse_root=solution.inverse_factor,
            is_exact=bool(sigma <= min(rounding, 1e-4 * y.std())),
        )

    def refit(self, training: TrainingRows, like: Fit | None = None) -> Floats:
        return solve_rows(training)[None]

    def null_score(self, y: NDArray[Any]) -> float:
        return float(y.mean())

    def means(self, scores: Floats) -> Floats:
        return scores

    def residuals(self, y: NDArray[Any], scores: Floats) -> Floats:
        return np.asarray(y - scores)

    def variances(self, scores: Floats) -> Floats:
        return np.broadcast_to(1.0, (1, *scores.shape))

    def deviances(self, y: NDArray[Any], scores: Floats) -> Floats:
        return np.asarray(np.square(y - scores[0]))

    def _predict(self, scores: Floats) -> tuple[Floats, Floats]:
        if not self.logged:
            return super()._predict(scores)
        medians = np.exp(np.minimum(scores, 300))
        return medians, medians[None]
