"""Numbers that stand for a missing value, such as -999 from a logger or 99 in a survey."""

import re
from collections.abc import Iterable

import numpy as np

from ..arrays import Floats
from ..cells.headings import heading_says, legend_codes, no_answer_codes
from ..hints import ColumnHints
from .order import PLAIN_NUMBER

NINES = re.compile(r"9{2,}(?:\.9+)?")
# How many times the largest real value a code must be. One that recurs among many values may be nearer.
FAR_ABOVE = 4
FAR_ABOVE_IF_COMMON = 2.5
FEWEST_VALUES = 5
MANY_VALUES = 20


def clear_numbers(values: Floats, words: Iterable[str]) -> None:
    """Sets those values to NaN that are among the words, however the file spelled them."""
    for word in filter(PLAIN_NUMBER.fullmatch, words):
        values[values == float(word)] = np.nan


def clear_sentinels(values: Floats, hints: ColumnHints, unit: str | None) -> list[str]:
    """Sets the codes to NaN, and gives those that occurred. Nothing is guessed in a column with a declared type."""
    cleared = []

    def clear(codes: list[str]) -> bool:
        found = [code for code in codes if code not in hints.not_missing and (values == float(code)).any()]
        clear_numbers(values, found)
        cleared.extend(found)
        return bool(found)

    clear(no_answer_codes(hints.name))
    while hints.type is None and (clear(low_codes(values)) or clear(high_codes(values, hints.name, unit))):
        pass
    return cleared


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
