"""The steps from a source to a typed table, in order."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..core.data import Column, Data, ReadingNote
from ..core.errors import InputError
from ..core.reading_options import ColumnOptions, ReadOptions
from .arrays import is_blank
from .cells.units import split_unit
from .grid import Grid
from .hints import ColumnHints, hints_for, options_by_name
from .inheritance import inherit, inherited_hints
from .layout.body import drop_rules, drop_totals, trim_body
from .layout.header import find_header
from .layout.names import distinct_names, labels_for
from .limits import check_columns
from .notes import column_note, group_notes
from .sources.delimited import read_delimited
from .sources.files import file_kind
from .sources.frames import read_frame, read_parquet
from .totals import drop_sum_rows, kept_totals, likely_totals, pivot_groups, proven_subtotals
from .typed import TypedColumn
from .values import type_columns

NO_OPTIONS = ReadOptions()
Headed = tuple[Grid, list[str], list[str | None], list[ReadingNote]]
"""The rows of data, each column's heading and the unit below it, and the notes so far."""


def read_table(
    source: Path | pd.DataFrame, options: ReadOptions = NO_OPTIONS, columns: Mapping[str, ColumnOptions] = {}
) -> Data:
    subject = "the DataFrame" if isinstance(source, pd.DataFrame) else Path(source).name or "the file"
    try:
        check_options(options)
        grid, headings, units, notes = read_source(source, options)
        if not grid.columns or not len(grid):
            raise InputError("It has no rows of data. If a row was wrongly taken for the header, use --header-row.")
        names, name_notes = distinct_names(headings)
        hints = column_hints(names, units, options, columns)
        if not headings[0] and any(headings):
            hints[0] = replace(hints[0], first_column="unnamed")
        elif len(names) > 2:  # Of only two columns, the first is what the second is set against.
            hints[0] = replace(hints[0], first_column="named")
        typed = type_columns(grid, hints)
        notes += [] if options.keep_totals else drop_sum_rows(typed, grid.lines)
        return assemble(hints, typed, notes + name_notes, find_totals=not options.keep_totals)
    except InputError as error:
        raise InputError(f"Cannot read {subject}. {error}") from None
    except OSError as error:
        # The error's own text would hold the whole path.
        cause = "There is no permission to open it, or another program has it locked"
        raise InputError(
            f"Cannot read {subject}. {cause if isinstance(error, PermissionError) else 'It cannot be opened'}."
        ) from error


def retype(data: Data, frame: pd.DataFrame, columns: Mapping[str, ColumnOptions]) -> Data:
    """Types the frame that prepare.py made from `data`. No row is dropped, and earlier decisions stand."""
    grid, headings = read_frame(frame)
    if not grid.columns or not len(grid):
        raise InputError("prepare(frame) returned a table with no rows or no columns. Check its filters.")
    names, name_notes = distinct_names(headings)
    hints = column_hints(names, [None] * len(names), NO_OPTIONS, columns)
    inherited = [inherited_hints(data, each, cells) for each, cells in zip(hints, grid.columns, strict=True)]
    typed = [inherit(data, *pair) for pair in zip(hints, type_columns(grid, inherited), strict=True)]
    fresh = assemble(hints, typed, name_notes, find_totals=bool(data.total_rows))
    described = {
        name: replace(column, label=data.columns[name].label) if name in data.columns else column
        for name, column in fresh.columns.items()
    }
    return replace(fresh, columns=described, notes=(*data.notes, *notes_on_new_columns(fresh, data)))


def notes_on_new_columns(fresh: Data, earlier: Data) -> list[ReadingNote]:
    notes = []
    for note in fresh.notes:
        changed = [name for name in note.details["columns"] if not same_kind(fresh.columns[name], earlier)]
        if changed:
            notes.append(ReadingNote(note.code, {**note.details, "columns": changed}))
    return notes


def same_kind(column: Column, earlier: Data) -> bool:
    before = earlier.columns.get(column.name)
    return before is not None and (before.type, before.private) == (column.type, column.private)


def check_options(options: ReadOptions) -> None:
    for key in ("header_row", "header_rows", "last_row", "max_levels"):
        if (getattr(options, key) or 0) < 0:
            raise InputError(f"{key} cannot be negative.")


def read_source(source: Path | pd.DataFrame, options: ReadOptions) -> Headed:
    if isinstance(source, pd.DataFrame):
        return with_own_names(*read_frame(source), "data_frame", options)
    path = Path(source)
    kind = file_kind(path)
    if options.sheet is not None and kind != "workbook":
        raise InputError("It is not a workbook, so it has no sheets. Leave out --sheet.")
    if kind == "parquet":
        return with_own_names(*read_parquet(path), "parquet_file", options)
    if kind == "text":
        return with_header(*read_delimited(path, options), options)
    from .sources.workbook import read_workbook

    return with_header(*read_workbook(path, options), options)


def with_own_names(grid: Grid, names: list[str], code: str, options: ReadOptions) -> Headed:
    notes = [ReadingNote(code), *cut_at_last_row(grid, options)]
    return grid, names, [None] * len(names), notes + drop_totals(grid, options, {})


def with_header(grid: Grid, notes: list[ReadingNote], options: ReadOptions) -> Headed:
    notes += cut_at_last_row(grid, options)
    if not grid.columns or not len(grid):
        raise InputError("It holds no table.")
    notes += drop_rules(grid)
    header = find_header(grid, options)
    grid.cut(header.body_start, len(grid))
    notes += header.notes + trim_body(grid, header, options)
    # Trailing separators and margins leave columns with neither a name nor a value.
    kept = [index for index, name in enumerate(header.names) if name or not is_blank(grid.columns[index]).all()]
    check_columns(len(kept))
    grid.columns = [grid.columns[index] for index in kept]
    return grid, [header.names[index] for index in kept], [header.units[index] for index in kept], notes


def cut_at_last_row(grid: Grid, options: ReadOptions) -> list[ReadingNote]:
    if options.last_row is None or not len(grid) or options.last_row >= grid.lines[-1]:
        return []
    grid.cut(0, int(np.searchsorted(grid.lines, options.last_row, side="right")))
    grid.ends_mid_line = False
    return [ReadingNote("last_row", {"line": options.last_row})]


def column_hints(
    names: list[str], units: list[str | None], options: ReadOptions, columns: Mapping[str, ColumnOptions]
) -> list[ColumnHints]:
    chosen = options_by_name(names, columns)
    return [
        hints_for(name, unit or split_unit(name)[1], options, chosen.get(name))
        for name, unit in zip(names, units, strict=True)
    ]


def assemble(
    hints: list[ColumnHints], typed: list[TypedColumn], notes: list[ReadingNote], *, find_totals: bool
) -> Data:
    names = [each.name for each in hints]
    labels = labels_for(names, [column.type == "number" for column in typed])
    columns, decisions = {}, []
    for each, column, label in zip(hints, typed, labels, strict=True):
        unit = column.unit or each.unit if column.type == "number" else None
        columns[each.name] = Column(each.name, column.type, label, unit, column.private)
        decisions += column.notes
        if column.private and not column.has_note("empty"):
            decisions.append(column_note(f"private_{column.private}", each.name))
    # Without a copy, pandas keeps each column as the contiguous array that it is.
    frame = pd.DataFrame({name: column.values for name, column in zip(names, typed, strict=True)}, copy=False)
    totals = (kept_totals(typed) or pivot_groups(names, typed)) if find_totals else ()
    data = Data(frame, columns, (*notes, *group_notes(decisions)), totals)
    data = replace(data, proven_totals=tuple(proven_subtotals(data).tolist()))
    return replace(data, likely_totals=tuple(likely_totals(data)))
