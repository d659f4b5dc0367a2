"""Equal bins that suit a column's values."""

import math

import numpy as np
from msgspec import Struct

from kaiki import SMALLEST_GROUP, count_people

from ..numerics.arrays import Floats, Integers
from ..numerics.ranks import Ranked
from .ranges import Limits, inner_range, is_flat, without_outliers

MAX_POINTS = 1200
"""A figure of more rows than this counts them in bins."""
VALUES_INSPECTED = 20_000
MIN_COARSE_BINS = 4


class Bins(Struct, frozen=True):
    start: float
    width: float
    count: int
    whole: bool
    """The values are whole numbers."""
    far: int
    """How many values lie so far out that they have a bin of their own at one end."""

    @property
    def limits(self) -> Limits:
        return self.start, self.start + self.width * self.count

    def place(self, values: Floats) -> Floats:
        """From 0 at the start of the first bin to 1 at the end of the last."""
        return np.clip((values - self.start) / (self.width * self.count), 0, 1)

    def index(self, values: Floats) -> Integers:
        """The bin of each value, and `count` for a missing one."""
        scaled = (values - self.start) / self.width
        np.clip(scaled, 0, self.count - 1, out=scaled)
        return np.fmin(scaled, self.count, out=scaled).astype(np.intp)


def make_bins(values: Ranked | Floats, most: int, *, people: bool = False) -> Bins:
    """About `most` bins for the values, of which one must be present.

    For people, the bins stop short of the extremes, and the bin at each end holds all the rows beyond it.
    """
    ranked = values if isinstance(values, Ranked) else Ranked.of(values)
    counted = ranked.by_person if people else ranked
    usual = without_outliers(counted)
    low, high = inner_range(usual) if people else usual.ends()
    inspected = ranked.between(*usual.ends()).values
    distinct = np.unique(inspected[:: math.ceil(len(inspected) / VALUES_INSPECTED)])
    whole = bool((distinct == np.round(distinct)).all())
    far = 0 if people else len(ranked) - len(usual)
    if is_flat(low, high):
        width = abs(low) / 10 or 1.0
        count = 1 if people else 3
        return Bins(low - count / 2 * width, width, count, whole, far)
    start, width, count = _divide(low, high, distinct[(distinct >= low) & (distinct <= high)], most)
    fewest = SMALLEST_GROUP if people else 1
    before = int(counted.count_below(start) >= fewest)
    after = int(counted.count_above(max(high, start + width * count)) >= fewest)
    return Bins(start - before * width, width, count + before + after, whole, far)


def _divide(low: float, high: float, distinct: Floats, most: int) -> tuple[float, float, int]:
    """The start, width and count. Rounded values get a whole number of steps in each bin, or bars would alternate."""
    width = (high - low) / most
    step = float(np.diff(distinct).min(initial=high - low))
    multiples = (distinct - low) / step
    if step <= width / 100 or not np.allclose(multiples, np.round(multiples), rtol=0, atol=0.01):
        return low, width, most
    points = round((high - low) / step) + 1
    steps_in_bin = math.ceil(points / most)
    return low - step / 2, step * steps_in_bin, math.ceil(points / steps_in_bin)


def coarse_bin_count(rows: int, most: int) -> int:
    """Bins along each side of a grid of people, so that its cells hold about five of them on average."""
    return min(max(round(math.sqrt(rows / SMALLEST_GROUP)), MIN_COARSE_BINS), most)


def blurred_counts(
    cells: Integers, size: int, persons: Integers | None = None, weights: Integers | None = None
) -> Integers:
    """The cases in each of so many cells, given each row's cell. Those of one to four people all look the same."""
    counts = count_people(cells, size, None, weights)
    people = counts if persons is None else count_people(cells, size, persons)
    return np.where(people < SMALLEST_GROUP, np.sign(counts), counts)
