"""Steps and values of a variable that a reader can picture."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from kaiki import SMALLEST_GROUP, Data

from ...numerics.arrays import Floats
from ...numerics.ranks import Ranked
from ...options import ModelOptions
from ..fits.averages import Changes
from ..frame.variables import RARE_BELOW, Variable

Kind = Literal["step", "days", "percent", "switch", "level", "range"]
LOG_STEP = 0.10
YEAR, MONTH, WEEK, DAY, HOUR = 365.25, 30.4375, 7.0, 1.0, 1 / 24
TIME_STEPS = (YEAR, MONTH, WEEK, DAY, HOUR)
GRID_POINTS, MAX_WHOLE_POINTS, MAX_SETTINGS = 25, 64, 20
TAIL_SHARE, DECILES = 0.02, 10
ROUNDED_WITHIN = 0.05


@dataclass(frozen=True)
class Step:
    """The change in a number that its comparison is for."""

    kind: Kind
    size: float
    """In the column's units, in days for a date, or as a share for a logged column."""

    @property
    def shift(self) -> float:
        """In the variable's values."""
        return float(np.log1p(self.size)) if self.kind == "percent" else self.size

    def ends(self, variable: Variable, start: float = -0.5) -> tuple[Changes, Changes]:
        """Every row takes the step around its own value, or from the lower to the higher of only two values."""
        if self.kind == "switch":
            return {variable.name: 0.0}, {variable.name: 1.0}
        if self.kind == "step" and variable.is_two_valued and not variable.is_constant:
            return {variable.name: variable.bounds[0]}, {variable.name: variable.bounds[1]}
        before = variable.values + start * self.shift
        return {variable.name: before}, {variable.name: before + self.shift}


def asked_steps(data: Data, options: ModelOptions) -> dict[str, float]:
    """The steps that the author chose, by their columns' exact names."""
    return {data.column(name).name: size for name, size in options.step.items()}


def step_for(variable: Variable) -> Step:
    """A step that suits the variable's spread."""
    low, high = variable.bounds
    if variable.origin is not None:
        return Step("days", next((unit for unit in (YEAR, MONTH, WEEK, DAY) if high - low >= 1.9 * unit), HOUR))
    if variable.logged:
        return Step("percent", LOG_STEP)
    if variable.is_two_valued:
        return Step("switch" if variable.is_switch else "step", float(f"{high - low:.12g}"))
    return Step("step", 1.0 if variable.is_trend and variable.is_whole else _round_step(variable))


def _round_step(variable: Variable) -> float:
    """A power of ten near the spread of the bulk of the values, and at least 1 for whole numbers."""
    lower, upper = variable.quartiles
    # A few wild values inflate the standard deviation, but not the distance between the quartiles.
    spread = min(variable.deviation, upper - lower or variable.deviation)
    step = float(f"1e{int(np.floor(np.log10(spread) + 0.2))}")
    return 1.0 if step < 1 and variable.is_whole else step


def rounded(variable: Variable, values: Floats) -> Floats:
    """To a tenth of the variable's step, but to no fewer than two digits if it is always positive."""
    if variable.origin is not None:
        return values if step_for(variable).size < DAY else np.round(values)
    if variable.logged:
        return np.log([float(f"{value:.2g}") for value in np.exp(values)])
    unit = np.full(len(values), _round_step(variable) / 10)
    if variable.bounds[0] > 0:
        unit = np.minimum(unit, 10 ** (np.floor(np.log10(values)) - 1))
    unit = np.maximum(unit, variable.is_whole)
    return np.array([float(f"{value:.12g}") for value in np.round(values / unit) * unit + 0.0])


def quantiles(variable: Variable, shares: list[float]) -> Floats:
    """Round values at these shares of the rows. None is so far out as to be one of the last few people's own."""
    values = variable.in_order
    margin = min(RARE_BELOW - 1, len(values) // 10)
    ranks = np.clip(np.round(np.array(shares) * (len(values) - 1)), margin, len(values) - 1 - margin)
    chosen = values[ranks.astype(int)]
    if (persons := variable.observed_persons) is not None:
        chosen = np.clip(chosen, *Ranked.of(variable.observed, persons=persons).reached_by(SMALLEST_GROUP))
    # Rounding must not leave the data, and the rank's own value will do where it would.
    near = rounded(variable, chosen)
    return np.where((near < values[0]) | (near > values[-1]), chosen, near)


def grid_for(variable: Variable) -> Floats:
    """Values across the bulk of the data, closer together where the rows are. A trend runs from end to end."""
    low, high = variable.bounds if variable.is_trend else quantiles(variable, [TAIL_SHARE, 1 - TAIL_SHARE])
    if low >= high:
        low, high = quantiles(variable, [0, 1])
    if variable.is_whole and not variable.logged and variable.origin is None and high - low < MAX_WHOLE_POINTS:
        inner = np.arange(low, high + 1)
    else:
        dense = quantiles(variable, np.linspace(0, 1, DECILES + 1).tolist())
        inner = np.append(rounded(variable, np.linspace(low, high, GRID_POINTS)), dense)
    if len(seen := pd.unique(variable.observed)) <= min(MAX_SETTINGS, len(variable.observed) / RARE_BELOW):
        # Between a few settings there are no rows, and a curve is free to swing.
        near = rounded(variable, seen)
        inner = np.where(np.isclose(near, seen, rtol=ROUNDED_WITHIN, atol=0), near, seen)
    return np.unique(np.append(inner[(inner > low) & (inner < high)], [low, high]))
