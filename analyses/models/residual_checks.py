"""Checks on what a model leaves unexplained. Each needs both a small p-value and a size that matters."""

from collections.abc import Callable

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtr, stdtr

from kaiki import Data

from .arrays import Floats, Integers, Mask
from .design import Design
from .findings import ALPHA, Check
from .least_squares import LinearFit

MIN_DEGREES_OF_FREEDOM = 8
SPREAD_RATIO = 1.5
ERROR_RATIO = 1.1
EXTREME_SCORE = 2.5
SKEWNESS, EXCESS_KURTOSIS = 1.0, 2.0
AUTOCORRELATION = 0.2
ROWS_NAMED = 10


def check_variance(fit: LinearFit) -> Check:
    """Glejser's test, with Im's correction for skewed errors, against the fitted values and against the predictors."""
    residuals, fitted = fit.studentized(), fit.fitted
    sizes = np.abs(residuals) - np.sign(residuals).mean() * residuals
    score = np.clip((fitted - fitted.mean()) / (fitted.std() or 1.0), -EXTREME_SCORE, EXTREME_SCORE)
    numeric = [fit.design.spans[p.name].start for p in fit.design.predictors if not p.levels]
    means = np.array([term.mean for term in fit.design.terms])
    deviations = np.array([term.deviation or 1.0 for term in fit.design.terms])

    def tamed(block: Floats) -> Floats:
        scores = (block - means) / deviations
        scores[:, numeric] = np.clip(scores[:, numeric], -EXTREME_SCORE, EXTREME_SCORE)
        return scores

    tests = [
        _explain(fit.design, sizes, lambda rows, _: np.column_stack([score[rows], np.abs(score[rows])])),
        _explain(fit.design, sizes, lambda _, block: tamed(block)),
        _explain(fit.design, sizes, lambda _, block: np.abs(tamed(block))),
    ]
    p_value, spread = min(tests, key=lambda test: test[0])
    expected = spread()
    low, high = np.quantile(expected, [0.2, 0.8])
    calm, wild = (float(np.sqrt(np.mean(residuals[rows] ** 2))) for rows in (expected <= low, expected >= high))
    ratio = wild / max(calm, 1e-6)
    distortion = np.abs(np.log(np.maximum(fit.std_errors(robust=True) / fit.std_errors(robust=False), 1e-6))).max()
    p_value = min(1.0, p_value * len(tests))
    found = p_value < 2 * ALPHA and (ratio >= SPREAD_RATIO or distortion >= np.log(ERROR_RATIO))
    return Check("heteroscedasticity", [], {"ratio": ratio, "p_value": p_value}, found=bool(found))


def _explain(
    design: Design, sizes: Floats, features: Callable[[slice, Floats], Floats]
) -> tuple[float, Callable[[], Floats]]:
    """The p-value of regressing the sizes on some features, and a way to get the fitted sizes."""
    centred = sizes - sizes.mean()
    gram, moment, total = (np.float64(0.0),) * 3
    for rows, block in design.blocks(raw=True):
        x = features(rows, block)
        gram, moment, total = gram + x.T @ x, moment + centred[rows] @ x, total + x.sum(axis=0)
    slopes, _, rank, _ = np.linalg.lstsq(gram - np.outer(total, total) / design.rows, moment, rcond=1e-10)
    explained, freedom = float(slopes @ moment), design.rows - rank - 1
    left = max(float(centred @ centred) - explained, 1e-12)
    p_value = float(fdtrc(rank, freedom, max(explained, 0.0) / rank / (left / freedom))) if rank else 1.0
    return p_value, lambda: np.concatenate([features(rows, block) @ slopes for rows, block in design.blocks(raw=True)])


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
    return np.abs(studentized) * np.sqrt(leverage / np.maximum(1 - leverage, 1e-10))


def check_linear_influence(fit: LinearFit, used: Mask) -> Check:
    residuals, freedom = fit.studentized(), fit.degrees_of_freedom
    shifts = coefficient_shifts(residuals, fit.leverage)
    suspects = np.flatnonzero(shifts >= 1)
    squares = residuals[suspects] ** 2
    outlying = np.sqrt(squares * (freedom - 1) / np.maximum(freedom - squares, 1e-12))
    return check_influence(shifts, suspects[2 * stdtr(freedom - 1, -outlying) < 2 * ALPHA / len(shifts)], used)


def check_influence(shifts: Floats, rows: Integers, used: Mask) -> Check:
    """`rows` both move the fit and lie further from it than chance allows."""
    if not len(rows):
        return Check("influential")
    worst = rows[np.argsort(-shifts[rows])][:ROWS_NAMED]
    numbers = sorted((np.flatnonzero(used)[worst] + 1).tolist())
    return Check("influential", [], {"rows": numbers, "count": len(rows), "shift": float(shifts[worst[0]])}, found=True)


def time_order(data: Data, used: Mask) -> tuple[str, Integers] | None:
    """A date column that puts the rows in one order, and that order."""
    candidates = []
    for name in data.names("date"):
        dates = data.frame[name][used].reset_index(drop=True).dropna()
        in_file_order = dates.is_monotonic_increasing or dates.is_monotonic_decreasing
        if len(dates) >= 0.9 * used.sum() and (dates.nunique() >= 10 if in_file_order else dates.is_unique):
            candidates.append((not in_file_order, name, dates.sort_values(kind="stable").index.to_numpy()))
    return min(candidates, key=lambda candidate: candidate[0])[1:] if candidates else None


def check_autocorrelation(column: str, residuals: Floats) -> Check:
    centred = residuals - residuals.mean()
    correlation = float(centred[1:] @ centred[:-1] / (centred @ centred or 1.0))
    p_value = float(2 * ndtr(-abs(correlation) * np.sqrt(len(centred))))
    found = p_value < 2 * ALPHA and abs(correlation) >= AUTOCORRELATION
    return Check("autocorrelation", [column], {"correlation": correlation, "p_value": p_value}, found=found)
