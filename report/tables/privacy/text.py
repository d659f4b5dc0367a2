"""Recognizes the text columns whose values must not be published. Here a false alarm is better than a leak."""

import re
from collections.abc import Mapping

import numpy as np
from propcache import cached_property

from ...core.data import Privacy
from ...core.errors import fold
from ...core.people import SMALLEST_GROUP
from ..arrays import Integers
from ..cells.headings import heading_words
from ..cells.missing import YES_AND_NO
from ..lexicon import load_lexicon
from . import headings, prose
from .names import NameEvidence
from .places import are_places

MOST_FREQUENT_LEVELS = 20
MIN_ROWS_PER_LEVEL = 6
FEWEST_NAMES_OF_THINGS = 8

EMAIL = re.compile(r"[\w.+-]+@[\w-]+\.\w")
PHONE = re.compile(
    r"(?<![\d.-])(?:\+\d[\d ()-]{8,16}\d|\(?0\d{1,4}[-) ]+\d{1,4}[- ]\d{3,4}"
    r"|\(?\d{3}[-). ]+\d{3}[-. ]\d{4}|0\d{9,10})(?!\d)"
)
STREET_ADDRESS = r"[市区町村].*\d+(?:丁目|番地|-\d)|^\d+ .+ (?:st|street|ave|avenue|rd|road|lane|drive|blvd)\b"
# A card, a Japanese personal number, a US social security number, a UK national insurance number and an IBAN.
PERSONAL_NUMBER = (
    r"^(?:[\d*x]{4}[ -]){2,3}\d{4}$|^\d{3}-\d\d-\d{4}$|^[a-z]{2}(?: ?\d\d){3} ?[a-d]$|^[a-z]{2}\d\d(?: ?\w{4}){3,7}\d*$"
)
# Too long for a float, such a number is read as text.
LONG_NUMBER = r"^\d{12,19}$"
BANK_ACCOUNT = r"(?:普通|当座)(?:預金)?\W{0,3}\d{7}"
CODE = r"^(?!fy|cy)[a-z]{1,8}[-_#]?\d{3,}[a-z]?$"
# A hash, a postcode, a web address and an IP address.
OTHER_IDENTIFIER = r"^(?=.*\d)(?=.*[a-f])[0-9a-f-]{8,}$|^〒?\d{3}-\d{4}$|https?://|^\d+(?:\.\d+){3}$"
SEVERAL_WORDS = r"\S[ ._]+\S|[ぁ-鿿]{3}"
KIND_OF_PERSON = rf"\b{load_lexicon('private_values').pattern('kinds_of_people')}\b"


class TextColumn:
    """What the rules below ask of a column."""

    def __init__(self, name: str, levels: Mapping[str, int], rows: int, too_many: bool) -> None:
        self.heading, self.levels, self.rows, self.too_many = heading_words(name), levels, rows, too_many
        self.values = [fold(level) for level in levels]

    def share(self, pattern: str | re.Pattern[str]) -> float:
        """Of the distinct values, the share in which the pattern is found."""
        search = re.compile(pattern).search
        return sum(search(value[:300]) is not None for value in self.values) / len(self.values)

    def is_headed(self, *patterns: headings.Pattern) -> bool:
        return any(pattern.matches(self.heading) for pattern in patterns)

    @cached_property
    def names(self) -> NameEvidence:
        return NameEvidence(self.values)

    @cached_property
    def is_grouping(self) -> bool:
        return self.is_headed(headings.GROUP, headings.THING)

    @property
    def is_few_and_frequent(self) -> bool:
        """The more levels there are, the more often each must occur."""
        count = len(self.levels)
        return count <= MOST_FREQUENT_LEVELS and self.rows >= count * max(count, MIN_ROWS_PER_LEVEL)

    @property
    def is_mostly_unique(self) -> bool:
        return len(self.levels) > 0.8 * self.rows


def repeat_often(counts: Integers) -> bool:
    """Whether values that occur so many times each are the levels of a category, however many they are."""
    return bool(counts.sum() >= 3 * len(counts) and 2 * counts[counts >= SMALLEST_GROUP].sum() >= counts.sum())


def may_name_people(name: str, *, has_many_levels: bool) -> bool:
    """Whether a category was let through only because its values repeat. In a table of people that is too little."""
    heading = heading_words(name)
    is_grouping = headings.GROUP.matches(heading) or headings.THING.matches(heading)
    return not is_grouping and (has_many_levels or headings.NAME.matches(heading))


def has_contact(cells: list[str]) -> bool:
    """Whether a cell is an e-mail address or a phone number."""
    return any(len(cell) < 80 and (PHONE.fullmatch(cell) or (EMAIL.match(cell) and " " not in cell)) for cell in cells)


def text_privacy(name: str, levels: Mapping[str, int], rows: int, too_many: bool) -> Privacy | None:
    """`levels` counts each value, or some of them when there are `too_many`; `rows` counts the filled cells."""
    column = TextColumn(name, levels, rows, too_many)
    if not too_many and (set(column.values) <= YES_AND_NO or prose.are_choices(column.values)):
        return None
    # 山口 and 宮崎 are prefectures, but not under 氏名.
    if not too_many and are_places(column.values) and not column.is_headed(headings.PERSON_NAME):
        return None
    for rule in (_personal_number, _contact_or_prose, _name, _address, _identifier, _one_of_a_kind):
        if private := rule(column):
            return private
    return None


def _contact_or_prose(column: TextColumn) -> Privacy | None:
    emails, phones = column.share(EMAIL), column.share(PHONE)
    if emails > 0.5 or (column.is_headed(headings.EMAIL) and column.share(r"[@.\d]")):
        return "email"
    if phones > 0.5 or (column.is_headed(headings.PHONE) and column.share(r"\d\d") and not _are_labels(column)):
        return "phone"
    if column.is_headed(headings.FREE_TEXT) or prose.are_sentences(column.values):
        return "free_text"
    return "email" if emails else "phone" if phones else None


def _are_labels(column: TextColumn) -> bool:
    """Such as "iPhone 15" under "Phone"."""
    return column.is_few_and_frequent and not column.share(r"\d{4}")


def _personal_number(column: TextColumn) -> Privacy | None:
    if column.is_headed(headings.BIRTH_DATE) and column.share(r"\d"):
        return "birth_date"
    is_personal = (
        column.is_headed(headings.PERSONAL_NUMBER)
        or column.share(BANK_ACCOUNT)
        or column.share(PERSONAL_NUMBER) > 0.5
        or (column.share(LONG_NUMBER) > 0.5 and not column.is_headed(headings.RECORD, headings.IDENTIFIER))
        or (column.is_headed(headings.DOCUMENT) and column.share(r"\d{3}") and not _are_labels(column))
        or (column.is_headed(headings.ROLE) and column.share(CODE) > 0.5)
    )
    return "personal_number" if is_personal else None


def _name(column: TextColumn) -> Privacy | None:
    if column.is_headed(headings.PERSON_NAME):
        return "name"
    if column.is_headed(headings.THING):
        # Loading the lists of names takes a moment, and single words are no full names.
        return "name" if column.share(SEVERAL_WORDS) > 0.5 and column.names.is_certain else None
    if column.names.is_likely:
        return "name"
    if column.is_headed(headings.ROLE):
        if column.names.found >= 0.2 * column.names.total:
            return "name"
        # No list has every name, so the heading is believed unless the values are plainly something else.
        return None if column.share(KIND_OF_PERSON) >= 0.5 else "identifier"
    if not column.is_headed(headings.NAME) or column.is_grouping:
        return None
    # Among so many people, the lists would know someone. They hold only Latin and Japanese names.
    are_things = (
        len(column.levels) >= FEWEST_NAMES_OF_THINGS
        and not column.too_many
        and repeat_often(np.array(list(column.levels.values())))
        and column.names.found <= 0.1 * column.names.total
        and column.share(r"^[a-z\d]|[ぁ-ヿ]") > 0.3
    )
    return None if are_things else "identifier"


def _address(column: TextColumn) -> Privacy | None:
    if column.is_headed(headings.SECRET):
        return "identifier"
    if column.share(STREET_ADDRESS) > 0.5:
        return "address"
    if column.is_headed(headings.ADDRESS) and not column.is_grouping:
        if column.share(r"\d") > 0.5:
            return "address"
        return None if column.is_few_and_frequent else "identifier"
    return None


def _identifier(column: TextColumn) -> Privacy | None:
    if column.is_headed(headings.IDENTIFIER):
        return None if column.is_headed(headings.THING_CODE) and column.is_few_and_frequent else "identifier"
    if column.is_grouping and not column.is_mostly_unique:
        return None
    are_short = max(map(len, column.values)) < 10 and not column.share(r"\d{6}")
    codes = 0 if column.is_few_and_frequent and are_short else column.share(CODE)
    return "identifier" if codes + column.share(OTHER_IDENTIFIER) > 0.5 else None


def _one_of_a_kind(column: TextColumn) -> Privacy | None:
    # With one row for each value, nothing shows that they are groups, unless the heading does or they are letters.
    are_letters = all(len(value) == 1 for value in column.values)
    if column.too_many or (column.is_mostly_unique and not column.is_grouping and not are_letters):
        return "free_text" if prose.are_phrases(column.values) else "identifier"
    return "free_text" if not column.is_grouping and prose.has_own_words(column.levels) else None
