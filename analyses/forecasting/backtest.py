"""Forecasts from earlier origins, whose errors calibrate the intervals and are set beside those of simple guesses."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats, Integers
from .averages import column_means
from .calendar import Calendar
from .forecaster import Scale
from .projection import Projector
from .seasons import MIN_CYCLES
from .spread import KNOTS, Spread

ORIGINS, FEW_ORIGINS, MANY_CELLS = 10, 5, 100_000
MIN_TRAINING = 4
# The origins lie within so many usual horizons of the end, and each looks two ahead.
SPAN, REACH = 8, 2
# A forecast counts as better than a guess if its error is below this share of the guess's.
CLEAR_GAIN = 0.95
NEAR, PRIOR_ERRORS = 3, 4


class Validation(Struct, frozen=True):
    """Mean absolute errors, up to `horizon` periods after each of the origins."""

    origins: int
    horizon: int
    error: float
    baselines: dict[str, float]
    """Those of repeating the `last_value`, the `last_cycle` if there is one, and the `mean` so far."""
    beats_baselines: bool


class Backtest(Struct, frozen=True, eq=False):
    validation: Validation
    average_spread: Spread
    """For the mean over the units, with assumed values in the other columns."""
    assumed_spread: Spread
    """For one unit, with assumed values."""
    known_spread: Spread
    """For one unit, with the true values."""
    unit_sizes: Floats
    """How large each unit's errors are beside the others', and then 1 for a new unit."""
    hour_sizes: Floats
    """The same for each of 24 hours, if the periods are shorter than a day."""

    def reach(self, spread: Spread, future: Calendar, origin: int) -> Floats:
        return spread.reach(future.indexes - origin + 1.0) * self.hour_sizes[_hours(future)]

    @classmethod
    def of(cls, projector: Projector, scale: Scale) -> Backtest:
        series, adjustment = projector.series, projector.adjustment
        seen, origins = np.flatnonzero(np.isfinite(projector.panel.common)), _origins(projector)
        trials = []
        for origin in origins:
            future = series.at(seen[seen >= origin][: REACH * projector.usual_horizon])
            projection, at = projector.from_origin(origin), future.indexes
            known = adjustment.shifted(projection.adjusted(future)[:-1], adjustment.past_shifts[:, at])
            trials.append((at, np.full(len(at), origin), np.arange(len(at)), known, projection.assumed(future)[:-1]))
        targets, starts, ranks, known, assumed = map(np.hstack, zip(*trials, strict=True))
        truth, ahead = series.values[:, targets], targets - starts + 1.0
        average = column_means(np.where(np.isfinite(truth), scale.bounded(assumed), np.nan)[series.told])
        known, assumed = (scale.inward(truth) - scale.inward(scale.bounded(each)) for each in (known, assumed))
        sizes, hours = _sizes(assumed)[:, None], _hours(series.at(targets))
        typical = np.sqrt(column_means(np.square(assumed / sizes)))
        hour_sizes = _sizes(np.where(hours == np.arange(24)[:, None], typical, np.nan))

        def spread(errors: Floats) -> Spread:
            typical = np.sqrt(column_means(np.square(errors))) * _optimism(projector) / hour_sizes[hours]
            return Spread.of(_theory(projector, scale, ahead, typical), targets, ahead, typical)

        usual = ranks < projector.usual_horizon
        return cls(
            _validation(projector, len(origins), starts[usual], targets[usual], average[usual]),
            spread((scale.inward(series.means[targets]) - scale.inward(average))[None]),
            spread(assumed / sizes),
            spread(known / sizes),
            np.append(sizes, 1),
            hour_sizes,
        )


def _origins(projector: Projector) -> list[int]:
    """Evenly spaced in the later half, and late enough for a season where the whole series has one."""
    seen, cycle = np.flatnonzero(np.isfinite(projector.panel.common)), projector.series.calendar.main_length
    first = max(len(seen) // 2, MIN_TRAINING, len(seen) - SPAN * max(projector.usual_horizon, cycle // 2))
    starts = (int(np.searchsorted(seen, cycles * cycle - 1)) + 1 for cycles in (2, MIN_CYCLES))
    first = max(first, next((start for start in starts if start + FEW_ORIGINS <= len(seen)), 0))
    is_slow = projector.panel.has_own_forecasts or projector.series.values.size > MANY_CELLS
    chosen = np.unique(np.linspace(first, len(seen) - 1, FEW_ORIGINS if is_slow else ORIGINS).round().astype(np.intp))
    return [int(seen[each - 1]) + 1 for each in chosen]


def _optimism(projector: Projector) -> float:
    """The other columns' coefficients were fitted to every period, which makes the errors look this much smaller."""
    terms = sum(max(len(variable.coded), 1) for variable in projector.adjustment.variables)
    rows = projector.adjustment.fit.frame.rows
    return float(np.sqrt((rows + terms) / max(rows - terms, 1)))


def _theory(projector: Projector, scale: Scale, ahead: Floats, errors: Floats) -> Floats:
    """The forecaster's variances at the knots, with what the units and the other columns add from the start."""
    forecaster = projector.latest.forecaster
    size = np.nanmean(np.abs(projector.panel.common)) + 1e-100
    conversion = (4 * size) ** (int(forecaster.scale.is_rooted) - int(scale.is_rooted))
    near = ahead <= ahead.min() + NEAR - 1
    added = np.mean(np.square(errors[near]) - conversion * forecaster.variances(ahead[near]))
    is_plain = len(projector.series.units) == 1 and not projector.assumptions
    return np.asarray(conversion * forecaster.variances(KNOTS) + (0 if is_plain else max(added, 0)))


def _hours(calendar: Calendar) -> Integers:
    return np.asarray(calendar.moments.hour) if calendar.per_day > 1 else np.zeros_like(calendar.indexes)


def _sizes(errors: Floats) -> Floats:
    """Each row's root mean square error over that of all, drawn toward 1."""
    squares = np.square(errors) / (np.nanmean(np.square(errors)) or 1.0)
    # Forecasts from neighbouring origins repeat one another's errors.
    counts = np.isfinite(errors).sum(axis=1) / NEAR
    return np.asarray(np.sqrt((np.nansum(squares, axis=1) / NEAR + PRIOR_ERRORS) / (counts + PRIOR_ERRORS)))


def _validation(projector: Projector, origins: int, starts: Integers, targets: Integers, made: Floats) -> Validation:
    means, cycle = projector.series.means, projector.series.calendar.main_length
    latest = np.maximum.accumulate(np.where(np.isfinite(means), np.arange(len(means)), 0))
    last = means[latest[starts - 1]]
    guesses = {"last_value": last}
    if cycle:
        earlier = targets - cycle * ((targets - starts) // cycle + 1)
        repeated = np.where(earlier >= 0, means[np.maximum(earlier, 0)], np.nan)
        guesses["last_cycle"] = np.where(np.isnan(repeated), last, repeated)
    guesses["mean"] = np.nancumsum(means)[starts - 1] / np.cumsum(np.isfinite(means))[starts - 1]
    error = float(np.abs(means[targets] - made).mean())
    baselines = {name: float(np.abs(means[targets] - guess).mean()) for name, guess in guesses.items()}
    return Validation(origins, projector.usual_horizon, error, baselines, error < CLEAR_GAIN * min(baselines.values()))
