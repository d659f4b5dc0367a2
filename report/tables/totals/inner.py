"""Totals and subtotals inside a table. They stay in it, and are marked so that a model can leave them out."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.data import Data
from ..arrays import Floats, Integers, Mask, matches
from ..typed import TypedColumn
from .labels import ANY_TOTAL_PATTERN, CERTAIN_PATTERN, TOTALS
from .panels import summarizes_groups
from .sums import measures

LARGER = 1.5
# Published figures are rounded, so a total may miss the sum of its parts by this share.
ROUNDING = 0.002


def mark_totals(data: Data, columns: list[TypedColumn]) -> Data:
    """`columns` are those of `data`, in order."""
    labelled, proven = np.zeros((2, len(data.frame)), bool)
    for name, column in zip(data.columns, columns, strict=True):
        if column.type in ("category", "text") and column.has_note("inner_totals"):
            labels = pc.fill_null(pa.array(column.values).cast(pa.string()), "")
            is_total = matches(labels, ANY_TOTAL_PATTERN)
            labelled |= is_total
            proven |= is_total if summarizes_groups(data, name, is_total) else matches(labels, CERTAIN_PATTERN)
        if column.aggregates is not None:
            labelled |= column.aggregates
            proven |= column.aggregates
    if not labelled.any():
        labelled[list(pivot_groups(list(data.columns), columns))] = True
    rows = np.flatnonzero(labelled)
    if not len(rows):
        return data
    proven[rows[add_up_neighbours(data, rows)]] = True
    others = np.flatnonzero(labelled & ~proven)
    return replace(
        data,
        total_rows=tuple(rows.tolist()),
        proven_totals=tuple(np.flatnonzero(proven).tolist()),
        likely_totals=tuple(others.tolist()) if run_larger(data, others) else (),
    )


def add_up_neighbours(data: Data, rows: Integers) -> Mask:
    """Which of these rows are, in half the numeric columns, the sum of the group above or below."""
    above, below, filled = np.zeros((3, len(rows)))
    for name in data.names("number"):
        values = data.frame[name].to_numpy()
        groups = group_sums(values, rows)
        # Zeros add up in any rows.
        counts = np.nan_to_num(values[rows]) != 0
        filled += counts
        above += counts & np.isclose(values[rows], groups[:-1], rtol=ROUNDING, atol=0)
        below += counts & np.isclose(values[rows], groups[1:], rtol=ROUNDING, atol=0)
    # Rates and years do not add up, so half of the columns are enough.
    add_up: Mask = 2 * np.maximum(above, below) >= np.maximum(filled, 1)
    return add_up


def group_sums(values: Floats, dividers: Integers) -> Floats:
    """The sum of the rows before the first divider, between each two, and after the last."""
    groups = np.searchsorted(dividers, np.arange(len(values)))
    weights = np.nan_to_num(values)
    weights[dividers] = 0
    return np.bincount(groups, weights, minlength=len(dividers) + 1).astype(np.float64)


def run_larger(data: Data, rows: Integers) -> bool:
    """Whether these rows have larger numbers than the rest, and the largest. "Total" can be a brand too."""
    if not len(rows):
        return False
    sizes = data.frame[data.names("number")].abs()
    totals, rest = sizes.iloc[rows], sizes.drop(sizes.index[rows])
    return bool(((totals.median() > LARGER * rest.median()) & (totals.max() >= rest.max())).any())


def pivot_groups(names: list[str], columns: list[TypedColumn]) -> tuple[int, ...]:
    """In Excel's compact pivot table, each group's sum stands above its members, under the group's bare name."""
    if names[0] not in TOTALS.words("pivot_headings"):
        return ()
    return next(filter(None, (leading_sums(np.nan_to_num(values)) for values in measures(columns))), ())


def leading_sums(values: Floats) -> tuple[int, ...]:
    """The first row of each run, if the whole column divides into runs that start with the sum of their rest."""
    starts, row = [], 0
    while row < len(values):
        ends = np.flatnonzero(np.isclose(np.cumsum(values[row + 1 :]), values[row], rtol=1e-9, atol=0))
        if not len(ends):
            return ()
        starts.append(row)
        row += int(ends[-1]) + 2
    return tuple(starts) if 2 * len(starts) < len(values) else ()
