"""A table as a CSV file that Excel opens correctly, in Japanese too."""

import csv
import io
import math
import re
import unicodedata
from functools import lru_cache
from numbers import Integral, Real

from ..core.blocks import Bars, Cell, Table, Verdict

FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@]")
PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")


def to_csv(table: Table) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_field(cell) for cell in row] for row in [table.header, *table.rows])
    # Without the byte order mark, Japanese Excel reads the file as Shift_JIS.
    return text.getvalue().encode("utf-8-sig")


def as_number(cell: object) -> float | None:
    """The cell as a Python int or float, or None if it is not a number."""
    # Asking the abstract classes is slow, and a long table is nearly all floats and text.
    if type(cell) is float:
        return cell
    if isinstance(cell, (bool, str)) or not isinstance(cell, Real):
        return None
    return int(cell) if isinstance(cell, Integral) else float(cell)


def _field(cell: Cell) -> str:
    number = as_number(cell)
    if cell is None or (number is not None and math.isnan(number)):
        return ""
    if number is not None and math.isfinite(number):
        return repr(number + 0)  # Adding zero turns -0.0 into 0.0.
    return _as_text(cell.text if isinstance(cell, (Bars, Verdict)) else str(cell))


@lru_cache(maxsize=1000)
def _as_text(text: str) -> str:
    # Japanese Excel also starts a formula at a full-width sign.
    runs = FORMULA_START.match(unicodedata.normalize("NFKC", text)) and not PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if runs else text
