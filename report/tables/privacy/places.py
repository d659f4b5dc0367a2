"""Recognizes place names, which are categories even when each has one row."""

import re

from ..lexicon import load_lexicon

WORDS = load_lexicon("places")
PLACE = re.compile(
    rf"{WORDS.pattern('prefectures_ja')}[都府県]?|{WORDS.pattern('prefectures_en')}(?:[- ](?:ken|fu|to|prefecture))?"
    rf"|[^\d\s]{{1,6}}[市区]|{WORDS.pattern('cities', 'regions', 'wholes')}"
)


def is_place(value: str) -> bool:
    """`value` is folded. A code before the name, as in 13東京都, is allowed."""
    return PLACE.fullmatch(re.sub(r"^\d+[_:.]?|(?<![a-z]) ", "", value)) is not None


def are_places(values: list[str]) -> bool:
    return sum(map(is_place, values)) >= 0.9 * len(values)
