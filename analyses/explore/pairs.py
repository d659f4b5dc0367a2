"""Every pair of some numeric columns, reduced to what a pair plot draws."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..models.arrays import Floats, Integers
from ..plotting.bins import Bins, make_bins
from ..plotting.clouds import MAX_POINTS
from .association import present_values

MAX_POINTS_IN_ALL = 100_000
DENSITY_BINS, HISTOGRAM_BINS = 32, 18
SAMPLED_ROWS, MIN_ROWS_PER_GROUP = 180, 3
BLOCK_ROWS = 1 << 15


@dataclass(frozen=True, eq=False)
class Pairs:
    bins: list[Bins]
    histograms: list[Integers]
    """For each column, counts by group and bin."""
    counts: dict[tuple[int, int], Integers]
    """For columns i < j, the rows in each pair of their bins. Empty when the rows are few enough to be points."""
    points: Floats
    """For each column, places from 0 to 1 along its bins: of every row if they are few, else a sample of each group."""
    groups: Integers
    """The group of each point."""


def make_pairs(columns: Sequence[Floats], groups: Integers, group_count: int) -> Pairs:
    rows, size = len(groups), len(columns)
    few = rows <= MAX_POINTS and rows * size * (size - 1) <= MAX_POINTS_IN_ALL
    most = int(np.clip(1.5 * rows**0.5, 5, HISTOGRAM_BINS)) if few else DENSITY_BINS
    bins = [make_bins(np.sort(present_values(column)), most) for column in columns]
    # Each column has one more bin, for missing values, which is dropped at the end.
    side = max(each.count for each in bins) + 1
    histograms = np.zeros((size, group_count * side), np.int64)
    totals = {} if few else {pair: np.zeros(side**2, np.int64) for pair in itertools.combinations(range(size), 2)}
    for start in range(0, rows, BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        cells = [each.index(column[block]) for each, column in zip(bins, columns, strict=True)]
        group_starts, line_starts = groups[block].astype(np.intp) * side, [indexes * side for indexes in cells]
        for histogram, indexes in zip(histograms, cells, strict=True):
            histogram += np.bincount(group_starts + indexes, minlength=len(histogram))
        for (i, j), total in totals.items():
            total += np.bincount(line_starts[i] + cells[j], minlength=len(total))
    shown = np.arange(rows) if few else _sample(groups, group_count)
    return Pairs(
        bins=bins,
        histograms=[counts.reshape(-1, side)[:, : each.count] for counts, each in zip(histograms, bins, strict=True)],
        counts={
            (i, j): total.reshape(side, side)[: bins[i].count, : bins[j].count] for (i, j), total in totals.items()
        },
        points=np.array([each.place(column[shown]) for each, column in zip(bins, columns, strict=True)]),
        groups=groups[shown],
    )


def _sample(groups: Integers, group_count: int) -> Integers:
    """As many rows from each group, so that a rare one is seen. Shading alone cannot show how groups overlap."""
    if group_count == 1:
        return np.arange(0)
    random, share = np.random.default_rng(0), max(SAMPLED_ROWS // group_count, MIN_ROWS_PER_GROUP)
    members = (np.flatnonzero(groups == group) for group in range(group_count))
    return np.concatenate([random.choice(rows, min(share, len(rows)), replace=False) for rows in members])
