"""Each group's mean or rate, and the difference between two groups, with 95% intervals.

Without clusters these are the t and Welch intervals for means, and Wilson's and Newcombe's for rates. With clusters the
same formulas take the bias-reduced cluster-robust variance (CR2) and count clusters where they would count rows.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from ..numerics.arrays import Floats, Integers

Interval = tuple[float, float] | tuple[None, None]
NO_INTERVAL = (None, None)


@dataclass(frozen=True, eq=False)
class GroupMean:
    rows: int
    mean: float
    variance: float
    """Of the mean. NaN with a single row or cluster."""
    units: float
    """The rows, or the number of equally large clusters that would say as much as the real ones."""
    deviations: Floats | None = None
    """What each cluster adds to the error of the mean. Their squares sum to `variance`."""
    members: Integers | None = None
    """The group's rows in each cluster."""


def group_mean(ordered: Floats) -> GroupMean:
    rows = len(ordered)
    if ordered[0] == ordered[-1]:
        return GroupMean(rows, float(ordered[0]), 0.0 if rows > 1 else math.nan, rows)
    return GroupMean(rows, float(ordered.mean()), float(ordered.var(ddof=1)) / rows, rows)


def clustered_mean(values: Floats, clusters: Integers, cluster_count: int) -> GroupMean:
    # Sorted, the values give the same sums whatever the order of the rows.
    order = np.argsort(values)
    plain, members = group_mean(values[order]), np.bincount(clusters, minlength=cluster_count)
    if members.max() == plain.rows:
        return GroupMean(plain.rows, plain.mean, math.nan, 1)
    sums = np.bincount(clusters[order], values[order] - plain.mean, minlength=cluster_count)
    deviations = sums / plain.rows / np.sqrt(1 - members / plain.rows)
    units = plain.rows**2 / float(members @ members)
    return GroupMean(plain.rows, plain.mean, float(deviations @ deviations), units, deviations, members)


def mean_interval(group: GroupMean) -> Interval:
    if math.isnan(group.variance):
        return NO_INTERVAL
    margin = _critical_value(group.units - 1) * math.sqrt(group.variance)
    return group.mean - margin, group.mean + margin


def mean_difference_interval(group: GroupMean, reference: GroupMean) -> Interval:
    if not group.variance + reference.variance > 0:
        return NO_INTERVAL
    if _share_clusters(group, reference):
        degrees_of_freedom = min(group.units, reference.units) - 1
    else:
        spread = sum(each.variance**2 / (each.units - 1) for each in (group, reference))
        degrees_of_freedom = (group.variance + reference.variance) ** 2 / spread
    variance = max(group.variance + reference.variance - 2 * _covariance(group, reference), 0)
    difference, margin = group.mean - reference.mean, _critical_value(degrees_of_freedom) * math.sqrt(variance)
    return difference - margin, difference + margin


def rate_interval(group: GroupMean) -> tuple[float, float]:
    rate, z = group.mean, float(ndtri(0.975))
    rows = _effective_rows(group)
    centre = (rate + z**2 / (2 * rows)) / (1 + z**2 / rows)
    margin = z * math.sqrt(rate * (1 - rate) / rows + z**2 / (4 * rows**2)) / (1 + z**2 / rows)
    return (centre - margin if rate > 0 else 0.0), (centre + margin if rate < 1 else 1.0)


def rate_difference_interval(group: GroupMean, reference: GroupMean) -> Interval:
    (low, high), (reference_low, reference_high) = rate_interval(group), rate_interval(reference)
    covariance = _covariance(group, reference)
    correlation = covariance / math.sqrt(group.variance * reference.variance) if covariance else 0

    def combined(one: float, other: float) -> float:
        return math.sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    difference = group.mean - reference.mean
    return (
        difference - combined(group.mean - low, reference_high - reference.mean),
        difference + combined(high - group.mean, reference.mean - reference_low),
    )


def _effective_rows(group: GroupMean) -> float:
    """How many independent rows would fix the rate as well (Korn and Graubard)."""
    if group.deviations is None or not group.variance:
        return group.units
    shrinkage = (float(ndtri(0.975)) / _critical_value(group.units - 1)) ** 2
    return min(group.mean * (1 - group.mean) / group.variance * shrinkage, group.rows)


def _share_clusters(one: GroupMean, other: GroupMean) -> bool:
    return one.members is not None and other.members is not None and bool(one.members @ other.members)


def _covariance(one: GroupMean, other: GroupMean) -> float:
    return 0.0 if one.deviations is None or other.deviations is None else float(one.deviations @ other.deviations)


def _critical_value(degrees_of_freedom: float) -> float:
    return float(stdtrit(max(degrees_of_freedom, 1), 0.975))
