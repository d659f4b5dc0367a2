"""A link that was not found may be small, or the data may be too weak to show it. Only the first is told as absent."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtrc

from ..models.comparisons.comparison import Comparer, Comparison
from ..models.dataset import Dataset
from ..models.frame.variables import Variable
from ..numerics.arrays import Floats
from .claim import Claim
from .strongest import bins_of

# In the target's standard deviations: a medium and a small effect (Cohen 1988).
SIZEABLE, SMALL = 0.5, 0.2
SWING_P_VALUE = 0.01


def with_slight(claims: list[Claim], comparer: Comparer) -> list[Claim]:
    """Mark the unclear links whose interval stops short of a sizeable difference, and whose plain one is small."""
    data = comparer.averager.data
    deviations: Floats = data.response.in_units(np.atleast_2d(data.response.outcomes)).std(axis=1)
    if data.response.is_share:
        # For a rare event, a link that doubles it is sizeable, however few points that is.
        shares = np.atleast_2d(data.response.outcomes).mean(axis=1)
        deviations = np.minimum(deviations, np.minimum(shares, 1 - shares) / SIZEABLE)

    def is_slight(comparison: Comparison) -> bool:
        scale = comparison.steps_across(data.frame.variables[comparison.variable]) / deviations[comparison.outcome]
        reach, plain = max(-comparison.ci_low, comparison.ci_high), abs(comparison.unadjusted or 0)
        return bool(scale * reach < SIZEABLE and scale * plain < SMALL)

    def marked(claim: Claim) -> Claim:
        if claim.clear or claim.kind == "interaction":
            return claim
        comparisons = (claim.comparison, claim.association.lead, *claim.association.legs)
        # Links that run opposite ways in two subgroups can average to nothing.
        varies = bool(comparer.support.partners(claim.association.variable))
        if claim.evident_in or varies or not all(map(is_slight, comparisons)):
            return claim
        return replace(claim, is_slight=not swings(data, data.frame.variables[claim.association.variable]))

    return [marked(claim) for claim in claims]


def swings(data: Dataset, variable: Variable, looks: int = 1) -> bool:
    """Whether the plain means along a number surely differ, and by more than a little, however flat their line is."""
    if not variable.can_bend or data.frame.fit_weights is not None:
        return False
    bins = bins_of(variable)
    sizes, outcomes = np.bincount(bins), np.atleast_2d(data.response.outcomes)
    for outcome in (each for each in outcomes if np.ptp(each)):
        means = np.bincount(bins, outcome - outcome.mean()) / sizes / outcome.std()
        if np.ptp(means) >= SMALL and chdtrc(len(sizes) - 1, sizes @ means**2) * len(outcomes) * looks < SWING_P_VALUE:
            return True
    return False
