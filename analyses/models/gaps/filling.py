"""Missing numbers, filled in by regression on the other predictors, for the search and for predictions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from msgspec import Struct

from kaiki import SMALLEST_GROUP, count_people

from ...numerics.arrays import Floats, Mask, standard_deviation, weighted
from ...numerics.columns import MISSING_LEVEL
from ...numerics.intervals import LARGE_SAMPLE, wald
from ...numerics.limits import LIMITS
from ..dataset import Dataset
from ..findings import Finding
from ..frame.frame import Frame
from ..frame.variables import RARE_BELOW, Cases, Variable
from ..terms import main_effect
from .patterns import follow_ups, missing_rows

DIFFERS_P_VALUE, DIFFERS_DEVIATIONS = 0.01, 0.2


class Regression(Struct, frozen=True, eq=False):
    """Predicts one variable from the others."""

    coefficients: Floats
    limits: tuple[float, float]
    error: float
    """The standard deviation of a true value about the one that is filled in."""


@dataclass(frozen=True, eq=False)
class Filling:
    """Fills gaps from the other predictors alone, so that new rows can be filled alike."""

    variables: list[Variable]
    """The predictors, in the training rows. Their own gaps count as the mean, with a flag."""
    moments: Mapping[str, tuple[float, float]]
    regressions: Mapping[str, Regression]

    @classmethod
    def learn(cls, frame: Frame, names: Iterable[str]) -> Filling:
        """Learn how to fill the named variables."""
        width = sum(len(variable.levels) or 2 for variable in frame.variables.values())
        sample = frame.sample(max(LIMITS.filling_cells // width, LIMITS.filling_rows))
        variables = [variable for variable in sample.variables.values() if variable.part is None]
        moments = {each.name: _moments(each.observed) for each in variables if not each.levels}
        filling = cls(variables, moments, {})
        # With each case's features side by side in memory, the cases with a gap are quick to pick out.
        features = np.asfortranarray(filling.features(sample.cases, sample.gaps))
        owners = np.array(["", *(each.name for each in variables for _ in range(filling._width(each)))])
        products = features @ features.T
        regressions = {name: _regress(sample.variables[name], features, products, owners != name) for name in names}
        return replace(filling, regressions=regressions)

    def _width(self, variable: Variable) -> int:
        return len(variable.coded) if variable.levels else 1 + (variable.gaps is not None)

    def features(self, cases: Cases, gaps: Mapping[str, Mask]) -> Floats:
        """The columns that the regressions take, with a column for each case."""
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
        """The cases with their gaps filled."""
        filled = {name: cases[name].copy() for name in gaps}
        coefficients = np.array([self.regressions[name].coefficients for name in gaps])
        rows = np.flatnonzero(np.logical_or.reduce(list(gaps.values())))
        for start in range(0, len(rows), LIMITS.filling_rows):
            block = rows[start : start + LIMITS.filling_rows]
            features = self.features(*({key: each[block] for key, each in part.items()} for part in (cases, gaps)))
            for name, values in zip(gaps, coefficients @ features, strict=True):
                missing = gaps[name][block]
                filled[name][block[missing]] = np.clip(values[missing], *self.regressions[name].limits)
        return {**cases, **filled}

    def apply(self, frame: Frame) -> Frame:
        """The frame with its gaps filled."""
        filled = self.fill(frame.cases, frame.gaps)
        return frame.with_values({name: filled[name] for name in frame.gaps})


def _moments(values: Floats) -> tuple[float, float]:
    return (float(values.mean()), float(values.std()) or 1.0) if len(values) else (0.0, 1.0)


def _regress(variable: Variable, features: Floats, products: Floats, usable: Mask) -> Regression:
    known = np.ones(len(variable.values), bool) if variable.gaps is None else ~variable.gaps
    coefficients = np.zeros(len(usable))
    if not known.any():
        return Regression(coefficients, variable.bounds, 0.0)
    values, absent = np.where(known, variable.values, 0), features.T[~known]
    information = (products - np.dot(absent.T, absent)).compress(usable, axis=0).compress(usable, axis=1)
    slopes = np.arange(1, len(information))
    # The ridge grows with the number of columns for each row. The constant is free.
    information[slopes, slopes] += max(0.1, len(information) ** 2 / known.sum())
    coefficients[usable] = np.linalg.solve(information, (features @ values)[usable])
    error = (values - coefficients @ features)[known].std()
    limits = float(values[known].min()), float(values[known].max())
    return Regression(coefficients, limits, float(error))


def marking_gaps(variable: Variable) -> list[Variable]:
    """The variable with its gaps at the mean for now and, if they are many enough to estimate, a flag for them."""
    if variable.levels or not (gaps := np.isnan(variable.values)).any():
        return [variable]
    marked = replace(variable, values=np.where(gaps, np.nanmean(variable.values), variable.values), gaps=gaps)
    flag = Variable(
        f"{variable.name} {MISSING_LEVEL}",
        variable.column,
        gaps.astype(np.float64),
        part="gap",
        weights=variable.weights,
    )
    return (
        [marked, flag]
        if (gaps.sum() if variable.weights is None else variable.weights @ gaps) >= RARE_BELOW
        else [marked]
    )


def filled_finding(data: Dataset) -> list[Finding]:
    """What was filled, and where the rows with gaps have another target than the rest."""
    frame, gated = data.frame, follow_ups(data.frame)
    gaps = {name: rows for name, rows in missing_rows(frame).items() if name not in gated}
    if not gaps:
        return []
    counts = {
        name: int(frame.total(gaps[name])) for name in sorted(gaps, key=lambda name: (-frame.total(gaps[name]), name))
    }
    differing = [difference for name in counts if (difference := _target_difference(data, name, gaps[name]))]
    details = {
        "count": int(frame.total(np.logical_or.reduce(list(gaps.values())))),
        "of": frame.size,
        "missing": counts,
        "as_level": [name for name in counts if frame.variables[name].levels],
        "differing": differing,
    }
    return [Finding("filled", list(counts), details)]


def _target_difference(data: Dataset, name: str, missing: Mask) -> dict[str, object] | None:
    frame, response, codes = data.frame, data.response, missing.astype(np.intp)
    if count_people(codes, 2, frame.persons, frame.weights).min() < SMALLEST_GROUP:
        return None
    y, sizes = response.outcomes[response.main_outcome], np.bincount(codes, frame.weights)
    weights = frame.fit_weights
    means, shown = (
        np.bincount(codes, weighted(each, weights)) / np.bincount(codes, weights) for each in (y, response.in_units(y))
    )
    difference, deviation = means[1] - means[0], standard_deviation(y, frame.weights)
    p_value = wald(difference, deviation * np.sqrt((1 / sizes).sum()), LARGE_SAMPLE).p_value
    if p_value is None or p_value >= DIFFERS_P_VALUE or abs(difference) < DIFFERS_DEVIATIONS * deviation:
        return None
    event = max(response.main_outcome, len(response.classes) == 2) if response.classes else None
    return {"column": name, "with_gap": float(shown[1]), "without": float(shown[0]), "event": event and int(event)}
