"""A column of the table as an array: codes for its levels, or days for its dates."""

from __future__ import annotations

from itertools import compress
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .arrays import Floats

MISSING_LEVEL, POOLED_LEVEL = "(missing)", "(other)"
# The first few rows refute most claims about a column, which saves reading the rest.
GLANCE = 100


def level_codes(series: pd.Series[Any]) -> tuple[NDArray[Any], tuple[str, ...]]:
    """Each value's index among the levels that occur, in sorted order. A missing value is -1."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, levels = cast(pd.Categorical, series.array).codes, series.dtype.categories.tolist()
        present = np.bincount(codes[codes >= 0], minlength=len(levels)) > 0
        renumbered = np.append(np.cumsum(present) - 1, -1).astype(codes.dtype)
        return renumbered[codes], tuple(map(str, compress(levels, present)))
    codes, uniques = pd.factorize(series, sort=True)
    names = [f"{value + 0.0:.15g}" for value in uniques] if series.dtype.kind == "f" else list(uniques.astype(str))
    # Numbers that differ only by rounding error have one name, and are one level.
    merged, distinct = pd.factorize(np.array(names, dtype=object))
    return np.append(merged, -1).astype(np.int32)[codes], tuple(distinct)


def days_since(series: pd.Series[Any], origin: pd.Timestamp) -> Floats:
    days: Floats = ((series - origin) / pd.Timedelta(days=1)).to_numpy(dtype=np.float64)
    return days
