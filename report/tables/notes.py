"""Collects the reader's decisions, and keeps out of the published notes what only the author may see."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, SupportsInt

from ..core.data import Data, ReadingNote

LINES_LISTED = 10
# A decision that differs from column to column is spelled out this often, and then only counted.
NOTES_PER_CODE = 6
UNPUBLISHED = ("stray_words", "hidden_columns", "hidden_sheets", "not_people")


def line_details(lines: Sequence[SupportsInt] | Any) -> dict[str, Any]:
    return {"count": len(lines), "lines": [int(line) for line in lines[:LINES_LISTED]]}


def lines_note(code: str, lines: Sequence[SupportsInt] | Any) -> list[ReadingNote]:
    """One note about these lines, or none when there are no lines."""
    return [ReadingNote(code, line_details(lines))] if len(lines) else []


def column_note(code: str, name: str, **details: Any) -> ReadingNote:
    return ReadingNote(code, {"columns": [name], **details})


def group_notes(notes: Iterable[ReadingNote]) -> list[ReadingNote]:
    """Joins notes that differ only in their columns and words."""
    groups: dict[str, dict[str, dict[str, Any]]] = {}
    for note in notes:
        shared = {key: value for key, value in note.details.items() if key not in ("columns", "words")}
        details = groups.setdefault(note.code, {}).setdefault(repr(shared), shared)
        for key in ("columns", "words"):
            if key in note.details:
                details[key] = list(dict.fromkeys([*details.get(key, []), *note.details[key]]))
    grouped = []
    for code, variants in groups.items():
        listed = list(variants.values())
        grouped += [ReadingNote(code, details) for details in listed[:NOTES_PER_CODE]]
        if rest := [name for details in listed[NOTES_PER_CODE:] for name in details.get("columns", [])]:
            grouped.append(ReadingNote("likewise", {"columns": list(dict.fromkeys(rest))}))
    return grouped


def about_columns(notes: Iterable[ReadingNote], names: Collection[str]) -> list[ReadingNote]:
    """The notes as they would be if the table had only these columns."""
    kept = []
    for note in notes:
        if "columns" not in note.details:
            kept.append(note)
        elif columns := [name for name in note.details["columns"] if name in names]:
            kept.append(ReadingNote(note.code, {**note.details, "columns": columns}))
    return kept


def with_decisions(data: Data, decisions: Sequence[ReadingNote]) -> Data:
    """The table with these decisions, and with as much of them as may be published for its notes."""
    withheld = {"form", "words"} if data.people else {"form"}
    public = [
        ReadingNote(note.code, {key: value for key, value in note.details.items() if key not in withheld})
        for note in decisions
        if note.code not in UNPUBLISHED
    ]
    public += [ReadingNote("people")] if data.people else []
    return replace(data, decisions=tuple(decisions), notes=tuple(group_notes(public)))
