"""What the other columns add to a series, according to the model. The rest of it is left to the forecaster."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from msgspec import Struct
from propcache import cached_property
from scipy.special import fdtrc

from ..models.fits import Fit
from ..models.fits.predictor import Predictor
from ..models.frame.seasons import SEASONS
from ..models.frame.variables import Cases, Variable
from ..numerics.arrays import Floats, Integers
from .calendar import Calendar
from .series import Series

LARGEST_EXPONENT, STALE_PERIODS = 50, 12
CONTRADICTED, MAX_CELLS = 0.001, 2_000_000
# The other columns may move the linear predictor so many times as much as all terms together do.
MAX_SWING = 3


class Adjustment(Struct, frozen=True, eq=False, dict=True):
    """A shift is the linear predictor less what it would be, for the same unit and time, with ordinary values."""

    fit: Fit
    series: Series

    @cached_property
    def variables(self) -> list[Variable]:
        """The predictors that are neither the time nor the unit, and that are still being recorded."""
        own = (*self.series.periods.columns, self.series.unit_column, *self._ended)
        used = dict.fromkeys(name for term in self.fit.matrix.terms for name in term.variables)
        variables = (self.fit.frame.variables[name] for name in used)
        return [each for each in variables if each.column not in own and each.part != "gap"]

    @cached_property
    def _ended(self) -> set[str]:
        """The columns with no recent value. Nothing can be assumed of them, so their part stays in the series."""
        recent = self.series.rows[:, -STALE_PERIODS:]
        return {name for name, gaps in self.fit.frame.gaps.items() if gaps[recent[recent >= 0]].all()}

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

    @cached_property
    def correction(self) -> Floats | None:
        """What the coefficients need, if the changes from one period to the next contradict them.

        A link that only holds between units, or that comes from a shared trend, says nothing of a unit's next period.
        """
        fit, rows = self.fit, np.where(np.isfinite(self.series.values), self.series.rows, -1)
        pairs = np.stack([rows[:, :-1].ravel(), rows[:, 1:].ravel()])
        pairs = pairs[:, (pairs >= 0).all(axis=0)]
        pairs = pairs[:, :: pairs.shape[1] * fit.matrix.size // MAX_CELLS + 1]
        if not self.variables or not pairs.size:
            return None
        ends = [{name: values[end] for name, values in fit.frame.cases.items()} for end in pairs]
        before, after = (fit.matrix.encode(cases) - fit.matrix.encode(self._ordinary(cases)) for cases in ends)
        errors = fit.residuals[0] / (fit.data.y - fit.residuals[0] if fit.family.link.name == "log" else 1)
        steps, changes = (after - before).T, errors[pairs[1]] - errors[pairs[0]]
        steps, changes = steps - steps.mean(axis=0), changes - changes.mean()
        # The cut-off keeps columns that all but move together from taking huge opposite values.
        correction, _, rank, _ = np.linalg.lstsq(steps, changes, rcond=0.01)
        left, degrees = np.square(changes - steps @ correction).sum(), len(changes) - rank - 1
        if not 0 < 2 * rank < degrees or not left or np.abs(steps).max() < 1e-9:
            return None
        ratio = (changes @ changes - left) / rank / (left / degrees)
        return np.asarray(correction * (1 - 1 / ratio)) if fdtrc(rank, degrees, ratio) < CONTRADICTED else None

    @cached_property
    def predictor(self) -> Predictor:
        fit = self.fit
        coefficients = fit.coefficients + (0 if self.correction is None else self.correction)
        return Predictor(data=fit.data, matrix=fit.matrix, family=fit.family, coefficients=coefficients)

    def _shifts(self, cases: Cases) -> Floats:
        if not self.variables:
            return np.zeros(len(next(iter(cases.values()))))
        own, ordinary = (self.predictor.linear_predictor_of(each) for each in (cases, self._ordinary(cases)))
        return np.ravel(own - ordinary)

    @cached_property
    def _ordinary_values(self) -> dict[str, Any]:
        """A day of the year and its month can have huge parts that cancel. The shift must then take the seasons too.

        Otherwise the rest of the series is huge as well, and the least error in its forecast swamps all else.
        """
        frame, whole = self.fit.frame, self.fit.linear_predictor[0]
        values = {each.name: each.counts.argmax() if each.levels else each.mean for each in self.variables}
        rest = self.fit.linear_predictor_of(_with_values(frame.cases, values))[0]
        if (whole - rest).std() <= MAX_SWING * whole.std():
            return values
        # Their usual values may never occur together, so a typical row stands for them.
        row = np.argsort(whole)[len(whole) // 2]
        seasons = (each for each in frame.variables.values() if each.part in SEASONS)
        return {each.name: each.values[row] for each in (*self.variables, *seasons)}

    def _ordinary(self, cases: Cases) -> Cases:
        flags = (each for each in self.fit.frame.variables.values() if each.part == "gap")
        no_gaps = {each.name: 0.0 for each in flags if each.column not in self._ended}
        return _with_values(cases, self._ordinary_values | no_gaps)


def _with_values(cases: Cases, values: dict[str, Any]) -> Cases:
    return {name: np.full(len(own), values[name]) if name in values else own for name, own in cases.items()}
