"""A table's cells as they are shown: formatted, and lined up on the decimal point."""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest
from numbers import Integral
from typing import Literal

from msgspec import Struct

from ..core.blocks import Bars, Cell, Table, Verdict
from ..core.formatting import MISSING, SIGNIFICANT_DIGITS, format_number
from .downloads import as_number

AS_ZEROS = str.maketrans("123456789", "0" * 9)
WHOLE_PART = re.compile(r"\D*[\d,]*")
FIVE_DIGITS = re.compile(r"\d\d,|,\d+,")
MOST_DIGITS = 10
LONGEST_UNBROKEN = 14
"""Longer text may wrap. A full-width character counts as two."""


class ShownCell(Struct, frozen=True):
    kind: Literal["text", "prose", "number", "missing", "bars", "pass", "fail"]
    text: str
    padding: str = ""
    """Invisible characters after a number, which bring its decimal point into line."""
    heights: Sequence[float] = ()
    """Of the bars, from 0 to 1."""


class ShownTable(Struct, frozen=True):
    header: Sequence[str]
    numeric: Sequence[bool]
    """For each column, whether it is set flush right."""
    rows: Sequence[Sequence[ShownCell]]


def lay_out(table: Table) -> ShownTable:
    header, columns = [], []
    for index, (heading, *cells) in enumerate(zip_longest(table.header, *table.rows, fillvalue="")):
        spec = table.formats if isinstance(table.formats, str) else table.formats.get(index, "")
        header.append(heading if isinstance(heading, str) else str(heading))
        columns.append(_align(_without_needless_commas(_show_all(cells, spec))))
    return ShownTable(header, [_is_numeric(column) for column in columns], list(zip(*columns, strict=True)))


def _show_all(cells: Sequence[Cell], spec: str) -> list[ShownCell]:
    shared = _shared_format(cells, spec) if spec in ("", "ratio") else spec
    # Among measurements, a count stays whole.
    return [_show(cell, spec if isinstance(cell, Integral) else shared) for cell in cells]


def _shared_format(cells: Sequence[Cell], spec: str) -> str:
    """One number of decimals for the column: all of the largest number's, and enough for two digits of the smallest.

    Numbers too far apart for that keep their own.
    """
    numbers = (as_number(cell) for cell in cells if not isinstance(cell, Integral))
    sizes = sorted(abs(number) for number in numbers if number and math.isfinite(number))
    texts = [format_number(size, spec) for size in sizes]
    if not sizes or any("e" in text for text in texts):
        return spec
    own = max(len(text.partition(".")[2]) for text in texts)
    largest, smallest = (math.floor(math.log10(size)) for size in (sizes[-1], sizes[0]))
    decimals = own if spec else min(own, max(SIGNIFICANT_DIGITS - 1 - largest, 1 - smallest, 0))
    return f",.{decimals}f" if max(largest, 0) + 1 + decimals <= MOST_DIGITS else spec


def _show(cell: Cell, spec: str) -> ShownCell:
    if isinstance(cell, Bars):
        tallest = max(cell.counts, default=0) or 1
        return ShownCell("bars", cell.text, heights=[count / tallest for count in cell.counts])
    if isinstance(cell, Verdict):
        return ShownCell("pass" if cell.passed else "fail", cell.text)
    number = as_number(cell)
    if cell is None or (number is not None and math.isnan(number)):
        return ShownCell("missing", MISSING)
    if number is not None:
        return ShownCell("number", format_number(number, spec).replace("-", "−"))
    text = cell if isinstance(cell, str) else str(cell)
    width = sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
    return ShownCell("prose" if width > LONGEST_UNBROKEN else "text", text)


def _without_needless_commas(column: list[ShownCell]) -> list[ShownCell]:
    """Four digits read well without a separator, and a year must not have one."""
    if any(cell.kind == "number" and FIVE_DIGITS.search(cell.text) for cell in column):
        return column
    return [ShownCell("number", cell.text.replace(",", "")) if cell.kind == "number" else cell for cell in column]


def _align(column: list[ShownCell]) -> list[ShownCell]:
    tails = [WHOLE_PART.sub("", cell.text, count=1) if cell.kind == "number" else None for cell in column]
    shapes = [None if tail is None else tail.translate(AS_ZEROS) for tail in tails]
    longest = max(filter(None, shapes), key=len, default="")
    paddings = {shape: _without(longest, shape) for shape in set(shapes) if shape is not None}
    return [
        cell if shape is None else ShownCell(cell.kind, cell.text, paddings[shape])
        for cell, shape in zip(column, shapes, strict=True)
    ]


def _without(longest: str, tail: str) -> str:
    """Points, digits and signs differ in width, so the padding is made of the very characters that `tail` lacks."""
    for character in tail:
        longest = longest.replace(character if character in longest else "0", "", 1)
    return longest


def _is_numeric(column: list[ShownCell]) -> bool:
    numbers = sum(cell.kind == "number" for cell in column)
    return numbers > 0 and numbers >= sum(cell.kind in ("text", "prose") and bool(cell.text) for cell in column)
