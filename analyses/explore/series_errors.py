"""How uncertain a group's mean is, and the difference between two, where neighbouring times are alike.

The error of such a contrast is a sum over time, so its variance depends on the slow swings of what is summed. These are
measured by a few cosine waves, and carried over to the sum by an AR(1) model. A short series leaves the persistence in
doubt, so the variance is averaged over all that the waves allow, and the doubt costs degrees of freedom. This follows
Müller and Watson, "Low-Frequency Econometrics" (2017).
"""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats, Integers
from .group_errors import Error

MAX_STEPS = 120
WAVES, MIN_WAVES = 30, 3
PERSISTENCES = 14
MIN_SPREAD_RATIO = 0.01
NEGLIGIBLE = 1e-4


class SeriesErrors(Struct, frozen=True, eq=False):
    shares: Floats
    """For each group, the share of its cases at each step of time."""
    deviations: Floats
    """What each step adds to the error of each group's mean."""
    correlations: Floats
    """For each persistence that is tried, the correlation of any two steps."""
    log_priors: Floats

    @classmethod
    def of(cls, residuals: Floats, groups: Integers, ticks: Integers, weights: Integers | None) -> SeriesErrors:
        span = int(ticks.max()) + 1
        count = min(span, MAX_STEPS)
        cells, size = groups.astype(np.intp) * count + ticks * count // span, (int(groups.max()) + 1) * count
        weighted = residuals if weights is None else residuals * weights
        # Sorted, the values give the same sums whatever the order of the rows.
        order = np.argsort(weighted)
        members = np.bincount(cells, weights, size).reshape(-1, count)
        sums = np.bincount(cells[order], weighted[order], size).reshape(-1, count)
        cases = members.sum(axis=1, keepdims=True)
        # From independent steps to nearly a random walk, with every persistence between as likely beforehand.
        persistences = 1 - np.geomspace(1, 0.2 / count, PERSISTENCES)
        lags = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
        return cls(
            members / cases, sums / cases, persistences[:, None, None] ** lags, np.log(np.gradient(persistences))
        )

    def of_mean(self, group: int) -> Error | None:
        return self._error([group], self.deviations[group])

    def of_difference(self, group: int, other: int) -> Error | None:
        return self._error([group, other], self.deviations[group] - self.deviations[other])

    def _error(self, groups: list[int], deviations: Floats) -> Error | None:
        """Each step's deviation is taken to be its share of the cases, times their spread, times one AR(1) series."""
        shares = self.shares[groups]
        waves = _waves(shares)
        count = waves.shape[1]
        if count < MIN_WAVES:
            return None
        observed = deviations @ waves
        if not observed.any():
            return Error(0.0, count)
        spreads = (self.deviations[groups] ** 2).sum(axis=1) / (shares**2).sum(axis=1)
        # A short stretch hides part of its own spread, so it gets at least that of the longer one.
        steps = (shares > 0).sum(axis=1)
        least = max(spreads[steps == steps.max()].mean(), MIN_SPREAD_RATIO * spreads.max())
        sizes = np.sqrt(np.maximum(spreads, least)) @ shares
        loadings = sizes[:, None] * waves
        covariances = loadings.T @ self.correlations @ loadings
        scales = np.linalg.solve(covariances, observed) @ observed / count
        log_odds = self.log_priors - (np.linalg.slogdet(covariances)[1] + count * np.log(scales)) / 2
        odds = np.exp(log_odds - log_odds.max())
        variances = scales * (self.correlations @ sizes @ sizes)
        typical = np.average(np.log(variances), weights=odds)
        doubt = np.average((np.log(variances) - typical) ** 2, weights=odds)
        # The scaled inverse chi-squared whose logarithm has the same mean and variance as this mixture's.
        degrees = 1 + 2 / (2 / (count - 1) + doubt)
        return Error(float(np.exp(typical + 1 / count - 1 / degrees)), float(degrees))


def _waves(shares: Floats) -> Floats:
    """Slow waves over the steps, one in each column, to which the groups' own means add nothing."""
    sizes = shares.sum(axis=0)
    # Time runs with the cases, so that a group which lasts a few steps gets its share of the waves.
    clock = (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    cosines = np.cos(np.pi * np.outer(clock, np.arange(1, WAVES + 1))) * (sizes > 0)[:, None]
    cosines -= shares.T @ np.linalg.lstsq(shares.T, cosines, rcond=NEGLIGIBLE)[0]
    waves, strengths, _ = np.linalg.svd(cosines, full_matrices=False)
    return waves[:, strengths > NEGLIGIBLE]
