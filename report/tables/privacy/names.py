"""Judges from its values whether a column holds people's names."""

import re
from collections import Counter
from enum import Enum, auto

from ..lexicon import load_lexicon
from .name_lists import NameList, japanese_names, latin_names, short_vowels
from .places import is_place

WORDS = load_lexicon("private_values")
TITLES = frozenset(WORDS.words("titles"))
SUFFIXES = frozenset(WORDS.words("name_suffixes"))
AMBIGUOUS = frozenset(WORDS.words("everyday_words", "brands", "namesake_places"))
PLACE_WORDS = frozenset(WORDS.words("place_and_business_words"))
PLACE_ENDINGS = WORDS.words("place_and_business_endings")
# These are slow to compile, so that is left to their first use.
KINDS_OF_PEOPLE = rf"{WORDS.pattern('kinds_of_people')}(?:[・/]{WORDS.pattern('kinds_of_people')})*"
HONORIFIC = rf" ?{WORDS.pattern('honorifics')}$"
HONORIFIC_OR_POST = rf" ?{WORDS.pattern('honorifics', 'posts')}$"
# A staff number before a name, or a remark in brackets after it.
DECORATION = re.compile(r"^[a-z]?\d+[\W_]*|\s*[(\[<].*$")
LATIN = re.compile(r"[a-zß-ž][a-zß-ž .,_'’-]+")
JAPANESE = r"[ぁ-ヿ㐀-鿿々﨑 ]{1,12}"
TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
OLD_FORMS = str.maketrans("髙﨑濵邉邊齋齊澤廣櫻國・", "高崎浜辺辺斎斉沢広桜国 ")
VALUES_JUDGED = 120


class Likeness(Enum):
    ADDRESSED = auto()
    """A known name with a title, such as 田中さん."""
    FULL = auto()
    """A known given name with a known surname."""
    PARTIAL = auto()
    """The shape of a full name, of which one half is known."""
    ALONE = auto()
    """A common given name or surname."""
    AMBIGUOUS = auto()
    """A name that is also a place, a brand or an everyday word."""
    NONE = auto()


class NameEvidence:
    """How many of a column's distinct values look like names. The values are folded."""

    def __init__(self, values: list[str]) -> None:
        judged = sorted(values)[:: len(values) // VALUES_JUDGED + 1]
        self.total, self.counts = len(judged), Counter(map(likeness, judged))
        self.full = self.counts[Likeness.FULL] + self.counts[Likeness.ADDRESSED]
        self.found = self.full + self.counts[Likeness.PARTIAL] + self.counts[Likeness.ALONE]

    @property
    def is_certain(self) -> bool:
        """Enough to overrule a heading such as "Brand", under which a few values may well be named after people."""
        return self.full >= 0.7 * self.total

    @property
    def is_likely(self) -> bool:
        if self.counts[Likeness.ADDRESSED] or self.full >= 0.2 * self.total:
            return True
        enough = self.found >= max(min(2, self.total), 0.3 * self.total)
        return enough and self.found >= self.counts[Likeness.NONE]


def likeness(value: str) -> Likeness:
    value = DECORATION.sub("", value)
    if value in AMBIGUOUS or is_place(value) or re.fullmatch(KINDS_OF_PEOPLE, value):
        return Likeness.AMBIGUOUS
    if LATIN.fullmatch(value):
        return _latin_likeness(value)
    if re.fullmatch(JAPANESE, value):
        return _japanese_likeness(value.translate(OLD_FORMS).translate(TO_HIRAGANA))
    return Likeness.NONE


def _latin_likeness(value: str) -> Likeness:
    parts = re.findall(r"[^ .,_]+", value.removesuffix("-san"))
    has_title = parts[0] in TITLES and len(parts) > 1
    parts = parts[has_title:]
    if len(parts) > 1 and parts[-1] in SUFFIXES:
        parts.pop()
    if len(parts) > 4 or PLACE_WORDS.intersection(parts):
        return Likeness.NONE
    names = latin_names()
    # Of "Walsh, Linda Mary" and "Linda Mary Walsh", the first and last words tell enough.
    first, last = parts[0], parts[-1]
    if has_title:
        return Likeness.ADDRESSED if _is_among(last, names.surnames) else Likeness.PARTIAL
    if len(parts) == 1:
        return Likeness.ALONE if _is_among(first, names.alone) else Likeness.NONE
    if first in AMBIGUOUS and last in AMBIGUOUS:
        return Likeness.AMBIGUOUS
    is_common = any(part not in AMBIGUOUS and _is_among(part, names.alone) for part in (first, last))
    for given, surname in ((first, last), (last, first)):
        if _is_among(given, names.given) and _is_among(surname, names.surnames):
            return Likeness.FULL if is_common else Likeness.PARTIAL
    is_known = any(part not in AMBIGUOUS and not is_place(part) and _is_half(part, names) for part in (first, last))
    has_initial = len(first) == 1 and last in names.surnames and "." in value
    return Likeness.PARTIAL if is_known or has_initial else Likeness.NONE


def _is_half(part: str, names: NameList) -> bool:
    return _is_among(part, names.alone) or (len(part) > 3 and _is_among(part, names.surnames))


def _is_among(part: str, names: frozenset[str]) -> bool:
    return part in names or short_vowels(part) in names


def _japanese_likeness(value: str) -> Likeness:
    names = japanese_names()
    bare = re.sub(HONORIFIC_OR_POST, "", value)
    if bare in names.alone or bare in names.surnames:
        if bare != value:
            return Likeness.ADDRESSED
        return Likeness.ALONE if bare in names.alone else Likeness.AMBIGUOUS
    if len(bare) > 1 and bare in names.given:
        return Likeness.PARTIAL if bare != value else Likeness.AMBIGUOUS
    has_honorific = len(bare) > 1 and re.search(HONORIFIC, value) is not None
    if bare.endswith(PLACE_ENDINGS) and not has_honorific:
        return Likeness.NONE
    surname, space, given = bare.partition(" ")
    splits = [(surname, given.strip())] if space else [(bare[:cut], bare[cut:]) for cut in range(1, len(bare))]
    # Without a space, a word such as 北陸 splits into a surname and a given name by chance.
    if any(
        surname in names.surnames and given in names.given and (space or surname in names.alone or given in names.alone)
        for surname, given in splits
    ):
        return Likeness.FULL if bare == value else Likeness.ADDRESSED
    if space:
        is_known = surname in names.surnames or given in names.alone
    else:
        is_known = any(len(surname) in (2, 3) and len(given) > 1 and given in names.alone for surname, given in splits)
    return Likeness.PARTIAL if is_known or has_honorific else Likeness.NONE
