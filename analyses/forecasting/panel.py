"""A panel as the series that its units share, and each unit's own level beside it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..numerics.arrays import Floats
from .averages import column_means
from .calendar import Calendar
from .forecaster import Forecaster
from .smoothing import DAMPING

PASSES = 5
HALF_LIVES = (0.3, 1.0, 3.0, 10.0, 40.0)
RECENT, TRIALS = 120, 6
# So few units each get a trend and seasons of their own, if they have enough values.
FEW_UNITS, MIN_OWN_VALUES = 8, 12
# More units carry on their recent drifts, if that takes the trials' error below this share.
DRIFT_GAIN = 0.9


@dataclass(frozen=True, eq=False)
class Panel:
    """A single series is a panel of one unit."""

    common: Floats
    levels: Floats
    """For each unit and period, its ratio to the common series, or its difference from it."""
    is_proportional: bool
    half_life: float = HALF_LIVES[-1]
    """The age at which a unit's value counts half toward its level."""
    drift_half_life: float | None = None
    """The same for a unit's steps, if the units drift apart."""

    @classmethod
    def of(cls, values: Floats) -> Panel:
        """Ratios or differences, whichever fit better, with the memory that best foresaw the latest periods."""
        if len(values) == 1:
            return cls(values[0], np.zeros_like(values), False)
        ways = [False, True] if np.nanmin(values) >= 0 else [False]
        (common, _), is_proportional = min(((_common(values, way), way) for way in ways), key=lambda each: each[0][1])
        levels = _without(values, common, is_proportional)

        def error(panel: Panel) -> float:
            latest = range(max(len(common) - TRIALS, 2), len(common))
            return sum(np.nansum(np.abs(levels[:, at] - panel._levels_ahead(at, np.ones(1))[:-1, 0])) for at in latest)

        level = min((cls(common, levels, is_proportional, each) for each in HALF_LIVES[::-1]), key=error)
        drifting = min((replace(level, drift_half_life=each) for each in HALF_LIVES[::-1]), key=error)
        return drifting if error(drifting) < DRIFT_GAIN * error(level) else level

    def _levels_ahead(self, origin: int, ahead: Floats) -> Floats:
        """Each unit's level so many periods after those before the origin, and then a new unit's."""
        past = self.levels[:, :origin]
        levels = np.repeat(_shrunken(past, self.half_life)[:, None], len(ahead), axis=1)
        if self.drift_half_life is None or not np.isfinite(steps := np.diff(past[:, -RECENT:], axis=1)).any():
            return levels
        # A mean of past values lags behind the latest by their mean age, and a drift fades as a series' trend does.
        lag, drifts = 1 / (2 ** (1 / self.half_life) - 1), _shrunken(steps, self.drift_half_life)
        levels += np.outer(drifts, lag + DAMPING * (1 - DAMPING**ahead) / (1 - DAMPING))
        return np.maximum(levels, 0) if self.is_proportional else levels

    @property
    def has_own_forecasts(self) -> bool:
        return 1 < len(self.levels) <= FEW_UNITS

    def spread_over_units(self, common: Floats, calendar: Calendar, origin: int, future: Calendar) -> Floats:
        """Each unit's forecast from that of the common series. A last row is for a unit that the table lacks."""
        if len(self.levels) == 1:
            return np.array([common, common])
        past, levels = self.levels[:, :origin], self._levels_ahead(origin, future.indexes - origin + 1.0)
        for unit in np.flatnonzero(np.isfinite(past).sum(axis=1) >= MIN_OWN_VALUES) if self.has_own_forecasts else ():
            levels[unit] = Forecaster.of(calendar, past[unit]).forecast(future)
        return np.asarray(common * levels if self.is_proportional else common + levels)


def _without(values: Floats, part: Floats, is_proportional: bool) -> Floats:
    return np.asarray(values / np.where(part > 0, part, np.nan) if is_proportional else values - part)


def _common(values: Floats, is_proportional: bool) -> tuple[Floats, float]:
    """The mean in each period, corrected for which units it has, and the squared error that is left."""
    means = common = column_means(values)
    present = np.where(np.isfinite(values), 1.0, np.nan)
    unit_means = column_means(values.T)
    for _ in range(PASSES):
        levels = _without(unit_means, column_means((present * common).T), is_proportional)[:, None]
        common = _without(means, column_means(present * levels), is_proportional)
    fitted = common * levels if is_proportional else common + levels
    return common, float(np.nansum(np.square(values - fitted)))


def _shrunken(levels: Floats, half_life: float) -> Floats:
    """Each unit's recent mean, drawn toward that of all units as far as it is noisy, and then that mean itself."""
    recent = levels[:, -RECENT:]
    weights = np.isfinite(recent) * 0.5 ** (np.arange(recent.shape[1])[::-1] / half_life)
    totals = weights.sum(axis=1, keepdims=True)
    shares = weights / np.where(totals > 0, totals, np.nan)
    means = (shares * np.nan_to_num(recent)).sum(axis=1)
    if not np.isfinite(means).any():
        return np.full(len(means) + 1, np.nanmean(levels))
    steps = np.diff(recent, axis=1)
    noise = np.nansum(np.square(steps)) / 2 / max(np.isfinite(steps).sum(), 1) * np.square(shares).sum(axis=1)
    centre, between = np.nanmean(means), max(np.nanvar(means) - np.nanmean(noise), 1e-200)
    return np.append(centre + np.nan_to_num((means - centre) * between / (between + noise)), centre)


def share_between_units(values: Floats) -> float:
    """The share of the variance that lies between the units' means, less what chance would put there (omega²)."""
    counts = np.isfinite(values).sum(axis=1)
    units, total = (counts > 0).sum(), np.nansum(np.square(values - np.nanmean(values)))
    within = np.nansum(np.square(values - column_means(values.T)[:, None]))
    noise = within / max(counts.sum() - units, 1)
    return float(np.clip((total - within - (units - 1) * noise) / (total + noise or 1.0), 0, 1))
