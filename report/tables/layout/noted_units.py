"""A unit noted above the header, such as （単位：千円）, and the columns that it clearly covers."""

import re

from ..cells.amounts import size_and_base
from ..cells.headings import MEASURES, heading_words, kind_of_quantity
from ..cells.units import CURRENCIES, narrow, stated_unit, unbracketed
from ..grid import Row
from ..lexicon import load_lexicon

UNIT_NOTE = re.compile(
    rf"(?i)(?<!\w){load_lexicon('layout').pattern('unit_labels')} ?[: ] ?([^()\[\]【】]+)|\((in [^()]+)\)"
)
MONEY = re.compile(f"{CURRENCIES}|円|ドル|ユーロ|(?i:dollar|euro|yen)")


def units_noted_in(rows: list[Row]) -> list[str]:
    """Empty unless every word of the note is a unit, since "売上は千円" says more than this can follow."""
    words = []
    for row in rows:
        filled = [narrow(cell) for cell in row if cell]
        for found in filter(None, map(UNIT_NOTE.search, filled)):
            words += re.split(r"、|,(?!\d)|・", found[1] or found[2])
        # A bare （千円） covers the table when it stands alone at the end of its row, and not above one column.
        if row[-1] and len(filled) <= 2 and unbracketed(filled[-1]) != filled[-1] and stated_unit(filled[-1]):
            words.append(filled[-1])
    units = [stated_unit(word.strip()) for word in words]
    return list(dict.fromkeys(filter(None, units))) if all(units) else []


def kind_of_unit(unit: str) -> str:
    if MONEY.search(unit):
        return "money"
    return {"%": "ratio", "人": "people"}.get(size_and_base(unit)[1], "other")


def units_for_columns(units: list[str], names: list[str]) -> dict[str, str]:
    """`names` are the numeric columns that have no unit of their own."""
    kinds = {name: kind_of_quantity(name) for name in names}
    unit_kinds = [kind_of_unit(unit) for unit in units]
    # Stores and floor areas are both "other", but no one unit fits both.
    other_words = {
        found[0]
        for name in names
        if kinds[name] == "other" and (found := re.search(MEASURES.pattern("other"), heading_words(name)))
    }
    covered: dict[str, str] = {}
    for unit, kind in zip(units, unit_kinds, strict=True):
        if unit_kinds.count(kind) > 1 or (kind == "other" and len(other_words) + (None in kinds.values()) > 1):
            continue
        # Headings such as 東京 or 2020年 name no quantity. They take the unit where nothing suggests another.
        rivals = {*kinds.values(), *unit_kinds} - {kind, None, "position", "ratio"}
        takes_the_rest = not rivals and (kind != "ratio" or len(units) == 1)
        covered |= {name: unit for name in names if kinds[name] == kind or (kinds[name] is None and takes_the_rest)}
    return covered
