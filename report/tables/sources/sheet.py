"""One sheet of a workbook to a grid of text, as its author sees it."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import python_calamine as calamine

from ...core.data import ReadingNote
from ...core.reading_options import ReadOptions
from ..arrays import Cells, Mask, is_blank, level_text, texts, to_mask, to_text
from ..cells.kinds import holds_value, is_period
from ..cells.missing import is_missing_number
from ..grid import Grid, Row
from ..limits import check_columns
from .sheet_details import Merge, SheetDetails, address

THREE_DECIMALS = r"^(-?[1-9]\d{0,2}\.\d{3})$"


class Sheet:
    def __init__(
        self, values: calamine.CalamineSheet, details: SheetDetails, positions: tuple[list[int], list[int]] | None
    ) -> None:
        """`positions` are the true rows and columns of a sheet whose empty ones were left out."""
        self.values, self.details = values, details
        top, left = values.start or (0, 0)
        rows, columns = positions or (range(top + values.height), range(left + values.width))
        self.rows: Sequence[int] = rows[top : top + values.height]
        self.columns: Sequence[int] = columns[left : left + values.width]

    def first_rows(self, count: int) -> list[Row]:
        return [list(map(cell_text, row)) for row in self.values.to_python(nrows=count, preserve_errors=True)]

    def to_grid(self, options: ReadOptions) -> tuple[Grid, list[ReadingNote]]:
        check_columns(self.values.width)
        cells: list[list[Any]] = self.values.to_python(preserve_errors=True)
        # With a number in place of each missing result, a row of totals is still known for one.
        self.overwrite(cells, self.details.shown | dict.fromkeys(self.details.unsaved_formulas, "0"))
        hidden = [] if options.keep_hidden else self.details.hidden_cells
        self.overwrite(cells, dict.fromkeys(hidden, ""))
        filled = sum(self.fill_merge(cells, merge) for merge in self.details.merges) if options.fill_merged else 0
        notes = [ReadingNote("merged_cells", {"count": filled})] if filled else []
        notes += [ReadingNote("hidden_values", {"count": len(hidden)})] if hidden else []
        grid = Grid([column_text(column) for column in zip(*cells, strict=True)], np.array(self.rows, np.int32) + 1)
        hidden_columns = [] if options.keep_hidden else self.details.hidden_columns
        grid.unsaved_formulas = {
            row + 1: address((row, column))
            for row, column in reversed(self.details.unsaved_formulas)
            if not any(column in span for span in hidden_columns)
        }
        return grid, notes + ([] if options.keep_hidden else self.set_hidden_aside(grid))

    def overwrite(self, cells: list[list[Any]], shown: dict[tuple[int, int], str]) -> None:
        if not shown:
            return
        rows = dict(zip(self.rows, cells, strict=True))
        columns = {column: index for index, column in enumerate(self.columns)}
        for (row, column), text in shown.items():
            if row in rows and column in columns:
                rows[row][columns[column]] = text

    def fill_merge(self, cells: list[list[Any]], merge: Merge) -> bool:
        """Gives a merged cell's value to the cells that it covers, and says whether it did."""
        (first_row, first_column), (last_row, last_column) = merge
        rows = range(bisect_left(self.rows, first_row), bisect_left(self.rows, last_row + 1))
        columns = range(bisect_left(self.columns, first_column), bisect_left(self.columns, last_column + 1))
        if not rows or not columns:
            return False
        value = cells[rows[0]][columns[0]]
        # A title or footnote across the table stays one cell, and so does a number, which would be counted twice.
        is_alone = sum(cell != "" for cell in cells[rows[0]]) == 1
        if is_alone and columns[0] == 0 and len(columns) > 1:
            return False
        if holds_value(cell_text(value)) and not is_period(cell_text(value)):
            columns = columns[:1]
        for row in rows:
            cells[row][columns.start : columns.stop] = [value] * len(columns)
        return value != "" and len(rows) * len(columns) > 1

    def set_hidden_aside(self, grid: Grid) -> list[ReadingNote]:
        hidden_rows = covered(self.rows, self.details.hidden_rows)
        count = 0
        if hidden_rows.any():
            are_blank = np.all([is_blank(cells.filter(hidden_rows)) for cells in grid.columns], axis=0)
            count = int(np.count_nonzero(~are_blank))
            grid.drop(hidden_rows)
        hidden_columns = covered(self.columns, self.details.hidden_columns)
        if hidden_columns.any():
            grid.hidden = Grid([grid.columns[index] for index in np.flatnonzero(hidden_columns)], grid.lines)
            grid.columns = [grid.columns[index] for index in np.flatnonzero(~hidden_columns)]
        return [ReadingNote("hidden_rows", {"count": count})] if count else []


def covered(positions: Sequence[int], spans: list[range]) -> Mask:
    mask = np.zeros(len(positions), bool)
    for span in spans:
        mask[bisect_left(positions, span.start) : bisect_left(positions, span.stop)] = True
    return mask


def column_text(values: Sequence[Any]) -> Cells:
    """Arrow writes the numbers, which are most of a large sheet, far faster than Python does."""
    kinds = set(map(type, values))
    if not kinds & {float, calamine.CellError}:
        return texts(map(str, values))
    numbers = pa.array([value if type(value) is float else None for value in values], pa.float64())
    are_others = numbers.is_null()
    others = texts(cell_text(values[row]) for row in np.flatnonzero(to_mask(are_others)).tolist())
    # A stored 1.234 is not in doubt, and a fourth decimal keeps it from being taken for thousands.
    digits = pc.replace_substring_regex(to_text(numbers), THREE_DECIMALS, r"\10")
    return pc.replace_with_mask(digits, are_others, others)


def cell_text(cell: object) -> str:
    if isinstance(cell, calamine.CellError):
        return cell.value if is_missing_number(cell.value) else "#N/A"
    return level_text(cell)
