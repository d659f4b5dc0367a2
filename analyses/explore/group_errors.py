"""How uncertain a group's mean is, and the difference between two, where rows or whole units are independent.

For rows this is Welch's variance. For units, and for a survey, it is the models' own covariance of the groups' means.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from msgspec import Struct
from scipy.special import stdtrit

from ..models.dataset import Dataset
from ..models.dependence import dependence_of
from ..models.families.linear import Linear
from ..models.fits import Fit
from ..models.frame.frame import Frame
from ..models.frame.variables import Variable
from ..models.responses import Numbers
from ..models.terms import Levels
from ..numerics.arrays import Floats, Integers, weighted
from ..numerics.ranks import Ranked
from ..roles import Groups
from .cases import Cases

# Three units, if they are about equally large.
MIN_UNITS = 2.5
# With fewer, Welch's interval is too narrow, and the one that is shown takes the cautious variance too.
FEW_UNITS = 6
BORROWED_UNITS = 20


@dataclass(frozen=True)
class Error:
    variance: float
    degrees_of_freedom: float
    cautious_variance: float = 0.0
    """A larger variance for tests, where the usual one may be too small by luck."""

    def critical_value(self, alpha: float) -> float:
        return float(stdtrit(max(self.degrees_of_freedom, 1), 1 - alpha / 2))

    def margin(self, alpha: float) -> float:
        return self.critical_value(alpha) * math.sqrt(self.variance)

    def cautious_margin(self, alpha: float) -> float:
        return self.critical_value(alpha) * math.sqrt(max(self.variance, self.cautious_variance))


class Errors(Protocol):
    """Groups go by their codes. An error is None where the data cannot give one."""

    def of_mean(self, group: int) -> Error | None: ...

    def of_difference(self, group: int, other: int) -> Error | None: ...


class RowErrors(Struct, frozen=True):
    means: list[Error | None]

    @classmethod
    def of(cls, groups: Sequence[Ranked]) -> RowErrors:
        return cls([Error(each.variance() / len(each), len(each) - 1) if len(each) > 1 else None for each in groups])

    def of_mean(self, group: int) -> Error | None:
        return self.means[group]

    def of_difference(self, group: int, other: int) -> Error | None:
        one, two = self.means[group], self.means[other]
        return _welch(one, two) if one and two else None


class UnitErrors(Struct, frozen=True, eq=False):
    roots: Floats
    """L such that L L' is the covariance of the groups' means."""
    units: Floats
    """For each group, as many equally large units as would say as much as the real ones (Kish 1965)."""
    are_apart: bool
    """Whether no unit is in two groups."""

    @classmethod
    def of(cls, cases: Cases, residuals: Floats, codes: Integers, units: Groups | None) -> UnitErrors:
        """With no `units`, each case is one."""
        count = int(codes.max()) + 1
        levels = tuple(map(str, range(count)))
        counts = None if cases.weights is None else cases.weights.astype(np.float64)
        frame = Frame(
            variables={"by": Variable("by", "by", codes, levels, weights=counts)},
            positions=np.arange(len(codes)),
            weights=counts,
            sampling_weights=cases.sampling_weights,
            intercept=False,
            groups=units and replace(units, is_sample=True),
        )
        effective, roots = _effective_units(frame, codes), np.zeros((count, 1))
        if effective.max() >= MIN_UNITS:
            data = Dataset(frame, Numbers("y", residuals, weights=counts))
            matrix = data.matrix([Levels("by", levels, tuple(range(count)))])
            roots = matrix.to_raw @ dependence_of(frame).covariance(Fit.of(Linear(), data, matrix)).root
            # What is left in a group that does not vary is rounding noise.
            roots[np.bincount(codes, residuals != 0) == 0] = 0
        return cls(roots, effective, units is None or units.lies_within(codes))

    def of_mean(self, group: int) -> Error | None:
        root, units = self.roots[group], float(self.units[group])
        return Error(float(root @ root), units - 1) if units >= MIN_UNITS else None

    def of_difference(self, group: int, other: int) -> Error | None:
        one, two = self.of_mean(group), self.of_mean(other)
        if one is None or two is None:
            return None
        if self.are_apart:
            apart, is_thin = _welch(one, two), self.units[[group, other]].min() < FEW_UNITS
            return replace(apart, variance=apart.cautious_variance) if is_thin else apart
        gaps = self.roots[group] - self.roots[other]
        return Error(float(gaps @ gaps), min(one.degrees_of_freedom, two.degrees_of_freedom))


def _effective_units(frame: Frame, codes: Integers) -> Floats:
    weights = weighted(np.ones(frame.rows), frame.fit_weights)
    if frame.groups:
        cells = np.bincount(frame.groups.codes * (codes.max() + 1) + codes, weights)
        squares = np.bincount(np.arange(len(cells)) % (codes.max() + 1), cells**2)
    else:
        squares = np.bincount(codes, weighted(weights, frame.sampling_weights))
    return np.bincount(codes, weights) ** 2 / squares


def _welch(one: Error, two: Error) -> Error:
    """Of the difference between independent means.

    A small group of a skewed column often misses the long tail, and then both its mean and its spread are too low.
    So in a test, a group with less spread than the two have together borrows some of theirs.
    """
    variances = np.array([one.variance, two.variance])
    degrees = np.array([one.degrees_of_freedom, two.degrees_of_freedom])
    if not variances.sum():
        return Error(0.0, float(degrees.sum()))
    spreads = variances * (degrees + 1)
    borrowed = (degrees * spreads + BORROWED_UNITS * np.average(spreads, weights=degrees)) / (degrees + BORROWED_UNITS)
    return Error(
        float(variances.sum()),
        float(variances.sum() ** 2 / (variances**2 / degrees).sum()),
        float((np.maximum(spreads, borrowed) / (degrees + 1)).sum()),
    )
