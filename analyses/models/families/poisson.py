"""A count or a skewed amount, whose mean is the exponential of the linear predictor."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kaiki import InputError, TerminalMessages, Translator

from ...numerics.arrays import Floats
from ..matrix.factors import inverse_root
from ..matrix.training_rows import TrainingRows
from ..responses import Rates, Response
from ..solvers.newton import Objective, Optimum, newton
from .family import Family, Solution
from .links import LOG, Link
from .shrinkable import Shrinkable

message = TerminalMessages(__file__)

# A last step that moves a linear predictor by this much leaves an error of half its square.
SMALL_MOVE = 0.02
TIGHT, LOOSE, ROUGH = 1e-10, 1e-5, 1e-2
# Relative to the information. It changes no estimate that exists, and stops one that would run to minus infinity.
RIDGE = 1e-10


@dataclass(frozen=True)
class Poisson(Family):
    """Uses Poisson's likelihood for the mean alone, so zeros and fractions are allowed.

    Gourieroux, Monfort and Trognon (1984), Econometrica 52.
    """

    trusts_variances = False

    @classmethod
    def for_response(cls, response: Response) -> Family:
        if response.logged or response.values.min() < 0:
            raise InputError(message("poisson_logged" if response.logged else "poisson_negative", column=response.name))
        return PoissonRate() if isinstance(response, Rates) else cls()

    @property
    def link(self) -> Link:
        return LOG

    def solve(self, training: TrainingRows) -> Solution:
        matrix, (start, rough) = training.matrix, self._start(training)
        # From a sample's fit, a loose tolerance is enough, unless the last step still moves a few rows far.
        for tolerance in (LOOSE, TIGHT) if training.is_long else (TIGHT,):
            optimum = self._descend(training, start, RIDGE, tolerance, rough)
            both = np.vstack([optimum.parameters, optimum.last_step]) @ training.basis.T
            linear, moves = np.split(matrix.matvec(both), 2)
            start, rough = optimum.parameters, None
            if np.abs(moves).max() < SMALL_MOVE:
                break
        # Leverage needs the information at the estimate itself, or a row with a term to itself would miss its 1.
        point = optimum.point if training.is_long else self._objective(training, start, RIDGE)(start)
        return Solution(
            method="maximum_likelihood",
            converged=optimum.converged,
            coefficients=both[:1],
            estimates=both[:1] @ matrix.to_raw.T,
            linear_predictor=linear,
            residuals=self.residuals(training.y, linear),
            inverse_root=training.basis @ inverse_root(point.information),
        )

    def refit(self, training: TrainingRows, like: Solution | None = None) -> Floats:
        start, rough = (training.parameters_for(like.coefficients), None) if like else self._start(training)
        return self._descend(training, start, RIDGE, LOOSE, rough).parameters @ training.basis.T

    def _start(self, training: TrainingRows) -> tuple[Floats, Floats | None]:
        """The first parameters, and roughly their information. In a long table, both come from samples."""
        if (guessed := training.guessed_parameters()) is not None:
            return guessed, None
        matrix, level = training.matrix, self.null_predictor(training.y)
        # The coordinates are orthonormal, so a constant mean needs no pass over the rows for its information.
        rough = np.exp(level) * np.eye(training.size)
        start = training.parameters_for(
            level * (np.zeros(matrix.size) if matrix.constant is None else matrix.constant)[None]
        )
        for sample in training.growing_samples():
            optimum = self._descend(sample, start, 1 / matrix.rows, ROUGH)
            start, rough = optimum.parameters, optimum.point.information * training.rows / sample.rows
        return start, rough

    def _descend(
        self, training: TrainingRows, start: Floats, ridge: float, tolerance: float, rough: Floats | None = None
    ) -> Optimum:
        return newton(self._objective(training, start, ridge), start, tolerance, rough_information=rough)

    def _objective(self, training: TrainingRows, centre: Floats, ridge: float) -> Objective:
        return Objective(training.total, self, ridge * training.y.mean() * np.eye(training.size), centre)

    def null_predictor(self, y: NDArray[Any]) -> float:
        return float(np.log(max(y.mean(), 1e-100)))

    def starting_predictor(self, y: NDArray[Any]) -> Floats:
        return np.asarray(np.log(np.maximum(0.9 * y + 0.1 * y.mean(), 1e-100))[None])

    def means(self, linear: Floats) -> Floats:
        return LOG.inverse(linear)

    def variances(self, linear: Floats) -> Floats:
        return self.means(linear)[None]

    def deviances(self, y: NDArray[Any], linear: Floats) -> Floats:
        return self.of_rows(y, linear)[0]

    def of_rows(self, y: NDArray[Any], linear: Floats) -> tuple[Floats, Floats, Floats]:
        means = self.means(linear)[0]
        return 2 * (y * (np.log(np.maximum(y, 1e-300)) - linear[0] - 1) + means), y - means, means


class PoissonRate(Shrinkable, Poisson):
    """Rates that are weighted by their exposure, which is the same as counts with its logarithm as an offset."""

    @property
    def name(self) -> str:
        return "poisson"

    def describe(self, t: Translator, **values: object) -> str:
        return t.beside(__file__)("rate", **values)
