"""Lengths of time in two or three parts, such as 27:30 and 5年3ヶ月, to one number."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from .arrays import Cells, distinct, to_floats, trim
from .headings import DURATION_HEADING, heading_words
from .missing import is_missing_number
from .notes import column_note
from .numbers import ParsedNumbers
from .settings import ColumnSettings
from .units import narrow

HOURS_IN_A_DAY = 24
MONTHS = "[かヶケカヵ箇]月"


@dataclass(frozen=True)
class Form:
    pattern: str
    """With the groups a, b and perhaps c. Each part counts `base` of the next."""
    unit: str | None
    base: int = 60


FORMS = (
    Form(r"^(?P<a>\d+):(?P<b>[0-5]\d):(?P<c>[0-5]\d(?:\.\d+)?)$", "h"),
    # Hours and minutes, or minutes and seconds. The number is the same, so only the unit is left open.
    Form(r"^(?P<a>\d+):(?P<b>[0-5]\d(?:\.\d+)?)$", None),
    Form(r"^(?:(?P<a>\d+)時間)? ?(?:(?P<b>\d+)分)? ?(?:(?P<c>\d+)秒)?$", "時間"),
    Form(r"^(?:(?P<a>\d+)分)? ?(?:(?P<b>\d+(?:\.\d+)?)秒)?$", "分"),
    Form(rf"^(?:(?P<a>\d+)年)? ?(?:(?P<b>\d+){MONTHS})?$", "年", 12),
    Form(rf"^(?:(?P<a>\d+)[歳才])? ?(?:(?P<b>\d+){MONTHS})?$", "歳", 12),
)


def duration_form(words: list[str], settings: ColumnSettings) -> Form | None:
    """The form that nearly all of these cells have."""
    # Most columns fail this cheap test.
    if not any(re.search(r"\d[:：時分年歳才]", word) for word in words):
        return None
    for form in FORMS:
        found = [parts for word in words if (parts := re.match(form.pattern, narrow(word)))]
        has_two_parts = any(parts["a"] for parts in found) and any(parts["b"] for parts in found)
        if not has_two_parts or len(found) < 0.9 * len(words):
            continue
        # 8:30 may be a time of day.
        is_stated = settings.type == "number" or DURATION_HEADING.search(heading_words(settings.name))
        if ":" not in found[0][0] or is_stated or any(int(parts["a"]) > HOURS_IN_A_DAY for parts in found):
            return form
    return None


def parse_durations(cells: Cells, form: Form, settings: ColumnSettings) -> ParsedNumbers:
    spellings, positions = distinct(trim(cells))
    parts = pc.extract_regex(pc.utf8_normalize(spellings, "NFKC"), form.pattern)
    values = np.zeros(len(spellings))
    for place, digits in enumerate(parts.flatten()):
        values += to_floats(pc.if_else(pc.equal(digits, ""), "0", digits)) / form.base**place
    values[pc.equal(spellings, "").to_numpy(zero_copy_only=False)] = np.nan
    unread = {int(index): spellings[index].as_py() for index in np.flatnonzero(np.isnan(values))}
    gaps = [word for word in unread.values() if is_missing_number(word)]
    strays = np.isin(positions, [index for index, word in unread.items() if word not in gaps])
    note = column_note("durations", settings.name)
    return ParsedNumbers(values[positions], np.flatnonzero(strays), gaps, form.unit, [note])
