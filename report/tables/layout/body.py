"""Leaves only the observations: no blank rows, repeated headers, footnotes or totals."""

import re
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.data import ReadingNote
from ...core.errors import InputError, fold
from ...core.option_syntax import written_option
from ...core.reading_options import ReadOptions
from ...core.terminal import TerminalMessages
from ..arrays import Cells, Integers, among, has_character, is_blank, matches, take, to_mask, trim
from ..cells.kinds import count_filled, holds_value, kind_of, value_columns
from ..cells.missing import POSITIVE_GRADE
from ..grid import Grid
from ..notes import lines_note
from ..totals import edge_totals
from .footer import footer_start
from .header import Header

message = TerminalMessages(__file__)

RULE_ROWS = 60
RULE = re.compile(r':?[-=_─━+]{3,}:?|\{"ImportId":.*')
DASHES = re.compile("[-‐–—―−－ー─━=]+")
MOST_COMMENTS = 1000
COMMENT = r"^\s*(?:# |※|```)"


def trim_body(grid: Grid, header: Header, options: ReadOptions) -> list[ReadingNote]:
    """`grid` holds the rows below the header."""
    last_line = grid.lines[-1] if len(grid) else 0
    blank_lines, comment_lines, after_blank = drop_blank_rows(grid)
    comment_lines = np.union1d(comment_lines, drop_split_comments(grid))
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
    # Totals go first, because Google Analytics labels its own in one more cell than the header has.
    notes += drop_totals(grid, options, values)
    check_extra_values(grid, header)
    return notes + short_rows(grid, header, last_line)


def drop_rules(grid: Grid) -> list[ReadingNote]:
    """Near either end, a row of dashes or of a survey tool's JSON is neither names nor data."""
    top, offset = grid.rows(0, RULE_ROWS), max(RULE_ROWS, len(grid) - RULE_ROWS)
    ends = dict(enumerate(top)) | dict(enumerate(grid.rows(offset, len(grid)), offset))
    filled = {index: cells for index, row in ends.items() if (cells := [cell for cell in row if cell])}
    rules = {index for index, cells in filled.items() if all(map(RULE.fullmatch, cells)) and len(grid.columns) > 1}
    dashed = [index for index, cells in filled.items() if len(cells) > 1 and all(map(DASHES.fullmatch, cells))]
    # Further down, short dashes are a row's missing values. Beside a plus they are negative test results.
    if dashed and not any(POSITIVE_GRADE.fullmatch(fold(cells[0])) for cells in filled.values()):
        above = [cells for index, cells in filled.items() if index < dashed[0]]
        is_data_above = len(above) > 1 and any(sum(map(holds_value, cells)) * 3 >= len(cells) for cells in above[-2:])
        rules |= set() if is_data_above else {dashed[0]}
    rows = sorted(rules)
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


def drop_split_comments(grid: Grid) -> Integers:
    """A comment that holds the separator has become several cells, none of them a value. Gives the lines."""
    if grid.widths is None or len(grid.columns) < 2 or not has_character(grid.columns[0], "#"):
        return grid.lines[:0]
    marked = np.flatnonzero(to_mask(pc.starts_with(grid.columns[0], "# ")))
    if len(marked) * 2 > len(grid):
        return grid.lines[:0]
    rows = [row for row in marked[:MOST_COMMENTS].tolist() if not any(map(holds_value, grid.rows(row, row + 1)[0]))]
    lines = grid.lines[rows]
    drop_rows(grid, rows)
    return lines


def drop_repeated_headers(grid: Grid, header: Header) -> list[ReadingNote]:
    """Files that were joined end to end repeat their header."""
    # Blank headings must match too, or a respondent who ticked every option would be taken for the header.
    headings = sorted(zip(header.last_row or [], range(len(grid.columns)), strict=False), key=lambda pair: not pair[0])
    words = [text for text, _ in headings if text]
    if len(words) < 2 or all(map(holds_value, words)):
        return []
    rows = np.flatnonzero(among(trim(grid.columns[headings[0][1]]), words[:1]))
    for text, column in headings[1:]:
        if len(rows):
            rows = rows[among(trim(take(grid.columns[column], rows)), [text])]
    # Where every column holds its own heading or nothing, the rows are ticks.
    if len(rows) and all(among(trim(grid.columns[column]), ["", text]).all() for text, column in headings):
        return []
    notes = lines_note("repeated_header", grid.lines[rows])
    drop_rows(grid, rows)
    return notes


def check_single_table(grid: Grid, values: dict[int, str], after_blank: Integers) -> None:
    """After a blank row, new headings above more numbers start another table."""
    for position in np.searchsorted(grid.lines, after_blank[:100]):
        rows = grid.rows(int(position), int(position) + 3)
        for row, below in pairwise(rows):
            if any(holds_value(cell) for cell in row):
                break
            words = {row[column] for column in values if kind_of(row[column]) == "word"}
            is_heading = count_filled(row) > 1 and len(words) >= max(1, min(2, len(values)))
            if is_heading and any(holds_value(cell) for cell in below):
                first = written_option("last_row", int(grid.lines[position - 1]))
                second = written_option("header_row", int(grid.lines[position]))
                raise InputError(message("second_table", place=grid.place(position), first=first, second=second))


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
        key = "extra_values" if grid.separator else "extra_cells"
        raise InputError(message(key, place=grid.place(min(strays)), option=written_option("header_row", 2)))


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
        raise InputError(message("cut_off", line=str(last_line), option=written_option("last_row", int(last_line) - 1)))
    return lines_note("short_rows", lines)
