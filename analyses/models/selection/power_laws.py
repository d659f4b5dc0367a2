"""Amounts that run over orders of magnitude together, as the weights of animals and of their brains do.

On their own scale a few giants would decide every line, and leave none of them sure.
"""

import numpy as np

from ...numerics.arrays import Floats, correlation
from ..dataset import Dataset

# The middle nine tenths of the values span this factor, and the logarithms have this correlation.
MIN_SPAN, TAIL_SHARE, MIN_CORRELATION = 300, 0.05, 0.8
# A narrower span will do where the values are as skewed as this.
SKEWED_SPAN, MIN_SKEWNESS = 20, 2
MIN_ROWS = 20


def columns_to_log(data: Dataset) -> tuple[str, ...]:
    """The target and each predictor that is as wide as it is, if one of those follows it closely in logarithms."""
    if not data.response.is_number or data.frame.rows < MIN_ROWS or data.frame.timeline or not _is_wide(data.y):
        return ()
    numbers = (each for each in data.frame.variables.values() if each.can_bend and each.gaps is None and not each.part)
    wide = [each for each in numbers if not each.private and _is_wide(each.values)]
    is_law = any(abs(correlation(np.log(each.values), np.log(data.y))) >= MIN_CORRELATION for each in wide)
    return (data.response.name, *(each.column for each in wide)) if is_law else ()


def _is_wide(values: Floats) -> bool:
    # The extremes rule out nearly every column, and spare a long one the sorting.
    if not 0 < SKEWED_SPAN * values.min() <= values.max():
        return False
    low, high = np.quantile(values, [TAIL_SHARE, 1 - TAIL_SHARE])
    return bool(high >= MIN_SPAN * low or (high >= SKEWED_SPAN * low and _skewness(values) >= MIN_SKEWNESS))


def _skewness(values: Floats) -> float:
    return float(np.mean(((values - values.mean()) / values.std()) ** 3))
