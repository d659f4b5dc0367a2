"""The values that a forecast assumes for the other columns, each by the simple rule that has foreseen it best."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import numpy as np
import pandas as pd
from msgspec import Struct
from numpy.typing import ArrayLike
from propcache import cached_property

from ..models.frame.variables import Variable
from ..numerics.arrays import Floats, Integers
from .averages import column_means
from .calendar import SATURDAY, Calendar
from .series import Series

Rule = Literal["calendar", "last", "average", "cycle", "holiday", "day_off", "drift"]
DatePart = Callable[[pd.DatetimeIndex], ArrayLike]
RECENT, RECENT_CYCLES, TRIALS = 12, 4, 4
# A rule has to do this much better than a simpler one.
CLEAR_GAIN = 0.9
DIGITS = 4
OFTEN = 0.1
DATE_PARTS: tuple[DatePart, ...] = (
    lambda moments: moments.day,
    lambda moments: moments.day_of_year,
    # Some tables number every year as a leap year, so that a date keeps its number.
    lambda moments: moments.day_of_year + (~moments.is_leap_year & (moments.month > 2)),
    lambda moments: moments.isocalendar().week,
)


class Assumption(Struct, frozen=True, eq=False, dict=True):
    variable: Variable
    series: Series
    rule: Rule

    @classmethod
    def of(cls, variable: Variable, series: Series, horizon: int) -> Assumption:
        if (dated := cls(variable, series, "calendar"))._date_part:
            return dated
        rules: list[Rule] = ["last", "average"]
        if not variable.can_bend and _changes_often(variable, series):
            # Yesterday's rain says little of the week to come.
            rules.remove("last")
        rules += ["cycle"] if series.calendar.main_length else []
        rules += ["holiday", "day_off"] if series.calendar.per_day else []
        rules += ["drift"] if variable.can_bend else []
        errors = {rule: cls(variable, series, rule)._error(horizon) for rule in rules}
        has_just_resumed = len(_recent(series.seen, series.calendar)) < min(_span(series.calendar), len(series.seen))
        if has_just_resumed and variable.can_bend and min(errors.values()) > 0:
            # The trials reach across the break, and too few values follow it for a finer rule.
            return cls(variable, series, "average")
        return cls(variable, series, next(rule for rule in rules if CLEAR_GAIN * errors[rule] <= min(errors.values())))

    def values(self, origin: int, future: Calendar) -> Floats:
        """For each unit and future period, as the model takes them. A last row is for a unit that the table lacks."""
        assumed = self._in_units(origin, future)
        usual = self._usual(assumed.T)
        assumed = np.vstack([np.where(np.isnan(assumed), usual, assumed), usual])
        if self.variable.levels:
            return assumed.astype(np.int32)
        # Rounded, so that a reader who types them in gets the same forecast.
        spread = np.ptp(self.variable.in_units(np.array(self.variable.bounds)))
        is_whole = self.variable.is_whole and spread > 20
        assumed = np.round(assumed, 0 if is_whole else DIGITS - 2 - int(np.floor(np.log10(spread))))
        lowest = self.variable.in_units(self.variable.bounds[0])
        if self.variable.logged:
            return np.asarray(np.log(np.maximum(assumed, lowest / 2)))
        return np.maximum(assumed, 0) if lowest >= 0 else assumed

    @cached_property
    def _past(self) -> Floats:
        rows, gaps = self.series.rows, self.variable.gaps
        values = np.where(rows >= 0, self.variable.in_units(self.variable.values)[rows], np.nan)
        if gaps is None:
            return values
        # The model fills a gap without regard to the time, so the reading before it is the better guide.
        carried = pd.DataFrame(np.where(gaps[rows], np.nan, values)).ffill(axis=1).to_numpy()
        return np.where((rows >= 0) & np.isfinite(carried), carried, values)

    @cached_property
    def _date_part(self) -> DatePart | None:
        """The part of the date that the column holds, if it is one. Its future is then known."""
        if not (self.variable.can_bend and self.variable.is_whole and self.series.calendar.periods.days <= 7):
            return None
        moments, is_gap = self.series.calendar.moments, np.isnan(self._past)
        return next(
            (part for part in DATE_PARTS if ((self._past == np.asarray(part(moments), float)) | is_gap).all()), None
        )

    def _in_units(self, origin: int, future: Calendar) -> Floats:
        if self._date_part:
            return np.tile(np.asarray(self._date_part(future.moments), float), (len(self._past), 1))
        past, calendar = self._past[:, :origin], self.series.calendar
        seen = np.flatnonzero(np.isfinite(past).any(axis=0))
        recent = _recent(seen, calendar)
        if self.rule in ("last", "drift"):
            last = pd.DataFrame(past[:, recent]).ffill(axis=1).to_numpy()[:, -1:]
            steps = column_means((np.diff(past[:, recent]) / np.diff(recent)).T)[:, None] * (self.rule == "drift")
            return np.asarray(last + np.nan_to_num(steps) * (future.indexes - recent[-1]))
        before, after = self._kinds(calendar)[seen], self._kinds(future)
        assumed = np.repeat(self._usual(past[:, recent])[:, None], len(after), axis=1)
        for kind in np.intersect1d(before, after) if self.rule != "average" else ():
            alike = seen[before == kind][-(RECENT_CYCLES if self.rule == "cycle" else len(recent)) :]
            assumed[:, after == kind] = self._usual(past[:, alike])[:, None]
        return assumed

    def _kinds(self, calendar: Calendar) -> Integers:
        """Periods of one kind are assumed to be alike."""
        if self.rule in ("holiday", "day_off"):
            is_weekend = calendar.moments.day_of_week >= SATURDAY
            return np.asarray(calendar.is_holiday | (is_weekend & (self.rule == "day_off")), dtype=np.intp)
        return np.asarray(calendar.indexes % max(self.series.calendar.main_length, 1))

    def _usual(self, values: Floats) -> Floats:
        """Each row's mean or, for a column of a few values, its commonest."""
        if self.variable.can_bend:
            return column_means(values.T)
        if not len(levels := np.unique(values[np.isfinite(values)])):
            return np.full(len(values), np.nan)
        counts = np.array([(values == level).sum(axis=1) for level in levels])
        return np.where(counts.any(axis=0), levels[counts.argmax(axis=0)], np.nan)

    def _error(self, horizon: int) -> float:
        """The rule's errors over the last few stretches of the series."""
        series, total = self.series, 0.0
        first = int(series.seen[len(series.seen) // 2])
        stretch = max(horizon, 28 * series.calendar.per_day)
        for origin in {max(series.length - stretch * back, first) for back in range(1, TRIALS + 1)}:
            future = series.at(np.arange(origin, min(origin + stretch, series.length)))
            misses = np.abs(self._in_units(origin, future) - self._past[:, future.indexes])
            total += np.sum(misses > 0) if self.variable.levels else np.nansum(np.square(misses))
        return total


def _span(calendar: Calendar) -> int:
    """How many periods count as recent."""
    return max(RECENT, 28 * calendar.per_day)


def _recent(seen: Integers, calendar: Calendar) -> Integers:
    """The last of the periods that were `seen`, without those from before a long break."""
    restart = seen[1:][np.diff(seen) > _span(calendar)].max(initial=0)
    return np.asarray(seen[seen >= restart][-_span(calendar) :])


def _changes_often(variable: Variable, series: Series) -> bool:
    return bool((np.diff(variable.values[series.rows[series.rows >= 0]]) != 0).mean() > OFTEN)
