"""Changes to a table that has been read: what prepare.py makes of it, and columns that the author hides."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from ..core.data import Column, Data, Privacy
from ..core.errors import InputError
from ..core.reading_options import ColumnOptions
from ..core.terminal import TerminalMessages
from .arrays import Cells, is_text, text_array, to_text
from .hints import ColumnHints, column_hints
from .layout import distinct_names
from .notes import about_columns, with_decisions
from .privacy import carry_persons
from .protection import with_people
from .reader import NO_OPTIONS, assemble
from .row_names import with_earlier_names
from .sources import read_source
from .typed import TypedColumn
from .values import option_columns, type_columns

message = TerminalMessages(__file__)


def drop_columns(data: Data, names: Iterable[str]) -> Data:
    """The table without these columns, and with no word of them in its notes. People are still people."""
    dropped = {data.column(name).name for name in names}
    dropped |= {option for name in dropped for option in option_columns(data, name)}
    columns = {
        name: replace(column, code_for=None) if column.code_for in dropped else column
        for name, column in data.columns.items()
        if name not in dropped
    }
    frame = pd.DataFrame({name: data.frame[name] for name in columns}, index=data.frame.index, copy=False)
    return with_decisions(replace(data, frame=frame, columns=columns), about_columns(data.decisions, columns))


def retype(data: Data, frame: pd.DataFrame, columns: Mapping[str, ColumnOptions]) -> Data:
    """Types the frame that prepare.py made from `data`. No row is dropped, and earlier decisions stand."""
    source = read_source(frame, NO_OPTIONS)
    grid = source.grid
    if not source.names or not len(grid):
        raise InputError(message("prepared_nothing"))
    names, name_notes = distinct_names(source.names)
    hints = column_hints(names, NO_OPTIONS, columns)
    inherited = [inherited_hints(data, each, cells) for each, cells in zip(hints, grid.columns, strict=True)]
    typed = [inherit(data, *pair) for pair in zip(hints, type_columns(grid, inherited), strict=True)]
    fresh = assemble(hints, typed, find_totals=bool(data.total_rows))
    described = {
        name: replace(column, label=data.columns[name].label) if name in data.columns else column
        for name, column in fresh.columns.items()
    }
    changed = [name for name, column in described.items() if not same_kind(column, data)]
    decisions = about_columns(data.decisions, names) + about_columns([*name_notes, *fresh.decisions], changed)
    has_opted_out = any(note.code == "not_people" for note in data.decisions)
    fresh = replace(fresh, columns=described, decisions=tuple(decisions))
    if not has_opted_out:
        fresh = with_people(fresh, data.people or None)
    if data.persons is not None:
        fresh = replace(fresh, persons=carry_persons(data.persons, data.frame, fresh.frame, frame.index))
    fresh = with_earlier_names(fresh, data)
    return with_decisions(fresh, fresh.decisions)


def same_kind(column: Column, earlier: Data) -> bool:
    before = earlier.columns.get(column.name)
    return before is not None and (before.type, before.private) == (column.type, column.private)


def inherited_hints(earlier: Data, hints: ColumnHints, cells: Cells) -> ColumnHints:
    """Pins the earlier type where the cells still fit it, because fewer rows could suggest another."""
    before = earlier.columns.get(hints.name)
    if before is None:
        return hints
    holds_words = is_text(cells) or pa.types.is_dictionary(cells.type)
    if before.type == "category" and holds_words:
        known = earlier.frame[hints.name].cat.categories
        hints = replace(hints, not_missing=hints.not_missing | set(known))
        if len(set(to_text(cells).unique().to_pylist()) - {""}) <= len(known):
            return replace(hints, type=hints.type or "category", merge_levels=False)
    elif before.type == "text" and holds_words:
        return replace(hints, type=hints.type or "text")
    elif before.type == "number" and (pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)):
        return replace(hints, type=hints.type or "number")
    return hints


def inherit(earlier: Data, hints: ColumnHints, typed: TypedColumn) -> TypedColumn:
    """`hints` are the author's own, in which a type is the word that the values may be shown."""
    before = earlier.columns.get(hints.name)
    if before:
        censored = min(before.censored, len(typed.values)) if typed.type == "number" else 0
        typed = in_earlier_order(earlier, before, replace(typed, unit=before.unit or typed.unit, censored=censored))
    if hints.type in ("number", "category", "date"):
        return typed
    if before and before.private and not earlier.frame[hints.name].isna().all():
        private: Privacy | None = before.private
    elif before and before.type == "category":
        return typed
    else:
        private = typed.private or copied_privacy(earlier, typed)
    if private and typed.type == "category":
        return TypedColumn("text", text_array(pa.array(typed.values).cast(pa.large_string())), private)
    return replace(typed, private=private)


def in_earlier_order(earlier: Data, before: Column, typed: TypedColumn) -> TypedColumn:
    """Keeps the order of an ordered column's levels, unless prepare.py has stated another or added levels."""
    if not before.ordered or typed.type != "category" or (typed.ordered and not typed.plain_order):
        return typed
    levels = [level for level in earlier.frame[before.name].cat.categories if level in typed.values.categories]
    if len(levels) < len(typed.values.categories):
        return typed
    plain_order = tuple(level for level in before.plain_order if level in levels)
    return replace(typed, values=typed.values.reorder_categories(levels), ordered=True, plain_order=plain_order)


def copied_privacy(earlier: Data, typed: TypedColumn) -> Privacy | None:
    """A private column stays private under a new name."""
    for name, column in earlier.columns.items():
        if column.type == "text" and typed.type == "category":
            if typed.values.categories.isin(earlier.frame[name]).all():
                return column.private
        elif column.private and column.type == typed.type == "number":
            values = pd.Series(typed.values).dropna()
            if len(values) and values.reset_index(drop=True).equals(
                earlier.frame[name].dropna().reset_index(drop=True)
            ):
                return column.private
    return None
