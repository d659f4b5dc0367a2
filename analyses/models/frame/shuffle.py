"""A seeded order of the rows that depends on their values alone, and so is the same for every model of a table."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kaiki import Data

from ...numerics.arrays import Floats, Integers, Mask
from ...numerics.columns import days_since


def shuffled_order(data: Data, rows: Mask, y: NDArray[Any], groups: Integers | None, seed: int) -> Integers:
    """Shuffle the chosen rows, whatever their order in the table, the order of its columns, their names or units.

    The rows are first sorted by the target `y`, and where that ties by a blend of every column that may be shown.
    """
    steps = np.diff(np.sort(y))
    key = y.astype(np.float64)
    if not steps.all():
        shown = [name for name, column in data.columns.items() if not column.private]
        columns = [data.frame[name] if rows.all() else data.frame[name][rows] for name in sorted(shown)]
        columns += (
            [] if groups is None else [pd.Series(pd.Categorical.from_codes(groups, pd.RangeIndex(groups.max() + 1)))]
        )
        generator, blend = np.random.default_rng(0), np.zeros(len(y))
        for series in sorted(columns, key=_place_of_mean):
            scaled = _scaled(series)
            scaled *= generator.uniform(0.5, 1)
            blend += scaled
        key = (key - key.min()) / steps[steps > 0].min() + blend / (len(columns) + 1)
    order = np.argsort(key)
    np.random.default_rng(seed).shuffle(order)
    return order


def _place_of_mean(series: pd.Series[Any]) -> float:
    """Where the column's mean lies in its range, which orders the columns without their names."""
    if series.dtype.kind != "f":
        return round(float(_scaled(series).mean()), 6)
    values = series.to_numpy()
    low, high, mean = np.fmin.reduce(values), np.fmax.reduce(values), values.mean()
    return round(float(((series.mean() if np.isnan(mean) else mean) - low) / (high - low)), 6) if low < high else 0.0


def _scaled(series: pd.Series[Any]) -> Floats:
    """The column as numbers from 0 to 1 that differ where its values do."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        return _random_values(len(series.dtype.categories) + 1).take(cast(pd.Categorical, series.array).codes)
    values = series.to_numpy() if series.dtype.kind == "f" else days_since(series, series.min())
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if not low < high:
        return np.zeros(len(values))
    scaled: Floats = values - low
    scaled /= high - low
    return np.fmax(scaled, 0, out=scaled)


@lru_cache(maxsize=64)
def _random_values(count: int) -> Floats:
    return np.random.default_rng(0).random(count)
