"""Tells free text from the labels of a category."""

import re
from collections.abc import Mapping

from ...core.errors import fold
from ..lexicon import load_lexicon

# Widths count a Japanese character as two.
WIDEST_CHOICE = 32
WIDEST_LABEL = 60
MOST_CHOICES = 7
CHOICE = load_lexicon("private_values").pattern("choices")


def are_choices(values: list[str]) -> bool:
    """The fixed answers of a questionnaire, which may be whole sentences."""
    return len(values) <= MOST_CHOICES and all(
        _width(each) <= WIDEST_CHOICE and re.search(CHOICE, each) for each in values
    )


def are_sentences(values: list[str]) -> bool:
    return sum(map(_is_sentence, values)) * 3 > len(values)


def are_phrases(values: list[str]) -> bool:
    return sum(map(_is_phrase, values)) * 2 > len(values)


def has_own_words(levels: Mapping[str, int]) -> bool:
    """Among answers such as "no" and "nothing", phrases that each occur once are in someone's own words."""
    once = sum(count == 1 and _is_phrase(level) for level, count in levels.items())
    return once >= max(2, len(levels) / 3)


def _is_sentence(value: str) -> bool:
    ends_japanese = value.endswith(("。", "です", "ます", "ました", "でした", "ません"))
    ends_english = value.count(" ") > 2 and value.endswith((".", "!", "?"))
    return _width(value) > WIDEST_LABEL or ends_japanese or ends_english


def _is_phrase(value: str) -> bool:
    is_japanese_phrase = len(value) > 6 and re.search("[一-龥ァ-ー][がをにはもで].", value) is not None
    return (value.count(" ") > 2 or len(value) > 40 or is_japanese_phrase) and not re.search(CHOICE, fold(value))


def _width(value: str) -> int:
    return len(value) + sum(character > "\u2fff" for character in value[:100])
