"""How much each variable moves the predictions, in a way that no choice of reference changes."""

from collections.abc import Sequence

import numpy as np

from ...numerics.arrays import Floats
from ..fits.averages import Averager
from ..frame.variables import Variable
from .association import Association
from .comparison import Comparer, Comparison
from .steps import Step

SWAPS = (1, 2, 3)


def importance_of(comparer: Comparer, association: Association) -> float:
    """The spread that its own comparisons give the linear predictor or, among several classes, the probabilities."""
    averager, lead = comparer.averager, association.lead
    variable, slopes = averager.frame.variables[lead.variable], averager.coefficients[0]
    if len(averager.coefficients) > 1:
        # Each row borrows another row's values.
        names = comparer.support.members(variable.name)
        changes = [_swapped(averager, names, swap) - _swapped(averager, [], 0) for swap in SWAPS]
        return _size(np.array(changes) / np.sqrt(2))
    if variable.levels:
        return _of_levels(comparer, variable, association.comparisons)
    profile = association.profile
    if profile and association.shape:
        return float(np.interp(variable.values, profile.values, profile.heights).std())
    assert lead.step
    deviation = float(variable.values.clip(*profile.values[[0, -1]]).std()) if profile else variable.deviation
    return abs(float(slopes @ lead.contrast)) / Step(lead.kind, lead.step).shift * deviation


def _of_levels(comparer: Comparer, variable: Variable, comparisons: Sequence[Comparison]) -> float:
    contrasts = np.zeros((len(variable.levels), comparer.fit.matrix.size))
    for each in comparisons:
        contrasts[variable.levels.index(str(each.level))] = each.contrast
    shares = variable.counts / variable.counts.sum()
    contrasts -= shares @ contrasts
    variance = shares @ np.square(contrasts @ comparer.fit.parameters)
    if len(variable.levels) > 2 and not comparer.fit.is_penalized:
        # Many levels spread out by their errors alone.
        variance -= shares @ np.square(contrasts @ comparer.covariance.root).sum(axis=1)
    return float(np.sqrt(max(variance, 0.0)))


def interaction_importance(averager: Averager, first: str, second: str) -> float:
    """The spread of the part that two variables make only together."""
    signs = {(): 1, (first, second): 1, (first,): -1, (second,): -1}
    changes = [sum(sign * _swapped(averager, names, swap) for names, sign in signs.items()) for swap in SWAPS]
    return _size(np.array(changes) / 2)


def _size(changes: Floats) -> float:
    """The root mean square of a linear predictor, or the mean probability that moves between classes."""
    if changes.shape[1] == 1:
        return float(np.sqrt(np.square(changes).mean()))
    return float(np.abs(changes).sum(axis=1).mean() / 2)


def _swapped(averager: Averager, names: Sequence[str], swap: int) -> Floats:
    """Linear predictors for one output. Several would depend on the reference class, and give probabilities."""
    linear = averager.linear_predictor_at(
        averager.encoded({name: np.roll(averager.frame.cases[name], swap) for name in names})
    )
    return linear if len(linear) == 1 else averager.family.means(linear)
