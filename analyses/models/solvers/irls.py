"""Iteratively reweighted least squares, for any family with a single linear predictor."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ...numerics.arrays import Floats
from .rows import Batch

MAX_ITERATIONS = 60
MAX_HALVINGS = 30
Total = Callable[[Callable[[Iterable[Batch]], Sequence[Any]]], Sequence[Any]]
"""Applies a function to the batches of rows, and adds up its results, as `TrainingRows.total` does."""


class Likelihood(Protocol):
    def residuals(self, y: NDArray[Any], scores: Floats) -> Floats: ...
    def variances(self, scores: Floats) -> Floats: ...
    def deviances(self, y: NDArray[Any], scores: Floats) -> Floats: ...


class Solution(NamedTuple):
    weights: Floats
    information: Floats
    """From before the last step."""
    last_step: Floats


def fit_irls(
    total: Total, family: Likelihood, start: Floats, penalty: Floats, tolerance: float, rough: Floats | None = None
) -> Solution:
    """It stops once a step promises less than `tolerance` of the deviance.

    `penalty` is a ridge on each weight's distance from the start. It keeps a level whose counts are all zero finite.
    `rough` is an estimate of the information, which halves the work of the first step.
    """

    def evaluate(weights: Floats, known: Floats | None = None) -> tuple[float, Floats, Floats]:
        def sums(batches: Iterable[Batch]) -> tuple[float, Floats, Floats]:
            deviance, gradient, information = 0.0, np.zeros(len(weights)), np.zeros((len(weights),) * 2)
            for block, y in batches:
                scores = block.scores(weights)[None]
                deviance += float(family.deviances(y, scores).sum())
                gradient += block.sums(family.residuals(y, scores)[0])
                if known is None:
                    information += block.products(np.sqrt(family.variances(scores)[0, 0]))
            return deviance, gradient, information

        (deviance, gradient, information), pull = total(sums), penalty * (weights - start)
        information = information + np.diag(penalty) if known is None else known
        return deviance + float(pull @ (weights - start)), gradient - pull, information

    weights = start
    deviance, gradient, information = evaluate(weights, rough)
    for _ in range(MAX_ITERATIONS):
        step = np.linalg.solve(information, gradient)
        if gradient @ step <= tolerance * deviance and information is not rough:
            return Solution(weights + step, information, step)
        for _ in range(MAX_HALVINGS):
            trial = evaluate(weights + step)
            if trial[0] <= deviance:
                break
            step /= 2
        else:
            break
        weights, (deviance, gradient, information) = weights + step, trial
    return Solution(weights, evaluate(weights)[2] if information is rough else information, np.zeros(len(weights)))
