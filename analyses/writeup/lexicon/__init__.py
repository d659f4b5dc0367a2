"""The adjectives, counters, units and short names that suit a column, chosen from words.toml."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tomli

from kaiki import Translator

WORDS = tomli.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
MULTIPLIERS = {"兆": 10**12, "億": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}
CURRENCY_SIGNS = ("$", "€", "£", "¥")
SCALED_UNIT = re.compile(r"([$€£¥]?)((?:10*(?:,000)+|10+)(?![\d.,]))? ?([兆億万千百十]*)(.*)")
THOUSANDS = re.compile(r"(?i)([$€£¥]) ?(?:k|thousands?)|thousands? (?:of )?([$€£¥]|yen)")
MIN_SPELLED = 3


class Kind(NamedTuple):
    """What sort of quantity a column is."""

    way: str
    counter: str = ""


class Way(NamedTuple):
    """The forms of one direction, such as 多い, 多い, 多く, 増え, 増える and 増えて."""

    adjective: str
    superlative: str
    adverb: str
    verb: str
    plain_verb: str
    past: str


@cache
def _folded(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).replace("_", " ").casefold().strip()
    return folded[1:-1] if folded[:1] + folded[-1:] in ("“”", "「」") else folded


def kind_of(column: str, t: Translator) -> Kind | None:
    """By its label, its name or its unit."""
    return _kind_of(column, t.words(column).label, t.words(column).unit)


@cache
def _kind_of(column: str, label: str, unit: str) -> Kind | None:
    unit = _folded(split_scale(unit)[1].partition("/")[0])
    # A share is high or low, whatever its heading says it is a share of.
    clues = [("heading", re.search, _folded(name)) for name in (label, column) if unit != "%"]
    for key, matches, text in [*clues, ("unit", re.fullmatch, unit)]:
        for kind in WORDS["kinds"]:
            if key in kind and matches(kind[key], text):
                return Kind(kind["way"], kind.get("counter", ""))
    return None


def is_quantity(label: str) -> bool:
    return _kind_of(label, label, "") is not None


def way_for(column: str, is_up: bool, t: Translator) -> Way:
    """The forms that suit a column: the author's, those of its kind, or else 大きい and 小さい."""
    words, kind = t.words(column), kind_of(column, t)
    return way_of(kind.way if kind else "large", is_up, t, words.more if is_up else words.less)


def way_of(name: str, is_up: bool, t: Translator, chosen: str = "") -> Way:
    """The forms of one of the `ways`, or of the adjective that the author has `chosen`."""
    entry: str = chosen or WORDS["ways"][name][t.language][not is_up]
    if t.language == "en":
        superlative = re.sub("^more ", "most ", re.sub("^less ", "least ", re.sub("er$", "est", entry)))
        return Way(entry, superlative, entry, *(("rises", "rise", "rose") if is_up else ("falls", "fall", "fell")))
    adjective, *verbs = entry.split()
    adverb = adjective.removesuffix("い") + "く" if adjective.endswith("い") else adjective.removesuffix("な") + "に"
    verbs = verbs if len(verbs) == 3 else [adverb + ending for ending in ("なり", "なる", "なって")]
    return Way(adjective, adjective, adverb, *verbs)


def split_scale(unit: str) -> tuple[int, str]:
    """The factor and the plain unit: 10,000 and 円 for 万円, or 1,000 and $ for $1,000."""
    if money := THOUSANDS.fullmatch(unit):
        return 1000, money[1] or money[2]
    parts = SCALED_UNIT.fullmatch(unit)
    if not parts or (parts[1] and parts[4]) or not (parts[1] or parts[4]) or parts[4] == "s":
        return 1, unit
    factor = int((parts[2] or "1").replace(",", ""))
    for word in parts[3]:
        factor *= MULTIPLIERS[word]
    return factor, parts[1] or parts[4]


def translated_unit(unit: str, t: Translator) -> str:
    """A common unit in the page's language. Any other stays as it is."""
    unit, slash, per = unit.partition("/")
    factor, plain = split_scale(unit)
    name = _unit_name(plain, t.language)
    if slash:
        per = (
            _unit_name(per, t.language).removesuffix("s" * (_unit_name(per, t.language) != per))
            if t.language == "en"
            else per
        )
    if factor == 1 or (name == plain and not (t.language == "en" and not unit.isascii())):
        return f"{name if factor == 1 else unit}{slash}{per}"
    if t.language == "ja":
        power = next((word for word, size in MULTIPLIERS.items() if size == factor), f"{factor:,}")
        return f"{power}{name}{slash}{per}"
    return f"{name}{factor:,}{slash}{per}" if name in CURRENCY_SIGNS else f"{factor:,} {name}{slash}{per}"


@cache
def _unit_name(unit: str, language: str) -> str:
    names = (row[1 if language == "ja" else 2] for row in WORDS["units"] if re.fullmatch(row[0], _folded(unit)))
    return next(names, unit)


def places_in(cycle: str, levels: Sequence[str]) -> list[int] | None:
    """Which of the "weekdays" or "months" each level is, if all are."""
    places = [_place_in(cycle, level) for level in levels]
    return places if len(places) >= MIN_SPELLED and min(places) >= 0 else None


@cache
def _place_in(cycle: str, level: str) -> int:
    text = _folded(level)
    return next((place for place, spelling in enumerate(WORDS[cycle]) if re.fullmatch(spelling, text)), -1)


@cache
def says(key: str, text: str) -> bool:
    """Whether the text has one of the words that are listed under this key."""
    return any(re.search(pattern, _folded(text)) for pattern in WORDS[key])


def phrase(key: str, text: str, t: Translator) -> str:
    """What the list of this key has for the text in the page's language, or else nothing."""
    return _phrase(key, text, t.language)


@cache
def _phrase(key: str, text: str, language: str) -> str:
    found = ((re.fullmatch(pattern, _folded(text)), words) for pattern, words in WORDS[key][language])
    return next((match.expand(words) for match, words in found if match), "")


@cache
def explains_itself(level: str) -> bool:
    return not any(re.fullmatch(pattern, _folded(level)) for pattern in WORDS["vague_levels"])


def topic_of(question: str) -> str:
    """A short name for what a question asks about, or else the question without its number."""
    question = re.sub(WORDS["question_number"], "", question)
    return next((re.sub(form, name, question) for form, name in WORDS["topics"] if re.match(form, question)), question)


def rows_are(headings: Sequence[str]) -> str | None:
    text = " ".join(map(_folded, headings))
    return next((name for name, pattern in WORDS["rows"].items() if re.search(pattern, text)), None)
