"""Logistic regression for any number of classes by Newton's method, with or without a ridge penalty.

Coefficients are a matrix with one row for each class after the first, on the design's scale.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Integers
from .design import Design

MAX_ITERATIONS = 100
MAX_HALVINGS = 40
CONVERGED_BELOW = 1e-10


@dataclass(frozen=True)
class NewtonFit:
    coefficients: Floats
    log_likelihood: float
    information: Floats
    settled: bool = True
    """False when the likelihood stopped rising while the coefficients were still on the move, as under separation."""


def log_probabilities(logits: Floats) -> Floats:
    """From the logits of the later classes to the log-probabilities of all, one row for each class."""
    full = np.vstack([np.zeros(logits.shape[1]), logits])
    full -= full.max(axis=0)
    full -= np.log(np.exp(full).sum(axis=0))
    return full


def predict_logits(design: Design, coefficients: Floats) -> Floats:
    return np.ascontiguousarray(design.predict(coefficients.T).T)


def ridge_penalty(design: Design, classes: int, c: float, standardize: bool) -> Floats:
    """scikit-learn's penalty, which treats all classes alike, rewritten for coefficients against the first class."""
    deviations = np.array([term.deviation if standardize else term.column is not None for term in design.terms])
    between = np.eye(classes - 1) - (1 / classes if classes > 2 else 0)
    return np.kron(between, np.diag((deviations / design.scale) ** 2 / c))


def fit_newton(
    design: Design, codes: Integers, classes: int, penalty: Floats | None = None, start: Floats | None = None
) -> NewtonFit:
    shape = (classes - 1, len(design.terms))
    penalty = np.zeros((shape[0] * shape[1],) * 2) if penalty is None else penalty
    weights = np.zeros(len(penalty)) if start is None else start.ravel()
    reach = np.tile((np.array([term.reach for term in design.terms]) + np.abs(design.centre)) / design.scale, shape[0])
    value, score, information = _derivatives(design, codes, weights.reshape(shape))
    settled = False
    for _ in range(MAX_ITERATIONS):
        gradient = score - penalty @ weights
        try:
            step = np.linalg.solve(information + penalty, gradient)
        except np.linalg.LinAlgError:
            break
        is_last = abs(gradient @ step) < CONVERGED_BELOW
        objective = value - weights @ penalty @ weights / 2
        for _ in range(MAX_HALVINGS):
            trial = weights + step
            derivatives = _derivatives(design, codes, trial.reshape(shape))
            if derivatives[0] - trial @ penalty @ trial / 2 >= objective - 1e-12 * (1 + abs(objective)):
                break
            step /= 2
            is_last = False
        else:
            break
        weights, (value, score, information) = trial, derivatives
        if is_last:
            # Under separation each step still moves some row's logit by about one, however flat the likelihood.
            settled = bool(np.abs(step) @ reach < 0.1)
            break
    return NewtonFit(weights.reshape(shape), value, information, settled)


def _derivatives(design: Design, codes: Integers, coefficients: Floats) -> tuple[float, Floats, Floats]:
    others, size = coefficients.shape
    value, score, information = 0.0, np.zeros((others, size)), np.zeros((others, size, others, size))
    for rows, block in design.blocks():
        logs = log_probabilities(coefficients @ block.T)
        observed = codes[rows] == np.arange(others + 1)[:, None]
        value += float((logs * observed).sum())
        chances = np.exp(logs[1:])
        score += (observed[1:] - chances) @ block
        for first in range(others):
            for second in range(first + 1):
                weight = chances[first] * ((first == second) - chances[second])
                part = (block.T * weight) @ block
                information[first, :, second] += part
                if first != second:
                    information[second, :, first] += part
    return value, score.ravel(), information.reshape(others * size, -1)
