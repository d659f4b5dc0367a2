"""One column of the table as a predictor or a target."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kaiki import Column, InputError, fold, match_name

from .arrays import Floats, Integers
from .design import Predictor
from .options import Level

MAX_CLASSES = 20
# fmt: off
EVENT_WORDS = {
    "1", "yes", "y", "true", "t", "on", "positive", "pos", "success", "pass", "passed", "present",
    "はい", "あり", "有", "有り", "ある", "する", "した", "該当", "該当する", "陽性", "合格", "成功", "真", "○", "〇", "◯",
}
# fmt: on


@dataclass(frozen=True)
class Classes:
    codes: Integers
    """Class 0 is the one that the others are compared with."""
    groups: list[list[str]]
    """The levels in each class."""

    @property
    def counts(self) -> Integers:
        return np.bincount(self.codes, minlength=len(self.groups))

    @property
    def names(self) -> list[str]:
        return [", ".join(group) for group in self.groups]


def level_codes(series: pd.Series[Any]) -> tuple[NDArray[Any], tuple[str, ...]]:
    """Each value's index among the levels that occur, in sorted order. A missing value is -1."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy()
        present = np.bincount(codes[codes >= 0], minlength=len(series.cat.categories)) > 0
        renumbered = np.append(np.cumsum(present) - 1, -1).astype(codes.dtype)
        return renumbered[codes], tuple(map(str, series.cat.categories[present]))
    codes, uniques = pd.factorize(series, sort=True)
    names = tuple(f"{value:.15g}" if isinstance(value, float) else str(value) for value in uniques)
    return codes.astype(np.int32), names


def as_numbers(series: pd.Series[Any], logged: bool) -> Floats:
    values: Floats = series.to_numpy(dtype=np.float64)
    if not logged:
        return values
    if count := int((values <= 0).sum()):
        raise InputError(
            f'"{series.name}" cannot be logged: {count} of its values are zero or negative. Leave it out of --log.'
        )
    return np.log(values)


def as_predictor(
    series: pd.Series[Any], column: Column, *, categorical: bool, logged: bool, reference: Level | None
) -> Predictor:
    if column.type == "date" and not categorical:
        days = (series - series.min()) / pd.Timedelta(days=1)
        return Predictor(column.name, days.to_numpy(dtype=np.float64), in_days=True)
    if column.type == "number" and not categorical:
        return Predictor(column.name, as_numbers(series, logged), logged=logged)
    codes, levels = level_codes(series)
    base = 0 if reference is None else levels.index(match_level(reference, levels, column))
    if column.private:
        levels = tuple(f"#{number + 1}" for number in range(len(levels)))
    coded = tuple(code for code in range(len(levels)) if code != base)
    return Predictor(column.name, codes, levels, coded, levels[base])


def match_level(level: Level, levels: Sequence[str], column: Column) -> str:
    return match_name(str(level), levels, f'"{column.name}" level')


def as_classes(
    series: pd.Series[Any], column: Column, positive: Sequence[Level] | Level, reference: Level | None
) -> Classes:
    codes, levels = level_codes(series)
    asked = [positive] if isinstance(positive, str | int) else list(positive)
    if asked:
        events = {match_level(level, levels, column) for level in asked}
    elif len(levels) == 2 and reference is None:
        events = {_default_event(levels, np.bincount(codes))}
    else:
        return _several_classes(codes, levels, column, reference)
    if len(events) == len(levels):
        raise InputError(f'--positive names every level of "{column.name}". Leave at least one to compare with.')
    is_event = np.array([level in events for level in levels], dtype=np.int8)
    groups = [[level for level in levels if (level in events) == wanted] for wanted in (False, True)]
    return Classes(is_event[codes], groups)


def _default_event(levels: Sequence[str], counts: Integers) -> str:
    named = [level for level in levels if fold(level) in EVENT_WORDS]
    if len(named) == 1:
        return named[0]
    return levels[0] if counts[0] < counts[1] else levels[1]


def _several_classes(codes: Integers, levels: Sequence[str], column: Column, reference: Level | None) -> Classes:
    if len(levels) > MAX_CLASSES or len(codes) < 2 * len(levels):
        raise InputError(
            f'"{column.name}" has {len(levels):,} classes in {len(codes):,} rows. Kaiki fits at most {MAX_CLASSES} '
            "classes, and needs two rows for each. Group them with --positive, or choose another target."
        )
    base = 0 if reference is None else levels.index(match_level(reference, levels, column))
    order = [base, *(code for code in range(len(levels)) if code != base)]
    return Classes(np.argsort(order).astype(np.int8)[codes], [[levels[code]] for code in order])
