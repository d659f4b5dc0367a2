"""Every number that a claim quotes must lie within reach of the rows that it speaks of."""

import numpy as np

from ..models.comparisons.association import Association
from ..models.comparisons.comparison import Comparer, Comparison
from ..models.comparisons.interactions import NEAR_SHARE, Interaction
from ..models.comparisons.nearby import rows_near
from ..models.comparisons.steps import Step
from ..models.comparisons.unadjusted import main_term
from ..numerics.arrays import Floats, correlation, rank_correlation
from .claim import Claim
from .plain_figures import outcome_of

# A value may always miss its rows by this share of the difference that is told.
SLACK = 0.05
# Fewer rows may happen to agree, and their range says little.
FEW_ROWS = 10
# An averaged curve overshoots if it passes the mean of its rows by this share of its swing, and so many errors.
OVERSHOOT, OVERSHOOT_ERRORS = 0.15, 3
# Rows are below average if their mean is so many standard errors under it.
LOW_ERRORS = 2
STRETCH_SHARE = 0.04
MIN_EITHER_SIDE = 0.1
# A subgroup's rows go one way if their rank correlation is so many standard errors.
COURSE_ERRORS = 3
# With this rank correlation too, they are not level.
STEEP_COURSE = 0.5
# The subgroups' own lines must show this share of the difference that is told between their slopes.
MIN_SHOWN = 0.5


def lies_within_data(claim: Claim, comparer: Comparer) -> bool:
    """No difference exceeds the target's whole range, and no value lies far from every row near it."""
    response = comparer.averager.data.response
    if not comparer.quotes_what_rows_hold:
        return True
    if isinstance(claim.source, Interaction):
        sizes, quoted = [each.comparison.estimate for each in claim.source.subgroups], []
        if _is_read_beyond_its_rows(claim.source, comparer):
            return False
    else:
        quoted = [claim.comparison, *(claim.source.legs if claim.source.shape != "straight" else ())]
        sizes = [each.estimate for each in quoted]
        if claim.is_adjusted and (_overshoots(claim.source, comparer) or _peaks_over_low_rows(claim.source, comparer)):
            return False
        is_plain = not claim.is_adjusted or len(comparer.fit.matrix.main_spans) == 1
        if is_plain and _misses_the_peak(claim.source, comparer):
            return False
    if not response.is_share and np.abs(sizes).max() > (1 + SLACK) * np.ptp(comparer.fit.data.y):
        return False
    # A difference within units says nothing of the levels, which the gaps between the units set.
    if claim.kind == "link" and claim.id in comparer.fit.frame.within and claim.association.shape is None:
        return True
    return all(_is_near_its_rows(each, comparer) for each in quoted if each.step is None)


def _observed(comparison: Comparison, comparer: Comparer) -> Floats:
    return outcome_of(comparer.averager.data, comparison.outcome)


def _is_near_its_rows(comparison: Comparison, comparer: Comparer) -> bool:
    """Holding other columns alike may move a value off its rows, but by no more than they differ among themselves."""
    data, name = comparer.averager.data, comparison.variable
    sampled = data.frame.variables[name]
    if not (sampled.can_bend or all((sampled.values == end[name]).any() for end in comparison.ends(sampled))):
        # The sample of a long table can lack a rare level.
        data = comparer.fit.data
    frame, y = data.frame, outcome_of(data, comparison.outcome)
    variable = frame.variables[name]
    for end, value in zip(comparison.ends(variable), (comparison.before, comparison.after), strict=True):
        near = y[rows := rows_near(variable, float(end[variable.name]))]
        if comparer.fit.response.classes:
            # Single cases are all or nothing, so their share stands for them.
            share = np.average(near, weights=None if frame.fit_weights is None else frame.fit_weights[rows])
            low, high, spread = share, share, max(2 * np.sqrt(share * (1 - share)), y.std())
        else:
            low, high, spread = near.min(), near.max(), np.ptp(near)
        margin = max(spread, SLACK * abs(comparison.estimate), y.std() * (len(near) < FEW_ROWS))
        if value < low - margin or value > high + margin:
            return False
    return True


def _is_read_beyond_its_rows(interaction: Interaction, comparer: Comparer) -> bool:
    """A curve's slope is averaged where most rows are. It cannot sum up a subgroup that lies or goes elsewhere."""
    focal, moderator = (comparer.averager.frame.variables[name] for name in interaction.variables)
    if not main_term(comparer.fit, focal.name).is_curve:
        return False
    below, lines = focal.values - np.median(focal.values), []
    for subgroup in interaction.extremes:
        rows = rows_near(moderator, subgroup.value, NEAR_SHARE)
        x, y = below[rows], _observed(subgroup.comparison, comparer)[rows]
        if min((x <= 0).mean(), (x >= 0).mean()) < MIN_EITHER_SIDE:
            return True
        course = rank_correlation(x, y)
        slope = subgroup.comparison
        is_denied = course * slope.estimate < 0 or (slope.spans_zero and abs(course) > STEEP_COURSE)
        if is_denied and abs(course) * np.sqrt(len(x)) > COURSE_ERRORS:
            return True
        lines.append(correlation(x, y) * y.std() / (x.std() or 1) * Step(slope.kind, slope.step or 1).shift)
    # Pieces of a curve can multiply into slopes far more unlike than those of the rows.
    return bool((lines[1] - lines[0]) * interaction.difference.value < MIN_SHOWN * interaction.difference.value**2)


def _overshoots(association: Association, comparer: Comparer) -> bool:
    """A curve that depends on another column is pieced together from unlike rows, and can end where none of them is.

    Holding other columns alike mostly draws a value towards the overall mean, so only a miss away from it counts.
    """
    profile, frame = association.profile, comparer.averager.frame
    if not profile or association.shape in (None, "straight") or not comparer.support.partners(association.variable):
        return False
    variable, y = frame.variables[association.variable], _observed(association.legs[0], comparer)
    curve = np.interp(variable.values, profile.values, profile.means[association.legs[0].outcome])
    weights = np.ones(len(y)) if frame.fit_weights is None else frame.fit_weights
    for end in (end for leg in association.legs for end in leg.ends(variable)):
        rows = rows_near(variable, float(end[variable.name]))
        told, seen = (np.average(each[rows], weights=weights[rows]) for each in (curve, y))
        excess = (told - seen) * np.sign(told - np.average(y, weights=weights))
        if excess > max(OVERSHOOT * np.ptp(curve), OVERSHOOT_ERRORS * y[rows].std() / np.sqrt(rows.sum())):
            return True
    return False


def _peaks_over_low_rows(association: Association, comparer: Comparer) -> bool:
    """A curve of many turns is told by its highest point. One whose rows are clearly below average is an artefact."""
    variable = comparer.averager.frame.variables[association.variable]
    if association.shape != "waves" or variable.is_trend:
        return False
    near, y = _at_the_peak(association, comparer)
    return bool(y.mean() - near.mean() > LOW_ERRORS * y.std() / np.sqrt(len(near)))


def _misses_the_peak(association: Association, comparer: Comparer) -> bool:
    """With nothing held alike, no other stretch of the rows may lie clearly above those at the highest point."""
    variable = comparer.averager.frame.variables[association.variable]
    if association.shape != "waves" or variable.is_trend:
        return False
    near, y = _at_the_peak(association, comparer, STRETCH_SHARE)
    stretches = np.array_split(y[np.argsort(variable.values, kind="stable")], max(len(y) // len(near), 1))
    top = max(stretches, key=lambda each: each.mean())
    return bool(top.mean() - near.mean() > LOW_ERRORS * np.sqrt(top.var() / len(top) + near.var() / len(near)))


def _at_the_peak(association: Association, comparer: Comparer, share: float = 0.0) -> tuple[Floats, Floats]:
    """The target in the rows nearest to a curve's highest point, and in all rows."""
    variable = comparer.averager.frame.variables[association.variable]
    highest = max(association.legs, key=lambda leg: max(leg.before, leg.after))
    peak, y = highest.ends(variable)[highest.estimate > 0], _observed(highest, comparer)
    return y[rows_near(variable, float(peak[variable.name]), share)], y
