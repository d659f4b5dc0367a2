"""Finds the notes below a table."""

import re

from ..arrays import Integers
from ..cells.kinds import AS_NINES, count_filled, kind_of
from ..cells.missing import NO_ANSWER
from ..grid import Grid, Row
from ..lexicon import load_lexicon
from ..totals import TOTAL_PATTERN

LAYOUT = load_lexicon("layout")
FOOTER_ROWS = 60
FOOTNOTE = re.compile(
    r"(?i)※|[*＊†]+\s*\w|#\s|```|©|以上。?$|\(\d+ rows?( affected)?\)"
    rf"|[(（\[【]?{LAYOUT.pattern('japanese_footnotes')}(?:$|[\s\d:：)）\]】意記釈])"
    rf"|{LAYOUT.pattern('japanese_signatures')}(?:$|[\s:：])|{LAYOUT.pattern('english_footnotes')}\b"
)
ROW_COUNT = re.compile(rf"(?i){LAYOUT.pattern('row_counts')}\s*[:：]?$")
# A cell this many empty rows below the table was typed by accident, whatever it holds.
FAR_BELOW = 100


def footer_start(grid: Grid, values: dict[int, str], after_blank: Integers) -> int:
    """`values` are the columns of numbers or dates, and `after_blank` the lines that follow a blank one."""
    offset = max(0, len(grid) - FOOTER_ROWS)
    rows = grid.rows(offset, len(grid))
    start = len(rows)
    usual_width = max(map(count_filled, rows), default=0)
    for index in range(len(rows) - 1, 0, -1):
        row, position = rows[index], offset + index
        filled = [cell for cell in row if cell]
        is_sparse = len(set(filled)) <= max(1, min(3, usual_width / 2))
        has_values = any(kind_of(row[column]) == kind for column, kind in values.items())
        is_marked = FOOTNOTE.match(filled[0]) is not None
        is_apart = grid.lines[position] in after_blank
        is_far = is_apart and grid.lines[position] - grid.lines[position - 1] > FAR_BELOW and len(filled) < usual_width
        is_footnote = is_marked and not has_values and (is_sparse or bool(values))
        is_detail = is_apart and len(filled) <= 2 and (is_marked or is_far or ROW_COUNT.match(filled[0]) is not None)
        if not (is_footnote or is_detail) and (has_values or not is_sparse or usual_width == 1):
            break
        # A row that is only sparse may be data with missing values, so it goes only with a footer above it.
        follows_end = (is_apart and (bool(values) or len(filled) == 1)) or has_total(rows[:index][-2:])
        if is_footnote or is_detail or follows_end or is_remark(row, rows[:index], values):
            start = index
    return offset + min(start, scattered_notes_start(rows, values, start))


def scattered_notes_start(rows: list[Row], values: dict[int, str], footer: int) -> int:
    """Where the last rows begin that share nothing with the table, if one of them cannot be an observation."""
    start = footer
    while start > 2 and is_foreign(rows[start - 1], rows[: start - 1], values):
        start -= 1
    first = next((column for column, cell in enumerate(rows[0]) if cell), 0) if rows else 0
    always_labelled = all(row[first] for row in rows[:start])
    lacks_label = always_labelled and any(not row[first] for row in rows[start:footer])
    has_words_for_values = any(kind_of(row[column]) == "word" for row in rows[start:footer] for column in values)
    return start if lacks_label or has_words_for_values else footer


def is_foreign(row: Row, above: list[Row], values: dict[int, str]) -> bool:
    """Whether the row has gaps, and none of its cells is like those above it."""

    def fits(column: int, cell: str) -> bool:
        if column in values:
            return kind_of(cell) in ("missing", values[column]) or re.fullmatch(NO_ANSWER, cell.lower()) is not None
        return any(other[column].translate(AS_NINES) == cell.translate(AS_NINES) for other in above)

    has_gaps = count_filled(row) < min(map(count_filled, above[: len(above) // 2]))
    return has_gaps and not any(fits(column, cell) for column, cell in enumerate(row) if cell)


def has_total(rows: list[Row]) -> bool:
    return any(re.match(TOTAL_PATTERN, cell) for row in rows for cell in row)


def is_remark(row: Row, above: list[Row], values: dict[int, str]) -> bool:
    """Whether a row with one cell holds something unlike the rest of its column."""
    if count_filled(row) > 1:
        return False
    column, cell = next((index, cell) for index, cell in enumerate(row) if cell)
    if column in values:
        return kind_of(cell) == "word" and (column == 0 or len(cell) > 12)
    longest = max((len(other[column]) for other in above if count_filled(other) > 1), default=len(cell))
    return column == 0 and (len(cell) > max(2 * longest, longest + 8) or re.search("[:：。]", cell) is not None)
