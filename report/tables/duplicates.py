"""Rows that were appended twice. Counted twice, they would narrow every interval."""

import numpy as np
import pandas as pd

from .arrays import Floats, Integers
from .hints import ColumnHints
from .typed import TypedColumn

FEWEST_COPIES = 8
# A measurement is fine when it takes this many values, or a different one in every other distinct row.
MANY_VALUES = 30
# Copies must be this many times as common as rows that are alike by chance.
BEYOND_CHANCE = 10
# A file that was sorted after it was doubled has at least this share of copies, nearly all made equally often.
SORTED_SHARE, SAME_COUNT_SHARE = 0.25, 0.9
ROWS_SAMPLED = 5000


def appended_rows(columns: list[TypedColumn], hints: list[ColumnHints]) -> list[int]:
    """The positions of the rows that repeat earlier ones, where the table shows that they were copied.

    Coarse answers repeat by chance, and a product's price and weight repeat with each sale, so neither is enough.
    """
    if hints[0].first_column == "unnamed" and columns[0].private == "identifier" and columns[0].type == "number":
        columns = columns[1:]  # pandas numbers the rows anew when it joins tables.
    measures = [each.values for each in columns if each.type == "number" and not each.private]
    if count_fine(measures, 0) < 2:
        return []
    # A sum of the numbers and levels rules out nearly every table far faster than a comparison of whole rows.
    numbers = [each.values for each in columns if each.type == "number" and each.values.dtype.kind == "f"]
    numbers += [each.values.codes for each in columns if isinstance(each.values, pd.Categorical)]
    sums = np.zeros(len(measures[0]))
    for index, values in enumerate(numbers):
        sums += (np.nan_to_num(values) if np.isnan(values.min()) else values) * np.sqrt(index + np.pi)
    sums.sort()
    if np.count_nonzero(sums[1:] == sums[:-1]) < FEWEST_COPIES:
        return []
    codes = [pd.factorize(pd.Series(each.values, copy=False), use_na_sentinel=False)[0] for each in columns]
    kinds = np.zeros(len(measures[0]), np.int64)
    for own in codes:
        kinds = pd.factorize(kinds * (own.max() + 1) + own)[0]
    is_copy = pd.Series(kinds).duplicated().to_numpy()
    fewest = max(FEWEST_COPIES, BEYOND_CHANCE * alike_by_chance([own[~is_copy] for own in codes]))
    if is_copy.sum() < fewest or count_fine(measures, int(kinds.max()) + 1) < 2:
        return []
    if has_even_copies(kinds):
        return np.flatnonzero(is_copy).tolist()
    return copied_runs(kinds, np.flatnonzero(is_copy))


def count_fine(measures: list[Floats], rows: int) -> int:
    """How many of these columns have enough different values for a table of so many different rows."""
    enough = max(FEWEST_COPIES, min(MANY_VALUES, rows / 2))
    return sum(len(pd.unique(values[:ROWS_SAMPLED])) >= enough for values in measures)


def alike_by_chance(codes: list[Integers]) -> float:
    """How many pairs of these rows would be equal if the columns were shuffled."""
    rows = len(codes[0])
    return float(rows * (rows - 1) / 2 * np.prod([((np.bincount(own) / rows) ** 2).sum() for own in codes]))


def has_even_copies(kinds: Integers) -> bool:
    counts = np.bincount(kinds)
    times = np.bincount(counts[counts > 1])
    return bool(1 - len(counts) / len(kinds) >= SORTED_SHARE and times.max() >= SAME_COUNT_SHARE * times.sum())


def copied_runs(kinds: Integers, copies: Integers) -> list[int]:
    """The copies that lie in a long run, in the order of their originals. Kinds are numbered as they first appear."""
    starts = np.flatnonzero((np.diff(copies) != 1) | (np.diff(kinds[copies]) != 1)) + 1
    runs = np.searchsorted(starts, np.arange(len(copies)), side="right")
    rows: list[int] = copies[np.bincount(runs)[runs] >= FEWEST_COPIES].tolist()
    return rows
