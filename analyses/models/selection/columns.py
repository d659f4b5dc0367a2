"""The variables that each predictor becomes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from msgspec import Struct

from kaiki import Data

from ...numerics.arrays import Floats, Integers, Mask
from ...numerics.columns import days_since
from ...options import ModelOptions
from ...roles import Structure
from ..frame.seasons import season_variables
from ..frame.variables import Variable, as_numbers
from ..gaps.filling import marking_gaps
from .categories import as_category, in_plain_order, pool_rare_levels

MAX_SEASON_LEVELS = 24


@dataclass(frozen=True)
class Handling:
    """How far a model adapts to its table. The defaults are those of a textbook regression on complete rows."""

    adapts: bool = False
    """Give the columns their roles, model the trend and the season, and take the commonest reference."""
    fill_gaps: bool = False
    pool_levels: bool = False
    most_levels: int | None = None
    """The levels past so many of the commonest count as rare."""
    required: tuple[str, ...] = ()
    """Columns that an option names, which are predictors whatever they look like."""
    seeks_treatment: bool = False


def take(series: pd.Series[Any], rows: Mask) -> pd.Series[Any]:
    """The chosen rows, with no copy if they are all."""
    return series if rows.all() else series[rows]


class ChosenRows(Struct, frozen=True, eq=False):
    """Some rows of a table, with how many cases each counts and whose it is."""

    mask: Mask
    weights: Floats | None
    persons: Integers | None

    @classmethod
    def of(cls, data: Data, mask: Mask, counts: Floats | None) -> ChosenRows:
        """`counts` has a weight for every row of the table, if it is one of counts."""
        persons = None if data.persons is None else data.persons.to_numpy()[mask]
        return cls(mask, None if counts is None else counts[mask], persons)

    def count(self, among: Mask | None = None) -> int:
        """The cases in these rows, or in some among them."""
        if self.weights is None:
            return int(np.count_nonzero(self.mask if among is None else among))
        return int(self.weights.sum() if among is None else self.weights @ among)


def make_variables(
    data: Data,
    name: str,
    rows: ChosenRows,
    options: ModelOptions,
    structure: Structure,
    handling: Handling,
    is_linear: bool,
) -> list[Variable]:
    """The column's own variable, followed by any that are derived from it."""
    series, column = take(data.frame[name], rows.mask), data.columns[name]
    clock = structure.timeline.columns if structure.timeline and handling.adapts else ()
    is_group = structure.groups is not None and name == structure.groups.column
    is_season = name in clock[1:] and 1 < series.nunique() <= min(MAX_SEASON_LEVELS, len(series) / 2)
    if column.type not in ("number", "date") or name in options.categorical or is_group or is_season:
        is_ordered = column.ordered or column.type in ("number", "date")
        series = series if handling.adapts else in_plain_order(series, column)
        variable = as_category(
            series, column, options.reference.get(name), rows.weights, commonest=handling.adapts and not is_ordered
        )
        is_named = not (column.private or (is_group and structure.groups and structure.groups.is_sample))
        if (data.people and is_named) or (handling.pool_levels and not is_group and not is_season):
            # Least squares fits a lone row by its own term. With any other fit, or for a person, that would not do.
            variable = pool_rare_levels(
                variable, people=data.people, persons=rows.persons, keep_small_pool=is_linear, most=handling.most_levels
            )
        return [replace(variable, is_season=name in clock[1:])]
    variable = Variable(
        name,
        name,
        np.empty(0),
        is_trend=clock[:1] == (name,),
        private=column.private is not None,
        weights=rows.weights,
        persons=rows.persons,
    )
    if column.type == "number":
        return marking_gaps(
            replace(variable, values=as_numbers(series, name in options.log), logged=name in options.log)
        )
    variable = replace(variable, values=days_since(series, series.min()), origin=series.min())
    return marking_gaps(variable) + (
        [replace(each, weights=rows.weights) for each in season_variables(series)] if variable.is_trend else []
    )
