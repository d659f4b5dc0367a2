"""A first or last row that no label marks as a total, but whose numbers add up the other rows."""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..typed import TypedColumn
from .labels import AVERAGE

FEWEST_ROWS = 4
NEIGHBOURS = 30


def sum_rows(columns: list[TypedColumn]) -> list[int]:
    """The position of the row that sums up the others, if one does."""
    count = len(columns[0].values)
    if count < FEWEST_ROWS:
        return []
    edges = ((count - 1, slice(None, -1)), (0, slice(1, None)))
    return next(([row] for row, others in edges if summarizes(columns, row, others)), [])


def measures(columns: list[TypedColumn]) -> list[Floats]:
    return [each.values for each in columns if each.type == "number" and not each.private]


def summarizes(columns: list[TypedColumn], row: int, others: slice) -> bool:
    filled = [(float(values[row]), values[others]) for values in measures(columns) if not np.isnan(values[row])]
    labels = [each.values for each in columns if each.type != "number" or each.private]
    if any(isinstance(label := values[row], str) and AVERAGE.fullmatch(label) for values in labels):
        return bool(filled) and all(is_mean(*pair) for pair in filled)
    # Rates do not add up, so most columns are enough. One alone could be chance, unless the row also lacks its label.
    lacks_label = any(pd.isna(values[row]) and not pd.isna(values[others][:NEIGHBOURS]).any() for values in labels)
    sums = sum(is_sum(*pair) for pair in filled)
    is_small = len(columns[0].values) < 2 * FEWEST_ROWS
    return sums * 2 > len(filled) and sums >= (1 if lacks_label else 3 if is_small else 2)


def is_sum(value: float, others: Floats) -> bool:
    # Looking at a few rows first saves adding up a long column.
    if value <= 0 or (others[:NEIGHBOURS] >= value).any():
        return False
    return bool(np.isclose(np.nansum(others), value, rtol=1e-9, atol=0))


def is_mean(value: float, others: Floats) -> bool:
    present = others[~np.isnan(others)]
    decimals = len(np.format_float_positional(value).partition(".")[2])
    return bool(len(present)) and bool(abs(present.mean() - value) <= max(0.5 * 10.0**-decimals, 1e-9 * abs(value)))
