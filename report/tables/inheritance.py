"""What a column keeps when prepare.py has filtered or changed the table."""

from dataclasses import replace

import pandas as pd
import pyarrow as pa

from ..core.data import Data, Privacy
from .arrays import Cells, is_text, to_text
from .hints import ColumnHints
from .typed import TypedColumn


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
        typed = replace(typed, unit=before.unit or typed.unit)
    if hints.type in ("number", "category", "date"):
        return typed
    if before and before.private and not earlier.frame[hints.name].isna().all():
        private: Privacy | None = before.private
    elif before and before.type == "category":
        return typed
    else:
        private = typed.private or copied_privacy(earlier, typed)
    if private and typed.type == "category":
        return TypedColumn("text", pd.array(typed.values, dtype="str"), private)
    return replace(typed, private=private)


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
