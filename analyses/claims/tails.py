"""A straight line through a long-tailed number, whose few far-out rows can set a slope that most rows do not have."""

from typing import NamedTuple

import numpy as np

from ..models.comparisons.comparison import Comparer
from ..models.comparisons.steps import quantiles
from ..numerics.limits import LIMITS
from .claim import Claim

# The bulk lacks this share of the rows at each end, and keeps at most this share of the number's variance.
TAIL_SHARE, MAX_BULK_VARIANCE = 0.05, 0.6
# Its slope is another if it differs by this factor, and by so many standard errors.
OTHER_SLOPE, ERRORS = 2, 2


class Bulk(NamedTuple):
    low: float
    high: float
    is_steeper: bool


def bulk_with_other_slope(claim: Claim, comparer: Comparer) -> Bulk | None:
    """Found by giving the tails a slope of their own. In a long table the search has the rows to find the curve."""
    fit, name = comparer.fit, claim.association.variable
    variable = fit.frame.variables[name]
    is_line = claim.kind == "link" and claim.association.shape is None and variable.can_bend and not variable.is_trend
    is_small = fit.frame.rows <= LIMITS.averaged_rows and fit.frame.weights is None
    if not (is_line and is_small and fit.has_residuals) or comparer.support.partners(name) or name in fit.frame.within:
        return None
    low, high = quantiles(variable, [TAIL_SHARE, 1 - TAIL_SHARE])
    bulk = variable.values.clip(low, high)
    if not 0 < bulk.var() <= MAX_BULK_VARIANCE * variable.values.var():
        return None
    roots, place = np.sqrt(fit.variances), fit.matrix.main_spans[name].start
    columns = np.hstack([block for _, block in fit.matrix.arrays()]) * roots
    excess = (variable.values - bulk) * roots
    overlap = fit.inverse_root @ (fit.inverse_root.T @ (columns @ excess))
    own = excess - overlap @ columns
    # How far each row's residual moves the bulk's slope from the line's, as a share of the line's.
    pulls = -own / (own @ own or np.inf) * overlap[place] / fit.coefficients[0, place]
    change = float(pulls @ fit.pearson)
    error = max(np.linalg.norm(pulls * fit.pearson), np.sqrt(fit.dispersion) * np.linalg.norm(pulls))
    is_other = abs(change) > ERRORS * error and not 1 / OTHER_SLOPE < 1 + change < OTHER_SLOPE
    return Bulk(float(low), float(high), change > 0) if is_other else None
