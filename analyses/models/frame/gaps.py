"""Missing numbers, filled in by regression on the other predictors.

A median would leave part of a column's effect to the columns that move with it, and bias their comparisons.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...numerics.arrays import Floats, Mask
from ...numerics.columns import MISSING_LEVEL
from ...numerics.intervals import LARGE_SAMPLE, wald
from ..findings import Finding
from ..terms import main_effect
from ..variables import RARE_BELOW, Cases, Variable
from .frame import Frame

LEARNING_CELLS, BLOCK_ROWS = 5_000_000, 10_000
DIFFERS_P_VALUE, DIFFERS_DEVIATIONS = 0.01, 0.2


@dataclass(frozen=True, eq=False)
class Regression:
    weights: Floats
    usable: Mask
    """The features that it takes, which are all but its own column's."""
    information: Floats
    limits: tuple[float, float]
    error: float
    """The standard deviation of a true value about the one that is filled in."""

    @cached_property
    def root(self) -> Floats:
        """L such that L L' is the covariance of the weights."""
        root = np.zeros((len(self.usable), len(self.information)))
        root[self.usable] = self.error * np.linalg.inv(np.linalg.cholesky(self.information)).T
        return root


@dataclass(frozen=True, eq=False)
class Filling:
    variables: list[Variable]
    """The predictors, in the training rows. Their own gaps count as the mean, with a flag."""
    moments: Mapping[str, tuple[float, float]]
    regressions: Mapping[str, Regression]

    @classmethod
    def learn(cls, frame: Frame, names: Iterable[str]) -> Filling:
        """How to fill the named variables. The target takes no part, so that new rows can be filled alike."""
        width = sum(len(variable.levels) or 2 for variable in frame.variables.values())
        sample = frame.sample(max(LEARNING_CELLS // width, BLOCK_ROWS))
        variables = [variable for variable in sample.variables.values() if variable.part is None]
        moments = {each.name: _moments(each.observed) for each in variables if not each.levels}
        filling = cls(variables, moments, {})
        features = filling.features(sample.cases, gaps_of(sample))
        owners = np.array(["", *(each.name for each in variables for _ in range(filling._width(each)))])
        products = features @ features.T
        regressions = {name: _regress(sample.variables[name], features, products, owners != name) for name in names}
        return replace(filling, regressions=regressions)

    def _width(self, variable: Variable) -> int:
        return len(variable.coded) if variable.levels else 1 + (variable.gaps is not None)

    def features(self, cases: Cases, gaps: Mapping[str, Mask]) -> Floats:
        rows = len(next(iter(cases.values())))
        parts: list[Floats] = [np.ones((1, rows))]
        for variable in self.variables:
            if variable.levels:
                parts.append(main_effect(variable).encode(cases))
                continue
            missing, (mean, deviation) = gaps.get(variable.name, np.zeros(rows, bool)), self.moments[variable.name]
            scores = np.where(missing, 0, (cases[variable.name] - mean) / deviation)
            parts.append(np.array([scores, missing])[: self._width(variable)])
        return np.vstack(parts)

    def fill(self, cases: Cases, gaps: Mapping[str, Mask]) -> Cases:
        filled = dict(cases)
        for name, missing in gaps.items():
            regression, filled[name], rows = self.regressions[name], cases[name].copy(), np.flatnonzero(missing)
            for start in range(0, len(rows), BLOCK_ROWS):
                block = rows[start : start + BLOCK_ROWS]
                features = self.features(*({key: each[block] for key, each in part.items()} for part in (cases, gaps)))
                filled[name][block] = np.clip(regression.weights @ features, *regression.limits)
        return filled

    def apply(self, frame: Frame) -> Frame:
        filled = self.fill(frame.cases, gaps := gaps_of(frame))
        changed = {name: replace(frame.variables[name], values=filled[name]) for name in gaps}
        return replace(frame, variables={**frame.variables, **changed}, filling=self)


def _moments(values: Floats) -> tuple[float, float]:
    return (float(values.mean()), float(values.std()) or 1.0) if len(values) else (0.0, 1.0)


def _regress(variable: Variable, features: Floats, products: Floats, usable: Mask) -> Regression:
    known = np.ones(len(variable.values), bool) if variable.gaps is None else ~variable.gaps
    weights = np.zeros(len(usable))
    if not known.any():
        return Regression(weights, usable, np.eye(usable.sum()), variable.bounds, 0.0)
    values, absent = np.where(known, variable.values, 0), features[:, ~known]
    information = (products - absent @ absent.T)[usable][:, usable]
    # The ridge grows with the number of columns for each row. The constant is free.
    information += np.diag(np.arange(len(information)) > 0) * max(0.1, len(information) ** 2 / known.sum())
    weights[usable] = np.linalg.solve(information, (features @ values)[usable])
    error = (values - weights @ features)[known].std()
    limits = float(values[known].min()), float(values[known].max())
    return Regression(weights, usable, information, limits, float(error))


def gaps_of(frame: Frame) -> dict[str, Mask]:
    return {name: variable.gaps for name, variable in frame.variables.items() if variable.gaps is not None}


def marking_gaps(variable: Variable) -> list[Variable]:
    """The variable with its gaps at the mean for now and, if they are many enough to estimate, a flag for them."""
    if variable.levels or not (gaps := np.isnan(variable.values)).any():
        return [variable]
    marked = replace(variable, values=np.where(gaps, np.nanmean(variable.values), variable.values), gaps=gaps)
    flag = Variable(f"{variable.name} {MISSING_LEVEL}", variable.column, gaps.astype(np.float64), part="gap")
    return [marked, flag] if gaps.sum() >= RARE_BELOW else [marked]


def filled_finding(frame: Frame) -> list[Finding]:
    """What was filled, and where the rows with gaps have another target than the rest."""
    gaps = gaps_of(frame)
    for name, variable in frame.variables.items():
        if MISSING_LEVEL in variable.levels and variable.part is None:
            gaps[name] = variable.values == variable.levels.index(MISSING_LEVEL)
    if not gaps:
        return []
    counts = {name: int(gaps[name].sum()) for name in sorted(gaps, key=lambda name: (-gaps[name].sum(), name))}
    differing = [difference for name in counts if (difference := _target_difference(frame, name, gaps[name]))]
    details = {
        "count": int(np.logical_or.reduce(list(gaps.values())).sum()),
        "of": frame.rows,
        "missing": counts,
        "as_level": [name for name in counts if frame.variables[name].levels],
        "differing": differing,
    }
    return [Finding("filled", list(counts), details)]


def _target_difference(frame: Frame, name: str, missing: Mask) -> dict[str, object] | None:
    target = frame.target
    event = 1 if len(target.classes) == 2 else int(target.counts.argmax()) if target.classes else None
    y = target.values if event is None else (target.values == event).astype(np.float64)
    parts = y[missing], y[~missing]
    if min(map(len, parts)) < RARE_BELOW:
        return None
    difference = parts[0].mean() - parts[1].mean()
    p_value = wald(difference, y.std() * np.sqrt(sum(1 / len(part) for part in parts)), LARGE_SAMPLE).p_value
    if p_value is None or p_value >= DIFFERS_P_VALUE or abs(difference) < DIFFERS_DEVIATIONS * y.std():
        return None
    with_gap, without = (float((np.exp(part) if target.logged else part).mean()) for part in parts)
    return {"column": name, "with_gap": with_gap, "without": without, "event": event}
