"""Rows that are alike within a group."""

from dataclasses import replace

import numpy as np

from ...numerics.arrays import Floats, Integers, weighted
from ...roles import Groups
from ..fits import Covariance, Fit
from ..frame.frame import Frame
from ..frame.split import Split
from .dependence import FOLDS, Dependence
from .jackknife import jackknife

MAX_GROUP_SHARE = 0.9
DEGREES_PER_GROUP = 1.5
# Fewer would leave no test of a curve.
MIN_DEGREES = 10


class Clustered(Dependence):
    """Gives the jackknife over groups, and folds that hold whole groups out."""

    @classmethod
    def applies_to(cls, frame: Frame) -> bool:
        return frame.clusters is not None

    @property
    def groups(self) -> Groups:
        assert self.frame.clusters
        return self.frame.clusters

    def covariance(self, fit: Fit, *, robust: bool = False) -> Covariance:
        covariance = jackknife(fit, self.groups.codes, "cluster")
        if self.frame.exposure is None:
            return covariance
        # The jackknife is cautious for unequal groups, so each effective one gives two degrees of freedom.
        degrees = max(2 * (self._effective_groups(fit) - 1), MIN_DEGREES)
        return replace(covariance, degrees_of_freedom=min(covariance.degrees_of_freedom, degrees))

    def _effective_groups(self, fit: Fit) -> float:
        """As many equal groups as carry the variance of a rate or a share (Satterthwaite 1946).

        Overdispersion grows with the square of a row's count, so the largest rows carry more than the fit assumes.
        """
        frame, usual = self.frame, fit.variances
        excess = max(frame.total(usual * (np.square(fit.pearson) - 1)) / frame.total(np.square(usual)), 0)
        variances = np.bincount(self.groups.codes, weighted(usual + excess * np.square(usual), frame.weights))
        return float(variances.sum() ** 2 / (variances @ variances))

    def split(self, strata: Integers | None) -> Split | None:
        """None where each group has a term, since a group that was held out could not be predicted."""
        if self.groups.column in self.frame.variables:
            return None
        folds = np.random.default_rng(self.frame.seed).permutation(self.groups.count) % FOLDS
        return Split("group", folds.astype(np.int8)[self.groups.codes])

    def score_variance(
        self, directions: Floats, residuals: Floats, left_out: Floats, variance: float
    ) -> tuple[float, float]:
        codes, groups, count = self.groups.codes, self.groups.count, len(directions)
        sums = np.array([np.bincount(codes, direction * left_out) for direction in directions])
        # A column that is constant within groups rests on those groups, however many rows they have.
        shares = np.bincount(codes, np.einsum("ij,ij->j", directions, directions))
        # Columns that follow the groups' own levels leave no residuals between groups to judge them by.
        between = sum(np.bincount(codes, direction) ** 2 for direction in directions) / np.bincount(codes)
        sums = sums / (1 - np.minimum(np.maximum(shares / count, between), MAX_GROUP_SHARE))
        degrees = min(DEGREES_PER_GROUP * shares.sum() ** 2 / (shares @ shares), max(groups - 1 - 2 * between.sum(), 1))
        return float(np.square(sums).sum()) / count * groups / max(groups - count, 1), degrees
