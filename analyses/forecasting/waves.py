"""The year's pattern in a series of weeks, days or hours, as a sum of sines and cosines."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats
from .averages import block_means
from .calendar import Calendar
from .serial_regression import cautious_p_value, serial_fits

HARMONICS = (0, 1, 2, 3, 5, 8, 13, 20)
MIN_YEARS, YEARS_FOR_DETAIL, MAX_YEARS = 0.97, 1.9, 6
# The chance of finding a pattern where there is none, with two years and with fewer.
LEVEL, FIRST_YEAR_LEVEL = 0.05, 0.005
# The pattern is a factor unless some week falls below this share of the mean.
FAR_FROM_ZERO = 0.25


class Waves(Struct, frozen=True, eq=False):
    coefficients: Floats
    is_proportional: bool

    @classmethod
    def of(cls, calendar: Calendar, values: Floats) -> Waves | None:
        """As many harmonics as BIC allows, in weekly means. With under two years, two at most, and only if clear."""
        if not calendar.periods.days < 28 or (years := len(values) / calendar.per_year) < MIN_YEARS:
            return None
        week = max(round(7 / calendar.periods.days), 1)
        means, times = (block_means(each, week)[-53 * MAX_YEARS :] for each in (values, calendar.years[: len(values)]))
        weeks = np.flatnonzero(np.isfinite(means))
        means, times = means[weeks], times[weeks]
        # Waves fitted to a part of the year would swing freely in the rest.
        if len(np.unique(np.floor(times % 1 * 12))) < 12:
            return None
        is_proportional = bool(means.min() > FAR_FROM_ZERO * means.mean() > 0)
        y, line = (
            np.log(means) if is_proportional else means,
            np.column_stack([np.ones(len(weeks)), times - times.mean()]),
        )
        most = min(len(weeks) // 5, calendar.per_year // 2 - 1) if years >= YEARS_FOR_DETAIL else 2
        fits = {count: serial_fits(weeks, y, line, _harmonics(times, count)) for count in HARMONICS if count <= most}
        best = fits[min(fits, key=lambda count: fits[count][0].deviance + 2 * count * np.log(len(weeks)))]
        is_clear = cautious_p_value(best) < (LEVEL if years >= YEARS_FOR_DETAIL else FIRST_YEAR_LEVEL)
        return cls(best[0].coefficients[2:], is_proportional) if is_clear else None

    def applied(self, calendar: Calendar, values: Floats, sign: int) -> Floats:
        """Put the pattern into values for the calendar's first periods or, with a `sign` of -1, take it out."""
        pattern = sign * _harmonics(calendar.years[: len(values)], len(self.coefficients) // 2) @ self.coefficients
        return np.asarray(values * np.exp(pattern) if self.is_proportional else values + pattern)


def _harmonics(years: Floats, count: int) -> Floats:
    angles = 2 * np.pi * np.outer(years, np.arange(1, count + 1))
    return np.hstack([np.sin(angles), np.cos(angles)])
