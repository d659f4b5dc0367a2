"""The steps from a grid of cells to named columns that hold only the observations."""

from dataclasses import dataclass, field

import numpy as np

from ...core.data import ReadingNote
from ...core.errors import InputError
from ...core.reading_options import ReadOptions
from ...core.terminal import TerminalMessages
from ..arrays import is_blank
from ..grid import Grid
from ..limits import check_columns
from .body import drop_rules, drop_totals, trim_body
from .exports import export_header
from .header import Header, find_header
from .noted_units import units_noted_in

message = TerminalMessages(__file__)

EVERY_ROW = slice(None)


@dataclass
class Table:
    grid: Grid
    headings: list[str]
    units: list[str | None]
    """From a row of units."""
    notes: list[ReadingNote]
    noted_units: list[str] = field(default_factory=list)
    """From a note above the header, which does not say which columns it means."""


def find_table(grid: Grid, names: list[str] | None, options: ReadOptions) -> Table:
    """`names` are those that the source gave, if it did."""
    notes = cut_at_last_row(grid, options)
    if names is not None:
        return Table(grid, names, [None] * len(names), notes + drop_totals(grid, options, {}))
    header = read_header(grid, options)
    noted_units = units_noted_in(grid.rows(0, header.body_start)[:-1])
    if header.last_row:
        check_formulas(grid, slice(header.body_start - 1, header.body_start))
    grid.cut(header.body_start, len(grid))
    notes += header.notes + trim_body(grid, header, options)
    check_formulas(grid)
    # Trailing separators and margins leave columns with neither a name nor a value.
    kept = [index for index, name in enumerate(header.names) if name or not is_blank(grid.columns[index]).all()]
    check_columns(len(kept))
    grid.columns = [grid.columns[index] for index in kept]
    headings, units = [header.names[index] for index in kept], [header.units[index] for index in kept]
    return Table(grid, headings, units, notes, noted_units)


def read_header(grid: Grid, options: ReadOptions) -> Header:
    if not grid.columns or not len(grid):
        raise InputError(message("no_table"))
    rule_notes = drop_rules(grid)
    is_stated = options.header_row is not None or options.header_rows is not None
    header = (None if is_stated else export_header(grid)) or find_header(grid, options)
    header.notes[:0] = rule_notes
    return header


def cut_at_last_row(grid: Grid, options: ReadOptions) -> list[ReadingNote]:
    if options.last_row is None or not len(grid) or options.last_row >= grid.lines[-1]:
        return []
    grid.cut(0, int(np.searchsorted(grid.lines, options.last_row, side="right")))
    grid.ends_mid_line = False
    return [ReadingNote("last_row", {"line": options.last_row})]


def check_formulas(grid: Grid, rows: slice = EVERY_ROW) -> None:
    if grid.unsaved_formulas and len(lines := np.intersect1d(grid.lines[rows], list(grid.unsaved_formulas))):
        raise InputError(message("unsaved_formulas", cell=grid.unsaved_formulas[lines[0]]))
