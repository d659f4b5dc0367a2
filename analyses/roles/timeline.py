"""The order of the rows in time, from a date or from columns such as year and month."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from propcache import cached_property

from kaiki import Data

from ..numerics.arrays import Floats, Integers, Mask, Rows, coded, distinct
from ..numerics.columns import GLANCE, days_since
from . import headings
from .lexicon import Words

MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# The steps in a cycle, by the days between one row and the next: hours, days, weeks, months and quarters.
CYCLES = {1 / 24: 24, 1: 7, 7: 52, 30.5: 12, 91.3: 4}
MAX_CYCLE = 60
MIN_TIMES, MIN_TICKS = 8, 30
SPARE_SHARE = 0.05
FIRST_YEAR, LAST_YEAR = 1800, 2200
EPOCH = pd.Timestamp("1970-01-01")


@dataclass(frozen=True, eq=False)
class Timeline:
    columns: tuple[str, ...]
    clock: Floats
    """Days since 1970 for a date, and otherwise the first column, with the later ones as its fraction."""
    is_date: bool
    ticks: Integers
    """The usual steps since the first time. A gap in the series skips some."""
    period: int | None
    """The steps in a season's cycle."""
    is_regular: bool
    series: Integers
    """Which of several parallel series each row belongs to."""
    series_column: str | None = None

    @classmethod
    def of(cls, data: Data, columns: tuple[str, ...], rows: Mask) -> Timeline | None:
        """None if over a tenth of the rows have no time. The others that have none stand in the middle."""
        parts = [as_numbers(data.frame[name][rows]) for name in columns]
        if headings.FISCAL_YEAR.fullmatch(headings.words(columns[0])) and _has_month(columns):
            parts[1] = np.where(parts[1] < 4, parts[1] + 12, parts[1])
        clock = parts[-1]
        for part in reversed(parts[:-1]):
            low, high = np.fmin.reduce(clock), np.fmax.reduce(clock)
            clock = part + (clock - low) / (np.floor(high) - low + 1)
        undated = np.isnan(clock)
        times, steps = coded(clock[~undated])
        if undated.mean() > 0.1 or len(times) < 2:
            return None
        gaps = np.diff(times)
        usual = float(np.median(gaps))
        counted = np.append(0, np.cumsum(np.clip(np.round(gaps / usual), 1, len(times)))).astype(np.int64)
        ticks = np.full(len(clock), counted[len(counted) // 2])
        ticks[~undated] = counted[steps]
        is_date = data.columns[columns[0]].type == "date"
        days = usual * (1 if is_date else 365.25 if len(columns) == 3 else np.nan)
        period = next((steps for gap, steps in CYCLES.items() if abs(days / gap - 1) < 0.1), None)
        if not is_date and len(columns) == 2 and 1 < round(1 / usual) <= MAX_CYCLE:
            period = round(1 / usual)
        is_regular = bool((np.abs(gaps / usual - 1) < 0.15).mean() >= 0.7)
        clock = np.where(undated, times[len(times) // 2], clock)
        return cls(columns, clock, is_date, ticks, period, is_regular, np.cumsum(undated) * undated)

    def take(self, rows: Rows) -> Timeline:
        return replace(self, clock=self.clock[rows], ticks=self.ticks[rows], series=self.series[rows])

    def in_series(self, column: str, codes: Integers) -> Timeline:
        series = np.where(self.series > 0, self.series + codes.max(), codes)
        return replace(self, series=series, series_column=column)

    @cached_property
    def times(self) -> int:
        return len(pd.unique(self.ticks))

    @property
    def can_forecast(self) -> bool:
        return self.times >= MIN_TIMES

    @property
    def slots(self) -> Integers:
        """A number for each series and time. The time before is one less, and no two series come near each other."""
        return self.series.astype(np.int64) * (2 * int(self.ticks.max()) + 2 * MAX_CYCLE) + self.ticks

    @cached_property
    def has_one_row_each(self) -> bool:
        return len(distinct(self.slots)) >= 0.95 * len(self.ticks)

    @cached_property
    def _distinct_slots(self) -> tuple[Integers, Integers, Integers]:
        slots, index = coded(self.slots)
        return slots, index, np.bincount(index)

    def lagged(self, values: Floats, lag: int) -> tuple[Floats, Floats, Integers]:
        """The mean value at each time, the mean so many steps later, and the number of pairs of rows behind them."""
        slots, index, counts = self._distinct_slots
        means = np.bincount(index, values) / counts
        later = np.minimum(
            np.arange(1, len(slots) + 1) if lag == 1 else np.searchsorted(slots, slots + lag), len(slots) - 1
        )
        paired = slots[later] == slots + lag
        return means[paired], means[later[paired]], counts[paired] * counts[later[paired]]

    def autocorrelation(self, values: Floats, lag: int) -> tuple[float, int]:
        """With the number of pairs. Every row is paired with every row of the later time, so ties need no order."""
        centred = values - values.mean()
        before, after, pairs = self.lagged(centred, lag)
        if not pairs.sum():
            return 0.0, 0
        covariance = (before * after) @ pairs / pairs.sum()
        return float(np.clip(covariance / (centred.var(ddof=1) or 1.0), -1, 1)), int(pairs.sum())


def time_columns(data: Data, target: str) -> list[tuple[str, ...]]:
    """Each set of columns that could order the rows, the finer ones first."""
    headed = partial(_headed, data, target)
    dates = sorted(name for name in data.names("date") if name != target)
    found = [(date, *hour) for date in dates for hour in (headed(headings.HOUR), [])]
    for year in headed(headings.YEAR):
        months = headed(headings.MONTH)
        for month in months:
            # With one row a month, the day on which it was read is no part of the clock.
            has_days = headed(headings.DAY) and data.frame.duplicated([year, month]).mean() > SPARE_SHARE
            found += [(year, month, *headed(headings.DAY))] * bool(has_days) + [(year, month)]
        found += [(year, quarter) for quarter in headed(headings.QUARTER)] + [(year,)]
    numbered = [*successive_years(data, target), *period_numbers(data, target)]
    return list(dict.fromkeys(found + [(name,) for name in numbered]))


def successive_years(data: Data, target: str) -> list[str]:
    """Under any heading, the numbers that run 1990, 1991 and so on, or 1990, 1990.25 and so on."""
    return [name for name in sorted(data.names("number")) if name != target and _are_years(data.frame[name])]


def period_numbers(data: Data, target: str) -> list[str]:
    """Columns such as week 1, 2, 3 and so on, with one row for each. Twelve months alone are a year's season."""
    names = (
        name for name in data.names("number") if name != target and headings.PERIOD.fullmatch(headings.words(name))
    )
    distinct_whole = (name for name in names if data.frame[name].is_unique and not (data.frame[name] % 1).any())
    counted = [
        name for name in distinct_whole if not _has_month(("", name)) or data.frame[name].max() > len(MONTH_NAMES)
    ]
    return counted + [name for name in data.names("number") if name != target and _is_clock(data.frame[name])]


def _is_clock(series: pd.Series[Any]) -> bool:
    """A plain "time" may be how long something took, unless it runs down a long table in even steps."""
    if headings.words(str(series.name)) not in ("time", "時点") or len(series) < MIN_TICKS:
        return False
    steps = np.diff(series.to_numpy())
    return bool(steps[0] > 0 and np.allclose(steps, steps[0], rtol=0.01, atol=0))


def _are_years(series: pd.Series[Any]) -> bool:
    # The first rows rule out nearly every column, which saves sorting it.
    for part in (series.iloc[:GLANCE], series):
        years = np.sort(part.dropna().to_numpy())
        if len(years) < MIN_TIMES or years[0] < FIRST_YEAR or years[-1] > LAST_YEAR:
            return False
    steps = np.diff(years)
    return bool(0 < steps.max() <= min(1, 1.1 * steps.min()))


def partial_time_columns(data: Data, target: str) -> list[tuple[str, ...]]:
    """A month and a day, or a day and an hour, that tell the rows apart. With no year, they are only checked."""
    month, day, hour = (_headed(data, target, each) for each in (headings.MONTH, headings.DAY, headings.HOUR))
    found = [(*day, *hour), (*month, *day), (*month, *day, *hour)]
    return [each for each in found if len(each) > 1 and not data.frame.duplicated(list(each)).any()][:1]


def _headed(data: Data, target: str, pattern: Words) -> list[str]:
    """The first column with such a heading, if there is one."""
    usable = (name for name, column in data.columns.items() if not column.private and column.type != "date")
    return [name for name in usable if name != target and pattern.fullmatch(headings.words(name))][:1]


def _has_month(columns: tuple[str, ...]) -> bool:
    return len(columns) > 1 and headings.MONTH.fullmatch(headings.words(columns[1])) is not None


def as_numbers(series: pd.Series[Any]) -> Floats:
    """A date as days since 1970, a month's name as its number, and a label such as "Q3" as its digits."""
    if pd.api.types.is_datetime64_any_dtype(series):
        return days_since(series.dt.tz_localize(None), EPOCH)
    if pd.api.types.is_numeric_dtype(series):
        return series.to_numpy(dtype=np.float64)
    levels = series.astype("category").cat
    labels = [headings.words(str(level)) for level in levels.categories]
    numbers = [re.findall(r"\d+", label) for label in labels]
    values: list[int] = list(range(len(labels)))
    if all(label[:3] in MONTH_NAMES for label in labels):
        values = [MONTH_NAMES.index(label[:3]) + 1 for label in labels]
    elif all(len(found) == 1 for found in numbers):
        values = [int(found[0]) for found in numbers]
    return np.append(values, np.nan)[levels.codes.to_numpy()]
