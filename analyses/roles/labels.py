"""Whole numbers that label blocks, districts or kinds, and are no quantity."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from . import headings
from .groups import Groups
from .lexicon import any_of
from .sample import Sample

PLURAL = any_of("headings", "plurals")
MIN_LEVELS, ROWS_PER_LEVEL = 3, 2


def find_labels(sample: Sample, names: Sequence[str]) -> list[str]:
    return [name for name in sample.numeric(names) if _is_label(sample, name)]


def _is_label(sample: Sample, name: str) -> bool:
    heading, values = headings.words(name), sample.numbers[name]
    if name not in sample.codes or sample.data.columns[name].unit:
        return False
    if np.isin(values[~np.isnan(values)], (1, 2)).all():
        # With two values the fit is the same either way, and "higher sex" is nonsense.
        return not (headings.MEASURE.search(heading) or headings.COUNT.fullmatch(heading) or PLURAL.search(heading))
    if not headings.LABEL.fullmatch(heading):
        return False
    is_whole = not np.nansum(values % 1) and np.fmin.reduce(values) >= 0
    is_few = MIN_LEVELS <= sample.level_count(name) <= len(sample) / ROWS_PER_LEVEL
    # Under "rep", a count of reports starts from zero and thins out.
    return bool(is_whole and is_few and not (0 in values and Groups.of(pd.Series(values).dropna()).thin_out))
