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
    named_kinds = set(kinds.values()) - {None, "position", "ratio"}
    unit_kinds = [kind_of_unit(unit) for unit in units]
    covered: dict[str, str] = {}
    for unit, kind in zip(units, unit_kinds, strict=True):
        if unit_kinds.count(kind) > 1 or (kind == "other" and not name_one_quantity(kinds)):
            continue
        # Headings such as 東京 or 2020年 name no quantity. They take the unit where no heading names one.
        takes_the_rest = not named_kinds and set(unit_kinds) - {"ratio"} <= {kind}
        covered |= {name: unit for name in names if kinds[name] == kind or (kinds[name] is None and takes_the_rest)}
    return covered


def name_one_quantity(kinds: dict[str, str | None]) -> bool:
    """Counts of shops and floor areas are both of the kind "other", but no one unit fits both."""
    headings = [heading_words(name) for name, kind in kinds.items() if kind in ("other", None)]
    return len({tuple(re.findall(MEASURES.pattern("other"), heading)) for heading in headings}) <= 1
