"""What the hour, the weekday, the holidays and the time of year add to a series, each shrunk by its noise."""

from __future__ import annotations

import numpy as np
from msgspec import Struct
from scipy.special import fdtrc, pdtrc

from ..numerics.arrays import Floats
from .averages import moving_average
from .calendar import Calendar, Cycle
from .periods import DAYS_IN_YEAR
from .waves import Waves

MIN_CYCLES, PASSES = 1.5, 3
SHRINKAGE = 1.3
# In robust standard deviations. A value further out counts as if it were this far.
OUTLIER = 2.5
HOLIDAY_LEVEL = 0.01
# A date of the year is special if it always lies this many robust standard deviations out.
SPECIAL = 3
# The most often that random spikes may give a series special dates.
SPECIAL_LEVEL = 0.05
# The deviance by which a season in proportion to the level has to fit better.
PROPORTIONAL_EVIDENCE = 6


class Seasons(Struct, frozen=True, eq=False):
    effects: dict[str, Floats]
    """For each cycle that matters, the effect of each position, and then a 0 for position -1."""
    is_proportional: bool
    """Whether the effects are logarithms of factors."""
    waves: Waves | None

    @classmethod
    def of(cls, calendar: Calendar, values: Floats) -> Seasons:
        """Learn from the first periods of the calendar, for which there are `values`."""
        effects, adjusted, misfit = _decompose(calendar, values)
        if waves := Waves.of(calendar, adjusted):
            values = waves.applied(calendar, values, -1)
            effects, _, misfit = _decompose(calendar, values)
        known = values[np.isfinite(values)]
        if effects and known.min() > 0:
            in_logs, _, log_misfit = _decompose(calendar, np.log(values))
            # The geometric mean puts errors of the logarithm in the units of the others.
            if log_misfit * np.exp(2 * np.log(known).mean() + PROPORTIONAL_EVIDENCE / len(known)) < misfit:
                return cls(in_logs, True, waves)
        return cls(effects, False, waves)

    def removed(self, calendar: Calendar, values: Floats) -> Floats:
        """The `values` are for the first periods of the calendar."""
        return self._applied(calendar, self.waves.applied(calendar, values, -1) if self.waves else values, -1)

    def restored(self, calendar: Calendar, levels: Floats) -> Floats:
        values = self._applied(calendar, levels, 1)
        return self.waves.applied(calendar, values, 1) if self.waves else values

    def _applied(self, calendar: Calendar, values: Floats, sign: int) -> Floats:
        total = sum(each[calendar.cycles[name].positions[: len(values)]] for name, each in self.effects.items())
        return np.asarray(values * np.exp(sign * total) if self.is_proportional else values + sign * total)


def _decompose(calendar: Calendar, values: Floats) -> tuple[dict[str, Floats], Floats, float]:
    """Backfit the cycles around a moving average: their effects, the series without them, and its mean square noise."""
    count = len(values)
    cycles = [cycle for cycle in calendar.cycles.values() if count >= MIN_CYCLES * cycle.length]
    if not (window := max((cycle.length for cycle in cycles), default=0)):
        return {}, values, np.inf
    parts: dict[str, Floats] = {cycle.name: np.zeros(count) for cycle in cycles}
    effects: dict[str, Floats] = {}
    adjusted = values
    for turn in range(PASSES):
        left = adjusted - moving_average(adjusted, window)
        for cycle in cycles:
            left = left + parts[cycle.name]
            if cycle.name == "date":
                effects[cycle.name] = _special_dates(cycle, left, calendar.per_day)
            else:
                effects[cycle.name] = _effects(cycle, left, resists_outliers=turn > 0)
            parts[cycle.name] = effects[cycle.name][cycle.positions[:count]]
            left = left - parts[cycle.name]
        adjusted = values - sum(parts.values())
    misfit = float(np.nanmean(np.square(adjusted - moving_average(adjusted, window))))
    return {name: each for name, each in effects.items() if each.any()}, adjusted, misfit


def _special_dates(cycle: Cycle, deviations: Floats, per_day: int) -> Floats:
    """The mean deviation of each date that stood out the same way in every year, of two or more, and 0 for the rest."""
    positions, effects = cycle.positions[: len(deviations)], np.zeros(cycle.size + 1)
    if len(deviations) <= DAYS_IN_YEAR * per_day or np.isnan(deviations).all():
        return effects
    is_new = np.diff(positions, prepend=-1) != 0
    day, known = np.cumsum(is_new) - 1, np.isfinite(deviations)
    counts = np.bincount(day, known)
    means = np.bincount(day, np.where(known, deviations, 0))[counts > 0] / counts[counts > 0]
    dates, limit = positions[is_new][counts > 0], SPECIAL * np.quantile(np.abs(means), 0.8) / 1.28
    signs = np.sign(means) * (np.abs(means) > limit)
    years, sides, totals = (np.bincount(dates, each, len(effects)) for each in (None, signs, means))
    is_special = (years > 1) & (np.abs(sides) == years)
    if not is_special.any():
        return effects
    # Among so many dates, spikes that come at random will meet on some.
    by_chance = sum((np.mean(signs[~is_special[dates]] == sign) ** years[years > 1]).sum() for sign in (-1, 1))
    if pdtrc(is_special.sum() - 1, by_chance) > SPECIAL_LEVEL:
        return effects
    return np.divide(totals, years, out=effects, where=is_special)


def _effects(cycle: Cycle, deviations: Floats, *, resists_outliers: bool) -> Floats:
    """The mean deviation at each position, with recent ones counting more, under James-Stein shrinkage."""
    positions = cycle.positions[: len(deviations)]
    used = np.flatnonzero(np.isfinite(deviations) & (positions >= 0))
    at, values = positions[used], deviations[used]
    weights = np.maximum(0.5 ** ((len(deviations) - used) / cycle.half_life), 1e-9)
    totals = np.bincount(at, weights, cycle.size + 1)
    seen = totals > 0
    if len(used) < seen.sum() + 2 or (not cycle.length and 3 * len(used) > np.isfinite(deviations).sum()):
        return np.zeros(cycle.size + 1)
    shares = weights / totals[at]
    means = np.bincount(at, shares * values, cycle.size + 1)
    if resists_outliers and cycle.length:
        errors = values - means[at]
        limit = OUTLIER * np.quantile(np.abs(errors), 0.8) / 1.28 * np.sqrt(len(used) / (len(used) - seen.sum()))
        values = means[at] + np.clip(errors, -limit, limit)
        means = np.bincount(at, shares * values, cycle.size + 1)
    own_share = np.bincount(at, shares**2, cycle.size + 1)
    variance = weights @ np.square(values - means[at]) / max(weights @ (1 - own_share[at]), 1e-12)
    if cycle.length:
        means = seen * (means - means[seen].mean())
    else:
        # A few holidays may agree by chance, so they are taken to vary at least as other days do.
        variance = max(variance, float(np.nanvar(np.where(positions < 0, deviations, np.nan))))
    degrees = max(int(seen.sum()) - bool(cycle.length), 1)
    ratio = np.sum(means[seen] ** 2 / own_share[seen]) / degrees / max(variance, 1e-200)
    is_chance = not cycle.length and fdtrc(degrees, len(deviations), ratio) > HOLIDAY_LEVEL
    return np.asarray(means * (0 if is_chance or ratio <= SHRINKAGE else 1 - SHRINKAGE / ratio))
