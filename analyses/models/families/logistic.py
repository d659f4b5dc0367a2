"""Two or more classes, by maximum likelihood or, where that has no maximum, with a penalty."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kaiki import InputError, TerminalMessages, written_option

from ...numerics.arrays import Floats, Integers
from ...numerics.intervals import Z_95
from ..design import Design
from ..solvers.firth import Profile, fit_firth
from ..solvers.likelihood import Optimum, fit_newton, fit_ridge, probabilities, summarize
from ..solvers.rows import TrainingRows
from ..solvers.separation import fit_or_separate
from .family import Family, Fit, Link, Method

message = TerminalMessages(__file__)

MAX_COEFFICIENTS = 1000
MAX_CLASS_WORK = 3e10
# Rows times terms squared times the intervals to profile. At the limit, that takes about a quarter of a minute.
MAX_PROFILE_WORK = 1e9
# If crossing a coefficient's Wald interval moves no logit by this much, its profile gives nearly the same interval.
STRAIGHT_BELOW = 0.5
FOLD_TOLERANCE = 1e-4
STARTING_RIDGE = 0.3


@dataclass(frozen=True)
class Logistic(Family):
    classes: int = 2
    c: float = 1.0
    standardize: bool = True
    always_ridge: bool = False
    profile_intervals: bool = True
    """Whether a fit by Firth's method needs an interval for each coefficient, which costs far more than the fit."""
    has_dispersion = False

    @property
    def name(self) -> str:
        return "logistic" if self.classes == 2 else "multinomial"

    @property
    def link(self) -> Link:
        return "logit"

    def fit(self, design: Design) -> Fit:
        self._check_size(design)
        training = TrainingRows.of(design)
        optimum, separation = fit_or_separate(Optimum(training, self._start(training)))
        if not separation and not self.always_ridge:
            return self._finish("maximum_likelihood", optimum)
        wants_firth = self.classes == 2 and not self.always_ridge
        if wants_firth and (firth := self._firth(training, complete=optimum.splits)):
            return replace(firth, separation=separation)
        ridge = self._finish("ridge", fit_ridge(training, self.c, self.standardize))
        return replace(ridge, separation=separation, too_large_for_firth=wants_firth)

    def _start(self, training: TrainingRows) -> Floats:
        start: Floats = np.zeros((self.classes - 1, training.size))
        # A slight ridge keeps the start finite where a class or a level is missing from the sample.
        roots = np.full(training.design.size, STARTING_RIDGE)
        for sample in training.growing_samples():
            start = training.weights_for(fit_newton(Optimum(sample, start), 1.0, roots).coefficients)
        return start

    def most_columns(self, rows: int) -> int:
        if self.classes == 2:
            return MAX_COEFFICIENTS
        return min(MAX_COEFFICIENTS, int(np.sqrt(MAX_CLASS_WORK / rows))) // (self.classes - 1)

    def _check_size(self, design: Design) -> None:
        count, limit = ((self.classes - 1) * size for size in (design.size, self.most_columns(design.rows)))
        if count > limit:
            options = {name: written_option(name, ["..."]) for name in ("features", "positive")}
            sizes = {"classes": self.classes, "terms": design.size, "count": count, "rows": design.rows, "limit": limit}
            raise InputError(message("too_many_coefficients", **sizes, **options))

    def _finish(self, method: Method, optimum: Optimum) -> Fit:
        design, coefficients = optimum.training.design, optimum.coefficients
        log_likelihood, root = summarize(optimum)
        scores = design.scores(coefficients)
        return Fit(
            design=design,
            family=self,
            method=method,
            coefficients=coefficients,
            estimates=coefficients @ design.to_raw.T,
            scores=scores,
            residuals=self.residuals(design.frame.y, scores),
            inverse_root=root,
            log_likelihood=log_likelihood,
        )

    def _firth(self, training: TrainingRows, *, complete: bool) -> Fit | None:
        """None when it would take too long."""
        affordable = MAX_PROFILE_WORK / (training.design.rows * training.size**2)
        if not self.profile_intervals:
            return self._finish("firth", fit_firth(training)) if affordable >= 1 else None
        if complete and affordable < training.size:
            return None
        optimum = fit_firth(training)
        fit = self._finish("firth", optimum)
        columns = np.arange(training.size) if affordable >= training.size else _lopsided_columns(fit)
        if len(columns) > affordable:
            return None
        profile = Profile(optimum)
        return replace(fit, profiles={column: partial(profile.estimate, column) for column in columns.tolist()})

    def refit(self, training: TrainingRows, like: Fit | None = None) -> Floats:
        method = like.method if like else "ridge" if self.always_ridge else "maximum_likelihood"
        if method == "maximum_likelihood":
            start: Floats = np.zeros((self.classes - 1, training.size))
            # The start only saves iterations: there is one maximum.
            if like and training.size == training.design.size:
                start = training.weights_for(like.coefficients)
            optimum = fit_newton(Optimum(training, start), FOLD_TOLERANCE)
            if not optimum.settled:
                optimum = fit_newton(optimum, FOLD_TOLERANCE**2)
            if optimum.settled:
                return optimum.coefficients
        if self.classes == 2 and method != "ridge":
            return fit_firth(training, FOLD_TOLERANCE**2).coefficients
        return fit_ridge(training, self.c, self.standardize).coefficients

    def null_score(self, y: NDArray[Any]) -> float:
        return float(np.log(((y == 1).sum() + 0.5) / ((y == 0).sum() + 0.5)))

    def means(self, scores: Floats) -> Floats:
        return probabilities(scores)

    def residuals(self, y: NDArray[Any], scores: Floats) -> Floats:
        residuals: Floats = (y == np.arange(1, self.classes)[:, None]) - probabilities(scores)[1:]
        return residuals

    def variances(self, scores: Floats) -> Floats:
        return self._slopes(probabilities(scores))[-len(scores) :]

    def deviances(self, y: NDArray[Any], scores: Floats) -> Floats:
        deviances: Floats = -2 * np.log(probabilities(scores)[y, np.arange(len(y))])
        return deviances

    def outcomes(self, scores: Floats) -> Floats:
        return super().outcomes(scores) if self.classes == 2 else probabilities(scores)

    def _predict(self, scores: Floats) -> tuple[Floats, Floats]:
        chances = probabilities(scores)
        return chances[1:] if self.classes == 2 else chances, self._slopes(chances)

    def _slopes(self, chances: Floats) -> Floats:
        if self.classes == 2:
            return np.asarray((chances[0] * chances[1])[None, None])
        slopes: Floats = chances[:, None] * (np.eye(self.classes)[:, 1:, None] - chances[1:])
        return slopes


def _lopsided_columns(fit: Fit) -> Integers:
    """The columns in which the likelihood may be far from quadratic."""
    contrasts = fit.design.to_raw @ fit.inverse_root
    paths = Z_95 * (contrasts / np.linalg.norm(contrasts, axis=1, keepdims=True)) @ fit.inverse_root.T
    moves = np.max([np.abs(paths @ block).max(axis=1) for _, block in fit.design.matrices()], axis=0)
    return np.flatnonzero(moves >= STRAIGHT_BELOW)
