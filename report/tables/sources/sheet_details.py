"""What a sheet holds beyond the values that calamine reports: hidden cells, number formats and unsaved formulas."""

import re
from dataclasses import dataclass, field
from typing import Literal

from ...core.errors import InputError
from ...core.terminal import TerminalMessages
from ..limits import MAX_SHEET_CELLS, check_cells

message = TerminalMessages(__file__)

Cell = tuple[int, int]
"""A row and a column, counted from 0."""
Merge = tuple[Cell, Cell]
"""The first and the last cell."""
Format = Literal["percent", "clock", "elapsed"]

# Calamine sets aside memory for every cell between the first and the last, filled or not.
CHEAP_SPAN = 2_000_000
SPAN_PER_FILLED_CELL = 20
# A larger count of days is a date, of which the format shows only the time.
MOST_DAYS = 3650


@dataclass
class SheetDetails:
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    shown: dict[Cell, str] = field(default_factory=dict)
    """The text of the cells whose number format changes their meaning."""
    unsaved_formulas: list[Cell] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)

    def show(self, cell: Cell, value: float, number_format: Format) -> None:
        if number_format == "percent":
            digits = f"{value * 100:.15g}"
            # A fourth decimal keeps 1.234 from being taken for thousands.
            self.shown[cell] = f"{digits}0%" if digits[-4:-3] == "." and "e" not in digits else f"{digits}%"
        elif abs(value) < MOST_DAYS and (number_format == "elapsed" or not 0 <= value < 1):
            self.shown[cell] = length_of_time(value)


def length_of_time(days: float) -> str:
    """Such as +39:15:00. The sign tells the later steps that this is no time of day."""
    seconds, milliseconds = divmod(round(abs(days) * 86_400_000), 1000)
    minutes, seconds = divmod(seconds, 60)
    fraction = f".{milliseconds:03}" if milliseconds else ""
    return f"{'-' if days < 0 else '+'}{minutes // 60}:{minutes % 60:02}:{seconds:02}{fraction}"


def format_of(code: str) -> Format | None:
    """What a number format such as 0.0% or [h]:mm says about its cells."""
    code = re.sub(r'"[^"]*"|[\\_*].', "", code).lower()
    if re.search(r"\[(?:h+|m+|s+)\]", code):
        return "elapsed"
    code = re.sub(r"\[[^\]]*\]", "", code)
    if "%" in code:
        return "percent"
    if re.search("[ydge]", code):
        return None
    return "clock" if "h" in code else "elapsed" if "s" in code else None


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
