"""Logistic regression for any number of classes, with or without a ridge penalty.

Parameters are a matrix with one row for each class after the first, in the training rows' coordinates.
"""

import numpy as np
from msgspec import Struct

from ...numerics.arrays import Floats
from ..matrix.training_rows import TrainingRows
from .newton import Likelihood, Objective, Optimum, Point, newton

TIGHT = 1e-10
# A Newton step that moves no logit by as much as one proves that the likelihood has a finite maximum.
SMALL_MOVE = 0.1
# Under this deviance every row has a probability above one half for its own class.
SPLIT_DEVIANCE = 2 * 0.99 * np.log(2)
RESCALE_ABOVE, MAX_RESCALINGS = 1e6, 50


class Logits(Struct, frozen=True, eq=False):
    """The optimum for some training rows, in whose coordinates it is."""

    training: TrainingRows
    optimum: Optimum
    splits: bool
    """Whether it puts every row in its own class, which proves complete separation."""

    @property
    def coefficients(self) -> Floats:
        return self.optimum.parameters @ self.training.basis.T


def fit_logits(
    training: TrainingRows,
    likelihood: Likelihood,
    start: Floats,
    tolerance: float,
    ridge_roots: Floats | None = None,
    *,
    iterations: float = np.inf,
) -> Logits:
    """Maximize the likelihood, in new coordinates whenever the rows that still count span the old ones badly."""

    def splits(point: Point) -> bool:
        return ridge_roots is None and point.deviance < SPLIT_DEVIANCE

    def is_small(step: Floats) -> bool:
        return bool((np.abs(step @ training.basis.T) @ training.matrix.reach).max() < SMALL_MOVE)

    def must_stop(point: Point) -> bool:
        return splits(point) or _rescaling(point, training.size) is not None

    for _ in range(MAX_RESCALINGS):
        penalty = None if ridge_roots is None else ridge_penalty(training, ridge_roots, len(start))
        objective = Objective(training.total, likelihood, penalty)
        optimum = newton(objective, start, tolerance, is_small=is_small, interrupt=must_stop, iterations=iterations)
        fit = Logits(training, optimum, splits(optimum.point))
        if optimum.converged or fit.splits or (change := _rescaling(optimum.point, training.size)) is None:
            break
        training, start = training.with_basis(training.basis @ change), np.linalg.solve(change, optimum.parameters.T).T
    return fit


def fit_ridge(training: TrainingRows, likelihood: Likelihood, outputs: int, roots: Floats) -> Logits:
    """Maximize the likelihood less a ridge penalty, whose square root for each column is given."""
    usable = training.basis.any(axis=1)
    basis = np.zeros_like(training.basis)
    stacked = np.vstack([np.linalg.inv(training.basis[usable]), np.diag(roots[usable])])
    basis[usable] = np.linalg.inv(np.linalg.qr(stacked, mode="r"))
    return fit_logits(training.with_basis(basis), likelihood, np.zeros((outputs, training.size)), TIGHT, roots)


def ridge_penalty(training: TrainingRows, roots: Floats, outputs: int) -> Floats:
    """Rewrite scikit-learn's penalty, which treats all classes alike, for parameters against the first class."""
    scaled = roots[:, None] * training.basis
    return np.kron(np.eye(outputs) - (1 / (outputs + 1) if outputs > 1 else 0), scaled.T @ scaled)


def _rescaling(point: Point, size: int) -> Floats | None:
    """The change to coordinates in which the information is even, if it is far from that, as beside a wild value."""
    if not size:
        return None
    outputs = len(point.information) // size
    values, vectors = np.linalg.eigh(np.einsum("aiaj->ij", point.information.reshape(outputs, size, outputs, size)))
    if values[0] * RESCALE_ABOVE >= values[-1]:
        return None
    change: Floats = vectors / np.sqrt(np.maximum(values, 1e-14 * values[-1]))
    return change
