"""A target whose levels are the steps of a scale, in words or with their numbers."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from msgspec import Struct

from kaiki import Data, InputError, TerminalMessages

from ..numerics.columns import level_codes
from .headings import words
from .lexicon import any_of

message = TerminalMessages(__file__)

DEGREE, BAND, NEUTRAL, NEGATIVE, OFF_SCALE = (
    any_of("targets", *keys) for keys in (["degrees"], ["bands", "stages"], ["neutral"], ["negative"], ["off_scale"])
)
NUMBERED = re.compile(r"\(?(\d{1,2})(?:[.:)、_= ]\s*-?\s*(\D.*))?")
FIRST_AND_UNIT = re.compile(r"\D*(\d+(?:\.\d+)?)(?:.*\d)?(\D*)")
OPEN_END = re.compile(r"[-+~〜)\]]|以[上下]|未満|超|代|歳|(?:or|and) \w+")
CIRCLED = re.compile("^[①-⑳]")
MIN_STEPS, MAX_STEPS = 3, 20
# With more answers such as "don't know" than this, they are a class like the others.
MAX_OFF_SCALE = 0.2


class Steps(Struct, frozen=True):
    """The levels that lie on a scale, from the lowest."""

    levels: tuple[str, ...]
    upper: tuple[str, ...]
    numbers: tuple[float, ...] = ()
    """Each level's own number, if they all carry one."""
    off_scale: tuple[str, ...] = ()


def find_steps(data: Data, target: str) -> Steps | None:
    """An order alone is not enough, since months have one, and so have numbered kinds."""
    column, series = data.columns[target], data.frame[target]
    if column.type != "category":
        return None
    steps = _steps(level_codes(series)[1])
    if (
        not MIN_STEPS <= len(steps.levels) <= MAX_STEPS
        or series.isin(steps.off_scale).sum() > MAX_OFF_SCALE * series.count()
    ):
        return None
    if steps.numbers:
        labels = [label for level in steps.levels if (label := _number_and_label(level)[1])]
        return steps if 2 * sum(bool(DEGREE.search(words(label))) for label in labels) > len(labels) else None
    graded = sum(bool(DEGREE.search(words(level)) or BAND.search(_plain(level))) for level in steps.levels)
    is_stated = column.ordered and not column.plain_order
    return (
        steps
        if is_stated or (column.ordered and 2 * graded > len(steps.levels) and _can_follow(steps.levels))
        else None
    )


def named_steps(data: Data, target: str, upper: Sequence[str]) -> Steps:
    """The steps of a target that the author calls ordinal. `upper` may give the upper answers."""
    column, steps = data.columns[target], _steps(level_codes(data.frame[target])[1])
    if not (column.type == "number" or column.ordered or steps.numbers):
        raise InputError(message("no_order", column=target))
    if not MIN_STEPS <= len(steps.levels) <= MAX_STEPS:
        raise InputError(message("not_steps", column=target, count=len(steps.levels), low=MIN_STEPS, high=MAX_STEPS))
    if not upper:
        return steps
    if set(upper) != set(steps.levels[1:][-len(set(upper)) :]):
        raise InputError(message("not_upper", column=target, levels=list(steps.levels)))
    return Steps(steps.levels, steps.levels[-len(set(upper)) :], steps.numbers, steps.off_scale)


def _steps(levels: Sequence[str]) -> Steps:
    parts = {level: _number_and_label(level) for level in levels}
    off_scale = tuple(level for level in levels if OFF_SCALE.fullmatch(words(parts[level][1])))
    steps = [level for level in levels if level not in off_scale]
    numbers = {number: level for level in steps if (number := parts[level][0]) is not None}
    if len(numbers) == len(steps):
        steps = [numbers[number] for number in sorted(numbers)]
    first_upper = _first_upper([words(parts[level][1]) for level in steps])
    own_numbers = tuple(sorted(numbers)) if len(numbers) == len(steps) else ()
    return Steps(tuple(steps), tuple(steps[first_upper:]), own_numbers, off_scale)


def _can_follow(levels: Sequence[str]) -> bool:
    """Bands must rise, in one unit, and only the last may be open at the top."""
    if not (
        bands := [found for level in levels if (found := FIRST_AND_UNIT.fullmatch(_plain(level).replace(",", "")))]
    ):
        return True
    starts, units = [float(band[1]) for band in bands], {OPEN_END.sub("", band[2]).strip(" s") for band in bands}
    return starts == sorted(starts) and len(units - {""}) <= 1 and not any("+" in band[2] for band in bands[:-1])


def _first_upper(labels: list[str]) -> int:
    """Past the neutral answer, or the last that says no. Without either, the top half: two of five."""
    for is_lower in (NEUTRAL.fullmatch, NEGATIVE.search):
        lower = [index for index, label in enumerate(labels) if is_lower(label)]
        is_bipolar = is_lower == NEUTRAL.fullmatch or len(labels) % 2 == 0
        if lower and is_bipolar and lower[-1] < len(labels) - 1:
            return lower[-1] + 1
    return len(labels) - len(labels) // 2


def _plain(level: str) -> str:
    return unicodedata.normalize("NFKC", CIRCLED.sub(r"\g<0> ", level)).casefold()


def _number_and_label(level: str) -> tuple[float | None, str]:
    found = NUMBERED.fullmatch(_plain(level))
    return (float(found[1]), found[2] or "") if found and not BAND.search(_plain(level)) else (None, level)
