"""The forecast of a model's series. The page, the what-if panel and new rows all get theirs from here."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from propcache import cached_property

from ..models.frame.variables import Cases
from ..models.model import Model
from ..models.searched import SearchedModel
from ..numerics.arrays import Floats, Integers, Mask
from ..numerics.intervals import Z_95
from .backtest import Backtest
from .calendar import Calendar
from .forecaster import Scale
from .projection import Projector
from .series import Series

PERCENT_SIGNS = ("%", "％")


class Ranges(NamedTuple):
    prediction: Floats
    low: Floats
    high: Floats


class Outlook(Struct, frozen=True, eq=False, dict=True):
    projector: Projector
    scale: Scale
    names_units: bool
    """Whether a page may show each unit's own forecast."""

    @property
    def series(self) -> Series:
        return self.projector.series

    @cached_property
    def backtest(self) -> Backtest:
        return Backtest.of(self.projector, self.scale)

    def of_average(self, future: Calendar) -> Ranges:
        """The forecast of the series, or of the mean of a panel's present units, with the assumed values."""
        units = self.series.told[self.series.is_active[self.series.told]]
        centres = self.scale.bounded(self.projector.latest.assumed(future))[units].mean(axis=0)
        reach = self.backtest.reach(self.backtest.average_spread, future, self.series.length)
        if self.series.lead is not None:
            # The same range as in the table of units.
            reach = self.reaches(future, is_assumed=True)[self.series.lead]
        return self._ranges(centres, reach, self.series.closures.covers(future))

    def of_cases(self, indexes: Integers, units: Integers, given: Cases, missing: dict[str, Mask]) -> Ranges:
        """The forecast for each case. Values not given, or `missing`, are assumed. Unit -1 is a new one."""
        periods, at = np.unique(indexes, return_inverse=True)
        future, projector = self.series.at(periods), self.projector
        values, is_assumed = dict(given), np.zeros(len(units), dtype=bool)
        for assumption in projector.assumptions:
            name = assumption.variable.name
            if (rows := missing[name] if name in given else np.ones(len(units), dtype=bool)).any():
                assumed = assumption.values(self.series.length, future)[units, at]
                values[name] = np.where(rows, assumed, given.get(name, assumed))
                is_assumed |= rows
        centres = self.centres(future, values, units, at)
        reach = np.where(is_assumed, *(self.reaches(future, is_assumed=each)[units, at] for each in (True, False)))
        return self._ranges(centres, reach, self.series.closures.covers(future)[at])

    def centres(self, future: Calendar, values: Cases, units: Integers, at: Integers) -> Floats:
        """For these values, units and places in `future`, before they are kept within what the target can be."""
        adjustment = self.projector.adjustment
        shifts = adjustment.shifts(values, units, adjustment.twins(future)[at])
        return adjustment.shifted(self.projector.latest.adjusted(future)[units, at], shifts)

    def reaches(self, future: Calendar, *, is_assumed: bool) -> Floats:
        """Half the interval on the scale, for each unit and period. A new unit could be like any of the others."""
        spread = self.backtest.assumed_spread if is_assumed else self.backtest.known_spread
        reaches = np.outer(self.backtest.unit_sizes, self.backtest.reach(spread, future, self.series.length))
        if len(self.series.units) > 1:
            levels = self.scale.inward(self.projector.latest.adjusted(future)[:-1])
            reaches[-1] = np.hypot(reaches[-1], Z_95 * levels.std(axis=0, ddof=1))
        return reaches

    def _ranges(self, centres: Floats, reach: Floats, is_closed: Mask) -> Ranges:
        centres = self.scale.bounded(centres)
        ends = (self.scale.outward(self.scale.inward(centres) + sign * reach) for sign in (-1, 1))
        return Ranges(*(np.where(is_closed & self.series.closures.as_zero, 0.0, each) for each in (centres, *ends)))


def outlook_of(model: Model) -> Outlook | None:
    """Found once for each model. None unless it is the searched model of a series."""

    def find() -> Outlook | None:
        if not isinstance(model, SearchedModel) or not (series := Series.of(model.table, model.fit)):
            return None
        highest = np.nanmax(series.values)
        is_percent = model.table.columns[model.target].unit in PERCENT_SIGNS and highest <= 100
        scale = Scale(bool(np.nanmin(series.values) >= 0), 100 if is_percent else np.inf)
        column = model.table.columns.get(series.unit_column or "")
        names_units = bool(column and not column.private and not model.table.people)
        return Outlook(Projector.of(model.fit, series), scale, names_units)

    return model.remembered("outlook", find)
