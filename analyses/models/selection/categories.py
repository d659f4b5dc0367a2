"""A column of levels as a variable: its reference, its level for gaps, and what becomes of its rare levels."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from kaiki import SMALLEST_GROUP, Column, count_people, match_name

from ...numerics.arrays import Floats, Integers
from ...numerics.columns import MISSING_LEVEL, POOLED_LEVEL, level_codes
from ...options import Level
from ..frame.variables import POOLED_SHARE, RARE_BELOW, Variable

LEVELS_TO_SPARE, MINOR_SHARE, MINOR_CASES = 3, 0.2, 20
MIN_REPLICATES = 3


def first_large_level(counts: Integers) -> int:
    """The first level with enough rows to be a reference, or else the largest."""
    return int((counts >= min(RARE_BELOW, counts.max())).argmax())


def in_plain_order(series: pd.Series[Any], column: Column) -> pd.Series[Any]:
    """With its levels sorted as text, even where they have a natural order."""
    if not column.plain_order or not isinstance(series.dtype, pd.CategoricalDtype):
        return series
    rank = {level: position for position, level in enumerate(column.plain_order)}
    return series.cat.reorder_categories(sorted(series.cat.categories, key=lambda level: rank.get(level, len(rank))))


def as_category(
    series: pd.Series[Any], column: Column, reference: Level | None, weights: Floats | None, *, commonest: bool
) -> Variable:
    """Make a variable of levels. By default the reference is the first level, or else the `commonest`."""
    codes, levels = level_codes(series)
    counts = np.bincount(codes.astype(np.intp) + 1, weights, minlength=len(levels) + 1)[1:].astype(np.int64)
    shown = tuple(f"#{number + 1}" for number in range(len(levels))) if column.private else levels
    if (codes < 0).any():
        codes = np.where(codes < 0, len(levels), codes.astype(np.int32))
        levels, shown = (*levels, MISSING_LEVEL), (*shown, MISSING_LEVEL)
    if reference is None:
        base = int(counts.argmax()) if commonest else first_large_level(counts)
    else:
        names = shown if reference in shown else levels
        base = names.index(match_name(str(reference), names, "level"))
    aliases = dict(zip(levels, shown, strict=True)) if column.private else {}
    return Variable(
        column.name, column.name, codes, shown, shown[base], private=bool(aliases), aliases=aliases, weights=weights
    )


def rare_levels(variable: Variable) -> list[str]:
    """The levels with too few cases for a finding."""
    return [level for level, count in zip(variable.levels, variable.counts, strict=True) if count < RARE_BELOW]


def pool_rare_levels(
    variable: Variable, *, people: bool, persons: Integers | None, keep_small_pool: bool, most: int | None = None
) -> Variable:
    """Make the rare levels one. If even that is rare it needs company, unless `keep_small_pool`.

    A minor level joins it, so that no level which a page names holds rows of another kind. Failing that, it joins the
    commonest, which it changes least, and which the page then names together with it.
    """
    counts, levels = variable.counts, variable.levels
    if people:
        counts = count_people(variable.values, len(levels), persons, variable.weights)
        is_rare = counts < SMALLEST_GROUP
        in_pool = is_rare[variable.values].astype(np.intp)
        stands_alone = count_people(in_pool, 2, persons, variable.weights)[1] >= SMALLEST_GROUP
    else:
        is_rare = (
            (counts < RARE_BELOW) & (counts < POOLED_SHARE * counts.sum()) & (np.array(levels) != variable.reference)
        )
        if keep_small_pool and counts.max() < RARE_BELOW:
            # A trial of many varieties has only a few plots of each.
            is_rare &= counts < MIN_REPLICATES
        stands_alone = counts[is_rare].sum() >= RARE_BELOW or keep_small_pool
    if most and len(levels) > most:
        is_rare[np.argsort(-counts, kind="stable")[most:]] = True
        stands_alone = stands_alone or len(levels) >= most + RARE_BELOW
    others = [code for code in np.argsort(counts, kind="stable") if not is_rare[code]]
    if is_rare.any() and not stands_alone and len(others) >= LEVELS_TO_SPARE:
        smallest = others[0]
        if counts[smallest] <= min(MINOR_SHARE * counts.sum(), MINOR_CASES) and levels[smallest] != variable.reference:
            is_rare[smallest], stands_alone = True, True
    if not is_rare.any() or (stands_alone and is_rare.sum() == 1):
        return variable
    kept = [level for level, rare in zip(levels, is_rare, strict=True) if not rare]
    into = POOLED_LEVEL if stands_alone or not kept else levels[counts.argmax()]
    kept = list(dict.fromkeys([*kept, into]))
    renumbered = np.array([kept.index(level if level in kept else into) for level in levels], dtype=np.int32)
    return replace(
        variable,
        values=renumbered[variable.values],
        levels=tuple(kept),
        reference=variable.reference if variable.reference in kept else kept[0],
        pooled=tuple(level for level in levels if level not in kept),
        pooled_into=into,
    )
