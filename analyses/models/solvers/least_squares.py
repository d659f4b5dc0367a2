"""Ordinary least squares from the design's QR factor, refined where rounding has cost digits."""

from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import Floats
from ..design import Design
from .refinement import refine
from .rows import TrainingRows

# Refinement costs about forty passes. Small tables get it for one lost digit, large ones for six.
SMALL_TABLE_CELLS = 50_000
REFINE_ABOVE = {"small": 10.0, "large": 1e6}


@dataclass(frozen=True)
class Solution:
    estimates: Floats
    """In the data's units."""
    scaled: Floats
    """For the design's centred and scaled blocks."""
    residuals: Floats
    inverse_factor: Floats


def solve(design: Design) -> Solution:
    factor, size, y = design.factor, design.size, design.frame.y
    inverse = np.linalg.inv(factor[:size, :size])
    scaled = np.linalg.solve(factor[:size, :size], factor[:size, size])
    scaled[0] += design.offset
    estimates = design.to_raw @ scaled

    condition = np.linalg.cond(inverse)
    if design.rows * size <= SMALL_TABLE_CELLS:
        intercept_cancels = np.abs(design.to_raw[0]) @ np.abs(scaled) > REFINE_ABOVE["small"] * abs(estimates[0])
        needs_refining = condition > REFINE_ABOVE["small"] or intercept_cancels
    else:
        needs_refining = condition > REFINE_ABOVE["large"]
    if needs_refining:
        estimates, residuals = refine(design, y, inverse, estimates)
    else:
        residuals = y - design.scores(scaled)
    return Solution(estimates, scaled, residuals, inverse)


def solve_rows(rows: TrainingRows) -> Floats:
    """The scaled coefficients for some of the rows, from their factor alone."""
    orthonormal, target = rows.factor[:, :-1] @ rows.basis, rows.factor[:, -1]
    scaled: Floats = rows.basis @ (target @ orthonormal)
    scaled[0] += rows.design.offset
    return scaled
