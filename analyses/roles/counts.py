"""A table of counts, in which each row stands for several identical cases."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kaiki import Data, InputError, TerminalMessages

from ..numerics.arrays import Floats
from . import headings

message = TerminalMessages(__file__)

MAX_CELLS, MAX_TARGET_VALUES = 100_000, 30
# The share of rows that must have a twin which differs in the target alone.
MIN_PAIRED = 0.6
# A table with fewer of its cells filled must lack this many of the repeats that single cases would have had.
MIN_FILLED, MIN_EXPECTED_REPEATS = 0.7, 4


def find_weights(data: Data, target: str, option: str | bool = True, features: Sequence[str] = ()) -> str | None:
    """The column of counts: the one that is named, or else one beside which the others form a cross-table."""
    if isinstance(option, str):
        name = data.column(option).name
        if name == target or data.columns[name].type != "number" or not _are_counts(data.frame[name].to_numpy()):
            raise InputError(message("not_counts", column=name))
        return name
    if not option or len(data.frame) > MAX_CELLS:
        return None
    for name in data.names("number"):
        is_free = name != target and name not in features and headings.COUNT.fullmatch(headings.words(name))
        if is_free and _are_counts(data.frame[name].to_numpy()) and _is_cross_table(data, name, target):
            return name
    return None


def _are_counts(values: Floats) -> bool:
    present = values[~np.isnan(values)]
    return bool(len(present) and present.min() >= 0 and present.max() > 0 and not (present % 1).any())


def derived_columns(data: Data, weights: str) -> list[str]:
    """Row numbers, and shares that were worked out from the counts."""
    return [
        name
        for name, column in data.columns.items()
        if name != weights
        and column.type == "number"
        and (column.private or headings.SHARE.fullmatch(headings.words(name)))
    ]


def _is_cross_table(data: Data, weights: str, target: str) -> bool:
    """Each combination occurs once, and the target is one of the dimensions, as no outcome of single cases would be."""
    ignored = {weights, target, *derived_columns(data, weights)}
    others, table = [name for name in data.columns if name not in ignored], data.frame
    if not others or table[weights].max() < 2 or table[target].nunique() > min(MAX_TARGET_VALUES, len(table) / 2):
        return False
    if table.duplicated([*others, target]).any() or table.duplicated(others, keep=False).mean() < MIN_PAIRED:
        return False
    sizes = table.groupby(others, observed=True, dropna=False).size().to_numpy()
    shares = table[target].value_counts(normalize=True).to_numpy()
    expected_repeats = (sizes * (sizes - 1) / 2).sum() * (shares @ shares)
    return bool(sizes.mean() >= MIN_FILLED * table[target].nunique() or expected_repeats >= MIN_EXPECTED_REPEATS)


def without_counts(data: Data, weights: str, keep: Sequence[str] = ()) -> Data:
    """The table without its column of counts and what was worked out from it, unless that is to be kept."""
    gone = {weights, *derived_columns(data, weights)} - set(keep)
    columns = {name: column for name, column in data.columns.items() if name not in gone}
    return replace(data, frame=data.frame[list(columns)], columns=columns)
