"""What a single cell looks like. Only the few rows at the top and bottom of a table are judged this way."""

import re
from collections import Counter
from functools import lru_cache

from ..grid import Row
from .date_forms import looks_like_date
from .missing import is_missing_number
from .spelling import spelling_of
from .units import is_unit, narrow

AS_NINES = str.maketrans("0123456789０１２３４５６７８９．，", "9" * 20 + ".,")


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> str:
    """One of "empty", "missing", "word", "date", or "number" followed by its unit."""
    return kind_of_shape(cell.translate(AS_NINES)) if cell else "empty"


@lru_cache(maxsize=4096)
def kind_of_shape(shape: str) -> str:
    if is_missing_number(shape):
        return "missing"
    spelling = spelling_of(shape)
    if spelling and (not spelling.unit or is_unit(spelling.unit.replace("9", "2"))):
        return f"number{spelling.unit}"
    return "date" if looks_like_date(narrow(shape)) else "word"


def is_value(kind: str) -> bool:
    return kind == "date" or kind.startswith("number")


def holds_value(cell: str) -> bool:
    """Whether the cell is a number or a date."""
    return is_value(kind_of(cell))


def is_period(cell: str) -> bool:
    """A year or a date, which can be a heading as well as a value."""
    return kind_of(cell) == "date" or re.fullmatch(r"(18|19|20|21)\d\d(年度?)?", narrow(cell)) is not None


def value_columns(rows: list[Row]) -> dict[int, str]:
    """The columns in which these rows mostly hold numbers or dates, each with its usual kind."""
    columns = {}
    for index, cells in enumerate(zip(*rows, strict=True)):
        kinds = Counter(map(kind_of, cells))
        values = Counter({kind: count for kind, count in kinds.items() if is_value(kind)})
        if values and values.total() >= kinds["word"]:
            columns[index] = values.most_common(1)[0][0]
    return columns


def count_filled(row: Row) -> int:
    return sum(map(bool, row))
