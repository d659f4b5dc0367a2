"""The ticked options that a form joins in one cell, as one column of 1 and 0 for each option."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ...core.data import Data
from ...core.people import SMALLEST_GROUP
from ..arrays import Cells, text_array
from ..hints import ColumnHints
from ..notes import column_note
from ..privacy import text_privacy
from ..typed import TypedColumn

# Microsoft Forms uses the first, and Google Forms and Qualtrics the comma. An option may hold a later one.
SEPARATORS = ";|\n,、"
ROWS_SAMPLED = 300
MOST_OPTIONS = 40
# The options that are common enough to be shown make up at least this share of all that was ticked or typed.
COMMON_SHARE = 0.7


def with_ticked_options(
    hints: list[ColumnHints], columns: list[TypedColumn]
) -> tuple[list[ColumnHints], list[TypedColumn]]:
    """The options follow their question, which becomes private, since its cells hold rare and typed answers too."""
    taken = {each.name for each in hints}
    pairs = []
    for each, column in zip(hints, columns, strict=True):
        separator, options = find_options(column, each)
        if not options or any(option_name(each.name, option) in taken for option in options):
            pairs.append((each, column))
            continue
        note = column_note("joined_options", each.name, form=separator)
        pairs.append((each, TypedColumn("text", text_array(as_cells(column)), "free_text", notes=[note])))
        ticks = tick_columns(column, each, separator, options)
        pairs += [(replace(each, name=name, unit=None), values) for name, values in ticks.items()]
    return [each for each, _ in pairs], [column for _, column in pairs]


def option_name(question: str, option: str) -> str:
    return f"{question}: {option}"


def as_cells(column: TypedColumn) -> Cells:
    return pa.array(column.values).cast(pa.large_string())


def find_options(column: TypedColumn, hints: ColumnHints) -> tuple[str, list[str]]:
    """The separator and the options that may be shown, or no options for a column of any other kind."""
    if hints.type or column.type not in ("category", "text") or column.private not in (None, "identifier", "free_text"):
        return "", []
    if column.type == "category" and not any(each in "".join(column.values.categories) for each in SEPARATORS):
        return "", []
    some = pd.Series(column.values[:: len(column.values) // ROWS_SAMPLED + 1]).dropna().tolist()
    text = "\0".join(some)
    for separator in (each for each in SEPARATORS if each in text):
        split = [pieces(cell, separator) for cell in some]
        found = [piece for each in split for piece in each]
        # The sample spares a count of every cell in a long column of prose.
        if sum(len(each) > 1 for each in split) >= max(2, len(some) / 20) and 2 * len(set(found)) < len(found):
            answers = Counter({str(cell): count for cell, count in pd.Series(column.values).value_counts().items()})
            options = common_options(answers, separator)
            if options and not text_privacy(hints.name, options, options.total(), too_many=False):
                return separator, list(options)
    return "", []


def pieces(cell: str, separator: str) -> list[str]:
    return [piece for piece in map(str.strip, cell.split(separator)) if piece]


def common_options(answers: Counter[str], separator: str) -> Counter[str]:
    """How often each common option was ticked, given how often each whole cell occurs."""
    cells_with, places = defaultdict(list), defaultdict(set)
    for cell in answers:
        for place, piece in enumerate(pieces(cell, separator)):
            cells_with[piece].append(cell)
            places[piece].add(min(place, 1))
    ticks = {piece: sum(answers[cell] for cell in cells) for piece, cells in cells_with.items()}
    # Pieces that never part are one option with the separator in it.
    together = defaultdict(list)
    for piece, cells in cells_with.items():
        if ticks[piece] >= SMALLEST_GROUP:
            together[tuple(cells)].append(piece)
    options: Counter[str] = Counter()
    for (cell, *_), (first, *rest) in together.items():
        whole = re.search(rf"\s*{re.escape(separator)}\s*".join(map(re.escape, [first, *rest])), cell)
        options.update({whole[0]: ticks[first]} if whole else {piece: ticks[piece] for piece in (first, *rest)})
    # In "Portland, Oregon" each piece has its place, but an option comes first whenever no earlier one is ticked.
    movable = sum(len(places[first]) > 1 for first, *_ in together.values())
    is_common = sum(count for count in ticks.values() if count >= SMALLEST_GROUP) >= COMMON_SHARE * sum(ticks.values())
    return options if is_common and 1 < len(options) <= min(MOST_OPTIONS, 2 * movable + 1) else Counter()


def tick_columns(column: TypedColumn, hints: ColumnHints, separator: str, options: list[str]) -> dict[str, TypedColumn]:
    codes, cells = pd.factorize(pd.Series(column.values, copy=False))
    blank = np.nan if "" in hints.missing else 0.0
    edge = re.escape(separator)
    columns = {}
    for option in options:
        pattern = re.compile(rf"(?:^|{edge})\s*{re.escape(option)}\s*(?:{edge}|$)")
        ticks = np.array([*(pattern.search(cell) is not None for cell in cells), blank], np.float64)
        columns[option_name(hints.name, option)] = TypedColumn("number", ticks[codes])
    return columns


def separator_of(data: Data, question: str) -> str | None:
    notes = (note.details for note in data.decisions if note.code == "joined_options")
    return next((details["form"] for details in notes if question in details["columns"]), None)


def option_columns(data: Data, question: str) -> list[str]:
    """The columns that were made from this one."""
    return (
        [name for name in data.columns if name.startswith(option_name(question, ""))]
        if separator_of(data, question)
        else []
    )


def ticks_for(data: Data, hints: ColumnHints, column: TypedColumn) -> dict[str, TypedColumn]:
    """For new rows, the options that `data` made from their question."""
    options = [name.removeprefix(option_name(hints.name, "")) for name in option_columns(data, hints.name)]
    return tick_columns(column, hints, separator_of(data, hints.name) or "", options) if options else {}
