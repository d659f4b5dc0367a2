"""Lengths of time in two or three parts, such as 27:30 and 5年3ヶ月, to one number."""

import re

import numpy as np
from msgspec import Struct

from ...core.data import ReadingNote
from ..arrays import Cells, Floats, Integers, distinct, trim
from ..cells.amounts import size_and_base
from ..cells.headings import heading_says
from ..cells.missing import is_missing_number
from ..cells.units import narrow
from ..hints import ColumnHints
from ..notes import column_note
from .numbers import NEWLY_BUILT, ParsedNumbers

MONTHS = "[かヶケカヵ箇]月"
SECONDS = r"([0-5]\d(?:\.\d+)?)"
# No time of day has a sign or an hour past 24, and a stopwatch starts from 0.
NO_TIME_OF_DAY = re.compile(r"[-+−▲]\d+:|(?:2[5-9]|[3-9]\d|\d{3,}):|0:\d\d:\d\d\.")
SIGNS = "+-−▲"
# So few different times are the slots of a timetable, and stay a category.
MOST_SLOTS = 8


class Form(Struct, frozen=True):
    pattern: str
    """A group for each part. Each part counts `base` of the next."""
    unit: str | None
    base: int = 60

    def parts(self, text: str) -> tuple[str, ...]:
        found = re.fullmatch(self.pattern, text) or re.fullmatch(self.pattern, text.lstrip(SIGNS))
        return found.groups("") if found else ()

    def value(self, text: str) -> float:
        if text in ("0", NEWLY_BUILT):
            return 0
        parts = self.parts(text)
        if not any(parts):
            return np.nan
        length = sum(float(part or 0) / self.base**place for place, part in enumerate(parts))
        return 0 - length if text[0] in SIGNS[1:] else length


PACE = Form(r"(\d+)[:'′’]([0-5]\d)(?:\x22|''|′′|”)?(?: ?/ ?(?:km|mi))?", "min")
FORMS = (
    Form(rf"(\d+):([0-5]\d):{SECONDS}", "h"),
    # Hours and minutes, or minutes and seconds: the number is the same. Excel adds :00 from 24 hours on.
    Form(rf"(?!(?:[01]?\d|2[0-3]):\d\d:)(\d+):{SECONDS}(?::00)?", None),
    # A workbook's lengths of time, which have a sign, beside some that were typed as text.
    Form(r"(?:[-+]|(?!.*:.*:))(\d+):([0-5]\d)(?::00)?", "h"),
    Form(rf"(?:(\d+):)?([0-5]?\d):{SECONDS}", "h"),
    Form(r"(?:(\d+)分)? ?(?:(\d+(?:\.\d+)?)秒)?", "分"),
    Form(r"(?:(\d+)時間)? ?(?:(\d+)分)? ?(?:(\d+)秒)?", "時間"),
    Form(r"(?:(\d+) ?m(?:in)?)? ?(?:(\d+(?:\.\d+)?) ?s)?", "min"),
    Form(r"(?:(\d+) ?h)? ?(?:(\d+) ?m(?:in)?)? ?(?:(\d+) ?s)?", "h"),
    Form(rf"築?(?:(\d+)年)? ?(?:(\d+){MONTHS})?", "年", 12),
    Form(rf"(?:(\d+)[歳才])? ?(?:(\d+){MONTHS})?", "歳", 12),
    PACE,
)


def likely_forms(words: list[str], hints: ColumnHints) -> list[Form]:
    """The forms that a sample of the cells allows."""
    # Most columns fail this cheap test.
    if not re.search(r"\d[:：時分年歳才hm'′’]", " ".join(words)):
        return []
    texts = [text for text in map(narrow, words) if text not in ("0", NEWLY_BUILT)]
    is_stated = hints.type == "number" or heading_says(hints.name, "durations")
    if any(":" in text for text in texts) and not (
        is_stated or any(map(NO_TIME_OF_DAY.match, texts)) or len(set(texts)) > MOST_SLOTS
    ):
        return []
    forms = []
    # Under any other heading, 5'11" is a height.
    for form in (PACE, *FORMS) if heading_says(hints.name, "paces") else FORMS[:-1]:
        found = [parts for parts in map(form.parts, texts) if any(parts)]
        parts_used = sum(map(any, zip(*found, strict=True)))
        if parts_used > 1 and len(found) >= 0.9 * len(texts):
            forms.append(form)
    return forms


def parse_durations(cells: Cells, forms: list[Form], hints: ColumnHints) -> ParsedNumbers:
    """In the first of the forms that reads the most cells."""
    spellings, positions = distinct(trim(cells))
    words = spellings.to_pylist()
    readings = {form: np.array([form.value(narrow(word)) for word in words], dtype=np.float64) for form in forms}
    form, values = min(readings.items(), key=lambda reading: np.isnan(reading[1]).sum())
    unit = form.unit
    if is_time_unit(unit) and is_time_unit(hints.unit):
        unit = hints.unit
    elif unit == "h" and heading_says(hints.name, "paces"):
        unit = "min"
    elif unit == "h" and np.nanmax(np.abs(values)) < 1 and any("." in word for word in words):
        unit = "s"  # Split seconds would be tiny fractions of an hour.
    note = column_note("durations", hints.name, form=FORMS.index(form))
    return spread_over_rows(converted(values, form, unit), words, positions, unit, note)


def spread_over_rows(
    values: Floats, words: list[str], positions: Integers, unit: str | None, note: ReadingNote
) -> ParsedNumbers:
    """`values` are those of the distinct `words`, and `positions` give each row's word."""
    unread = np.flatnonzero(np.isnan(values))
    gaps = [words[index] for index in unread if is_missing_number(words[index])]
    strays = np.isin(positions, [index for index in unread if words[index] not in gaps])
    return ParsedNumbers(values[positions], np.flatnonzero(strays), gaps, unit, [note])


def is_time_unit(unit: str | None) -> bool:
    return unit is not None and size_and_base(unit)[1] == "time"


def converted(values: Floats, form: Form, unit: str | None) -> Floats:
    """From the form's own unit to another unit of time. Any other unit changes nothing."""
    if not (form.unit and unit and is_time_unit(form.unit) and is_time_unit(unit)) or unit == form.unit:
        return values
    # Rounding undoes the error of going through the larger unit.
    return np.round(values * (size_and_base(form.unit)[0] / size_and_base(unit)[0]), 9)
