"""Recognizes the numeric columns that identify rows or people, and measure nothing."""

import numpy as np

from ...core.data import Privacy
from ..arrays import Floats
from ..cells.headings import heading_words
from ..hints import ColumnHints
from . import headings

# From this many rows, 1, 2, 3 and so on in the first column is a row number, unless its heading names a measure.
LONG_SEQUENCE = 30
VALUES_JUDGED = 2000
MIN_DISTINCT, MIN_DISTINCT_FOR_SHAPE = 10, 30
# As shares of the range. The middle half of evenly spread values takes 0.5, and that of a bell curve under 0.3.
MIDDLE_HALF_OF_AMOUNTS, BLOCK_GAP = 0.36, 0.3
# The fewest digits of an identifier: under a heading that hints at one, when evenly spread, and in any case.
HINTED_DIGITS, EVEN_DIGITS, LONG_DIGITS = 4, 7, 9
CARD_DIGITS = 14
# Numbers issued one after another, such as 20240001, differ in their last digits alone.
SERIAL_SPREAD = 0.002
# Seconds since 1970, from 2001 to 2039.
TIMESTAMPS = (1e9, 2.2e9)


def number_privacy(hints: ColumnHints, values: Floats) -> Privacy | None:
    heading = heading_words(hints.name.replace("#", " no"))
    if headings.WHEREABOUTS.matches(heading):
        return "address"
    some = _sample(values)
    if not len(some) or (some % 1).any() or some.min() < 0:
        return None
    if _counts_rows(values) and _is_row_heading(heading, hints, len(values)):
        return "personal_number" if headings.ROLE.matches(heading) else "identifier"
    if headings.BIRTH_DATE.matches(heading) and np.median(some) > 9999:
        return "birth_date"
    if headings.PHONE.matches(heading) and np.median(some) >= 1e6 and _have_one_length(some, spread=2):
        return "phone"
    # has_id is a flag.
    if headings.PERSONAL_NUMBER.matches(heading) and np.fmax.reduce(values) > 1:
        return "personal_number"
    if headings.IDENTIFIER.matches(heading) and np.fmax.reduce(values) > 1:
        return "identifier"
    if not hints.unit and (private := _long_number_privacy(heading, np.unique(some))):
        return private
    return "identifier" if _is_index(heading, hints, values) else None


def _sample(values: Floats) -> Floats:
    """Values from all over the column. Only a column that is mostly empty is read in full."""
    some = _present(values[:: len(values) // VALUES_JUDGED + 1])
    if len(some) < VALUES_JUDGED / 10:
        some = _present(values)
    return some[:: len(some) // VALUES_JUDGED + 1]


def _present(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def _counts_rows(values: Floats) -> bool:
    spans_rows = len(values) > 2 and values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    return bool(spans_rows and (np.diff(values) == 1).all())


def _is_row_heading(heading: str, hints: ColumnHints, rows: int) -> bool:
    """Whether 1, 2, 3 and so on under this heading numbers the rows, and is not a count of days, say."""
    if headings.INDIVIDUAL.matches(heading):
        return True
    # R calls the row names X when it reads its own file back.
    is_measure = hints.unit or (headings.MEASURE.matches(heading) and hints.name != "X")
    return hints.first_column is not None and rows >= LONG_SEQUENCE and not is_measure


def _is_index(heading: str, hints: ColumnHints, values: Floats) -> bool:
    if hints.first_column != "unnamed" and not headings.ROW_NUMBER.matches(heading):
        return False
    present = _present(values)
    if hints.first_column == "unnamed":
        # An empty corner cell stands above pandas' index, which may restart, or above the years of a time series.
        if present.min() >= 1800 and present.max() <= 2200:
            return False
        if list(present[:2]) == [0, 1]:
            return True
    return len(np.unique(present)) == len(present)


def _long_number_privacy(heading: str, distinct: Floats) -> Privacy | None:
    """Identifiers have a fixed length and end in any digit. Amounts spread over several lengths, or are rounded."""
    digits = int(np.median(_digits(distinct)))
    if digits < HINTED_DIGITS or not _have_one_length(distinct):
        return None
    if digits > HINTED_DIGITS and headings.JOINED_ID.matches(heading):
        return "identifier"
    if (distinct % 10 == 0).mean() > 0.5:
        return None
    if headings.NUMBERED_PAPER.matches(heading):
        return "personal_number"
    if digits > HINTED_DIGITS and headings.NUMBER.matches(heading):
        return "personal_number" if digits >= LONG_DIGITS and not headings.RECORD.matches(heading) else "identifier"
    if digits < CARD_DIGITS and _bunch_like_amounts(distinct) and not _fill_their_length(distinct, digits):
        return None
    # Under "insurance" or "card", four or five digits may well be a sum of money.
    if digits > 5 and (headings.DOCUMENT.matches(heading) or headings.ROLE.matches(heading)):
        return "personal_number"
    if digits < EVEN_DIGITS or headings.AMOUNT.matches(heading):
        return None
    return "identifier" if headings.RECORD.matches(heading) else _privacy_without_hint(distinct, digits)


def _privacy_without_hint(distinct: Floats, digits: int) -> Privacy | None:
    if (len(distinct) < MIN_DISTINCT and digits < CARD_DIGITS) or _are_timestamps(distinct, digits):
        return None
    if digits >= LONG_DIGITS or _fill_their_length(distinct, digits):
        return "personal_number"
    return "identifier" if distinct[-1] - distinct[0] < SERIAL_SPREAD * distinct[0] else None


def _bunch_like_amounts(distinct: Floats) -> bool:
    """Amounts crowd around a usual value and thin out. Identifiers lie evenly, or in blocks that share a prefix."""
    if len(distinct) < MIN_DISTINCT_FOR_SHAPE:
        return False
    low, first, third, high = np.quantile(distinct, [0, 0.25, 0.75, 1])
    tail = len(distinct) // 20 + 1
    has_blocks = np.diff(distinct[tail:-tail]).max() > BLOCK_GAP * (distinct[-tail - 1] - distinct[tail])
    return bool(third - first < MIDDLE_HALF_OF_AMOUNTS * (high - low) and not has_blocks)


def _digits(values: Floats) -> Floats:
    digits: Floats = np.floor(np.log10(np.maximum(values, 1))) + 1
    return digits


def _have_one_length(values: Floats, spread: int = 0) -> bool:
    """Nearly all, because one in ten may have lost a leading zero. Card numbers have 14 to 16 digits."""
    digits = np.minimum(_digits(values), CARD_DIGITS)
    return bool((np.abs(digits - np.median(digits)) <= spread).mean() >= 0.8)


def _fill_their_length(distinct: Floats, digits: int) -> bool:
    """Whether they start with 7, 8 or 9 about as often as chance would have it, and yet none is a digit longer."""
    leading = distinct // 10 ** (digits - 1)
    return bool(leading.max() == 9 and leading.min() <= 2 and (leading >= 7).mean() >= 0.2)


def _are_timestamps(distinct: Floats, digits: int) -> bool:
    seconds = distinct / 10.0 ** (digits - 10)
    return digits in (10, 13, 16, 19) and TIMESTAMPS[0] <= seconds[0] and seconds[-1] <= TIMESTAMPS[1]
