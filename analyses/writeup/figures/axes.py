"""The horizontal axis of a variable, with dates where it holds dates."""

import numpy as np
import pandas as pd

from kaiki.figures import Axis

from ...models.frame.variables import Variable
from ...plotting.ranges import Limits
from ..voice import FIRST_YEAR, LAST_YEAR, Voice

# The shortest span in days at which each spacing of ticks is used, with its frequency and its format.
SECOND, DAY = pd.Timedelta(seconds=1).as_unit("s"), 86_400
DATE_TICKS = (
    (1000, "YS", "%Y"),
    (80, "MS", "month"),
    (3, "D", "day"),
    (0.12, "h", "%H:%M"),
    (0.02, "10min", "%H:%M"),
    (0.002, "min", "%H:%M"),
    (0, "10s", "%H:%M:%S"),
)
DATES = {
    "ja": {"month": "{year}/{month}", "day": "{month}/{day}"},
    "en": {"month": "{name} {year}", "day": "{day} {name}"},
}


def variable_axis(voice: Voice, variable: Variable, limits: Limits) -> Axis:
    """`limits` are in the table's units, or in days since the first date."""
    if variable.origin is not None:
        return date_axis(voice.title(variable), variable.origin, limits, voice.t.language)
    return number_axis(voice.title(variable), limits, whole=variable.is_whole and not variable.logged)


def number_axis(title: str, limits: Limits, *, whole: bool) -> Axis:
    """Years are written without a comma, and a few whole numbers without fractions between them."""
    low, high = np.ceil(limits[0]), np.floor(limits[1])
    if whole and FIRST_YEAR <= low < high <= LAST_YEAR:
        step = next(step for step in (1, 2, 5, 10, 20, 50, 100) if (high - low) / step <= 5)
        return Axis(
            title, limits, ticks=[(year, str(year)) for year in range(int(low), int(high) + 1) if not year % step]
        )
    if whole and 0 < high - low <= 5:
        return Axis(title, limits, ticks=[(value, f"{value:,}") for value in range(int(low), int(high) + 1)])
    return Axis(title, limits)


def date_axis(title: str, origin: pd.Timestamp, limits: Limits, language: str) -> Axis:
    _, frequency, form = next(row for row in DATE_TICKS if limits[1] - limits[0] >= row[0])
    # In nanoseconds, dates would go back only to 1677.
    origin = origin.tz_localize(None).as_unit("s")
    start, end = (origin + round(days * DAY) * SECOND for days in limits)
    moments = pd.date_range(start.ceil(frequency if "%H" in form else "D"), end, freq=frequency, unit="s")
    if frequency == "YS" and len(moments) > 8:
        moments = moments[
            moments.year % next(step for step in (2, 5, 10, 20, 50, 100, 500, 2000) if len(moments) / step <= 6) == 0
        ]
    return Axis(
        title, limits, ticks=[((each - origin) / SECOND / DAY, _tick(each, form, language)) for each in moments]
    )


def _tick(moment: pd.Timestamp, form: str, language: str) -> str:
    parts = {"year": moment.year, "month": moment.month, "name": moment.month_name()[:3], "day": moment.day}
    return moment.strftime(form) if "%" in form else DATES[language][form].format(**parts)
