"""Ordinary least squares by blocked QR. Cross-validation reuses each fold's factor, so it costs one more pass."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import EPSILON, Floats, Integers
from .design import Design, stack_factors, triangle
from .folds import assign_folds, training_factors
from .refinement import refine

# Refinement costs about forty passes. Small tables get it for one lost digit, large ones for six.
SMALL_TABLE_CELLS = 50_000
REFINE_ABOVE = {"small": 10.0, "large": 1e6}
# Leverage this close to 1 means that the fit passes through the row whatever its value.
NO_SLACK = 1e-10


@dataclass(frozen=True)
class Solution:
    estimates: Floats
    """In the data's units."""
    scaled: Floats
    """For the design's centred and scaled blocks."""
    residuals: Floats
    inverse_factor: Floats


@dataclass(frozen=True)
class LinearFit:
    design: Design
    y: Floats
    solution: Solution
    leverage: Floats
    robust_root: Floats
    """L such that L L' is the HC3 covariance of the scaled coefficients."""
    folds: int
    held_out_error: float
    baseline_error: float

    @property
    def residuals(self) -> Floats:
        return self.solution.residuals

    @cached_property
    def fitted(self) -> Floats:
        return self.y - self.residuals

    @property
    def degrees_of_freedom(self) -> int:
        return self.design.rows - len(self.design.terms)

    @cached_property
    def sigma(self) -> float:
        return float(np.sqrt(self.residuals @ self.residuals / self.degrees_of_freedom))

    @cached_property
    def is_exact(self) -> bool:
        """Whether the residuals are the rounding error of fifteen digits and nothing else."""
        sizes = np.abs([term.bounds for term in self.design.terms]).max(axis=1)
        rounding = 20 * EPSILON * (np.abs(self.y).max() + sizes @ np.abs(self.solution.estimates))
        return bool(self.sigma <= min(rounding, 1e-4 * self.y.std()))

    @cached_property
    def studentized(self) -> Floats:
        return self.residuals / (self.sigma * np.sqrt(np.maximum(1 - self.leverage, NO_SLACK)))

    def covariance_root(self, *, robust: bool) -> Floats:
        return self.robust_root if robust else self.sigma * self.solution.inverse_factor

    def std_errors(self, *, robust: bool) -> Floats:
        errors: Floats = np.linalg.norm(self.design.to_raw @ self.covariance_root(robust=robust), axis=1)
        return errors


def solve(design: Design, y: Floats, factor: Floats | None = None) -> Solution:
    """`factor`, if already known, is the R of the design with y less its offset as a last column."""
    offset, size = _offset(design, y), len(design.terms)
    if factor is None:
        factor = stack_factors(np.vstack([block.T, y[rows] - offset]).T for rows, block in design.blocks())
    inverse = np.linalg.inv(factor[:size, :size])
    scaled = np.linalg.solve(factor[:size, :size], factor[:size, size])
    scaled[0] += offset
    estimates = design.to_raw @ scaled

    condition = np.linalg.cond(inverse)
    if design.rows * size <= SMALL_TABLE_CELLS:
        intercept_cancels = np.abs(design.to_raw[0]) @ np.abs(scaled) > REFINE_ABOVE["small"] * abs(estimates[0])
        needs_refining = condition > REFINE_ABOVE["small"] or intercept_cancels
    else:
        needs_refining = condition > REFINE_ABOVE["large"]
    if needs_refining:
        estimates, residuals = refine(design, y, inverse, estimates)
    else:
        residuals = y - design.predict(scaled)
    return Solution(estimates, scaled, residuals, inverse)


def fit_least_squares(design: Design, y: Floats, seed: int = 0) -> LinearFit:
    folds = assign_folds(design, y, seed)
    factors = training_factors(design, folds, y - _offset(design, y))
    # Each row is in all training sets but one.
    solution = solve(design, y, stack_factors(factors) / np.sqrt(len(factors) - 1))
    by_fold, fold_means = _fold_fits(design, y, folds, factors)
    leverage, typical = np.empty(design.rows), solution.residuals.std()
    meat = np.zeros_like(solution.inverse_factor)
    held_out = baseline = 0.0
    for rows, block in design.blocks():
        basis = solution.inverse_factor.T @ block.T
        leverage[rows] = np.einsum("ij,ij->j", basis, basis)
        slack = 1 - leverage[rows]
        # A row with a term to itself has no residual to go by. It gets the typical error in place of 0 / 0.
        basis *= np.where(slack < NO_SLACK, typical, solution.residuals[rows] / np.maximum(slack, NO_SLACK))
        meat += basis @ basis.T
        predictions = (block @ by_fold)[np.arange(len(block)), folds[rows]]
        held_out += float(((y[rows] - predictions) ** 2).sum())
        baseline += float(((y[rows] - fold_means[folds[rows]]) ** 2).sum())
    values, vectors = np.linalg.eigh(meat)
    robust_root = solution.inverse_factor @ (vectors * np.sqrt(np.maximum(values, 0)))
    errors = (float(np.sqrt(total / design.rows)) for total in (held_out, baseline))
    return LinearFit(design, y, solution, leverage, robust_root, len(factors), *errors)


def _offset(design: Design, y: Floats) -> float:
    return float(y.mean()) if design.intercept else 0.0


def _fold_fits(design: Design, y: Floats, folds: Integers, factors: list[Floats]) -> tuple[Floats, Floats]:
    """The coefficients and the mean of y with each fold left out. Neither depends on how columns were scaled."""
    size = len(design.terms)
    coefficients = np.zeros((size, len(factors)))
    for fold, factor in enumerate(factors):
        usable = np.setdiff1d(np.arange(size), design.redundant_terms(factor[:, :size]))
        reduced = triangle(factor[:, [*usable, size]])[: len(usable)]
        coefficients[usable, fold] = np.linalg.solve(reduced[:, :-1], reduced[:, -1])
    coefficients[0] += _offset(design, y)
    sums, counts = np.bincount(folds, weights=y - y.mean()), np.bincount(folds)
    return coefficients, y.mean() + (sums.sum() - sums) / (counts.sum() - counts)


def standardize(design: Design, estimates: Floats, target_deviation: float = 1.0) -> Floats:
    """The coefficients of the same fit with every column in standard deviations (ddof = 1)."""
    deviations = np.array([term.deviation for term in design.terms])
    return np.asarray(estimates * deviations / target_deviation + 0.0)
