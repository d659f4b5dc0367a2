"""A number, or its logarithm, fitted by least squares."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...numerics.arrays import EPSILON, Floats
from ..matrix.training_rows import TrainingRows
from ..responses import Response
from ..solvers.least_squares import solve, solve_rows
from .family import Family, Solution
from .links import IDENTITY, LOG, Link


@dataclass(frozen=True)
class Linear(Family):
    """Fits the mean with errors of one size. A logged target is predicted by its median."""

    logged: bool = False
    is_least_squares = True

    @classmethod
    def for_response(cls, response: Response) -> Family:
        return cls(response.logged)

    @property
    def link(self) -> Link:
        return LOG if self.logged else IDENTITY

    def solve(self, training: TrainingRows) -> Solution:
        matrix, y = training.matrix, training.y
        solution = solve(matrix, y)
        sigma = np.sqrt(matrix.frame.total(np.square(solution.residuals)) / (matrix.frame.size - matrix.size))
        rounding = 20 * EPSILON * (np.abs(y).max() + np.abs(matrix.bounds).max(axis=1) @ np.abs(solution.estimates))
        return Solution(
            method="least_squares",
            converged=True,
            coefficients=solution.coefficients[None],
            estimates=solution.estimates[None],
            linear_predictor=(y - solution.residuals)[None],
            residuals=solution.residuals[None],
            inverse_root=solution.inverse_factor,
            is_exact=bool(sigma <= min(rounding, 1e-4 * y.std())),
        )

    def refit(self, training: TrainingRows, like: Solution | None = None) -> Floats:
        return solve_rows(training)[None]

    def null_predictor(self, y: NDArray[Any]) -> float:
        return float(y.mean())

    def means(self, linear: Floats) -> Floats:
        return linear

    def variances(self, linear: Floats) -> Floats:
        return np.broadcast_to(1.0, (1, *linear.shape))

    def deviances(self, y: NDArray[Any], linear: Floats) -> Floats:
        return np.asarray(np.square(y - linear[0]))
