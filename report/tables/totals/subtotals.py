"""Rows whose label and numbers both show that they add up their neighbours."""

import numpy as np

from ...core.data import Data
from ..arrays import Floats, Integers

LARGER = 1.5


def proven_subtotals(data: Data) -> Integers:
    """The rows labelled as totals that, in half the numeric columns, are the sum of the group above or below."""
    rows = np.array(data.total_rows, dtype=np.int64)
    if not len(rows):
        return rows
    above, below, filled = np.zeros((3, len(rows)))
    for name in data.names("number"):
        values = data.frame[name].to_numpy()
        groups = _group_sums(values, rows)
        # Zeros add up in any rows.
        counts = np.nan_to_num(values[rows]) != 0
        filled += counts
        above += counts & np.isclose(values[rows], groups[:-1], rtol=1e-9, atol=0)
        below += counts & np.isclose(values[rows], groups[1:], rtol=1e-9, atol=0)
    # Rates and years do not add up, so half of the columns are enough.
    proven: Integers = rows[2 * np.maximum(above, below) >= np.maximum(filled, 1)]
    return proven


def likely_totals(data: Data) -> list[int]:
    """The other rows that are labelled as totals, if they run larger than the rest. "Total" can be a brand too."""
    rows = [row for row in data.total_rows if row not in data.proven_totals]
    if not rows:
        return []
    sizes = data.frame[data.names("number")].abs()
    return rows if (sizes.iloc[rows].median() > LARGER * sizes.drop(sizes.index[rows]).median()).any() else []


def _group_sums(values: Floats, dividers: Integers) -> Floats:
    """The sum of the rows before the first divider, between each two, and after the last."""
    groups = np.searchsorted(dividers, np.arange(len(values)))
    weights = np.nan_to_num(values)
    weights[dividers] = 0
    return np.bincount(groups, weights, minlength=len(dividers) + 1).astype(np.float64)
