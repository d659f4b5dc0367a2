"""Reads the column to explain as a response."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from kaiki import SMALLEST_GROUP, Column, InputError, TerminalMessages, count_people, fold, match_name, written_option

from ...numerics.arrays import Floats, Integers, differ_by_rounding
from ...numerics.columns import POOLED_LEVEL, level_codes
from ...options import ClassOptions, Level, ModelOptions, SearchOptions
from ..frame.variables import as_numbers
from ..responses import Classes, Numbers, Response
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


TargetReader = Callable[["pd.Series[Any]", Column, Floats | None], Response | None]
"""Makes the response from the target's values, its column and the rows' weights. None if it is about few people."""


def number_reader(options: ModelOptions) -> TargetReader:
    """Read the target as numbers."""
    return partial(numeric_target, logged=options.target in options.log)


def class_reader(options: ClassOptions | SearchOptions) -> TargetReader:
    """Read the target as classes."""
    if options.target in options.log:
        raise InputError(message("class_target_logged", column=options.target))
    return partial(class_target, positive=options.positive, reference=options.reference.get(options.target))


READERS = {"number": number_reader, "classes": class_reader}
"""By the kind of response that a family takes."""


def numeric_target(series: pd.Series[Any], column: Column, weights: Floats | None, *, logged: bool) -> Numbers:
    """Take the column's numbers, or their logarithms."""
    if column.type != "number":
        raise InputError(message("target_not_numeric", column=column.name))
    values = as_numbers(series, logged)
    if differ_by_rounding(values.min(), values.max()):
        raise InputError(message("target_only_rounding", column=column.name))
    return Numbers(column.name, values, logged, weights=weights)


def class_target(
    series: pd.Series[Any],
    column: Column,
    weights: Floats | None = None,
    *,
    positive: Sequence[Level] | Level,
    reference: Level | None = None,
) -> Classes:
    """Take the `positive` levels against the rest, or else each level as a class."""
    codes, levels = level_codes(series)
    counts = np.bincount(codes, weights).astype(np.int64)
    if len(levels) < 2:
        raise InputError(message("target_only_rounding", column=column.name))
    asked = [positive] if isinstance(positive, str | int) else list(positive)
    if asked:
        events = {match_name(str(level), levels, "class") for level in asked}
    elif len(levels) == 2 and reference is None:
        events = {_default_event(levels, counts)}
    else:
        return replace(_several_classes(codes, levels, counts, column, reference), weights=weights)
    if len(events) == len(levels):
        raise InputError(message("every_level_positive", column=column.name, option=written_option("positive", asked)))
    is_event = np.array([level in events for level in levels], dtype=np.int8)
    classes = [[level for level in levels if (level in events) == wanted] for wanted in (False, True)]
    return Classes(column.name, is_event[codes], classes=classes, weights=weights)


def without_rare_classes(target: Response, series: pd.Series[Any], persons: Integers | None) -> Response | None:
    """For people, make the smallest classes one that is large enough, and name no rare level.

    None if that would leave a single class.
    """
    codes, levels = level_codes(series)
    holders = count_people(codes, len(levels), persons, target.weights)
    rare = {level for level, count in zip(levels, holders, strict=True) if count < SMALLEST_GROUP}
    classes = [
        list(dict.fromkeys(POOLED_LEVEL if level in rare else level for level in each)) for each in target.classes
    ]
    counts = count_people(target.values, len(classes), persons, target.weights)
    if counts.min() >= SMALLEST_GROUP:
        return replace(target, classes=classes)
    by_size = np.argsort(counts, kind="stable")
    for needed in range((counts < SMALLEST_GROUP).sum(), len(counts)):
        kept = np.sort(by_size[needed:])
        renumbered = np.full(len(counts), len(kept), dtype=np.int8)
        renumbered[kept] = np.arange(len(kept))
        values = renumbered[target.values]
        if count_people(values, len(kept) + 1, persons, target.weights)[-1] >= SMALLEST_GROUP:
            return replace(target, values=values, classes=[*(classes[code] for code in kept), [POOLED_LEVEL]])
    return None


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


def _several_classes(
    codes: Integers, levels: Sequence[str], counts: Integers, column: Column, reference: Level | None
) -> Classes:
    if len(levels) > MAX_CLASSES or counts.sum() < 2 * len(levels):
        sizes = {"classes": len(levels), "rows": int(counts.sum()), "limit": MAX_CLASSES}
        option = written_option("positive", ["..."])
        raise InputError(message("too_many_classes", column=column.name, option=option, **sizes))
    named = None if reference is None else match_name(str(reference), levels, "class")
    base = first_large_level(counts) if named is None else levels.index(named)
    order = [base, *(code for code in range(len(levels)) if code != base)]
    return Classes(column.name, np.argsort(order).astype(np.int8)[codes], classes=[[levels[code]] for code in order])
