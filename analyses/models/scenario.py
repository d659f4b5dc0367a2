"""A model cut down to what a what-if panel needs: a typical case, and how the strongest columns change it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .design import Design, Predictor

MAX_INPUTS = 8
MAX_INPUT_TERMS = 70


@dataclass(frozen=True)
class Input:
    column: str
    start: int
    """The position of its first term among the scenario's weights."""
    typical: float
    """In the data's units, or the index of the commonest level."""
    low: float
    high: float
    logged: bool
    whole: bool
    in_days: bool
    levels: tuple[str, ...]
    coded: tuple[int, ...]

    def offsets(self, value: float) -> list[float]:
        """How far each of its terms moves when the value replaces the typical one."""
        if self.levels:
            return [float(code == value) - float(code == self.typical) for code in self.coded]
        return [float(np.log(value / self.typical)) if self.logged else value - self.typical]


@dataclass(frozen=True)
class Scenario:
    inputs: list[Input]
    fixed: int
    """How many more columns stay at their typical values."""
    weights: Floats
    """One row for each output: the typical case's linear predictor, then the slope of each input's terms."""
    covariance: Floats | None

    def vary(self, varied: Input, values: Sequence[float]) -> Floats:
        """The cases in which one input takes these values, as rows to multiply the weights by."""
        cases = np.zeros((len(values), self.weights.shape[1]))
        cases[:, 0] = 1
        offsets = np.array([varied.offsets(value) for value in values])
        cases[:, varied.start : varied.start + offsets.shape[1]] = offsets
        return cases


def make_scenario(design: Design, scaled: Floats, ranked: Sequence[str], root: Floats | None = None) -> Scenario:
    """`scaled` has a row of coefficients for each output, and `root` is a square root of their covariance."""
    typical_row = np.ones(len(design.terms))
    inputs: list[Input] = []
    indexes: list[int] = []
    rank = {name: position for position, name in enumerate(ranked)}
    for predictor in sorted(design.predictors, key=lambda predictor: rank.get(predictor.name, len(rank))):
        span, made = design.spans[predictor.name], _input(predictor, len(indexes) + 1)
        if predictor.levels:
            typical_row[span] = [code == made.typical for code in predictor.coded]
        else:
            typical_row[span] = np.log(made.typical) if predictor.logged else made.typical
        if not predictor.private and len(inputs) < MAX_INPUTS and len(indexes) + predictor.width <= MAX_INPUT_TERMS:
            inputs.append(made)
            indexes += range(span.start, span.stop)
    basis = np.vstack([typical_row - design.centre, np.eye(len(design.terms))[indexes]]) / design.scale
    covariance = None if root is None else (basis @ root) @ (basis @ root).T
    return Scenario(inputs, len(design.predictors) - len(inputs), scaled @ basis.T, covariance)


def _input(predictor: Predictor, start: int) -> Input:
    (low, high), mean = predictor.bounds, float(predictor.values.mean())
    whole = not predictor.logged and predictor.is_whole
    if predictor.levels:
        typical = float(predictor.counts.argmax())
    else:
        if predictor.logged:
            low, high, mean = (float(f"{np.exp(value):.12g}") for value in (low, high, mean))
        span = min(high - low, mean) if predictor.logged else high - low
        decimals = 2 - int(np.floor(np.log10(span or mean)))
        typical = float(round(mean, min(decimals, 0) if whole else decimals))
        if predictor.is_two_valued and not predictor.logged:
            typical = high if mean > (low + high) / 2 else low
    name, logged, in_days = predictor.name, predictor.logged, predictor.in_days
    return Input(name, start, typical, low, high, logged, whole, in_days, predictor.levels, predictor.coded)
