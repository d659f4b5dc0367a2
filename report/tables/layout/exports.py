"""The headers of exports that mark their own rows: e-Stat's cross tables and SurveyMonkey's second row."""

import re

from ..cells.units import split_unit
from ..grid import Grid, Row
from ..lexicon import load_lexicon
from ..notes import lines_note
from .header import ROWS_INSPECTED, Header
from .names import fewest_naming_rows, join_rows

ANSWER_HEADING = re.compile(load_lexicon("layout").pattern("answer_headings"), re.IGNORECASE)
CODE_ROW = re.compile(r"(?i)(?:コード|code)$")


def export_header(grid: Grid) -> Header | None:
    rows = grid.rows(0, ROWS_INSPECTED)
    return cross_table_header(grid, rows) or survey_header(grid, rows)


def cross_table_header(grid: Grid, rows: list[Row]) -> Header | None:
    """e-Stat says what each row of headings holds, as /年齢 or /年齢 コード, in a column that is empty below them."""
    marks = [(index, column) for index, row in enumerate(rows) for column, cell in enumerate(row) if cell[:1] == "/"]
    if not marks:
        return None
    (first, axis), last = marks[0], marks[-1][0]
    is_run = marks == [(index, axis) for index in range(first, last + 1)]
    if not is_run or not axis or last + 1 == len(rows) or any(row[axis] for row in rows[last + 1 :]):
        return None
    worded = [index for index in range(first, last + 1) if not CODE_ROW.search(rows[index][axis])] or [last]
    above_values = [rows[index][axis + 1 :] for index in worded]
    named = worded[-fewest_naming_rows(above_values, list(range(len(above_values[0])))) :]
    # The columns that label the rows have their names in the last row, or in one more.
    end = last if any(rows[last][:axis]) or any(rows[last + 1][axis:]) else last + 1
    names = [*rows[end][:axis], "", *join_rows([rows[index][axis + 1 :] for index in named])]
    units = [
        next((unit for cell in cells if (unit := split_unit(cell)[1])), None)
        for cells in zip(*above_values, strict=True)
    ]
    notes = lines_note("title_rows", [grid.lines[index] for index in range(first) if any(rows[index])])
    notes += lines_note("unused_headings", [grid.lines[index] for index in range(first, last) if index not in named])
    notes += lines_note("joined_header", grid.lines[named]) if len(named) > 1 else []
    return Header(names, [*[None] * (axis + 1), *units], end + 1, len(names), rows[end], notes)


def survey_header(grid: Grid, rows: list[Row]) -> Header | None:
    """Below each question stands an option's name or, where the question has one column, just "Response"."""
    if len(rows) < 3:
        return None
    questions, options, *body = rows
    marked = [column for column, cell in enumerate(options) if questions[column] and ANSWER_HEADING.fullmatch(cell)]
    if not marked or any(row[column] == options[column] for row in body for column in marked):
        return None
    if options[0] and 0 not in marked and len(marked) * 2 < len(options):
        return None
    names, question = [], ""
    for column, option in enumerate(options):
        question = questions[column] or (question if option else "")
        names.append(question if column in marked else f"{question} {option}".strip())
    return Header(names, [None] * len(names), 2, len(names), options, lines_note("joined_header", grid.lines[:2]))
