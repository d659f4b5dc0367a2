"""What people and survey tools write to save space: ditto marks, and blanks that mean "no" or "none"."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.data import ReadingNote
from ...core.errors import fold
from ..arrays import Cells, Floats, among, is_blank, is_text, replace_where, to_text, trim
from ..cells.headings import heading_says
from ..cells.missing import is_missing_number
from ..hints import ColumnHints
from ..lexicon import load_lexicon
from ..notes import column_note
from ..typed import TypedColumn
from .levels import categorical

ANSWERS = load_lexicon("answers")
TICKS = frozenset(ANSWERS.words("ticks"))
NO_TICK = "×"
# Such tables are typed by hand, so the top of a long file shows whether it is one.
ROWS_INSPECTED = 5000
# In fewer rows, a 1 beside a blank may well be a number and a gap.
FEWEST_ROWS = 6
# Under a heading such as Coupon, a smaller share of blanks may be gaps.
LEAST_BLANK_SHARE = 0.1
AGREEMENT = 0.95
NONE_LEVELS = ("none", "なし")


def write_out(columns: list[Cells], hints: list[ColumnHints]) -> list[list[ReadingNote]]:
    """Replaces the shorthand in these columns, and gives each column's notes."""
    notes: list[list[ReadingNote]] = [[] for _ in columns]
    for index, each in enumerate(hints):
        if has_dittos(columns[index], each):
            columns[index] = without_dittos(columns[index], each)
            notes[index].append(column_note("ditto_marks", each.name))
    words = [lone_word(cells, each) for cells, each in zip(columns, hints, strict=True)]
    for index, (word, each) in enumerate(zip(words, hints, strict=True)):
        if word is None:
            continue
        neighbours = [hints[other].name for other in (index - 1, index + 1) if 0 <= other < len(words) and words[other]]
        is_ticked = ~is_blank(columns[index])
        if word in TICKS and each.type != "number":
            columns[index] = pc.if_else(is_ticked, word, NO_TICK)
            notes[index].append(column_note("blank_is_no", each.name))
        elif len(is_ticked) >= FEWEST_ROWS and not each.unit and is_tick(word, each.name, neighbours):
            columns[index] = pa.array(is_ticked.astype(np.int8))
            notes[index].append(column_note("blank_is_zero", each.name))
    return notes


def ditto_marks(hints: ColumnHints) -> set[str]:
    return set(ANSWERS.words("ditto_marks")) - hints.not_missing - hints.missing


def has_dittos(cells: Cells, hints: ColumnHints) -> bool:
    if not is_text(cells) or hints.type == "text":
        return False
    return bool(among(trim(cells[:ROWS_INSPECTED]), ditto_marks(hints)).any())


def without_dittos(cells: Cells, hints: ColumnHints) -> Cells:
    return pc.fill_null(pc.fill_null_forward(replace_where(cells, among(trim(cells), ditto_marks(hints)), None)), "")


def same_circle(word: str) -> str:
    """Three characters look like a circle, and typists mix them."""
    return re.sub("[〇◯]", "○", word)


def lone_word(cells: Cells, hints: ColumnHints) -> str | None:
    """The one value of a column that is otherwise blank."""
    if hints.type in ("text", "date") or "" in hints.missing or pa.types.is_dictionary(cells.type):
        return None
    if hints.type == "number" and not is_text(cells):
        return None
    words: set[str] = set()
    for some in (cells[:50], cells[:ROWS_INSPECTED], cells):
        words = set(map(same_circle, trim(to_text(some.unique())).to_pylist()))
        if len(words - {""}) > 1:
            return None
    word = max(words)
    return word if len(words) == 2 and word not in hints.not_missing | hints.missing else None


def is_tick(word: str, name: str, neighbours: list[str]) -> bool:
    """Whether the word is a tick or the option's own label. `neighbours` are columns that have one value too."""
    if fold(word) in ANSWERS.words("ticks", "lone_ticks", "yes"):
        return True
    if is_missing_number(word) or fold(word) in ("0", *ANSWERS.words("no")):
        return False
    is_own_label = re.search(rf"(?<![a-z0-9]){re.escape(fold(word))}(?![a-z0-9])", fold(name)) is not None
    # The options of one question have headings such as Q3_1 and Q3_2.
    return is_own_label or any(name[:2] == other[:2] for other in neighbours)


def blanks_mean_none(column: TypedColumn, hints: ColumnHints, numbers: list[Floats]) -> bool:
    """Whether the heading names something optional, or an amount is 0 just where the category is blank."""
    blank = column.values.isna()
    if hints.type or "" in hints.missing or blank.sum() < FEWEST_ROWS:
        return False
    if any(re.fullmatch(ANSWERS.pattern("none_levels"), fold(level)) for level in column.values.categories):
        return False
    is_optional = heading_says(hints.name, "optional") and not column.has_note("missing_words")
    if is_optional and blank.mean() >= LEAST_BLANK_SHARE:
        return True
    # A 0/1 column may only say who was asked.
    rows, count = np.flatnonzero(blank), np.count_nonzero
    suspects = (each for each in numbers if count(each[rows] == 0) >= AGREEMENT * len(rows))
    alike = (each for each in suspects if count(each[rows] == 0) >= AGREEMENT * count((each == 0) | blank))
    return any(len(np.unique(each[:ROWS_INSPECTED])) > FEWEST_ROWS for each in alike)


def name_the_blanks(column: TypedColumn, name: str) -> None:
    """Gives the blanks a level of their own, in the language of the others."""
    levels = list(column.values.categories)
    none = NONE_LEVELS[any("\u3040" <= character <= "\u9fff" for character in "".join([name, *levels]))]
    column.values = categorical(column.values.codes.astype(np.int32) + 1, [none, *levels])
    column.plain_order = (none, *column.plain_order) if column.plain_order else ()
    column.notes = [note for note in column.notes if note.code != "missing_words"]
    column.notes.append(column_note("blank_is_none", name))
