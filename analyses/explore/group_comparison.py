"""Compares every two groups, and makes the one claim that `by_group` states."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct

from kaiki import SMALLEST_GROUP, internal

from ..numerics.arrays import Integers
from ..numerics.ranks import Ranked
from ..plotting.ranges import Limits
from .group_distributions import ClassCounts, Histograms
from .group_errors import Errors
from .group_means import Amounts, Mean, Rates
from .grouping import Grouping
from .vocabulary import Vocabulary

ALPHA = 0.03
"""This analysis's share of the 5% of pages that may state a difference where there is none. The model has the rest."""


class GroupResult(Struct, frozen=True):
    rows: int
    mean: float
    """For classes, the share of the rows that are in the positive class."""
    ci_low: float | None
    ci_high: float | None


@dataclass(frozen=True)
class Difference:
    """The mean or rate of the group `level`, less that of the group `reference`."""

    level: str
    reference: str
    estimate: float
    ci_low: float | None
    ci_high: float | None
    clear: bool
    """Whether it is beyond chance, given how many pairs were compared. The interval is a plain 95% one."""
    evidence: float | None = internal(None)
    """The gap as a multiple of the smallest that would be clear. None for a pair that was not tested."""

    @property
    def excludes_zero(self) -> bool:
        return self.ci_low is not None and self.ci_high is not None and not self.ci_low <= 0 <= self.ci_high


@dataclass(frozen=True)
class Claim(Difference):
    """That the groups differ. Its numbers are those of the largest clear gap, or else of the one nearest to clear."""

    id: str = ""
    columns: tuple[str, ...] = ()


class LeftOutUnits(Struct, frozen=True):
    """So many rows were left out, because the `column` gives them another unit than the `usual` one."""

    column: str
    usual: str
    count: int


@dataclass(frozen=True)
class Result:
    target: str
    by: str
    positive: list[str]
    """The classes whose rate is compared. Empty when the target is a number."""
    rows_used: int
    group: str | None
    """The column of repeated units that the intervals allow for."""
    time: list[str]
    """The columns of the time order that they allow for."""
    weights: str | None
    sampling_weights: str | None
    reference: str
    other_units: LeftOutUnits | None
    has_uneven_gaps: bool
    """Whether the target is missing clearly more often in some groups, so that the rest may not be comparable."""
    claims: list[Claim]
    groups: dict[str, GroupResult]
    differences: dict[str, Difference]
    """Those of the pairs that have the reference."""
    pairs: list[Difference]
    grouping: Grouping = internal()
    distribution: Histograms | ClassCounts | None = internal()
    """None for two classes, whose rates say it all."""
    people: bool = internal()
    vocabulary: Vocabulary = internal()
    counted_in: str = internal()
    """What the cases are, as a sentence of the write-up's cases.toml."""


def compare_groups(
    groups: dict[str, Mean], reference: str, errors: Errors, measure: Amounts | Rates
) -> tuple[dict[str, GroupResult], list[Difference]]:
    """Each group's result, and the difference of every pair, with the pairs that have the reference first."""
    keys, means = list(groups), list(groups.values())
    results = {
        key: GroupResult(mean.cases, mean.value, *(measure.interval(mean) or (None, None)))
        for key, mean in groups.items()
    }
    order = sorted(range(len(keys)), key=lambda code: keys[code] != reference)
    gaps = {(one, other): errors.of_difference(one, other) for other, one in itertools.combinations(order, 2)}
    intervals = {
        (one, other): error and measure.gap_interval(means[one], means[other], error)
        for (one, other), error in gaps.items()
    }
    told = told_groups(results)
    tested = {pair for pair, interval in intervals.items() if interval and all(keys[code] in told for code in pair)}
    differences = []
    for (one, other), error in gaps.items():
        low, high = intervals[one, other] or (None, None)
        evidence, is_clear = None, False
        if error and low is not None and high is not None and (one, other) in tested:
            # Bonferroni's rule. The groups differ as a whole exactly when some pair does.
            evidence = measure.evidence(means[one], means[other], error, ALPHA / len(tested))
            is_clear = evidence > 1 and not low <= 0 <= high
        gap = means[one].value - means[other].value
        differences.append(Difference(keys[one], keys[other], gap, low, high, is_clear, evidence))
    return results, differences


def told_groups(groups: dict[str, GroupResult]) -> dict[str, GroupResult]:
    """A group of a few rows is in the tables, but it is no finding."""
    large = {key: group for key, group in groups.items() if group.rows >= SMALLEST_GROUP}
    return large if len(large) > 1 else groups


def make_claim(by: str, groups: dict[str, GroupResult], pairs: Sequence[Difference]) -> Claim:
    told = told_groups(groups)
    if clear := [pair for pair in pairs if pair.clear]:
        lead = max(clear, key=lambda pair: abs(pair.estimate))
    elif tested := [pair for pair in pairs if pair.evidence is not None]:
        lead = max(tested, key=lambda pair: pair.evidence or 0)
    else:
        untested = [pair for pair in pairs if pair.level in told and pair.reference in told]
        lead = max(untested, key=lambda pair: abs(pair.estimate))
    return Claim(**vars(lead), id=by, columns=(by,))


def default_reference(counts: Integers, *, ordered: bool) -> int:
    """As in `model`: the first level of an ordered column that has enough rows, and otherwise the commonest."""
    is_large = counts >= min(SMALLEST_GROUP, counts.max())
    return int(is_large.argmax() if ordered else counts.argmax())


def possible_means(y: Ranked, fewest: int, *, is_percentage: bool) -> Limits:
    """The ends of the column's scale: a value at which it piles up, or else 0 or 100% if it never passes them."""
    low, high = y.ends()
    piled = y.by_person.ends(min(max(fewest, 3), len(y.by_person)))
    lowest = 0.0 if low >= 0 else -math.inf
    highest = 0.0 if high <= 0 else 100.0 if is_percentage and high <= 100 else math.inf
    return (low if piled[0] == low else lowest), (high if piled[1] == high else highest)
