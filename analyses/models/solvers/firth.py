"""Firth's penalized logistic regression, which stays finite under separation, and its profile likelihood.

Firth (1993), Biometrika 80; Heinze and Schemper (2002), Statistics in Medicine 21.
"""

import numpy as np
from msgspec import Struct
from scipy.special import chdtrc

from ...numerics.arrays import Floats, weighted
from ...numerics.intervals import Z_95, Estimate
from ..matrix.training_rows import TrainingRows
from .newton import MAX_HALVINGS

MAX_ITERATIONS = 500
MAX_BOUND_ROUNDS = 60
SECANTS_KEPT = 8
CONVERGED = 1e-4


class _Point(Struct, frozen=True):
    parameters: Floats
    penalized: float
    score: Floats
    inverse_curvature: Floats
    """Roughly: the exact curvature of the penalty costs a further factor of the number of terms."""


def fit_firth(training: TrainingRows, tolerance: float = 1e-14) -> tuple[Floats, bool]:
    """The parameters that maximize the penalized likelihood, and whether the climb converged."""
    start = _evaluate(training, np.zeros(training.size))
    assert start is not None, "The coordinates are orthonormal."
    top = _climb(training, start, tolerance)
    return top.parameters[None], bool(top.score @ top.inverse_curvature @ top.score < CONVERGED)


class Profile:
    """The penalized likelihood as a function of one coefficient, with the others refitted."""

    def __init__(self, training: TrainingRows, parameters: Floats) -> None:
        best = _evaluate(training, parameters[0])
        assert best is not None
        self.training, self.best = training, best
        self.contrasts = training.matrix.to_raw @ training.basis

    def estimate(self, column: int) -> Estimate:
        """The coefficient with its profile-likelihood interval and p-value. Its standard error is not known here."""
        contrast = self.contrasts[column]
        at_zero = self._held_at(contrast, 0.0, self.best)
        p_value = float(chdtrc(1, max(2 * (self.best.penalized - at_zero.penalized), 0.0)))
        low, high = self._bound(contrast, -1), self._bound(contrast, 1)
        return Estimate(float(contrast @ self.best.parameters), np.nan, low, high, p_value)

    def _bound(self, contrast: Floats, side: int) -> float:
        """Newton's method on the signed root of the deviance, kept inside a bracket."""
        estimate = float(contrast @ self.best.parameters)
        distance = Z_95 * float(np.sqrt(contrast @ self.best.inverse_curvature @ contrast))
        inside, outside, point = 0.0, np.inf, self.best
        for _ in range(MAX_BOUND_ROUNDS):
            point = self._held_at(contrast, estimate + side * distance, point)
            root = float(np.sqrt(max(2 * (self.best.penalized - point.penalized), 1e-12)))
            inside, outside = (distance, outside) if root < Z_95 else (inside, distance)
            direction = point.inverse_curvature @ contrast
            slope = -side * float(direction @ point.score / (direction @ contrast)) / root
            proposal = min(distance + (Z_95 - root) / slope, 3 * distance) if slope > 0 else 2 * distance
            if not inside <= proposal <= outside:
                proposal = (inside + min(outside, 3 * distance)) / 2
            distance, change = proposal, abs(proposal / distance - 1)
            if change < 1e-5 or (change < 5e-3 and abs(root - Z_95) < 5e-3):
                break
        return estimate + side * distance

    def _held_at(self, contrast: Floats, value: float, near: _Point) -> _Point:
        gap = value - float(contrast @ near.parameters)
        direction = near.inverse_curvature @ contrast
        start = _evaluate(self.training, near.parameters + direction * gap / (direction @ contrast))
        # The quadratic guess can land where every probability is 0 or 1; the smallest parameters cannot.
        if start is None or start.penalized < near.penalized - 10:
            plain = _evaluate(self.training, contrast * value / (contrast @ contrast))
            start = max(filter(None, (start, plain)), key=lambda point: point.penalized, default=None)
        if start is None:
            return self._held_at(contrast, value, self._held_at(contrast, value - gap / 2, near))
        return _climb(self.training, start, tolerance=1e-5, fixed=contrast)


def _climb(training: TrainingRows, point: _Point, tolerance: float, fixed: Floats | None = None) -> _Point:
    """Limited-memory BFGS on top of each point's rough curvature, leaving `fixed @ parameters` as it is."""
    secants: list[tuple[Floats, Floats]] = []
    for _ in range(MAX_ITERATIONS):
        step = _step(point, secants, fixed)
        if (promise := point.score @ step) < tolerance:
            break
        for _ in range(MAX_HALVINGS):
            trial = _evaluate(training, point.parameters + step)
            if trial and trial.penalized >= point.penalized - 1e-13 * (1 + abs(point.penalized)):
                break
            step /= 2
        else:
            break
        change = point.score - trial.score
        # Far from the top the curvature changes too fast for earlier steps to tell anything about it.
        secants = [*secants[1 - SECANTS_KEPT :], (step, change)] if promise < 1 and step @ change > 0 else []
        point = trial
    return point


def _step(point: _Point, secants: list[tuple[Floats, Floats]], fixed: Floats | None) -> Floats:
    rest, amounts = point.score, []
    for moved, change in reversed(secants):
        amounts.append(moved @ rest / (moved @ change))
        rest = rest - amounts[-1] * change
    step = point.inverse_curvature @ rest
    if fixed is not None:
        direction = point.inverse_curvature @ fixed
        step -= direction * (fixed @ step) / (fixed @ direction)
    for (moved, change), amount in zip(secants, reversed(amounts), strict=True):
        step += moved * (amount - change @ step / (moved @ change))
    return step


def _evaluate(training: TrainingRows, parameters: Floats) -> _Point | None:
    """None where the information is singular, so that the penalized likelihood is zero."""
    value, information = 0.0, np.zeros((training.size,) * 2)
    moments = []
    for batch in training.batches():
        logits = batch.block.matvec(parameters)
        odds = np.exp(-np.minimum(np.abs(logits), 200))
        value += float(
            weighted(np.minimum(np.where(batch.y, logits, -logits), 0) - np.log1p(odds), batch.weights).sum()
        )
        chance, variance = np.where(logits > 0, 1, odds) / (1 + odds), odds / (1 + odds) ** 2
        information += batch.block.gram(np.sqrt(weighted(variance, batch.weights)))
        moments.append((chance, variance))
    try:
        root = np.linalg.cholesky(information)
    except np.linalg.LinAlgError:
        return None
    if (root.diagonal() < 1e-7 * root.diagonal().max(initial=1e-10)).any():
        return None
    whiten, score, curvature = np.linalg.inv(root), np.zeros(training.size), np.eye(training.size)
    for (block, events, weights), (chance, variance) in zip(training.batches(), moments, strict=True):
        white = whiten @ block.matrix
        leverage = variance * np.einsum("ij,ij->j", white, white)
        score += block.rmatvec(weighted(events - chance + leverage * (0.5 - chance), weights))
        white *= np.sqrt(weighted(variance * leverage, weights))
        curvature += white @ white.T
    penalized = value + float(np.log(root.diagonal()).sum())
    return _Point(parameters, penalized, score, whiten.T @ np.linalg.solve(curvature, whiten))
