"""What a sheet holds beyond the values that calamine reports: hidden cells, number formats and unsaved formulas."""

import re
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from ...core.errors import InputError
from ...core.terminal import TerminalMessages
from ..limits import MAX_SHEET_CELLS, check_cells

message = TerminalMessages(__file__)

Cell = tuple[int, int]
"""A row and a column, counted from 0."""
Merge = tuple[Cell, Cell]
"""The first and the last cell."""

# Calamine sets aside memory for every cell between the first and the last, filled or not.
CHEAP_SPAN = 2_000_000
SPAN_PER_FILLED_CELL = 20
# A larger count of days is a date, of which the format shows only the time.
MOST_DAYS = 3650


# The digits of a format, any that follow a point typed as text, and a comma for each thousand that it divides by.
DIGITS = re.compile(r'[#0?](?:[#0?,.]*[#0?])?(?:(?:[\\!]\.|"\.")(?P<moved>[#0]+))?(?P<commas>,*)')
PADDED = re.compile(r"0[-0]*0")
SCALE_WORD = re.compile("[千万億兆百十]+円?")


class Format(Struct, frozen=True):
    """What a number format does to the meaning of its cells."""

    kind: Literal["scaled", "code", "clock", "elapsed", "hidden"]
    power: int = 0
    """The power of ten by which a scaled number is multiplied."""
    text: str = ""
    """What follows a scaled number, or the zeros and hyphens of a code."""


PERCENT, CLOCK, ELAPSED, HIDDEN = Format("scaled", 2, "%"), Format("clock"), Format("elapsed"), Format("hidden")


@dataclass
class SheetDetails:
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    hidden_cells: list[Cell] = field(default_factory=list)
    """Those whose number format shows nothing."""
    shown: dict[Cell, str] = field(default_factory=dict)
    """The text of the cells whose number format changes their meaning."""
    unsaved_formulas: list[Cell] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)

    def show(self, cell: Cell, value: float | None, number_format: Format) -> None:
        """`value` is None for a cell of text."""
        kind = number_format.kind
        if kind == "hidden":
            self.hidden_cells += [cell] if value is not None or number_format == HIDDEN else []
        elif value is None:
            return
        elif kind == "scaled":
            digits = f"{value * 10.0**number_format.power:.15g}"
            # A fourth decimal keeps 1.234 from being taken for thousands.
            self.shown[cell] = digits + "0" * (digits[-4:-3] == "." and "e" not in digits) + number_format.text
        elif kind == "code":
            if value >= 0 and value.is_integer():
                self.shown[cell] = padded(int(value), number_format.text)
        elif abs(value) < MOST_DAYS and (kind == "elapsed" or not 0 <= value < 1):
            self.shown[cell] = length_of_time(value)


def padded(number: int, zeros: str) -> str:
    """060-0042 for 600042 and 000-0000."""
    digits = list(str(number).zfill(zeros.count("0")))
    ending = [digits.pop() if mark == "0" else mark for mark in reversed(zeros)]
    return "".join(digits + ending[::-1])


def length_of_time(days: float) -> str:
    """Such as +39:15:00. The sign tells the later steps that this is no time of day."""
    seconds, milliseconds = divmod(round(abs(days) * 86_400_000), 1000)
    minutes, seconds = divmod(seconds, 60)
    fraction = f".{milliseconds:03}" if milliseconds else ""
    return f"{'-' if days < 0 else '+'}{minutes // 60}:{minutes % 60:02}:{seconds:02}{fraction}"


def format_of(code: str) -> Format | None:
    """What a number format such as 0.0%, #,##0, or [h]:mm says about its cells."""
    if re.fullmatch(";;+@?", bare := re.sub(r'""|[\s]', "", code)):
        # The fourth part is for text.
        return HIDDEN if bare == ";;;" else Format("hidden", text="@")
    if PADDED.fullmatch(zeros := re.sub(r'[\\"]|^\[<=\d+\].*;', "", code)):
        return Format("code", text=zeros)
    marks = re.sub(r'"[^"]*"|[\\_*].', "", code).lower()
    if re.search(r"\[(?:h+|m+|s+)\]", marks):
        return ELAPSED
    marks = re.sub(r"\[[^\]]*\]", "", marks)
    if "%" in marks:
        return PERCENT
    if re.search("[ydge]", marks):
        return None
    return CLOCK if "h" in marks else ELAPSED if "s" in marks else scale_of(code)


def scale_of(code: str) -> Format | None:
    """The format of a number that is shown in thousands, say, and whose heading or Japanese unit says so."""
    positive = re.sub(r"\[[^\]]*\]|[_*].", "", code).partition(";")[0]
    digits = DIGITS.search(positive)
    if not digits or not (power := 3 * len(digits["commas"]) + len(digits["moved"] or "")):
        return None
    after = re.sub(r'["\\\s)]', "", positive[digits.end() :])
    # With K or M in the cell, or a scale for each size, the heading is about the stored number.
    if re.search(r"\[[<>]", code) or (any(map(str.isalpha, after)) and not SCALE_WORD.fullmatch(after)):
        return None
    return Format("scaled", -power, after if SCALE_WORD.fullmatch(after) else "")


def check_span(sheet: str, last: Cell, filled: int) -> None:
    """For the formats in which a stray cell far from the table cannot be made cheap."""
    span = (last[0] + 1) * (last[1] + 1)
    if span > max(CHEAP_SPAN, SPAN_PER_FILLED_CELL * filled):
        raise InputError(message("far_cell", sheet=sheet, cell=address(last)))
    check_cells(span, MAX_SHEET_CELLS)


def address(cell: Cell) -> str:
    return f"{column_letters(cell[1])}{cell[0] + 1}"


def column_letters(column: int) -> str:
    before, letter = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)
