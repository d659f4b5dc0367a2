"""What a count is out of: an exposure, a number of trials or the failures beside it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kaiki import Data, InputError, TerminalMessages, written_option

from ..numerics.arrays import Floats, rank_correlation, ranks
from ..numerics.columns import GLANCE
from .echoes import SHIFTED_ROWS, find_shifts
from .groups import Groups
from .headings import words
from .lexicon import any_of, listed
from .sample import Sample

message = TerminalMessages(__file__)

EXPOSURE, TRIALS, TOTAL = (any_of("targets", key) for key in ("exposures", "trials", "totals"))
SUCCESSES, AMOUNT, RATE = any_of("targets", "successes"), any_of("targets", "amounts"), any_of("outcomes", "rates")
LOOSE_TOTAL = any_of("targets", "loose_totals")
PAIRS = [
    [f"(?:(?:n|no|num|number)(?: of)? ?)?(?:{side})(?: count|[件者]?数)?" for side in pair.split("/")]
    for pair in listed("targets", "pairs")
]
PERCENT_SIGNS = ("%", "％")
ROWS_TRIED, MIN_ROWS, MAX_DECIMALS = 20_000, 4, 6
RATING_POINTS = 10
WIDE_SIZES, MOST_OF_RATE = 3, 0.7
# Trials can be this many times the successes and failures together, since some end as neither.
MAX_UNDECIDED = 2
# A count in proportion to its exposure has an elasticity of 1. Other columns pull the plain one this far off.
ELASTICITY_MARGIN, ERRORS = 0.5, 2
# Rounded shares that give whole counts by chance more rarely than this were worked out from counts.
CHANCE = 1e-3


@dataclass(frozen=True)
class Exposure:
    """A column that gives each row's denominator."""

    column: str
    is_trials: bool
    """Whether the target is a share of it, rather than a rate for each unit."""
    is_failures: bool = False
    """Whether the denominator is this column plus the target."""
    stored_per: float | None = None
    """Where the target has been divided already, what a whole is in its units: 100 for a percentage."""
    parts: tuple[str, ...] = ()
    """Other columns that give the target away, once the denominator is known."""

    def sizes(self, data: Data, target: str) -> Floats:
        """Each row's denominator. NaN where there is none."""
        sizes = data.frame[self.column].to_numpy() + (data.frame[target].to_numpy() if self.is_failures else 0)
        return np.where(sizes > 0, sizes, np.nan)

    def rates(self, data: Data, target: str) -> Floats:
        """Each row's rate or share, for one unit."""
        sizes = self.sizes(data, target)
        return np.where(np.isnan(sizes), np.nan, data.frame[target].to_numpy() / (self.stored_per or sizes))


def find_exposure(data: Data, target: str, names: Sequence[str]) -> Exposure | None:
    """The one of these columns whose heading and values both say that the target is out of it."""
    y, heading = data.frame[target].to_numpy(), words(target)
    is_count = _are_counts(y) and not (
        AMOUNT.search(f"{heading} {data.columns[target].unit}") or says_rate(data, target)
    )
    is_count = is_count and not EXPOSURE.fullmatch(heading) and np.fmax.reduce(y) > 1
    found = []
    for name in names:
        sizes, said = data.frame[name].to_numpy(), words(name)
        if is_count and _is_pair(heading, said) and _are_counts(sizes):
            found.append((1, Exposure(name, is_trials=True, is_failures=True)))
        is_total = TOTAL.fullmatch(said) and (SUCCESSES.fullmatch(heading) or _spans(y, sizes))
        if is_count and (TRIALS.fullmatch(said) or is_total) and _is_within(y, sizes):
            if _headings_suffice(heading, said, sizes) or _is_proportional(y, sizes, must_show=False):
                found.append((0, Exposure(name, is_trials=True)))
        elif is_count and (EXPOSURE.fullmatch(said) or TRIALS.fullmatch(said)) and _is_size(sizes):
            exposure = Exposure(name, is_trials=False)
            if _is_proportional(y, sizes, must_show=True) or (
                _headings_suffice(heading, said, sizes) and _rate_follows_a_column(data, target, exposure)
            ):
                found.append((2, exposure))
        elif _may_divide(data, target, said) and (whole := _whole_of(data, target, name)):
            found.append((3, Exposure(name, is_trials=True, stored_per=whole)))
    # Wins are out of the games that were won or lost, whatever else was tried in them.
    if pair := next((each for _, each in found if each.is_failures), None):
        most = MAX_UNDECIDED * np.nanmean(pair.sizes(data, target))
        found = [each for each in found if each[1] is pair or data.frame[each[1].column].mean() <= most]
    # Of the stages of a funnel, the nearest is the denominator.
    found.sort(key=lambda each: (each[0], data.frame[each[1].column].mean(), each[1].column))
    return _with_parts(data, target, found[0][1]) if found else None


def named_exposure(data: Data, target: str, name: str, model: str | None) -> Exposure:
    """The exposure that the author names. Trials or not, the family `model` decides if it is given."""
    y, sizes, said = data.frame[target].to_numpy(), data.frame[name].to_numpy(), words(name)
    if min(np.fmin.reduce(y), np.fmin.reduce(sizes)) < 0:
        raise InputError(message("negative_exposure", target=target, column=name))
    exposure = Exposure(name, is_trials=True)
    if (whole := _whole_of(data, target, name)) or says_rate(data, target):
        is_percent, top = data.columns[target].unit in PERCENT_SIGNS, np.fmax.reduce(y)
        whole = whole or (100 if is_percent and top <= 100 else 1 if top <= 1 else None)
        exposure = replace(exposure, is_trials=whole is not None, stored_per=whole or 1)
    elif _is_pair(words(target), said) and model != "poisson":
        exposure = replace(exposure, is_failures=True)
    else:
        is_meant = model == "binomial" or TRIALS.fullmatch(said) or TOTAL.fullmatch(said)
        exposure = replace(exposure, is_trials=bool(is_meant) and _is_within(y, sizes))
    if model == "binomial" and not exposure.is_trials:
        raise InputError(message("not_trials", target=target, column=name, option=written_option("model", "poisson")))
    return _with_parts(data, target, exposure)


def says_rate(data: Data, target: str) -> bool:
    """Whether the heading or the unit says that the column has been divided by something."""
    return bool(RATE.search(words(target))) or data.columns[target].unit in PERCENT_SIGNS


def is_stored_share(data: Data, target: str, name: str) -> bool:
    """Whether the target is evidently a share of this column."""
    return _whole_of(data, target, name) is not None


def _are_counts(values: Floats) -> bool:
    return not np.nansum(values[:GLANCE] % 1) and bool(np.fmin.reduce(values) >= 0 and not np.nansum(values % 1))


def _is_size(values: Floats) -> bool:
    """Under "exposure", a few small whole numbers are a rating."""
    return bool(np.fmin.reduce(values) >= 0 and (np.fmax.reduce(values) > RATING_POINTS or not _are_counts(values)))


def _headings_suffice(count: str, size: str, sizes: Floats) -> bool:
    """Where the small rows have the high rates, as the oldest ages do, counts hardly grow with their denominators."""
    is_headed = SUCCESSES.fullmatch(count) and not LOOSE_TOTAL.fullmatch(size)
    return bool(is_headed and np.fmax.reduce(sizes) >= WIDE_SIZES * np.fmin.reduce(sizes))


def _rate_follows_a_column(data: Data, target: str, exposure: Exposure) -> bool:
    """Whether another column gives most of the rate's order, and so could hide that the count grows with its size."""
    rates = exposure.rates(data, target)
    rows = np.flatnonzero(np.isfinite(rates))[:ROWS_TRIED]
    order = ranks(rates[rows])

    def share(name: str) -> float:
        values = data.frame[name].iloc[rows]
        if data.columns[name].type == "number":
            return 0.0 if values.hasnans else rank_correlation(values.to_numpy(), order) ** 2
        levels = Groups.of(values)
        return levels.share_of_variance(order) if 2 * levels.count <= len(rows) else 0.0

    others = [
        name for name in (*data.names("number"), *data.names("category")) if name not in (target, exposure.column)
    ]
    return len(rows) > 2 * MIN_ROWS and bool(np.ptp(order)) and any(share(name) > MOST_OF_RATE for name in others)


def _may_divide(data: Data, target: str, heading: str) -> bool:
    """An amount for each head gives whole numbers too, so beside a population the target must be headed as a rate."""
    is_population = EXPOSURE.fullmatch(heading) and says_rate(data, target)
    return bool(TRIALS.fullmatch(heading) or TOTAL.fullmatch(heading) or is_population)


def _is_within(y: Floats, sizes: Floats) -> bool:
    return _are_counts(y) and _are_counts(sizes) and not (y > sizes).any()


def _spans(y: Floats, sizes: Floats) -> bool:
    """Whether the count is none of a large total in one row, and all of one in another."""
    is_large = sizes > RATING_POINTS
    return bool((y[is_large] == 0).any() and (y == sizes)[is_large].any())


def _is_pair(first: str, second: str) -> bool:
    orders = (first, second), (second, first)
    if any(re.fullmatch(f"(?:non ?|not |[非未]){re.escape(one)}", other) for one, other in orders):
        return True
    return any(
        re.fullmatch(hits, one) and re.fullmatch(misses, other) for hits, misses in PAIRS for one, other in orders
    )


def _is_proportional(y: Floats, sizes: Floats, *, must_show: bool) -> bool:
    """By the Poisson regression of the count on the logarithm of the size. Unless it `must_show`, doubt will do."""
    known = np.flatnonzero((sizes > 0) & (y >= 0))
    known = known[np.lexsort((y[known], sizes[known]))][:: len(known) // ROWS_TRIED + 1]
    y, logs = y[known], np.log(sizes[known])
    if len(y) < MIN_ROWS or not y.any() or not np.ptp(logs):
        return len(y) >= MIN_ROWS and not must_show
    low, high = -4.0, 6.0
    for _ in range(20):
        elasticity = (low + high) / 2
        means = np.exp(elasticity * (logs - logs.mean()))
        means *= y.sum() / means.sum()
        low, high = (elasticity, high) if (y - means) @ logs > 0 else (low, elasticity)
    centred = logs - np.average(logs, weights=means)
    margin = ERRORS * np.linalg.norm((y - means) * centred) / max(means @ centred**2, 1e-300)
    return bool(abs(elasticity - 1) <= max(ELASTICITY_MARGIN, margin) and (elasticity > margin or not must_show))


def _whole_of(data: Data, target: str, name: str) -> float | None:
    """1 or 100, if the target is a share of the column that gives whole counts, to within its rounding."""
    y, sizes = data.frame[[target, name]].dropna().head(ROWS_TRIED).to_numpy().T
    if len(y) < MIN_ROWS or y.min() < 0 or not _are_counts(sizes):
        return None
    decimals = next((count for count in range(MAX_DECIMALS) if np.allclose(y.round(count), y, 0, 1e-9)), MAX_DECIMALS)
    for whole in (1.0, 100.0):
        counts, slack = y * sizes / whole, 0.501 * 10.0**-decimals * sizes / whole
        # All or none would fit any size, and equal rows count once.
        telling = np.unique(np.column_stack([slack, y])[(y > 0) & (y < whole) & (slack > 0)], axis=0)[:, 0]
        is_whole = y.max() <= whole and (np.abs(counts - counts.round()) <= slack).all()
        if is_whole and np.log(np.minimum(2 * telling, 1)).sum() < np.log(CHANCE):
            return whole
    return None


def _with_parts(data: Data, target: str, exposure: Exposure) -> Exposure:
    """The successes, the failures and the trials, wherever the table has them as further columns."""
    if not exposure.is_trials:
        return exposure
    sizes = exposure.sizes(data, target)
    hits = exposure.rates(data, target) * sizes
    slack = 0.5 + 0.005 * sizes if exposure.stored_per else 0.5

    def is_part(name: str) -> bool:
        gaps = (np.abs(data.frame[name].to_numpy() - part) for part in (hits, sizes - hits, sizes))
        return any(not (gap > slack).any() and (gap <= slack).sum() >= MIN_ROWS for gap in gaps)

    others = [name for name in data.names("number") if name not in (target, exposure.column)]
    # In a life table each row's losses are gone from the next, so the fall in the denominator gives them away.
    first = Sample(data, np.arange(min(len(sizes), SHIFTED_ROWS)))
    falls = find_shifts(first, exposure.column, others) if (np.diff(sizes) <= 0).all() else []
    return replace(exposure, parts=tuple(name for name in others if name in falls or is_part(name)))
