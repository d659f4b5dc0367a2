"""Finds the character between the fields of a text file."""

import csv
from collections import Counter
from itertools import islice

from ...core.errors import InputError
from ...core.terminal import TerminalMessages
from ..cells.kinds import holds_value
from ..grid import Row

message = TerminalMessages(__file__)

CANDIDATES = ("\t", ";", ",", "|")
NO_SEPARATOR = "\x1f"
ROWS_COMPARED = 100
NAMED = {"tab": "\t", "\\t": "\t", "space": " "}
# Footnotes aside, this share of the rows must have the same number of words.
MOST_ROWS = 0.8


def check_separator(separator: str) -> str:
    separator = NAMED.get(separator, separator)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(message("bad_separator", separator=separator))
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
    if is_space_separated(lines, splits[best] if scores[best] else []):
        return " "
    return best if scores[best] else NO_SEPARATOR


def split(lines: list[str], separator: str) -> list[Row]:
    """A space stands for any run of spaces and tabs."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), ROWS_COMPARED))


def is_space_separated(lines: list[str], rival: list[Row]) -> bool:
    """`rival` holds the rows as the best other separator splits them, if there is one."""
    rows = split(lines, " ")
    # The first half may be a description in prose.
    half = len(rows) // 2
    width = usual_width(rows)
    body = [row for row in rows[half:] if len(row) == width]
    if not half or width < 2 or len(body) < MOST_ROWS * (len(rows) - half) or holds_value(lines[half].strip()):
        return False
    if sum(len(row) > 1 for row in rival[half:]) * 2 > len(body):
        hides_numbers = (any(map(is_spaced_numbers, row)) for row in rival[half:])
        return len(rows[0]) == width and sum(hides_numbers) >= MOST_ROWS * len(body)
    # R gives its row names no heading.
    has_heading = any(len(row) in (width, max(2, width - 1)) and not any(map(holds_value, row)) for row in rows[:half])
    value_columns = sum(sum(map(holds_value, cells)) * 2 > len(body) for cells in zip(*body, strict=True))
    is_quoted = all(line.count('"') >= 4 for line in lines)
    return is_quoted or value_columns >= (1 if has_heading or len(rows[0]) == width else 2)


def usual_width(rows: list[Row]) -> int:
    return Counter(map(len, rows[len(rows) // 2 :])).most_common(1)[0][0] if rows else 0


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
    return (count + widths.total()) * (1 + sum(holds_value(cell) for cell in cells) / len(cells))


def is_one_column(lines: list[str]) -> bool:
    marked = [line for line in lines if any(mark in line for mark in CANDIDATES)]
    return bool(marked) and marked[0] != lines[0] and all(holds_value(line.strip()) for line in marked)


def is_spaced_numbers(cell: str) -> bool:
    return not holds_value(cell.strip()) and sum(map(holds_value, cell.split())) > 1
