"""A model cut down to what the what-if script needs: a typical case, and each term as the product of its factors.

An input that the reader has not set follows its set, or else stays typical, and widens the interval.
"""

import math
from collections.abc import Collection
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from propcache import cached_property

from ..claims import Claimed
from ..models.frame.seasons import season_of
from ..models.frame.variables import Cases, Variable
from ..models.prediction import forecast_inflation, predict_cases, scatter_of
from ..models.terms import Term
from ..numerics.arrays import Floats
from ..numerics.intervals import Z_95
from ..plotting.explainers import compact
from .panel.combinations import starting_together, unseen_combinations
from .panel.factors import number_factor
from .panel.inputs import Following, Input
from .panel.outcome import limits_for_script, outcome_for_script
from .panel.uncertainty import average_uncertainty, lone_directions, uncertainty
from .voice import Voice

OPEN_INPUTS, MAX_UNFOLDED, MAX_INPUTS = 6, 8, 24
MAX_COLUMNS, SPREAD_ROWS = 200, 1500
# The typical case may pass every real one's score by this share of their span.
BEYOND = 0.25
CYCLES = {"month": 12, "weekday": 7}


class Scenario:
    leading = 0
    """How many inputs of its own a subclass puts before these."""

    def __init__(self, model: Claimed) -> None:
        self.model, self.matrix, self.sample = model, model.fit.matrix, model.comparer.averager.frame
        frame, sample = self.matrix.frame, self.sample.variables
        variables = {name: frame.variables[name] for term in self.matrix.terms for name in term.variables}
        self.all_inputs = {name: Input.of(variable, sample[name], frame.people) for name, variable in variables.items()}
        offered = [self._offered(self.all_inputs[name]) for name in self._ranked if not variables[name].private]
        usable = {each.variable.name: each for each in offered if each and each.low < each.high}
        # The first of each set leads the panel. Their twins come next, so as to be among those that can follow.
        sets = dict.fromkeys(tuple(name for name in usable if name in self._members(each)) for each in usable)
        leaders = [members[0] for members in sets][:OPEN_INPUTS]
        self.inputs: list[Input] = []
        for name in dict.fromkeys([*leaders, *(name for members in sets for name in members)]):
            if len(self.inputs) < MAX_INPUTS:
                self.all_inputs[name] = usable[name]
                self.inputs.append(usable[name])
                if sum(map(self._width, self.matrix.terms)) > MAX_COLUMNS:
                    self.inputs.pop()
        self.open_count = len(self.inputs) if len(self.inputs) <= MAX_UNFOLDED else OPEN_INPUTS
        self.unseen = unseen_combinations(self.inputs, self.sample, self.leading)
        if not self.leading:
            self.inputs = starting_together(self.inputs, self.unseen)
            self.all_inputs |= {each.variable.name: each for each in self.inputs}

    @property
    def _ranked(self) -> list[str]:
        """The variables of the findings in the page's order, and then the others by importance."""
        told = [
            column for claim in self.model.clear_claims for column in claim.columns[: 1 + (claim.kind == "interaction")]
        ]
        # A group's mean has an association, but is no input.
        names = [each.variable for each in self.model.associations if each.variable in self.all_inputs]
        columns = {name: self.all_inputs[name].variable.column for name in names}
        return sorted(columns, key=lambda name: [*told, columns[name]].index(columns[name]))

    def _members(self, name: str) -> tuple[str, ...]:
        return self.model.comparer.support.members(name)

    def _offered(self, made: Input) -> Input | None:
        """The input as the reader gets it, if at all. A month or a weekday follows from the date."""
        return None if made.variable.part in CYCLES else made

    @property
    def fixed(self) -> list[str]:
        """The predictors that the reader cannot change."""
        shown = {each.variable.column for each in self.inputs}
        return [name for name in self.model.predictors if name not in shown]

    @cached_property
    def typical(self) -> dict[str, Any]:
        """The typical case, as the model's variables. It has no gaps, and its season is that of its date."""
        cases = {name: each.as_values(np.array([each.start])) for name, each in self.all_inputs.items()}
        for name, each in self.all_inputs.items():
            variable = each.variable
            if variable.part == "gap":
                cases[name] = np.zeros(1)
            elif variable.part in CYCLES and (date := self.all_inputs.get(variable.column)) and date.variable.origin:
                moment = pd.Series([date.variable.origin + pd.Timedelta(days=date.start)])
                cases[name] = self._cycle_codes(variable)[season_of(moment, variable.part) - 1]
        return cases

    @cached_property
    def _followings(self) -> list[Following]:
        pairs = [(twin, leader) for twin in self.inputs for leader in self.inputs if twin is not leader]
        pairs = [(twin, leader) for twin, leader in pairs if leader.variable.name in self._members(twin.variable.name)]
        return list(filter(None, (Following.of(twin, leader, self.sample.variables) for twin, leader in pairs)))

    def cases(self, chosen: Cases) -> dict[str, Any]:
        """The cases that a reader makes by setting these variables alone."""
        count = len(next(iter(chosen.values())))
        cases = {name: np.repeat(value, count) for name, value in self.typical.items()}
        for each in reversed(self._followings):
            if (leader := each.leader.variable.name) in chosen:
                cases[each.twin.variable.name] = each.values(chosen[leader])
        return cases | dict(chosen)

    def predictions(self, cases: Cases) -> Floats:
        """Each case's prediction and the ends of its interval, as the panel shows them with no folded input set."""
        _, *ranges = predict_cases(self.model, cases, 1.0, np.sqrt(self.unset_variances.sum()))
        return np.array(ranges) * self.model.fit.response.base

    @cached_property
    def is_usable(self) -> bool:
        """Whether there is anything to set, and the typical values together make a case that is like the real ones."""
        if not self.inputs:
            return False
        fit = self.model.fit
        real, own = fit.linear_predictor, fit.linear_predictor_of(self.typical)[:, 0]
        low, high = real.min(axis=1), real.max(axis=1)
        room = BEYOND * (high - low)
        return bool(((low - room <= own) & (own <= high + room)).all())

    @staticmethod
    def _cycle_codes(variable: Variable) -> Any:
        """The level of each month or weekday. One that the data lack counts as the commonest."""
        names = map(str, range(1, CYCLES[str(variable.part)] + 1))
        return np.array([variable.levels.index(n) if n in variable.levels else variable.counts.argmax() for n in names])

    def _input_of(self, factor: Term) -> int | None:
        variable = self.all_inputs[factor.variables[0]].variable
        name = variable.column if variable.part in CYCLES else variable.name
        inputs = enumerate(self.inputs, self.leading)
        return next((index for index, each in inputs if each.variable.name == name), None)

    def _width(self, term: Term) -> int:
        varied = [factor for factor in term.factors if self._input_of(factor) is not None]
        return math.prod(factor.width for factor in varied) if varied else 0

    def _tabulated(self, factor: Term) -> tuple[dict[str, Any] | None, Floats]:
        """The factor for the script, and the matrix that turns the script's columns into its own.

        A factor whose input the reader cannot change has one constant column.
        """
        name, index = factor.variables[0], self._input_of(factor)
        each, same = self.all_inputs[name], np.eye(factor.width)
        if index is None:
            return None, factor.encode(self.typical).T
        if each.variable.part in CYCLES:
            columns = factor.encode({name: self._cycle_codes(each.variable)}).T
            return {"input": index, "part": each.variable.part, "columns": columns.astype(int).tolist()}, same
        if each.variable.levels:
            columns = factor.encode({name: np.arange(len(each.variable.levels))}).T
            if factor.width > 1:
                return {"input": index, "level_count": len(columns)}, columns
            return {"input": index, "columns": columns.astype(int).tolist()}, same
        return {"input": index} | number_factor(factor, each, self.matrix.frame), same

    @property
    def coefficients(self) -> Floats:
        return self.model.fit.coefficients

    @cached_property
    def _tables(self) -> dict[str, Any]:
        fit, terms = self.model.fit, []
        to_raw = self.matrix.to_all_columns
        constant, rows, start = to_raw[:1], [], 1
        for term in self.matrix.terms:
            factors, maps = zip(*map(self._tabulated, term.factors), strict=True)
            mapped = reduce(np.kron, maps) @ to_raw[start : start + term.width]
            start += term.width
            if any(factors):
                terms.append([factor for factor in factors if factor])
                rows.append(mapped)
            else:
                constant = constant + mapped
        to_script = np.vstack([constant, *rows])
        # A rate is shown for its base, which under the log link is a larger constant.
        weights = self.coefficients @ to_script.T
        weights[:, 0] += np.log(fit.response.base)
        tables = {"link": fit.family.link.name, "terms": terms, "weights": compact(weights)}
        tables["limits"] = limits_for_script(fit)
        if len(fit.coefficients) == 1 and not fit.is_exact and (interval := self._interval(to_script)):
            tables["interval"] = interval
        return tables | {"unseen": self.unseen}

    def _interval(self, to_script: Floats) -> dict[str, Any] | None:
        fit, scatter = self.model.fit, scatter_of(self.model)
        interval: dict[str, Any] = {key: compact(getattr(scatter, key), 8) for key in ("at", "below", "above")}
        interval["critical"] = fit.covariance.critical_value
        if trends := [index for index, each in enumerate(self.inputs) if each.variable.is_trend]:
            interval["future"] = {"inputs": trends, "inflation": compact(forecast_inflation(self.model), 5)}
        if self.unset_variances.any():
            *folded, fixed = compact(Z_95 * np.sqrt(self.unset_variances), 2)
            interval["unset"] = {"inputs": [0] * self.open_count + folded, "fixed": fixed}
        if (lone := lone_directions(fit)) is not None:
            # Counted from the typical case, large columns such as years cancel nothing, so few digits are enough.
            from_typical = np.vstack([self.matrix.encode(self.typical).T, to_script[1:]])
            return interval | uncertainty(fit, lone, from_typical)
        columns = fit.matrix.encode(fit.data.sample(SPREAD_ROWS).frame.cases)
        return interval | average_uncertainty(fit, columns) | {"isAverage": True} if scatter.above.any() else None

    @cached_property
    def unset_variances(self) -> Floats:
        """The mean square by which real rows' scores differ for each folded input, and last for all the fixed ones."""
        fit, step = self.model.fit, -(-self.sample.rows // SPREAD_ROWS)
        rows = {name: self.sample.cases[name][::step] for name in self.all_inputs}
        variables = [each.variable for each in self.all_inputs.values() if each.variable.part != "gap"]

        def scores(known: Collection[str]) -> Floats:
            names = [each.name for each in variables if each.name in known]
            names += [each.name for each in variables if each.part in CYCLES and each.column in known]
            linear: Floats = fit.linear_predictor_of(self.cases({name: rows[name] for name in names}))[0]
            return linear.clip(*fit.family.limits)

        names = [each.variable.name for each in self.inputs]
        stages = [names[:count] for count in range(self.open_count, len(names) + 1)]
        steps = np.diff([scores(known) for known in (*stages, list(rows))], axis=0)
        variances, total = np.square(steps).mean(axis=1), np.square(steps.sum(axis=0)).mean()
        # The inputs go together, so the folded ones share out what the whole comes to.
        variances[:-1] *= max(total - variances[-1], 0) / (variances[:-1].sum() or 1)
        return np.asarray(variances)

    def for_script(self, voice: Voice) -> dict[str, Any]:
        t, interval = voice.t.beside(__file__), self._tables.get("interval", {})
        controls = [each.control(voice, folded=at >= self.open_count) for at, each in enumerate(self.inputs)]
        for each in self._followings:
            leader = {"input": self.leading + self.inputs.index(each.leader)}
            controls[self.inputs.index(each.twin)].setdefault("follows", []).append(leader | each.for_script())
        widens = "unset" in interval
        notes = [t("twins")] * bool(self._followings)
        if stepping := [each.twin for each in self._followings if each.leader is self.inputs[0] and each.has_steps]:
            notes.append(t("steps", columns=[voice.name(each.variable) for each in stepping]))
        notes += [t("unset_widens")] * (widens and len(self.inputs) > self.open_count)
        notes += [t("fixed_widens" if widens else "fixed", columns=t.labels(self.fixed))] if self.fixed else []
        notes += [t("withheld")] * ("isAverage" in interval)
        is_whole = self.sample.rows == self.matrix.rows and not self.sample.people
        own = {"inputs": controls, "unseenIsExact": is_whole, "note": t.paragraph(*notes)}
        return voice.kind.with_own_inputs(self._tables | outcome_for_script(voice) | own)
