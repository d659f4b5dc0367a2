"""A series that keeps swinging back to its mean, as sunspots and animal numbers do, forecast from its last values.

Smoothing would carry the latest swing on without end. Hyndman and Athanasopoulos, Forecasting, section 9.3.
"""

from __future__ import annotations

import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view

from ..numerics.arrays import Floats

MIN_VALUES, MAX_ORDER, VALUES_PER_LAG = 60, 12, 10
# The series must have come back to its mean this often.
MIN_CROSSINGS = 12
STEPS = 400


class Autoregression(Struct, frozen=True, eq=False):
    path: Floats
    """The last value, and the forecasts that follow it."""
    errors: Floats
    """The variance of each of those."""

    @classmethod
    def of(cls, values: Floats, most_variance: float) -> Autoregression | None:
        """The order that AIC picks. None unless it is stable, and errs by less than this one step ahead."""
        mean = values.mean()
        centred, longest = values - mean, min(MAX_ORDER, len(values) // VALUES_PER_LAG)
        if len(values) < MIN_VALUES or np.count_nonzero(np.diff(centred > 0)) < MIN_CROSSINGS:
            return None
        windows = sliding_window_view(centred, longest + 1)
        now, before = windows[:, -1], windows[:, -2::-1]
        fits = [np.linalg.lstsq(before[:, :order], now)[0] for order in range(1, longest + 1)]
        variances = [
            np.mean(np.square(now - before[:, : len(each)] @ each)) * (len(now) + len(each)) / (len(now) - len(each))
            for each in fits
        ]
        slopes, variance = fits[int(np.argmin(variances))], min(variances)
        if variance >= most_variance or np.abs(np.roots([1, *-slopes])).max() >= 1:
            return None
        shocks = _continued(np.eye(len(slopes))[-1], slopes)
        return cls(mean + _continued(centred, slopes), variance * np.append(0, np.cumsum(np.square(shocks[:-1]))))

    def forecast(self, steps: Floats) -> Floats:
        return np.asarray(np.interp(steps, np.arange(len(self.path)), self.path))

    def variances(self, steps: Floats) -> Floats:
        """Those of the errors in theory, which rolling origins then correct."""
        return np.asarray(np.interp(np.maximum(steps, 1), np.arange(len(self.errors)), self.errors))


def _continued(values: Floats, slopes: Floats) -> Floats:
    """The last of the values, and those that would follow it with no more shocks."""
    order = len(slopes)
    path = np.append(values[-order:], np.zeros(STEPS))
    for step in range(STEPS):
        path[order + step] = path[step : order + step] @ slopes[::-1]
    return path[order - 1 :]
