"""Times on a clock, such as 19:30, to hours."""

import re

import numpy as np

from ..arrays import Cells, distinct, trim
from ..cells.headings import heading_says
from ..cells.units import narrow
from ..hints import ColumnHints
from ..notes import column_note
from .durations import MOST_SLOTS, NO_TIME_OF_DAY, spread_over_rows
from .numbers import ParsedNumbers

TIME_OF_DAY = re.compile(
    r"(?i)(午前|午後)? ?([0-2]?\d)(?::(?=\d\d)|時|(?= ?[ap]\.?m))"
    r"(?:([0-5]?\d)分?)?(?::?([0-5]\d(?:\.\d+)?)秒?)? ?([ap]\.?m\.?)?"
)
# Where no row falls in so many hours of the daytime, the times belong to nights, such as bedtimes.
QUIET_HOURS = 6


def hour_of_day(text: str) -> float:
    """19.5 for 19:30, 7:30 PM and 午後7時30分."""
    found = TIME_OF_DAY.fullmatch(narrow(text))
    if not found:
        return np.nan
    before, hour, minute, second, after = found.groups("")
    hours = int(hour) % 12 + 12 * (before == "午後" or after.lower().startswith("p")) if before or after else int(hour)
    return hours + float(minute or 0) / 60 + float(second or 0) / 3600


def are_times_of_day(words: list[str], hints: ColumnHints) -> bool:
    """Whether a sample of the cells are times on a clock, and not lengths of time."""
    if not re.search(r"(?i)\d(?:[:：時]| ?[ap]m)", "\n".join(words)):
        return False
    hours = np.array([hour_of_day(word) for word in words])
    if np.isnan(hours).mean() > 0.1 or (hints.type is None and len(set(words)) <= MOST_SLOTS):
        return False
    if heading_says(hints.name, "times_of_day") or any(re.search("(?i)[時午]|m", narrow(word)) for word in words):
        return True
    is_length = hints.unit or heading_says(hints.name, "durations") or any(map(NO_TIME_OF_DAY.match, words))
    return not is_length and bool(12 <= np.nanmax(hours) <= 24)


def parse_times_of_day(cells: Cells, hints: ColumnHints) -> ParsedNumbers:
    """In hours since midnight. Among the times of a night, 0:30 is 24.5, so that it follows 23:30."""
    spellings, positions = distinct(trim(cells))
    words = spellings.to_pylist()
    hours = np.array([hour_of_day(word) for word in words])
    used = np.unique(hours[~np.isnan(hours)])
    gaps = np.diff(used, prepend=used[-1] - 24)
    widest = int(gaps.argmax())
    day_starts = (
        float(used[widest] - gaps[widest] / 2) if widest and gaps[widest] >= max(QUIET_HOURS, 2 * gaps[0]) else 0
    )
    note = column_note("times_of_night" if day_starts else "times_of_day", hints.name, form=day_starts)
    return spread_over_rows(hours + 24 * (hours < day_starts), words, positions, "h", note)
