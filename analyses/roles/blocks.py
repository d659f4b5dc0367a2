"""The few blocks of an experiment, in each of which the whole of it was repeated."""

from collections.abc import Sequence

import numpy as np

from kaiki import Data

from ..numerics.arrays import Integers, Mask
from ..numerics.columns import GLANCE
from . import headings
from .groups import Groups

MAX_BLOCKS = 30
# Two people are two cases to compare, and no sample.
MIN_INDIVIDUALS = 3
MIN_EVEN_SHARE = 0.75


def find_blocks(data: Data, rows: Mask, groups: Groups | None, ignored: Sequence[str]) -> Groups | None:
    """Groups that are too few to be a sample, or else a column that is headed as blocks or as individuals."""
    if groups:
        return None if groups.is_sample else groups
    for heading, fewest in ((headings.BLOCK, 2), (headings.INDIVIDUAL, MIN_INDIVIDUALS)):
        for name in sorted(data.columns):
            if name in ignored or not heading.search(headings.words(name)):
                continue
            if fewest <= (series := data.frame[name][rows]).iloc[:GLANCE].nunique() <= MAX_BLOCKS:
                return Groups.of(series)
    return None


def rows_in_a_plot(blocks: Integers, levels: Integers) -> int:
    """How often each block has each level of a factor, if that is the same nearly everywhere, and otherwise 0."""
    count = int(levels.max()) + 1
    cells = (int(blocks.max()) + 1) * count
    if count < 2 or MIN_EVEN_SHARE * cells > len(levels):
        return 0
    sizes = np.bincount(blocks.astype(np.int64) * count + levels, minlength=cells)
    usual = int(np.bincount(sizes).argmax())
    return usual if np.mean(sizes == usual) >= MIN_EVEN_SHARE else 0
