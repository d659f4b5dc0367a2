"""Marks a table as one of people, and withholds what only a table of things may show."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from ..core.data import Column, Data, ReadingNote
from .arrays import text_array
from .notes import column_note
from .privacy import Field, find_persons, signs_of_people


def with_people(data: Data, people: bool | None, hidden: Sequence[Field] = ()) -> Data:
    """Says whether the rows are people, unless `people` does, and which rows are one person's."""
    if people is False:
        return replace(data, decisions=(*data.decisions, ReadingNote("not_people")))
    fields = [*((column, data.frame[name]) for name, column in data.columns.items()), *hidden]
    signs = [] if people else signs_of_people(fields)
    if not (people or signs):
        return data
    shown = [name for name in signs if name in data.columns]
    reasons = [ReadingNote("signs_of_people", {"columns": shown})] if shown else []
    data = replace(data, people=True, persons=find_persons(fields), decisions=(*data.decisions, *reasons))
    for note in data.decisions:
        if note.code in ("repeated_labels", "shown_names"):
            data = withheld(data, note.details["columns"][0])
    return data


def withheld(data: Data, name: str) -> Data:
    """The table with this category as a column of identifiers, and with no note that quotes it."""
    frame = data.frame.copy(deep=False)
    frame[name] = text_array(pa.array(frame[name]).cast(pa.large_string()))
    columns = {
        key: replace(each, code_for=None) if each.code_for == name else each for key, each in data.columns.items()
    }
    columns[name] = Column(name, "text", columns[name].label, private="identifier")
    others = [
        note for note in data.decisions if note.details.get("columns") != [name] or note.code == "signs_of_people"
    ]
    return replace(data, frame=frame, columns=columns, decisions=(*others, column_note("private_identifier", name)))
