"""Columns that only say the target again: its logarithm, its bands, or parts that add or multiply up to it."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kaiki import Data

from ..numerics.arrays import Floats, Integers
from ..numerics.columns import level_codes

# With fewer rows or values than these, an exact match can be chance.
MIN_ROWS, MIN_VALUES, MIN_ROWS_PER_LEVEL = 20, 10, 5
SCREENED_ROWS = 2000


def restating_columns(data: Data, names: list[str], rows: Integers, target: NDArray[Any]) -> list[str]:
    """`target` has a number, or the code of a class, for each of the `rows`. A spread of rows is tried first."""
    if len(rows) < MIN_ROWS:
        return []
    found = names
    for step in dict.fromkeys([max(1, len(rows) // SCREENED_ROWS), 1]):
        table, y = data.frame[found].iloc[rows[::step]], target[::step]
        if target.dtype.kind == "i":
            found = [name for name in found if _names_the_classes(table[name], y)]
            continue
        numeric = [name for name in found if data.columns[name].type == "number"]
        singles = [name for name in numeric if _keeps_order(table[name].to_numpy(), y)]
        singles += [name for name in found if data.columns[name].type == "category" and _are_bands(table[name], y)]
        others = [name for name in numeric if name not in singles]
        found = singles + _parts(table[others], y)
    return [name for name in names if name in found]


def _keeps_order(x: Floats, y: Floats) -> bool:
    """Whether x is a function of y that only rises or only falls, rounding aside."""
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    order = np.argsort(y)
    steps, ties = np.diff(x[order]), np.diff(y[order]) == 0
    is_monotone = not steps[ties].any() and ((steps >= 0).all() or (steps <= 0).all())
    return bool(is_monotone and len(x) >= MIN_ROWS and np.count_nonzero(steps) >= MIN_VALUES)


def _are_bands(series: "pd.Series[str]", y: Floats) -> bool:
    """Whether the levels cut the target's range into adjoining pieces, as grades do. Far-apart groups are no bands."""
    ranges = _ranges_by_level(series, y)
    if not 1 < len(ranges) <= len(y) / MIN_ROWS_PER_LEVEL / 2:
        return False
    gaps = ranges[1:, 0] - ranges[:-1, 1]
    return bool(gaps.min() > 0 and gaps.max() <= np.median(ranges[:, 1] - ranges[:, 0]) / 4)


def _ranges_by_level(series: "pd.Series[str]", y: Floats) -> Floats:
    """The lowest and the highest target of each level, from the lowest level up."""
    codes, levels = level_codes(series)
    # The last place is for missing values.
    lows, highs = np.full(len(levels) + 1, np.inf), np.full(len(levels) + 1, -np.inf)
    np.minimum.at(lows, codes, y)
    np.maximum.at(highs, codes, y)
    return np.column_stack([lows, highs])[np.argsort(lows[:-1])]


def _names_the_classes(series: "pd.Series[str]", classes: Integers) -> bool:
    """Whether each level belongs to one class, and the levels are few enough for that to mean something."""
    if series.nunique() > min(2 * (int(classes.max()) + 1), len(classes) / MIN_ROWS_PER_LEVEL):
        return False
    codes = level_codes(series)[0]
    return bool(pd.Series(classes).groupby(codes).nunique().max() == 1)


def _parts(table: pd.DataFrame, y: Floats) -> list[str]:
    """The columns that give the target when added or subtracted, or else when multiplied or divided."""
    table = table.loc[:, table.notna().mean() > 0.9]
    complete = table.notna().all(axis=1).to_numpy()
    x, y = table.to_numpy(dtype=np.float64)[complete], y[complete]
    if x.shape[1] < 2 or len(y) < max(MIN_ROWS, 2 * x.shape[1]):
        return []
    if len(used := _signed_sum(x, y)):
        return list(table.columns[used])
    positive = np.flatnonzero((x > 0).all(axis=0))
    if len(positive) < 2 or y.min() <= 0:
        return []
    return list(table.columns[positive[_signed_sum(np.log(x[:, positive]), np.log(y))]])


def _signed_sum(x: Floats, y: Floats) -> Integers:
    scale = np.where(x.std(axis=0) > 0, x.std(axis=0), 1.0)
    signs = np.round(np.linalg.lstsq((x - x.mean(axis=0)) / scale, y - y.mean(), rcond=1e-10)[0] / scale)
    is_sum = np.abs(signs).max() == 1 and np.count_nonzero(signs) > 1 and (y - x @ signs).std() <= 1e-6 * y.std()
    return np.flatnonzero(signs) if is_sum else np.empty(0, dtype=int)
