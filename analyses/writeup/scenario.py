"""A model cut down to what the what-if script needs: a typical case, and each term as a table of its columns.

The script only interpolates, multiplies and applies the link, so it holds no copy of any term's encoding.
"""

import math
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..models.comparisons.steps import quantiles
from ..models.fits import Fit
from ..models.frame.seasons import season_of
from ..models.frame.variables import Variable
from ..models.model import Model
from ..models.prediction import forecast_inflation, scatter_of
from ..models.terms import Term
from ..numerics.arrays import Floats
from ..plotting.explainers import compact, script_words
from ..plotting.ranges import shown_range
from ..roles.timeline import EPOCH
from .amounts import PERCENT_SIGNS
from .voice import Voice

CLASSES_DRAWN = 6
OPEN_INPUTS, MAX_INPUTS = 6, 24
MAX_COLUMNS, MAX_COVARIANCE_COLUMNS = 200, 56
STOPS, OVERSHOOT, CURVE_POINTS = 60, 0.2, 60
MAX_UNSEEN = 300
MIN_ROWS_TO_SHARE, MAX_LEVERAGE_TO_SHARE = 10, 0.95
CYCLES = {"month": 12, "weekday": 7}
SCRIPT_WORDS = str(Path(__file__).with_name("what_if_script"))


@dataclass(frozen=True, eq=False)
class Input:
    variable: Variable
    typical: float
    low: float
    high: float
    """These are in the table's units, in days since the first date, or the indexes of levels."""

    @classmethod
    def of(cls, variable: Variable, sampled: Variable, people: bool) -> "Input":
        if variable.levels:
            return cls(variable, int(variable.counts.argmax()), 0, len(variable.levels) - 1)
        if variable.is_two_valued and not variable.logged:
            low, high = variable.bounds
            return cls(variable, high if variable.mean > (low + high) / 2 else low, low, high)
        sampled = variable if sampled.is_constant else sampled
        middle = variable.bounds[1] if variable.is_trend else variable.in_units(quantiles(sampled, [0.5]))[0]
        low, high = variable.in_units(np.array(variable.bounds))
        if people and not variable.is_trend:
            low, high = shown_range(variable.in_units(sampled.observed), people, sampled.observed_persons)
        return cls(variable, *(float(f"{value:.12g}") for value in (middle, low, high)))

    @property
    def day_zero(self) -> float:
        """What the script adds to a date's values, as it counts days from 1970."""
        origin = self.variable.origin
        return 0.0 if origin is None else (origin.tz_localize(None) - EPOCH) / pd.Timedelta(days=1)

    def as_values(self, places: Floats) -> Floats:
        return np.log(places) if self.variable.logged else places

    @cached_property
    def stops(self) -> list[float]:
        """Round values across the data's range and a little beyond it, with the typical value among them."""
        low, high, variable = self.low, self.high, self.variable
        if variable.is_switch:
            return [0.0, 1.0]
        if variable.logged:
            beyond = (high / low) ** OVERSHOOT
            digits = max(2, 3 - math.ceil(math.log10(high / low - 1)))
            stops = [float(f"{value:.{digits}g}") for value in np.geomspace(low / beyond, high * beyond, STOPS)]
        else:
            beyond = (high - low) * OVERSHOOT
            power = math.floor(math.log10((high - low) / STOPS))
            step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= (high - low) / STOPS)
            step = max(step, 1) if variable.is_whole or variable.origin else step
            # A column with no negative values, such as a price or a count, is not offered any.
            start = max(low - beyond, 0) if low >= 0 else low - beyond
            counts = range(math.floor(start / step), math.ceil((high + beyond) / step) + 1)
            stops = [round(count * step, -power) for count in counts]
        return sorted({*stops, self.typical})


class Scenario:
    leading = 0
    """How many inputs of its own a subclass puts before these."""

    def __init__(self, model: Model) -> None:
        self.model, self.matrix = model, model.fit.matrix
        frame, sample = self.matrix.frame, model.comparer.averager.frame.variables
        variables = {name: frame.variables[name] for term in self.matrix.terms for name in term.variables}
        self.all_inputs = {name: Input.of(variable, sample[name], frame.people) for name, variable in variables.items()}
        ranked = [each.variable for each in model.associations if not variables[each.variable].private]
        self.inputs: list[Input] = []
        for name in ranked:
            made = self._offered(self.all_inputs[name])
            if made and made.low < made.high and len(self.inputs) < MAX_INPUTS:
                self.all_inputs[name] = made
                self.inputs.append(made)
                if sum(map(self._width, self.matrix.terms)) > MAX_COLUMNS:
                    self.inputs.pop()

    def _offered(self, made: Input) -> Input | None:
        """The input as the reader gets it, if at all. A month or a weekday follows from the date."""
        return None if made.variable.part in CYCLES else made

    @property
    def coefficients(self) -> Floats:
        return self.model.fit.coefficients

    @property
    def fixed(self) -> list[str]:
        """The predictors that the reader cannot change."""
        shown = {each.variable.column for each in self.inputs}
        return [name for name in self.model.predictors if name not in shown]

    @cached_property
    def typical(self) -> dict[str, Any]:
        """The typical case, as the model's variables. It has no gaps, and its season is that of its date."""
        cases = {name: each.as_values(np.array([each.typical])) for name, each in self.all_inputs.items()}
        for name, each in self.all_inputs.items():
            variable = each.variable
            if variable.part == "gap":
                cases[name] = np.zeros(1)
            elif variable.part in CYCLES and (date := self.all_inputs.get(variable.column)) and date.variable.origin:
                moment = pd.Series([date.variable.origin + pd.Timedelta(days=date.typical)])
                cases[name] = self._cycle_codes(variable)[season_of(moment, variable.part) - 1]
        return cases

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
        places = self._places(each, factor)
        columns = factor.encode({name: each.as_values(places)}).T
        digits = 15 if len(places) == 2 else 6
        return {"input": index, "at": compact(places + each.day_zero), "columns": compact(columns, digits)}, same

    def _places(self, each: Input, factor: Term) -> Floats:
        """Two for a straight line. A curve gets many, more where the rows are, and some far out on both sides."""
        low, high, variable = each.low, each.high, each.variable
        if factor.headings[0].is_plain and not variable.logged:
            return np.array([low, high])
        sampled = self.model.comparer.averager.frame.variables[variable.name]
        inner = variable.in_units(quantiles(sampled, np.linspace(0, 1, CURVE_POINTS // 3).tolist()))
        if variable.logged:
            outer = np.geomspace(low / 30, high * 30, CURVE_POINTS)
        else:
            outer = np.concatenate([low - (high - low) * np.array([1, 2]), high + (high - low) * np.array([1, 2])])
        return np.unique(compact(np.concatenate([each.stops, inner, outer])))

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
        family = fit.family
        # A rate is shown for its base, which under the log link is a larger constant.
        weights, shift = self.coefficients @ to_script.T, np.log(fit.response.base)
        weights[:, 0] += shift
        tables = {"link": family.link.name, "terms": terms, "weights": compact(weights)}
        if np.isfinite(family.limits).any():
            tables["limits"] = [
                float(f"{limit + shift:.6g}") if np.isfinite(limit) else None for limit in family.limits
            ]
        if len(fit.coefficients) == 1 and not fit.is_exact and (interval := self._interval(to_script)):
            tables["interval"] = interval
        return tables | {"unseen": self._unseen()}

    def _interval(self, to_script: Floats) -> dict[str, Any] | None:
        fit, scatter = self.model.fit, scatter_of(self.model)
        interval: dict[str, Any] = {
            "at": compact(scatter.at),
            "below": compact(scatter.below, 5),
            "above": compact(scatter.above, 5),
        }
        interval["critical"] = fit.covariance.critical_value
        if trends := [index for index, each in enumerate(self.inputs) if each.variable.is_trend]:
            interval["future"] = {"inputs": trends, "inflation": compact(forecast_inflation(self.model), 5)}
        if len(to_script) <= MAX_COVARIANCE_COLUMNS and not covariance_reveals_rows(fit):
            root = to_script @ fit.covariance.root
            interval["covariance"] = [compact(row[: index + 1]) for index, row in enumerate(root @ root.T)]
        return interval if "covariance" in interval or scatter.above.any() else None

    def _unseen(self) -> list[dict[str, Any]]:
        categories = [
            (index, each.variable) for index, each in enumerate(self.inputs, self.leading) if each.variable.levels
        ]
        unseen, room = [], MAX_UNSEEN
        for (i, first), (j, second) in combinations(categories[:OPEN_INPUTS], 2):
            cells = first.values.astype(np.intp) * len(second.levels) + second.values
            empty = np.flatnonzero(np.bincount(cells, minlength=len(first.levels) * len(second.levels)) == 0)
            if 0 < len(empty) <= room:
                unseen.append(
                    {"inputs": [i, j], "pairs": np.column_stack(np.divmod(empty, len(second.levels))).tolist()}
                )
                room -= len(empty)
        return unseen

    def for_script(self, voice: Voice) -> dict[str, Any]:
        t, frame, target = voice.t.beside(__file__), self.matrix.frame, voice.target
        words = t.beside(SCRIPT_WORDS)
        notes = [t("fixed", columns=t.labels(self.fixed))] if self.fixed else []
        data = self._tables | {
            "inputs": [_control(voice, each, folded=index >= OPEN_INPUTS) for index, each in enumerate(self.inputs)],
            "outcome": voice.axis(None if len(target.classes) > 2 else 0),
            "usualRanges": frame.people,
            "words": script_words(words, *words.catalog),
        }
        if target.classes:
            data |= {
                "classes": list(map(voice.class_name, range(len(target.classes)))),
                "classesDrawn": CLASSES_DRAWN,
            }
        elif target.is_share:
            data["classes"] = ["", data["outcome"]]
        elif frame.exposure is not None:
            data |= {"digits": 4, "floor": 0}
            data["words"]["interval"] = data["words"]["probability_interval"]
        else:
            y = target.in_units(target.values)
            # A target that varies little around a large value, such as a latitude, needs more digits.
            data["digits"] = int(np.clip(3 + np.log10(1 + abs(y.mean()) / y.std()), 4, 15))
            data |= {"floor": 0} if y.min() >= 0 else {}
            data |= {"ceiling": 100} if t.words(target.name).unit in PERCENT_SIGNS and y.max() <= 100 else {}
            notes += [t("withheld")] if "interval" in data and covariance_reveals_rows(self.model.fit) else []
        return data | {"note": t.paragraph(*notes)}


def covariance_reveals_rows(fit: Fit) -> bool:
    """Whether a reader could work out a row from the covariance of the coefficients.

    Its inverse holds the sums of products of the inputs. For a row that has a term to itself, such as the only row of
    a level, those sums are the row's own values, and the prediction there is its target. Such a row has leverage 1.
    """
    return fit.frame.size < MIN_ROWS_TO_SHARE or bool(fit.leverage.max() >= MAX_LEVERAGE_TO_SHARE)


def _control(voice: Voice, each: Input, *, folded: bool) -> dict[str, Any]:
    variable = each.variable
    control: dict[str, Any] = {"label": voice.title(variable), "folded": folded}
    if variable.levels:
        levels = [voice.level(variable, level) for level in variable.levels]
        return control | {"kind": "level", "typical": each.typical, "levels": levels}
    numbers: dict[str, Any] = {"typical": each.typical, "low": each.low, "high": each.high, "stops": each.stops}
    if variable.origin is None:
        return control | numbers | {"kind": "number", "positive": variable.logged}
    days = {key: np.floor(np.add(value, each.day_zero)).astype(int).tolist() for key, value in numbers.items()}
    return control | days | {"kind": "date"}
