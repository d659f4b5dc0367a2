"""Every pair of some numeric columns, reduced to what a pair plot draws."""

import itertools
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from kaiki import SMALLEST_GROUP

from ..numerics.arrays import Floats, Integers
from ..numerics.parallel import in_parallel
from ..plotting.bins import MAX_POINTS, Bins, coarse_bin_count, make_bins
from .cases import Cases

MAX_POINTS_IN_ALL = 100_000
DENSITY_BINS, HISTOGRAM_BINS = 32, 18
SAMPLED_ROWS, MIN_ROWS_PER_GROUP = 180, 3
SCALE_STEPS = 7
BLOCK_ROWS = 1 << 15


class Pairs(Struct, frozen=True, eq=False):
    bins: list[Bins]
    histograms: list[Integers]
    """For each column, counts by group and bin."""
    counts: dict[tuple[int, int], Integers]
    """For columns i < j, the rows in each pair of their bins. Empty when the rows are few enough to be points."""
    points: Floats
    """For each column, places from 0 to 1 along its bins.

    They are all the rows if those are few, else a sample of each group. For people, they are the groups' means.
    """
    groups: Integers
    """The group of each point."""
    people: bool


def make_pairs(cases: Cases, names: Sequence[str], groups: Integers, group_count: int) -> Pairs:
    rows, size, people, columns = cases.total, len(names), cases.data.people, [cases.numbers(name) for name in names]
    # A point cannot show its weight.
    as_points = not (people or cases.survey) and rows <= MAX_POINTS and rows * size * (size - 1) <= MAX_POINTS_IN_ALL
    # Points would hide one another where most columns are answers on a short scale.
    as_points = as_points and 2 * sum(len(np.unique(each[~np.isnan(each)])) <= SCALE_STEPS for each in columns) <= size
    if people or cases.survey:
        most = coarse_bin_count(int(cases.count_people(np.zeros_like(groups), 1)[0]), HISTOGRAM_BINS)
    else:
        most = int(np.clip(1.5 * rows**0.5, 5, HISTOGRAM_BINS)) if as_points else DENSITY_BINS
    bins = in_parallel(lambda name: make_bins(cases.ranked_column(name), most, people=people), names, len(groups))
    pairs = [] if as_points else list(itertools.combinations(range(size), 2))
    histograms, counts = _count(cases, columns, bins, groups, group_count, pairs)

    if people and group_count > 1:
        shown = [_group_means(cases, column, groups, group_count) for column in columns]
        shown_groups: Integers = np.arange(group_count)
    else:
        if as_points:
            chosen: Integers = np.arange(len(groups)).repeat(1 if cases.weights is None else cases.weights)
        else:
            chosen = _sample(columns, bins, groups, group_count, cases)
        shown, shown_groups = [column[chosen] for column in columns], groups[chosen]
    points = np.array([each.place(values) for each, values in zip(bins, shown, strict=True)])
    return Pairs(bins, histograms, counts, points, shown_groups, people)


def _count(
    cases: Cases,
    columns: Sequence[Floats],
    bins: list[Bins],
    groups: Integers,
    group_count: int,
    pairs: list[tuple[int, int]],
) -> tuple[list[Integers], dict[tuple[int, int], Integers]]:
    """The histograms, and the grid of each pair."""
    # Each column has one more bin, for missing values, which is dropped at the end.
    side = max(each.count for each in bins) + 1
    histograms = np.zeros((len(columns), group_count * side), np.int64)
    grids = {pair: np.zeros(side**2, np.int64) for pair in pairs}
    # Blocks of rows fit the processor's cache, but whether a cell has five people shows only in all the rows.
    step = len(groups) if cases.data.people else BLOCK_ROWS
    for start in range(0, len(groups), step):
        block = slice(start, start + step)
        cells = [each.index(column[block]) for each, column in zip(bins, columns, strict=True)]
        group_starts, line_starts = groups[block].astype(np.intp) * side, [indexes * side for indexes in cells]
        for histogram, indexes in zip(histograms, cells, strict=True):
            histogram += cases.drawn_counts(group_starts + indexes, len(histogram), block)
        for (i, j), grid in grids.items():
            grid += cases.drawn_counts(line_starts[i] + cells[j], len(grid), block)
    return (
        [
            cases.as_cases(counts).reshape(-1, side)[:, : each.count]
            for counts, each in zip(histograms, bins, strict=True)
        ],
        {
            (i, j): cases.as_cases(grid).reshape(side, side)[: bins[i].count, : bins[j].count]
            for (i, j), grid in grids.items()
        },
    )


def _group_means(cases: Cases, column: Floats, groups: Integers, group_count: int) -> Floats:
    """NaN where too few people of a group have a value."""
    is_known, population = ~np.isnan(column), cases.population
    is_shown = cases.count_people(np.where(is_known, groups, group_count), group_count + 1)[:-1] >= SMALLEST_GROUP
    return np.array(
        [population.ranked(column, groups == code).mean() if shown else np.nan for code, shown in enumerate(is_shown)]
    )


def _sample(columns: Sequence[Floats], bins: list[Bins], groups: Integers, group_count: int, cases: Cases) -> Integers:
    """As many cases from each group, so that a rare one is seen. Shading alone cannot show how groups overlap."""
    if group_count == 1:
        return np.arange(0)
    # Rows are ranked by a blend of their values and taken at even steps, so their order in the file plays no part.
    blend = np.zeros(len(groups))
    for column, each, weight in zip(columns, bins, np.random.default_rng(0).normal(size=len(bins)), strict=True):
        blend += weight * np.fmax(each.place(column), -1)
    share, chosen = max(SAMPLED_ROWS // group_count, MIN_ROWS_PER_GROUP), []
    weights = cases.population.weights
    for group, size in enumerate(cases.count(groups, group_count).tolist()):
        members = np.flatnonzero(groups == group)
        members = members[np.argsort(blend[members])]
        reached = np.arange(1, len(members) + 1) if weights is None else np.cumsum(weights[members])
        count = min(share, size)
        ranks = ((np.arange(count) + 0.5) * reached[-1] / count).astype(np.int64)
        chosen.append(members[np.searchsorted(reached, ranks, "right")])
    return np.concatenate(chosen)
