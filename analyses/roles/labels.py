"""Whole numbers that label blocks, districts or kinds, and are no quantity."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import pandas as pd

from ..numerics.arrays import Floats
from . import headings
from .groups import Groups
from .sample import Sample, correlations, standardized

MIN_LEVELS, ROWS_PER_LEVEL = 3, 2
# With fewer levels a curve can pass through nearly all of them, and with more a category says too little.
JAGGED_LEVELS = range(6, 21)
ROWS_PER_NUMBER = 5
RATINGS_AGREE, FELLOW_RATINGS = 0.5, 2
# Each side of a turn is so many standard errors, and this share of the whole swing.
TURN_ERRORS, MIN_TURN = 3.5, 0.2


def find_labels(sample: Sample, names: Sequence[str], y: Floats) -> list[str]:
    numbers = sample.numeric(names)

    @cache
    def regression() -> tuple[Floats, Floats]:
        x = standardized(sample.matrix(numbers))
        return x, np.linalg.lstsq(x, y - y.mean(), rcond=1e-8)[0] * (len(y) >= ROWS_PER_NUMBER * len(numbers))

    def adjusted(name: str) -> Floats:
        """The target less the straight links of the other numbers, since a strong one would drown a label's."""
        x, slopes = regression()
        return np.asarray(y - x @ np.where(np.array(numbers) == name, 0, slopes))

    return [name for name in numbers if _is_label(sample, name, y, adjusted)]


def _is_label(sample: Sample, name: str, y: Floats, adjusted: Callable[[str], Floats]) -> bool:
    heading, known = headings.words(name), ~np.isnan(sample.numbers[name])
    values, rows = sample.numbers[name][known], sample.positions[known]
    if name not in sample.codes or sample.data.columns[name].unit or (values % 1).any() or values.min() < 0:
        return False
    levels = Groups.of(pd.Series(values))
    is_few = MIN_LEVELS <= levels.count <= len(sample) / ROWS_PER_LEVEL
    if is_few and headings.LABEL.fullmatch(heading):
        # Under "rep", a count of reports starts from zero and thins out.
        return not (values.min() == 0 and levels.thin_out)
    if headings.is_quantity(heading) or (values.min(), values.max()) != (1, levels.count):
        return False
    if is_few and levels.is_balanced and (headings.names_a_unit(name) or levels.lie_in_a_category(sample.data, rows)):
        return True
    # With two values the fit is the same either way, and "higher sex" is nonsense.
    if levels.count == 2 or not is_few:
        return levels.count == 2
    if levels.count < JAGGED_LEVELS.start:
        is_uneven = _turns(levels, adjusted(name)[known])
    else:
        is_uneven = levels.count in JAGGED_LEVELS and levels.are_jagged(y[known])
    return is_uneven and not _is_rating(sample, name)


def _is_rating(sample: Sample, name: str) -> bool:
    """Whether other numbers rise with it, as they do with one of several ratings and not with arbitrary codes."""
    others = sample.matrix([each for each in sample.codes if each != name and each in sample.numbers])
    return int((correlations(others, sample.matrix([name])) >= RATINGS_AGREE).sum()) >= FELLOW_RATINGS


def _turns(levels: Groups, y: Floats) -> bool:
    """Whether one of a few levels lies plainly above, or below, some level on each side of it."""
    sizes = np.bincount(levels.codes)
    means = np.bincount(levels.codes, y) / sizes
    errors = (y - means[levels.codes]).std() * np.sqrt(np.add.outer(1 / sizes, 1 / sizes))
    gaps = np.subtract.outer(means, means)
    is_above = gaps > np.maximum(TURN_ERRORS * errors, MIN_TURN * np.ptp(means))
    return any((np.tril(each).any(axis=1) & np.triu(each).any(axis=1)).any() for each in (is_above, is_above.T))
