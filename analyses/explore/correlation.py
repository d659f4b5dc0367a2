"""Correlations between numeric columns."""

from collections.abc import Sequence

import numpy as np

from ..numerics.arrays import Floats
from .columns import present_values

BLOCK_CELLS = 1 << 18
MIN_ROWS = 3
# The digits beyond these are rounding noise, which varies with the order of the rows.
DECIMALS = 12


def correlations(columns: Sequence[Floats], min_rows: int = MIN_ROWS) -> Floats:
    """Pearson's r for each pair, over the rows that have both. NaN where it is undefined."""
    means = np.array([present_values(column).mean() for column in columns])
    size = len(columns)
    counts, sums, squares, products = (np.zeros((size, size)) for _ in range(4))
    step = max(1024, BLOCK_CELLS // size)
    for start in range(0, len(columns[0]), step):
        block = np.array([column[start : start + step] for column in columns]) - means[:, None]
        missing = np.isnan(block)
        if missing.any():
            block[missing] = 0
            present = (~missing).astype(float)
            counts += present @ present.T
            sums += block @ present.T
            squares += block**2 @ present.T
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
