"""Numbers that only name things, under headings that do not say so, and names that name no one thing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from kaiki import Column, Data

from ..numerics.arrays import Floats, Mask
from . import headings
from .groups import Groups
from .sample import Sample
from .timeline import FIRST_YEAR

GLANCE = 20_000
# A serial fills this share of the numbers up to its last, and its runs are as a multiple of its values.
MIN_SERIALS, MIN_FILLED, MAX_RUNS = 30, 0.6, 1.2
MIN_NAMED, MIN_LONG_CODE = 20, 10_000
MIN_KEYED = 0.9
# Values in no order turn at two keys of three.
MIN_KEYS, MIN_TURNS, TURNING_SHARE = 10, 5, 0.25
# With more full names than this for each given or family one, that alone names nobody.
MAX_BEARERS = 1.2
MIN_CODE, MIN_CODES, MIN_DISTINCT = 100, 40, 0.9
# The median step as a share of the mean. Among the sorted values of an amount it is about 0.7.
MAX_USUAL_STEP = 0.3
MIN_BREAK = 20


def is_headed_as_code(column: Column, series: pd.Series[Any]) -> bool:
    """Whether it has many whole numbers under a heading such as schid, or in rising order under one such as school."""
    heading = headings.words(column.name)
    is_code = headings.SURE_CODE.search(heading) and not headings.WORD_IN_ID.search(heading)
    is_glued = headings.GLUED_CODE.search(heading) and not headings.WORD_IN_ID.search(heading)
    if not (_may_be_code(column) and (is_code or is_glued or headings.names_a_unit(column.name))):
        return False
    values = series.iloc[:GLANCE].dropna()
    # "Num" may also end the heading of a count, but no count has five digits in every row and hardly varies.
    is_code = is_code or (is_glued and values.min() >= MIN_LONG_CODE and values.max() < 2 * values.min())
    is_many = values.nunique() >= MIN_NAMED and values.min() > 0 and not (values % 1).any()
    return bool(is_many and (is_code or (headings.names_a_unit(column.name) and values.is_monotonic_increasing)))


def _may_be_code(column: Column) -> bool:
    return column.type == "number" and not column.unit and not headings.is_quantity(headings.words(column.name))


def is_serial(column: Column, series: pd.Series[Any], rows: Mask, y: Floats) -> bool:
    """Whether it numbers many things from 1. `y` is the target in the `rows`.

    Each has its rows together, or the heading ends as a code's does, or neighbouring numbers have nothing in common.
    """
    if not _may_be_code(column):
        return False
    values = series.iloc[:GLANCE].dropna().to_numpy()
    if not len(values) or values.min() != 1 or not MIN_SERIALS <= values.max() <= len(values):
        return False
    count, runs = len(pd.unique(values)), np.count_nonzero(np.diff(values)) + 1
    if count < max(MIN_SERIALS, MIN_FILLED * values.max()):
        return False
    if runs <= MAX_RUNS * count or headings.GLUED_CODE.search(headings.words(column.name)):
        return True
    known = series[rows].notna().to_numpy()
    return bool(known.any()) and Groups.of(series[rows][known]).are_unordered(y[known])


def keys_a_column(data: Data, name: str, others: Iterable[str]) -> bool:
    """Whether it numbers things from 1, and each has its own value of another column, in no order.

    So each earthquake has its magnitude. A function of an amount, or its bands, would follow the numbers.
    """
    if not _may_be_code(data.columns[name]):
        return False
    values = data.frame[name].to_numpy()[:GLANCE]
    known = ~np.isnan(values)
    if known.mean() < MIN_KEYED:
        return False
    values = values[known]
    if values.min() != 1 or not MIN_KEYS <= values.max() <= len(values) / 2 or (values % 1).any():
        return False
    keys, firsts, codes = np.unique(values, return_index=True, return_inverse=True)
    if len(keys) < max(MIN_KEYS, MIN_FILLED * keys[-1]):
        return False
    for other in others:
        series, is_number = data.frame[other].iloc[:GLANCE], data.columns[other].type == "number"
        own = np.nan_to_num((series if is_number else series.cat.codes).to_numpy()[known])
        if np.array_equal(own[firsts][codes], own):
            steps = np.sign(np.diff(own[firsts]))
            steps = steps[steps != 0]
            # A category's levels have no order, so they must come back.
            turns = np.count_nonzero(np.diff(steps)) if is_number else len(steps) - len(np.unique(own))
            if turns >= max(MIN_TURNS, TURNING_SHARE * len(keys)):
                return True
    return False


def find_codes(sample: Sample, names: Sequence[str]) -> list[str]:
    """Numbers that only tell things apart. A few districts or strata are a category instead."""
    names = [name for name in names if not (name in sample.codes and headings.LABEL.fullmatch(headings.words(name)))]
    columns = ((sample.data.columns[name], sample.data.frame[name]) for name in sample.numeric(names))
    return [each[0].name for each in columns if is_headed_as_code(*each) or _is_classification(*each)]


def _is_classification(column: Column, series: pd.Series[Any]) -> bool:
    """Whether its codes are of one width, nearly all different, in the table's order, and bunched by chapter."""
    values = series.to_numpy()
    if not (_may_be_code(column) and MIN_CODE <= values[0] < values[-1] < 10 ** (np.floor(np.log10(values[0])) + 1)):
        return False
    steps = np.diff(values)
    if len(values) < MIN_CODES or not ((steps >= 0).all() and (steps > 0).mean() > MIN_DISTINCT) or (values % 1).any():
        return False
    # The tails of an amount have long steps too.
    middle = steps[len(steps) // 4 : -len(steps) // 4]
    # Numbers that were handed out one by one have no room for a smaller step. Years with a break look the same.
    is_counted_off = steps.min() == np.median(steps) == 1 and middle.max() >= MIN_BREAK and values[-1] < FIRST_YEAR
    return bool(is_counted_off or np.median(middle) < MAX_USUAL_STEP * middle.mean())


def is_shared_name(data: Data, name: str) -> bool:
    """Whether it is a given or family name, and a code or the rest of the name shows that people share it."""
    if not headings.PART_OF_NAME.search(headings.words(name)):
        return False
    others = [each for each in data.columns if each != name and headings.PART_OF_NAME.search(headings.words(each))]
    full_names = data.frame.groupby([name, *others], observed=True).ngroups
    # Where the full names repeat too, groups that join a few people are better than none.
    if full_names > max(MAX_BEARERS * data.frame[name].nunique(), len(data.frame) / 2):
        return True
    codes = (data.frame[each] for each in data.columns if headings.INDIVIDUAL.search(headings.words(each)))
    return any(2 * data.frame[name].nunique() < code.nunique() < code.count() for code in codes)
