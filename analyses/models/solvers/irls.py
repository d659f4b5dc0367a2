"""Iteratively reweighted least squares, for any family with a single linear predictor."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats

MAX_ITERATIONS = 60
MAX_HALVINGS = 30
Blocks = Callable[[], Iterable[tuple[Floats, NDArray[Any]]]]


class Likelihood(Protocol):
    def residuals(self, y: NDArray[Any], scores: Floats) -> Floats: ...
    def variances(self, scores: Floats) -> Floats: ...
    def deviances(self, y: NDArray[Any], scores: Floats) -> Floats: ...


def fit_irls(
    blocks: Blocks, family: Likelihood, start: Floats, penalty: Floats, tolerance: float
) -> tuple[Floats, Floats]:
    """The weights and their information. It stops once a step promises less than `tolerance` of the deviance.

    `penalty` is a ridge on each weight's distance from the start. It keeps a level whose counts are all zero finite.
    """

    def evaluate(weights: Floats) -> tuple[float, Floats, Floats]:
        pull = penalty * (weights - start)
        deviance, gradient, information = float(pull @ (weights - start)), -pull, np.diag(penalty)
        for block, y in blocks():
            scores = (weights @ block)[None]
            deviance += float(family.deviances(y, scores).sum())
            gradient = gradient + block @ family.residuals(y, scores)[0]
            rooted = block * np.sqrt(family.variances(scores)[0, 0])
            information = information + rooted @ rooted.T
        return deviance, gradient, information

    weights = start
    deviance, gradient, information = evaluate(weights)
    for _ in range(MAX_ITERATIONS):
        step = np.linalg.solve(information, gradient)
        if gradient @ step <= tolerance * deviance:
            return weights + step, information
        for _ in range(MAX_HALVINGS):
            trial = evaluate(weights + step)
            if trial[0] <= deviance:
                break
            step /= 2
        else:
            break
        weights, (deviance, gradient, information) = weights + step, trial
    return weights, information
