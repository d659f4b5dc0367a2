"""R of the QR decomposition of many rows, a block at a time, and the columns that it shows to be redundant."""

from collections.abc import Callable, Iterable

import numpy as np

from ..arrays import Floats

FACTORS_HELD = 16
# NIST's Filip set, the worst that is still solvable, leaves about 1e-8 of its last column unexplained.
REDUNDANT_BELOW = 1e-11
# Cross-products are several times faster than QR, and square the condition number. Below this, ten digits remain.
CROSS_PRODUCT_CELLS, CROSS_PRODUCT_CONDITION = 500_000, 1e3


def triangle(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def stack_factors(blocks: Iterable[Floats]) -> Floats:
    """The R of several blocks of rows. A block's own R can stand in for it."""
    factors: list[Floats] = []
    for block in blocks:
        factors.append(triangle(block))
        if len(factors) == FACTORS_HELD:
            factors = [triangle(np.vstack(factors))]
    return factors[0] if len(factors) == 1 else triangle(np.vstack(factors))


def factor_of(blocks: Callable[[], Iterable[Floats]], cells: int) -> Floats:
    """By cross-products where the table is large and they prove well conditioned, and otherwise by blocked QR."""
    if cells >= CROSS_PRODUCT_CELLS:
        products = np.asarray(sum(block.T @ block for block in blocks()))
        lengths = np.sqrt(products.diagonal())
        values = np.linalg.eigvalsh(products / np.outer(lengths, lengths)) if lengths.all() else np.zeros(1)
        if values[0] * CROSS_PRODUCT_CONDITION**2 > values[-1]:
            return np.asarray(np.linalg.cholesky(products).T)
    return stack_factors(blocks())


def dependent_columns(factor: Floats, noise: Floats, rows: int) -> list[int]:
    """The columns that earlier ones determine. Each has unit variance, and rounding error of the size `noise`."""
    size = factor.shape[1]
    if len(factor) >= size and np.abs(factor.diagonal()).min(initial=np.inf) > 1e-3 * np.sqrt(rows):
        return []
    basis, inverse = np.zeros(factor.shape), np.zeros((size, size))
    redundant = []
    for index, column in enumerate(factor.T):
        along = basis.T @ column
        rest = column - basis @ along
        rest -= basis @ (basis.T @ rest)
        length, combination = np.linalg.norm(rest), -inverse @ along
        combination[index] = 1
        tolerance = REDUNDANT_BELOW + noise @ np.abs(combination)
        if length <= min(tolerance, 1e-3) * np.sqrt(rows):
            redundant.append(index)
        else:
            basis[:, index], inverse[:, index] = rest / length, combination / length
    return redundant


def inverse_root(information: Floats) -> Floats:
    """L such that L L' is the inverse."""
    values, vectors = np.linalg.eigh(information)
    root: Floats = vectors / np.sqrt(np.maximum(values, 1e-16 * max(values[-1], 1e-100)))
    return root
