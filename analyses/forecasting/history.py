"""What a series has done so far: how its level moved, its high and low seasons, and its change on the year before."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from msgspec import Struct
from scipy.special import stdtrit

from kaiki import internal

from ..explore.statement import Statement
from ..numerics.arrays import Floats, Integers
from .averages import block_means, group_means, moving_average
from .forecaster import Forecaster
from .periods import MONTHS
from .seasons import Seasons
from .serial_regression import cautious_p_value, serial_fits
from .series import Series

ALPHA = 0.05
TREND_BLOCKS, LEVEL_WINDOWS = 36, 8
MAX_TESTED, MIN_SPARE = 400, 3
# A turn lies at least this share of the series from either end.
TURN_MARGIN = 0.1
WEEKS_COMPARED, MULTIPLIED = 4, 5


@dataclass(frozen=True)
class Claim(Statement):
    """The `trend` is the change from start to end, the `turn` the middle's height over the ends, and a season's
    estimate is its highest position less its lowest."""

    p_value: float = internal()
    extremes: tuple[int, int] = internal((0, 0))
    """A season's lowest and highest positions."""
    last_cycles: int = internal(0)
    """How many a season was measured on, if the series has more."""


class Change(Struct, frozen=True):
    """The mean of the last `periods`, and that of the same periods a year earlier."""

    periods: int
    now: float
    before: float


class History(Struct, frozen=True, eq=False):
    level: Floats
    """The series smoothed and without its seasons, for each period."""
    noise: float
    """The standard deviation around the level."""
    seasons: Seasons
    claims: list[Claim]

    @classmethod
    def of(cls, series: Series) -> History:
        """The claims share one chance in twenty of a false one (Bonferroni)."""
        forecaster, seen = Forecaster.of(series.calendar, series.means), np.flatnonzero(np.isfinite(series.means))
        adjusted, window = forecaster.scale.outward(forecaster.adjusted), max(series.length // LEVEL_WINDOWS, 3)
        # A mean of roots is too low by the variance that the seasons held.
        adjusted = adjusted * (np.nanmean(series.means) / np.nanmean(adjusted) if forecaster.scale.is_rooted else 1)
        level = moving_average(adjusted, min(window, max(series.calendar.per_year or window, 3)))
        # At either end the average follows a line, which a curved series leaves.
        level = np.clip(level, np.nanmin(adjusted), np.nanmax(adjusted))
        level = forecaster.scale.bounded(np.interp(np.arange(series.length), seen, level[seen]))
        seasons = (_season(name, *values) for name, values in _seasonal_means(series).items())
        claims = [*_movements(adjusted, level), *filter(None, seasons)]
        columns, alpha = list(series.periods.columns), ALPHA / len(claims)
        claims = [replace(each, columns=columns, clear=each.clear and each.p_value < alpha) for each in claims]
        return cls(level, float(np.nanstd(adjusted - level)), forecaster.seasons, claims)

    def clear(self, name: str) -> Claim | None:
        return next((claim for claim in self.claims if claim.id == name and claim.clear), None)


def _movements(adjusted: Floats, level: Floats) -> list[Claim]:
    """Each is borne out only if the smoothed level, which the page quotes, moves the same way."""
    length = max(len(adjusted) // TREND_BLOCKS, 1)
    means = block_means(adjusted, length)
    times = np.flatnonzero(np.isfinite(means))
    along = (times - times[0]) / (times[-1] - times[0])
    columns = np.column_stack([np.ones(len(times)), along, 4 * along * (1 - along)])
    claims = []
    for name, index in (("trend", 1), ("turn", 2)):
        fits = serial_fits(times, means[times], columns[:, :index], columns[:, index : index + 1])
        estimate = float(fits[0].coefficients[-1])
        low = min(float(fit.coefficients[-1]) - fit.margin for fit in fits)
        high = max(float(fit.coefficients[-1]) + fit.margin for fit in fits)
        signed = np.sign(estimate) * level
        is_seen = signed[-1] > signed[0] if name == "trend" else _has_peak(signed)
        claims.append(Claim(name, [], estimate, low, high, bool(is_seen), cautious_p_value(fits)))
    return claims


def _has_peak(level: Floats) -> bool:
    place, fall = level.argmax() / (len(level) - 1), level.max() - max(level[0], level[-1])
    return bool(TURN_MARGIN < place < 1 - TURN_MARGIN and fall > TURN_MARGIN * np.ptp(level))


def _seasonal_means(series: Series) -> dict[str, tuple[Floats, Integers]]:
    """For each cycle that the series goes through twice, its means by month, day or hour, with their positions."""
    calendar, values, found = series.calendar, series.means, {}
    if series.periods.unit == "number":
        return {}
    moments = calendar.moments
    if "year" in calendar.cycles and series.length >= 2 * calendar.per_year:
        found["year"] = values, moments.month.to_numpy() - 1
    elif series.periods.unit not in MONTHS and series.length >= 1.95 * calendar.per_year > 0:
        months = moments.to_numpy().astype("datetime64[M]").astype(np.int64)
        found["year"] = _by(months, values, 12)
    hours = moments.to_numpy().astype("datetime64[h]").astype(np.int64)
    if calendar.per_day and series.length >= 14 * calendar.per_day:
        # Counted from Monday 29 December 1969.
        found["week"] = _by(hours // 24 + 3, np.where(calendar.is_holiday, np.nan, values), 7)
    if calendar.per_day > 1 and series.length >= 2 * calendar.per_day:
        found["day"] = _by(hours, values, 24)
    return found


def _by(groups: Integers, values: Floats, size: int) -> tuple[Floats, Integers]:
    means = group_means(groups - groups[0], values)
    return means, (groups[0] + np.arange(len(means))) % size


def _season(name: str, means: Floats, positions: Integers) -> Claim | None:
    """The interval allows for the two positions being the extremes of many."""
    times = np.flatnonzero(np.isfinite(means))[-MAX_TESTED:]
    present, y = np.unique(positions[times]), means[times]
    if len(present) < 2 or len(times) <= len(present) + MIN_SPARE:
        return None
    line = np.column_stack([np.ones(len(times)), times - times.mean()])
    # Where the level has multiplied, the last cycle would otherwise decide which positions are high and low.
    scaled = np.log(y) if y.max() > MULTIPLIED * y.min() > 0 else y
    overall = serial_fits(times, scaled, line, 1.0 * (positions[times, None] == present[1:]))
    lowest, *middle, highest = present[np.argsort(np.append(0, overall[0].coefficients[2:]))]
    fits = serial_fits(times, y, line, 1.0 * (positions[times, None] == [*middle, highest]))
    critical = stdtrit(fits[0].degrees_of_freedom, 1 - ALPHA / (len(present) * (len(present) - 1)))
    estimate, margin = float(fits[0].coefficients[-1]), float(critical * max(fit.last_error for fit in fits))
    low, high, p_value = estimate - margin, estimate + margin, cautious_p_value(overall)
    last_cycles = len(times) // len(present) if np.isfinite(means).sum() > len(times) else 0
    return Claim(name, [], estimate, low, high, low > 0, p_value, (int(lowest), int(highest)), last_cycles)


def changes_on_last_year(series: Series) -> list[Change]:
    """For the latest period, or four weeks of shorter ones, and for the latest year. Both sides have equal periods."""
    calendar, days = series.calendar, series.periods.days
    if series.periods.unit in MONTHS:
        year = calendar.per_year or int(series.periods.step == MONTHS["year"])
        spans = sorted({1, year})
    else:
        # 52 weeks back is the same weekday.
        year, spans = (round(364 / days), [round(7 * WEEKS_COMPARED / days)]) if days <= 7 else (0, [])
    changes = []
    for span in (span for span in spans if year and series.length >= year + span):
        now, before = series.values[series.told, -span:], series.values[series.told, -span - year : -year]
        if (both := np.isfinite(now + before)).sum() >= 0.75 * np.isfinite(now).sum() > 0:
            changes.append(Change(span, float(now[both].mean()), float(before[both].mean())))
    return changes
