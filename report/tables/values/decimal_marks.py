"""Decides between a decimal point and a decimal comma, for cells such as 1.200 that could have either."""

import re

from ...core.reading_options import DecimalMark
from ..arrays import Cells, has_character, is_text, matches, sample
from ..cells.kinds import kind_of


def proof(decimal: str, group: str) -> str:
    """A pattern for the numbers that make sense with this decimal mark only."""
    fraction = rf"[\d '’\xa0\x{{202f}}]*[{decimal}](?:\d\d?|\d{{4,}})|(?:0|\d{{4,}})[{decimal}]\d+"
    grouped = rf"\d{{1,3}}(?:[{group} \xa0\x{{202f}}]\d{{3}})+[{decimal}]\d+|\d{{1,3}}(?:[{group}]\d{{3}}){{2,}}"
    return rf"^[^\d.,]{{0,5}}(?:{fraction}|{grouped})(?:[eE][-+]?\d+)?[^\d.,]{{0,6}}$"


PROOFS = {".": proof(".", ","), ",": proof(",", ".")}
# So many cells are scanned in less time than a proof takes to compile.
FEW_CELLS = 100_000


def proves(cells: Cells, mark: DecimalMark) -> bool:
    return bool(matches(sample(cells), PROOFS[mark]).any() or matches(cells, PROOFS[mark]).any())


def file_decimal_mark(columns: list[Cells], separator: str | None, names: list[str]) -> DecimalMark | None:
    """The mark that the file's numbers show, or None when they disagree or give no sign where one is needed."""
    text = [cells for cells in columns if is_text(cells)]
    comma = any(proves(cells, ",") for cells in text if may_prove_comma(cells))
    if not comma and not needs_proof(text, separator, names):
        return "."
    point = any(proves(cells, ".") for cells in text if is_numeric(cells))
    if comma == point:
        return "." if separator == "," else None
    return "," if comma else "."


def needs_proof(columns: list[Cells], separator: str | None, names: list[str]) -> bool:
    """Whether the file could as well come from a country where the comma is the decimal mark."""
    if separator in (",", None) or re.search("[ぁ-龥]", "".join(names)):
        return False
    # Spreadsheets write semicolons in such countries. With tabs, 1,250 on every row may be three decimals.
    return separator == ";" or any(matches(sample(cells), r"^-?\d{1,3},\d{3}$").all() for cells in columns)


def may_prove_comma(cells: Cells) -> bool:
    """Saves a search of every cell in the columns where a sample settles the matter."""
    some = sample(cells)
    if len(cells) <= FEW_CELLS and not has_character(cells, ","):
        return False
    if matches(some, PROOFS[","]).any():
        return is_numeric(some)
    return not matches(some, PROOFS["."]).any() and has_character(cells, ",") and is_numeric(some)


def is_numeric(cells: Cells) -> bool:
    kinds = [kind_of(cell.strip()) for cell in sample(cells).to_pylist()]
    return sum(kind.startswith("number") for kind in kinds) >= 4 * (kinds.count("word") + kinds.count("date"))
