"""Where each period lies in the day, the week and the year, and whether it is a Japanese holiday."""

from __future__ import annotations

from functools import cache

import numpy as np
import pandas as pd
from msgspec import Struct
from propcache import cached_property

from ..numerics.arrays import Floats, Integers, Mask
from .periods import DAY, DAYS_IN_YEAR, MONTHS, Periods

# Finer slots of the day would each have too few values behind them.
SHORTEST_SLOT = 900
SATURDAY = 5


class Cycle(Struct, frozen=True, eq=False):
    """One way of sorting periods into positions that come back."""

    name: str
    positions: Integers
    """It is -1 for a period that the cycle says nothing of, as an ordinary day is to the holidays."""
    size: int
    length: int
    """The periods before it repeats, or 0 for holidays."""
    half_life: float = np.inf
    """The age, in periods, at which a value counts half."""


class Calendar(Struct, frozen=True, eq=False, dict=True):
    """Some periods of a series."""

    periods: Periods
    indexes: Integers

    @cached_property
    def moments(self) -> pd.DatetimeIndex:
        return self.periods.moments(self.indexes)

    @property
    def per_day(self) -> int:
        """The periods in a day, or 0 if they do not divide one."""
        return round(1 / self.periods.days) if self.periods.days <= 1 and DAY % self.periods.step == 0 else 0

    @property
    def per_year(self) -> int:
        """The periods in a year, or 0 unless it has several."""
        return round(DAYS_IN_YEAR / self.periods.days) if self.periods.days < DAYS_IN_YEAR / 1.5 else 0

    @property
    def years(self) -> Floats:
        """Each period's time, in years since the first."""
        return np.asarray(self.indexes * self.periods.days / DAYS_IN_YEAR)

    @cached_property
    def is_holiday(self) -> Mask:
        """Whether it is a public holiday, or one of the days around the New Year on which banks close."""
        days = self.moments.to_numpy().astype("datetime64[D]")
        years = np.unique(self.moments.year).tolist()
        return np.isin(days, np.array([day for year in years for day in _holidays(year)], dtype="datetime64[D]"))

    @cached_property
    def cycles(self) -> dict[str, Cycle]:
        """The coarser come first, so that the finer explain only what those leave."""
        step = int(self.periods.step)
        if self.periods.unit in MONTHS and self.per_year and 12 % step == 0:
            months = (self.moments.month.to_numpy() - 1) // step
            return {"year": Cycle("year", months, self.per_year, self.per_year, 2 * self.per_year)}
        if not (per_day := self.per_day):
            return {}
        week, weekdays = 7 * per_day, self.moments.day_of_week.to_numpy()
        on_weekday = self.is_holiday & (weekdays < SATURDAY)
        is_new_year = np.isin(100 * self.moments.month + self.moments.day, (1231, 101, 102, 103))
        found = [
            Cycle("week", weekdays, 7, week, 26 * week),
            Cycle("holiday", np.where(on_weekday & ~is_new_year, 0, -1), 1, 0),
            Cycle("new_year", np.where(is_new_year, 0, -1), 1, 0),
            Cycle("date", 31 * (self.moments.month.to_numpy() - 1) + self.moments.day.to_numpy() - 1, 12 * 31, 0),
        ]
        if per_day > 1:
            width = max(step, SHORTEST_SLOT)
            slots, size = self.periods.places(self.indexes).astype(np.int64) % DAY // width, -(-DAY // width)
            found = [
                Cycle("day", slots, size, per_day, 4 * week),
                found[0],
                Cycle("weekend_hours", (weekdays >= SATURDAY) * size + slots, 2 * size, week, 8 * week),
                Cycle("week_hours", weekdays * size + slots, 7 * size, week, 16 * week),
                *found[1:],
                Cycle("holiday_hours", np.where(on_weekday, slots, -1), size, 0),
            ]
        return {cycle.name: cycle for cycle in found}

    @property
    def main_length(self) -> int:
        """The periods in the cycle that these periods are best compared across: a year, a week or a day. Else 0."""
        lengths = (7 * self.per_day, self.per_day) if self.per_day else (self.per_year * (self.periods.days > 1),)
        return next((length for length in lengths if length > 1 and len(self.indexes) >= 1.5 * length), 0)


@cache
def _holidays(year: int) -> list[object]:
    import holidays

    return list(holidays.country_holidays("JP", years=year, categories=("public", "bank")))
