"""A table's columns as arrays."""

import numpy as np

from kaiki import SMALLEST_GROUP, Data

from ..numerics.arrays import Floats


def numbers(data: Data, name: str) -> Floats:
    values: Floats = data.frame[name].to_numpy(dtype=np.float64)
    return values


def present_values(values: Floats) -> Floats:
    missing = np.isnan(values)
    return values[~missing] if missing.any() else values


def sorted_values(values: Floats) -> Floats:
    """Without the missing ones. Sorted, the values give the same sums whatever the order of the rows."""
    ordered = np.sort(values)
    return ordered[: np.searchsorted(ordered, np.nan)]


def smallest_group(data: Data) -> int:
    """The fewest rows that a published figure may describe."""
    return SMALLEST_GROUP if data.people else 1
