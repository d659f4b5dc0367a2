"""A model's rows laid out as units by periods."""

from __future__ import annotations

import numpy as np
from msgspec import Struct
from propcache import cached_property

from kaiki import SMALLEST_GROUP, Data, count_people

from ..models.fits import Fit
from ..numerics.arrays import Floats, Integers, Mask
from ..numerics.columns import level_codes
from ..roles import headings
from .averages import column_means
from .calendar import Calendar
from .closures import Closures, days_off
from .periods import Periods

MIN_PERIODS = 8
MAX_PERIODS, MAX_CELLS, ALWAYS_KEPT = 30_000, 2_000_000, 36
MIN_SINGLE_SHARE, MIN_FILLED_SHARE = 0.95, 0.4
UNLIKE_RATIO, FEW_QUANTITIES = 100, 8


class Series(Struct, frozen=True, eq=False, dict=True):
    """One series, or those of a panel. Of a very long one it holds the latest periods."""

    calendar: Calendar
    unit_column: str | None
    units: tuple[str, ...]
    rows: Integers
    """The frame's row for each unit and period, or -1."""
    values: Floats
    """The target in the same cells, with NaN where it is missing or closed."""
    closures: Closures
    days_off: int
    """The other days whose 0 was taken for a closure."""
    is_cut: bool
    lead: int | None
    """Where the units are different quantities, whose mean would be nonsense, the one that stands in for it."""
    of_people: bool

    @classmethod
    def of(cls, table: Data, fit: Fit) -> Series | None:
        """None unless the target is a number with one value for each unit in most of some even periods."""
        frame, timeline = fit.frame, fit.frame.timeline
        if not (timeline and fit.family.has_dispersion and frame.weights is None and frame.prior_weights is None):
            return None
        if not (periods := Periods.of(table, timeline.columns, frame.positions)):
            return None
        indexes, column = periods.indexes(table)[frame.positions], timeline.series_column
        codes, units = np.zeros(frame.rows, dtype=np.intp), tuple[str, ...]([""])
        if column:
            codes, units = level_codes(table.frame[column].iloc[frame.positions])
        last = int(np.nanmax(indexes))
        start = max(last + 1 - min(MAX_PERIODS, max(MAX_CELLS // len(units), ALWAYS_KEPT)), 0)
        used = np.flatnonzero((indexes >= start) & (codes >= 0))
        start = int(indexes[used].min())
        times = indexes[used].astype(np.intp) - start
        rows = np.full((len(units), times.max() + 1), -1)
        rows[codes[used], times] = used
        if (rows >= 0).sum() < MIN_SINGLE_SHARE * len(used):
            return None
        if frame.people:
            persons = None if frame.persons is None else frame.persons[used]
            rows[:, count_people(times, rows.shape[1], persons) < SMALLEST_GROUP] = -1
        values = np.where(rows >= 0, fit.response.in_units(fit.response.values)[rows], np.nan)
        if np.isnan(values[:, -1]).all():
            return None
        calendar = Calendar(periods.starting_at(start), np.arange(rows.shape[1]))
        closures = Closures.of(calendar, column_means(values))
        is_closed = closures.covers(calendar)
        values[:, is_closed] = np.nan
        is_off = np.zeros(values.shape, dtype=bool)
        for unit in np.flatnonzero((values == 0).any(axis=1)) if calendar.per_day == 1 else ():
            is_off[unit] = days_off(values[unit])
        values[is_off] = np.nan
        filled = np.isfinite(values).any(axis=0).sum()
        if filled < max(MIN_PERIODS, MIN_FILLED_SHARE * (~is_closed).sum()):
            return None
        is_unlike = column and not (table.columns[column].private or frame.people) and _are_unlike(column, values)
        return cls(
            calendar,
            column,
            units,
            rows,
            values,
            closures,
            int(is_off.any(axis=0).sum()),
            bool((indexes < start).any()),
            int(np.isfinite(values[:, -1]).argmax()) if is_unlike else None,
            frame.people,
        )

    @property
    def periods(self) -> Periods:
        return self.calendar.periods

    @property
    def length(self) -> int:
        return len(self.calendar.indexes)

    @cached_property
    def seen(self) -> Integers:
        """The periods in which any unit has a row."""
        return np.flatnonzero((self.rows >= 0).any(axis=0))

    @cached_property
    def means(self) -> Floats:
        """The mean over the units in each period."""
        return column_means(self.values[self.told])

    @cached_property
    def told(self) -> Integers:
        """The units that a mean is taken over. One that has left would show as a change of level.

        People all stay in it, since those who remain could be too few in an earlier period.
        """
        return np.flatnonzero(self.is_active | self.of_people) if self.lead is None else np.array([self.lead])

    @cached_property
    def is_active(self) -> Mask:
        """Which units still have rows at the end."""
        return np.asarray((self.rows[:, -max(2, 7 * self.calendar.per_day) :] >= 0).any(axis=1))

    @property
    def missing(self) -> int:
        """The open periods with no row."""
        return int(((self.rows < 0).all(axis=0) & ~self.closures.covers(self.calendar)).sum())

    def at(self, indexes: Integers) -> Calendar:
        return Calendar(self.periods, indexes)

    def coming(self, count: int, *, open_only: bool = False) -> Calendar:
        """The next periods, without those that the table would have no row for."""
        if not self.closures.positions or (self.closures.as_zero and not open_only):
            return self.at(self.length + np.arange(count))
        # A closure lasts at most a year of months, or a long weekend of shorter periods.
        open_share = 1 - self.closures.covers(self.calendar).mean()
        later = self.length + np.arange(int(2 * count / open_share) + 12 * max(self.calendar.per_day, 1))
        return self.at(later[~self.closures.covers(self.at(later))][:count])


def _are_unlike(column: str, values: Floats) -> bool:
    """Whether the series are different quantities, by their heading or by being too far apart for one unit."""
    sizes = column_means(np.abs(values).T)
    is_far = np.nanmax(sizes) > UNLIKE_RATIO * sizes[sizes > 0].min(initial=np.inf) and len(sizes) <= FEW_QUANTITIES
    return bool(headings.QUANTITY.fullmatch(headings.words(column)) or (is_far and not headings.names_a_unit(column)))
