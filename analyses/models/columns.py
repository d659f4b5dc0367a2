"""One column of the table as a predictor or a target."""

from __future__ import annotations

import re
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
    "はい", "あり", "有", "有り", "ある", "する", "した", "該当", "該当する", "陽性", "合格",
    "成功", "真", "合", "○", "〇", "◯",
}
NO_EVENT_WORDS = {
    "0", "no", "false", "off", "none", "negative", "absent", "fail", "failed", "failure",
    "いいえ", "なし", "無", "無し", "ない", "しない", "陰性", "失敗", "偽", "否", "×",
}
# fmt: on
NEGATION = re.compile(
    r"^(?:(?:not?|non|un)[ _-]?|[不非未無])|(?:なし|無し?|しない|していない|しなかった|したくない|せず)$"
)
AFFIRMATION = re.compile(r"(?:あり|有り?|する|したい?|している|済み?)$")
# Beyond these sizes, squares and ratios leave the range of a float64.
LARGEST, SMALLEST = 1e60, 1e-60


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
    names = [f"{value + 0.0:.15g}" for value in uniques] if series.dtype.kind == "f" else list(uniques.astype(str))
    # Numbers that differ only by rounding error have one name, and are one level.
    merged, levels = pd.factorize(np.array(names, dtype=object))
    return np.append(merged, -1).astype(np.int32)[codes], tuple(levels)


def as_numbers(series: pd.Series[Any], logged: bool) -> Floats:
    values: Floats = series.to_numpy(dtype=np.float64)
    if logged:
        if count := int((values <= 0).sum()):
            raise InputError(
                f'"{series.name}" cannot be logged: {count} of its values are zero or negative. Leave it out of --log.'
            )
        return np.log(values)
    size = max(values.max(), -values.min())
    if size > LARGEST or 0 < size < SMALLEST:
        raise InputError(
            f'"{series.name}" is too {"large" if size > 1 else "small"} to fit: the size of its largest value must lie '
            f"between {SMALLEST:g} and {LARGEST:g}. Change its unit, or use --log or --exclude."
        )
    return values


def as_predictor(
    series: pd.Series[Any], column: Column, *, categorical: bool, logged: bool, reference: Level | None
) -> Predictor:
    private = column.private is not None
    if column.type == "date" and not categorical:
        days = (series - series.min()) / pd.Timedelta(days=1)
        return Predictor(column.name, days.to_numpy(dtype=np.float64), in_days=True, private=private)
    if column.type == "number" and not categorical:
        return Predictor(column.name, as_numbers(series, logged), logged=logged, private=private)
    codes, levels = level_codes(series)
    base = 0 if reference is None else levels.index(match_level(reference, levels, column))
    if private:
        levels = tuple(f"#{number + 1}" for number in range(len(levels)))
    coded = tuple(code for code in range(len(levels)) if code != base)
    return Predictor(column.name, codes, levels, coded, levels[base], private=private)


def match_level(level: Level, levels: Sequence[str], column: Column) -> str:
    return match_name(str(level), levels, f'"{column.name}" level')


def as_classes(
    series: pd.Series[Any], column: Column, positive: Sequence[Level] | Level, reference: Level | None
) -> Classes:
    codes, levels = level_codes(series)
    if len(levels) < 2:
        raise InputError(f'"{column.name}" cannot be the target: its values differ only by rounding error.')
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
    """The level that says yes, or else the one opposite a level that says no, or else the rarer."""
    words = [fold(level) for level in levels]
    says_no = [word in NO_EVENT_WORDS or _negates(word, other) for word, other in (words, words[::-1])]
    for is_event in ([word in EVENT_WORDS for word in words], says_no[::-1]):
        if sum(is_event) == 1:
            return levels[is_event.index(True)]
    return levels[0] if counts[0] < counts[1] else levels[1]


def _negates(word: str, other: str) -> bool:
    stem = NEGATION.sub("", word)
    return stem != word and stem in (other, AFFIRMATION.sub("", other))


def _several_classes(codes: Integers, levels: Sequence[str], column: Column, reference: Level | None) -> Classes:
    if len(levels) > MAX_CLASSES or len(codes) < 2 * len(levels):
        raise InputError(
            f'"{column.name}" has {len(levels):,} classes in {len(codes):,} rows. Kaiki fits at most {MAX_CLASSES} '
            "classes, and needs two rows for each. Group them with --positive, or choose another target."
        )
    base = 0 if reference is None else levels.index(match_level(reference, levels, column))
    order = [base, *(code for code in range(len(levels)) if code != base)]
    return Classes(np.argsort(order).astype(np.int8)[codes], [[levels[code]] for code in order])
