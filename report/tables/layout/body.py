"""Leaves only the observations: no blank rows, repeated headers, footnotes or totals."""

import re
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ...core.data import ReadingNote
from ...core.errors import InputError
from ...core.reading_options import ReadOptions
from ..arrays import Cells, Integers, among, is_blank, matches, take, trim
from ..cells.kinds import count_filled, is_value, kind_of, value_columns
from ..grid import Grid, Row
from ..notes import lines_note
from ..totals import TOTAL_PATTERN, edge_totals
from .header import Header

RULE_ROWS = 5
RULE = re.compile(r':?[-=]{3,}:?|\{"ImportId":.*')
FOOTER_ROWS = 60
FOOTNOTE = re.compile(
    r"(?i)※|[*＊†]+\s*\w|#\s|```|©|[(（\[【]?(?:注|備考|出典|出所|資料|単位|脚注)(?:$|[\s\d:：)）\]】意記釈])"
    r"|以上。?$|(?:担当者?|作成者|作成日|連絡先|お?問い?合わ?せ先?)(?:$|[\s:：])"
    r"|(?:contact|author|(?:prepared|compiled) by)\b"
    r"|(?:notes?|sources?|footnotes?|generated|exported|downloaded|printed|copyright|last updated)\b"
    r"|\(\d+ rows?( affected)?\)|end of (?:report|file|data)"
)
ROW_COUNT = re.compile(r"(?i)(?:count|rows|records|row count|件数|行数)\s*[:：]?$")
COMMENT = r"^\s*(?:# |※|```)"


def trim_body(grid: Grid, header: Header, options: ReadOptions) -> list[ReadingNote]:
    """`grid` holds the rows below the header."""
    last_line = grid.lines[-1] if len(grid) else 0
    blank_lines, comment_lines, after_blank = drop_blank_rows(grid)
    notes = drop_repeated_headers(grid, header)
    values = value_columns(grid.rows(0, 30))
    if not options.keep_footer:
        start = footer_start(grid, values, after_blank)
        notes += lines_note("footer_rows", grid.lines[start:])
        grid.cut(0, start)
    if len(grid):
        notes += lines_note("blank_rows", blank_lines[blank_lines < grid.lines[-1]])
        notes += lines_note("comment_rows", comment_lines)
    check_single_table(grid, values, after_blank)
    notes += clear_margin(grid, header)
    check_extra_values(grid, header)
    notes += drop_totals(grid, options, values)
    return notes + short_rows(grid, header, last_line)


def drop_rules(grid: Grid) -> list[ReadingNote]:
    """Near the header, a row of dashes or of a survey tool's JSON is neither names nor data."""
    rows = [
        index
        for index, row in enumerate(grid.rows(0, RULE_ROWS))
        if index and count_filled(row) > 1 and all(RULE.fullmatch(cell) for cell in row if cell)
    ]
    notes = lines_note("rule_rows", grid.lines[rows])
    drop_rows(grid, rows)
    return notes


def blank_rows(columns: list[Cells], count: int) -> Integers:
    rows = np.flatnonzero(is_blank(columns[0])) if columns else np.arange(count)
    for cells in columns[1:]:
        if len(rows):
            rows = rows[is_blank(take(cells, rows))]
    return rows


def drop_rows(grid: Grid, rows: Integers | list[int]) -> None:
    if len(rows):
        unwanted = np.zeros(len(grid), bool)
        unwanted[rows] = True
        grid.drop(unwanted)


def drop_blank_rows(grid: Grid) -> tuple[Integers, Integers, Integers]:
    """Drops comments too. Gives the lines of inner blank rows, of comments, and of the rows after a blank one."""
    lone = blank_rows(grid.columns[1:], len(grid))
    first_cells = take(grid.columns[0], lone)
    blank = lone[is_blank(first_cells)]
    comments = lone[matches(first_cells, COMMENT)] if len(grid.columns) > 1 else lone[:0]
    # Those at the end are left to the footer, so that they are reported with it.
    comments = comments[len(grid) - comments > len(lone) - np.searchsorted(lone, comments)]
    inner = blank[(blank != np.arange(len(blank))) & (len(grid) - blank > len(blank) - np.arange(len(blank)))]
    blank_lines, comment_lines = grid.lines[inner], grid.lines[comments]
    # In a file with a blank line after every row, a blank line sets nothing apart.
    after_blank = grid.lines[inner + 1] if len(inner) * 2 < len(grid) - 2 or len(inner) < 3 else inner[:0]
    drop_rows(grid, np.concatenate([blank, comments]))
    return blank_lines, comment_lines, after_blank


def drop_repeated_headers(grid: Grid, header: Header) -> list[ReadingNote]:
    """Files that were joined end to end repeat their header."""
    headings = [(cells, text) for cells, text in zip(grid.columns, header.last_row or [], strict=False) if text]
    if len(headings) < 2 or all(is_value(kind_of(text)) for _, text in headings):
        return []
    rows = np.flatnonzero(among(trim(headings[0][0]), [headings[0][1]]))
    for cells, text in headings[1:]:
        if len(rows):
            rows = rows[among(trim(take(cells, rows)), [text])]
    notes = lines_note("repeated_header", grid.lines[rows])
    drop_rows(grid, rows)
    return notes


def footer_start(grid: Grid, values: dict[int, str], after_blank: Integers) -> int:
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
        is_footnote = is_marked and not has_values and (is_sparse or bool(values))
        is_detail = is_apart and len(filled) <= 2 and (is_marked or ROW_COUNT.match(filled[0]) is not None)
        if not (is_footnote or is_detail) and (has_values or not is_sparse or usual_width == 1):
            break
        # A row that is only sparse may be data with missing values, so it goes only with a footer above it.
        follows_end = (is_apart and (bool(values) or len(filled) == 1)) or has_total(rows[:index][-2:])
        if is_footnote or is_detail or follows_end or is_remark(row, rows[:index], values):
            start = index
    return offset + start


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


def check_single_table(grid: Grid, values: dict[int, str], after_blank: Integers) -> None:
    """After a blank row, new headings above more numbers start another table."""
    for position in np.searchsorted(grid.lines, after_blank[:100]):
        rows = grid.rows(int(position), int(position) + 3)
        for row, below in pairwise(rows):
            if any(is_value(kind_of(cell)) for cell in row):
                break
            words = {row[column] for column in values if kind_of(row[column]) == "word"}
            is_heading = count_filled(row) > 1 and len(words) >= max(1, min(2, len(values)))
            if is_heading and any(is_value(kind_of(cell)) for cell in below):
                raise InputError(
                    f"A second table starts on {grid.place(position)}. Keep one table in the file, or choose one "
                    f"with --header-row, or with last_row = {grid.lines[position - 1]} under [data] in post.toml."
                )


def clear_margin(grid: Grid, header: Header) -> list[ReadingNote]:
    """Empties the few cells that were typed beside the table, where they cannot be values that slipped to the right."""
    named = [index for index, name in enumerate(header.names) if name]
    # A remark on the header's row looks like one more name, but stands apart and has next to nothing below it.
    gap = max((index for index in range(named[0], named[-1]) if not header.names[index]), default=0) if named else 0
    if gap and is_blank(grid.columns[gap]).all() and all(is_nearly_empty(cells) for cells in grid.columns[gap:]):
        header.names[gap:] = [""] * len(header.names[gap:])
    first = max((index + 1 for index, name in enumerate(header.names) if name), default=header.fields)
    is_apart = cleared = False
    for index in range(first, header.fields):
        filled = ~is_blank(grid.columns[index])
        is_apart |= not filled.any()
        are_words = grid.separator is None and not matches(grid.columns[index], r"^[-\d.,]+$").any()
        if filled.any() and filled.sum() * 2 < len(grid) and (is_apart or are_words):
            cleared = True
            grid.columns[index] = pa.repeat("", len(grid))
    if not cleared and (not named or first > named[-1]):
        return []
    drop_rows(grid, blank_rows(grid.columns, len(grid)))
    return [ReadingNote("margin_cells")]


def is_nearly_empty(cells: Cells) -> bool:
    return bool(np.count_nonzero(~is_blank(cells)) < min(4, len(cells) / 2))


def check_extra_values(grid: Grid, header: Header) -> None:
    named = [index for index, name in enumerate(header.names) if name]
    last_named = named[-1] if named else header.fields - 1
    strays = []
    for index in range(last_named + 1, len(grid.columns)):
        filled = np.flatnonzero(~is_blank(grid.columns[index]))
        # A full column under an empty heading only lacks a name.
        if len(filled) and (index >= header.fields or len(filled) * 2 < len(grid)):
            strays.append(int(filled[0]))
    if not named and grid.widths is not None and len(grid):
        strays += list(np.flatnonzero(grid.widths > np.median(grid.widths) + 0.5)[:1])
    if strays:
        advice = "Put quotation marks around a value that holds the separator, or add" if grid.separator else "Add"
        raise InputError(
            f"There are more values than headings on {grid.place(min(strays))}. {advice} the missing heading. "
            "If the header is on another line, name it with --header-row."
        )


def drop_totals(grid: Grid, options: ReadOptions, values: dict[int, str]) -> list[ReadingNote]:
    rows = [] if options.keep_totals else edge_totals(grid, values)
    notes = lines_note("total_rows", grid.lines[rows])
    drop_rows(grid, rows)
    return notes


def short_rows(grid: Grid, header: Header, last_line: int) -> list[ReadingNote]:
    if grid.widths is None or not len(grid):
        return []
    needed = max((index + 1 for index, name in enumerate(header.names) if name), default=grid.widths[0])
    lines = grid.lines[grid.widths < needed]
    if grid.ends_mid_line and len(grid) > 1 and list(lines[:2]) == [last_line]:
        raise InputError(
            f"It stops in the middle of line {last_line}, so it seems to be cut off. Export it again, or leave that "
            f"line out with last_row = {last_line - 1} under [data] in post.toml."
        )
    return lines_note("short_rows", lines)
