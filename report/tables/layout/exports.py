"""Headers that exports stack in their own way: statistical cross tables, and SurveyMonkey's second row."""

import operator
import re
from collections.abc import Iterable
from itertools import takewhile

from ..cells.kinds import count_filled, is_period
from ..cells.units import split_unit, stated_unit
from ..grid import Grid, Row
from ..lexicon import load_lexicon
from ..notes import lines_note
from .header import ROWS_INSPECTED, Header, are_codes
from .names import fewest_naming_rows, join_rows

ANSWER_HEADING = re.compile(load_lexicon("layout").pattern("answer_headings"), re.IGNORECASE)
CODE_ROW = re.compile(r"(?i)(?:コード|code)$")


def export_header(grid: Grid) -> Header | None:
    rows = grid.rows(0, ROWS_INSPECTED)
    return cross_table_header(grid, rows) or survey_header(grid, rows) or coded_stack_header(grid, rows)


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
    # The columns that label the rows have their names in the last row, or in one more.
    end = last if any(rows[last][:axis]) or any(rows[last + 1][axis:]) else last + 1
    return header_of_stack(grid, rows, range(first, end + 1), worded, [*rows[end][:axis], ""])


def coded_stack_header(grid: Grid, rows: list[Row]) -> Header | None:
    """Rows of headings with rows of numeric codes among them. Only the last names the columns that label the rows."""
    first = next((index for index, row in enumerate(rows) if not row[0] and count_filled(row) > 1), len(rows))
    end = next((index for index in range(first, len(rows) - 2) if rows[index][0]), None)
    if end is None or any(map(has_numbers, rows[: first + 1])) or has_numbers(rows[end]):
        return None
    labels = min(len(list(takewhile(operator.not_, row))) for row in rows[first:end])
    stack = range(first, end + 1)
    coded = [index for index in stack if has_numbers(rows[index])]
    if not coded or len(stack) < 4 or not all(row[0] for row in rows[end : end + 3]) or not has_numbers(rows[end + 1]):
        return None
    worded = [
        index
        for index in stack
        if index not in coded and any(rows[index][labels:]) and not are_codes(rows[index][labels:])
    ]
    return header_of_stack(grid, rows, stack, worded, rows[end][:labels]) if worded else None


def has_numbers(row: Row) -> bool:
    """Other than years, which are headings too."""
    return any(re.fullmatch(r"-?\d[\d.,]*", cell) and not is_period(cell) for cell in row)


def header_of_stack(grid: Grid, rows: list[Row], stack: range, worded: list[int], labels: Row) -> Header:
    """`worded` are the rows of the stack that hold no codes, and `labels` the names of the first columns."""
    above = {index: rows[index][len(labels) :] for index in worded}
    unit_rows = [index for index in worded[:-1] if all(map(stated_unit, above[index]))]
    units = [unit_among(cells) for cells in zip(*above.values(), strict=True)]
    units = list(map(stated_unit, above[unit_rows[0]])) if unit_rows else units
    worded = [index for index in worded if index not in unit_rows]
    named = worded[-fewest_naming_rows([above[index] for index in worded], list(range(len(units)))) :]
    names = [*labels, *join_rows([above[index] for index in named])]
    notes = lines_note("title_rows", [grid.lines[index] for index in range(stack[0]) if any(rows[index])])
    notes += lines_note("unused_headings", [grid.lines[index] for index in stack[:-1] if index not in named])
    notes += lines_note("joined_header", grid.lines[named]) if len(named) > 1 else []
    return Header(names, [*[None] * len(labels), *units], stack.stop, len(names), rows[stack[-1]], notes)


def unit_among(headings: Iterable[str]) -> str | None:
    return next((unit for cell in headings if (unit := split_unit(cell)[1])), None)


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
