"""Finds the rows below a header whose names are known in advance. No row is taken for a total or a footer."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...core.errors import InputError
from ...core.reading_options import ReadOptions
from ..arrays import is_blank
from ..cells.units import stated_unit
from ..grid import Grid, Row
from .body import blank_rows, check_extra_values, drop_rows
from .header import ROWS_INSPECTED, Header
from .names import distinct_names
from .table import Table, check_formulas, read_header

NameFinder = Callable[[str], str | None]


def find_new_rows(grid: Grid, familiar_name: NameFinder, earlier_notes: Collection[str]) -> Table:
    """`earlier_notes` are the codes of the notes on the table that the names come from."""
    if not grid.columns or not len(grid):
        return Table(grid, [], [], [])
    header = known_header(grid, familiar_name, earlier_notes)
    grid.cut(header.body_start, len(grid))
    if "units_row" in earlier_notes and len(grid) > 1 and is_row_of_units(grid.rows(0, 1)[0]):
        grid.cut(1, len(grid))
    drop_empty_lines(grid)
    if any(header.names):
        check_extra_values(grid, header)
    check_formulas(grid)
    kept = [index for index, name in enumerate(header.names) if name or not is_blank(grid.columns[index]).all()]
    grid.columns = [grid.columns[index] for index in kept]
    return Table(grid, [header.names[index] for index in kept], [None] * len(kept), [])


def known_header(grid: Grid, familiar_name: NameFinder, earlier_notes: Collection[str]) -> Header:
    """The row with the most familiar names, unless a header of several rows has more."""

    def count_familiar(headings: Row) -> int:
        return sum(
            bool(heading and familiar_name(name))
            for heading, name in zip(headings, distinct_names(headings)[0], strict=True)
        )

    width = len(grid.columns)
    if "joined_header" in earlier_notes or "rule_rows" in earlier_notes:
        with suppress(InputError):
            copy = replace(grid, columns=list(grid.columns))
            joined = read_header(copy, ReadOptions())
            if count_familiar(joined.names) == sum(map(bool, joined.names)) > 0 and len(copy) > joined.body_start:
                return replace(joined, body_start=int(np.searchsorted(grid.lines, copy.lines[joined.body_start])))
    rows = grid.rows(0, ROWS_INSPECTED)
    counts = list(map(count_familiar, rows))
    if not max(counts):
        return Header([""] * width, [None] * width, 0 if "no_header" in earlier_notes else len(grid), width)
    best = counts.index(max(counts))
    return Header(rows[best], [None] * width, best + 1, width if grid.widths is None else int(grid.widths[best]))


def is_row_of_units(row: Row) -> bool:
    return sum(bool(stated_unit(cell)) for cell in row) * 2 > sum(map(bool, row))


def drop_empty_lines(grid: Grid) -> None:
    """A line of bare separators is a row whose values are all missing, but an empty line is no row."""
    if grid.widths is None or not len(grid):
        return
    if len(grid.columns) == 1:
        # Here an empty line is a missing value, unless only more of them follow.
        grid.cut(0, int(np.flatnonzero(grid.widths).max(initial=-1)) + 1)
        return
    blank = blank_rows(grid.columns, len(grid))
    # Arrow does not tell the two apart, so in a long file the first lines decide.
    has_empty_lines = (grid.widths[:ROWS_INSPECTED] < 2)[blank[blank < ROWS_INSPECTED - 1]].any()
    drop_rows(grid, blank[(grid.widths[blank] < 2) | (has_empty_lines & (blank >= ROWS_INSPECTED - 1))])
