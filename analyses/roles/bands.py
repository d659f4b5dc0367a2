"""Levels that only cut a number into pieces, as grades cut a score."""

import re
from collections.abc import Sequence

import numpy as np

from ..numerics.arrays import Floats, Integers
from .headings import words
from .role import Role
from .sample import Sample

ROWS_PER_BAND, MIN_ROWS_FOR_TWO_BANDS = 10, 50
MIN_NEAR_THE_CUT, MIN_STEPS = 0.2, 4
# In bytes: three letters, or one Chinese character.
MIN_STEM = 3


def find_bands(sample: Sample, names: Sequence[str], numbers: Sequence[str]) -> list[Role]:
    """Each column that groups one of the numbers, and so cannot be held while that moves.

    Its heading or its levels must say so, since a rule that takes effect at a threshold has a link of its own.
    """
    found = []
    for name in (name for name in names if name in sample.codes):
        series = sample.data.frame[name]
        is_category = sample.data.columns[name].type == "category"
        are_ranges = is_category and all(re.search(r"\d", str(level)) for level in series.cat.categories)
        for source in sample.numeric(numbers):
            is_namesake = any(len(word.encode()) >= MIN_STEM and word in words(name) for word in words(source).split())
            if source != name and (are_ranges or is_namesake):
                known = series.notna().to_numpy()[sample.positions] & ~np.isnan(sample.numbers[source])
                if known.any() and are_bands(sample.codes[name][known], sample.numbers[source][known]):
                    found.append(Role(name, "derived", "bands", (source,)))
    return found


def are_bands(codes: Integers, values: Floats) -> bool:
    """Whether the levels cut the values' range into adjoining pieces, as grades do. Far-apart groups are no bands."""
    lows, highs = np.full(codes.max() + 1, np.inf), np.full(codes.max() + 1, -np.inf)
    np.minimum.at(lows, codes, values)
    np.maximum.at(highs, codes, values)
    ranges = np.column_stack([lows, highs])[np.argsort(lows)][: np.isfinite(lows).sum()]
    if not 1 < len(ranges) <= len(values) / ROWS_PER_BAND:
        return False
    gaps = ranges[1:, 0] - ranges[:-1, 1]
    if gaps.min() <= 0:
        return False
    if len(ranges) == 2:
        return len(values) >= MIN_ROWS_FOR_TWO_BANDS and _crowd_at_the_cut(values, ranges)
    return bool(gaps.max() <= np.median(ranges[:, 1] - ranges[:, 0]) / 4)


def _crowd_at_the_cut(values: Floats, ranges: Floats) -> bool:
    """Two groups that a strong cause has pulled apart thin out towards each other, and two bands do not."""
    (low, below), (above, high) = ranges
    steps = np.diff(np.unique(values))
    if len(steps) < MIN_STEPS or above - below > max(min(below - low, high - above) / 4, 1.5 * steps.min()):
        return False
    lower, upper = values[values <= below], values[values >= above]
    near = (lower >= below - (below - low) / 4).mean(), (upper <= above + (high - above) / 4).mean()
    return bool(max(near) >= MIN_NEAR_THE_CUT)
