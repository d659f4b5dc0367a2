"""Which columns can be predictors, and the variables that each becomes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from kaiki import Column, Data

from ...numerics.arrays import Floats, Integers, Mask
from ...numerics.columns import days_since
from ...options import ModelOptions
from ...roles import Structure
from ..findings import Finding
from ..frame.seasons import season_variables
from ..frame.variables import RARE_BELOW, Variable, as_numbers
from ..gaps.filling import marking_gaps
from .categories import as_category, in_plain_order, pool_rare_levels

MOSTLY_MISSING = 0.5
MOSTLY_UNIQUE = 0.5
MAX_SEASON_LEVELS = 24


@dataclass(frozen=True)
class Handling:
    """How far a model adapts to its table. The defaults are those of a textbook regression on complete rows."""

    adapts: bool = False
    """Leave out restatements of the target, model the trend and the season, and take the commonest reference."""
    fill_gaps: bool = False
    pool_levels: bool = False
    required: tuple[str, ...] = ()
    """Columns that an option names, which are predictors whatever they look like."""


def take(series: pd.Series[Any], rows: Mask) -> pd.Series[Any]:
    """The chosen rows, with no copy if they are all."""
    return series if rows.all() else series[rows]


@dataclass(frozen=True, eq=False)
class ChosenRows:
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


def choose_columns(
    data: Data, options: ModelOptions, rows: ChosenRows, structure: Structure, handling: Handling
) -> tuple[list[str], list[Finding]]:
    """The predictors, and a finding for each column that is left out."""
    asked = {*options.features, *handling.required}
    groups, timeline = structure.groups, structure.timeline
    wanted = {groups.column} if groups and not groups.is_sample else set()
    if timeline and handling.adapts and (not options.features or not isinstance(options.time, bool)):
        wanted |= set(timeline.columns)
    names, findings = [], []
    for name in dict.fromkeys([*(options.features or data.columns), *handling.required, *sorted(wanted)]):
        if name == options.target or name in options.exclude:
            continue
        is_chosen = name in asked or name in wanted
        if not is_chosen and groups and name == groups.column:
            continue
        if not is_chosen and name in structure.other_units:
            reason: str | None = "identifier"
        else:
            reason = _reason_to_leave_out(
                data.columns[name], take(data.frame[name], rows.mask), rows, is_chosen, handling
            )
        if reason:
            findings.append(Finding(reason, [name]))
        else:
            names.append(name)
    if timeline and not names and not options.features:
        # A straight line through time is better than no model.
        names = [name for name in timeline.columns if name not in options.exclude]
        findings = [finding for finding in findings if finding.columns[0] not in names]
    codes = [name for name in names if name not in asked and data.columns[name].code_for in names]
    findings += [Finding("redundant", [name]) for name in codes]
    names = [name for name in names if name not in codes]
    # Of columns that determine one another the first is kept, and a comparison within groups must keep the groups.
    return sorted(names, key=lambda name: not (groups and groups.is_sample and name == groups.column)), findings


def _reason_to_leave_out(
    column: Column, values: pd.Series[Any], rows: ChosenRows, is_chosen: bool, handling: Handling
) -> str | None:
    if column.private == "few_people":
        return "few_people"
    filled, cases = rows.count(values.notna().to_numpy()), rows.count()
    gaps_are_a_level = handling.fill_gaps and column.type == "category" and filled >= RARE_BELOW
    if not filled or (not is_chosen and not gaps_are_a_level and 1 - filled / cases > MOSTLY_MISSING):
        return "mostly_missing"
    if not is_chosen:
        if column.private:
            return "free_text" if column.private == "free_text" else "identifier"
        if column.type == "date":
            return "date"
        # Prefectures or products with a row each name the rows; their terms would only repeat the target.
        if column.type == "category" and values.nunique() > max(MOSTLY_UNIQUE * filled, 2):
            return "identifier"
    # Found later, a constant with gaps would first have cost the other columns those rows.
    return "constant" if filled < cases and not gaps_are_a_level and values.nunique() == 1 else None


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
            variable = pool_rare_levels(variable, people=data.people, persons=rows.persons, keep_small_pool=is_linear)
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
