"""The shape of a curve, read from the profile that is drawn."""

from itertools import pairwise
from typing import Literal

import numpy as np

from ...numerics.arrays import Floats, Mask, rank_correlation
from ...numerics.intervals import Estimate
from .comparison import Comparison
from .nearby import rows_near
from .profiles import Profile

Shape = Literal["straight", "steady", "levels_off", "takes_off", "partly", "turns", "waves", "flat"]
# A rise or fall counts as a part of the shape from this share of the whole swing, and under that a stretch is level.
MIN_LEG = 0.2
# The ends of a rise or fall are picked as extremes, so it needs more than the usual evidence.
LEG_P_VALUE = 0.01
# So does a bend, which is tested where it is widest.
BEND_P_VALUE = 0.02
# A curve that moves has made this share of its change, and one that keeps this close to its chord is straight.
MOST_OF_CHANGE, STRAIGHT_WITHIN = 0.9, 0.06
MIN_LEVEL_SHARE = 0.4
# Rows with this rank correlation, which is also so many standard errors, have not levelled off.
STILL_MOVING, MOVING_ERRORS = 0.3, 3
# The rows at either end of a leg, and the share of its change that they must show, to within so many standard errors.
NEAR_SHARE, MIN_SEEN, DENYING_ERRORS = 0.05, 0.25, 2


def shape_of(profile: Profile) -> tuple[Shape, list[Comparison]]:
    """Name the shape, with a comparison for each rise or fall from left to right."""
    outcome = int(np.ptp(profile.means, axis=1).argmax())
    corners = _corners(profile, outcome)
    if len(corners) == 3:
        borne_out = [leg for leg in pairwise(corners) if not _rows_deny(profile, outcome, *leg)]
        corners = list(borne_out[0]) if len(borne_out) == 1 else corners
    shape: Shape = "turns" if len(corners) == 3 else "waves"
    if len(corners) == 2:
        shape, corners = _bend(profile.values, profile.means[outcome], *corners)
        if shape in ("levels_off", "takes_off") and _rows_move_outside(profile, outcome, *corners):
            shape, corners = "steady", [0, len(profile.values) - 1]
        # A trend's pace is what happened, however far the series might have wandered.
        elif shape == "steady" and not (profile.variable.is_trend or _leaves_its_chord(profile, outcome)):
            shape = "straight"
    elif shape == "turns":
        corners[1] = _middle_of_turn(profile, outcome, corners)
    legs = [profile.between(start, end)[outcome] for start, end in pairwise(corners)]
    return ("flat" if all(leg.spans_zero for leg in legs) else shape), legs


def _corners(profile: Profile, outcome: int) -> list[int]:
    """Where each large and clear rise or fall starts and ends."""
    means = profile.means[outcome]
    slopes = np.sign(np.diff(means))
    corners = [0, *(np.flatnonzero(slopes[1:] != slopes[:-1]) + 1).tolist(), len(means) - 1]

    def is_minor(start: int, end: int) -> bool:
        change = _change(profile, outcome, start, end)
        return bool(abs(change.value) < MIN_LEG * np.ptp(means) or (change.p_value or 0) >= LEG_P_VALUE)

    while len(corners) > 2 and (minor := [leg for leg in pairwise(corners) if is_minor(*leg)]):
        smallest = min(minor, key=lambda leg: abs(means[leg[1]] - means[leg[0]]))
        # A minor stretch at either end is cut off, and one in the middle is bridged.
        gone = [corner for corner in smallest if corner in (corners[0], corners[-1])] or smallest
        corners = [corner for corner in corners if corner not in gone]
    return corners


def _rows_deny(profile: Profile, outcome: int, start: int, end: int) -> bool:
    """Whether the rows at a leg's ends clearly lack most of its change, as where a curve overshoots a step."""
    data, variable = profile.comparer.averager.data, profile.variable
    if variable.is_trend or not profile.comparer.quotes_what_rows_hold:
        return False
    y, means = np.atleast_2d(data.response.outcomes)[outcome], profile.means[outcome]
    curve = np.interp(variable.values, profile.values, means)
    before, after = (rows_near(variable, profile.values[place], NEAR_SHARE) for place in (start, end))
    told, seen = (
        np.sign(means[end] - means[start]) * (each[after].mean() - each[before].mean()) for each in (curve, y)
    )
    error = np.sqrt(y[after].var() / after.sum() + y[before].var() / before.sum())
    return bool(seen < MIN_SEEN * told and told - seen > DENYING_ERRORS * error)


def _change(profile: Profile, outcome: int, start: int, end: int) -> Estimate:
    before, after = profile.at(start), profile.at(end)
    gradient = after.gradient[outcome] - before.gradient[outcome]
    return profile.comparer.covariance.estimate(after.means[outcome] - before.means[outcome], gradient)


def _leaves_its_chord(profile: Profile, outcome: int) -> bool:
    """Whether it surely bends. A curve that only came with an interaction has passed no test of its own."""
    values, means, last = profile.values, profile.means[outcome], len(profile.values) - 1
    shares = (values - values[0]) / (values[last] - values[0])
    gaps = means - means[0] - shares * (means[last] - means[0])
    place = int(np.abs(gaps).argmax())
    start, middle, end = (profile.at(each).gradient[outcome] for each in (0, place, last))
    gap = profile.comparer.covariance.estimate(gaps[place], middle - start - shares[place] * (end - start))
    return (gap.p_value or 0) < BEND_P_VALUE


def _middle_of_turn(profile: Profile, outcome: int, corners: list[int]) -> int:
    """The highest point of a broad top is an accident, so the turn is put in the middle of what is as high."""
    means, (start, turn, end) = profile.means[outcome], corners
    slack = (1 - MOST_OF_CHANGE) * np.abs(means[[start, end]] - means[turn]).min()
    near = (place for place in range(start, end) if place != turn and abs(means[place] - means[turn]) < slack)
    level = [turn, *(place for place in near if (_change(profile, outcome, turn, place).p_value or 0) >= LEG_P_VALUE)]
    middle = profile.values[[min(level), max(level)]].mean()
    return min(level, key=lambda place: abs(profile.values[place] - middle))


def _rows_move_outside(profile: Profile, outcome: int, start: int, end: int) -> bool:
    """Whether the plain rows go on the same way where the curve looks level, as a decay does beside its first fall."""
    x, means = profile.variable.values, profile.means[outcome]
    outward = profile.values[start] - x if start else x - profile.values[end]
    if not (outward > 0).any():
        return False
    # The last of the bend lies in the nearest third.
    rows: Mask = outward >= np.quantile(outward[outward > 0], 1 / 3)
    y = np.atleast_2d(profile.comparer.averager.data.response.outcomes)[outcome]
    onward = rank_correlation(x[rows], y[rows])
    return bool(onward * np.sign(means[end] - means[start]) > max(STILL_MOVING, MOVING_ERRORS / np.sqrt(rows.sum())))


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
