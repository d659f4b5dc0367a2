"""Marks the column that names the rows of a table of things, and lets its values be shown."""

from collections.abc import Collection
from dataclasses import replace

from ..core.data import Column, Data
from ..core.errors import InputError
from ..core.option_syntax import written_option
from ..core.terminal import TerminalMessages
from .notes import column_note
from .privacy.things import FEWEST_NAMES, MOST_NAMES, may_be_people, names_things, own_names

message = TerminalMessages(__file__)


def with_row_names(data: Data, asked: str | None, withheld: Collection[str] = ()) -> Data:
    """The column is the one that is `asked` for, or else the first that names things and is not to be `withheld`."""
    if asked:
        return _named_by(data, _checked(data, data.column(asked)))
    for name, column in data.columns.items():
        if not data.people and name not in withheld and names_things(column, data.frame[name]):
            return _named_by(data, column)
    return data


def with_earlier_names(data: Data, earlier: Data) -> Data:
    """After prepare.py, the same column names the rows if it still can. Nothing that was withheld comes out."""
    name = earlier.name_column
    column = data.columns.get(name) if name else None
    if column and not column.private and not data.people and own_names(column, data.frame[column.name]):
        return _named_by(data, column)
    return with_row_names(data, None, [name for name, column in data.columns.items() if column.private])


def _checked(data: Data, column: Column) -> Column:
    values, option = data.frame[column.name], written_option("name", column.name)
    if data.people:
        raise InputError(message("names_in_people", option=option, remedy=written_option("people", False)))
    if not own_names(column, values):
        raise InputError(message("not_names", option=option, fewest=FEWEST_NAMES, most=MOST_NAMES))
    if may_be_people(column, values):
        raise InputError(message("personal_names", option=option))
    return column


def _named_by(data: Data, column: Column) -> Data:
    name, frame, decisions = column.name, data.frame.copy(deep=False), list(data.decisions)
    if column.private:
        frame[name] = frame[name].astype("str").astype("category")
        decisions.remove(column_note(f"private_{column.private}", name))
        decisions.append(column_note("shown_names", name))
    named = replace(column, type="category", private=None, names_rows=True)
    return replace(data, frame=frame, columns={**data.columns, name: named}, decisions=tuple(decisions))
