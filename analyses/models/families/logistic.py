"""Two or more classes, by maximum likelihood or, where that has no maximum, with a penalty."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kaiki import InputError, TerminalMessages, written_option

from ...numerics.arrays import Floats, Integers, weighted
from ...numerics.intervals import Z_95
from ...numerics.limits import LIMITS
from ..matrix.factors import inverse_root
from ..matrix.model_matrix import ModelMatrix
from ..matrix.training_rows import Batch, TrainingRows
from ..responses import Response
from ..solvers.firth import Profile, fit_firth
from ..solvers.logits import Logits, fit_logits, fit_ridge, ridge_penalty
from ..solvers.newton import Objective, Point
from ..solvers.separation import fit_or_separate, separations_alone
from .family import Family, Method, Solution
from .links import LOGIT, Link, softmax

message = TerminalMessages(__file__)

MAX_COEFFICIENTS = 1000
# If crossing a coefficient's Wald interval moves no logit by this much, its profile gives nearly the same interval.
STRAIGHT_BELOW = 0.5
START_TOLERANCE, FOLD_TOLERANCE, FIRTH_FOLD_TOLERANCE = 1e-4, 1e-7, 1e-8
STARTING_RIDGE = 0.3
# A maximum that takes more steps lies so far out that the penalized fit predicts better.
FOLD_ITERATIONS = 20


@dataclass(frozen=True)
class Logistic(Family):
    """Fits each later class's log odds against the first. `c` and `standardize` set scikit-learn's ridge penalty."""

    classes: int = 2
    c: float = 1.0
    standardize: bool = True
    always_ridge: bool = False
    profile_intervals: bool = False
    """Whether a fit by Firth's method needs an interval for each coefficient, which costs far more than the fit."""
    has_dispersion = False

    @classmethod
    def for_response(cls, response: Response) -> Family:
        return cls(len(response.classes))

    @property
    def name(self) -> str:
        return "logistic" if self.classes == 2 else "multinomial"

    @property
    def link(self) -> Link:
        return LOGIT

    def solve(self, training: TrainingRows) -> Solution:
        self._check_size(training.matrix)
        logits, separation = fit_or_separate(training, self, self._start(training))
        optimum = logits.optimum
        if not separation and not self.always_ridge:
            # A long table's last step moves the standard errors by about a part in ten thousand.
            point = optimum.point._replace(deviance=optimum.deviance) if training.is_long else None
            return self._solution("maximum_likelihood", logits.training, optimum.parameters, optimum.converged, point)
        wants_firth = self.classes == 2 and not self.always_ridge
        if wants_firth and (firth := self._firth(training, complete=logits.splits)):
            return replace(firth, separation=separation)
        ridge = self._ridge(training)
        point = Objective(ridge.training.total, self)(ridge.optimum.parameters)
        penalty = ridge_penalty(ridge.training, self._ridge_roots(training), self.classes - 1)
        point = point._replace(information=point.information + penalty)
        solution = self._solution("ridge", ridge.training, ridge.optimum.parameters, ridge.optimum.converged, point)
        return replace(solution, separation=separation, too_large_for_firth=wants_firth)

    def refit(self, training: TrainingRows, like: Solution | None = None) -> Floats:
        method = like.method if like else "ridge" if self.always_ridge else "maximum_likelihood"
        if method == "maximum_likelihood" and not self._is_split_by_a_column(training):
            start: Floats = np.zeros((self.classes - 1, training.size))
            # The start only saves iterations: there is one maximum.
            if like and training.size == training.matrix.size:
                start = training.parameters_for(like.coefficients)
            elif (guessed := training.guessed_parameters()) is not None:
                start = guessed
            for tolerance in (FOLD_TOLERANCE, FOLD_TOLERANCE / 1e4):
                logits = fit_logits(training, self, start, tolerance, iterations=FOLD_ITERATIONS)
                if logits.optimum.settled:
                    return logits.coefficients
                if not logits.optimum.converged:
                    break
                start = training.parameters_for(logits.coefficients)
        if self.classes == 2 and method != "ridge":
            return fit_firth(training, FIRTH_FOLD_TOLERANCE)[0] @ training.basis.T
        return self._ridge(training).coefficients

    def most_columns(self, rows: int) -> int:
        if self.classes == 2:
            return MAX_COEFFICIENTS
        return min(MAX_COEFFICIENTS, int(np.sqrt(LIMITS.class_work / rows))) // (self.classes - 1)

    def null_predictor(self, y: NDArray[Any]) -> float:
        return float(np.log(((y == 1).sum() + 0.5) / ((y == 0).sum() + 0.5)))

    def means(self, linear: Floats) -> Floats:
        return softmax(linear)[0]

    def residuals(self, y: NDArray[Any], linear: Floats) -> Floats:
        return np.asarray((y == np.arange(1, self.classes)[:, None]) - self.means(linear)[1:])

    def variances(self, linear: Floats) -> Floats:
        chances = self.means(linear)
        return np.asarray(chances[0] * chances[1])[None, None] if self.classes == 2 else LOGIT.derivative(chances)[1:]

    def deviances(self, y: NDArray[Any], linear: Floats) -> Floats:
        return np.asarray(-2 * np.log(self.means(linear)[y, np.arange(len(y))]))

    def derivatives(self, batch: Batch, parameters: Floats, with_information: bool) -> Point:
        (block, codes, weights), (outputs, size) = batch, parameters.shape
        chances, shifted, totals = softmax(block.matvec(parameters))
        observed = codes == np.arange(outputs + 1, dtype=codes.dtype)[:, None]
        deviance = 2 * float(weighted(np.log(totals), weights).sum() - weighted(shifted * observed, weights).sum())
        information = np.zeros((outputs * size,) * 2)
        if outputs > 1 and with_information:
            roots = weighted(chances[1:, None], None if weights is None else np.sqrt(weights))
            rooted = (roots * block.matrix).reshape(outputs * size, len(codes))
            information -= rooted @ rooted.T
        for output, chance in enumerate(chances[1:] if with_information else ()):
            own = slice(output * size, (output + 1) * size)
            information[own, own] = block.gram(np.sqrt(weighted(chance * (1 - chance), weights)))
        return Point(deviance, block.rmatvec(weighted(observed[1:] - chances[1:], weights)).ravel(), information)

    def _is_split_by_a_column(self, training: TrainingRows) -> bool:
        return training.chosen is None and any(separations_alone(training, self.classes).values())

    def _start(self, training: TrainingRows) -> Floats:
        if (guessed := training.guessed_parameters()) is not None:
            return guessed
        start: Floats = np.zeros((self.classes - 1, training.size))
        # A slight ridge keeps the start finite where a class or a level is missing from the sample.
        roots = np.full(training.matrix.size, STARTING_RIDGE)
        for sample in training.growing_samples():
            start = training.parameters_for(fit_logits(sample, self, start, START_TOLERANCE, roots).coefficients)
        return start

    def _check_size(self, matrix: ModelMatrix) -> None:
        count, limit = ((self.classes - 1) * size for size in (matrix.size, self.most_columns(matrix.rows)))
        if count > limit:
            options = {name: written_option(name, ["..."]) for name in ("features", "positive")}
            sizes = {"classes": self.classes, "terms": matrix.size, "count": count, "rows": matrix.rows, "limit": limit}
            raise InputError(message("too_many_coefficients", **sizes, **options))

    def _solution(
        self, method: Method, training: TrainingRows, parameters: Floats, converged: bool, point: Point | None = None
    ) -> Solution:
        matrix, coefficients = training.matrix, parameters @ training.basis.T
        point = point or Objective(training.total, self)(parameters)
        linear = matrix.matvec(coefficients)
        return Solution(
            method=method,
            converged=converged,
            coefficients=coefficients,
            estimates=coefficients @ matrix.to_raw.T,
            linear_predictor=linear,
            residuals=self.residuals(training.y, linear),
            inverse_root=np.kron(np.eye(len(parameters)), training.basis) @ inverse_root(point.information),
            log_likelihood=-point.deviance / 2,
        )

    def _ridge_roots(self, training: TrainingRows) -> Floats:
        sizes = training.deviations() if self.standardize else 1 / training.matrix.scale
        return np.asarray(training.matrix.is_slope * sizes / np.sqrt(self.c))

    def _ridge(self, training: TrainingRows) -> Logits:
        return fit_ridge(training, self, self.classes - 1, self._ridge_roots(training))

    def _firth(self, training: TrainingRows, *, complete: bool) -> Solution | None:
        """None when it would take too long."""
        affordable = LIMITS.profile_work / (training.rows * training.size**2)
        if affordable < (training.size if complete and self.profile_intervals else 1):
            return None
        parameters, converged = fit_firth(training)
        solution = self._solution("firth", training, parameters, converged)
        if not self.profile_intervals:
            return solution
        has_time = affordable >= training.size
        columns = np.arange(training.size) if has_time else _lopsided_columns(training.matrix, solution.inverse_root)
        if len(columns) > affordable:
            return None
        profile = Profile(training, parameters)
        return replace(solution, profiles={column: partial(profile.estimate, column) for column in columns.tolist()})


def _lopsided_columns(matrix: ModelMatrix, root: Floats) -> Integers:
    """The columns in which the likelihood may be far from quadratic."""
    contrasts = matrix.to_raw @ root
    paths = Z_95 * (contrasts / np.linalg.norm(contrasts, axis=1, keepdims=True)) @ root.T
    moves = np.max([np.abs(paths @ block).max(axis=1) for _, block in matrix.arrays()], axis=0)
    return np.flatnonzero(moves >= STRAIGHT_BELOW)
