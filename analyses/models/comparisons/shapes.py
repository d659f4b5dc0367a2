"""The shape of a curve, read from the profile that is drawn."""

from itertools import pairwise
from typing import Literal

import numpy as np

from ...numerics.arrays import Floats
from .comparison import Comparison
from .profiles import Profile

Shape = Literal["straight", "steady", "levels_off", "takes_off", "partly", "turns", "waves", "flat"]
# A rise or fall counts as a part of the shape from this share of the whole swing, and under that a stretch is level.
MIN_LEG = 0.2
# The ends of a rise or fall are picked as extremes, so it needs more than the usual evidence.
LEG_P_VALUE = 0.01
# A curve that moves has made this share of its change, and one that keeps this close to its chord is straight.
MOST_OF_CHANGE, STRAIGHT_WITHIN = 0.9, 0.06
MIN_LEVEL_SHARE = 0.4


def shape_of(profile: Profile) -> tuple[Shape, list[Comparison]]:
    """Name the shape, with a comparison for each rise or fall from left to right."""
    outcome = int(np.ptp(profile.means, axis=1).argmax())
    corners = _corners(profile, outcome)
    shape: Shape = "turns" if len(corners) == 3 else "waves"
    if len(corners) == 2:
        shape, corners = _bend(profile.values, profile.means[outcome], *corners)
    legs = [profile.between(start, end)[outcome] for start, end in pairwise(corners)]
    return ("flat" if all(leg.spans_zero for leg in legs) else shape), legs


def _corners(profile: Profile, outcome: int) -> list[int]:
    """Where each large and clear rise or fall starts and ends."""
    means, covariance = profile.means[outcome], profile.comparer.covariance
    slopes = np.sign(np.diff(means))
    corners = [0, *(np.flatnonzero(slopes[1:] != slopes[:-1]) + 1).tolist(), len(means) - 1]

    def is_minor(start: int, end: int) -> bool:
        gradient = profile.at(end).gradient[outcome] - profile.at(start).gradient[outcome]
        change = covariance.estimate(means[end] - means[start], gradient)
        return bool(abs(change.value) < MIN_LEG * np.ptp(means) or (change.p_value or 0) >= LEG_P_VALUE)

    while len(corners) > 2 and (minor := [leg for leg in pairwise(corners) if is_minor(*leg)]):
        smallest = min(minor, key=lambda leg: abs(means[leg[1]] - means[leg[0]]))
        # A minor stretch at either end is cut off, and one in the middle is bridged.
        gone = [corner for corner in smallest if corner in (corners[0], corners[-1])] or smallest
        corners = [corner for corner in corners if corner not in gone]
    return corners


def _bend(values: Floats, means: Floats, start: int, end: int) -> tuple[Shape, list[int]]:
    """For a curve that is clear in one direction from `start` to `end`: what it does elsewhere, and where it moves."""
    last, change = len(values) - 1, means[end] - means[start]
    if not change:
        return "flat", [0, last]
    progress, places = (means - means[start]) / change, (values - values[0]) / (values[last] - values[0])
    if max(np.ptp(progress[: start + 1]), np.ptp(progress[end:])) > MIN_LEG:
        return "partly", [start, end]
    knee = start + int((progress[start:] >= MOST_OF_CHANGE).argmax())
    if 1 - places[knee] >= MIN_LEVEL_SHARE and np.ptp(progress[knee:]) <= MIN_LEG:
        return "levels_off", [0, knee]
    foot = end - int((progress[end::-1] <= 1 - MOST_OF_CHANGE).argmax())
    if places[foot] >= MIN_LEVEL_SHARE and np.ptp(progress[: foot + 1]) <= MIN_LEG:
        return "takes_off", [foot, last]
    chord = progress[0] + places * (progress[last] - progress[0])
    return ("straight" if np.abs(progress - chord).max() <= STRAIGHT_WITHIN else "steady"), [0, last]
