"""The words that all parts of a forecast's page share."""

from __future__ import annotations

import math
import re

import numpy as np
from msgspec import Struct
from propcache import cached_property

from kaiki import Translator

from ..writeup import amounts, lexicon
from ..writeup.voice import Voice
from .assumptions import Assumption
from .result import Forecast
from .series import Series
from .times import Times

# A range narrower than this share of the forecast adds no more digits.
FINEST = 1e-4
SMALL_COUNT = 10
AVERAGE = re.compile(r"(?i)(?:average|mean)\b|平均")


class Wording(Struct, frozen=True, dict=True):
    forecast: Forecast
    translator: Translator

    @cached_property
    def voice(self) -> Voice:
        return Voice(self.forecast.model, self.translator)

    @cached_property
    def times(self) -> Times:
        return Times(self.series, self.voice)

    @property
    def series(self) -> Series:
        return self.forecast.outlook.series

    @cached_property
    def first(self) -> int:
        """The place, among the periods forecast, of the first that is open."""
        return int(self.series.closures.covers(self.forecast.future).argmin())

    @cached_property
    def subject(self) -> dict[str, object]:
        """The values for a sentence about what is forecast, which for a panel is the mean over its units."""
        own, t = self.voice.subject(), self.translator.beside(__file__)
        if not self.forecast.group:
            return own
        if unit := self.forecast.unit:
            mean = t("one_unit", subject=own["subject"], unit=t.level(self.forecast.group, unit))
        else:
            key = "unit_mean_of_means" if AVERAGE.match(str(own["subject"])) else "unit_mean"
            mean = t(key, subject=own["subject"], group=t.label(self.forecast.group))
        return {"subject": mean, "Subject": mean[0].upper() + mean[1:] if t.language == "en" else mean, "n": own["n"]}

    @cached_property
    def superlatives(self) -> dict[str, str]:
        """The words for the most and the least that suit the target, such as 多い and 少ない."""
        most, least = (lexicon.way_for(self.forecast.target, is_up, self.voice.t) for is_up in (True, False))
        return {"most": most.superlative, "least": least.superlative}

    def assumed(self, assumption: Assumption, place: int | None = None) -> str:
        """Its value in one of the periods of a single series, by default the first that is open."""
        variable, value = (
            assumption.variable,
            assumption.values(self.series.length, self.forecast.future)[0, self.first if place is None else place],
        )
        if variable.levels:
            return self.voice.level(variable, variable.levels[int(value)])
        number = float(variable.in_units(value))
        # No shop has 4.68 staff.
        return self.voice.point(variable, round(number) if variable.is_whole and abs(number) > 1 else number)

    @cached_property
    def decimals(self) -> int:
        """Enough for two digits of the first range's width. Large whole numbers stay whole."""
        prediction, low, high = (each[self.first] for each in self.forecast.ranges)
        width = max(high - low, FINEST * abs(prediction), FINEST * np.nanstd(self.series.values)) or 1.0
        is_whole = not (self.series.values % 1 > 0).any()
        return min(1 - math.floor(math.log10(width)), int(abs(prediction) < SMALL_COUNT) if is_whole else 99)

    def number(self, value: float) -> str:
        # Beside a range in the thousands, a small value must not become 0.
        return amounts.rounded(float(value), self.decimals + int(0 < abs(value) < 10.0**-self.decimals))

    def amount(self, value: float) -> str:
        return amounts.quantity(self.number(value), self.forecast.target, self.translator)

    def exact(self, value: float) -> str:
        """A value of the table itself, which a reader will look for there."""
        # A value that was worked out can have a dozen decimals.
        value = round(value, 4) if abs(value) > 1 else float(f"{value:.5g}")
        number = self.translator.format(value, "" if self.forecast.group else ",.12g")
        return amounts.quantity(number, self.forecast.target, self.translator)

    def gap(self, value: float) -> str:
        """A difference, to two digits."""
        return self.voice.difference(amounts.significant(float(value)))

    def at(self, place: int, *, again: bool = False) -> dict[str, str]:
        """The values for a sentence about one of the periods forecast. A unit that follows is written once.

        A day that comes `again` after a full date needs no year.
        """
        prediction, low, high = (float(each[place]) for each in self.forecast.ranges)
        start, end = amounts.span(self.amount(low), self.amount(high))
        period = self.times.name(int(self.forecast.future.indexes[place]), again=again)
        return {"period": period, "value": self.amount(prediction), "low": start, "high": end}
