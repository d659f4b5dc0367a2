"""The names of a series' periods, to their own precision."""

import math

import numpy as np
import pandas as pd
from msgspec import Struct
from propcache import cached_property

from kaiki import Translator, format_number

from ..roles import headings
from ..writeup.voice import Voice
from .periods import DAY, MONTHS, SECONDS
from .series import Series

MANY_DAYS = 180


class Times(Struct, frozen=True, dict=True):
    series: Series
    voice: Voice

    @cached_property
    def t(self) -> Translator:
        return self.voice.translator.beside(__file__)

    def name(self, index: int, *, short: bool = False, again: bool = False) -> str:
        """A `short` name is for a table or a control. In a sentence, a day that comes `again` has no year."""
        periods, t = self.series.periods, self.t
        if periods.unit == "number":
            is_year = headings.YEAR.fullmatch(headings.words(periods.columns[0]))
            # Digits enough to tell one period from the next.
            place = round(float(periods.places(np.array(index))), 2 - math.floor(math.log10(periods.step)))
            number = format_number(place, ".12g" if is_year else ",.12g").replace("-", "−")
            return number if short else t("numbered", column=t.label(periods.columns[0]), number=number)
        moment: pd.Timestamp = periods.moments(np.array([index]))[0]
        key: str = "month" if periods.unit == "quarter" and periods.step != MONTHS["quarter"] else periods.unit
        key = "time" if periods.days < 1 else f"fiscal_{key}" if periods.is_fiscal and key != "month" else key
        weekday, month, quarter = self.weekday(moment.day_of_week), self.month(moment.month - 1), moment.quarter
        clipped = 3 if short and t.language == "en" else None
        return t(
            f"{key}_short" if (short or (again and key == "day")) and f"{key}_short" in t.catalog else key,
            year=str(moment.year),
            quarter=t("quarters").split()[quarter - 1],
            number=quarter,
            month=month[:clipped],
            day=moment.day,
            weekday=weekday[: 1 if t.language == "ja" else clipped],
            clock=f"{moment.hour}:{moment:%M:%S}" if periods.unit == "second" else f"{moment.hour}:{moment:%M}",
        )

    def rough_name(self, index: int) -> str:
        """For where a smoothed level stood. Over many months, the day would be false precision."""
        if not self.series.length * self.series.periods.days > MANY_DAYS > 10 * self.series.periods.days:
            return self.name(index)
        moment = self.series.periods.moments(np.array([index]))[0]
        return self.t("month", year=str(moment.year), month=self.month(moment.month - 1))

    def month(self, position: int) -> str:
        return self.voice.t("months").split()[position]

    def weekday(self, position: int) -> str:
        return self.voice.t("weekdays").split()[position]

    def position(self, cycle: str, position: int) -> str:
        """A month from 0, a weekday from Monday or an hour."""
        if cycle == "year" and self.series.periods.step == MONTHS["quarter"] and self.series.periods.unit == "quarter":
            if self.series.periods.is_fiscal:
                return self.t("fiscal_season", number=position // 3 + 1)
            return self.t("quarters").split()[position // 3]
        if cycle == "day":
            return self.t("hour", hour=position)
        return self.month(position) if cycle == "year" else self.weekday(position)

    def span(self, count: int, *, of_open: bool = False) -> str:
        """So many periods as a length of time. `of_open` is for a count that skips the closed ones."""
        periods, skips = self.series.periods, of_open and self.series.closures.positions
        if periods.unit == "number" or skips:
            return self.t("span_open_day" if periods.days == 1 else "span_number", count=count)
        length = round(count * periods.step)
        larger = (unit for unit, size in SECONDS.items() if size < min(length, 7 * DAY) and not length % size)
        unit = next(larger, periods.unit) if periods.days < 1 else periods.unit
        return self.t(f"span_{unit}", count=length // {**SECONDS, **MONTHS}[unit])
