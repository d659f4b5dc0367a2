"""Puts the parts of a forecast together, from any origin: the common series, the units and the other columns."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from msgspec import Struct
from propcache import cached_property

from ..models.fits import Fit
from ..numerics.arrays import Floats
from .adjustment import Adjustment
from .assumptions import Assumption
from .calendar import Calendar
from .forecaster import Forecaster
from .panel import Panel
from .series import Series

HORIZONS = {"year": 5, "quarter": 4, "month": 12, "week": 13, "day": 14}
OTHER_HORIZON = 12
# With so many periods in a day, the usual horizon is a day.
WHOLE_DAYS = range(12, 97)


class Projector(Struct, frozen=True, eq=False, dict=True):
    series: Series
    adjustment: Adjustment
    assumptions: list[Assumption]
    panel: Panel
    """The series without what the other columns add."""
    usual_horizon: int

    @classmethod
    def of(cls, fit: Fit, series: Series) -> Projector:
        adjustment = Adjustment(fit, series)
        per_day = series.calendar.per_day
        usual = HORIZONS.get(series.periods.unit, OTHER_HORIZON)
        if per_day in WHOLE_DAYS:
            usual = (
                per_day if series.closures.as_zero else max(per_day - len(series.closures.positions.get("day", ())), 2)
            )
        horizon = min(usual, int(np.isfinite(series.means).sum()) // 2)
        assumptions = [Assumption.of(variable, series, horizon) for variable in adjustment.variables]
        panel = Panel.of(adjustment.shifted(series.values, -adjustment.past_shifts))
        return cls(series, adjustment, assumptions, panel, horizon)

    @cached_property
    def latest(self) -> Projection:
        return self.from_origin(self.series.length)

    def from_origin(self, origin: int) -> Projection:
        """Forecast with only the periods before this one."""
        return Projection(self, origin, Forecaster.of(self.series.calendar, self.panel.common[:origin]))


@dataclass(frozen=True, eq=False)
class Projection:
    """Its forecasts have a column for each period, and a row for each unit and then one for a new unit."""

    projector: Projector
    origin: int
    forecaster: Forecaster
    _made: dict[bytes, Floats] = field(default_factory=dict)

    def adjusted(self, future: Calendar) -> Floats:
        """With ordinary values in the other columns."""
        if (key := future.indexes.tobytes()) not in self._made:
            common, calendar = self.forecaster.forecast(future), self.projector.series.calendar
            self._made[key] = self.projector.panel.spread_over_units(common, calendar, self.origin, future)
        return self._made[key]

    def assumed(self, future: Calendar) -> Floats:
        """With the values that the other columns are assumed to take."""
        adjusted, adjustment = self.adjusted(future), self.projector.adjustment
        values = {each.variable.name: each.values(self.origin, future).ravel() for each in self.projector.assumptions}
        units = np.repeat([*range(len(adjusted) - 1), -1], len(future.indexes))
        shifts = adjustment.shifts(values, units, np.tile(adjustment.twins(future), len(adjusted)))
        return adjustment.shifted(adjusted, shifts.reshape(adjusted.shape))
