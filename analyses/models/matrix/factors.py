"""R of the QR decomposition of many rows, a block at a time, and the columns that it shows to be redundant."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from ...numerics.arrays import Floats, Integers

FACTORS_HELD, SMALL_TRIANGLE = 16, 48
# NIST's Filip set, the worst that is still solvable, leaves about 1e-8 of its last column unexplained.
REDUNDANT_BELOW = 1e-11
MAX_CONDITION = 1e3
# Rough cross-products gain this share on their diagonal. ROUGH_NOISE must exceed its square root.
NEGLIGIBLE = 1e-13
# A column with more than this share of its length left over is surely new.
SURELY_NEW = 1e-3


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


def rough_factor_from_products(products: Floats) -> Floats | None:
    """R from cross-products that may be singular, or None if rounding has left them worse than that."""
    squares = np.maximum(products.diagonal(), np.median(products.diagonal()))
    try:
        return np.asarray(np.linalg.cholesky(products + np.diag(NEGLIGIBLE * squares)).T)
    except np.linalg.LinAlgError:
        return None


def dependent_columns(factor: Floats, noise: Floats, rows: int) -> list[int]:
    """The columns that earlier ones determine. Each has unit variance, and rounding error of the size `noise`."""
    size = factor.shape[1]
    if len(factor) >= size:
        suspects = np.flatnonzero(np.abs(factor.diagonal()) <= SURELY_NEW * np.sqrt(rows))
        if not len(suspects) or _are_all_dependent(factor[:size] / np.sqrt(rows), noise, suspects):
            return [*suspects.tolist()]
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
        if length <= min(tolerance, SURELY_NEW) * np.sqrt(rows):
            redundant.append(index)
        else:
            basis[known, index], inverse[known, index] = rest / length, combination / length
    return redundant


def _are_all_dependent(factor: Floats, noise: Floats, suspects: Integers) -> bool:
    """With a unit column in each suspect's place, one inverse splits them all into the other columns and a rest."""
    others = factor.copy()
    others[:, suspects] = np.eye(len(factor))[:, suspects]
    combinations = inverse_triangle(others) @ factor[:, suspects]
    rests, combinations[suspects] = np.linalg.norm(combinations[suspects], axis=0), np.eye(len(suspects))
    return bool((rests <= np.minimum(REDUNDANT_BELOW + noise @ np.abs(combinations), SURELY_NEW)).all())


def inverse_root(information: Floats) -> Floats:
    """L such that L L' is the inverse."""
    with suppress(np.linalg.LinAlgError):
        return inverse_triangle(np.linalg.cholesky(information).T)
    values, vectors = np.linalg.eigh(information)
    root: Floats = vectors / np.sqrt(np.maximum(values, 1e-16 * max(values[-1], 1e-100)))
    return root


def square_root(matrix: Floats) -> Floats:
    """L such that L L' is the symmetric matrix."""
    with suppress(np.linalg.LinAlgError):
        return np.asarray(np.linalg.cholesky(matrix))
    values, vectors = np.linalg.eigh(matrix)
    root: Floats = vectors * np.sqrt(np.maximum(values, 0))
    return root
