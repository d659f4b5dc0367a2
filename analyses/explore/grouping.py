"""Sorts rows into groups by one column. For people, no group has under five of them."""

from dataclasses import dataclass, replace

import numpy as np

from kaiki import SMALLEST_GROUP, InputError, Translator

from ..numerics.arrays import Integers
from ..numerics.columns import MISSING_LEVEL, POOLED_LEVEL, level_codes
from . import message
from .cases import Cases

MAX_GROUPS = 60


@dataclass(frozen=True)
class Grouping:
    column: str
    levels: list[str | None]
    """The level of each named group. None stands for the rows that lack one."""
    small_rows: int = 0
    """The rows in levels too small to be named. They form one more group, or join the `host`."""
    host: int | None = None

    @property
    def has_pool(self) -> bool:
        return self.small_rows > 0 and self.host is None

    @property
    def count(self) -> int:
        return len(self.levels) + self.has_pool

    @property
    def keys(self) -> list[str]:
        """What the results call each group."""
        keys = [MISSING_LEVEL if level is None else level for level in self.levels]
        return [*keys, POOLED_LEVEL] if self.has_pool else keys


def make_grouping(cases: Cases, column: str) -> tuple[Integers, Grouping]:
    """The group of each row, and what the groups are."""
    if cases.data.columns[column].private:
        raise InputError(message("private_groups", column=column))
    codes, levels = level_codes(cases.data.frame[column])
    if len(levels) > MAX_GROUPS:
        raise InputError(message("too_many_groups", column=column, count=len(levels), most=MAX_GROUPS))
    codes = np.where(codes < 0, len(levels), codes)
    size, smallest = int(codes.max()) + 1, cases.smallest_group
    counts, is_small = cases.count(codes, size), cases.count_people(codes, size) < smallest
    named, small_rows = np.flatnonzero(~is_small), int(counts[is_small].sum())
    # Too few for a pool, they join the largest group. Left out, their mean would follow from the overall one.
    is_too_few = small_rows and cases.count_people(is_small[codes], 2)[1] < smallest
    host = int(np.argmax(counts[named])) if is_too_few and len(named) else None
    group_of = np.full(len(counts), len(named) if host is None else host)
    group_of[named] = np.arange(len(named))
    return group_of[codes], Grouping(column, [[*levels, None][code] for code in named], small_rows, host)


def group_labels(groups: Grouping, t: Translator) -> list[str]:
    t = t.beside(__file__)
    labels = [t("missing") if level is None else t.level(groups.column, level) for level in groups.levels]
    if groups.host is not None:
        labels[groups.host] = t("with_small", level=labels[groups.host])
    return [*labels, t("pool")] if groups.has_pool else labels


def explain_pooling(groups: Grouping, t: Translator) -> str:
    if not groups.small_rows:
        return ""
    group = group_labels(replace(groups, host=None), t)[-1 if groups.host is None else groups.host]
    column = t.label(groups.column)
    return t.beside(__file__)("pooled", column=column, rows=groups.small_rows, fewest=SMALLEST_GROUP, group=group)
