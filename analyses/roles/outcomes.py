"""Columns that are the target again: its bands, its indicator, or the parts of a formula that gives it."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd

from ..numerics.arrays import Floats, rank_correlation
from . import headings
from .bands import are_bands
from .formulas import find_formula
from .giveaways import find_giveaways
from .lexicon import any_of
from .role import Relation
from .sample import Sample, logarithm, standardized

RATE, DIFFERENCE, RANK = (any_of("outcomes", key) for key in ("rates", "differences", "ranks"))
# With fewer rows, values or ties than these, a match can be chance.
MIN_ROWS, MIN_VALUES, MIN_ROWS_PER_LEVEL, MIN_TIES = 20, 10, 5, 5
# In a smaller table, a strong predictor can split the classes by luck.
MIN_ROWS_FOR_A_CUT = 100
MAX_GRADES, SCREENED_ROWS = 20, 16
MAX_MISMATCH, MIN_DECIDED = 0.02, 0.7
SAME_ORDER, SAME_RATIO = 0.99, 1e-3
MAX_FORMULAS = 3
# The shares of its variance that an exact sum leaves of a column, and that a rounded ratio leaves of its logarithm.
LEFT_BY_SUM, LEFT_BY_RATIO = 1e-8, 1e-4


def restatements(sample: Sample, y: Floats, names: Sequence[str], *, has_classes: bool) -> list[Relation]:
    """Single columns that say the target again. For classes, `y` holds their codes."""
    if len(y) < MIN_ROWS or len(y) - np.unique(y, return_counts=True)[1].max() < MIN_ROWS_PER_LEVEL:
        return []
    indicators = [name for name in names if _is_indicator(sample, name, y, has_classes)]
    restates = _gives_classes if has_classes else _follows_from
    rest = [name for name in names if name not in indicators]
    given = find_giveaways(sample, y, rest) if has_classes else []
    others = [name for name in rest if name in given or restates(sample, name, y)]
    found = [Relation("indicator", tuple(indicators)), Relation("restated", tuple(others))]
    return [relation for relation in found if relation.columns]


def formulas(
    sample: Sample, y: Floats, target: str, names: Sequence[str], kept: Collection[str]
) -> Iterator[tuple[Relation, list[str]]]:
    """Each formula for the target, with the columns that must leave for it. Those that are `kept` never do."""
    gone: list[str] = []
    for _ in range(MAX_FORMULAS):
        if not (relation := find_formula(sample, y, names, names)):
            return
        parts = [name for name in relation.columns if name not in kept]
        rates = [name for name in parts if _is_rate(sample, name)]
        # A price per square metre was worked out from the price, and the area was not.
        if len(rates) == 1 and relation.kind not in ("sum", "fixed_total") and not _is_rate(sample, target):
            parts = rates
        elif set(parts) == set(names):
            # They cannot all leave, and an error was worked out from the rest.
            parts = [name for name in parts if DIFFERENCE.search(headings.words(name))] or parts
        if not parts:
            return
        others = [name for name in sample.numeric(names) if name not in (*relation.columns, *kept)]
        gone += parts
        leaving = parts + _determined(sample, y, gone, others)
        yield relation, leaving
        names = [name for name in names if name not in leaving]


def contest(sample: Sample, classes: Floats, names: Sequence[str]) -> tuple[Relation, list[str]] | None:
    """The two numbers of which the larger decides the class, as scores decide a win, and the columns that they fix."""
    names, counts = sample.numeric(names), np.bincount(classes.astype(np.intp))
    # A third class may be the draws.
    if len(counts) not in (2, 3):
        return None
    won, lost = (sample.matrix(names)[classes == code] for code in np.argsort(-counts)[:2])
    if min(len(won), len(lost)) < MIN_ROWS / 2:
        return None
    some = np.vstack([won[:SCREENED_ROWS], -lost[:SCREENED_ROWS]])
    is_ahead = ~(some[:, :, None] < some[:, None]).any(axis=0) & (some[:, :, None] > some[:, None]).any(axis=0)
    for pair in np.argwhere(is_ahead):
        first, second = won[:, pair], lost[:, pair]
        margins = np.append(first @ [1, -1], second @ [-1, 1])
        # A number that splits the classes by itself beats anything that lies in the gap.
        overlap = (np.fmin.reduce(first) < np.fmax.reduce(second)) & (np.fmin.reduce(second) < np.fmax.reduce(first))
        if overlap.all() and not (margins < 0).any() and (margins > 0).mean() >= MIN_DECIDED:
            parts = [names[index] for index in pair]
            others = [name for name in names if name not in parts]
            return Relation("formula", tuple(parts)), parts + _determined(sample, classes, parts, others)
    return None


def surplus(sample: Sample, classes: Floats, names: Sequence[str]) -> tuple[Relation, list[str]] | None:
    """An amount that is a copy of another just in one class, as a household's income is where one does not earn.

    The two may be in different units. The one that holds the surplus leaves.
    """
    names = sample.numeric(names)
    if classes.max() != 1 or len(names) < 2:
        return None
    logs = logarithm(sample.matrix(names))
    for code in (0, 1):
        own, other = logs[classes == code], logs[classes != code]
        if min(len(own), len(other)) < MIN_ROWS:
            continue
        steps = np.diff(own[:MIN_ROWS], axis=0)
        moves_alike = (np.abs(steps[:, :, None] - steps[:, None]) < SAME_RATIO) & (np.abs(steps) > SAME_RATIO)[:, None]
        for pair in np.argwhere(moves_alike.mean(axis=0) > 0.5):
            same, apart = (each[:, pair] @ [1, -1] for each in (own, other))
            ratio = np.nanmedian(same)
            if min(np.mean(np.abs(same - ratio) < SAME_RATIO), np.mean(apart - ratio > SAME_RATIO)) >= MIN_DECIDED:
                return Relation("formula", tuple(names[index] for index in pair)), [names[pair[0]]]
    return None


def _is_rate(sample: Sample, name: str) -> bool:
    unit = sample.data.columns[name].unit or ""
    return unit == "%" or "/" in unit or RATE.search(headings.words(name)) is not None


def _determined(sample: Sample, y: Floats, parts: list[str], others: list[str]) -> list[str]:
    """The columns that the parts fix, as wins and ties fix the losses, or a bill and its days the bill per day."""
    known, rest = sample.matrix(parts), sample.matrix(others)
    is_fixed = _unexplained(np.column_stack([y, known]), rest) < LEFT_BY_SUM
    is_fixed |= _unexplained(logarithm(known), logarithm(rest)) < LEFT_BY_RATIO
    return [others[index] for index in np.flatnonzero(is_fixed)]


def _unexplained(known: Floats, rest: Floats) -> Floats:
    rows = ~np.isnan(known).any(axis=1)
    if rows.sum() < 2 * known.shape[1]:
        return np.ones(rest.shape[1])
    known, rest = standardized(known[rows]), standardized(rest[rows])
    return np.asarray(1 - np.square(known @ np.linalg.lstsq(known, rest, rcond=1e-8)[0]).sum(axis=0))


def _is_indicator(sample: Sample, name: str, y: Floats, has_classes: bool) -> bool:
    """Whether the column has two values, which tell if the target is zero, or is of one class."""
    if name not in sample.codes or sample.level_count(name) != 2:
        return False
    for value in np.unique(y) if has_classes else [0]:
        marked = y == value
        fewer, agreeing = min(marked.sum(), (~marked).sum()), (marked == sample.codes[name]).sum()
        if fewer >= MIN_ROWS_PER_LEVEL and min(agreeing, len(y) - agreeing) <= MAX_MISMATCH * fewer:
            return True
    return False


def _follows_from(sample: Sample, name: str, y: Floats) -> bool:
    """Whether the column is a function of the target, or the target is its bands. Its gaps say nothing either way."""
    known = np.asarray(pd.notna(sample.data.frame[name].array[sample.positions]))
    if known.sum() < MIN_ROWS:
        return False
    if name in sample.numbers:
        x, (steps, codes) = sample.numbers[name][known], np.unique_inverse(y[known])
        if _keeps_order(x, y[known], name) or (2 < len(steps) <= MAX_GRADES and are_bands(codes, x)):
            return True
    return name in sample.codes and are_bands(sample.codes[name][known], y[known])


def _gives_classes(sample: Sample, name: str, y: Floats) -> bool:
    """Whether each of a few levels belongs to one class, or the classes are bands of a number."""
    classes = y.astype(np.intp)
    grades = 0 if name in sample.numbers else min(MAX_GRADES, len(y) / MIN_ROWS)
    few = min(max(2 * (classes.max() + 1), grades), len(y) / MIN_ROWS_PER_LEVEL)
    if name in sample.codes and (count := sample.level_count(name)) <= few:
        return len(np.unique(classes * count + sample.codes[name])) == count
    if name not in sample.numbers:
        return False
    known = ~np.isnan(x := sample.numbers[name])
    is_cut_at_zero = len(np.unique(2 * classes[known] + (x[known] > 0))) == 2 and np.fmin.reduce(x) < 0
    is_no_luck = is_cut_at_zero or known.sum() >= MIN_ROWS_FOR_A_CUT or classes.max() > 1
    return bool(is_no_luck) and are_bands(classes[known], x[known])


def _keeps_order(x: Floats, y: Floats, name: str) -> bool:
    """Whether x is a function of y that only rises or only falls.

    Two series that both grow keep each other's order too, so ties or the heading must show that it is a function.
    """
    if RANK.search(headings.words(name)):
        return abs(rank_correlation(x, y)) > SAME_ORDER
    order = np.argsort(y)
    steps, ties = np.diff(x[order]), np.diff(y[order]) == 0
    is_monotone = not steps[ties].any() and ((steps >= 0).all() or (steps <= 0).all())
    return bool(
        is_monotone and len(np.unique(y[order][1:][ties])) >= MIN_TIES and np.count_nonzero(steps) >= MIN_VALUES
    )
