"""Cells among numbers that give a bound or a range, such as <0.5 and 30分～60分, or say that nothing was detected."""

from dataclasses import replace

import numpy as np

from ..arrays import Cells, Floats, distinct, matches, take, trim
from ..cells.amounts import bounded_value
from ..cells.missing import NOT_DETECTED
from ..hints import ColumnHints
from ..notes import column_note
from .numbers import ParsedNumbers

# A scale with no more steps than this is a set of levels when it has a step such as "5+".
SHORT_SCALE = 10
# More different cells than this are not bounds, and would take long to try.
MOST_SPELLINGS = 5000


def with_bounds(parsed: ParsedNumbers, cells: Cells, hints: ColumnHints) -> ParsedNumbers:
    """Takes these cells out of the strays. Bounds get a value, and what was not detected stays missing."""
    if not len(parsed.strays):
        return parsed
    words, positions = distinct(trim(take(cells, parsed.strays)))
    if len(words) > MOST_SPELLINGS:
        return parsed
    unit = parsed.unit or hints.unit
    limits = np.array([bounded_value(word, parsed.mark, unit) for word in words.to_pylist()])[positions]
    is_bounded = ~np.isnan(limits)
    if hints.type != "number" and are_steps(parsed.values, int(is_bounded.sum())):
        is_bounded[:] = False
    is_undetected = matches(words, f"(?i)^{NOT_DETECTED}$")[positions]
    parsed.values[parsed.strays[is_bounded]] = limits[is_bounded]
    counts = {"bounded_values": int(is_bounded.sum()), "not_detected": int(is_undetected.sum())}
    notes = [column_note(code, hints.name, count=count) for code, count in counts.items() if count]
    strays = parsed.strays[~is_bounded & ~is_undetected]
    return replace(parsed, strays=strays, censored=sum(counts.values()), notes=parsed.notes + notes)


def are_steps(values: Floats, bounds: int) -> bool:
    """Whether the bounds are answers on a scale, as in 0, 1, 2, 3-5 and 6+."""
    exact = values[~np.isnan(values)]
    if not bounds or not len(exact):
        return bool(bounds)
    is_scale = not (exact % 1).any() and (exact.max() <= SHORT_SCALE or len(np.unique(exact)) <= 2)
    return bool(is_scale and (bounds > max(3, len(exact) / 50) or bounds >= len(exact)))
