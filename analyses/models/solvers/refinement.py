"""Iterative refinement of a least-squares solution, with sums carried in twice the working precision.

Björck (1967), BIT 7.
"""

import numpy as np

from ...numerics.arrays import EPSILON, Floats, weighted
from ..matrix.model_matrix import ModelMatrix

SPLITTER = 2.0**27 + 1
MAX_ROUNDS = 12


def refine(matrix: ModelMatrix, y: Floats, inverse_factor: Floats, estimates: Floats) -> tuple[Floats, Floats]:
    """Better coefficients in the data's units, and their residuals.

    Centring and scaling round the data, so the residuals and X'r are taken from the raw columns.
    """
    to_raw = matrix.to_raw @ inverse_factor
    remainder = np.zeros_like(estimates)
    previous = np.inf
    for _ in range(MAX_ROUNDS):
        residuals, gradient = _residuals_and_gradient(matrix, y, estimates, remainder)
        change = inverse_factor.T @ (matrix.to_raw.T @ gradient)
        size = float(np.linalg.norm(change))
        if size >= previous:
            break
        step = to_raw @ change
        estimates, remainder = _two_sum(estimates, remainder + step)
        if (np.abs(step) <= EPSILON * np.abs(estimates)).all():
            break
        previous = size
    return estimates, residuals


def _residuals_and_gradient(matrix: ModelMatrix, y: Floats, high: Floats, low: Floats) -> tuple[Floats, Floats]:
    residuals = np.empty(matrix.rows)
    partial_sums: list[Floats] = []
    for rows, block in matrix.arrays(raw=True):
        products, errors = _two_product(block, -high[:, None])
        residual, rest = _sum_rows(np.vstack([y[rows], products]))
        residual, rest = _two_sum(residual, rest + errors.sum(axis=0) - low @ block)
        residuals[rows] = residual
        residual, rest = (weighted(each, matrix.weights_of(rows)) for each in (residual, rest))
        products, errors = _two_product(block.T, residual[:, None])
        partial_sums += [*_sum_rows(products), errors.sum(axis=0) + block @ rest]
    total, rest = _sum_rows(np.array(partial_sums))
    return residuals, total + rest


def _sum_rows(values: Floats) -> tuple[Floats, Floats]:
    """Column sums, and what rounding took from them."""
    lost = np.zeros(values.shape[1])
    while len(values) > 1:
        half = len(values) // 2
        sums, errors = _two_sum(values[:half], values[half : 2 * half])
        lost += errors.sum(axis=0)
        values = np.vstack([sums, values[2 * half :]])
    return values[0], lost


def _two_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def _two_product(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    product = a * b
    (a_high, a_low), (b_high, b_low) = _split(a), _split(b)
    return product, a_low * b_low - (product - a_high * b_high - a_low * b_high - a_high * b_low)


def _split(values: Floats) -> tuple[Floats, Floats]:
    spread = SPLITTER * values
    high = spread - (spread - values)
    return high, values - high
