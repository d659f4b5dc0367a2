"""Intervals for a group's mean or rate and for the difference between two groups, and the test of that difference.

Means have t intervals, and rates have Wilson's and Newcombe's. Where rows are alike, a rate counts only as many cases
as would fix it as well (Korn and Graubard 1998).
"""

import math

from msgspec import Struct
from scipy.special import betaincinv, ndtri

from ..numerics.arrays import EPSILON
from ..plotting.ranges import Limits
from .group_errors import Error

SHOWN_ALPHA = 0.05


class Mean(Struct, frozen=True):
    value: float
    cases: int
    error: Error | None


class Amounts(Struct, frozen=True):
    """Intervals for means of a number."""

    possible: Limits

    def interval(self, mean: Mean) -> Limits | None:
        return _around(mean.value, mean.error.margin(SHOWN_ALPHA), self.possible) if mean.error else None

    def gap_interval(self, one: Mean, other: Mean, error: Error) -> Limits | None:
        widest = self.possible[1] - self.possible[0]
        return (
            _around(one.value - other.value, error.margin(SHOWN_ALPHA), (-widest, widest)) if error.variance else None
        )

    def evidence(self, one: Mean, other: Mean, error: Error, alpha: float) -> float:
        """The gap as a multiple of the smallest that is clear at this level."""
        return abs(one.value - other.value) / error.cautious_margin(alpha)


def _around(value: float, margin: float, possible: Limits) -> Limits:
    return max(value - margin, possible[0]), min(value + margin, possible[1])


class Rates(Struct, frozen=True):
    """Intervals for the shares of cases in a class."""

    are_independent: bool

    def interval(self, mean: Mean) -> Limits | None:
        return self._wilson(mean) if mean.error or self.are_independent else None

    def gap_interval(self, one: Mean, other: Mean, error: Error) -> Limits | None:
        return self._combined(one, other, self._wilson(one), self._wilson(other), error)

    def evidence(self, one: Mean, other: Mean, error: Error, alpha: float) -> float:
        """As for amounts. Wilson's limits make too much of one event in a small group, so these are exact ones."""
        low, high = self._combined(one, other, self._exact(one, alpha), self._exact(other, alpha), error)
        gap = one.value - other.value
        return abs(gap) / max(gap - low if gap > 0 else high - gap, EPSILON)

    def _wilson(self, mean: Mean) -> Limits:
        rate, cases, z = mean.value, self._effective_cases(mean, SHOWN_ALPHA), float(ndtri(1 - SHOWN_ALPHA / 2))
        centre = (rate + z**2 / (2 * cases)) / (1 + z**2 / cases)
        margin = z * math.sqrt(rate * (1 - rate) / cases + z**2 / (4 * cases**2)) / (1 + z**2 / cases)
        return (centre - margin if rate > 0 else 0.0), (centre + margin if rate < 1 else 1.0)

    def _exact(self, mean: Mean, alpha: float) -> Limits:
        """Clopper and Pearson's."""
        cases = self._effective_cases(mean, alpha)
        events, others = mean.value * cases, (1 - mean.value) * cases
        return (
            float(betaincinv(events, others + 1, alpha / 2)) if events else 0.0,
            float(betaincinv(events + 1, others, 1 - alpha / 2)) if others else 1.0,
        )

    def _effective_cases(self, mean: Mean, alpha: float) -> float:
        if self.are_independent or mean.error is None:
            return mean.cases
        if not (mean.error.variance and 0 < mean.value < 1):
            return min(mean.error.degrees_of_freedom + 1, mean.cases)
        shrinkage = (float(ndtri(1 - alpha / 2)) / mean.error.critical_value(alpha)) ** 2
        return min(mean.value * (1 - mean.value) / mean.error.variance * shrinkage, mean.cases)

    def _combined(self, one: Mean, other: Mean, limits: Limits, other_limits: Limits, error: Error) -> Limits:
        """The limits of a difference from those of its two rates (Newcombe 1998)."""
        first, second = (each.error.variance if each.error else 0.0 for each in (one, other))
        shared = (first + second - error.variance) / (2 * math.sqrt(first * second)) if first * second else 0.0
        correlation = min(max(shared, -1), 1)

        def joint(margin: float, other_margin: float) -> float:
            return math.sqrt(max(margin**2 + other_margin**2 - 2 * correlation * margin * other_margin, 0))

        gap = one.value - other.value
        return (
            gap - joint(one.value - limits[0], other_limits[1] - other.value),
            gap + joint(limits[1] - one.value, other.value - other_limits[0]),
        )
