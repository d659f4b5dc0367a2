"""What the other columns add to a series, according to the model. The rest of it is left to the forecaster."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..models.fits import Fit
from ..models.frame.variables import Cases, Variable
from ..numerics.arrays import Floats, Integers
from .calendar import Calendar
from .series import Series

LARGEST_EXPONENT = 50


@dataclass(frozen=True, eq=False)
class Adjustment:
    """A shift is the linear predictor less what it would be, for the same unit and time, with ordinary values."""

    fit: Fit
    series: Series

    @cached_property
    def variables(self) -> list[Variable]:
        """The predictors that are neither the time nor the unit."""
        own = (*self.series.periods.columns, self.series.unit_column)
        used = dict.fromkeys(name for term in self.fit.matrix.terms for name in term.variables)
        variables = (self.fit.frame.variables[name] for name in used)
        return [each for each in variables if each.column not in own and each.part != "gap"]

    @property
    def multiplies(self) -> bool:
        return self.fit.family.link.name == "log" or self.fit.response.logged

    def shifted(self, values: Floats, shifts: Floats) -> Floats:
        if self.multiplies:
            return np.asarray(values * np.exp(np.clip(shifts, -LARGEST_EXPONENT, LARGEST_EXPONENT)))
        return values + shifts

    @cached_property
    def past_shifts(self) -> Floats:
        """For each unit and period."""
        return self._shifts(self.fit.frame.cases)[self.series.rows]

    def shifts(self, values: Cases, units: Integers, twins: Integers) -> Floats:
        """For cases with these values of the variables. A unit of -1 is one that the table lacks."""
        return self._shifts({**self.context(units, twins), **values}) if self.variables else np.zeros(len(units))

    def context(self, units: Integers, twins: Integers) -> dict[str, Any]:
        """Cases for these units, at the times of the frame's rows `twins`, with no gaps."""
        of_units = self.series.rows.max(axis=1)[units]
        cases = {}
        for name, variable in self.fit.frame.variables.items():
            values = variable.values[of_units if variable.column == self.series.unit_column else twins]
            cases[name] = np.zeros(len(units)) if variable.part == "gap" else values
        return cases

    def twins(self, calendar: Calendar) -> Integers:
        """For each period, a row from the latest one like it, which stands for it in interactions with the time."""
        rows = self.series.rows.max(axis=0)
        seen = np.flatnonzero(rows >= 0)
        twins = np.full(len(calendar.indexes), rows[seen[-1]])
        if not self.variables or calendar.periods.unit == "number":
            return twins
        before, after = np.zeros(len(seen), dtype=np.int64), np.zeros(len(twins), dtype=np.int64)
        for part in ("hour", "day_of_week", "month") if calendar.per_day else ("month",):
            before = 100 * before + getattr(self.series.calendar.moments, part).to_numpy()[seen]
            after = 100 * after + getattr(calendar.moments, part).to_numpy()
            found = pd.Series(rows[seen]).groupby(before).last().reindex(after, fill_value=-1).to_numpy()
            twins = np.where(found >= 0, found, twins)
        return twins

    def _shifts(self, cases: Cases) -> Floats:
        count = len(next(iter(cases.values())))
        if not self.variables:
            return np.zeros(count)
        ordinary = {
            each.name: np.full(count, each.counts.argmax() if each.levels else each.mean) for each in self.variables
        }
        ordinary |= {name: np.zeros(count) for name, each in self.fit.frame.variables.items() if each.part == "gap"}
        return np.ravel(self.fit.linear_predictor_of(cases) - self.fit.linear_predictor_of({**cases, **ordinary}))
