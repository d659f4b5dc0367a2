"""Collects the reader's decisions, and words them."""

from collections.abc import Iterable, Sequence
from typing import Any, SupportsInt

from ..core.data import ReadingNote
from ..core.messages import Translator

LINES_LISTED = 10
# A decision that differs from column to column is spelled out this often, and then only counted.
NOTES_PER_CODE = 6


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
            grouped.append(ReadingNote("likewise", {"columns": rest}))
    return grouped


def describe_note(note: ReadingNote, t: Translator) -> str:
    t = t.beside(__file__)
    values = dict(note.details)
    if "lines" in values:
        # As text, because "1,204, 1,377" would be hard to read as a list.
        lines = [str(line) for line in values["lines"]]
        cut_short = values["count"] > len(lines)
        values["lines"] = t("first_lines" if cut_short else "lines", lines=lines, count=values["count"])
    for key in ("columns", "words", "sheets"):
        if key in values:
            values[key] = [t("quoted", text=text) for text in values[key]]
    if "separator" in values:
        names = {",": "comma", ";": "semicolon", "\t": "tab"}
        separator = values["separator"]
        values["separator"] = t(names[separator]) if separator in names else t("quoted", text=separator)
    return t(note.code, **values)
