"""Correlations between numeric columns."""

from collections.abc import Sequence

import numpy as np

from ..numerics.arrays import Floats, Integers

BLOCK_CELLS = 1 << 18
MIN_ROWS = 3
# The digits beyond these are rounding noise, which varies with the order of the rows.
DECIMALS = 12


def correlations(columns: Sequence[Floats], min_rows: int = MIN_ROWS, weights: Integers | None = None) -> Floats:
    """Pearson's r for each pair, over the rows that have both. NaN where it is undefined."""
    means = np.array([_centre(column, weights) for column in columns])
    size = len(columns)
    counts, sums, squares, products = (np.zeros((size, size)) for _ in range(4))
    step = max(1024, BLOCK_CELLS // size)
    for start in range(0, len(columns[0]), step):
        block = np.array([column[start : start + step] for column in columns]) - means[:, None]
        missing = np.isnan(block)
        if weights is not None or missing.any():
            block[missing] = 0
            cases = 1.0 if weights is None else weights[start : start + step]
            present = (~missing).astype(float)
            counted = present * cases
            counts += present @ counted.T
            sums += block @ counted.T
            squares += block**2 @ counted.T
            products += block @ (block * cases).T
        else:
            counts += block.shape[1]
            sums += block.sum(axis=1)[:, None]
            squares += np.einsum("ij,ij->i", block, block)[:, None]
            products += block @ block.T
    with np.errstate(divide="ignore", invalid="ignore"):
        variation = squares - sums**2 / counts
        variation[(variation <= 1e-12 * squares) | (counts < min_rows)] = np.nan
        result: Floats = np.clip((products - sums * sums.T / counts) / np.sqrt(variation * variation.T), -1, 1)
    # Adding 0 turns -0 into 0.
    return result.round(DECIMALS) + 0.0


def _centre(values: Floats, weights: Integers | None) -> float:
    missing = np.isnan(values)
    present = ~missing if missing.any() else slice(None)
    return float(np.average(values[present], weights=None if weights is None else weights[present]))
