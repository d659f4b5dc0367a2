"""The month, weekday and hour of a date, as variables that a search may add."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from ...numerics.arrays import Integers
from .variables import Part, Variable

# The days that a series must span before each is tried, and the number of values that it must take.
DAYS_NEEDED: dict[Part, int] = {"month": 690, "weekday": 21, "hour": 3}
MIN_LEVELS = 4
SEASONS = tuple(DAYS_NEEDED)


def season_of(dates: pd.Series[Any], part: Part) -> Integers:
    """Number each date's month, weekday or hour. January and Monday are 1, midnight is 0, and a gap -1."""
    values = dates.dt.day_of_week + 1 if part == "weekday" else getattr(dates.dt, part)
    return np.asarray(values.fillna(-1), dtype=np.int64)


def season_variables(dates: pd.Series[Any]) -> list[Variable]:
    """The cycles that the dates span often enough to show."""
    days, variables = (dates.max() - dates.min()).days, []
    for part, needed in DAYS_NEEDED.items():
        values = season_of(dates, part)
        present = np.unique(values[values >= 0])
        # The weekday of a monthly figure is an accident of the calendar.
        is_meaningless = part == "weekday" and dates.nunique() < days / 2
        if days >= needed and len(present) >= MIN_LEVELS and not is_meaningless:
            levels, codes = tuple(map(str, present)), np.searchsorted(present, values).astype(np.int32)
            name, column = f"{dates.name} ({part})", str(dates.name)
            variables.append(Variable(name, column, codes, levels, levels[0], part=part, is_season=True))
    return variables
