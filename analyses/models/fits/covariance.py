"""The uncertainty of a fit's parameters."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import fdtrc

from ...numerics.arrays import Floats, Integers
from ...numerics.intervals import Estimate, critical_value, wald
from ...numerics.strata import Stratum, degrees_of_sum
from ..matrix.factors import triangle

Kind = Literal["classical", "hc3", "cluster", "hac"]
# With this share of each variance left by the earlier values, Cholesky's quick factor keeps enough digits.
OWN_SHARE = 1e-4


@dataclass(frozen=True, eq=False)
class Covariance:
    """Gives intervals and tests for anything whose gradient in the parameters is known."""

    kind: Kind
    root: Floats
    """L such that L L' is the covariance of the parameters."""
    degrees_of_freedom: float
    clusters: Integers | None = None
    """Each row's group or block of time, where only these are taken to be independent."""
    strata: tuple[Stratum, ...] = ()
    """The parts of it that come from an experiment's whole plots."""

    @property
    def critical_value(self) -> float:
        return critical_value(self.degrees_of_freedom)

    def degrees_along(self, gradient: Floats) -> float:
        """Those of one quantity, which are fewer if it compares whole plots."""
        if not self.strata:
            return self.degrees_of_freedom
        parts = [(float(np.square(gradient @ root).sum()), degrees) for root, degrees in self.strata]
        return degrees_of_sum(float(np.square(gradient @ self.root).sum()), self.degrees_of_freedom, parts)

    def estimate(self, value: float, gradient: Floats) -> Estimate:
        """The delta method, for a quantity with this gradient in the parameters."""
        return wald(value, float(np.linalg.norm(gradient @ self.root)), self.degrees_along(gradient))

    def joint_test(self, values: Floats, gradients: Floats) -> tuple[float, float] | None:
        """F and its p-value for all the values being zero. None if the clusters are too few to test so many."""
        if self.clusters is not None and 2 * len(values) > self.degrees_of_freedom:
            return None
        spread = gradients @ self.root
        whitened = _whitened(values, spread)
        statistic = float(whitened @ whitened) / len(values)
        return statistic, float(fdtrc(len(values), self.degrees_of_freedom, statistic))

    def widened(self, root: Floats) -> "Covariance":
        """With an independent source of error added."""
        root = np.hstack([self.root, root])
        return replace(self, root=triangle(root.T).T if root.shape[1] > len(root) else root)


def _whitened(values: Floats, spread: Floats) -> Floats:
    """The values in coordinates where their errors are independent and of size 1, given a root of their covariance."""
    if len(values) == 1 and spread.any():
        return np.asarray(values / np.linalg.norm(spread))
    covariance = spread @ spread.T
    with suppress(np.linalg.LinAlgError):
        factor = np.linalg.cholesky(covariance)
        if (factor.diagonal() ** 2 > OWN_SHARE * covariance.diagonal()).all():
            return np.asarray(np.linalg.solve(factor, values))
    return np.asarray(np.linalg.lstsq(spread, values, rcond=1e-15)[0])
