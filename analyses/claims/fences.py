"""The values that lie beyond Tukey's fences (Exploratory Data Analysis, 1977)."""

from collections.abc import Iterable

import numpy as np

from ..models.frame.variables import RARE_BELOW
from ..numerics.arrays import Floats, Integers

# The fences, in interquartile ranges beyond a quartile.
OUTSIDE, FAR_OUT = 1.5, 3
ROWS_FOR_EACH = 10


def beyond_quartiles(numbers: Iterable[Floats]) -> Floats:
    """How far each row lies outside the middle half of any of these numbers, in interquartile ranges."""
    distances = np.zeros(1)
    for values in numbers:
        lower, upper = np.quantile(values, [0.25, 0.75])
        distances = np.maximum(distances, np.maximum(lower - values, values - upper) / (upper - lower or np.inf))
    return distances


def within_fences(values: Floats) -> Floats:
    """The values with those that are far out moved back to the fence, unless the middle half are all alike."""
    lower, upper = np.quantile(values, [0.25, 0.75])
    reach = FAR_OUT * (upper - lower) or np.inf
    return np.clip(values, lower - reach, upper + reach)


def few_outside(distances: Floats) -> Integers:
    """The furthest rows beyond the inner fence: too few to make a level, and a tenth of the table at most."""
    rows = np.flatnonzero(distances > OUTSIDE)
    return rows[np.argsort(-distances[rows], kind="stable")[: min(RARE_BELOW - 1, len(distances) // ROWS_FOR_EACH)]]
