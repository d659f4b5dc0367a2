"""Recognizes place names, which are categories even when each has one row."""

import re
from collections.abc import Sequence

from ...core.prefectures import CODE_OR_PADDING, find_prefecture
from ..lexicon import load_lexicon

WORDS = load_lexicon("places")
PLACE = re.compile(rf"[^\d\s]{{1,6}}[市区]|{WORDS.pattern('cities', 'regions', 'wholes')}")
MOSTLY = 0.8


def is_place(value: str) -> bool:
    """`value` is folded. A code before the name, as in 13東京都, is allowed."""
    return bool(find_prefecture(value) or PLACE.fullmatch(CODE_OR_PADDING.sub("", value)))


def are_places(values: list[str]) -> bool:
    return sum(map(is_place, values)) >= 0.9 * len(values)


def english_names(levels: Sequence[str]) -> dict[str, str]:
    """For levels that are mostly prefectures, the English name of each that is written in Japanese."""
    found = {level: each.english for level in levels if not level.isascii() and (each := find_prefecture(level))}
    are_distinct = len(set(found.values())) == len(found)
    return found if are_distinct and len(found) >= MOSTLY * len(levels) else {}
