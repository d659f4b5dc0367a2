"""The column to explain, as numbers or as classes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kaiki import Column, InputError, TerminalMessages, fold, match_name, written_option

from ...numerics.arrays import Integers, differ_by_rounding
from ...numerics.columns import POOLED_LEVEL, level_codes
from ...options import Level
from ..variables import RARE_BELOW, as_numbers
from .categories import first_large_level

message = TerminalMessages(__file__)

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


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    values: NDArray[Any]
    """Numbers (after the logarithm, if any), or indexes into `classes`."""
    logged: bool = False
    classes: list[list[str]] = field(default_factory=list)
    """The levels in each class. The first class is the one that the others are compared with."""

    @property
    def counts(self) -> Integers:
        return np.bincount(self.values, minlength=len(self.classes))

    @property
    def class_names(self) -> list[str]:
        return [", ".join(levels) for levels in self.classes]


def numeric_target(series: pd.Series[Any], column: Column, *, logged: bool) -> Target:
    if column.type != "number":
        raise InputError(message("target_not_numeric", column=column.name))
    values = as_numbers(series, logged)
    if differ_by_rounding(values.min(), values.max()):
        raise InputError(message("target_only_rounding", column=column.name))
    return Target(column.name, values, logged)


def class_target(
    series: pd.Series[Any], column: Column, positive: Sequence[Level] | Level, reference: Level | None
) -> Target:
    codes, levels = level_codes(series)
    if len(levels) < 2:
        raise InputError(message("target_only_rounding", column=column.name))
    asked = [positive] if isinstance(positive, str | int) else list(positive)
    if asked:
        events = {match_name(str(level), levels, "class") for level in asked}
    elif len(levels) == 2 and reference is None:
        events = {_default_event(levels, np.bincount(codes))}
    else:
        return _several_classes(codes, levels, column, reference)
    if len(events) == len(levels):
        raise InputError(message("every_level_positive", column=column.name, option=written_option("positive", asked)))
    is_event = np.array([level in events for level in levels], dtype=np.int8)
    classes = [[level for level in levels if (level in events) == wanted] for wanted in (False, True)]
    return Target(column.name, is_event[codes], classes=classes)


def without_rare_classes(target: Target, series: pd.Series[Any]) -> Target | None:
    """For people: the smallest classes become one that is large enough, and no rare level is named.

    None if that would leave a single class.
    """
    codes, levels = level_codes(series)
    rare = {level for level, count in zip(levels, np.bincount(codes), strict=True) if count < RARE_BELOW}
    classes = [
        list(dict.fromkeys(POOLED_LEVEL if level in rare else level for level in each)) for each in target.classes
    ]
    counts = target.counts
    if counts.min() >= RARE_BELOW:
        return replace(target, classes=classes)
    by_size = np.argsort(counts, kind="stable")
    needed = max((counts < RARE_BELOW).sum(), 1 + (np.cumsum(counts[by_size]) < RARE_BELOW).sum())
    kept = np.sort(by_size[needed:])
    if not len(kept):
        return None
    renumbered = np.full(len(counts), len(kept), dtype=np.int8)
    renumbered[kept] = np.arange(len(kept))
    return Target(target.name, renumbered[target.values], classes=[*(classes[code] for code in kept), [POOLED_LEVEL]])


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


def _several_classes(codes: Integers, levels: Sequence[str], column: Column, reference: Level | None) -> Target:
    if len(levels) > MAX_CLASSES or len(codes) < 2 * len(levels):
        sizes = {"classes": len(levels), "rows": len(codes), "limit": MAX_CLASSES}
        option = written_option("positive", ["..."])
        raise InputError(message("too_many_classes", column=column.name, option=option, **sizes))
    if reference is None:
        base = first_large_level(np.bincount(codes))
    else:
        base = levels.index(match_name(str(reference), levels, "class"))
    order = [base, *(code for code in range(len(levels)) if code != base)]
    return Target(column.name, np.argsort(order).astype(np.int8)[codes], classes=[[levels[code]] for code in order])
