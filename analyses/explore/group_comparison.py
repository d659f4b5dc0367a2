"""The numbers of `by_group`: each group's mean or rate, its difference from a reference, and its distribution."""

from dataclasses import dataclass

import numpy as np

from kaiki import SMALLEST_GROUP, internal

from ..numerics.arrays import Floats, Integers
from ..plotting.bins import Bins, coarse_bin_count, make_bins
from . import group_means
from .grouping import Grouping

HISTOGRAM_BINS = (8, 30)
MAX_ROWS_MARKED = 100


@dataclass(frozen=True)
class GroupResult:
    rows: int
    mean: float
    """For classes, the share of the rows that are in the positive class."""
    ci_low: float | None
    ci_high: float | None


@dataclass(frozen=True)
class Difference:
    """A group's mean or rate, less the reference's."""

    estimate: float
    ci_low: float | None
    ci_high: float | None

    @property
    def is_clear(self) -> bool:
        return self.ci_low is not None and self.ci_high is not None and not self.ci_low <= 0 <= self.ci_high


@dataclass(frozen=True, eq=False)
class Histograms:
    bins: Bins
    counts: Integers
    """By group and bin."""
    marked: list[Floats]
    """Each group's distinct values, where they are few enough to mark and may be shown."""


@dataclass(frozen=True, eq=False)
class ClassCounts:
    classes: Grouping
    counts: Integers
    """By group and class."""


@dataclass(frozen=True)
class Result:
    target: str
    by: str
    positive: list[str]
    """The classes whose rate is compared. Empty when the target is a number."""
    rows_used: int
    group: str | None
    """The column of repeated units that the intervals allow for."""
    weights: str | None
    reference: str
    groups: dict[str, GroupResult]
    differences: dict[str, Difference]
    grouping: Grouping = internal()
    distribution: Histograms | ClassCounts | None = internal()
    """None for two classes, whose rates say it all."""
    people: bool = internal()


def compare_groups(
    y: Floats, codes: Integers, reference: int, clusters: Integers | None, *, is_rate: bool
) -> tuple[list[GroupResult], dict[int, Difference]]:
    """A result for each group code, and a difference for each but the reference."""
    members = (codes == code for code in range(int(codes.max()) + 1))
    if clusters is None:
        means = [group_means.group_mean(np.sort(y[rows])) for rows in members]
    else:
        means = [group_means.clustered_mean(y[rows], clusters[rows], int(clusters.max()) + 1) for rows in members]
    interval = group_means.rate_interval if is_rate else group_means.mean_interval
    difference_interval = group_means.rate_difference_interval if is_rate else group_means.mean_difference_interval
    differences = {
        code: Difference(group.mean - means[reference].mean, *difference_interval(group, means[reference]))
        for code, group in enumerate(means)
        if code != reference
    }
    return [GroupResult(group.rows, group.mean, *interval(group)) for group in means], differences


def default_reference(counts: Integers, *, ordered: bool) -> int:
    """As in `model`: the first level of an ordered column that has enough rows, and otherwise the commonest."""
    is_large = counts >= min(SMALLEST_GROUP, counts.max())
    return int(is_large.argmax() if ordered else counts.argmax())


def cross_table(codes: Integers, columns: Integers, column_count: int) -> Integers:
    """The rows in each group and column."""
    size = (int(codes.max()) + 1) * column_count
    return np.bincount(codes.astype(np.intp) * column_count + columns, minlength=size).reshape(-1, column_count)


def make_histograms(y: Floats, codes: Integers, *, people: bool) -> Histograms:
    sizes = np.bincount(codes)
    most = int(np.clip(2.5 * np.median(sizes) ** 0.5, *HISTOGRAM_BINS))
    bins = make_bins(np.sort(y), coarse_bin_count(len(y), most) if people else most, people=people)
    is_marked = not people and sizes.max() <= MAX_ROWS_MARKED
    marked = [np.unique(np.clip(y[codes == code], *bins.limits)) for code in range(len(sizes)) if is_marked]
    return Histograms(bins, cross_table(codes, bins.index(y), bins.count), marked)
