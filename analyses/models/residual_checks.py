"""Checks on what a model leaves unexplained. Each needs both a small p-value and a size that matters."""

import numpy as np
from scipy.special import chdtrc, stdtr

from .arrays import Floats, Integers, Mask
from .findings import ALPHA, Check
from .least_squares import NO_SLACK, LinearFit

MIN_DEGREES_OF_FREEDOM = 8
SKEWNESS, EXCESS_KURTOSIS = 1.0, 2.0
ROWS_NAMED = 10
LONE_LEVERAGE, MAX_MEAN_LEVERAGE = 0.9, 0.25


def check_normality(residuals: Floats) -> Check:
    scores = (residuals - residuals.mean()) / (residuals.std() or 1.0)
    squares = scores * scores
    skewness, kurtosis = float(squares @ scores / len(scores)), float(squares @ squares / len(scores) - 3)
    p_value = float(chdtrc(2, len(scores) / 6 * (skewness**2 + kurtosis**2 / 4)))
    # Jarque and Bera's p-value is too small in small samples, hence the stricter level.
    found = p_value < ALPHA / 10 and (abs(skewness) >= SKEWNESS or kurtosis >= EXCESS_KURTOSIS)
    return Check("non_normal", [], {"skewness": skewness, "kurtosis": kurtosis, "p_value": p_value}, found=found)


def coefficient_shifts(studentized: Floats, leverage: Floats) -> Floats:
    """How many standard errors leaving out each row can move a coefficient: the root of p times Cook's distance."""
    return np.abs(studentized) * np.sqrt(leverage / np.maximum(1 - leverage, NO_SLACK))


def check_linear_influence(fit: LinearFit, used: Mask) -> Check:
    residuals, freedom = fit.studentized, fit.degrees_of_freedom
    shifts = coefficient_shifts(residuals, fit.leverage)
    suspects = np.flatnonzero(shifts >= 1)
    squares = residuals[suspects] ** 2
    outlying = np.sqrt(squares * (freedom - 1) / np.maximum(freedom - squares, 1e-12))
    outliers = suspects[2 * stdtr(freedom - 1, -outlying) < 2 * ALPHA / len(shifts)]
    return check_influence(shifts, np.union1d(outliers, _lone_rows(fit)), used)


def _lone_rows(fit: LinearFit) -> Integers:
    """Rows so far out that the fit passes through them, and no test of their residual can tell anything."""
    if fit.leverage.mean() > MAX_MEAN_LEVERAGE:
        return np.empty(0, dtype=int)
    rows = np.flatnonzero(fit.leverage >= LONE_LEVERAGE)
    # A level with one row sets its own term, and moves no other.
    for predictor in fit.design.predictors:
        if predictor.levels or predictor.is_switch:
            rows = np.array([row for row in rows if (predictor.values == predictor.values[row]).sum() > 1], dtype=int)
    return rows


def check_influence(shifts: Floats, rows: Integers, used: Mask) -> Check:
    """`rows` are those that were found to sway the fit."""
    if not len(rows):
        return Check("influential")
    worst = rows[np.argsort(-shifts[rows])][:ROWS_NAMED]
    numbers = sorted((np.flatnonzero(used)[worst] + 1).tolist())
    return Check("influential", [], {"rows": numbers, "count": len(rows), "shift": float(shifts[worst[0]])}, found=True)
