"""Finds the character between the fields of a text file."""

import csv
import re
from collections import Counter
from itertools import islice

from ...core.errors import InputError
from ..cells.kinds import is_value, kind_of
from ..grid import Row

CANDIDATES = ("\t", ";", ",", "|")
NO_SEPARATOR = "\x1f"
ROWS_COMPARED = 100
DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]*', re.IGNORECASE)


def declared_separator(first_line: str) -> str | None:
    """The separator that Excel's `sep=;` line names."""
    declared = DECLARATION.fullmatch(first_line)
    return declared[1] if declared else None


def check_separator(separator: str) -> str:
    separator = "\t" if separator in ("tab", "\\t") else separator
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(f'The separator must be one character, such as "," or "\\t", and not "{separator}".')
    return separator


def detect_separator(lines: list[str]) -> str:
    lines = [line for line in lines if line.strip()]
    # A comma that every row has may be a decimal mark or group thousands: "price", "1,200", "980".
    if lines[1:] and is_one_column(lines):
        return NO_SEPARATOR
    splits = {separator: split(lines, separator) for separator in CANDIDATES}
    scores = {separator: score(rows, separator) for separator, rows in splits.items()}
    best = max(scores, key=scores.__getitem__)
    if best == ",":
        # Decimal commas split the rows into numbers too, but leave the header whole.
        best = next((other for other in "\t;" if scores[other] and divides_more(splits[other], splits[","])), best)
    if scores[best]:
        return best
    if len(lines) > 1 and all(is_spaced_numbers(line) for line in lines[-5:][1:]):
        raise InputError(
            'Its values are separated by spaces. Save it as CSV, or set separator = " " under [data] in post.toml.'
        )
    return NO_SEPARATOR


def split(lines: list[str], separator: str) -> list[Row]:
    return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), ROWS_COMPARED))


def divides_more(rows: list[Row], rival: list[Row]) -> bool:
    """Whether more rows share one width than the rival splits at all, and that width is at least the rival's."""
    rival_widths = [len(row) for row in rival if len(row) > 1]
    width, count = Counter(map(len, rows)).most_common(1)[0]
    return width >= max(rival_widths) and count > len(rival_widths)


def score(rows: list[Row], separator: str) -> float:
    """High when many rows have the same number of fields, and higher when those fields are numbers or dates."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    # A separator that only splits a few cells of a single column is part of their text.
    if not widths or (separator != "," and len(rows[0]) == 1 and widths.total() * 3 < len(rows)):
        return 0
    width, count = widths.most_common(1)[0]
    cells = [cell.strip() for row in [row for row in rows if len(row) == width][-10:] for cell in row[:50]]
    return (count + widths.total()) * (1 + sum(is_value(kind_of(cell)) for cell in cells) / len(cells))


def is_one_column(lines: list[str]) -> bool:
    marked = [line for line in lines if any(mark in line for mark in CANDIDATES)]
    return bool(marked) and marked[0] != lines[0] and all(is_value(kind_of(line.strip())) for line in marked)


def is_spaced_numbers(line: str) -> bool:
    return not is_value(kind_of(line.strip())) and sum(is_value(kind_of(part)) for part in line.split()) > 1
