"""Columns that name a unit which was measured repeatedly: a person, a firm, a school or a country."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from kaiki import Column, Data

from ..numerics.arrays import Floats, Integers, Mask, correlation
from . import headings
from .codes import is_headed_as_code, is_serial, is_shared_name, keys_a_column
from .groups import MIN_GROUPS, Groups

MAX_ORDINARY_LEVELS = 60
MIN_REPEATED_SHARE = 0.5
# In standard errors.
TREND_EVIDENCE = 3.5
GLANCE = 20_000
FINE_ROWS = 5
# A level with more of the rows is a common kind, such as a diagnosis, and no unit.
MAX_UNIT_SHARE = 0.15
MIN_COUNTED = 0.9


def repeated_units(
    data: Data, rows: Mask, y: Floats, clocks: Sequence[Integers], ignored: Sequence[str]
) -> list[Groups]:
    """Every column that names repeated units. `clocks` are the times or occasions that a panel could run over."""
    found, described = [], [*data.names("number"), *data.names("category")]
    for name, column in data.columns.items():
        if name in ignored:
            continue
        if keys_a_column(data, name, described):
            found.append(Groups.of(data.frame[name][rows]))
            continue
        is_fine = _is_fine(column, data.frame[name], rows)
        is_numbered = is_serial(column, data.frame[name], rows, y) or is_headed_as_code(column, data.frame[name])
        if not (is_fine or is_numbered or _could_name_units(column, bool(clocks))):
            continue
        series = data.frame[name][rows]
        glance = series.iloc[:: max(1, len(series) // GLANCE)].dropna()
        has_fractions = column.type == "number" and bool((glance % 1).any())
        if has_fractions and not (
            headings.ORGANIZATION.search(headings.words(name)) and FINE_ROWS * glance.nunique() < len(glance)
        ):
            continue
        if glance.is_unique and series.iloc[:GLANCE].dropna().is_unique:
            continue
        groups = Groups.of(series)
        repeated = (np.bincount(groups.codes)[groups.codes] > 1).mean()
        if groups.count < 2 or repeated < MIN_REPEATED_SHARE:
            continue
        if has_fractions:
            # Under "child" they may be heights, whose link with anything is smooth.
            found += [groups] * (groups.is_sample and groups.are_jagged(y))
            continue
        if _are_replicates(data, rows, groups):
            found.append(replace(groups, is_sample=True))
            continue
        is_named = _could_name_units(column, bool(clocks)) and _names_units(data, rows, groups, y, clocks)
        is_named = is_named or (is_numbered and groups.are_jagged(y))
        is_fine = is_fine and np.bincount(groups.codes).max() <= MAX_UNIT_SHARE * len(series)
        if is_named or (is_fine and groups.is_sample and _has_own_columns(data, rows, groups)):
            found.append(groups)
    counters = [each for each in found if any(_counts_within(each, outer) for outer in found)]
    return [each for each in found if each not in counters and not is_shared_name(data, each.column)]


def _counts_within(counter: Groups, units: Groups) -> bool:
    """Whether it runs from the first to each unit's last row, as the number of a household's purchase does."""
    sizes = np.bincount(units.codes)
    if units.is_balanced or sizes.max() != counter.count:
        return False
    return bool((np.bincount(units.codes, counter.codes) == sizes * (sizes - 1) / 2).mean() >= MIN_COUNTED)


def _is_fine(column: Column, series: pd.Series[Any], rows: Mask) -> bool:
    """Whether a category's levels are too small to be told. As a predictor it would only hide what describes them."""
    is_plain = column.type == "category" and not column.ordered and not column.private
    return is_plain and rows.sum() < FINE_ROWS * len(series.cat.categories)


def _are_replicates(data: Data, rows: Mask, groups: Groups) -> bool:
    """Whether a few numbered units of one size each had one treatment. Terms of their own would swallow its link."""
    is_few = MIN_GROUPS // 2 <= groups.count < MIN_GROUPS and groups.is_balanced
    if not (is_few and data.columns[groups.column].type == "number" and headings.names_a_unit(groups.column)):
        return False
    return groups.lie_in_a_category(data, rows)


def _could_name_units(column: Column, has_clock: bool) -> bool:
    heading = headings.words(column.name)
    if column.type == "date" or column.private == "free_text" or (column.ordered and column.type == "category"):
        return column.type == "category" and headings.INDIVIDUAL.search(heading) is not None
    if column.type == "number" and not column.private and (column.unit or headings.ABOUT_A_UNIT.search(heading)):
        return False
    is_named = headings.names_a_unit(column.name)
    return bool(is_named or column.private or (has_clock and not headings.MEASURE.search(heading)))


def _names_units(data: Data, rows: Mask, groups: Groups, y: Floats, clocks: Sequence[Integers]) -> bool:
    """A heading is enough for a code that is plainly one. Anything else needs the rows to bear it out."""
    column, heading = data.columns[groups.column], headings.words(groups.column)
    cells = {groups.rows_in_each_cell(ticks) for ticks in clocks} - {0}
    is_code = column.type == "number"
    is_individual = headings.INDIVIDUAL.search(heading) is not None
    is_organization = headings.ORGANIZATION.search(heading) is not None
    is_plain_code = headings.CODE.search(heading) or cells
    if is_code and not is_plain_code and _is_amount(data.frame[groups.column][rows], y):
        return False
    if not groups.is_sample:
        # A few levels of text are a category already. A few codes must not become a slope.
        is_unit = is_individual or (is_organization and bool(column.private or cells))
        is_hidden = is_code or column.private is not None
        # Gaps add a group each, and a code of three values with many gaps is an answer.
        is_laid_out = bool(cells) or (is_individual and groups.is_balanced)
        return is_unit and is_hidden and 2 < groups.count < 2 * MIN_GROUPS and (is_laid_out or groups.are_alike(y))
    if is_individual:
        return bool(is_code or column.private or cells or groups.are_alike(y) or _has_own_columns(data, rows, groups))
    if is_organization:
        return bool(is_code or cells) or groups.are_alike(y) or _has_own_columns(data, rows, groups)
    if headings.PLACE.search(heading):
        return bool(cells) or ((is_code or groups.count > MAX_ORDINARY_LEVELS) and groups.are_alike(y))
    if column.private:
        # Low shirt numbers go to the better players of every team, which makes no number a player.
        return 1 in cells or groups.are_alike(y, beyond_a_curve=is_code)
    if not is_code or 1 not in cells:
        return 1 in cells
    # Growth would hide that a unit is ahead at every time.
    ticks = next(ticks for ticks in clocks if groups.rows_in_each_cell(ticks) == 1)
    return groups.are_alike(pd.Series(y).groupby(ticks).rank(pct=True).to_numpy(), beyond_a_curve=True)


def _is_amount(series: pd.Series[Any], y: Floats) -> bool:
    """Whether whole numbers count something, as under "school" they may count years of it."""
    known = series.notna().to_numpy()
    groups, y = Groups.of(series[known]), y[known]
    # Under "family", the commonest of the numbers 1 to 14 is a size, and no one family.
    if groups.heap_up or (groups.thin_out and np.bincount(groups.codes).max() > MAX_UNIT_SHARE * len(y)):
        return True
    # Many units may have been numbered in order of their results, but a few steps that climb are a scale.
    if groups.is_sample and (groups.is_balanced or groups.are_alike(y, beyond_a_curve=True)):
        return False
    return groups.thin_out or _follows_the_numbers(groups, y)


def _follows_the_numbers(groups: Groups, y: Floats) -> bool:
    """Whether the groups' mean targets rise or fall with their numbers."""
    means = np.bincount(groups.codes, y) / np.bincount(groups.codes)
    closeness = min(abs(correlation(np.arange(groups.count, dtype=float), means)), 0.999)
    return bool(np.arctanh(closeness) * np.sqrt(max(groups.count - 3, 0)) > TREND_EVIDENCE)


def _has_own_columns(data: Data, rows: Mask, groups: Groups) -> bool:
    """Whether another column describes whole groups, as a treatment given to whole schools does."""
    for name, column in data.columns.items():
        if name != groups.column and not column.private and column.code_for != groups.column:
            codes, levels = pd.factorize(data.frame[name][rows])
            if (
                len(levels) > 1
                and (column.type == "number" or len(levels) < groups.count)
                and groups.lies_within(codes)
            ):
                return True
    return False
