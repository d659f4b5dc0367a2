"""Text to numbers. Arrow converts the digits, with correct rounding."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.data import ReadingNote
from ...core.errors import InputError
from ...core.option_syntax import written_option
from ...core.reading_options import DecimalMark
from ...core.terminal import TerminalMessages
from ..arrays import (
    SPACES,
    Cells,
    Floats,
    Integers,
    among,
    has_character,
    matches,
    may_start_with_zero,
    replace_where,
    take,
    to_floats,
    trim,
)
from ..cells.missing import is_missing_number
from ..cells.spelling import ACCOUNTING_ZERO, CURRENCY, GROUP_MARKS, Spelling, flagged_spelling, spelling_of
from ..cells.units import UNITS, is_unit, unit_key
from ..hints import ColumnHints
from ..notes import column_note
from .decimal_marks import proves
from .shapes import narrow_digits, shapes_of

message = TerminalMessages(__file__)

COMMON_GAPS = ["", "NA"]
# With this many different values, a suffix that all of them share is a unit even if it is not a known one.
MANY_VALUES = 12
NEWLY_BUILT = "新築"


@dataclass
class ParsedNumbers:
    values: Floats
    """NaN wherever a cell is no number."""
    strays: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    """The rows that hold neither a number nor a word for a missing one."""
    missing_words: list[str] = field(default_factory=list)
    unit: str | None = None
    notes: list[ReadingNote] = field(default_factory=list)
    mark: DecimalMark = "."
    censored: int = 0


def parse_plain(cells: Cells, hints: ColumnHints, file_mark: DecimalMark | None) -> ParsedNumbers | None:
    """The quick way, for a column that holds nothing but bare numbers with a decimal point."""
    if (hints.decimal or file_mark) != "." and has_character(cells, ".") and not proves(cells, "."):
        return None
    words: list[str] = []
    try:
        values = to_floats(cells)
    except pa.ArrowInvalid:
        gaps = among(cells, COMMON_GAPS)
        try:
            values = to_floats(replace_where(cells, gaps, None))
        except pa.ArrowInvalid:
            return None
    if (absent := ~np.isfinite(values)).any():
        words = [word for word in take(cells, np.flatnonzero(absent)).unique().to_pylist() if word]
        values[absent] = np.nan
    return ParsedNumbers(values, missing_words=words)


def parse_spelled(cells: Cells, hints: ColumnHints, file_mark: DecimalMark | None, lines: Integers) -> ParsedNumbers:
    """The general way. Each shape is understood once, and all the cells that have it are converted together."""
    cells = narrow_digits(cells)
    shapes, positions = shapes_of(cells)
    if any("億" in shape for shape in shapes) and any("万" in shape for shape in shapes):
        cells = in_ten_thousands(cells)
        shapes, positions = shapes_of(cells)
    counts = np.bincount(positions, minlength=len(shapes))
    spellings = {index: spelling for index, shape in enumerate(shapes) if (spelling := spelling_of(shape))}
    flagged = {index: spelling for index, shape in enumerate(shapes) if (spelling := flagged_spelling(shape))}
    # Where most cells have the letter, as in p1 and p2, it is part of a label.
    if counts[list(flagged)].sum() > counts[list(spellings.keys() - flagged)].sum():
        flagged = {}
    spellings |= flagged
    gaps = {index: shape.strip(SPACES) for index, shape in enumerate(shapes) if is_missing_number(shape.strip(SPACES))}
    unit = shared_unit(spellings, counts, cells, hints)
    spellings = {index: each for index, each in spellings.items() if unit_key(each.unit) in ("", unit_key(unit))}
    is_mixed = marks_differ_safely(spellings)
    mark, doubt = (".", None) if is_mixed else choose_mark(spellings, cells, positions, hints, file_mark, lines)
    if doubt:
        others = sum(counts[index] for index in range(len(shapes)) if index not in spellings and index not in gaps)
        # In a column that is mostly words, the mark does not matter.
        if hints.type != "category" and counts[list(spellings)].sum() > 2 * others:
            raise InputError(doubt)
    spellings = {index: each for index, each in spellings.items() if is_mixed or mark in each.decimal_marks}

    values = convert(cells, spellings, positions, len(shapes), mark)
    zeros = [index for index, shape in enumerate(shapes) if ACCOUNTING_ZERO.fullmatch(shape)]
    new = [index for index, shape in enumerate(shapes) if shape.strip(SPACES) == NEWLY_BUILT and unit in ("", "年")]
    new = new if "築" in hints.name or any(shape.startswith("築") for shape in shapes) else []
    values[np.isin(positions, zeros + new)] = 0
    understood = np.zeros(len(shapes), bool)
    understood[[*spellings, *gaps, *zeros, *new]] = True
    if "9" in unit:  # The digit of m2 was masked with all the others.
        example = next(index for index, spelling in spellings.items() if spelling.unit)
        unit = unit.replace("9", cells[int(np.argmax(positions == example))].as_py().rstrip(SPACES + ")）")[-1])
    notes = mark_notes(hints.name, list(spellings.values()), mark, is_mixed)
    notes += sign_notes(hints.name, [shapes[index] for index, each in spellings.items() if each.negative])
    notes += [column_note("cell_unit", hints.name, unit=unit)] if unit else []
    notes += [column_note("flagged_numbers", hints.name)] if flagged else []
    notes += [column_note("accounting_zeros", hints.name)] if zeros else []
    notes += [column_note("newly_built", hints.name)] if new else []
    words = list({word.replace("/9!", "/0!") for word in gaps.values() if word})
    return ParsedNumbers(values, np.flatnonzero(~understood[positions]), words, unit or None, notes, mark)


def in_ten_thousands(cells: Cells) -> Cells:
    """1億2,000万円 and 2億円 as 12000万円 and 20000万円, to match the smaller amounts beside them."""
    large = matches(cells, "億")
    amounts = pc.replace_substring(pc.filter(cells, large), ",", "").combine_chunks()
    for pattern, digits in (
        (r"^(\D*\d+)億(\D*)$", r"\1億0万\2"),
        (r"^(\D*\d+)億(\d{1,4})万", r"\1億000\2万"),
        (r"^(\D*\d+)億0*(\d{4})万", r"\1\2万"),
    ):
        amounts = pc.replace_substring_regex(amounts, pattern, digits)
    return pa.chunked_array([pc.replace_with_mask(cells.combine_chunks(), large, amounts)])


def shared_unit(spellings: dict[int, Spelling], counts: Integers, cells: Cells, hints: ColumnHints) -> str:
    units: Counter[str] = Counter()
    for index, spelling in spellings.items():
        units[spelling.unit] += int(counts[index])
    bare = units.pop("", 0)
    if not units:
        return ""
    unit, count = max(units.items(), key=lambda pair: (pair[1], pair[0]))
    if hints.type == "number" or is_unit(unit.replace("9", "2")):
        # Among bare numbers, one "50%" or "3万" may be on another scale. A plain currency is not.
        is_money = re.fullmatch(f"{CURRENCY}|円", unit) and hints.unit is None
        is_stated = unit_key(unit) == unit_key(hints.unit or "")
        is_optional = hints.unit is None and fits_bare_numbers(unit, spellings, counts)
        return unit if count >= bare or is_money or is_stated or is_optional else ""
    is_word = len(unit) > 2 if unit.isascii() else unit not in UNITS.words("labels")
    return unit if is_word and len(units) == 1 and not bare and len(cells[:5000].unique()) > MANY_VALUES else ""


def fits_bare_numbers(unit: str, spellings: dict[int, Spelling], counts: Integers) -> bool:
    """Whether the numbers are as long with the unit as without, as when some people type 35歳 and others 35."""
    lengths: dict[str, Counter[int]] = defaultdict(Counter)
    for index, spelling in spellings.items():
        lengths[unit_key(spelling.unit)][len(re.split(r"[.,]\d{1,2}$", spelling.digits)[0])] += int(counts[index])
    usual = {each.most_common(1)[0][0] for each in lengths.values()}
    return len(lengths) == 2 and len(usual) == 1 and unit_key(unit) in UNITS.words("optional")


def marks_differ_safely(spellings: dict[int, Spelling]) -> bool:
    """Whether some typed 2.5 and others 1,5, while no cell has a mark that could group thousands."""
    marked = [each for each in spellings.values() if re.search("[.,]", each.digits)]
    could_group = any(len(each.decimal_marks) == 2 or len(re.findall("[.,]", each.digits)) > 1 for each in marked)
    return not could_group and len({each.decimal_marks for each in marked}) == 2


def choose_mark(
    spellings: dict[int, Spelling],
    cells: Cells,
    positions: Integers,
    hints: ColumnHints,
    file_mark: DecimalMark | None,
    lines: Integers,
) -> tuple[DecimalMark, str | None]:
    """The column's own numbers decide, then the option, then the rest of the file. Failing that, says why not."""
    open_shapes = [
        i for i, each in spellings.items() if len(each.decimal_marks) == 2 and re.search("[.,]", each.digits)
    ]
    marks: tuple[DecimalMark, DecimalMark] = (".", ",")
    shapes = {mark: [index for index, each in spellings.items() if each.decimal_marks == mark] for mark in marks}
    shown = [mark for mark in marks if shapes[mark]]
    if open_shapes and not shown:
        # A shape hides the zero of 0,125, which no one writes for 125.
        shown = [mark for mark in marks if matches(cells, rf"^[^\d.,]*0[{mark}]\d").any()]
    if len(shown) == 1:
        return shown[0], None
    if hints.decimal or not (shown or open_shapes):
        return hints.decimal or ".", None
    if shown:
        rows = {mark: np.flatnonzero(np.isin(positions, shapes[mark] or open_shapes)) for mark in marks}
        rare, usual = sorted(marks, key=lambda mark: len(rows[mark]))
        if len(rows[rare]) * 10 <= len(rows[usual]):
            return usual, None
        point, comma = (str(lines[rows[mark][0]]) for mark in marks)
        return ".", message("two_decimal_marks", column=hints.name, point=point, comma=comma, **mark_options())
    if file_mark:
        return file_mark, None
    row = int(np.argmax(np.isin(positions, open_shapes)))
    cell = cells[row].as_py().strip()
    return ".", message("unclear_decimal_mark", column=hints.name, cell=cell, line=str(lines[row]), **mark_options())


def mark_options() -> dict[str, str]:
    return {"use_point": written_option("decimal", "."), "use_comma": written_option("decimal", ",")}


def convert(cells: Cells, spellings: dict[int, Spelling], positions: Integers, shapes: int, usual_mark: str) -> Floats:
    groups = defaultdict(list)
    for index, spelling in spellings.items():
        own_mark = usual_mark if usual_mark in spelling.decimal_marks else spelling.decimal_marks
        groups[spelling.before, spelling.after, spelling.negative, own_mark].append(index)
    values = np.full(len(cells), np.nan)
    for (before, after, negative, mark), members in groups.items():
        is_member = np.zeros(shapes, bool)
        is_member[members] = True
        rows = is_member[positions]
        digits = cells.filter(rows).cast(pa.binary())
        if before:
            digits = pc.binary_replace_slice(digits, 0, before, b"")
        if after:
            digits = pc.binary_slice(digits, 0, -after)
        used = {character for index in members for character in spellings[index].digits}
        for group_mark in used & {*GROUP_MARKS, "." if mark == "," else ","}:
            digits = pc.replace_substring(digits, group_mark, "")
        if mark == ",":
            digits = pc.replace_substring(digits, ",", ".")
        # Subtracting from 0 keeps ▲0 from becoming -0.
        values[rows] = 0 - to_floats(digits) if negative else to_floats(digits)
    values[np.isinf(values)] = np.nan
    return values


def mark_notes(name: str, spellings: list[Spelling], mark: str, is_mixed: bool) -> list[ReadingNote]:
    used = {character for spelling in spellings for character in spelling.digits}
    if is_mixed:
        return [column_note("both_decimal_marks", name)]
    if mark == "," and used & {".", ","}:
        return [column_note("decimal_comma", name)]
    return [column_note("thousands_comma", name)] if "," in used else []


def sign_notes(name: str, negative_shapes: list[str]) -> list[ReadingNote]:
    signs = {"( )" if sign in "(（" else sign for sign in "".join(negative_shapes) if sign in "(（▲△"}
    return [column_note("minus_signs", name, words=sorted(signs))] if signs else []


def has_fractions(values: Floats) -> bool:
    return any((np.floor(some) < some).any() for some in (values[:1000], values))


def are_codes(cells: Cells, values: Floats) -> bool:
    """Whole numbers with leading zeros, or too long to be held exactly, label things and do not measure them."""
    if has_fractions(values):
        return False
    if np.fmin.reduce(values) >= 1e15 and not has_character(cells, "eE"):
        return True
    if not may_start_with_zero(cells):
        return False
    padded = np.flatnonzero(matches(cells, r"^[\s\x{3000}]*[0０][0-9０-９]+[\s\x{3000}]*$"))
    if not len(padded) or len(padded) > min(3, len(cells) / 10):
        return bool(len(padded))
    # A rare 05 beside a plain 7 is a slip, because codes are padded throughout.
    lengths = pc.utf8_length(trim(cells)).to_numpy()
    return not (lengths[~np.isnan(values)] < lengths[padded].min()).any()
