"""Ordinary least squares from the model matrix's QR factor, refined where rounding has cost digits."""

import numpy as np
from msgspec import Struct

from ...numerics.arrays import Floats
from ...numerics.limits import LIMITS
from ..matrix.factors import inverse_triangle
from ..matrix.model_matrix import ModelMatrix
from ..matrix.training_rows import TrainingRows
from .refinement import refine

# Small tables are refined for one lost digit, and large ones for six.
REFINE_ABOVE = {"small": 10.0, "large": 1e6}


class LeastSquares(Struct, frozen=True):
    """The solution, in the data's units (`estimates`) and for the centred and scaled columns (`coefficients`)."""

    estimates: Floats
    coefficients: Floats
    residuals: Floats
    inverse_factor: Floats


def solve(matrix: ModelMatrix, y: Floats) -> LeastSquares:
    """Solve for the right side `y` that the matrix was factored with."""
    factor, size = matrix.factor, matrix.size
    inverse = inverse_triangle(factor[:size, :size])
    scaled = np.linalg.solve(factor[:size, :size], factor[:size, size])
    scaled[0] += matrix.right_mean
    estimates = matrix.to_raw @ scaled

    condition = np.linalg.cond(inverse)
    if matrix.cells <= LIMITS.refined_cells:
        intercept_cancels = np.abs(matrix.to_raw[0]) @ np.abs(scaled) > REFINE_ABOVE["small"] * abs(estimates[0])
        needs_refining = condition > REFINE_ABOVE["small"] or intercept_cancels
    else:
        needs_refining = condition > REFINE_ABOVE["large"]
    if needs_refining:
        estimates, residuals = refine(matrix, y, inverse, estimates)
    else:
        residuals = y - matrix.matvec(scaled)
    return LeastSquares(estimates, scaled, residuals, inverse)


def solve_rows(rows: TrainingRows) -> Floats:
    """The coefficients for some of the rows, from their factor alone."""
    orthonormal, target = rows.factor[:, :-1] @ rows.basis, rows.factor[:, -1]
    scaled: Floats = rows.basis @ (target @ orthonormal)
    scaled[0] += rows.matrix.right_mean
    return scaled
