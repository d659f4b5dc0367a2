"""Rows that are independent of one another."""

from dataclasses import replace

import numpy as np

from ...numerics.arrays import Floats, Integers, Rows, weighted
from ...numerics.intervals import LARGE_SAMPLE
from ...numerics.limits import LIMITS
from ..fits import Covariance, Fit
from ..frame.frame import Frame
from ..frame.split import Split
from ..matrix.factors import square_root
from .dependence import FOLDS, Dependence
from .jackknife import jackknife

MIN_DEGREES = 3


class Independent(Dependence):
    """Gives classical or HC3 errors, and random folds."""

    @classmethod
    def applies_to(cls, frame: Frame) -> bool:
        return True

    def covariance(self, fit: Fit, *, robust: bool = False) -> Covariance:
        """With prior weights the errors are always robust. For a survey, those assume sampling with replacement."""
        is_weighted = self.frame.prior_weights is not None
        return hc3(fit) if is_weighted or (robust and not fit.is_penalized) else fit.covariance

    def split(self, strata: Integers | None) -> Split:
        order = np.arange(self.frame.rows) if self.frame.order is None else self.frame.order
        if strata is not None:
            order = order[np.argsort(strata[order], kind="stable")]
        parts = np.empty(len(order), dtype=np.int8)
        for fold in range(FOLDS):
            parts[order[fold::FOLDS]] = fold
        return Split("random", parts)


def hc3(fit: Fit) -> Covariance:
    """The covariance for errors of unequal size. With several outputs, or with cuts, each row is a cluster."""
    frame = fit.frame
    if fit.influence and fit.cut_root is None:
        sandwich = fit.influence.sandwich
    elif frame.weights is None and frame.rows <= LIMITS.jackknife_groups and not fit.is_penalized:
        return replace(jackknife(fit, np.arange(frame.rows), "hc3"), clusters=None)
    else:
        root = fit.whole_root
        products = np.zeros((len(root),) * 2)
        for rows, block in fit.matrix.arrays():
            scores = _row_scores(fit, rows, block)
            products += scores @ (scores if frame.weights is None else scores * frame.weights[rows]).T
        sandwich = root.T @ products @ root * frame.size / fit.residual_degrees_of_freedom
    if fit.is_penalized:
        # Rows that only the penalty keeps from an exact fit have residuals near zero, which say nothing of the error.
        values, vectors = np.linalg.eigh(sandwich)
        sandwich = (vectors * np.maximum(values, 1)) @ vectors.T
    degrees = fit.residual_degrees_of_freedom if fit.family.has_dispersion else LARGE_SAMPLE
    if (prior := frame.prior_weights) is not None:
        # A few heavy rows carry the variance, as so many equal ones would (Kish 1965).
        degrees = min(degrees, max(frame.total(prior) ** 2 / frame.total(np.square(prior)) - 1, MIN_DEGREES))
    return Covariance("hc3", fit.inverse_root @ square_root(sandwich), degrees)


def _row_scores(fit: Fit, rows: Rows, block: Floats) -> Floats:
    """For one case of each of these rows, whose columns are the `block`: parameters by rows."""
    scores = (fit.residuals[:, None, rows] * block).reshape(len(fit.inverse_root), -1)
    if fit.cut_root is not None:
        scores = np.vstack([scores, fit.family.cut_scores(fit.data.y[rows], fit.linear_predictor[:, rows])])
    prior = fit.frame.prior_weights
    return weighted(scores, None if prior is None else prior[rows])
