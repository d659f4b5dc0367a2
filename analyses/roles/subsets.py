"""The few columns that give another, chosen from their cross-products."""

from collections.abc import Iterator

import numpy as np

from ..numerics.arrays import Floats
from .sample import standardized

MAX_STEPS = 50
# Shares of the variance: what is left of a column that others determine, and what a formula with typos may leave.
NOTHING, HOPELESS = 1e-10, 0.3
MIN_F = 16
# The shares of the rows that are set aside in turn, each with the fall in variance that shows them to be typos.
TRIMMED = ((0.05, 4), (0.25, 10), (0.25, 100))


def sweep(products: Floats, column: int) -> Floats:
    """The cross-products of what is left of each column after regression on this one."""
    return np.asarray(products - np.outer(products[column], products[column] / products[column, column]))


def sparse_weights(x: Floats, y: Floats, most: int) -> Iterator[Floats]:
    """Least-squares weights, zero for needless columns: from all rows, and then without those that fit worst."""
    if (weights := _stepwise(x, y, most)) is None:
        return
    yield weights
    # Among columns that move together, the first steps can go astray and use up all that a small table allows.
    if np.count_nonzero(weights) > 1 and 2 * most < min(len(y) - 2, MAX_STEPS):
        further = _stepwise(x, y, 2 * most)
        if further is not None and np.count_nonzero(further) <= most and not np.array_equal(further, weights):
            yield further
    for share, fall in TRIMMED:
        errors = y - x @ weights
        distances = np.abs(errors - np.median(errors))
        kept = distances <= np.quantile(distances, 1 - share)
        # Typos make a few errors huge, where ordinary scatter makes all of them middling.
        if errors[kept].var() < errors.var() / fall and (closer := _stepwise(x[kept], y[kept], most)) is not None:
            yield (weights := closer)


def _stepwise(x: Floats, y: Floats, most: int) -> Floats | None:
    """Forward with no test, because neither side of a difference need matter alone, and then backward."""
    scores = standardized(np.column_stack([x, y]))
    products: Floats = scores.T @ scores
    left = products
    chosen: list[int] = []
    while len(chosen) < min(most, MAX_STEPS) and left[-1, -1] > NOTHING:
        variances = np.diag(left)[:-1]
        gains = left[-1, :-1] ** 2 / np.where(variances > 100 * NOTHING, variances, np.inf)
        if not gains.any():
            break
        chosen.append(int(gains.argmax()))
        left = sweep(left, chosen[-1])
    if not chosen or left[-1, -1] > HOPELESS:
        return None
    needed = max(MIN_F * left[-1, -1] / (len(y) - len(chosen) - 1), NOTHING)
    inverse = np.linalg.inv(products[np.ix_(chosen, chosen)])
    while chosen:
        losses = (inverse @ products[-1, chosen]) ** 2 / np.diag(inverse)
        if losses.min() > needed:
            break
        others = np.arange(len(chosen)) != losses.argmin()
        inverse = sweep(inverse, int(losses.argmin()))[np.ix_(others, others)]
        del chosen[losses.argmin()]
    weights = np.zeros(x.shape[1])
    weights[chosen] = inverse @ products[-1, chosen] * y.std() / x[:, chosen].std(axis=0)
    return weights
