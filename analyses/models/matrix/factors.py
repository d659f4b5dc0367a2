"""R of the QR decomposition of many rows, a block at a time, and the columns that it shows to be redundant."""

from collections.abc import Iterable

import numpy as np

from ...numerics.arrays import Floats

FACTORS_HELD, SMALL_TRIANGLE = 16, 48
# NIST's Filip set, the worst that is still solvable, leaves about 1e-8 of its last column unexplained.
REDUNDANT_BELOW = 1e-11
MAX_CONDITION = 1e3
NEGLIGIBLE = 1e-13


def triangle(matrix: Floats) -> Floats:
    """R of the matrix's QR decomposition."""
    width = matrix.shape[1]
    # A factor is often triangular already, and QR would take its full time to return it unchanged.
    if len(matrix) <= width + 1 and not np.tril(matrix, -1).any():
        return matrix[:width].copy()
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def inverse_triangle(factor: Floats) -> Floats:
    """The inverse of an upper triangle. By halves, it takes an eighth of the work of a general inverse."""
    if len(factor) <= SMALL_TRIANGLE:
        return np.asarray(np.linalg.inv(factor))
    first, last, inverse = slice(len(factor) // 2), slice(len(factor) // 2, None), np.zeros(factor.shape)
    inverse[first, first], inverse[last, last] = (inverse_triangle(factor[half, half]) for half in (first, last))
    inverse[first, last] = -inverse[first, first] @ factor[first, last] @ inverse[last, last]
    return inverse


def stack_factors(blocks: Iterable[Floats]) -> Floats:
    """The R of several blocks of rows. A block's own R can stand in for it."""
    factors: list[Floats] = []
    for block in blocks:
        factors.append(triangle(block))
        if len(factors) == FACTORS_HELD:
            factors = [triangle(np.vstack(factors))]
    return factors[0] if len(factors) == 1 else triangle(np.vstack(factors))


def factor_from_products(products: Floats) -> Floats | None:
    """R from the cross-products, or None if they are too ill conditioned to keep ten digits."""
    lengths = np.sqrt(np.maximum(products.diagonal(), 0))
    if not lengths.all():
        return None
    values = np.linalg.eigvalsh(products / np.outer(lengths, lengths))
    return np.asarray(np.linalg.cholesky(products).T) if values[0] * MAX_CONDITION**2 > values[-1] else None


def rough_factor_from_products(products: Floats) -> Floats:
    """R from any cross-products. Directions that they cannot tell from rounding error count as exactly redundant."""
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-300))
    values, vectors = np.linalg.eigh(products / np.outer(lengths, lengths))
    return triangle((vectors * np.sqrt(np.where(values > NEGLIGIBLE * values[-1], values, 0))).T * lengths)


def dependent_columns(factor: Floats, noise: Floats, rows: int) -> list[int]:
    """The columns that earlier ones determine. Each has unit variance, and rounding error of the size `noise`."""
    size = factor.shape[1]
    if len(factor) >= size and np.abs(factor.diagonal()).min(initial=np.inf) > 1e-3 * np.sqrt(rows):
        return []
    basis, inverse = np.zeros(factor.shape), np.zeros((size, size))
    redundant = []
    for index in range(size):
        # All three matrices are triangular, so their corners are enough.
        known = slice(index + 1)
        column, earlier = factor[known, index], basis[known, known]
        along = column @ earlier
        rest = column - earlier @ along
        rest -= earlier @ (rest @ earlier)
        length, combination = np.sqrt(rest @ rest), inverse[known, known] @ -along
        combination[index] = 1
        tolerance = REDUNDANT_BELOW + noise[known] @ np.abs(combination)
        if length <= min(tolerance, 1e-3) * np.sqrt(rows):
            redundant.append(index)
        else:
            basis[known, index], inverse[known, index] = rest / length, combination / length
    return redundant


def inverse_root(information: Floats) -> Floats:
    """L such that L L' is the inverse."""
    values, vectors = np.linalg.eigh(information)
    root: Floats = vectors / np.sqrt(np.maximum(values, 1e-16 * max(values[-1], 1e-100)))
    return root


def square_root(matrix: Floats) -> Floats:
    """L such that L L' is the symmetric matrix."""
    values, vectors = np.linalg.eigh(matrix)
    root: Floats = vectors * np.sqrt(np.maximum(values, 0))
    return root
