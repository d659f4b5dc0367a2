"""Numbers that stand for a missing value, such as -999 from a logger or 99 in a survey."""

import re
from collections.abc import Collection, Iterable

import numpy as np

from ...core.data import ReadingNote
from ..arrays import Floats, Integers
from ..cells.headings import heading_says, legend_codes, no_answer_codes
from ..hints import ColumnHints
from ..notes import column_note
from ..typed import TypedColumn
from .order import PLAIN_NUMBER

NINES = re.compile(r"9{2,}(?:\.9+)?")
# How many times the largest real value a code must be. One that recurs among many values may be nearer.
FAR_ABOVE = 4
FAR_ABOVE_IF_COMMON = 2.5
# As a share of the median, the least of the other values beside a 0 that is a code.
FAR_FROM_ZERO = 0.2
FEWEST_VALUES = 5
MANY_VALUES = 20
LEAST_CORRELATION = 0.5


def clear_numbers(values: Floats, words: Iterable[str]) -> None:
    """Sets those values to NaN that are among the words, however the file spelled them."""
    for word in filter(PLAIN_NUMBER.fullmatch, words):
        values[values == float(word)] = np.nan


def clear_sentinels(values: Floats, hints: ColumnHints, unit: str | None) -> dict[str, Integers]:
    """Sets the codes to NaN, and gives the rows of each. Nothing is guessed in a column with a declared type."""
    cleared: dict[str, Integers] = {}

    def clear(codes: list[str]) -> bool:
        rows = {code: np.flatnonzero(values == float(code)) for code in codes if code not in hints.not_missing}
        found = {code: rows[code] for code in rows if len(rows[code])}
        clear_numbers(values, found)
        cleared.update(found)
        return bool(found)

    clear(no_answer_codes(hints.name))
    while hints.type is None and (clear(low_codes(values)) or clear(high_codes(values, hints.name, unit))):
        pass
    if hints.type is None:
        clear(zero_code(values, hints.name))
    return cleared


def code_notes(name: str, codes: Collection[str]) -> list[ReadingNote]:
    return [column_note("missing_codes", name, words=sorted(codes, key=float))] if codes else []


def restore_real_values(name: str, column: TypedColumn, numbers: list[Floats]) -> None:
    """Puts back a value that looked like a code, where one of the other columns of `numbers` bears it out."""
    for code in sorted(column.cleared.keys() - {*no_answer_codes(name), "0"}):
        rows = column.cleared[code]
        if any(bears_out(other, column.values, float(code), rows) for other in numbers):
            column.values[column.cleared.pop(code)] = float(code)
            column.notes = [note for note in column.notes if note.code != "missing_codes"]
            column.notes += code_notes(name, column.cleared)


def bears_out(other: Floats, values: Floats, value: float, rows: Integers) -> bool:
    """Whether the other column follows this one, and in these rows lies about where so extreme a value would put it."""
    both = ~np.isnan(values) & ~np.isnan(other)
    x, y, found = values[both], other[both], other[rows][~np.isnan(other[rows])]
    if len(x) < FEWEST_VALUES or not len(found) or not x.std() or not y.std():
        return False
    correlation = np.corrcoef(x, y)[0, 1]
    expected = correlation * y.std() / x.std() * (value - x.mean())
    # Bulk discounts and dearer goods leave a wide margin.
    return bool(abs(correlation) >= LEAST_CORRELATION and 1 / 3 <= (np.median(found) - y.mean()) / expected <= 3)


def low_codes(values: Floats) -> list[str]:
    """-999 or the like, if it lies far below all other values."""
    lowest = np.fmin.reduce(values)
    if not (lowest < 0 and NINES.fullmatch(f"{-lowest:.15g}")):
        return []
    others = values[values > lowest]
    # A refund has its payment beside it.
    if not len(others) or (others == -lowest).any():
        return []
    # -99 could be a fall in percent, so it must be the only negative value.
    is_far = others.min() > lowest / 5 if lowest < -100 else others.min() >= 0
    return [f"{lowest:.15g}"] if is_far or low_codes(others) else []


def zero_code(values: Floats, name: str) -> list[str]:
    """0, under a measure that no living body has at zero, if it lies far below all other values."""
    if np.fmin.reduce(values) != 0 or not heading_says(name, "never_zero"):
        return []
    others = values[values > 0]
    return ["0"] if len(np.unique(others)) >= MANY_VALUES and others.min() >= FAR_FROM_ZERO * np.median(others) else []


def high_codes(values: Floats, name: str, unit: str | None) -> list[str]:
    """999 or the like, with the 998 and 997 that surveys put beside it, if they lie far above all other values."""
    highest = np.fmax.reduce(values)
    if not NINES.fullmatch(f"{highest:.15g}") or highest in legend_codes(name) or heading_says(name, "codes"):
        return []
    if unit == "%" and highest < 100:
        return []
    codes = [highest, highest - 1, highest - 2]
    is_code = np.isin(values, codes)
    others = values[~is_code & ~np.isnan(values)]
    distinct = np.unique(others)
    if len(others) < FEWEST_VALUES or len(distinct) < 2:
        return []
    if not high_codes(others, name, unit):
        is_common = is_code.sum() >= 3 and len(distinct) >= MANY_VALUES
        is_far = highest >= np.abs(distinct).max() * (FAR_ABOVE_IF_COMMON if is_common else FAR_ABOVE)
        if not is_far or is_price_list(distinct, name):
            return []
    return [f"{code:.15g}" for code in codes]


def is_price_list(distinct: Floats, name: str) -> bool:
    """Whether the other values are prices such as 49 and 199, or a few fixed fees."""
    end_in_nine = sum(f"{value:.15g}".endswith("9") for value in distinct[-MANY_VALUES:])
    is_short = len(distinct) <= FEWEST_VALUES and heading_says(name, "money")
    return is_short or end_in_nine * 2 > min(len(distinct), MANY_VALUES)
