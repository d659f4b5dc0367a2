"""Families with one linear predictor, whose likelihood has no maximum where some kind of row has no events."""

from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import Floats
from ..matrix.factors import inverse_root
from ..matrix.training_rows import TrainingRows
from ..solvers.logits import SMALL_MOVE
from ..solvers.newton import Objective, Optimum, newton
from .family import Family, Method, Solution

TIGHT, LOOSE, ROUGH = 1e-9, 1e-6, 1e-4
# Of a normal prior, for a level or for one standard deviation of a number. Gelman et al. (2008) take the same scale.
PRIOR_DEVIATION = 2.5


@dataclass(frozen=True)
class Shrinkable(Family):
    """Fits by maximum likelihood or, if a coefficient would run off to infinity, with a weak ridge.

    Without it, a small group that happens to have no events would get a prediction of zero with no uncertainty.
    """

    def solve(self, training: TrainingRows) -> Solution:
        method, objective, optimum = self._maximize(training, None, TIGHT)
        point = optimum.point if training.is_long else objective(optimum.parameters)
        matrix, size, root = training.matrix, training.size, inverse_root(point.information)
        coefficients, cuts = optimum.parameters[:, :size] @ training.basis.T, optimum.parameters[0, size:]
        linear = matrix.matvec(coefficients)
        return Solution(
            method=method,
            converged=optimum.converged,
            coefficients=coefficients,
            estimates=coefficients @ matrix.to_raw.T,
            linear_predictor=linear,
            residuals=self.with_cuts(cuts).residuals(training.y, linear),
            inverse_root=training.basis @ root[:size],
            cut_root=root[size:] if len(cuts) else None,
            cuts=cuts,
        )

    def refit(self, training: TrainingRows, like: Solution | None = None) -> Floats:
        # A fold of a long table lies so near the whole fit that one step is enough.
        parameters = self._maximize(training, like, ROUGH if like and training.is_long else LOOSE)[2].parameters
        return parameters[:, : training.size] @ training.basis.T

    def _maximize(
        self, training: TrainingRows, like: Solution | None, tolerance: float
    ) -> tuple[Method, Objective, Optimum]:
        matrix, size = training.matrix, training.size
        constant = np.zeros(matrix.size) if matrix.constant is None else matrix.constant
        coefficients = like.coefficients if like else self.null_predictor(training.y) * constant[None]
        start = np.append(training.parameters_for(coefficients), self.cuts)[None]

        for sample in [] if like else training.growing_samples():
            # A slight ridge keeps the start finite where a level is missing from the sample.
            ridge = np.eye(start.size) / matrix.rows
            start = newton(Objective(sample.total, self, ridge, start), start, ROUGH).parameters

        def is_small(step: Floats) -> bool:
            return bool(np.abs(training.basis @ step[0, :size]) @ matrix.reach < SMALL_MOVE)

        objective = Objective(training.total, self)
        if (optimum := newton(objective, start, tolerance, is_small=is_small)).settled:
            return "maximum_likelihood", objective, optimum
        is_level = np.array([heading.level is not None for heading in matrix.headings])
        roots = matrix.is_slope * np.where(is_level, 1 / matrix.scale, 1) / PRIOR_DEVIATION
        scaled = roots[:, None] * training.basis
        objective = Objective(training.total, self, np.pad(scaled.T @ scaled, (0, len(self.cuts))))
        return "ridge", objective, newton(objective, start, tolerance)
