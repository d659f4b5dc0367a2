"""Where a column's values lie, and equal bins that suit them."""

import math
from dataclasses import dataclass

import numpy as np

from ..models.arrays import Floats, Integers

Limits = tuple[float, float]
SAMPLE = 20_000
MIN_ROWS_FOR_OUTLIERS = 10
TAIL_SHARE = 0.005
FAR_SPANS = 3
ROUNDING_NOISE = 1e-13


@dataclass(frozen=True)
class Bins:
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


def is_flat(low: float, high: float) -> bool:
    return high - low <= ROUNDING_NOISE * abs(high)


def usual_range(values: Floats) -> tuple[Limits, int]:
    """The range without the few values so far out that they would flatten a figure, and how many those are."""
    low, high = float(values.min()), float(values.max())
    if len(values) >= MIN_ROWS_FOR_OUTLIERS:
        ordered = sorted_sample(values)
        tail = max(1, int(len(ordered) * TAIL_SHARE))
        first, last = ordered[tail], ordered[-1 - tail]
        fences = first - FAR_SPANS * (last - first), last + FAR_SPANS * (last - first)
        if not is_flat(first, last) and (low < fences[0] or high > fences[1]):
            usual = values[(values >= fences[0]) & (values <= fences[1])]
            return (float(usual.min()), float(usual.max())), len(values) - len(usual)
    return (low, high), 0


def make_bins(values: Floats, most: int) -> Bins:
    """No value may be missing. Rounded values get a whole number of steps in each bin, or bars would alternate."""
    (low, high), far = usual_range(values)
    distinct = np.unique(sorted_sample(values))
    distinct = distinct[(distinct >= low) & (distinct <= high)]
    whole = bool((distinct == np.round(distinct)).all())
    if is_flat(low, high):
        width = abs(low) / 10 or 1.0
        return Bins(low - 1.5 * width, width, 3, whole, far)
    start, width, count = low, (high - low) / most, most
    step = float(np.diff(distinct).min(initial=high - low))
    multiples = (distinct - low) / step
    if step > width / 100 and np.allclose(multiples, np.round(multiples), rtol=0, atol=0.01):
        points = round((high - low) / step) + 1
        steps_in_bin = math.ceil(points / most)
        start, width, count = low - step / 2, step * steps_in_bin, math.ceil(points / steps_in_bin)
    before, after = (int(values.min() < low), int(values.max() > high)) if far else (0, 0)
    return Bins(start - before * width, width, count + before + after, whole, far)


def sorted_sample(values: Floats) -> Floats:
    if len(values) > SAMPLE:
        values = values[np.random.default_rng(0).integers(len(values), size=SAMPLE)]
    return np.sort(values)
