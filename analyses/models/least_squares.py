"""Ordinary least squares by blocked QR. Each fold keeps its own factor, so cross-validation is almost free."""

from dataclasses import dataclass

import numpy as np

from .arrays import EPSILON, Floats, Integers
from .design import Design, stack_factors
from .folds import assign_folds
from .refinement import refine

# Refinement costs about forty passes. Small tables get it for one lost digit, large ones for six.
SMALL_TABLE_CELLS = 50_000
REFINE_ABOVE = {"small": 10.0, "large": 1e6}


@dataclass(frozen=True)
class Solution:
    estimates: Floats
    """In the data's units."""
    scaled: Floats
    """For the design's centred and scaled blocks."""
    residuals: Floats
    inverse_factor: Floats
    folds: Integers
    fold_factors: list[Floats]


@dataclass(frozen=True)
class LinearFit:
    design: Design
    y: Floats
    solution: Solution
    leverage: Floats
    robust_root: Floats
    """L such that L L' is the HC3 covariance of the scaled coefficients."""
    held_out_error: float
    baseline_error: float

    @property
    def residuals(self) -> Floats:
        return self.solution.residuals

    @property
    def fitted(self) -> Floats:
        return self.y - self.residuals

    @property
    def degrees_of_freedom(self) -> int:
        return self.design.rows - len(self.design.terms)

    @property
    def sigma(self) -> float:
        return float(np.sqrt(self.residuals @ self.residuals / self.degrees_of_freedom))

    @property
    def is_exact(self) -> bool:
        """Whether the residuals are rounding error and nothing else."""
        return bool(self.sigma <= 100 * EPSILON * np.abs(self.y).max())

    def covariance_root(self, *, robust: bool) -> Floats:
        return self.robust_root if robust else self.sigma * self.solution.inverse_factor

    def std_errors(self, *, robust: bool) -> Floats:
        errors: Floats = np.linalg.norm(self.design.to_raw @ self.covariance_root(robust=robust), axis=1)
        return errors

    def studentized(self) -> Floats:
        return self.residuals / (self.sigma * np.sqrt(np.maximum(1 - self.leverage, 1e-10)))


def solve(design: Design, y: Floats, seed: int = 0) -> Solution:
    offset, size = _offset(design, y), len(design.terms)
    folds = assign_folds(design.rows, seed)
    parts: list[list[Floats]] = [[] for _ in range(folds.max() + 1)]
    for rows, block in design.blocks():
        augmented = np.column_stack([block, y[rows] - offset])
        for fold, factors in enumerate(parts):
            if (chosen := folds[rows] == fold).any():
                factors.append(np.linalg.qr(augmented[chosen], mode="r"))
    fold_factors = [stack_factors(factors) for factors in parts]
    whole = stack_factors(fold_factors)
    factor = whole[:size, :size]
    inverse = np.linalg.inv(factor)
    scaled = np.linalg.solve(factor, whole[:size, size])
    scaled[0] += offset
    estimates = design.to_raw @ scaled

    cancellation = np.abs(design.to_raw[0]) @ np.abs(scaled) / max(abs(estimates[0]), np.finfo(float).tiny ** 0.5)
    is_small = design.rows * size <= SMALL_TABLE_CELLS
    if max(np.linalg.cond(factor), cancellation) > REFINE_ABOVE["small" if is_small else "large"]:
        estimates, residuals = refine(design, y, inverse, estimates)
    else:
        residuals = y - design.predict(scaled)
    return Solution(estimates, scaled, residuals, inverse, folds, fold_factors)


def fit_least_squares(design: Design, y: Floats, seed: int = 0) -> LinearFit:
    solution = solve(design, y, seed)
    by_fold, fold_means = _fold_fits(design, y, solution)
    leverage = np.empty(design.rows)
    meat = np.zeros_like(solution.inverse_factor)
    held_out = baseline = 0.0
    for rows, block in design.blocks():
        basis = block @ solution.inverse_factor
        leverage[rows] = np.einsum("ij,ij->i", basis, basis)
        slack = 1 - leverage[rows]
        # A row with a term to itself has no residual to go by. It gets the typical error in place of 0 / 0.
        typical = solution.residuals.std() if (slack < 1e-10).any() else 0.0
        basis *= np.where(slack < 1e-10, typical, solution.residuals[rows] / np.maximum(slack, 1e-10))[:, None]
        meat += basis.T @ basis
        folds = solution.folds[rows]
        predictions = (block @ by_fold)[np.arange(len(folds)), folds]
        held_out += float(((y[rows] - predictions) ** 2).sum())
        baseline += float(((y[rows] - fold_means[folds]) ** 2).sum())
    values, vectors = np.linalg.eigh(meat)
    robust_root = solution.inverse_factor @ (vectors * np.sqrt(np.maximum(values, 0)))
    errors = (float(np.sqrt(total / design.rows)) for total in (held_out, baseline))
    return LinearFit(design, y, solution, leverage, robust_root, *errors)


def _offset(design: Design, y: Floats) -> float:
    return float(y.mean()) if design.intercept else 0.0


def _fold_fits(design: Design, y: Floats, solution: Solution) -> tuple[Floats, Floats]:
    """The coefficients and the mean of y with each fold left out. Neither depends on how columns were scaled."""
    size, factors = len(design.terms), solution.fold_factors
    coefficients = np.zeros((size, len(factors)))
    for fold in range(len(factors)):
        factor = stack_factors(factors[:fold] + factors[fold + 1 :])
        usable = np.setdiff1d(np.arange(size), design.redundant_terms(factor[:, :size]))
        reduced = np.linalg.qr(factor[:, [*usable, size]], mode="r")[: len(usable)]
        coefficients[usable, fold] = np.linalg.solve(reduced[:, :-1], reduced[:, -1])
    coefficients[0] += _offset(design, y)
    sums, counts = np.bincount(solution.folds, weights=y), np.bincount(solution.folds)
    return coefficients, (sums.sum() - sums) / (counts.sum() - counts)


def standardize(design: Design, estimates: Floats, target_deviation: float = 1.0) -> Floats:
    """The coefficients of the same fit with every column in standard deviations (ddof = 1)."""
    return estimates * np.array([term.deviation for term in design.terms]) / target_deviation + 0.0
