"""How uncertain a group's mean is, and the difference between two, where rows or whole units are independent.

For rows this is Welch's variance. For units it is the bias-reduced cluster-robust variance, CR2 (Bell and McCaffrey
2002), and the degrees of freedom count units where they would count rows.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from scipy.special import stdtrit

from ..numerics.arrays import Floats, Integers
from ..numerics.ranks import Ranked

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


@dataclass(frozen=True)
class RowErrors:
    means: list[Error | None]

    @classmethod
    def of(cls, groups: Sequence[Ranked]) -> RowErrors:
        return cls([Error(each.variance() / len(each), len(each) - 1) if len(each) > 1 else None for each in groups])

    def of_mean(self, group: int) -> Error | None:
        return self.means[group]

    def of_difference(self, group: int, other: int) -> Error | None:
        one, two = self.means[group], self.means[other]
        return _welch(one, two) if one and two else None


@dataclass(frozen=True, eq=False)
class UnitErrors:
    members: Floats
    """The cases by group and unit."""
    deviations: Floats
    """What each unit adds to the error of each group's mean."""

    @classmethod
    def of(cls, residuals: Floats, groups: Integers, units: Integers, weights: Integers | None) -> UnitErrors:
        members, sums = sum_by_cell(residuals, groups, units, weights)
        cases = members.sum(axis=1, keepdims=True)
        return cls(members, sums / np.sqrt(cases * np.maximum(cases - members, 1)))

    def of_mean(self, group: int) -> Error | None:
        members, deviations = self.members[group], self.deviations[group]
        # As many equally large units would say as much as the real ones (Kish).
        units = float(members.sum() ** 2 / (members @ members))
        return Error(float(deviations @ deviations), units - 1) if units >= MIN_UNITS else None

    def of_difference(self, group: int, other: int) -> Error | None:
        one, two = self.of_mean(group), self.of_mean(other)
        if one is None or two is None:
            return None
        apart = _welch(one, two)
        if not self.members[group] @ self.members[other]:
            is_thin = min(one.degrees_of_freedom, two.degrees_of_freedom) + 1 < FEW_UNITS
            return replace(apart, variance=apart.cautious_variance) if is_thin else apart
        gaps = self.deviations[group] - self.deviations[other]
        return Error(float(gaps @ gaps), min(one.degrees_of_freedom, two.degrees_of_freedom))


def sum_by_cell(
    residuals: Floats, groups: Integers, units: Integers, weights: Integers | None
) -> tuple[Floats, Floats]:
    """The cases, and the sum of their residuals, by group and by unit or time."""
    shape = int(groups.max()) + 1, int(units.max()) + 1
    cells = groups.astype(np.intp) * shape[1] + units
    weighted = residuals if weights is None else residuals * weights
    # Sorted, the values give the same sums whatever the order of the rows.
    order = np.argsort(weighted)
    members = np.bincount(cells, weights, math.prod(shape)).astype(np.float64)
    sums = np.bincount(cells[order], weighted[order], math.prod(shape)).astype(np.float64)
    return members.reshape(shape), sums.reshape(shape)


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
