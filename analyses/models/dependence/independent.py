"""Rows that are independent of one another."""

from dataclasses import replace

import numpy as np

from ...numerics.arrays import Integers
from ...numerics.intervals import LARGE_SAMPLE
from ...numerics.limits import LIMITS
from ..fits import Covariance, Fit
from ..frame.frame import Frame
from ..frame.split import Split
from ..matrix.factors import square_root
from .dependence import FOLDS, Dependence
from .jackknife import jackknife


class Independent(Dependence):
    """Gives classical or HC3 errors, and random folds."""

    @classmethod
    def applies_to(cls, frame: Frame) -> bool:
        return True

    def covariance(self, fit: Fit, *, robust: bool = False) -> Covariance:
        return hc3(fit) if robust and not fit.is_penalized else fit.covariance

    def split(self, strata: Integers | None) -> Split:
        order = np.arange(self.frame.rows) if self.frame.order is None else self.frame.order
        if strata is not None:
            order = order[np.argsort(strata[order], kind="stable")]
        parts = np.empty(len(order), dtype=np.int8)
        for fold in range(FOLDS):
            parts[order[fold::FOLDS]] = fold
        return Split("random", parts)


def hc3(fit: Fit) -> Covariance:
    """The covariance for errors of unequal size. With several outputs each row is a cluster."""
    if fit.influence:
        sandwich = fit.influence.sandwich
    elif fit.frame.weights is None and fit.frame.rows <= LIMITS.jackknife_groups:
        return replace(jackknife(fit, np.arange(fit.frame.rows), "hc3"), clusters=None)
    else:
        products = np.zeros((len(fit.inverse_root),) * 2)
        for rows, block in fit.matrix.arrays():
            weights = fit.matrix.weights_of(rows)
            scores = (fit.residuals[:, None, rows] * block).reshape(len(products), -1)
            products += scores @ (scores if weights is None else scores * weights).T
        sandwich = fit.inverse_root.T @ products @ fit.inverse_root * fit.frame.size / fit.residual_degrees_of_freedom
    degrees = fit.residual_degrees_of_freedom if fit.family.has_dispersion else LARGE_SAMPLE
    return Covariance("hc3", fit.inverse_root @ square_root(sandwich), degrees)
