"""Decides whether a column holds numbers or dates, and reports the cells in it that do not."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ...core.data import ReadingNote
from ...core.errors import InputError
from ...core.reading_options import DecimalMark
from ...core.terminal import TerminalMessages
from ..arrays import (
    SPACES,
    Cells,
    Floats,
    Integers,
    among,
    is_text,
    matches,
    replace_where,
    sample,
    take,
    text_array,
    to_floats,
    trim,
)
from ..cells.headings import has_legend, heading_says
from ..cells.kinds import AS_NINES
from ..cells.missing import NO_ANSWER, is_missing_number
from ..cells.spelling import spelling_of
from ..hints import ColumnHints
from ..notes import column_note, line_details
from ..privacy import number_privacy
from ..totals import TOTAL_PATTERN
from ..typed import TypedColumn
from .bounds import SHORT_SCALE, with_bounds
from .dates import dates_from_numbers, many_quarters, mostly_dates, parse_dates, to_dates
from .durations import likely_forms, parse_durations
from .eras import carry_eras, omits_eras
from .levels import USUAL_LEVELS, levels_from_numbers
from .numbers import ParsedNumbers, are_codes, has_fractions, parse_plain, parse_spelled
from .sentinels import clear_numbers, clear_sentinels, code_notes
from .times_of_day import are_times_of_day, parse_times_of_day

message = TerminalMessages(__file__)

WORDS_QUOTED = 3
LONGEST_QUOTE = 30


def type_quantity(cells: Cells, hints: ColumnHints, mark: DecimalMark | None, lines: Integers) -> TypedColumn | None:
    """None for a column of words."""
    if hints.type == "text":
        return None
    if pa.types.is_dictionary(cells.type):
        if hints.type not in ("number", "date"):
            return None
        cells = cells.cast(pa.string())
    if not is_text(cells):
        return type_stored(cells, hints)
    if hints.missing:
        cells = replace_where(cells, among(trim(cells), hints.missing), "")
    words = telling_words(cells)
    if hints.type in (None, "date") and omits_eras(words):
        cells = carry_eras(cells)
        words = telling_words(cells)
    if hints.type == "date" or (hints.type is None and (mostly_dates(words) or many_quarters(words))):
        typed = type_dates(cells, hints, lines)
        if typed or hints.type is None:
            return typed
    if hints.type in (None, "number") and are_times_of_day(words, hints):
        return with_strays(parse_times_of_day(cells, hints), cells, hints, lines)
    if hints.type != "category" and (forms := likely_forms(words, hints)):
        return with_strays(parse_durations(cells, forms, hints), cells, hints, lines)
    if hints.type in ("number", "date") or (words and sum(map(may_be_number, words)) * 5 >= len(words)):
        return type_numbers(cells, words, hints, mark, lines)
    return None


def may_be_number(word: str) -> bool:
    return word[0] in "<>＜＞" or spelling_of(word.translate(AS_NINES)) is not None


def telling_words(cells: Cells) -> list[str]:
    """A sample of the cells that are not missing, however few of them there are."""

    def present(some: Cells) -> list[str]:
        words = [word.strip(SPACES) for word in some.to_pylist()]
        missing = {word for word in set(words) if not word[-1:].isdigit() and is_missing_number(word)}
        return [word for word in words if word not in missing]

    words = present(sample(cells))
    return words if len(words) >= 30 or len(cells) <= 300 else present(sample(cells.unique()))


def type_stored(cells: Cells, hints: ColumnHints) -> TypedColumn | None:
    if pa.types.is_timestamp(cells.type):
        if hints.type == "number":
            raise InputError(message("dates_are_no_numbers", column=hints.name))
        return None if hints.type == "category" else TypedColumn("date", to_dates(cells))
    if pa.types.is_duration(cells.type):
        seconds = cells.to_numpy(zero_copy_only=False) / np.timedelta64(1, "s")
        return from_numbers(ParsedNumbers(seconds, unit="s"), hints)
    values = to_floats(cells)
    infinite = np.isinf(values)
    values[infinite] = np.nan
    if hints.type is None and pa.types.is_integer(cells.type) and np.fmin.reduce(values) >= 1e15:
        return None
    if hints.type is None and np.isnan(values).all():
        return TypedColumn(
            "text",
            text_array(pa.nulls(len(values), pa.large_string())),
            "free_text",
            notes=[column_note("empty", hints.name)],
        )
    return from_numbers(ParsedNumbers(values, missing_words=["inf"] if infinite.any() else []), hints)


def type_dates(cells: Cells, hints: ColumnHints, lines: Integers) -> TypedColumn | None:
    parsed = parse_dates(cells, hints, lines)
    unread = np.flatnonzero(np.isnat(parsed.values))
    words = trim(take(cells, unread))
    gaps = [word for word in words.unique().to_pylist() if is_missing_number(word)]
    strays, count = unread[~among(words, gaps)], len(cells) - len(unread)
    if not count or (hints.type is None and not are_few(len(strays), count)):
        return None
    notes = parsed.notes + gap_notes(hints.name, gaps) + stray_notes("stray_dates", cells, strays, hints, lines)
    return TypedColumn("date", parsed.values, notes=notes)


def type_numbers(
    cells: Cells, words: list[str], hints: ColumnHints, mark: DecimalMark | None, lines: Integers
) -> TypedColumn | None:
    parsed = parse_plain(cells, hints, mark) or parse_spelled(cells, hints, mark, lines)
    if hints.type in (None, "number"):
        parsed = with_bounds(parsed, cells, hints)
    count = int((~np.isnan(parsed.values)).sum())
    if hints.type in ("number", "date"):
        if not count and len(parsed.strays):
            raise InputError(message("no_cell_fits_type", column=hints.name, type=hints.type))
    elif not count or hints.not_missing.intersection(parsed.missing_words) or are_labels(cells, words, parsed):
        return None
    elif hints.type == "category":
        if len(parsed.strays) or parsed.unit or any(word.isalpha() and word != "NA" for word in parsed.missing_words):
            return None
    elif not strays_allow_numbers(take(cells, parsed.strays), parsed.values, count):
        return None
    return with_strays(parsed, cells, hints, lines)


def with_strays(parsed: ParsedNumbers, cells: Cells, hints: ColumnHints, lines: Integers) -> TypedColumn:
    typed = from_numbers(parsed, hints)
    typed.notes += stray_notes("stray_cells", cells, parsed.strays, hints, lines, quote=not typed.private)
    return typed


def are_labels(cells: Cells, words: list[str], parsed: ParsedNumbers) -> bool:
    """Codes, or phone numbers with a country's prefix."""
    return are_codes(cells, parsed.values) or all(re.fullmatch(r"\+\d{10,15}", word) for word in words)


def are_few(strays: int, values: int) -> bool:
    return strays < values and strays <= max(3, (strays + values) / 10)


def strays_allow_numbers(strays: Cells, values: Floats, count: int) -> bool:
    strays = strays.filter(~matches(trim(strays), f"(?i)^{NO_ANSWER}$"))
    if not len(strays):
        return True
    if are_lettered_codes(strays, values):
        return False
    is_short_scale = len(pd.unique(values[~np.isnan(values)])) <= SHORT_SCALE
    has_digits = matches(strays, r"[0-9０-９]").mean() > 0.5
    if are_few(len(strays), count):
        return not (is_short_scale and has_digits and len(strays) > max(3, count / 50))
    # A word or two, such as "no answer", may be common in a column that is plainly numeric.
    return not is_short_scale and not has_digits and len(strays.unique()) <= 5 and count * 2 >= len(strays)


def are_lettered_codes(strays: Cells, values: Floats) -> bool:
    """As 207a and 207b are among subjects' numbers. A typing error or a footnote's mark does not repeat."""
    if len(strays) < 2 * len(strays.unique()) or not matches(strays, "^[0-9]+[A-Za-z]$").all():
        return False
    # One letter alone may be a unit, unless the numbers run in order as those of families do.
    is_in_order = (np.diff(values[~np.isnan(values)]) >= 0).all()
    return (is_in_order or len({cell[-1] for cell in strays.unique().to_pylist()}) > 1) and not np.nansum(values % 1)


def from_numbers(parsed: ParsedNumbers, hints: ColumnHints) -> TypedColumn:
    name, values = hints.name, parsed.values
    clear_numbers(values, hints.missing)
    codes = clear_sentinels(values, hints, parsed.unit or hints.unit)
    notes = parsed.notes + gap_notes(name, parsed.missing_words) + code_notes(name, codes)
    typed = TypedColumn("number", values, unit=parsed.unit, notes=notes, censored=parsed.censored, cleared=codes)
    if hints.type == "category":
        return replace(typed, type="category", values=levels_from_numbers(values))
    if hints.type == "number":
        return typed
    if dates := dates_from_numbers(values, hints):
        return TypedColumn("date", dates.values, notes=notes + dates.notes)
    if hints.type == "date":
        raise InputError(message("numbers_are_no_dates", column=name))
    if private := number_privacy(replace(hints, unit=hints.unit or parsed.unit), values):
        return TypedColumn("number", values, private)
    if (heading_says(name, "codes") or has_legend(name, values)) and not has_fractions(values):
        levels = levels_from_numbers(values)
        if len(levels.categories) > min(hints.max_levels or USUAL_LEVELS, 0.8 * len(values)):
            return TypedColumn("number", values, "identifier")
        return TypedColumn("category", levels, notes=[*notes, column_note("codes", name)])
    return typed


def gap_notes(name: str, words: list[str]) -> list[ReadingNote]:
    words = sorted(filter(None, words))
    return [column_note("missing_words", name, words=words)] if words else []


def stray_notes(
    code: str, cells: Cells, rows: Integers, hints: ColumnHints, lines: Integers, quote: bool = False
) -> list[ReadingNote]:
    """The quoted words reach the terminal alone, because they may be remarks about someone."""
    if not len(rows):
        return []
    strays = trim(take(cells, rows))
    notes = [column_note(code, hints.name, **line_details(lines[rows]))]
    if quote:
        words = [excerpt(word) for word in strays.unique().sort()[:WORDS_QUOTED].to_pylist()]
        notes.append(column_note("stray_words", hints.name, words=words))
    if (totals := matches(strays, TOTAL_PATTERN)).any():
        notes.append(column_note("inner_totals", hints.name, **line_details(lines[rows[totals]])))
    return notes


def excerpt(word: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in word[:LONGEST_QUOTE])
    return printable + "…" * (len(word) > LONGEST_QUOTE)
