"""The plain figures that a finding may set beside the model's own."""

from typing import NamedTuple

import numpy as np

from kaiki import SMALLEST_GROUP, count_people

from ..models.comparisons.comparison import Comparer, Comparison
from ..models.comparisons.nearby import NEAR_ROWS, rows_near
from ..models.comparisons.steps import Step
from ..models.dataset import Dataset
from ..numerics.arrays import Floats, Mask, correlation, pieces, rank_correlation, weighted
from .claim import Claim

# A figure misses if it is off by this share of the difference that is told, and a level also by so many errors.
MISS, MISS_ERRORS = 0.25, 3
# The rows near a value, as a share of all. Cases that are all or nothing need more to give a steady mean.
NEAR_SHARE, NEAR_SHARE_OF_CLASSES = 0.025, 0.1
# A chance also misses if it is off by this share of the rows' own.
MISS_OF_CHANCE = 0.75
# As a share of the way to the next value that is quoted, how far off a row can be and still count as near.
REACH = 0.2
MIN_TIMES = 3
# The share of rows at a floor. Above it, a slope under this share of the step's, and so many errors, is none.
MIN_FLOOR_SHARE, MAX_ONWARD, LEVEL_ERRORS = 0.25, 0.5, 2


class Rows(NamedTuple):
    """Those at or near one value of a variable, with their mean target."""

    mask: Mask
    mean: float
    error: float


def plain_levels(claim: Claim, comparer: Comparer, quoted: dict[float, float]) -> list[float]:
    """The rows' own means at the values that the model's are `quoted` at, if any of those is not what the rows have."""
    data, name, outcome = comparer.averager.data, claim.association.variable, claim.comparison.outcome
    if not comparer.quotes_what_rows_hold:
        return []
    variable = data.frame.variables[name]
    profile, allowed = claim.association.profile, MISS * np.ptp(list(quoted.values()))
    reach = REACH * min(np.diff(sorted(quoted)), default=np.inf)

    def misses(value: float, told: float) -> bool:
        if not (rows := _rows_at(data, name, value, outcome, reach)):
            return False
        if profile:
            # At the end of a curve, the nearest rows all lie to one side.
            told = np.interp(variable.values[rows.mask], profile.values, profile.means[outcome]).mean()
        error = (
            np.sqrt(max(told * (1 - told), 0) / data.frame.total(rows.mask)) if data.response.classes else rows.error
        )
        if (groups := data.frame.clusters) and groups.lies_within(variable.values):
            # A unit's own trait is borne out by its units, however many rows each has.
            error *= np.sqrt(rows.mask.sum() / len(np.unique(groups.codes[rows.mask])))
        # A reader divides the end of a trend by its start, so a small level must be right too.
        most = min(allowed, MISS * rows.mean) if variable.is_trend and data.y.min() > 0 else allowed
        most = np.clip(MISS_OF_CHANCE * rows.mean, most / 2, most) if data.response.is_share else most
        return bool(abs(told - rows.mean) > max(most, MISS_ERRORS * error))

    seen = outcome_of(comparer.fit.data, outcome)
    is_unseen = min(quoted.values()) < seen.min() or max(quoted.values()) > seen.max()
    if not (is_unseen or any(misses(*each) for each in quoted.items())):
        return []
    found = [_rows_at(comparer.fit.data, name, value, outcome, reach) for value in quoted]
    return [each.mean for each in found if each] if all(found) else []


def step_from_floor(claim: Claim, comparer: Comparer) -> tuple[float, float, float] | None:
    """A number's lowest value, and the mean target there and above it, if the rows show that step and no slope."""
    data, lead = comparer.fit.data, claim.association.lead
    frame, variable, y = data.frame, data.frame.variables[lead.variable], outcome_of(data, lead.outcome)
    is_plain = comparer.quotes_what_rows_hold and frame.fit_weights is None and not (lead.class_ or variable.is_trend)
    if not (is_plain and variable.can_bend and claim.association.shape in (None, "straight")):
        return None
    is_above = variable.values > variable.bounds[0]
    if 1 - is_above.mean() < MIN_FLOOR_SHARE or count_people(1 * is_above, 2, frame.persons, None).min() < NEAR_ROWS:
        return None
    x, low, high, sign = variable.values[is_above], y[~is_above], y[is_above], np.sign(claim.estimate)
    step = sign * (high.mean() - low.mean())
    is_step = step > MISS_ERRORS * np.sqrt(low.var() / len(low) + high.var() / len(high))
    onward = sign * correlation(x, high)
    # A line through the floor would rise as fast among the rest as it did to reach their middle.
    is_gentler = onward * high.std() * (x.mean() - variable.bounds[0]) < MAX_ONWARD * step * x.std()
    if not (is_step and is_gentler):
        return None
    # A few far rows can flatten a line through rows that plainly rise.
    is_level = max(abs(onward), abs(rank_correlation(x, high))) * np.sqrt(len(x)) < LEVEL_ERRORS
    return (variable.bounds[0], float(low.mean()), float(high.mean())) if is_level else None


def outcome_of(data: Dataset, outcome: int) -> Floats:
    return np.asarray(np.atleast_2d(data.response.outcomes)[outcome])


def _rows_at(data: Dataset, name: str, value: float, outcome: int, reach: float) -> Rows | None:
    """The nearest rows within `reach`. None if they are too few people to be shown."""
    frame, variable = data.frame, data.frame.variables[name]
    if variable.is_trend and frame.timeline and not data.response.classes:
        # A whole cycle, so that no season decides.
        distances, times = np.abs(variable.values - value), max(frame.timeline.period or 0, MIN_TIMES)
        nearest = np.sort(np.abs(np.unique(variable.values) - value))[:times]
        mask = distances <= nearest[-1]
    else:
        mask = rows_near(variable, value, NEAR_SHARE_OF_CLASSES if data.response.classes else NEAR_SHARE)
        mask &= np.abs(variable.values - value) <= reach
    mask = mask if variable.gaps is None else mask & ~variable.gaps
    if count_people(mask.astype(np.intp), 2, frame.persons, frame.weights)[1] < (SMALLEST_GROUP if frame.people else 2):
        return None
    y, weights = outcome_of(data, outcome)[mask], weighted(np.ones(frame.rows), frame.fit_weights)[mask]
    return Rows(mask, float(np.average(y, weights=weights)), float(y.std() / np.sqrt(frame.total(mask))))


def one_row_decides(comparison: Comparison, comparer: Comparer) -> bool:
    """Whether leaving out a single row takes the plain difference much of the way to the adjusted one."""
    data = comparer.fit.data
    variable, y = data.frame.variables[comparison.variable], outcome_of(data, comparison.outcome)
    if comparison.step and variable.can_bend:
        x = variable.values / Step(comparison.kind, comparison.step).shift
    else:
        ends = [float(end[variable.name]) for end in comparison.ends(variable)] if variable.levels else variable.bounds
        rows = np.isin(variable.values, ends)
        x, y = 1.0 * (variable.values[rows] == ends[1]), y[rows]
    x, y = x - x.mean(), y - y.mean()
    squares, gap = x @ x, (comparison.unadjusted or 0) - comparison.estimate
    slope = x @ y / squares

    def largest_share(rows: slice) -> float:
        """Of the gap, that one of these rows' DFBETA for the slope makes."""
        pulls = x[rows] / squares
        changes = pulls * (y[rows] - x[rows] * slope) / np.maximum(1 - 1 / len(x) - pulls * x[rows], 1e-12)
        return float((changes / gap).max())

    return data.frame.weights is None and max(map(largest_share, pieces(len(x)))) > 2 * MISS
