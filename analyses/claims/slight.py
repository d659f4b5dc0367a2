"""A link that was not found may be small, or the data may be too weak to show it. Only the first is told as absent."""

from dataclasses import replace

import numpy as np

from ..models.comparisons.comparison import Comparer, Comparison
from ..numerics.arrays import Floats
from .claim import Claim

# In the target's standard deviations: a medium effect (Cohen 1988).
SIZEABLE = 0.5


def with_slight(claims: list[Claim], comparer: Comparer) -> list[Claim]:
    """Mark the unclear links whose interval stops short of a sizeable difference."""
    data = comparer.averager.data
    deviations: Floats = data.response.in_units(np.atleast_2d(data.response.outcomes)).std(axis=1)
    if data.response.is_share:
        # For a rare event, a link that doubles it is sizeable, however few points that is.
        shares = np.atleast_2d(data.response.outcomes).mean(axis=1)
        deviations = np.minimum(deviations, np.minimum(shares, 1 - shares) / SIZEABLE)

    def is_slight(comparison: Comparison) -> bool:
        variable, reach = data.frame.variables[comparison.variable], max(-comparison.ci_low, comparison.ci_high)
        reach *= comparison.steps_across(variable)
        return bool(reach < SIZEABLE * deviations[comparison.outcome])

    def marked(claim: Claim) -> Claim:
        if claim.clear or claim.kind == "interaction":
            return claim
        return replace(claim, is_slight=all(map(is_slight, (claim.comparison, *claim.association.legs))))

    return [marked(claim) for claim in claims]
