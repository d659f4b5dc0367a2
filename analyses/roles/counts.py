"""A table of counts, in which each row stands for several identical cases."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import entr

from kaiki import Data, InputError, TerminalMessages

from ..numerics.arrays import Floats
from . import headings
from .lexicon import any_of

message = TerminalMessages(__file__)

DIFFERENCE, LIKELY_TARGET = any_of("outcomes", "differences"), any_of("likely_targets", "outcomes")
TRAIT = any_of("experiments", "traits")
MAX_TOLD_CLASSES, YEARS = 10, (1500, 2100)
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


def counted_dimension(data: Data, counts: str) -> str | None:
    """What to explain in place of a cross-table's frequencies, which mostly tell how many were asked.

    It is the dimension that is headed as an outcome, or else the one of which the others tell most. A trait comes last.
    """
    column = data.columns[counts]
    if column.type != "number" or column.unit or not headings.FREQUENCY.fullmatch(headings.words(counts)):
        return None
    table, ignored = data.frame, {counts, *derived_columns(data, counts)}
    names = [name for name in data.columns if name not in ignored]
    if len(names) < 2 or len(table) > MAX_CELLS or not _are_counts(table[counts].to_numpy()):
        return None
    # Counts by the year or the day are a series.
    if data.names("date") or any(_is_calendar(data, name) or data.columns[name].private for name in names):
        return None

    def entropy(dimensions: list[str]) -> float:
        cells = table.groupby(dimensions, observed=True, dropna=False)[counts].sum()
        return float(entr(cells / cells.sum()).sum())

    def merit(name: str) -> tuple[bool, bool, float]:
        shared = entropy([name]) + entropy([other for other in names if other != name]) - entropy(names)
        heading = headings.words(name)
        return (
            bool(LIKELY_TARGET.search(heading)),
            not TRAIT.fullmatch(heading),
            round(shared / (entropy([name]) or 1), 9),
        )

    few = (
        name for name in names if data.columns[name].type == "number" or 1 < table[name].nunique() <= MAX_TOLD_CLASSES
    )
    return max((name for name in sorted(few) if _is_cross_table(data, counts, name)), key=merit, default=None)


def _is_calendar(data: Data, name: str) -> bool:
    return data.columns[name].type == "number" and bool(data.frame[name].between(*YEARS).all())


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
    # An error that was worked out from the target would seem to give every cell a combination of its own.
    ignored |= {name for name in data.names("number") if DIFFERENCE.search(headings.words(name))}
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
