"""How sure a comparison is: the degrees of freedom that it really has, and a test that holds far out in the tail."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import fdtrc

from ...numerics.arrays import Floats, weighted
from ..dependence import hc3
from ..dependence.score_test import DEGREES_PER_ROW
from ..fits import Covariance, Fit
from ..fits.averages import Averager

# With less than this many clusters behind it, leaving one out shows nothing of a comparison's error.
MIN_CLUSTERS = 2
# From this many cases on, a robust variance can be trusted alone.
AMPLE_CASES = 60
ROUNDING_ERROR = 1e-9


class Evidence:
    """Tests changes in the columns of a model matrix.

    A page looks at many columns, so its p-values must be right near 0.001. There, skewed errors in a small level fool
    the model's own variance, and a level whose rows happen to agree fools the robust one. A test must pass both.
    """

    def __init__(self, fit: Fit, averager: Averager) -> None:
        self.fit, self.block, clusters = fit, averager.block, fit.covariance.clusters
        self.clusters = clusters if clusters is None or averager.drawn is None else clusters[averager.drawn]
        linear, frame = averager.linear_predictor, averager.frame
        own = (
            fit.family.variances(linear)
            if len(linear) > 1
            else fit.family.curvatures(averager.data.y, linear)[None, None]
        )
        self.variances = weighted(weighted(own, frame.prior_weights), frame.sampling_weights)
        self.cases_per_row = fit.frame.size / averager.frame.rows
        self.classical = replace(fit.covariance, root=np.sqrt(fit.dispersion) * fit.inverse_root, strata=())
        self.robust: Covariance | None = None
        if clusters is None and fit.has_residuals and fit.family.has_dispersion:
            # HC3 overstates by about the share of the rows that the terms use up.
            robust = hc3(fit)
            self.robust = replace(robust, root=robust.root * np.sqrt(1 - fit.matrix.size / fit.frame.size))

    def support(self, gradient: Floats) -> float:
        """The effective number of clusters, or of cases, that a quantity rests on.

        Carter, Schnepel and Steigerwald (2017), Review of Economics and Statistics 99.
        """
        root = self.fit.inverse_root
        pulls = np.dot((root @ (gradient @ root)).reshape(len(self.variances), -1), self.block)
        shares = np.einsum("an,abn,bn->n", pulls, self.variances, pulls)
        shares = shares if self.clusters is None else np.bincount(self.clusters, shares)
        if not 0 < shares.max() < np.inf:
            return np.inf
        shares = shares / shares.max()
        return float(shares.sum() ** 2 / (shares @ shares) * (self.cases_per_row if self.clusters is None else 1))

    def degrees_of_freedom(self, gradient: Floats, *, is_trend: bool = False) -> float | None:
        """Those of a quantity's interval, or None if it rests on one cluster and has no valid interval.

        A trend's ends rest on the first and the last stretch of time, but leaving those out moves it, as it should.
        """
        most = self.fit.covariance.degrees_along(gradient)
        if self.clusters is None or is_trend:
            return most
        support = self.support(gradient)
        return None if support < MIN_CLUSTERS else min(most, _degrees(support))

    def p_value(self, contrasts: Floats, picked_from: int = 1, *, is_trend: bool = False) -> float:
        """Test that none of these changes in the columns moves any linear predictor.

        One that was picked as the best in a space of several dimensions is tested by Scheffé's rule.
        """
        fit = self.fit
        gradients = fit.for_every_output(np.atleast_2d(contrasts))
        values = gradients @ fit.parameters
        if fit.is_exact:
            return float(np.abs(values).max() <= ROUNDING_ERROR * np.abs(fit.parameters[1:]).max(initial=0))
        support, tested = self.support(_strongest(values, gradients, fit.covariance)), len(values) * picked_from
        tests = [(fit.covariance, _degrees(support) if self.clusters is not None and not is_trend else np.inf)]
        if self.robust:
            tests.append((self.robust, DEGREES_PER_ROW * support))
        if self.clusters is None and support < AMPLE_CASES:
            tests.append((self.classical, np.inf))
        p_values = []
        for covariance, degrees in tests:
            test, degrees = (
                covariance.joint_test(values, gradients),
                min(covariance.degrees_along(gradients), degrees * tested),
            )
            p_values.append(1.0 if test is None else float(fdtrc(tested, degrees, test[0] / picked_from)))
        return 1.0 if math.isnan(worst := max(p_values)) else worst


def _strongest(values: Floats, gradients: Floats, covariance: Covariance) -> Floats:
    """The gradient of the value that lies most standard errors from zero."""
    if len(values) == 1:
        return np.asarray(gradients[0])
    errors = np.linalg.norm(gradients @ covariance.root, axis=1)
    return np.asarray(gradients[(np.abs(values) / np.maximum(errors, 1e-300)).argmax()])


def _degrees(support: float) -> float:
    """One less than a few equal clusters. The jackknife is cautious for more, which need not be equal."""
    return max((support - 1) * min(support / 2, 2), 1e-3)
