"""Every pair of some numeric columns, reduced to what a pair plot draws."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Integers
from .association import present_values
from .bins import Bins, make_bins
from .clouds import MAX_POINTS

MAX_POINTS_IN_ALL = 100_000
DENSITY_BINS, GROUPED_DENSITY_BINS, HISTOGRAM_BINS = 32, 14, 18
BLOCK_ROWS = 1 << 15


@dataclass(frozen=True, eq=False)
class Pairs:
    bins: list[Bins]
    histograms: list[Integers]
    """For each column, counts by group and bin."""
    points: Floats | None
    """With few rows: one line for each column, of places from 0 to 1 along its bins. Missing values are NaN."""
    groups: Integers | None
    """The group of each point."""
    counts: dict[tuple[int, int], Integers]
    """With many rows: for columns i < j, counts by group, bin of i and bin of j."""


def make_pairs(columns: Sequence[Floats], groups: Integers, group_count: int) -> Pairs:
    rows, size = len(groups), len(columns)
    few = rows <= MAX_POINTS and rows * size * (size - 1) <= MAX_POINTS_IN_ALL
    most = DENSITY_BINS if group_count == 1 else GROUPED_DENSITY_BINS
    if few:
        most = int(np.clip(1.5 * rows**0.5, 5, HISTOGRAM_BINS))
    bins = [make_bins(present_values(column), most) for column in columns]
    # Each column has one more bin, for missing values, which is dropped at the end.
    side = max(each.count for each in bins) + 1
    histograms = np.zeros((size, group_count * side), np.int64)
    pairs = [] if few else list(itertools.combinations(range(size), 2))
    totals = np.zeros((len(pairs), group_count * side * side), np.int64)
    for start in range(0, rows, BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        cells = [each.index(column[block]) for each, column in zip(bins, columns, strict=True)]
        grouped = groups[block].astype(np.intp) * side + cells
        for histogram, indexes in zip(histograms, grouped, strict=True):
            histogram += np.bincount(indexes, minlength=len(histogram))
        grouped *= side
        for total, (i, j) in zip(totals, pairs, strict=True):
            total += np.bincount(grouped[i] + cells[j], minlength=len(total))
    return Pairs(
        bins=bins,
        histograms=[counts.reshape(-1, side)[:, : each.count] for counts, each in zip(histograms, bins, strict=True)],
        points=np.array(list(map(_places, columns, bins))) if few else None,
        groups=groups if few else None,
        counts={
            (i, j): total.reshape(-1, side, side)[:, : bins[i].count, : bins[j].count]
            for total, (i, j) in zip(totals, pairs, strict=True)
        },
    )


def _places(values: Floats, bins: Bins) -> Floats:
    return np.clip((values - bins.start) / (bins.width * bins.count), 0, 1)
