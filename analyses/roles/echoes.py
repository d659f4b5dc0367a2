"""Columns whose values show them to be the target's own measure: a part or a whole, a rank, a replicate or a lag."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ..numerics.arrays import Floats
from . import headings
from .exactness import MIN_EXACT_SHARE, MIN_ROWS
from .outcomes import RANK
from .sample import Sample, correlations, logarithm, standardized

# A part must equal its whole in this share of its rows, and lack this many of the excesses that chance would give.
MIN_TIED_SHARE, MIN_EXPECTED_EXCESSES = 0.1, 10
MIN_CAPPED_SHARE = 0.05
# For typos. Ties at many values are such evidence that they also outweigh losses, and wholes that were left at 0.
MAX_EXCESSES, MAX_EXCESSES_OF_AMOUNTS = 0.01, 0.1
# Ties at few values will do for a part. A larger count may be the trials, which are a fair predictor.
FEW_TIED_VALUES, MANY_TIED_VALUES = 3, 20
# As a share of the part.
MIN_REST = 0.3
# As shares of the target's variance.
MAX_REPLICATE_ERROR, MAX_MEAN_ERROR, MAX_AGGREGATE_ERROR = 0.02, 0.01, 0.002
MIN_MEMBERS, ROWS_PER_MEMBER, MIN_WORD = 2, 4, 3
MIN_WEIGHT, WEIGHT_SLACK = 0.1, 0.05
MIN_DISTINCT_RANKS, MIN_RANK_CORRELATION = 0.7, 0.6
MIN_BRACKET_CORRELATION, MIN_BRACKETED, MIN_TURNS = 0.8, 20, 3
SHIFTS = (1, 2, 3, 4, 12, -1, -2, -3, -4, -12)
SHIFTED_ROWS, MIN_CHANGES = 100, 8
# As a share of the usual change from row to row.
SHIFT_TOLERANCE = 0.05


def find_echoes(sample: Sample, target: str, names: Sequence[str]) -> list[str]:
    """Those of the `names` that measure what the target does, and so cannot explain it."""
    if target not in sample.numbers:
        return []
    y, names = sample.numbers[target], sample.numeric(names)
    nested = [name for name in names if _are_nested(sample.numbers[name], y)]
    ranks = [name for name in names if RANK.search(headings.words(name)) and _ranks_the_rows(sample, name, y)]
    close = [*_replicates(sample, y, names), *_brackets(sample, y, names), *_aggregated(sample, target, names)]
    return list(dict.fromkeys([*nested, *ranks, *close]))


def _are_nested(x: Floats, y: Floats) -> bool:
    known = ~np.isnan(x + y)
    x, y = x[known], y[known]
    return _is_part(x, y, FEW_TIED_VALUES) or _is_part(y, x, MANY_TIED_VALUES)


def _is_part(part: Floats, whole: Floats, tied_values: int) -> bool:
    """Whether it often is all of the whole, and never more."""
    gaps = (whole - part)[part > 0]
    tied = part[part > 0][gaps == 0]
    if len(tied) < MIN_TIED_SHARE * len(gaps) or (values := len(np.unique(tied))) < tied_values:
        return False
    allowed = MAX_EXCESSES if values < MANY_TIED_VALUES else MAX_EXCESSES_OF_AMOUNTS
    if (gaps < 0).mean() > allowed or (part < 0).mean() > allowed:
        return False
    # A price often equals the asking price too, and otherwise is only a little less.
    if (gaps > MIN_REST * part[part > 0]).sum() <= (gaps > 0).sum() / 2:
        return False
    # Minutes on the road tie with miles too, but no more often than they differ by five.
    commonest_gap = np.unique(gaps[gaps != 0], return_counts=True)[1].max(initial=0)
    return len(tied) > commonest_gap and bool(np.searchsorted(np.sort(whole), part).mean() >= MIN_EXPECTED_EXCESSES)


def find_overlaps(sample: Sample, outcomes: Sequence[str], names: Sequence[str]) -> list[str]:
    """Columns that often reach the target and another outcome, and pass neither, as "right in both tests" does."""

    def is_capped(x: Floats, cap: Floats) -> bool:
        tied = x[(x == cap) & (x > 0)]
        return not (x > cap).any() and len(tied) >= MIN_CAPPED_SHARE * len(x) and len(set(tied)) >= FEW_TIED_VALUES

    y, *others = (sample.numbers[name] for name in outcomes)
    others = [other for other in others if (other < y).any() and (other > y).any()]
    capped = (name for name in sample.numeric(names) if is_capped(sample.numbers[name], y))
    return [name for name in capped if any(is_capped(sample.numbers[name], other) for other in others)]


def _ranks_the_rows(sample: Sample, name: str, y: Floats) -> bool:
    """Whether it is the table's own league order, and follows the target as one that was partly made from it would."""
    x = pd.Series(sample.numbers[name])
    is_own = x.nunique() > MIN_DISTINCT_RANKS * len(x) and x.max() <= len(sample.data.frame)
    return bool(is_own and abs(x.corr(pd.Series(y).rank())) >= MIN_RANK_CORRELATION)


def _replicates(sample: Sample, y: Floats, names: list[str]) -> list[str]:
    """Columns that all but equal the target. A single one may be an estimate of it, as an asking price is."""
    errors = np.square(sample.matrix(names) - y[:, None])
    counts = np.isfinite(errors).sum(axis=0)
    is_close = (np.nansum(errors, axis=0) < MAX_REPLICATE_ERROR * np.nanvar(y) * counts) & (counts >= MIN_ROWS)
    return [names[index] for index in np.flatnonzero(is_close)] if is_close.sum() > 1 else []


def _brackets(sample: Sample, y: Floats, names: list[str]) -> list[str]:
    """Two close columns that take turns at being the higher, with the target always between, as their mean is."""
    close = np.flatnonzero(correlations(sample.matrix(names), y[:, None])[:, 0] >= MIN_BRACKET_CORRELATION)
    sides = np.sign(np.nan_to_num(sample.matrix([names[index] for index in close]) - y[:, None]))
    above, below = 1.0 * (sides > 0), 1.0 * (sides < 0)
    on_one_side, apart = above.T @ above + below.T @ below, above.T @ below
    is_pair = (on_one_side == 0) & (apart + apart.T >= MIN_BRACKETED) & (np.minimum(apart, apart.T) >= MIN_TURNS)
    return [names[index] for index in close[is_pair.any(axis=0)]]


def _aggregated(sample: Sample, target: str, names: list[str]) -> list[str]:
    """Columns that share a word with the target and together give it, as the regions' rain gives the country's."""
    for word in headings.words(target).split():
        members = [name for name in names if len(word.encode()) >= MIN_WORD and word in headings.words(name).split()]
        table = sample.matrix([*members, target])
        table = table[np.isfinite(table).all(axis=1)]
        if MIN_MEMBERS <= len(members) <= len(table) / ROWS_PER_MEMBER:
            scores = standardized(table)
            x, y = scores[:, :-1], scores[:, -1]
            slopes, spreads = np.linalg.lstsq(x, y)[0], table.std(axis=0)
            error = np.square(y - x @ slopes).sum() / (y @ y)
            weights = slopes * spreads[-1] / np.where(spreads[:-1] > 0, spreads[:-1], np.inf)
            is_mean = weights.min() > MIN_WEIGHT and abs(weights.sum() - 1) < WEIGHT_SLACK
            # Two may be close causes, unless the target is their weighted mean.
            if (is_mean and error < MAX_MEAN_ERROR) or (len(members) > 2 and error < MAX_AGGREGATE_ERROR):
                return members
    return []


def find_shifts(sample: Sample, source: str, names: Sequence[str]) -> list[str]:
    """The columns that hold the source's value a few rows away, or its change or ratio from there."""
    column, names = sample.data.frame[source].to_numpy(), sample.numeric(names)
    x, positions = sample.matrix(names)[:SHIFTED_ROWS], sample.positions[:SHIFTED_ROWS]
    found = np.zeros(len(names), dtype=bool)
    for shift in SHIFTS:
        now, then = column[positions], column.take(positions - shift, mode="wrap")
        for values, change in _shifted_forms(now, then):
            # Where nothing changed, a lag cannot be told from the column itself.
            rows = np.abs(change) > 0
            if len(sizes := np.unique(np.abs(change[rows]))) >= MIN_CHANGES:
                misses = np.abs(x[rows] - values[rows, None])
                hits = (misses < SHIFT_TOLERANCE * sizes[len(sizes) // 2]).sum(axis=0)
                found |= (hits >= MIN_EXACT_SHARE * np.isfinite(misses).sum(axis=0)) & (hits >= MIN_ROWS)
    return [names[index] for index in np.flatnonzero(found)]


def _shifted_forms(now: Floats, then: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each way to write the other value or the change, with the change on that scale."""
    logged = logarithm(now) - logarithm(then)
    yield from ((then, now - then), (logarithm(then), logged))
    for change in (now - then, logged, 100 * logged, np.expm1(logged), 100 * np.expm1(logged)):
        yield change, change
    for ratio in (np.exp(logged), np.exp(-logged)):
        yield from ((whole * ratio, whole * logged) for whole in (1, 100))
