"""Two series that wander are correlated by chance, however their errors are worked out.

So a link in such a series must also show in the changes from one time to the next (Granger and Newbold 1974).
"""

from dataclasses import replace

import numpy as np

from ..models.checks.autocorrelation import timelines
from ..models.checks.changes import changes_p_value
from ..models.checks.row_order import order_of_rows
from ..models.comparisons.association import ALPHA
from ..models.comparisons.unadjusted import CLEAR_P_VALUE
from ..models.fits import Fit
from ..models.model import Model
from ..numerics.arrays import correlation
from ..roles import Timeline
from .claim import Claim

MIN_PERSISTENCE = 0.6
# A target wanders from this autocorrelation on, and a column runs with the time from this correlation.
WANDERING = 0.9


def persists_along(model: Model) -> Timeline | None:
    """The time, or the order of the rows, along which the errors carry over strongly.

    Curves can take up much of that, so errors that carry over at all will do if the target itself wanders.
    """
    fit, is_found = model.comparer.fit, model.finding("autocorrelation") is not None
    for order in filter(None, [*timelines(fit), order_of_rows(fit) if is_found else None]):
        wanders = is_found and not fit.frame.timeline and order.autocorrelation(1.0 * fit.data.y, 1)[0] >= WANDERING
        if wanders or order.autocorrelation(fit.pearson, 1)[0] >= MIN_PERSISTENCE:
            return order
    return None


def with_test_of_changes(claim: Claim, fit: Fit, timeline: Timeline | None) -> Claim:
    """Give the claim the larger of its own p-value and that of its columns' changes along the timeline, if any."""
    # A trend, or the gap between parallel series, describes these series alone and has no changes to test.
    if timeline is None or claim.p_value >= ALPHA or set(claim.columns) <= {*timeline.columns, timeline.series_column}:
        return claim
    names = {name for name, variable in fit.frame.variables.items() if variable.column in claim.columns}
    own = np.zeros(fit.matrix.size)
    for term, span in zip(fit.matrix.terms, fit.matrix.spans, strict=True):
        is_own = (
            set(term.variables) <= names and len(term.variables) > 1
            if claim.kind == "interaction"
            else not names.isdisjoint(term.variables)
        )
        own[span] = fit.coefficients[0, span] * is_own
    part = fit.matrix.matvec(own)
    if len(timeline.lagged(part, 1)[0]) < 3:
        return claim
    # The working residuals are on the scale of the linear predictor.
    p_value = changes_p_value(part, part + fit.pearson / np.sqrt(fit.variances), timeline, fit.variances)
    is_drift = (claim.p_value < CLEAR_P_VALUE and p_value >= ALPHA) or _traces_the_time(claim, fit, timeline)
    return replace(claim, p_value=max(claim.p_value, p_value), doubt="drift" if is_drift else None)


def _traces_the_time(claim: Claim, fit: Fit, timeline: Timeline) -> bool:
    """A curve that turns, in a column that drifts with the time, can follow any path and so its changes too.

    A column that the rows are sorted by is the time itself.
    """
    if claim.kind != "link" or not claim.association.turns:
        return False
    values = fit.frame.variables[claim.association.variable].values
    steps = np.subtract(*timeline.lagged(values, 1)[:2])
    return bool(abs(correlation(values, timeline.clock)) >= WANDERING and (steps < 0).any() and (steps > 0).any())
