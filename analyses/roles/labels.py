"""Whole numbers that label blocks, districts or kinds, and are no quantity."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..numerics.arrays import Floats
from . import headings
from .groups import SMOOTH_TERMS, Groups
from .lexicon import any_of
from .sample import Sample

PLURAL = any_of("headings", "plurals")
MIN_LEVELS, ROWS_PER_LEVEL = 3, 2
# With fewer levels a curve can pass through nearly all of them, and with more a category says too little.
JAGGED_LEVELS = range(6, 21)
MAX_SMOOTH_SHARE = 0.6


def find_labels(sample: Sample, names: Sequence[str], y: Floats) -> list[str]:
    return [name for name in sample.numeric(names) if _is_label(sample, name, y)]


def _is_label(sample: Sample, name: str, y: Floats) -> bool:
    heading, known = headings.words(name), ~np.isnan(sample.numbers[name])
    values, rows = sample.numbers[name][known], sample.positions[known]
    if name not in sample.codes or sample.data.columns[name].unit or (values % 1).any() or values.min() < 0:
        return False
    levels = Groups.of(pd.Series(values))
    is_few = MIN_LEVELS <= levels.count <= len(sample) / ROWS_PER_LEVEL
    if is_few and headings.LABEL.fullmatch(heading):
        # Under "rep", a count of reports starts from zero and thins out.
        return not (values.min() == 0 and levels.thin_out)
    if _is_quantity(heading) or (values.min(), values.max()) != (1, levels.count):
        return False
    if is_few and levels.is_balanced and (headings.names_a_unit(name) or levels.lie_in_a_category(sample.data, rows)):
        return True
    # With two values the fit is the same either way, and "higher sex" is nonsense.
    return levels.count == 2 or (is_few and levels.count in JAGGED_LEVELS and _is_jagged(levels, y[known]))


def _is_quantity(heading: str) -> bool:
    whole = (headings.COUNT, headings.OCCASION, headings.YEAR, headings.MONTH)
    return bool(
        headings.MEASURE.search(heading) or PLURAL.search(heading) or any(each.fullmatch(heading) for each in whole)
    )


def _is_jagged(levels: Groups, y: Floats) -> bool:
    """Whether the levels plainly differ, and mostly in a way that no curve through their numbers follows."""
    sizes, ranks = np.bincount(levels.codes), pd.Series(y).rank().to_numpy()
    means, places = np.bincount(levels.codes, ranks - ranks.mean()) / sizes, np.arange(levels.count)
    curve = np.polynomial.Polynomial.fit(places, means, SMOOTH_TERMS - 1, w=np.sqrt(sizes))(places)
    return bool(sizes @ curve**2 < MAX_SMOOTH_SHARE * sizes @ means**2) and levels.are_alike(y, beyond_a_curve=True)
