"""Which columns any model can use, before their links with one another are looked at."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from kaiki import SMALLEST_GROUP, Column, Data

from ..numerics.arrays import Floats, Mask
from ..options import ModelOptions
from .contests import contest_columns
from .role import Role
from .structure import Structure

MOSTLY_MISSING = 0.5
MOSTLY_UNIQUE = 0.5


def usable_columns(
    data: Data,
    rows: Mask,
    options: ModelOptions,
    structure: Structure,
    required: Sequence[str] = (),
    *,
    weights: Floats | None = None,
    fits_time: bool = False,
    fills_gaps: bool = False,
) -> tuple[list[str], list[Role]]:
    """The columns, and the role of each that is left out. Those `required` are used whatever they look like."""
    asked = {*options.features, *required}
    groups, timeline = structure.groups, structure.timeline
    wanted = {groups.column} if groups and not groups.is_sample else set()
    if timeline and fits_time and (not options.features or not isinstance(options.time, bool)):
        wanted |= set(timeline.columns)
    if structure.trend and fits_time and not options.features:
        wanted.add(structure.trend)
    names, unused = [], []
    for name in dict.fromkeys([*(options.features or data.columns), *required, *sorted(wanted)]):
        is_chosen = name in asked or name in wanted
        if name == options.target or name in options.exclude or (not is_chosen and groups and name == groups.column):
            continue
        if not is_chosen and name in structure.other_units:
            reason: str | None = "identifier"
        else:
            values = data.frame[name] if rows.all() else data.frame[name][rows]
            reason = _reason_to_leave_out(data.columns[name], values, weights, is_chosen, fills_gaps)
        if reason:
            unused.append(Role(name, "unused", reason))
        else:
            names.append(name)
    if timeline and not names and not options.features:
        # A straight line through time is better than no model.
        names = [name for name in timeline.columns if name not in options.exclude]
        unused = [role for role in unused if role.column not in names]
    shared = contest_columns(data, rows, options.target, sorted({*names} - asked)) if weights is None else []
    unused += [Role(name, "unused", "contest") for name in names if name in shared]
    names = [name for name in names if name not in shared]
    codes = [name for name in names if name not in asked and data.columns[name].code_for in names]
    # Of columns that determine one another the first is kept, and a comparison within groups must keep the groups.
    names.sort(key=lambda name: not (groups and groups.is_sample and name == groups.column))
    return [name for name in names if name not in codes], unused + [Role(name, "unused", "redundant") for name in codes]


def _reason_to_leave_out(
    column: Column, values: pd.Series[Any], weights: Floats | None, is_chosen: bool, fills_gaps: bool
) -> str | None:
    if column.private == "few_people":
        return "few_people"
    filled, cases = (values.count(), len(values)) if weights is None else (weights @ values.notna(), weights.sum())
    gaps_are_a_level = fills_gaps and column.type == "category" and filled >= SMALLEST_GROUP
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
