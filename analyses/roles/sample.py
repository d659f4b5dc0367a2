"""The rows that the rules look at: a sample that does not depend on the order of the table's rows or columns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from msgspec import Struct
from propcache import cached_property

from kaiki import Data

from ..numerics.arrays import Floats, Integers, stable_order
from ..numerics.columns import GLANCE

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SAMPLE_ROWS = 2000
# What gives a class away shows only with so many of its rows, and a sample may grow to so many cells to hold them.
CLASS_ROWS, MOST_CELLS = 200, 1_000_000
HASHED_COLUMNS = 8
MAX_LEVELS = 60
# Beyond these sizes, the squares of cubes leave the range of a float64.
LARGEST, SMALLEST = 1e30, 1e-30
MIN_SHARED_ROWS = 8
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def sampled_rows(data: Data, rows: Integers, size: int = SAMPLE_ROWS, weights: Floats | None = None) -> Integers:
    """Indexes into `rows`, evenly spaced in the order of a hash of each row's values.

    With `weights`, a row comes up as often as its cases would.
    """
    names = [*sorted(data.names("number")), *sorted(data.names("category"))][:HASHED_COLUMNS]
    keys = np.zeros(len(rows), dtype=np.uint64)
    for name in names:
        series = data.frame[name]
        is_number = data.columns[name].type == "number"
        bits = series.to_numpy(np.float64).view(np.uint64) if is_number else series.cat.codes.to_numpy(np.uint64)
        keys ^= bits if len(rows) == len(bits) else bits[rows]
        keys ^= keys >> np.uint64(32)
        keys *= MULTIPLIER
    # The low bits make room for the rows' indexes.
    order = stable_order(keys >> np.uint64(len(rows).bit_length()))
    cases = len(rows) if weights is None else int(weights.sum())
    drawn = np.linspace(0, cases - 1, min(size, cases)).astype(np.intp)
    return order.take(drawn if weights is None else np.searchsorted(np.cumsum(weights[order]), drawn, side="right"))


def rows_with_every_class(
    data: Data, rows: Integers, classes: Integers, weights: Floats | None, usual: Integers
) -> Integers:
    """A larger sample if the `usual` one has too little of the second commonest class, as it has of a rare event."""
    counts = np.sort(np.bincount(classes, weights, minlength=2))
    size = min(CLASS_ROWS * counts.sum() / (counts[-2] or 1), MOST_CELLS / len(data.columns), len(rows))
    return sampled_rows(data, rows, int(size), weights) if size > len(usual) else usual


class Sample(Struct, frozen=True, eq=False, dict=True):
    data: Data
    """The whole table."""
    positions: Integers

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def numbers(self) -> dict[str, Floats]:
        """The numeric columns that vary."""
        found = {name: self.data.frame[name].to_numpy()[self.positions] for name in self.data.names("number")}
        return {
            name: values
            for name, values in found.items()
            if np.fmin.reduce(values) < np.fmax.reduce(values) and SMALLEST < np.fmax.reduce(np.abs(values)) < LARGEST
        }

    @cached_property
    def codes(self) -> dict[str, Integers]:
        """For each category, and each number with few values, its levels from 0. Gaps are the first level."""
        found: dict[str, Integers] = {}
        for name in self.data.names("category"):
            codes = self.data.frame[name].cat.codes.to_numpy()[self.positions].astype(np.intp) + 1
            found[name] = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
        for name, values in self.numbers.items():
            if len(pd.unique(values[: 2 * GLANCE])) <= MAX_LEVELS:
                levels, codes = np.unique(np.nan_to_num(values, nan=-np.inf), return_inverse=True)
                found |= {name: codes} if len(levels) <= MAX_LEVELS else {}
        return found

    def level_count(self, name: str) -> int:
        return int(self.codes[name].max()) + 1

    def numeric(self, names: Iterable[str]) -> list[str]:
        """Those that are numbers, sorted so that no tie is broken by the table's order."""
        return sorted(name for name in names if name in self.numbers)

    def matrix(self, names: Sequence[str]) -> Floats:
        return np.array([self.numbers[name] for name in names]).reshape(len(names), len(self)).T


def standardized(x: Floats) -> Floats:
    """Columns of mean 0 and length 1. A gap or a constant column gives zeros."""
    known = np.isfinite(x)
    x = np.where(known, x, 0)
    centred = (x - x.sum(axis=0) / np.maximum(known.sum(axis=0), 1)) * known
    lengths = np.linalg.norm(centred, axis=0)
    return np.asarray(centred / np.where(lengths > 1e-12 * np.linalg.norm(x, axis=0), lengths, np.inf))


def correlations(first: Floats, second: Floats) -> Floats:
    """Of each column of the first with each of the second, over the rows that have both. Zero if those are few."""
    a, b = standardized(first), standardized(second)
    in_a, in_b = np.isfinite(first).astype(np.float64), np.isfinite(second).astype(np.float64)
    counts, sums_a, sums_b = np.maximum(in_a.T @ in_b, 1), a.T @ in_b, in_a.T @ b
    squares = ((a * a).T @ in_b - sums_a**2 / counts) * (in_a.T @ (b * b) - sums_b**2 / counts)
    is_defined = (counts >= MIN_SHARED_ROWS) & (squares > 1e-12)
    return np.asarray((a.T @ b - sums_a * sums_b / counts) / np.sqrt(np.where(is_defined, squares, np.inf)))


def level_marks(categories: Sequence[Integers]) -> tuple[csr_array[np.int32], Integers]:
    """A 0/1 column for each level of each category, and the index of each category's first."""
    from scipy.sparse import csr_array

    sizes = np.array([codes.max() + 1 for codes in categories])
    starts = np.cumsum(sizes) - sizes
    levels = (np.column_stack(categories) + starts).ravel()
    return csr_array((np.ones(len(levels), np.int32), levels, np.arange(0, len(levels) + 1, len(sizes)))), starts


def logarithm(x: Floats) -> Floats:
    """NaN where there is none."""
    return np.log(np.where(x > 0, x, np.nan))
