"""The even periods of a series, numbered from its first, and the times that they stand for."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kaiki import Data

from ..numerics.arrays import Floats, Integers
from ..roles import headings
from ..roles.timeline import FIRST_YEAR, LAST_YEAR, as_numbers

Unit = Literal["second", "minute", "hour", "day", "week", "month", "quarter", "year", "number"]

DAY = 86_400
SECONDS: dict[Unit, int] = {"week": 7 * DAY, "day": DAY, "hour": 3600, "minute": 60, "second": 1}
MONTHS: dict[Unit, int] = {"year": 12, "quarter": 3, "month": 1}
SHORTEST_MONTH, DAYS_IN_YEAR = 28 * DAY, 365.2425
FIRST_FISCAL_MONTH, FIRST_NAMED_YEAR = 4, 1000
MIN_EVEN_SHARE = 0.4


@dataclass(frozen=True)
class Periods:
    """A place is a count of seconds or of months since 1970, or the number that the table gives."""

    columns: tuple[str, ...]
    unit: Unit
    first: float
    step: float
    day_of_month: int = 1
    """The day that stands for a month. From the 31st, it is each month's last."""

    @classmethod
    def of(cls, data: Data, columns: tuple[str, ...], rows: Integers) -> Periods | None:
        """Find the step between these rows' times. None if they keep to no step."""
        times = _times(data, columns, is_calendar=_is_calendar(data, columns))
        if times is None:
            return None
        known = np.unique(times[rows][~np.isnan(times[rows])])
        if len(known) < 3:
            return None
        if known.dtype.kind == "f":
            step = _usual_step(known)
            return cls(columns, "number", float(known[0]), step) if step else None
        seconds, months = known.astype(np.int64), known.astype("datetime64[M]").astype(np.int64)
        if np.median(np.diff(seconds)) >= SHORTEST_MONTH and (months[1:] > months[:-1]).mean() > 0.95:
            last = pd.DatetimeIndex(known[-3:])
            day, step = 31 if last.is_month_end.all() else last[-1].day, _usual_step(months)
            unit = next(name for name, size in MONTHS.items() if step % size == 0)
            return cls(columns, unit, float(months[0]), step, day) if step else None
        # A daily record need not be stamped at the same time each day.
        is_daily = np.median(np.diff(seconds)) > 0.9 * DAY
        grains = [DAY] if is_daily else [grain for grain in (60, 1) if np.median(np.diff(seconds)) > 0.9 * grain]
        places = seconds // DAY * DAY if is_daily else np.round(seconds / grains[0]) * grains[0]
        step = _usual_step(np.unique(places))
        unit = next(name for name, size in SECONDS.items() if step % size == 0)
        return cls(columns, unit, float(places[0]), step) if step else None

    @property
    def is_fiscal(self) -> bool:
        """Whether its years and quarters are numbered from April."""
        return self.unit in ("year", "quarter") and _is_fiscal(self.columns[0])

    @property
    def days(self) -> float:
        """The length of a period, or NaN for mere numbers."""
        if self.unit == "number":
            return np.nan
        return self.step * DAYS_IN_YEAR / 12 if self.unit in MONTHS else self.step / DAY

    def indexes(self, data: Data) -> Floats:
        """The period of each row of a table, or NaN where it has no time."""
        times = _times(data, self.columns, is_calendar=self.unit != "number")
        assert times is not None
        if self.unit == "number":
            return np.asarray(np.round((times - self.first) / self.step))
        grain = "M" if self.unit in MONTHS else "D" if self.days >= 1 else "s"
        places = np.where(np.isnan(times), np.nan, times.astype(f"datetime64[{grain}]").astype(np.int64))
        if self.unit == "quarter":
            return np.asarray(np.round((places // 3 - self.first // 3) * 3 / self.step))
        return np.asarray(np.round((places * (DAY if grain == "D" else 1) - self.first) / self.step))

    def starting_at(self, index: int) -> Periods:
        return replace(self, first=self.first + index * self.step)

    def places(self, indexes: Integers) -> Floats:
        return np.asarray(self.first + self.step * indexes)

    def moments(self, indexes: Integers) -> pd.DatetimeIndex:
        """The time of each period. It is not for mere numbers."""
        places = self.places(indexes).astype(np.int64)
        if self.unit not in MONTHS:
            return pd.DatetimeIndex(places.astype("datetime64[s]"))
        starts, ends = (each.astype("datetime64[M]").astype("datetime64[D]") for each in (places, places + 1))
        return pd.DatetimeIndex(np.minimum(starts + (self.day_of_month - 1), ends - 1).astype("datetime64[s]"))

    def written(self, indexes: Integers) -> list[str | float]:
        """Each period as the results give it: a number, or a date in ISO form."""
        if self.unit == "number":
            return [float(f"{place:.12g}") for place in self.places(indexes)]
        return [(each.date() if self.days >= 1 else each).isoformat() for each in self.moments(indexes)]


def _usual_step(places: NDArray[Any]) -> float:
    """The commonest gap, or 0 if few gaps are that long."""
    gaps = np.diff(places).astype(np.float64)
    sizes, counts = np.unique(np.round(gaps[gaps > 0], 9), return_counts=True)
    step = float(sizes[counts.argmax()])
    is_even = counts.max() >= MIN_EVEN_SHARE * len(gaps) and (gaps < 0.6 * step).mean() < 0.1
    return step if is_even else 0.0


def _is_fiscal(column: str) -> bool:
    return headings.FISCAL_YEAR.fullmatch(headings.words(column)) is not None


def _is_calendar(data: Data, columns: tuple[str, ...]) -> bool:
    if data.columns[columns[0]].type == "date":
        return True
    numbers = as_numbers(data.frame[columns[0]])
    is_named = headings.YEAR.fullmatch(headings.words(columns[0])) or headings.words(columns[0]) == "time"
    first = FIRST_NAMED_YEAR if is_named else FIRST_YEAR
    return bool(np.nanmin(numbers) >= first and np.nanmax(numbers) <= LAST_YEAR)


def _times(data: Data, columns: tuple[str, ...], *, is_calendar: bool) -> NDArray[Any] | None:
    """Each row's moment, or its number. None if the columns do not add up to a time."""
    first, *later = (as_numbers(data.frame[name]) for name in columns)
    if not is_calendar:
        return None if later else first
    is_date = data.columns[columns[0]].type == "date"
    months, seconds = (np.zeros(len(first)), first * DAY) if is_date else (12 * (first - 1970), np.zeros(len(first)))
    for name, part in zip(columns[1:], later, strict=True):
        words = headings.words(name)
        if headings.HOUR.fullmatch(words):
            seconds = seconds + 3600 * part
        elif headings.DAY.fullmatch(words):
            seconds = seconds + DAY * (part - 1)
        elif headings.MONTH.fullmatch(words):
            months = months + part - 1 + 12 * (part < FIRST_FISCAL_MONTH) * _is_fiscal(columns[0])
        elif words in ("week", "週"):
            # An ISO year starts on the Monday before 5 January, and 1 January 1970 was a Thursday.
            new_year = _month_starts(months) / DAY
            seconds = seconds + DAY * (3 - (new_year + 6) % 7 + 7 * (part - 1))
        elif headings.QUARTER.fullmatch(words):
            months = months + 3 * (part - 1)
        else:
            return None
    total = np.round(_month_starts(months) + seconds)
    moments = np.nan_to_num(total).astype(np.int64).astype("datetime64[s]")
    return np.where(np.isnan(total), np.datetime64("NaT", "s"), moments)


def _month_starts(months: Floats) -> Floats:
    """In seconds, for months since 1970."""
    whole = np.nan_to_num(np.round(months)).astype(np.int64).astype("datetime64[M]")
    return np.where(np.isnan(months), np.nan, whole.astype("datetime64[s]").astype(np.int64))
