"""Errors that are larger in some rows than in others, by Glejser's test with Im's correction for skewed errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import fdtrc

from kaiki import Translator

from ...numerics.arrays import Floats, Rows
from ..dependence import hc3
from ..fits import Fit
from ..fits.influence import LEVERAGE_TOLERANCE
from .check import ALPHA, MIN_DEGREES_OF_FREEDOM, Check, loggable

SPREAD_RATIO = 1.5
ERROR_RATIO = 1.1
EXTREME_SCORE = 2.5


@dataclass(frozen=True, kw_only=True)
class Heteroscedasticity(Check):
    """Regresses the sizes of the errors on the columns (Glejser 1969; Im 2000)."""

    code = "heteroscedasticity"
    ratio: float
    """Of the errors' spread in the widest fifth of the rows to that in the narrowest."""
    p_value: float
    grows: bool
    """Whether the errors grow with the prediction."""

    @classmethod
    def run(cls, fit: Fit) -> Self | None:
        """The test needs independent rows. Intervals for groups, time or a survey allow for uneven errors anyway."""
        applies = fit.has_residuals and fit.family.is_least_squares and fit.covariance.kind == "classical"
        if not applies or fit.residual_degrees_of_freedom < MIN_DEGREES_OF_FREEDOM:
            return None
        p_value, slopes, grows = _glejser(fit.screened)
        ratio = _spread_ratio(fit.screened, slopes)
        found = p_value < 2 * ALPHA and (ratio >= SPREAD_RATIO or _distorts_errors(fit))
        return cls(found=found, ratio=ratio, p_value=p_value, grows=grows)

    def explanation(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "explanation", ratio=float(f"{self.ratio:.2g}"))

    def remedy(self, t: Translator, fit: Fit) -> str:
        target = fit.response.name
        if self.grows and target in loggable(fit) and not fit.is_searched:
            return self.say(t, "remedy", option=t.option("log", [target]))
        return ""


def _glejser(fit: Fit) -> tuple[float, Floats, bool]:
    """The sizes of the errors against the fitted values, the columns, and the columns' sizes: the best of the three."""
    matrix, residuals = fit.matrix, fit.studentized
    informative = 1 - fit.leverage >= LEVERAGE_TOLERANCE
    sizes = np.abs(residuals) - np.sign(residuals).mean(where=informative) * residuals
    sizes = (sizes - sizes.mean(where=informative)) * informative
    count = 2 * matrix.slopes + 2
    groups = slice(0, 2), slice(2, 2 + matrix.slopes), slice(2 + matrix.slopes, count)
    products = [np.zeros((group.stop - group.start,) * 2) for group in groups]
    moment, total = np.zeros(count), np.zeros(count)
    for rows, features in _features(fit):
        for group, product in zip(groups, products, strict=True):
            product += features[group] @ features[group].T
        moment += features @ sizes[rows]
        total += features.sum(axis=1)

    tests = []
    for group, product in zip(groups, products, strict=True):
        values, vectors = np.linalg.eigh(product - np.outer(total[group], total[group]) / matrix.rows)
        varying = values > 1e-9 * matrix.rows
        rank, slopes = int(varying.sum()), np.zeros(count)
        slopes[group] = vectors[:, varying] @ (moment[group] @ vectors[:, varying] / values[varying])
        explained, degrees = max(float(slopes @ moment), 0.0), max(int(informative.sum()) - rank - 1, 1)
        left = max(float(sizes @ sizes) - explained, 1e-12)
        p_value = float(fdtrc(rank, degrees, explained / rank / (left / degrees))) if rank else 1.0
        tests.append((p_value, -explained, slopes))
    p_value, _, slopes = min(tests, key=lambda test: test[:2])
    return min(1.0, p_value * len(tests)), slopes, bool(moment[0] > 0)


def _spread_ratio(fit: Fit, slopes: Floats) -> float:
    informative = 1 - fit.leverage >= LEVERAGE_TOLERANCE
    expected = np.concatenate([slopes @ features for _, features in _features(fit)])[informative]
    low, high = np.sort(expected)[[len(expected) // 5, -1 - len(expected) // 5]]
    squares = fit.studentized[informative] ** 2
    # Rows that tie must fall on the same side, whatever rounding did to them.
    calm, wild = squares[expected <= low + 1e-9].mean(), squares[expected >= high - 1e-9].mean()
    return float(np.sqrt(wild / max(calm, 1e-12)))


def _features(fit: Fit) -> Iterator[tuple[Rows, Floats]]:
    """The standard scores of the fitted value and of each column, and their sizes. Extreme numbers are pulled in."""
    matrix, predicted = fit.matrix, fit.linear_predictor[0]
    first, count = int(matrix.intercept), matrix.slopes
    means, deviations = matrix.means[first:, None], matrix.deviations[first:, None]
    limits = np.array([[EXTREME_SCORE if heading.level is None else np.inf] for heading in matrix.headings[first:]])
    centre, spread = predicted.mean(), max(predicted.std(), 1e-6 * np.sqrt(fit.dispersion))
    for rows, block in matrix.arrays(raw=True):
        features = np.empty((2 * count + 2, block.shape[1]))
        features[0] = np.clip((predicted[rows] - centre) / spread, -EXTREME_SCORE, EXTREME_SCORE)
        features[1] = np.abs(features[0])
        scores = np.subtract(block[first:], means, out=features[2 : 2 + count])
        scores *= 1 / np.where(deviations > 0, deviations, 1)
        np.clip(scores, -limits, limits, out=scores)
        np.abs(scores, out=features[2 + count :])
        yield rows, features


def _distorts_errors(fit: Fit) -> bool:
    """Whether a slope's robust and classical errors differ by a tenth more than the rows behind it could explain."""
    matrix = fit.matrix
    robust, plain = (np.linalg.norm(matrix.to_raw @ each.root, axis=1) for each in (hc3(fit), fit.covariance))
    for name, span in matrix.main_spans.items():
        variable, rows = matrix.frame.variables[name], fit.frame.size
        if not variable.can_bend:
            rows = int(np.bincount(np.unique_inverse(variable.values)[1], variable.weights).min())
        limit, ratios = ERROR_RATIO * np.exp(2 / np.sqrt(2 * rows)), robust[span] / plain[span]
        if ratios.max() >= limit or ratios.min() <= 1 / limit:
            return True
    return False
