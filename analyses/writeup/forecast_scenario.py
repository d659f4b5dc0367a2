"""The what-if panel of a series, whose time is one of the periods ahead.

The script gets the forecast of the starting case for each period and unit. It moves that by what the reader's other
inputs add to the model's score.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from propcache import cached_property

from ..claims import Claimed
from ..forecasting.assumptions import Assumption
from ..forecasting.outlook import Outlook, Ranges
from ..forecasting.times import Times
from ..models.terms import Term
from ..numerics.arrays import Floats, Integers
from ..plotting.explainers import compact
from . import lexicon
from .panel.inputs import Input
from .scenario import Scenario
from .voice import Voice

MAX_PERIODS, MAX_FORECASTS = 120, 1500


class ForecastScenario(Scenario):
    """The period is the script's first input, and the unit, if a page may name it, the second."""

    def __init__(self, model: Claimed, outlook: Outlook) -> None:
        self.outlook, series, horizon = outlook, outlook.series, outlook.projector.usual_horizon
        active = np.flatnonzero(series.is_active)
        self.has_units = outlook.names_units and len(active) * horizon <= MAX_FORECASTS
        self.units = active if self.has_units else np.array([-1 if series.unit_column else 0])
        self.future = series.coming(min(3 * horizon, MAX_PERIODS, MAX_FORECASTS // len(self.units)), open_only=True)
        self.assumptions = {each.variable.name: each for each in outlook.projector.assumptions}
        # A column of weekdays follows the period, and is no input.
        self.dated = {name: self.assumptions.pop(name) for name, each in [*self.assumptions.items()] if is_dated(each)}
        self.leading = 1 + self.has_units
        super().__init__(model)

    def _offered(self, made: Input) -> Input | None:
        """An input starts at the value that the page assumes, unless that is one unit's and must not be shown."""
        if not (assumption := self.assumptions.get(made.variable.name)):
            return None
        if self.model.fit.frame.people:
            return made
        value = assumption.values(self.outlook.series.length, self.future)[self.units[0], 0]
        return replace(made, typical=int(value) if made.variable.levels else compact(made.variable.in_units(value)))

    @cached_property
    def typical(self) -> dict[str, Any]:
        adjustment = self.outlook.projector.adjustment
        own = {name: each.as_values(np.array([each.typical])) for name, each in self.all_inputs.items()}
        context = adjustment.context(self.units[:1], adjustment.twins(self.future)[:1])
        dated = {name: values[:1] for name, values in self._dated_values.items()}
        return context | dated | {name: own[name] for name in self.assumptions}

    @cached_property
    def _dated_values(self) -> dict[str, Any]:
        length, unit = self.outlook.series.length, self.units[0]
        return {name: each.values(length, self.future)[unit] for name, each in self.dated.items()}

    def _starting_values(self, at: Integers) -> dict[str, Any]:
        """The starting case at these places among the periods."""
        values = {name: np.repeat(self.typical[name], len(at)) for name in self.assumptions}
        return values | {name: each[at] for name, each in self._dated_values.items()}

    def ranges(self) -> Ranges:
        """The starting case in each period."""
        count = len(self.future.indexes)
        values = self._starting_values(np.arange(count))
        missing = dict.fromkeys(values, np.zeros(count, dtype=bool))
        return self.outlook.of_cases(self.future.indexes, np.full(count, self.units[0]), values, missing)

    @cached_property
    def _interacting(self) -> set[str]:
        """The variables of the time and the unit that change what another column adds. The rest cancel out."""
        terms = [term for term in self.matrix.terms if not self.assumptions.keys().isdisjoint(term.variables)]
        return {name for term in terms for name in term.variables} - self.assumptions.keys()

    def _input_of(self, factor: Term) -> int | None:
        variable, series = self.all_inputs[factor.variables[0]].variable, self.outlook.series
        if variable.name not in self._interacting:
            return super()._input_of(factor) if variable.name in self.assumptions else None
        if variable.column in series.periods.columns or variable.name in self.dated:
            return 0
        return 1 if self.has_units and variable.column == series.unit_column else None

    def _tabulated(self, factor: Term) -> tuple[dict[str, Any] | None, Floats]:
        index, adjustment = self._input_of(factor), self.outlook.projector.adjustment
        if index is None or index >= self.leading:
            return super()._tabulated(factor)
        twins = adjustment.twins(self.future)
        units, twins = np.broadcast_arrays(*((self.units, twins[:1]) if index else (self.units[:1], twins)))
        columns = factor.encode(adjustment.context(units, twins) | self._dated_values).T
        return {"input": index, "columns": compact(columns, 6)}, np.eye(factor.width)

    def _interval(self, to_script: Floats) -> None:
        """The forecast brings its own."""

    def for_script(self, voice: Voice) -> dict[str, Any]:
        outlook, data, t = self.outlook, super().for_script(voice), voice.t.beside(__file__)
        series, shape = outlook.series, (len(self.units), len(self.future.indexes))
        units, at = np.repeat(self.units, shape[1]), np.tile(np.arange(shape[1]), shape[0])
        values = self._starting_values(at)
        data["forecast"] = {
            "centres": compact(outlook.centres(self.future, values, units, at).reshape(shape), data["digits"] + 2),
            "reaches": compact(outlook.reaches(self.future, is_assumed=False)[self.units], 5),
            "multiplies": outlook.projector.adjustment.multiplies,
            "rooted": outlook.scale.is_rooted,
            "hasUnits": self.has_units,
        }
        names = [Times(series, voice).name(index, short=True) for index in self.future.indexes.tolist()]
        controls = [{"kind": "period", "label": self.time_label(voice), "levels": names}]
        if self.has_units and (column := series.unit_column):
            levels = [t.level(column, series.units[unit]) for unit in self.units]
            controls.append({"kind": "level", "label": t.bare_label(column), "levels": levels})
        data["inputs"] = [control | {"typical": 0, "folded": False} for control in controls] + data["inputs"]
        notes = [t("known")] * bool(self.assumptions)
        notes += [t("corrected")] * (outlook.projector.adjustment.correction is not None)
        if series.unit_column and not self.has_units:
            notes.append(t("any_unit", group=t.label(series.unit_column)))
        return data | {"note": t.paragraph(data["note"], *notes)}

    def time_label(self, voice: Voice) -> str:
        columns = self.outlook.series.periods.columns
        return voice.t.bare_label(columns[0]) if len(columns) == 1 else voice.t.beside(__file__)("period")

    @property
    def coefficients(self) -> Floats:
        return self.outlook.projector.adjustment.predictor.coefficients

    @property
    def fixed(self) -> list[str]:
        own = (*self.outlook.series.periods.columns, self.outlook.series.unit_column, *self.dated)
        return [name for name in super().fixed if name not in own]


def is_dated(assumption: Assumption) -> bool:
    """Whether the date settles the column, so that nothing is guessed."""
    levels = assumption.variable.levels
    is_spelled = any(lexicon.places_in(cycle, levels) for cycle in ("weekdays", "months"))
    return assumption.rule == "calendar" or (assumption.rule == "cycle" and is_spelled)
