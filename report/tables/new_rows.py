"""Reads new rows for prediction, in the terms of the table that the model was fitted on."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from ..core.data import Column, Data
from ..core.errors import InputError, fold, without_bracket
from ..core.reading_options import ColumnOptions, DateOrder, DecimalMark, ReadOptions
from ..core.terminal import TerminalMessages
from .cells.headings import closed_up
from .hints import ColumnHints, column_hints
from .layout import Table, distinct_names, find_new_rows
from .notes import with_decisions
from .reader import NO_OPTIONS, errors_naming
from .sources import read_source
from .values import Precedent, ticks_for, type_familiar

message = TerminalMessages(__file__)

DATE_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")


def read_like(
    source: Path | pd.DataFrame,
    data: Data,
    options: ReadOptions = NO_OPTIONS,
    columns: Mapping[str, ColumnOptions] = {},
) -> Data:
    """One row for each of the source's, in order. `options` and `columns` are those that `data` was read with.

    A column of `data` gets its name, type, unit and levels from there, and any other is text. Unseen levels follow
    the known ones, and a cell that cannot be read is missing.
    """
    with errors_naming(source):
        table = find_rows(source, data, options)
        described, typed = {}, {}
        for hints, cells in zip(column_hints(table.headings, options, columns), table.grid.columns, strict=True):
            precedent = precedent_for(hints.name, data)
            described[hints.name] = precedent.column
            typed[hints.name] = type_familiar(cells, precedent, settled(hints, precedent, data), table.grid.lines)
            for option, ticks in ticks_for(data, hints, typed[hints.name]).items():
                if option not in table.headings:
                    described[option], typed[option] = data.columns[option], ticks
    frame = pd.DataFrame({name: column.values for name, column in typed.items()}, copy=False)
    decisions = table.notes + [note for column in typed.values() for note in column.notes]
    return with_decisions(Data(frame, described), decisions)


def find_rows(source: Path | pd.DataFrame, data: Data, options: ReadOptions) -> Table:
    """The new file speaks for itself. Only where that fails is it taken to be saved like the earlier one."""
    own_options = ReadOptions(keep_hidden=options.keep_hidden, fill_merged=options.fill_merged)
    earlier = {key: value for note in data.decisions if note.code == "text_file" for key, value in note.details.items()}
    try:
        return rows_in(source, data, own_options)
    except InputError:
        with suppress(InputError):
            return rows_in(source, data, msgspec.structs.replace(own_options, sheet=options.sheet, **earlier))
        raise


def rows_in(source: Path | pd.DataFrame, data: Data, options: ReadOptions) -> Table:
    opened, familiar_name = read_source(source, options), name_finder(data)
    if opened.names is None:
        table = find_new_rows(opened.grid, familiar_name, {note.code for note in data.decisions})
    else:
        table = Table(opened.grid, opened.names, [None] * len(opened.names), [])
    headings, _ = distinct_names(table.headings)
    if not any(map(familiar_name, headings)):
        raise InputError(message("no_familiar_columns", columns=list(data.columns)[:3]))
    if not len(table.grid):
        raise InputError(message("no_new_rows"))
    names, _ = distinct_names([familiar_name(heading) or heading for heading in headings])
    return replace(table, headings=names, notes=[note for note in opened.notes if note.code == "hidden_rows"])


def name_finder(data: Data) -> Callable[[str], str | None]:
    """Gives the column that a heading means, regardless of case and width, and with or without its unit."""
    meanings = defaultdict(set)
    for name in data.columns:
        meanings[fold(name)].add(name)
        meanings[without_bracket(name)].add(name)
    unique = {form: names.pop() for form, names in meanings.items() if len(names) == 1}
    return lambda heading: heading if heading in data.columns else unique.get(fold(closed_up(heading)))


def precedent_for(name: str, data: Data) -> Precedent:
    if name not in data.columns:
        return Precedent(Column(name, "text", name, private="free_text"), [], {})
    column = data.columns[name]
    levels = list(data.frame[name].cat.categories) if column.type == "category" else []
    decisions: dict[str, Mapping[str, Any]] = {
        note.code: note.details for note in data.decisions if name in note.details.get("columns", ())
    }
    return Precedent(column, levels, decisions)


def settled(hints: ColumnHints, precedent: Precedent, data: Data) -> ColumnHints:
    orders = [order for order in DATE_ORDERS if f"dates_{order}" in precedent.decisions]
    return replace(
        hints,
        type=precedent.column.type,
        decimal=decimal_mark(hints, precedent, data),
        date_order=orders[0] if orders else hints.date_order,
        is_settled=True,
    )


def decimal_mark(hints: ColumnHints, precedent: Precedent, data: Data) -> DecimalMark:
    """The column's own mark where it showed one, then the option, then the mark of the other columns."""
    if "decimal_comma" in precedent.decisions:
        return ","
    is_number = precedent.column.type == "number"
    if "thousands_comma" in precedent.decisions or (is_number and (data.frame[hints.name] % 1 > 0).any()):
        return "."
    return hints.decimal or ("," if any(note.code == "decimal_comma" for note in data.decisions) else ".")
