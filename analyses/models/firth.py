"""Firth's penalized logistic regression, which stays finite under separation, and its profile likelihood."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, expit, log_expit, ndtri

from .arrays import Floats, Integers
from .design import Design
from .likelihood import MAX_HALVINGS, NewtonFit

MAX_ITERATIONS = 500
MAX_BOUND_ROUNDS = 60
Z_95 = float(ndtri(0.975))


@dataclass(frozen=True)
class _Point:
    weights: Floats
    penalized: float
    log_likelihood: float
    information: Floats
    score: Floats
    curvature: Floats


def fit_firth(design: Design, events: Integers, start: Floats | None = None) -> NewtonFit:
    first = None if start is None else _evaluate(design, events, start[0])
    first = first or _evaluate(design, events, np.zeros(len(design.terms)))
    if first is None:
        raise np.linalg.LinAlgError("The design has redundant terms.")
    best = _climb(design, events, first, tolerance=1e-14)
    return NewtonFit(best.weights[None], best.log_likelihood, best.information)


class Profile:
    """The penalized likelihood as a function of one coefficient, with the others refitted."""

    def __init__(self, design: Design, events: Integers, fit: NewtonFit) -> None:
        best = _evaluate(design, events, fit.coefficients[0])
        assert best is not None
        self.design, self.events, self.best = design, events, best

    def interval(self, term: int) -> tuple[float, float]:
        return self._bound(self.design.to_raw[term], -1), self._bound(self.design.to_raw[term], 1)

    def p_value(self, term: int) -> float:
        point = self._held_at(self.design.to_raw[term], 0.0, self.best)
        return float(chdtrc(1, max(2 * (self.best.penalized - point.penalized), 0.0)))

    def _bound(self, contrast: Floats, side: int) -> float:
        estimate = float(contrast @ self.best.weights)
        distance = Z_95 * float(np.sqrt(contrast @ np.linalg.solve(self.best.information, contrast)))
        inside, outside, point = 0.0, np.inf, self.best
        for _ in range(MAX_BOUND_ROUNDS):
            point = self._held_at(contrast, estimate + side * distance, point)
            root = float(np.sqrt(max(2 * (self.best.penalized - point.penalized), 1e-12)))
            inside, outside = (distance, outside) if root < Z_95 else (inside, distance)
            direction = np.linalg.solve(point.curvature, contrast)
            slope = -side * float(direction @ point.score / (direction @ contrast)) / root
            proposal = min(distance + (Z_95 - root) / slope, 3 * distance) if slope > 0 else 2 * distance
            distance = proposal if inside <= proposal <= outside else (inside + min(outside, 3 * distance)) / 2
            if abs(root - Z_95) < 1e-3:
                break
        return estimate + side * distance

    def _held_at(self, contrast: Floats, value: float, near: _Point) -> _Point:
        gap = value - contrast @ near.weights
        direction = np.linalg.solve(near.curvature, contrast)
        start = _evaluate(self.design, self.events, near.weights + direction * gap / (direction @ contrast))
        # The quadratic guess can land where every probability is 0 or 1; the smallest coefficients cannot.
        if start is None or start.penalized < near.penalized - 10:
            plain = _evaluate(self.design, self.events, contrast * value / (contrast @ contrast))
            start = max(filter(None, (start, plain)), key=lambda point: point.penalized, default=None)
        if start is None:
            return self._held_at(contrast, value, self._held_at(contrast, value - gap / 2, near))
        return _climb(self.design, self.events, start, tolerance=1e-8, fixed=contrast)


def _climb(design: Design, events: Integers, point: _Point, tolerance: float, fixed: Floats | None = None) -> _Point:
    for _ in range(MAX_ITERATIONS):
        step = np.linalg.solve(point.curvature, point.score)
        if fixed is not None:
            direction = np.linalg.solve(point.curvature, fixed)
            step -= direction * (fixed @ step) / (fixed @ direction)
        if point.score @ step < tolerance:
            break
        for _ in range(MAX_HALVINGS):
            trial = _evaluate(design, events, point.weights + step)
            if trial and trial.penalized >= point.penalized - 1e-13 * (1 + abs(point.penalized)):
                point = trial
                break
            step /= 2
        else:
            break
    return point


def _evaluate(design: Design, events: Integers, weights: Floats) -> _Point | None:
    """None where the information is singular, so that the penalized likelihood is zero."""
    value, information = 0.0, np.zeros((len(weights),) * 2)
    for rows, block in design.blocks():
        logits = block @ weights
        value += float(log_expit(np.where(events[rows], logits, -logits)).sum())
        information += (block.T * (expit(logits) * expit(-logits))) @ block
    try:
        root = np.linalg.cholesky(information)
    except np.linalg.LinAlgError:
        return None
    if np.diag(root).min() < 1e-7 * max(np.diag(root).max(), 1e-10):
        return None
    whiten = np.linalg.inv(root).T
    score, curvature = np.zeros(len(weights)), information.copy()
    for rows, block in design.blocks():
        logits = block @ weights
        chance = expit(logits)
        variance, basis = chance * expit(-logits), block @ whiten
        leverage = variance * np.einsum("ij,ij->i", basis, basis)
        score += (events[rows] - chance + leverage * (0.5 - chance)) @ block
        curvature += (block.T * (variance * leverage)) @ block
    return _Point(weights, value + float(np.log(np.diag(root)).sum()), value, information, score, curvature)
