"""Tables whose rows are no cases of one kind, in a way that no model here allows for. They get none."""

import numpy as np

from kaiki import Data

from ..numerics.arrays import Floats, Mask, rank_correlation
from .events import is_ending
from .groups import Groups
from .headings import words
from .lexicon import any_of
from .sample import SAMPLE_ROWS, standardized
from .watches import ENTRY, EXIT

QUANTITY, VALUE = any_of("headings", "unlike_quantities"), any_of("headings", "bare_values")
MIN_UNITS, MIN_CONTINUED = 5, 0.9
MIN_LENGTHENED = 0.3
MIN_STEPS, MIN_SERIES = 30, 3
# Correlations with the row before: of a column that wanders, and of what the other columns leave of the target.
WANDERS, CARRIES_OVER = 0.9, 0.7


def are_intervals(data: Data, target: str) -> bool:
    """Whether each row is a stretch of someone's time, which starts at zero or where another stopped."""
    starts, stops = ([name for name in data.names("number") if kind.fullmatch(words(name))] for kind in (ENTRY, EXIT))
    if not (starts and stops and any(map(is_ending, data.columns)) and (target in stops or is_ending(target))):
        return False
    start, stop = data.frame[starts[0]], data.frame[stops[0]]
    later = start[start > 0]
    is_split = min(len(later), (start == 0).sum()) >= MIN_UNITS and not (stop < start).any()
    return bool(is_split and later.isin(stop).mean() >= MIN_CONTINUED)


def repeats_with_visits(data: Data, target: str, rows: Mask, units: Groups) -> bool:
    """Whether each unit's one duration is repeated at every visit, so that those who lasted longest count most."""
    times = data.frame[target][rows].groupby(units.codes).agg(["min", "max", "size"])
    is_repeated = units.is_sample and (times["min"] == times["max"]).all()
    return bool(is_repeated and rank_correlation(times["min"].to_numpy(), times["size"].to_numpy()) >= MIN_LENGTHENED)


def are_stacked(data: Data, target: str, rows: Mask) -> bool:
    """Whether the target holds several quantities, of which another column says which. Their mean is no quantity."""
    kinds = (data.frame[name] for name in data.names("category") if QUANTITY.fullmatch(words(name)))
    return VALUE.fullmatch(words(target)) is not None and any(kind[rows].nunique() > 1 for kind in kinds)


def is_undated_series(data: Data, target: str) -> bool:
    """Whether a table of numbers alone wanders from row to row, as series do that were saved without their dates."""
    names = [name for name, column in data.columns.items() if not column.private and name != target]
    if any(data.columns[name].type != "number" for name in (target, *names)):
        return False
    table = data.frame.iloc[:SAMPLE_ROWS][[target, *names]].dropna().to_numpy(np.float64)
    if len(table) < MIN_STEPS:
        return False
    steps, scores = np.diff(table, axis=0), standardized(table)
    is_sorted = np.asarray((steps >= 0).all(axis=0) | (steps <= 0).all(axis=0))
    wanders = _carry_over(scores) >= WANDERS
    # A table that was sorted by the target, or laid out along a setting or a counter, is smooth for that reason.
    is_laid_out = is_sorted & steps.any(axis=0) & ((steps == np.median(steps, axis=0)).mean(axis=0) > 0.5)
    if is_sorted[0] or is_laid_out.any() or not wanders[0] or (wanders & ~is_sorted).sum() < MIN_SERIES:
        return False
    y, x = scores[:, :1], scores[:, 1:]
    return bool(_carry_over(standardized(y - x @ np.linalg.lstsq(x, y)[0]))[0] >= CARRIES_OVER)


def _carry_over(scores: Floats) -> Floats:
    return np.asarray((scores[1:] * scores[:-1]).sum(axis=0))
