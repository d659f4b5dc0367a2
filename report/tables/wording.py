"""The reading notes in words: a sentence for the page's reader, and apart from it any advice for the author."""

import re
from typing import Any

from ..core.data import Data, ReadingNote
from ..core.messages import Phrase, Translator
from ..core.people import SMALLEST_GROUP
from ..core.terminal import terminal_language
from .notes import group_notes

JAPANESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")
SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space"}
# The option that undoes or corrects each kind of decision, with a value for it.
REMEDIES: dict[str, tuple[str, object]] = {
    "inferred_encoding": ("encoding", "cp932"),
    "title_rows": ("header_row", 1),
    "no_header": ("header_row", 1),
    "numeric_header": ("header_row", 0),
    "footer_rows": ("keep_footer", True),
    "total_rows": ("keep_totals", True),
    "sum_rows": ("keep_totals", True),
    "hidden_rows": ("keep_hidden", True),
    "hidden_values": ("keep_hidden", True),
    "duplicate_rows": ("keep_duplicates", True),
    "hidden_columns": ("keep_hidden", True),
    "people": ("people", False),
}


def describe_note(note: ReadingNote, t: Translator) -> Phrase:
    """The sentence for the page. Columns, levels and units are called what `t` calls them."""
    t = t.beside(__file__)
    values = labelled(note, t)
    # A note on people has lost its words, and an English page with labels has no use for Japanese ones.
    quotes = [*values.get("words", ()), *values.get("sheets", ()), values.get("sheet", ""), values.get("unit", "")]
    is_unquoted = not any(quotes) or (avoids_japanese(t) and JAPANESE.search("".join(quotes)) is not None)
    key = f"{note.code}_unquoted" if is_unquoted and f"{note.code}_unquoted" in t.catalog else note.code
    if "lines" in values:
        # As text, because "1,204, 1,377" would be hard to read as a list.
        lines = [str(line) for line in values["lines"]]
        cut_short = values["count"] > len(lines)
        values["lines"] = t("first_lines" if cut_short else "lines", lines=lines, count=values["count"])
    for name in values.keys() & {"columns", "words", "sheets"}:
        values[name] = [t("quoted", text=text) for text in values[name]]
    if separator := values.get("separator"):
        name = SEPARATOR_NAMES.get(separator, "quoted")
        values["separator"] = t(name, text=separator)
    return t(key, smallest=SMALLEST_GROUP, **values)


def labelled(note: ReadingNote, t: Translator) -> dict[str, Any]:
    values = dict(note.details)
    columns = values.get("columns", [])
    if columns:
        values["columns"] = [t.bare_label(column) for column in columns]
        if "unit" in values:
            values["unit"] = t.words(columns[0]).unit or values["unit"]
    if note.code == "real_levels" and "words" in values:
        labels = (t.level(column, word) for word in values["words"] for column in columns)
        values["words"] = list(dict.fromkeys(labels))
    return values


def avoids_japanese(t: Translator) -> bool:
    labels = "".join(words.label for words in t.columns.values())
    return t.language != "ja" and bool(labels) and not JAPANESE.search(labels)


def advise_on(note: ReadingNote, t: Translator) -> Phrase | None:
    """How the author can change the decision, if there is a way. It must stay out of a built blog."""
    t = t.beside(__file__)
    if f"{note.code}_advice" not in t.catalog:
        return None
    remedy = REMEDIES.get(note.code)
    if note.code == "other_sheets":
        remedy = ("sheet", note.details["sheets"][0])
    elif note.code == "shown_names":
        remedy = ("hide", note.details["columns"])
    elif note.code == "missing_codes":
        remedy = ("not_missing", note.details.get("words", ["999"])[-1:])
    elif note.code == "real_levels":
        remedy = ("missing", note.details.get("words", ["NA"]))
    return t(f"{note.code}_advice", option=t.option(*remedy) if remedy else "")


def terminal_notes(data: Data) -> list[str]:
    """The decisions with their advice, in the user's language. These quote cells, and name what a workbook hides."""
    t = Translator(terminal_language())
    decisions = [note for note in data.decisions if not goes_without_saying(note)]
    decisions += [ReadingNote("people")] if data.people else []
    return [str(t.paragraph(describe_note(note, t), advise_on(note, t) or "")) for note in group_notes(decisions)]


def goes_without_saying(note: ReadingNote) -> bool:
    is_plain_csv = note.code == "text_file" and note.details == {"encoding": "UTF-8", "separator": ","}
    return is_plain_csv or note.code in ("data_frame", "parquet_file", "not_people")
