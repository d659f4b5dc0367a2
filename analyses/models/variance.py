"""The check for errors that are larger in some rows than in others."""

from collections.abc import Iterator

import numpy as np
from scipy.special import fdtrc

from .arrays import Floats, Rows
from .findings import ALPHA, Check
from .least_squares import NO_SLACK, LinearFit

SPREAD_RATIO = 1.5
ERROR_RATIO = 1.1
EXTREME_SCORE = 2.5


def check_variance(fit: LinearFit) -> Check:
    """Glejser's test, with Im's correction for skewed errors, against the fitted values and against the predictors."""
    design, residuals = fit.design, fit.studentized
    informative = 1 - fit.leverage >= NO_SLACK
    sizes = np.abs(residuals) - np.sign(residuals).mean(where=informative) * residuals
    sizes = (sizes - sizes.mean(where=informative)) * informative
    count = 2 * design.slopes + 2
    gram, moment, total = np.zeros((count, count)), np.zeros(count), np.zeros(count)
    for rows, features in _features(fit):
        gram += features @ features.T
        moment += features @ sizes[rows]
        total += features.sum(axis=1)
    gram -= np.outer(total, total) / design.rows

    tests = []
    for group in (slice(0, 2), slice(2, 2 + design.slopes), slice(2 + design.slopes, None)):
        values, vectors = np.linalg.eigh(gram[group, group])
        varying = values > 1e-9 * design.rows
        rank, slopes = int(varying.sum()), np.zeros(count)
        slopes[group] = vectors[:, varying] @ (moment[group] @ vectors[:, varying] / values[varying])
        explained, freedom = max(float(slopes @ moment), 0.0), max(int(informative.sum()) - rank - 1, 1)
        left = max(float(sizes @ sizes) - explained, 1e-12)
        p_value = float(fdtrc(rank, freedom, explained / rank / (left / freedom))) if rank else 1.0
        tests.append((p_value, -explained, slopes))
    p_value, _, slopes = min(tests, key=lambda test: test[:2])
    p_value = min(1.0, p_value * len(tests))

    expected = np.concatenate([slopes @ features for _, features in _features(fit)])[informative]
    low, high = np.sort(expected)[[len(expected) // 5, -1 - len(expected) // 5]]
    squares = residuals[informative] ** 2
    # Rows that tie must fall on the same side, whatever rounding did to them.
    calm, wild = squares[expected <= low + 1e-9].mean(), squares[expected >= high - 1e-9].mean()
    ratio = float(np.sqrt(wild / max(calm, 1e-12)))
    found = p_value < 2 * ALPHA and (ratio >= SPREAD_RATIO or _distorts_errors(fit))
    return Check(
        "heteroscedasticity", [], {"ratio": ratio, "p_value": p_value, "grows": bool(moment[0] > 0)}, found=found
    )


def _features(fit: LinearFit) -> Iterator[tuple[Rows, Floats]]:
    """The standard scores of the fitted value and of each term, and their sizes. Extreme numbers are pulled in."""
    design, first = fit.design, int(fit.design.intercept)
    terms = design.terms[first:]
    means, deviations = np.array([[term.mean, term.deviation] for term in terms]).T[:, :, None]
    limits = np.array([[EXTREME_SCORE if term.level is None else np.inf] for term in terms])
    centre, spread = fit.fitted.mean(), max(fit.fitted.std(), 1e-6 * fit.sigma)
    for rows, block in design.blocks(raw=True):
        features = np.empty((2 * len(terms) + 2, len(block)))
        features[0] = np.clip((fit.fitted[rows] - centre) / spread, -EXTREME_SCORE, EXTREME_SCORE)
        features[1] = np.abs(features[0])
        scores = np.subtract(block.T[first:], means, out=features[2 : 2 + len(terms)])
        scores *= 1 / deviations
        np.clip(scores, -limits, limits, out=scores)
        np.abs(scores, out=features[2 + len(terms) :])
        yield rows, features


def _distorts_errors(fit: LinearFit) -> bool:
    """Whether a slope's robust and classical errors differ by a tenth more than the rows behind it could explain."""
    design = fit.design
    ratios = fit.std_errors(robust=True) / fit.std_errors(robust=False)
    for predictor in design.predictors:
        rows = design.rows
        if predictor.levels or predictor.is_two_valued:
            rows = int(np.unique_counts(predictor.values).counts.min())
        limit = ERROR_RATIO * np.exp(2 / np.sqrt(2 * rows))
        own = ratios[design.spans[predictor.name]]
        if own.max() >= limit or own.min() <= 1 / limit:
            return True
    return False
