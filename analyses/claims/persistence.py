"""Two series that wander are correlated by chance, however their errors are worked out.

So a link in such a series must also show in the changes from one time to the next (Granger and Newbold 1974).
"""

from dataclasses import replace

import numpy as np
from scipy.special import stdtr

from ..models.comparisons.association import ALPHA
from ..models.model import Model
from ..numerics.arrays import correlation
from .claim import Claim

MIN_PERSISTENCE = 0.6


def with_test_of_changes(claim: Claim, model: Model) -> Claim:
    """Give the claim the larger of its own p-value and that of its columns' changes, if the errors persist."""
    fit, timeline = model.comparer.fit, model.fit.frame.timeline
    if fit.covariance.kind != "hac" or timeline is None or not fit.has_residuals or claim.p_value >= ALPHA:
        return claim
    names = {name for name, variable in fit.frame.variables.items() if variable.column in claim.columns}
    if set(claim.columns) <= set(timeline.columns) or timeline.autocorrelation(fit.pearson, 1)[0] < MIN_PERSISTENCE:
        return claim
    own = np.zeros(fit.matrix.size)
    for term, span in zip(fit.matrix.terms, fit.matrix.spans, strict=True):
        is_own = (
            set(term.variables) <= names and len(term.variables) > 1
            if claim.kind == "interaction"
            else not names.isdisjoint(term.variables)
        )
        own[span] = fit.coefficients[0, span] * is_own
    part = fit.matrix.matvec(own)
    # The working residuals are on the scale of the linear predictor, and count by their variances.
    earlier, later, _ = zip(
        *(timeline.lagged(each, 1) for each in (part, fit.pearson / np.sqrt(fit.variances), fit.variances)), strict=True
    )
    if len(earlier[0]) < 3:
        return claim
    roots = np.sqrt(earlier[2] * later[2] / (earlier[2] + later[2]))
    steps, errors = ((later[index] - earlier[index]) * roots for index in (0, 1))
    closeness, spare = min(correlation(steps, steps + errors), 1 - 1e-12), len(steps) - 2
    p_value = 2 * stdtr(spare, -closeness * np.sqrt(spare / max(1 - closeness**2, 1e-12)))
    return replace(claim, p_value=max(claim.p_value, min(float(p_value), 1.0)))
