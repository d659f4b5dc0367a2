"""Logistic regression for any number of classes by Newton's method, with or without a ridge penalty.

Weights are a matrix with one row for each class after the first, in the training rows' coordinates.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...numerics.arrays import Floats
from .factors import inverse_root
from .rows import Batch, TrainingRows

MAX_ITERATIONS = 200
MAX_HALVINGS = 40
TIGHT = 1e-10
# A step that promises this little for each row moves the standard errors by about a part in ten thousand.
NEGLIGIBLE_PER_ROW = 1e-10
# A Newton step that moves no logit by as much as one proves that the likelihood has a finite maximum.
SMALL_MOVE = 0.1
# Near a maximum the steps shrink quadratically. Under separation they stay as long, however flat the likelihood.
PATIENCE = 3
RESCALE_ABOVE = 1e6


@dataclass(frozen=True)
class Optimum:
    training: TrainingRows
    weights: Floats
    settled: bool = True
    """False when the likelihood stopped rising while the weights were still on the move."""
    splits: bool = False
    """True when these weights put every row in its own class, which proves complete separation."""
    ridge_roots: Floats | None = None
    summit: tuple[float, Floats] | None = None
    """The log-likelihood and the information, where the climb has found them already."""

    @property
    def coefficients(self) -> Floats:
        """On the design's scale."""
        return self.weights @ self.training.basis.T


def probabilities(logits: Floats) -> Floats:
    """From the logits of the later classes to the probabilities of all, one row for each class."""
    return _softmax(logits)[0]


def _softmax(logits: Floats) -> tuple[Floats, Floats, Floats]:
    """The probabilities; and the logits less their largest, and the sums of their exponentials."""
    shifted = np.zeros((len(logits) + 1, logits.shape[1]))
    shifted[1:] = logits
    shifted -= shifted.max(axis=0)
    # Far below this, products underflow and the processor slows down.
    chances = np.exp(np.maximum(shifted, -200))
    totals = chances.sum(axis=0)
    chances /= totals
    return chances, shifted, totals


def fit_ridge(training: TrainingRows, c: float, standardize: bool) -> Optimum:
    """With scikit-learn's penalty, which treats all classes alike, rewritten for weights against the first class."""
    design = training.design
    roots = design.is_slope * (training.deviations() if standardize else 1 / design.scale) / np.sqrt(c)
    usable = training.basis.any(axis=1)
    basis = np.zeros_like(training.basis)
    stacked = np.vstack([np.linalg.inv(training.basis[usable]), np.diag(roots[usable])])
    basis[usable] = np.linalg.inv(np.linalg.qr(stacked, mode="r"))
    start = Optimum(training.with_basis(basis), np.zeros((training.classes - 1, training.size)))
    return replace(fit_newton(start, TIGHT, roots), ridge_roots=roots)


def fit_newton(start: Optimum, tolerance: float, ridge_roots: Floats | None = None) -> Optimum:
    """Climb until a step promises to raise twice the log-likelihood by less than the tolerance."""
    if start.summit:
        return start
    training, weights = start.training, start.weights
    value, score, information = derivatives(training, weights, ridge_roots)
    flat_steps = 0
    for _ in range(MAX_ITERATIONS):
        if ridge_roots is None and value > -0.99 * np.log(2):
            return Optimum(training, weights, settled=False, splits=True)
        if (change := _rescaling(information, training.size)) is not None:
            training, weights = training.with_basis(training.basis @ change), np.linalg.solve(change, weights.T).T
            value, score, information = derivatives(training, weights, ridge_roots)
        damped = information + 1e-14 * information.diagonal().max(initial=1e-100) * np.eye(len(score))
        step = np.linalg.solve(damped, score).reshape(weights.shape)
        is_small = (np.abs(step @ training.basis.T) @ training.design.reach).max() < SMALL_MOVE
        promise = float(score @ step.ravel())
        if is_small and training.is_long and ridge_roots is None and promise < NEGLIGIBLE_PER_ROW * training.rows:
            return Optimum(training, weights + step, summit=(value + promise / 2, information))
        if promise < tolerance:
            flat_steps += 1
            if is_small:
                return Optimum(training, weights + step)
            if flat_steps > PATIENCE:
                break
        for _ in range(MAX_HALVINGS):
            trial = derivatives(training, weights + step, ridge_roots)
            if is_small or trial[0] >= value - 1e-12 * (1 + abs(value)):
                break
            step /= 2
        else:
            break
        weights, (value, score, information) = weights + step, trial
    return Optimum(training, weights, settled=False)


def _rescaling(information: Floats, size: int) -> Floats | None:
    """New coordinates, once the rows that still carry weight span the old ones badly, as beside a wild value."""
    if not size:
        return None
    others = len(information) // size
    values, vectors = np.linalg.eigh(np.einsum("aiaj->ij", information.reshape(others, size, others, size)))
    if values[0] * RESCALE_ABOVE >= values[-1]:
        return None
    change: Floats = vectors / np.sqrt(np.maximum(values, 1e-14 * values[-1]))
    return change


def derivatives(
    training: TrainingRows, weights: Floats, ridge_roots: Floats | None = None
) -> tuple[float, Floats, Floats]:
    """The log-likelihood less any penalty, its gradient and its information."""
    others, size = weights.shape

    def sums(batches: Iterable[Batch]) -> tuple[float, Floats, Floats, Floats]:
        value, score = 0.0, np.zeros((others, size))
        own, shared = np.zeros((others, size, size)), np.zeros((others * size,) * 2)
        for block, codes in batches:
            chances, shifted, totals = _softmax(block.scores(weights))
            observed = codes == np.arange(others + 1, dtype=codes.dtype)[:, None]
            value += float((shifted * observed).sum() - np.log(totals).sum())
            score += block.sums(observed[1:] - chances[1:])
            for index, chance in enumerate(chances[1:]):
                own[index] += block.products(np.sqrt(chance * (1 - chance)))
            if others > 1:
                weighted = (chances[1:, None] * block.matrix).reshape(others * size, len(codes))
                shared -= weighted @ weighted.T
        return value, score, own, shared

    value, score, own, shared = training.total(sums)
    for index in range(others):
        shared[index * size : (index + 1) * size, index * size : (index + 1) * size] = own[index]
    if ridge_roots is None:
        return value, score.ravel(), shared
    roots = ridge_roots[:, None] * training.basis
    penalty = np.kron(np.eye(others) - (1 / training.classes if others > 1 else 0), roots.T @ roots)
    pull = penalty @ weights.ravel()
    return value - float(weights.ravel() @ pull) / 2, score.ravel() - pull, shared + penalty


def summarize(fit: Optimum) -> tuple[float, Floats]:
    """The log-likelihood, and L such that L L' is the covariance of the coefficients, class after class."""
    value, information = fit.summit or derivatives(fit.training, fit.weights)[::2]
    if fit.ridge_roots is not None:
        information = derivatives(fit.training, fit.weights, fit.ridge_roots)[2]
    return value, np.kron(np.eye(len(fit.weights)), fit.training.basis) @ inverse_root(information)
