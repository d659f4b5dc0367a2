"""Whole numbers that label blocks, districts or kinds, and are no quantity."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from . import headings
from .groups import Groups
from .sample import Sample

MIN_LEVELS, ROWS_PER_LEVEL = 3, 2


def find_labels(sample: Sample, names: Sequence[str]) -> list[str]:
    return [name for name in sample.numeric(names) if _is_label(sample, name)]


def _is_label(sample: Sample, name: str) -> bool:
    if name not in sample.codes or sample.data.columns[name].unit or not headings.LABEL.fullmatch(headings.words(name)):
        return False
    values = sample.numbers[name]
    is_whole = not np.nansum(values % 1) and np.fmin.reduce(values) >= 0
    is_few = MIN_LEVELS <= sample.level_count(name) <= len(sample) / ROWS_PER_LEVEL
    # Under "rep", a count of reports starts from zero and thins out.
    return bool(is_whole and is_few and not (0 in values and Groups.of(pd.Series(values).dropna()).thin_out))
