"""Pairs of columns that say the same thing, one in codes and the other in names."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..cells.headings import heading_says
from ..typed import TypedColumn

CODE = re.compile(r"[A-Za-z]{0,3}[-_]?\d[-\w.]*|[A-Z]{1,3}", re.ASCII)
ROWS_TRIED_FIRST = 200


def name_columns(columns: Mapping[str, TypedColumn]) -> dict[str, str]:
    """For each column of codes, the column whose names correspond to them one to one."""
    shown = {name: column for name, column in columns.items() if not column.private}
    worded = [name for name, column in shown.items() if column.type == "category" and not holds_codes(name, column)]
    pairs = {}
    for name, column in shown.items():
        for other in worded:
            is_candidate = name not in worded and (column.type == "category" or may_number(name, column, other))
            if is_candidate and name not in pairs and correspond(column, shown[other]):
                pairs[name] = other
    return pairs


def holds_codes(name: str, column: TypedColumn) -> bool:
    return heading_says(name, "codes") or all(map(CODE.fullmatch, column.values.categories))


def may_number(name: str, column: TypedColumn, other: str) -> bool:
    """Whether a numeric column may number the other's levels. Each shop's floor area matches the shops too."""
    is_related = name.startswith(other) or other.startswith(name) or heading_says(name, "serial_numbers")
    return (
        is_related
        and column.type == "number"
        and not column.unit
        and bool((column.values[:ROWS_TRIED_FIRST] % 1 == 0).any())
    )


def correspond(codes: TypedColumn, names: TypedColumn) -> bool:
    for rows in (slice(ROWS_TRIED_FIRST), slice(None)):
        left: Integers = pd.factorize(codes.values[rows])[0]
        right: Integers = pd.factorize(names.values[rows])[0]
        # Each numbers its values as they first appear, so columns that correspond get the same numbers.
        if not np.array_equal(left, right):
            return False
    # Any two columns without repeated values would correspond.
    return bool(0 < right.max() < len(right) - 1)
