"""One column of the table as a model sees it: numbers, or codes for levels."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from propcache import cached_property

from kaiki import InputError, TerminalMessages, written_option

from ...numerics.arrays import Floats, Integers, Mask, Rows, differ_by_rounding, standard_deviation
from ...numerics.columns import GLANCE

message = TerminalMessages(__file__)

Cases = Mapping[str, NDArray[Any]]
"""Rows to encode: each variable's values, by its name."""
Part = Literal["month", "weekday", "hour", "gap", "between"]

RARE_BELOW = 5
# In a very small table, a level of four rows is a large part of the data and stays itself.
POOLED_SHARE = 0.025
STRAY_SHARE = 0.1
# Beyond these sizes, squares and ratios leave the range of a float64.
LARGEST, SMALLEST = 1e60, 1e-60


@dataclass(frozen=True, eq=False)
class Variable:
    """The values of one predictor, with what the model knows about them."""

    name: str
    column: str
    """The table's column that it comes from. A date can give several variables."""
    values: NDArray[Any]
    """Numbers (after the logarithm, if any), or indexes into `levels`."""
    levels: tuple[str, ...] = ()
    reference: str | None = None
    pooled: tuple[str, ...] = ()
    """The rare levels that count as the level `pooled_into`."""
    pooled_into: str | None = None
    logged: bool = False
    origin: pd.Timestamp | None = None
    """For a date, the moment from which `values` count days."""
    part: Part | None = None
    """What it takes from its column, if that is not the value itself."""
    gaps: Mask | None = None
    """The rows whose number was missing, and has been filled in."""
    is_trend: bool = False
    is_season: bool = False
    private: bool = False
    aliases: Mapping[str, str] = field(default_factory=dict)
    """For a private column, the anonymous name that each level goes by."""
    weights: Floats | None = None
    """The frame's, which its statistics allow for."""
    persons: Integers | None = None
    """The frame's, so that no range of it reaches one person's own values."""

    @cached_property
    def bounds(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    @cached_property
    def mean(self) -> float:
        return float(self.values.mean() if self.weights is None else np.average(self.values, weights=self.weights))

    @cached_property
    def deviation(self) -> float:
        return 0.0 if self.is_constant else standard_deviation(self.values, self.weights)

    @cached_property
    def quartiles(self) -> tuple[float, float]:
        """The lower and the upper one."""
        if self.weights is not None:
            lower, upper = np.quantile(self.values, [0.25, 0.75], weights=self.weights, method="inverted_cdf")
            return float(lower), float(upper)
        ordered, quarter = np.sort(self.values), len(self.values) // 4
        return float(ordered[quarter]), float(ordered[-1 - quarter])

    @cached_property
    def counts(self) -> Integers:
        return np.bincount(self.values, self.weights, minlength=len(self.levels)).astype(np.int64)

    @cached_property
    def is_two_valued(self) -> bool:
        """Whether it takes its lowest or its highest value in all rows, or in all but a few."""
        low, high = self.bounds
        if np.count_nonzero((self.observed[:GLANCE] > low) & (self.observed[:GLANCE] < high)) > GLANCE / 2:
            return False
        at_ends = [int(np.count_nonzero(self.observed == end)) for end in (low, high)]
        others = len(self.observed) - sum(at_ends)
        return bool(others <= min(STRAY_SHARE * len(self.observed), min(at_ends)))

    @cached_property
    def is_whole(self) -> bool:
        return all((part == np.round(part)).all() for part in (self.values[:GLANCE], self.observed))

    @cached_property
    def observed(self) -> NDArray[Any]:
        return self.values if self.gaps is None else self.values[~self.gaps]

    @cached_property
    def in_order(self) -> NDArray[Any]:
        """The observed values, sorted."""
        return np.sort(self.observed)

    @property
    def observed_persons(self) -> Integers | None:
        return self.persons if self.gaps is None or self.persons is None else self.persons[~self.gaps]

    @property
    def is_switch(self) -> bool:
        return not self.levels and not self.logged and self.bounds == (0, 1) and self.is_two_valued

    @property
    def is_constant(self) -> bool:
        return differ_by_rounding(*self.bounds)

    @property
    def can_bend(self) -> bool:
        return not self.levels and not self.is_two_valued

    @property
    def coded(self) -> tuple[int, ...]:
        """The levels that get a 0/1 column: all but the reference."""
        return tuple(code for code, level in enumerate(self.levels) if level != self.reference)

    def take(self, rows: Rows, weights: Floats | None) -> Variable:
        """The same variable in these rows, which have these weights."""
        gaps = None if self.gaps is None else self.gaps[rows]
        persons = None if self.persons is None else self.persons[rows]
        return replace(self, values=self.values[rows], gaps=gaps, weights=weights, persons=persons)

    def in_units(self, values: Floats | float) -> Floats:
        """Its values as the table has them, with the logarithm undone."""
        return np.asarray(np.exp(values) if self.logged else values, dtype=np.float64)


def as_numbers(series: pd.Series[Any], logged: bool) -> Floats:
    """Convert a column to numbers, or to their logarithms. A missing value is NaN."""
    values: Floats = series.to_numpy(dtype=np.float64)
    if logged:
        if count := int((values <= 0).sum()):
            option = written_option("log", [series.name])
            raise InputError(message("log_of_zero", column=series.name, count=count, option=option))
        return np.log(values)
    size = max(np.fmax.reduce(values), -np.fmin.reduce(values))
    if size > LARGEST or 0 < size < SMALLEST:
        key, option = "too_large" if size > 1 else "too_small", written_option("exclude", [series.name])
        raise InputError(message(key, column=series.name, low=f"{SMALLEST:g}", high=f"{LARGEST:g}", option=option))
    return values
