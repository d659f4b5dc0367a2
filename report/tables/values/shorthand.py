"""What people type into a sheet to save writing: ditto marks, and a tick with blanks for the rest."""

import pyarrow.compute as pc

from ...core.data import ReadingNote
from ..arrays import Cells, among, is_text, trim
from ..hints import ColumnHints
from ..notes import column_note

DITTO_MARKS = ("〃", "同上", "″", "仝")
TICKS = {"○", "〇", "◯", "●", "✓", "✔", "✔\ufe0f", "✅", "☑", "レ"}
NO_TICK = "×"
# Such tables are typed by hand, so the top of a long file shows whether it is one.
ROWS_INSPECTED = 5000


def written_out(cells: Cells, hints: ColumnHints) -> tuple[Cells, list[ReadingNote]]:
    if not is_text(cells) or hints.type == "text":
        return cells, []
    notes = []
    top = trim(cells[:ROWS_INSPECTED])
    marks = set(DITTO_MARKS) - hints.not_missing - hints.missing
    if among(top, marks).any():
        cells = pc.fill_null(pc.fill_null_forward(pc.if_else(among(trim(cells), marks), None, cells)), "")
        notes.append(column_note("ditto_marks", hints.name))
    if "" not in hints.missing and among(top, {"", *TICKS, *marks}).all():
        circled = pc.replace_substring_regex(trim(cells), "[〇◯]", "○")
        words = set(circled.unique().to_pylist())
        if len(words) == 2 and "" in words and words & TICKS:
            cells = pc.if_else(among(circled, [""]), NO_TICK, circled)
            notes.append(column_note("blank_is_no", hints.name))
    return cells, notes
