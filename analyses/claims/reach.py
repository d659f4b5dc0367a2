"""Every number that a claim quotes must lie within reach of the rows that it speaks of."""

import numpy as np

from ..models.comparisons.comparison import Comparer, Comparison
from ..models.comparisons.interactions import NEAR_ROWS, Interaction
from ..models.responses import Numbers
from .claim import Claim

# A value may always miss its rows by this share of the difference that is told.
SLACK = 0.05


def lies_within_data(claim: Claim, comparer: Comparer) -> bool:
    """No difference exceeds the target's whole range, and no value lies far from every row near it.

    Chances and rates cannot be held against single rows, and their links keep them possible.
    """
    data = comparer.averager.data
    if not isinstance(data.response, Numbers) or data.response.logged or data.frame.exposure is not None:
        return True
    if isinstance(claim.source, Interaction):
        sizes, quoted = [each.comparison.estimate for each in claim.source.subgroups], []
    else:
        quoted = [claim.comparison, *(claim.source.legs if claim.source.shape != "straight" else ())]
        sizes = [each.estimate for each in quoted]
    if np.abs(sizes).max() > (1 + SLACK) * np.ptp(comparer.fit.data.y):
        return False
    return all(_is_near_its_rows(each, comparer) for each in quoted if each.step is None)


def _is_near_its_rows(comparison: Comparison, comparer: Comparer) -> bool:
    """Holding other columns alike may move a value off its rows, but by no more than they differ among themselves."""
    data = comparer.averager.data
    variable = data.frame.variables[comparison.variable]
    for end, value in zip(comparison.ends(variable), (comparison.before, comparison.after), strict=True):
        distances = np.abs(variable.values - end[variable.name])
        rank = 0 if variable.levels else min(NEAR_ROWS, len(distances) // 3)
        near = data.y[distances <= np.partition(distances, rank)[rank]]
        margin = max(np.ptp(near), SLACK * abs(comparison.estimate), data.y.std() * (len(near) < NEAR_ROWS))
        if value < near.min() - margin or value > near.max() + margin:
            return False
    return True
