"""Types every column of a grid."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from ...core.errors import fold
from ..arrays import Cells, is_text, matches, sample, to_text
from ..grid import Grid
from ..hints import ColumnHints
from ..notes import column_note
from ..privacy import date_privacy
from ..typed import TypedColumn
from .decimal_marks import file_decimal_mark
from .levels import type_words
from .quantities import type_quantity
from .sentinels import restore_real_values
from .shorthand import blanks_mean_none, name_the_blanks, write_out

# Each thread holds one more column in memory, and below this many rows threads gain nothing.
MAX_THREADS = 4
ROWS_FOR_THREADS = 50_000


def type_columns(grid: Grid, hints: list[ColumnHints]) -> list[TypedColumn]:
    """Empties the grid on the way, so that the text of a large file and its numbers are not held together."""
    grid.columns = [without_formulas(cells) for cells in grid.columns]
    shorthand_notes = write_out(grid.columns, hints)
    mark = file_decimal_mark(grid.columns, grid.separator, [each.name for each in hints])
    is_large = len(grid) >= ROWS_FOR_THREADS

    def as_quantity(index: int) -> TypedColumn | None:
        typed = type_quantity(grid.columns[index], hints[index], mark, grid.lines)
        if typed:
            if typed.type == "date" and hints[index].type != "date":
                typed.private = date_privacy(hints[index].name)
            grid.columns[index] = None
            if is_large:
                pa.default_memory_pool().release_unused()
        return typed

    def as_words(index: int) -> TypedColumn:
        cells, grid.columns[index] = grid.columns[index], None
        typed = type_words(cells, hints[index], grid.lines, file_gaps)
        may_be_numbers = hints[index].type is None and typed.private in (None, "identifier", "personal_number")
        if may_be_numbers and not typed.ordered and (code := why_no_number(cells)):
            typed.notes.append(column_note(code, hints[index].name))
        return typed

    with ThreadPoolExecutor(min(MAX_THREADS, os.cpu_count() or 1) if is_large else 1) as pool:
        indexes = range(len(hints))
        quantities = list(pool.map(as_quantity, indexes))
        # Words come second, because what None means in them depends on the numeric columns.
        file_gaps = {"none" for typed in quantities if typed and uses_none(typed)}
        file_gaps |= {"na"} if grid.has_bare_na else set()
        columns = list(pool.map(lambda index: quantities[index] or as_words(index), indexes))
    numbers = [typed.values for typed in columns if typed.type == "number" and not typed.private]
    for each, typed in zip(hints, columns, strict=True):
        if typed.type == "number":
            restore_real_values(each.name, typed, numbers)
        elif typed.type == "category" and blanks_mean_none(typed, each, numbers):
            name_the_blanks(typed, each.name)
    return [replace(typed, notes=notes + typed.notes) for typed, notes in zip(columns, shorthand_notes, strict=True)]


def without_formulas(cells: Cells) -> Cells:
    """Exports write ="007" so that a spreadsheet keeps the zeros."""
    if is_text(cells) and any(cell.startswith('="') for cell in cells[:20].to_pylist()):
        return pc.replace_substring_regex(cells, r'^="(.*)"$', r"\1")
    return cells


def uses_none(typed: TypedColumn) -> bool:
    return any("none" in map(fold, note.details["words"]) for note in typed.notes if note.code == "missing_words")


def why_no_number(cells: Cells) -> str | None:
    """The note for a column that a reader of the file might have expected to be numeric."""
    some = to_text(sample(cells))
    filled = matches(some, r"\S").sum()
    if filled and matches(some, r"^\s*[0-9０-９]+\s*$").sum() == filled:
        return "codes"
    numeric = matches(some, r"^\s*[-$¥€£]?[0-9][0-9.,]*\s*[^0-9]{0,3}$").sum()
    return "mixed_values" if numeric * 2 > filled and len(some.unique()) > 12 else None
