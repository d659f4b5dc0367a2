"""The average prediction along one variable, and the shape that it takes."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from ...numerics.arrays import Floats
from ..fits.averages import Changes
from ..frame.variables import Variable
from .comparison import Comparer, Comparison
from .steps import grid_for

Shape = Literal["steady", "levels_off", "takes_off", "turns", "waves", "flat"]
# A rise or fall counts as a part of the shape from this share of the whole swing.
MIN_LEG = 0.2
# A curve levels off when it makes this share of its change in the first half of the range, and takes off likewise.
MOST_OF_CHANGE = 0.85


@dataclass(frozen=True, eq=False)
class Profile:
    values: Floats
    """The variable's values, or the codes of its levels."""
    means: Floats
    low: Floats
    high: Floats
    """Each is outcomes by values."""
    gradients: Floats


def profile_of(comparer: Comparer, variable: Variable, values: Floats, held: Changes | None = None) -> Profile:
    def at(value: float) -> tuple[Floats, Floats]:
        average = comparer.averager.at({**(held or {}), variable.name: value})
        return average.means, average.gradient

    means, gradients = (np.stack(parts, 1) for parts in zip(*comparer.averager.for_each(at, list(values)), strict=True))
    errors = np.linalg.norm(gradients @ comparer.covariance.root, axis=2)
    margins = np.array([-1, 1])[:, None, None] * comparer.covariance.critical_value * errors
    low, high = comparer.averager.family.link.move(means, margins)
    return Profile(values, means, low, high, gradients)


def shape_of(comparer: Comparer, quick: Comparer, variable: Variable) -> tuple[Shape, list[Comparison]]:
    """With a comparison for each rise or fall, from left to right. `quick` averages over fewer rows."""
    profile = profile_of(quick, variable, grid_for(variable))
    outcome = int(np.ptp(profile.means, axis=1).argmax())
    means, values = profile.means[outcome], profile.values
    corners = _corners(means, profile.gradients[outcome], quick)
    shape: Shape = "turns" if len(corners) == 3 else "waves"
    if len(corners) == 2:
        shape, corners = _bend(values, means)
    legs = [comparer.across(variable, values[start], values[end])[outcome] for start, end in pairwise(corners)]
    return ("flat" if all(leg.spans_zero for leg in legs) else shape), legs


def _corners(means: Floats, gradients: Floats, comparer: Comparer) -> list[int]:
    """Where each large and clear rise or fall starts and ends."""
    slopes = np.sign(np.diff(means))
    corners = [0, *(np.flatnonzero(slopes[1:] != slopes[:-1]) + 1).tolist(), len(means) - 1]

    def is_minor(start: int, end: int) -> bool:
        change = comparer.covariance.estimate(means[end] - means[start], gradients[end] - gradients[start])
        return bool(abs(change.value) < MIN_LEG * np.ptp(means) or change.low <= 0 <= change.high)

    while len(corners) > 2 and (minor := [leg for leg in pairwise(corners) if is_minor(*leg)]):
        smallest = min(minor, key=lambda leg: abs(means[leg[1]] - means[leg[0]]))
        # A minor stretch at either end is cut off, and one in the middle is bridged.
        gone = [corner for corner in smallest if corner in (corners[0], corners[-1])] or smallest
        corners = [corner for corner in corners if corner not in gone]
    return corners


def _bend(values: Floats, means: Floats) -> tuple[Shape, list[int]]:
    """For a curve that goes one way: whether it has a flat stretch, and the ends of the stretch where it moves."""
    last = len(values) - 1
    if means[last] == means[0]:
        return "flat", [0, last]
    progress = (means - means[0]) / (means[last] - means[0])
    middle = (values[0] + values[last]) / 2
    knee = int((progress >= MOST_OF_CHANGE + 0.05).argmax())
    if np.interp(middle, values, progress) >= MOST_OF_CHANGE and 0 < knee < last:
        return "levels_off", [0, knee]
    foot = last - int((progress[::-1] <= 0.95 - MOST_OF_CHANGE).argmax())
    if np.interp(middle, values, progress) <= 1 - MOST_OF_CHANGE and 0 < foot < last:
        return "takes_off", [foot, last]
    return "steady", [0, last]
