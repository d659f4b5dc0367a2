"""The periods in which a series is closed, such as a shop's Wednesdays or a market's holidays."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats, Mask
from .calendar import Calendar, Cycle
from .periods import DAY

CLOSED_SHARE, MIN_OCCASIONS = 0.85, 3
MAX_OTHER_CLOSED = 0.3
RECENT_CYCLES = 26
# A zero is a closure, and no bad day, if nearly all other days reach this share of the median.
FAR_FROM_ZERO, MIN_MEDIAN_STEPS = 0.2, 15
MAX_LAST_CLOSED = 14
FALSE_CLOSURE = 0.05
CYCLES = ("year", "day", "week", "holiday", "new_year", "date", "minute")


class Closures(Struct, frozen=True):
    """The positions in each cycle that have no row or, where `as_zero`, a value of 0."""

    positions: dict[str, list[int]]
    as_zero: bool

    @classmethod
    def of(cls, calendar: Calendar, values: Floats) -> Closures:
        """`values` has one for each period of the calendar, and NaN for those without a row."""
        is_empty, is_closed = np.isnan(values) | (values == 0), np.zeros(len(values), dtype=bool)
        positions: dict[str, list[int]] = {}
        for cycle in _cycles(calendar).values():
            seen = (cycle.positions >= 0) & ~is_closed
            # A shop may have changed its day off.
            seen[: -RECENT_CYCLES * cycle.length or 0] = False
            occasions = np.bincount(cycle.positions[seen], minlength=cycle.size)
            empty = np.bincount(cycle.positions[seen], is_empty[seen], cycle.size)
            needed = 2 if cycle.name == "year" else MIN_OCCASIONS
            if cycle.name in ("date", "minute"):
                by_chance = _occasions_needed(is_empty[seen].mean() if seen.any() else 1, cycle.size)
                needed = by_chance * calendar.per_day if cycle.name == "date" else max(by_chance, needed)
            closed = np.flatnonzero((occasions >= needed) & (empty >= CLOSED_SHARE * occasions))
            if len(closed):
                positions[cycle.name] = closed.tolist()
                is_closed |= np.isin(cycle.positions, closed)
        if is_closed.all() or (values[~is_closed] == 0).mean() > MAX_OTHER_CLOSED:
            # Zeros are common at any time, so a run of them is chance.
            return cls.of(calendar, np.where(values == 0, 1, values)) if (values == 0).any() else cls({}, False)
        return cls(positions, bool((values[is_closed] == 0).sum() > np.isnan(values[is_closed]).sum()))

    def covers(self, calendar: Calendar) -> Mask:
        cycles = _cycles(calendar)
        closed = [np.isin(cycles[name].positions, positions) for name, positions in self.positions.items()]
        return np.asarray(np.logical_or.reduce([np.zeros(len(calendar.indexes), dtype=bool), *closed]))


def _cycles(calendar: Calendar) -> dict[str, Cycle]:
    cycles, per_day = dict(calendar.cycles), calendar.per_day
    if "day" in cycles and cycles["day"].size < per_day:
        # The day's slots hold several periods each, and a series may close in the middle of one.
        moments = calendar.periods.places(calendar.indexes).astype(np.int64) % DAY // int(calendar.periods.step)
        cycles["minute"] = Cycle("minute", moments, per_day, per_day)
    return {name: cycles[name] for name in CYCLES if name in cycles}


def _occasions_needed(empty_share: float, positions: int) -> int:
    """So many that chance seldom leaves any of the positions empty in all of them."""
    share = np.clip(empty_share, 1e-9, 1 - 1e-9)
    return max(2, int(np.ceil(np.log(FALSE_CLOSURE / positions) / np.log(share))))


def days_off(values: Floats) -> Mask:
    """The days whose 0 is far below every ordinary day, and so means closed. A long run at the end is no day off."""
    others = values[values > 0]
    if len(others) < 0.7 * np.isfinite(values).sum() or (values < 0).any():
        return np.zeros(len(values), dtype=bool)
    median, finest = np.median(others), np.diff(np.unique(others)).min(initial=np.inf)
    is_far = np.quantile(others, 0.02) > FAR_FROM_ZERO * median and median > MIN_MEDIAN_STEPS * finest
    return np.asarray((values == 0) & is_far & (values[-MAX_LAST_CLOSED:] > 0).any())
