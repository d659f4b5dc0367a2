"""The range of a column that a figure or a result shows."""

import math
from collections.abc import Callable

import numpy as np

from kaiki import SMALLEST_GROUP

from ..numerics.arrays import Floats, Integers
from ..numerics.ranks import Ranked

Limits = tuple[float, float]
MIN_ROWS_FOR_OUTLIERS = 10
TAIL_SHARE = 0.005
FAR_SPANS = 3
ROUNDING_NOISE = 1e-13
STEPS_IN_RANGE = 10
EXTRA_DECIMALS = 4
MOST_BEYOND_ROWS, MOST_BEYOND_SHARE = 4 * SMALLEST_GROUP, 0.02


def shown_range(
    values: Floats, people: bool, persons: Integers | None = None, weights: Integers | None = None
) -> Limits:
    """The lowest and highest value that may be published. Missing values are ignored, but one must be present.

    For people, these are round numbers with at least five people at or beyond each, so they may be equal. Values that
    are clipped to them show no one's extreme. `persons` and `weights` are as in `kaiki.count_people`.
    """
    if people:
        return inner_range(Ranked.of(values, weights, persons))
    return float(np.nanmin(values)), float(np.nanmax(values))


def inner_range(ranked: Ranked) -> Limits:
    """Round numbers that lie inside the values and say nothing of how far the outermost few people reach."""
    ranked = ranked.by_person
    count = len(ranked)
    if count >= 3 * SMALLEST_GROUP:
        low, high = ranked.ends(SMALLEST_GROUP)
    elif count >= SMALLEST_GROUP:
        # The fifth from each end would be the same few people, so each half gives its mean.
        ordered = ranked.at(np.arange(count))
        low, high = float(ordered[: (count + 1) // 2].mean()), float(ordered[count // 2 :].mean())
    else:
        low = high = float(f"{ranked.mean():.1g}")
    if is_flat(low, high):
        return low, low
    decimals = -math.floor(math.log10((high - low) / STEPS_IN_RANGE * 3))
    finest = 0 if high - low >= 1 and low.is_integer() and high.is_integer() else decimals + EXTRA_DECIMALS
    choices = range(min(decimals, finest), finest + 1)
    most_beyond = max(MOST_BEYOND_ROWS, MOST_BEYOND_SHARE * count)
    # A skewed column has much of its data within one round step of an end, and then that end needs more digits.
    firsts = [_rounded(low, each, math.ceil) for each in choices]
    lasts = [_rounded(high, each, math.floor) for each in choices]
    first = next((end for end in firsts if ranked.count_below(end) <= most_beyond), firsts[-1])
    last = next((end for end in lasts if ranked.count_above(end) <= most_beyond), lasts[-1])
    return first, last


def _rounded(value: float, decimals: int, direction: Callable[[float], int]) -> float:
    scale = 10.0**decimals
    # The inner `round` keeps 0.3 * 10 from counting as more than 3.
    return round(direction(round(value * scale, 6)) / scale, decimals)


def usual_range(values: Floats) -> tuple[Limits, int]:
    """The range without the few values so far out that they would flatten a figure, and how many those are."""
    usual = values[~np.isnan(values)] if np.isnan(values.min()) else values
    if len(usual) >= MIN_ROWS_FOR_OUTLIERS:
        # numpy finds one rank several times faster than two at once.
        ranks = _tail(len(usual)), len(usual) - 1 - _tail(len(usual))
        low, high = _within_reach(*(np.partition(usual, rank)[rank] for rank in ranks))
        usual = usual if low <= usual.min() and usual.max() <= high else usual[(usual >= low) & (usual <= high)]
    return (float(usual.min()), float(usual.max())), len(values) - len(usual)


def without_outliers(ranked: Ranked) -> Ranked:
    """The same values that `usual_range` keeps."""
    if len(ranked) < MIN_ROWS_FOR_OUTLIERS:
        return ranked
    return ranked.between(*_within_reach(*ranked.ends(1 + _tail(len(ranked)))))


def _tail(count: int) -> int:
    """How many values at each end may be outliers."""
    return max(1, int(count * TAIL_SHARE))


def _within_reach(first: float, last: float) -> Limits:
    """Beyond these limits, a value lies several times the span of the rest away from them."""
    reach = math.inf if is_flat(first, last) else FAR_SPANS * (last - first)
    return first - reach, last + reach


def is_flat(low: float, high: float) -> bool:
    return high - low <= ROUNDING_NOISE * abs(high)


def padded(low: float, high: float, margin: float = 0.05) -> Limits:
    room = (abs(high) * margin or 1.0) if is_flat(low, high) else (high - low) * margin
    return float(low - room), float(high + room)
