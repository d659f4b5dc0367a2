"""Columns of 0 and 1 that were made from one category, and become that category again."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from msgspec import Struct

from kaiki import Column, Data

from ..numerics.arrays import Floats
from .sample import Sample

# Without a shared heading, two columns must lack this many of the rows that chance would have marked in both.
MIN_EXPECTED_OVERLAP = 8
MAX_ODD_GAPS = 0.01
NAMES_LISTED = 3
HEADING = re.compile(r"(.+?)[_.:=：＝＿ ]+(.+)|(\D+)(\d+)")
TRUTH = {"false": 0.0, "true": 1.0}


class Dummies(Struct, frozen=True):
    name: str
    columns: tuple[str, ...]
    levels: tuple[str, ...]
    """One for each column, and last the level of the rows that none of them marks."""

    def merged(self, data: Data) -> Data:
        """The table with the category too. A row with a gap or with several marks has no level."""
        marks = np.array([_marks(data.frame[name]) for name in self.columns])
        counts = marks.sum(axis=0)
        codes = np.select([counts == 1, counts == 0], [marks.argmax(axis=0), len(self.columns)], -1)
        values = pd.Categorical.from_codes(codes, pd.Index(self.levels)).reorder_categories(sorted(self.levels))
        frame = pd.concat([data.frame, pd.Series(values, data.frame.index, name=self.name)], axis=1)
        columns = {**data.columns, self.name: Column(self.name, "category", self.name)}
        return replace(data, frame=frame, columns=columns)

    def source(self, sample: Sample, names: Sequence[str]) -> str | None:
        """The column that the dummies were made from, if it is among the `names`."""
        marks = np.nan_to_num([_marks(sample.data.frame[name].array[sample.positions]) for name in self.columns])
        codes = pd.factorize(np.arange(1, len(marks) + 1) @ marks)[0]
        others = sorted(name for name in names if name in sample.codes and name not in self.columns)
        return next((name for name in others if np.array_equal(pd.factorize(sample.codes[name])[0], codes)), None)


def find_dummies(sample: Sample, names: Sequence[str]) -> list[Dummies]:
    """No row is marked in two of a category's columns. They share a heading, or else that is beyond chance."""
    frame = sample.data.frame
    columns = {name: frame[name].array[sample.positions] for name in sorted(names)}
    marks = {name: _marks(values) for name, values in columns.items() if sample.data.columns[name].type != "date"}
    marks = {name: values for name, values in marks.items() if np.array_equal(np.isnan(values), pd.isna(columns[name]))}
    found: list[Dummies] = []
    for find in (_by_heading, _covering, _by_values):
        for dummies in find({name: marks[name] for name in marks if not any(name in each.columns for each in found)}):
            is_free = dummies.name not in (*frame.columns, *(each.name for each in found))
            is_free = is_free or (dummies.name in names and dummies.source(sample, [dummies.name]) is not None)
            if is_free and len(set(dummies.levels)) == len(dummies.levels) and _exclude_each_other(frame, dummies):
                found.append(dummies)
    return found


def _marks(values: Any) -> Floats:
    """As 0 and 1, and NaN for any other value."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        levels = pd.Categorical(values)
        return np.take([*(TRUTH.get(level, np.nan) for level in levels.categories), np.nan], levels.codes)
    return np.select([np.asarray(values) == 0, np.asarray(values) == 1], [0, 1], np.nan)


def _exclude_each_other(frame: pd.DataFrame, dummies: Dummies) -> bool:
    """In every row, and with all but the same gaps, so that the category loses next to nothing."""
    marks = np.array([_marks(frame[name]) for name in dummies.columns])
    gaps = np.isnan(marks)
    return bool(np.nansum(marks, axis=0).max() == 1 and (gaps != gaps[0]).any(axis=0).mean() <= MAX_ODD_GAPS)


def _by_heading(marks: dict[str, Floats]) -> Iterator[Dummies]:
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for name in marks:
        if match := HEADING.fullmatch(name):
            families[match[1] or match[3]][name] = match[2] or match[4]
    for stem, levels in families.items():
        # "Has pool" and "has lift" may never meet by chance, and "has" names no category.
        if len(levels) > 1 and (
            _cover_all(marks, list(levels)) or _expected(marks, list(levels)) >= MIN_EXPECTED_OVERLAP
        ):
            is_word = len(stem.encode()) > len("has")
            yield _named(stem, list(levels), list(levels.values())) if is_word else _unnamed(list(levels))


def _covering(marks: dict[str, Floats]) -> Iterator[Dummies]:
    """Columns of which every row has exactly one. The commonest are gathered first."""
    names = sorted(marks, key=lambda name: -np.nansum(marks[name]))
    x = np.nan_to_num(np.array([marks[name] for name in names], ndmin=2))
    is_apart, free = x @ x.T == 0, x.any(axis=1)
    for first in range(len(names)):
        members, others = [first], free & is_apart[first]
        while others.any():
            members.append(int(others.argmax()))
            others &= is_apart[members[-1]]
        if free[first] and len(members) > 1 and _cover_all(marks, [names[index] for index in members]):
            free[members] = False
            yield _unnamed([names[index] for index in members])


def _by_values(marks: dict[str, Floats]) -> Iterator[Dummies]:
    """Columns that all exclude one another, and no column besides."""
    names = list(marks)
    if len(names) < 2:
        return
    x = np.nan_to_num(np.array(list(marks.values())))
    counts = x.sum(axis=1)
    is_apart = (x @ x.T == 0) & (np.outer(counts, counts) >= MIN_EXPECTED_OVERLAP * x.shape[1])
    circles = [tuple(np.flatnonzero(row)) for row in is_apart | np.eye(len(names), dtype=bool)]
    for circle in dict.fromkeys(circles):
        # Two flags, such as holiday and working day, read better as themselves.
        if len(circle) > 2 and all(circles[index] == circle for index in circle):
            yield _unnamed([names[index] for index in circle])


def _cover_all(marks: dict[str, Floats], names: list[str]) -> bool:
    return bool(np.fmin.reduce(np.sum([marks[name] for name in names], axis=0)) == 1)


def _expected(marks: dict[str, Floats], names: list[str]) -> float:
    """The pairs of marks in one row that independent columns would have."""
    counts = np.array([np.nansum(marks[name]) for name in names])
    return float((counts.sum() ** 2 - counts @ counts) / 2 / len(marks[names[0]]))


def _unnamed(columns: list[str]) -> Dummies:
    return _named(" / ".join(columns if len(columns) <= NAMES_LISTED else [*columns[:2], "…"]), columns, columns)


def _named(name: str, columns: list[str], levels: list[str]) -> Dummies:
    return Dummies(name, tuple(columns), (*levels, "none of these" if "".join(columns).isascii() else "それ以外"))
