"""The steps from a source to a typed table, in order."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..core.data import Column, Data, ReadingNote
from ..core.errors import InputError
from ..core.option_syntax import written_option
from ..core.reading_options import ColumnOptions, ReadOptions
from ..core.terminal import TerminalMessages
from .arrays import Integers, is_blank
from .duplicates import appended_rows
from .grid import Grid
from .hints import ColumnHints, column_hints
from .layout import Table, distinct_names, find_table, labels_for, units_for_columns
from .notes import column_note, lines_note, with_decisions
from .privacy import Field
from .protection import with_people
from .row_names import with_row_names
from .sources import read_source
from .totals import mark_totals, sum_rows
from .typed import TypedColumn
from .values import name_columns, type_columns, with_ticked_options

message = TerminalMessages(__file__)

NO_OPTIONS = ReadOptions()


def read_table(
    source: Path | pd.DataFrame, options: ReadOptions = NO_OPTIONS, columns: Mapping[str, ColumnOptions] = {}
) -> Data:
    with errors_naming(source):
        check_options(options)
        opened = read_source(source, options)
        table = find_table(opened.grid, opened.names, options)
        if not table.grid.columns or not len(table.grid):
            raise InputError(message("no_rows", option=written_option("header_row", 0)))
        names, name_notes = distinct_names(table.headings)
        hints = table_hints(table, names, options, columns)
        hidden = hidden_columns(table.grid)
        typed = type_columns(table.grid, hints)
    # Arrow would keep the room that the file's text took.
    pa.default_memory_pool().release_unused()
    notes = opened.notes + table.notes
    notes += [ReadingNote("hidden_columns", {"words": [column.name for column, _ in hidden]})] if hidden else []
    lines = table.grid.lines
    if not options.keep_duplicates and (rows := appended_rows(typed, hints)):
        notes += lines_note("duplicate_rows", lines[rows])
        lines = drop_rows(typed, lines, rows)
    if not options.keep_totals and (rows := sum_rows(typed)):
        notes += lines_note("sum_rows", lines[rows])
        lines = drop_rows(typed, lines, rows)
    give_noted_units(table.noted_units, hints, typed)
    hints, typed = with_ticked_options(hints, typed)
    data = assemble(hints, typed, find_totals=not options.keep_totals)
    data = with_people(
        data, options.people, [(column, values.reindex(lines).reset_index(drop=True)) for column, values in hidden]
    )
    data = with_row_names(data, options.name, [each.name for each in hints if each.type == "text"])
    return with_decisions(data, [*notes, *name_notes, *data.decisions])


@contextmanager
def errors_naming(source: Path | pd.DataFrame) -> Iterator[None]:
    """Says which file could not be read, without the folders that lead to it."""
    try:
        yield
    except (InputError, OSError) as error:
        reason = str(error)
        if isinstance(error, OSError):
            reason = message("locked" if isinstance(error, PermissionError) else "cannot_open")
        if isinstance(source, pd.DataFrame):
            raise InputError(message("cannot_read_frame", reason=reason)) from None
        raise InputError(message("cannot_read", file=Path(source).name or str(source), reason=reason)) from None


def check_options(options: ReadOptions) -> None:
    for key in ("header_row", "header_rows", "last_row", "max_levels"):
        if (value := getattr(options, key) or 0) < 0:
            raise InputError(message("negative_option", option=written_option(key, value)))


def table_hints(
    table: Table, names: list[str], options: ReadOptions, columns: Mapping[str, ColumnOptions]
) -> list[ColumnHints]:
    hints = column_hints(names, options, columns)
    hints = [replace(each, unit=unit or each.unit) for each, unit in zip(hints, table.units, strict=True)]
    if not table.headings[0] and any(table.headings):
        hints[0] = replace(hints[0], first_column="unnamed")
    elif len(names) > 2:  # Of only two columns, the first is what the second is set against.
        hints[0] = replace(hints[0], first_column="named")
    return hints


def hidden_columns(grid: Grid) -> list[Field]:
    """A workbook's hidden columns. They are left out, but hidden names still show that the rows are people."""
    if grid.hidden is None:
        return []
    rows = np.searchsorted(grid.hidden.lines, grid.lines)
    columns = []
    for cells in grid.hidden.columns:
        body = cells.take(rows)
        if is_blank(body).all():
            continue
        name = next(filter(None, reversed(cells[: int(rows[0])].to_pylist())), "")
        column, values = Column(name, "text", name), body.to_pylist()
        with suppress(InputError):  # A doubt about cells that are left out is no reason to stop.
            (typed,) = type_columns(Grid([body], grid.lines), [ColumnHints(name)])
            column, values = replace(column, type=typed.type, private=typed.private), typed.values
        columns.append((column, pd.Series(values, index=grid.lines)))
    return columns


def drop_rows(columns: list[TypedColumn], lines: Integers, rows: Sequence[int]) -> Integers:
    """Takes these rows out of each column, and returns the lines of the others."""
    kept = np.delete(np.arange(len(lines)), rows)
    for column in columns:
        column.values = column.values[kept]
        column.aggregates = None if column.aggregates is None else column.aggregates[kept]
        if column.type == "category":
            column.values = column.values.remove_unused_categories()
    return lines[kept]


def give_noted_units(units: list[str], hints: list[ColumnHints], typed: list[TypedColumn]) -> None:
    if not units:
        return
    bare = {
        each.name: column
        for each, column in zip(hints, typed, strict=True)
        if column.type == "number" and not (column.private or column.unit or each.unit or holds_years_or_ticks(column))
    }
    for name, unit in units_for_columns(units, list(bare)).items():
        bare[name].unit = unit
        bare[name].notes.append(column_note("noted_unit", name, unit=unit))


def holds_years_or_ticks(column: TypedColumn) -> bool:
    return column.has_note("blank_is_zero") or bool(np.isin(column.values, range(1900, 2100)).all())


def assemble(hints: list[ColumnHints], typed: list[TypedColumn], *, find_totals: bool) -> Data:
    """The table with the decisions about its columns, but as yet no notes."""
    names = [each.name for each in hints]
    labels = labels_for(names, [column.type == "number" for column in typed])
    named_by = name_columns(dict(zip(names, typed, strict=True)))
    columns, decisions = {}, []
    for each, column, label in zip(hints, typed, labels, strict=True):
        columns[each.name] = Column(
            name=each.name,
            type=column.type,
            label=label,
            unit=(column.unit or each.unit) if column.type == "number" else None,
            private=column.private,
            ordered=column.ordered,
            censored=column.censored,
            code_for=named_by.get(each.name),
            plain_order=column.plain_order,
        )
        decisions += column.notes
        if column.private and not (column.has_note("empty") or column.has_note("joined_options")):
            decisions.append(column_note(f"private_{column.private}", each.name))
    # Without a copy, pandas keeps each column as the contiguous array that it is.
    frame = pd.DataFrame({name: column.values for name, column in zip(names, typed, strict=True)}, copy=False)
    data = Data(frame, columns, decisions=tuple(decisions))
    return mark_totals(data, typed) if find_totals else data
