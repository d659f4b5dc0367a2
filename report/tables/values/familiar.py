"""Reads the cells of a column that an earlier table has, the way that table's were read. Nothing is guessed anew."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from ...core.data import Column
from ...core.errors import fold
from ..arrays import (
    Cells,
    Floats,
    Integers,
    among,
    distinct,
    is_text,
    normalized,
    replace_where,
    text_array,
    to_floats,
    to_text,
    trim,
)
from ..cells.amounts import Amount, amount_of, bounded_value
from ..cells.headings import no_answer_codes
from ..cells.missing import is_missing_number, missing_levels
from ..cells.spelling import ACCOUNTING_ZERO
from ..cells.units import narrow
from ..hints import ColumnHints
from ..typed import TypedColumn
from .columns import without_formulas
from .dates import dates_from_numbers, parse_dates, to_dates
from .durations import FORMS, converted
from .eras import carry_eras
from .levels import categorical, level_key
from .numbers import NEWLY_BUILT, parse_plain
from .order import PLAIN_NUMBER
from .quantities import stray_notes
from .sentinels import clear_numbers
from .shorthand import ANSWERS, NO_TICK, NONE_LEVELS, has_dittos, same_circle, without_dittos
from .times_of_day import hour_of_day


class Precedent(Struct, frozen=True):
    """What the earlier table showed about one column."""

    column: Column
    levels: list[str]
    decisions: Mapping[str, Mapping[str, Any]]
    """The details of the reader's notes on it, by code."""

    def missing_words(self) -> set[str]:
        found = (self.decisions.get(code, {}).get("words", ()) for code in ("missing_words", "missing_codes"))
        return set(no_answer_codes(self.column.name)).union(*found)


def type_familiar(cells: Cells, precedent: Precedent, hints: ColumnHints, lines: Integers) -> TypedColumn:
    kind = precedent.column.type
    cells = without_formulas(to_text(cells) if pa.types.is_dictionary(cells.type) else cells)
    if has_dittos(cells, hints):
        cells = without_dittos(cells, hints)
    if kind == "text":
        text = normalized(trim(to_text(cells)), "NFC")
        return TypedColumn(kind, text_array(replace_where(text, among(text, {"", *hints.missing}), None)))
    if kind == "date":
        values = familiar_dates(cells, hints, lines)
        return TypedColumn(kind, values, notes=stray_notes("stray_dates", cells, unread(cells, values), hints, lines))
    if "blank_is_zero" in precedent.decisions:
        unticked = {"", "0", "0.0", NO_TICK, *ANSWERS.words("no")}
        is_unticked = among(pc.utf8_lower(trim(to_text(cells))), unticked)
        cells = pa.array((~is_unticked).astype(np.int8))
    if kind == "category":
        return TypedColumn(kind, familiar_levels(cells, precedent, hints))
    numbers = familiar_numbers(cells, precedent, hints)
    notes = stray_notes("stray_cells", cells, unread(cells, numbers), hints, lines, quote=not precedent.column.private)
    clear_numbers(numbers, precedent.missing_words() | hints.missing)
    return TypedColumn(kind, numbers, notes=notes)


def unread(cells: Cells, values: Any) -> Integers:
    """The rows that got no value although they hold something other than a word for a missing one."""
    rows = np.flatnonzero(np.isnan(values)) if is_text(cells) else np.zeros(0, np.int64)
    are_gaps = np.array([is_missing_number(word) for word in cells.take(rows).to_pylist()], bool)
    return np.compress(~are_gaps, rows)


def familiar_dates(cells: Cells, hints: ColumnHints, lines: Integers) -> Any:
    if pa.types.is_timestamp(cells.type):
        return to_dates(cells)
    text = to_text(cells)
    numbers = parse_plain(text, hints, ".")
    parsed = numbers and dates_from_numbers(numbers.values, hints)
    return (parsed or parse_dates(carry_eras(text), hints, lines)).values


def familiar_numbers(cells: Cells, precedent: Precedent, hints: ColumnHints) -> Floats:
    if pa.types.is_duration(cells.type):
        seconds: Floats = cells.to_numpy(zero_copy_only=False) / np.timedelta64(1, "s")
        return seconds * Amount(1, 1, "time").in_unit(precedent.column.unit)
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        values = to_floats(cells)
    elif plain := parse_plain(to_text(cells), hints, None):
        values = plain.values
    else:
        words, positions = distinct(trim(to_text(cells)))
        values = np.array([familiar_number(word, precedent, hints) for word in words.to_pylist()])[positions]
    return np.where(np.isfinite(values), values, np.nan)


def familiar_number(word: str, precedent: Precedent, hints: ColumnHints) -> float:
    unit, mark = precedent.column.unit, hints.decimal or "."
    if word == NEWLY_BUILT or ACCOUNTING_ZERO.fullmatch(word):
        return 0
    clock = precedent.decisions.get("times_of_day") or precedent.decisions.get("times_of_night")
    if clock and not math.isnan(hour := hour_of_day(word)):
        return hour + 24 * bool(hour < clock["form"])
    earlier_forms = [FORMS[precedent.decisions["durations"]["form"]]] if "durations" in precedent.decisions else []
    for form in earlier_forms + (list(FORMS) if ":" in narrow(word) else []):
        if not math.isnan(length := form.value(narrow(word))):
            return float(converted(np.array(length), form, unit))
    amount = amount_of(word, mark)
    return amount.in_unit(unit) if amount else bounded_value(word, mark, unit)


def familiar_levels(cells: Cells, precedent: Precedent, hints: ColumnHints) -> Any:
    """The earlier levels in their order, and then any new ones."""
    spellings, positions = distinct(normalized(trim(to_text(cells)), "NFC"))
    words, known = spellings.to_pylist(), precedent.levels
    gaps = missing_levels([*words, *known], ()) - hints.not_missing | precedent.missing_words() | hints.missing
    by_key = {loose_key(level): level for level in known} if hints.merge_levels else {}
    none = next((level for level in NONE_LEVELS if level in known and "blank_is_none" in precedent.decisions), None)

    def level_of(word: str) -> str | None:
        if word in known:
            return word
        if not word and "blank_is_no" in precedent.decisions:
            return NO_TICK
        if not word or word in gaps or word.removesuffix(".0") in gaps:
            return none
        return by_key.get(loose_key(word), word)

    found = [level_of(word) for word in words]
    levels = [*known, *sorted({level for level in found if level is not None} - set(known))]
    code_of: dict[str | None, int] = {None: -1} | {level: code for code, level in enumerate(levels)}
    return categorical(np.array([code_of[level] for level in found], np.int32)[positions], levels)


def loose_key(word: str) -> str | float:
    """A spreadsheet turns the code 01 into 1, and pandas may make that 1.0."""
    return float(fold(word)) if PLAIN_NUMBER.fullmatch(fold(word)) else level_key(same_circle(word))
