"""Numbers that only name things, under headings that do not say so, and names that name no one thing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from kaiki import Column, Data

from . import headings
from .sample import Sample

GLANCE = 20_000
# A serial fills this share of the numbers up to its last, and its runs are as a multiple of its values.
MIN_SERIALS, MIN_FILLED, MAX_RUNS = 30, 0.6, 1.2
MIN_CODE, MIN_CODES, MIN_DISTINCT = 100, 40, 0.9
# The median step as a share of the mean. Among the sorted values of an amount it is about 0.7.
MAX_USUAL_STEP = 0.3


def is_serial(column: Column, series: pd.Series[Any]) -> bool:
    """Whether it numbers many things from 1, and each has its rows together or the heading ends as a code's does."""
    heading = headings.words(column.name)
    if column.type != "number" or column.unit or headings.is_quantity(heading):
        return False
    values = series.iloc[:GLANCE].dropna().to_numpy()
    if not len(values) or values.min() != 1 or not MIN_SERIALS <= values.max() <= len(values):
        return False
    count, runs = len(pd.unique(values)), np.count_nonzero(np.diff(values)) + 1
    is_together = runs <= MAX_RUNS * count or headings.GLUED_CODE.search(heading) is not None
    return is_together and count >= max(MIN_SERIALS, MIN_FILLED * values.max())


def find_codes(sample: Sample, names: Sequence[str]) -> list[str]:
    """Codes of a classification: of one width, nearly all different, in the table's order, and bunched by chapter."""
    found = []
    for name in sample.numeric(names):
        values = sample.data.frame[name].to_numpy()
        is_amount = sample.data.columns[name].unit or headings.is_quantity(headings.words(name))
        if is_amount or not MIN_CODE <= values[0] < values[-1] < 10 ** (np.floor(np.log10(values[0])) + 1):
            continue
        steps = np.diff(values)
        is_sorted = (steps >= 0).all() and (steps > 0).mean() > MIN_DISTINCT
        if is_sorted and len(values) >= MIN_CODES and not (values % 1).any():
            # The tails of an amount have long steps too.
            middle = steps[len(steps) // 4 : -len(steps) // 4]
            found += [name] * bool(np.median(middle) < MAX_USUAL_STEP * middle.mean())
    return found


def is_shared_name(data: Data, name: str) -> bool:
    """Whether it is a given or family name, and a code shows that many people share each."""
    if not headings.PART_OF_NAME.search(headings.words(name)):
        return False
    codes = (data.frame[each] for each in data.columns if headings.INDIVIDUAL.search(headings.words(each)))
    return any(2 * data.frame[name].nunique() < code.nunique() < code.count() for code in codes)
