"""A count or a skewed amount, whose mean is the exponential of the score. Zeros and fractions are allowed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from ...numerics.arrays import Floats
from ..design import Design
from ..solvers.factors import inverse_root
from ..solvers.irls import Solution, fit_irls
from ..solvers.rows import TrainingRows
from .family import Family, Fit, Link

SCORE_LIMIT = 300
# A last step that moves a score by this much leaves an error of half its square.
SMALL_MOVE = 0.02
TIGHT, LOOSE, ROUGH = 1e-10, 1e-5, 1e-2
# Relative to the information. It changes no estimate that exists, and stops one that would run to minus infinity.
RIDGE = 1e-10


@dataclass(frozen=True)
class Poisson(Family):
    trusts_variances = False

    @property
    def name(self) -> str:
        return "poisson"

    @property
    def link(self) -> Link:
        return "log"

    def fit(self, design: Design) -> Fit:
        training = TrainingRows.of(design)
        start, rough = self._start(training)
        # From a sample's fit, a loose tolerance is enough, unless the last step still moves a few rows far.
        for tolerance in (LOOSE, TIGHT) if training.is_long else (TIGHT,):
            solution = self._solve(training, tolerance, start, rough)
            both = np.array([solution.weights, solution.last_step]) @ training.basis.T
            scores, moves = np.split(design.scores(both), 2)
            start, rough = solution.weights, None
            if np.abs(moves).max() < SMALL_MOVE:
                break
        coefficients, scores = both[:1], scores.copy()
        return Fit(
            design=design,
            family=self,
            method="maximum_likelihood",
            coefficients=coefficients,
            estimates=coefficients @ design.to_raw.T,
            scores=scores,
            residuals=self.residuals(design.frame.y, scores),
            inverse_root=training.basis @ inverse_root(solution.information),
        )

    def refit(self, training: TrainingRows, like: Fit | None = None) -> Floats:
        start, rough = (training.weights_for(like.coefficients)[0], None) if like else self._start(training)
        return (training.basis @ self._solve(training, LOOSE, start, rough).weights)[None]

    def _start(self, training: TrainingRows) -> tuple[Floats, Floats | None]:
        """The first weights and, if samples gave them, the information that the last sample suggests for all rows."""
        design, rough = training.design, None
        constant = np.zeros(design.size) if design.constant is None else design.constant
        start = training.weights_for(constant * self.null_score(design.frame.y))
        one_row = np.full(training.size, design.frame.y.mean() / design.rows)
        for sample in training.growing_samples():
            start, information, _ = fit_irls(sample.total, self, start, one_row, ROUGH)
            rough = information * training.rows / sample.rows
        return start, rough

    def _solve(self, training: TrainingRows, tolerance: float, start: Floats, rough: Floats | None) -> Solution:
        ridge = np.full(training.size, RIDGE * training.design.frame.y.mean())
        return fit_irls(training.total, self, start, ridge, tolerance, rough)

    def null_score(self, y: NDArray[Any]) -> float:
        return float(np.log(max(y.mean(), 1e-100)))

    def means(self, scores: Floats) -> Floats:
        return np.exp(np.clip(scores, -SCORE_LIMIT, SCORE_LIMIT))

    def residuals(self, y: NDArray[Any], scores: Floats) -> Floats:
        return np.asarray(y - self.means(scores))

    def variances(self, scores: Floats) -> Floats:
        return self.means(scores)[None]

    def deviances(self, y: NDArray[Any], scores: Floats) -> Floats:
        deviances: Floats = 2 * (xlogy(y, y) - y * scores[0] - y + self.means(scores)[0])
        return deviances
