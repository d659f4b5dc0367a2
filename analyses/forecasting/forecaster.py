"""The forecaster of one series: take out the seasons, carry the level forward, and put the seasons back."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats
from .autoregression import Autoregression
from .averages import block_means, moving_average
from .calendar import Calendar
from .seasons import Seasons
from .smoothing import DAMPING, MAX_VALUES, Smoothing

MIN_BLOCKS = 8
# An autoregression takes the place of smoothing if its errors have under this share of the best smoother's variance.
CLEAR_GAIN = 0.7
# That of the square root of a Poisson count.
COUNT_VARIANCE = 0.25
# The slope of the last few days or weeks says little about the months to come.
SHORT_PERIOD_DAMPING = 0.85


@dataclass(frozen=True)
class Scale:
    """The values that a series can take. One that is never negative is forecast in square roots.

    Its errors then grow with its level, as those of counts and sales do, and no interval passes zero.
    """

    is_rooted: bool
    ceiling: float = np.inf

    def inward(self, values: Floats) -> Floats:
        return np.sqrt(np.maximum(values, 0)) if self.is_rooted else values

    def outward(self, values: Floats) -> Floats:
        return self.bounded(np.square(np.maximum(values, 0)) if self.is_rooted else values)

    def bounded(self, values: Floats) -> Floats:
        return np.clip(values, 0 if self.is_rooted else -np.inf, self.ceiling)


class Forecaster(Struct, frozen=True, eq=False):
    """Hours and days are smoothed as daily or weekly means, toward which the latest level fades."""

    scale: Scale
    seasons: Seasons
    adjusted: Floats
    """The series without its seasons, on the scale."""
    block: int
    slow: Smoothing | Autoregression
    density: float
    """The share of the blocks that have a value."""
    fast: Smoothing | None
    persistence: float

    @classmethod
    def of(cls, calendar: Calendar, values: Floats) -> Forecaster:
        """Learn from the first periods of the calendar, for which there are `values`. A missing one is NaN."""
        scale = Scale(is_rooted=bool(np.nanmin(values) >= 0))
        seasons = Seasons.of(calendar, scale.inward(values))
        adjusted = seasons.removed(calendar, scale.inward(values))
        block = 7 if calendar.per_day == 1 else calendar.per_day
        if not block or np.isfinite(values).sum() < MIN_BLOCKS or len(values) < MIN_BLOCKS * block:
            block = 1 if calendar.periods.days > 1 else len(values) // MAX_VALUES + 1
        means = block_means(adjusted, block)
        known = np.isfinite(means)
        smoothing = Smoothing.of(means[known], DAMPING if calendar.periods.days >= 28 else SHORT_PERIOD_DAMPING)
        least = min(each.variance for each in smoothing.smoothers)
        slow = (known.all() and Autoregression.of(means[-MAX_VALUES:], CLEAR_GAIN * least)) or smoothing
        fast = Smoothing.of_level(adjusted[np.isfinite(adjusted)]) if block > 1 else None
        return cls(scale, seasons, adjusted, block, slow, float(known.mean()), fast, _persistence(adjusted, block))

    def forecast(self, future: Calendar) -> Floats:
        """The expected value in periods after the series."""
        ahead = future.indexes - len(self.adjusted) + 1.0
        levels = self.slow.forecast(self._in_blocks(ahead))
        if self.fast:
            gap = self.fast.forecast(np.ones(1)) - self.slow.forecast(self._in_blocks(np.ones(1)))
            levels = levels + gap * self.persistence ** (ahead - 1)
        values = self.scale.outward(self.seasons.restored(future, levels))
        # The square of a mean root falls short of the mean by the variance, which matters for small counts.
        # That of the busy hours would swamp the quiet ones.
        most = COUNT_VARIANCE if "day" in self.seasons.effects else np.inf
        return values + self.scale.is_rooted * min(self.variances(np.ones(1))[0], most)

    def variances(self, ahead: Floats) -> Floats:
        """Those of the errors so many periods ahead, on the scale and in theory."""
        slow = self.slow.variances(self._in_blocks(ahead))
        if not self.fast:
            return slow
        return self.fast.variances(np.minimum(ahead, self.block / 2)) + slow - self.slow.variances(np.zeros(1))

    def _in_blocks(self, ahead: Floats) -> Floats:
        """From the middle of the last block."""
        return np.asarray((ahead + (self.block - 1) / 2) / self.block * self.density)


def _persistence(adjusted: Floats, block: int) -> float:
    """How much of a departure from the recent mean is still there a period later, judged across a block."""
    lag, window = max(block // 2, 1), 2 * block + 1
    if block == 1 or len(adjusted) < 3 * window:
        return 0.0
    # The mean of the window that ends at each period.
    recent = moving_average(adjusted, window)[block : -block - lag - 1]
    now, next_, later = (adjusted[2 * block + ahead :][: len(recent)] - recent for ahead in (0, 1, lag + 1))
    near, far = np.nansum(now * next_), np.nansum(now * later)
    return float(np.clip(far / near, 0, 1) ** (1 / lag)) if near > 0 else 0.0
