"""A wide table of near-twins, such as spectra, reduced to as many columns as its rows bear."""

from collections.abc import Sequence

import numpy as np

from ..numerics.arrays import Floats
from .sample import Sample, standardized
from .subsets import sweep

MIN_COLUMNS, MAX_COLUMNS = 20, 400
# A table is wide below the first, and is reduced to the second.
WIDE_ROWS_PER_COLUMN, ROWS_PER_COLUMN = 5, 10
MIN_KEPT, MAX_KEPT = 3, 50
TWIN_CORRELATION = 0.9


def needless_twins(sample: Sample, names: Sequence[str], kept: Sequence[str] = ()) -> list[str]:
    """All but the columns that best give the others, chosen one at a time with no look at the target."""
    names = sample.numeric(names)
    if len(names) < MIN_COLUMNS or len(names) <= min(len(sample) / WIDE_ROWS_PER_COLUMN, MAX_COLUMNS):
        return []
    scores = standardized(sample.matrix(names))
    left: Floats = scores.T @ scores
    if ((np.abs(left) >= TWIN_CORRELATION).sum(axis=0) > 1).mean() < 0.5:
        return []
    chosen = []
    is_kept = np.isin(names, kept)
    for _ in range(int(np.clip(len(sample) // ROWS_PER_COLUMN, MIN_KEPT, MAX_KEPT))):
        gains = np.square(left).sum(axis=0) / np.where(left.diagonal() > 1e-10, left.diagonal(), np.inf)
        if not gains.any():
            break
        best = int((gains * is_kept if (gains * is_kept).any() else gains).argmax())
        chosen.append(names[best])
        left = sweep(left, best)
    return [name for name in names if name not in (*chosen, *kept)]
