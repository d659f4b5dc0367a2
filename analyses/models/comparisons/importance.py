"""How much each variable moves the predictions, in a way that no choice of reference changes."""

from collections.abc import Sequence

import numpy as np

from ...numerics.arrays import Floats
from ..fits.averages import Averager
from ..frame.variables import Variable
from .comparison import Comparer

SWAPS = (1, 2, 3)


def importance_of(comparer: Comparer, variable: Variable) -> float:
    """The spread of its part of the linear predictor or, among several classes, the probability that it moves."""
    averager, matrix = comparer.averager, comparer.averager.matrix
    in_product = any(variable.name in term.variables and len(term.variables) > 1 for term in matrix.terms)
    if in_product or len(averager.coefficients) > 1:
        # Its part depends on other columns here, so each row borrows another row's value.
        changes = [_swapped(averager, [variable.name], swap) - _swapped(averager, [], 0) for swap in SWAPS]
        return _size(np.array(changes) / np.sqrt(2))
    span = matrix.main_spans[variable.name]
    spread = np.atleast_2d(np.cov(averager.block[span], ddof=0 if variable.levels else 1))
    slopes = averager.coefficients[0, span]
    variance = slopes @ spread @ slopes
    if len(variable.levels) > 2 and not comparer.is_penalized:
        # Many levels spread out by their errors alone.
        errors = comparer.covariance.root[span]
        variance -= np.sum(errors * (spread @ errors))
    return float(np.sqrt(max(float(variance), 0.0)))


def interaction_importance(averager: Averager, first: str, second: str) -> float:
    """The same for the part that two variables make only together."""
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
