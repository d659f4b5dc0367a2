"""The level of a series without its seasons, carried forward by exponential smoothing.

Half of the forecast is simple smoothing with a drift, which is the Theta method (Hyndman and Billah 2003), and half
is Holt's damped trend. Each half averages a few settings by their likelihood. That is steadier than the best one
alone, and quick enough to repeat from every origin.
"""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats
from .averages import slope

MAX_VALUES = 300
LEVEL_RATES = (0.03, 0.25, 0.6, 1.0)
HOLT_LEVEL_RATES = (0.15, 0.5, 0.95)
SLOW_TREND_RATE, FAST_TREND_RATE = 0.02, 0.25
DAMPING = 0.98
# The rate and the damping of a trend that is little more than the last step.
LATEST_SLOPE = (0.7, 0.8)
# The drift is halved when it is this many of its own variances.
DRIFT_DOUBT = 2


class Smoother(Struct, frozen=True):
    """One setting, at the end of the series."""

    level: float
    trend: float
    damping: float
    rate: float
    variance: float
    """That of its errors one step ahead."""

    def forecast(self, steps: Floats) -> Floats:
        return np.asarray(self.level + self.trend * self.damping * (1 - self.damping**steps) / (1 - self.damping))


class Smoothing(Struct, frozen=True, eq=False):
    smoothers: list[Smoother]
    weights: Floats
    drift_variance: float = 0.0

    @classmethod
    def of(cls, values: Floats, fast_damping: float = DAMPING) -> Smoothing:
        """`fast_damping` is for the settings that follow the latest slope."""
        values = values[-MAX_VALUES:]
        drift, variance = _drift(values)
        theta = [_smooth(values, drift, rate) for rate in LEVEL_RATES]
        trends = ((SLOW_TREND_RATE, DAMPING), (FAST_TREND_RATE, fast_damping))
        holt = [_smooth(values, drift, rate, trend) for rate in HOLT_LEVEL_RATES for trend in trends]
        holt.append(_smooth(values, drift, 1.0, LATEST_SLOPE))
        halves = [_likelihoods(half, len(values)) for half in (theta, holt)]
        steady, turning = (
            own @ [each.variance for each in half] + 1e-200 for own, half in zip(halves, (theta, holt), strict=True)
        )
        # Where a smooth series has turned, a drift from its whole past fits far worse, and gives way.
        share = 1 / (1 + np.clip(steady / turning, 1, 1e6) ** 2)
        weights = np.concatenate([share * halves[0], (1 - share) * halves[1]])
        return cls([*theta, *holt], weights, variance)

    @classmethod
    def of_level(cls, values: Floats) -> Smoothing:
        """Simple smoothing alone."""
        smoothers = [_smooth(values[-MAX_VALUES:], 0.0, rate) for rate in LEVEL_RATES]
        return cls(smoothers, _likelihoods(smoothers, min(len(values), MAX_VALUES)))

    def forecast(self, steps: Floats) -> Floats:
        return np.asarray(self.weights @ np.array([smoother.forecast(steps) for smoother in self.smoothers]))

    def variances(self, steps: Floats) -> Floats:
        """Those of the errors in theory, which rolling origins then correct."""
        later = np.maximum(steps - 1, 0)
        own = self.weights @ np.array([each.variance * (1 + each.rate**2 * later) for each in self.smoothers])
        return np.asarray(own + self.drift_variance * steps**2)


def _drift(values: Floats) -> tuple[float, float]:
    """The straight line's slope, shrunk by how much it varies from stretch to stretch, and its variance."""
    lag = max(len(values) // 6, 1)
    whole = slope(np.arange(len(values)), values)
    variance = float(np.mean(np.square((values[lag:] - values[:-lag]) / lag - whole)) * lag / len(values))
    return whole * whole**2 / (whole**2 + DRIFT_DOUBT * variance or 1.0), variance


def _smooth(values: Floats, drift: float, rate: float, trend: tuple[float, float] | None = None) -> Smoother:
    """`trend` gives the rate and the damping of a trend that starts as the drift. Without it, the drift is fixed."""
    times = np.arange(len(values))
    level, growth = float(np.average(values - drift * times, weights=(1 - rate) ** times)) - drift, drift
    (trend_rate, damping), squares = trend or (0.0, 1.0), 0.0
    for value in values.tolist():
        error = value - level - damping * growth
        level, growth = value - (1 - rate) * error, damping * growth + trend_rate * rate * error
        squares += error * error
    return Smoother(level, growth, min(damping, DAMPING), rate, squares / len(values))


def _likelihoods(smoothers: list[Smoother], count: int) -> Floats:
    variances = np.array([each.variance for each in smoothers]) + 1e-200
    weights = np.exp(-count / 2 * np.log(variances / variances.min()))
    return np.asarray(weights / weights.sum())
