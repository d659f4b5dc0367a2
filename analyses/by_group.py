"""The target's mean or rate in each group, and how far each group lies from a reference."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
import numpy as np

import kaiki
from kaiki import Blocks, Data, InputError, NotApplicable, Text, Translator

from .explore import group_writeup, message
from .explore.columns import smallest_group
from .explore.group_comparison import (
    ClassCounts,
    Result,
    compare_groups,
    cross_table,
    default_reference,
    make_histograms,
)
from .explore.grouping import Grouping, group_labels, make_grouping
from .models.frame.target import class_target
from .numerics.arrays import Floats, Integers, Mask
from .options import Level
from .roles import expand, find_groups, find_weights

BLOCKS = ("headline", "summary", "groups", "differences", "distribution")
MAX_CLASSES_DRAWN = 8


class Options(kaiki.Options):
    """Without `by`, the groups are those of the first categorical column."""

    target: str
    by: str | None = None
    positive: tuple[Level, ...] | Level = ()
    reference: dict[str, Level] = msgspec.field(default_factory=dict)
    skip_rows: tuple[Annotated[int, msgspec.Meta(ge=1)], ...] = ()
    group: str | bool = True
    weights: str | bool = True


def compute(data: Data, options: Options) -> Result:
    target = data.column(options.target)
    if target.private or target.type == "date":
        raise InputError(message("not_comparable", column=target.name))
    by = _grouping_column(data, options.by, target.name)
    rows = _rows_to_use(data, target.name, options.skip_rows)
    if weights := find_weights(data, target.name, options.weights, features=[by]):
        if weights == by:
            raise InputError(message("not_groups", column=by))
        keep = [target.name, by, *([data.column(options.group).name] if isinstance(options.group, str) else [])]
        data, _ = expand(data, weights, rows, keep)
        rows = np.ones(len(data.frame), dtype=bool)
    if not rows.any():
        raise NotApplicable("one_group", {"by": by})
    codes, grouping = make_grouping(data, by, rows)
    if grouping.count < 2:
        raise NotApplicable("one_group", {"by": by})
    y, positive = _outcome(data, target.name, rows, options.positive)
    units = find_groups(data, rows, y, target.name, options.group)
    # A few units cannot stand for others like them, and the groups themselves are no sample.
    units = units if units and units.is_sample and units.column != by else None
    reference = _reference(data, grouping, codes, options)
    groups, differences = compare_groups(y, codes, reference, units.codes if units else None, is_rate=bool(positive))
    return Result(
        target=target.name,
        by=by,
        positive=positive,
        rows_used=len(y),
        group=units.column if units else None,
        weights=weights,
        reference=grouping.keys[reference],
        groups=dict(zip(grouping.keys, groups, strict=True)),
        differences={grouping.keys[code]: difference for code, difference in differences.items()},
        grouping=grouping,
        distribution=_class_counts(data, options, rows, codes)
        if positive
        else make_histograms(y, codes, people=data.people),
        people=data.people,
    )


def _grouping_column(data: Data, asked: str | None, target: str) -> str:
    if asked is None:
        if candidates := [name for name in data.names("category") if name != target]:
            return candidates[0]
        raise NotApplicable("no_groups")
    by = data.column(asked).name
    if by == target:
        raise InputError(message("not_groups", column=by))
    return by


def _rows_to_use(data: Data, target: str, skipped: Sequence[int]) -> Mask:
    rows: Mask = data.frame[target].notna().to_numpy(copy=True)
    rows[[*data.proven_totals, *(number - 1 for number in skipped if number <= len(rows))]] = False
    return rows


def _outcome(data: Data, target: str, rows: Mask, positive: tuple[Level, ...] | Level) -> tuple[Floats, list[str]]:
    """The target as numbers, or as 1 for the positive classes and 0 for the rest, and those classes."""
    column, series = data.columns[target], data.frame[target][rows]
    if column.type == "number" and positive == () and not series.isin((0, 1)).all():
        return series.to_numpy(dtype=np.float64), []
    counts = series.value_counts(sort=False)
    counts = counts[counts >= smallest_group(data)]
    if len(counts) < 2:
        raise NotApplicable("one_class", {"target": target})
    if positive == () and series.nunique() > 2:
        positive = str(counts.idxmax())
    classes = class_target(series, column, positive, None)
    return classes.values.astype(np.float64), list(classes.classes[1])


def _reference(data: Data, grouping: Grouping, codes: Integers, options: Options) -> int:
    keys = [kaiki.fold(key) for key in grouping.keys]
    for column, level in options.reference.items():
        # The level may be absent from this month's table, or too small to be named.
        if data.column(column).name == grouping.column and kaiki.fold(str(level)) in keys:
            return keys.index(kaiki.fold(str(level)))
    # The missing and the pooled rows come last, and make a poor reference.
    named = sum(level is not None for level in grouping.levels) or grouping.count
    return default_reference(np.bincount(codes)[:named], ordered=data.columns[grouping.column].ordered)


def _class_counts(data: Data, options: Options, rows: Mask, codes: Integers) -> ClassCounts | None:
    target = data.column(options.target).name
    if options.positive != () or not 2 < data.frame[target][rows].nunique() <= MAX_CLASSES_DRAWN:
        return None
    class_codes, classes = make_grouping(data, target, rows)
    return ClassCounts(classes, cross_table(codes, class_codes, classes.count))


def present(result: Result, t: Translator) -> Blocks:
    t = t.beside(group_writeup.__file__)
    labels = dict(zip(result.groups, group_labels(result.grouping, t), strict=True))
    return {
        "headline": Text(group_writeup.headline(result, labels, t)),
        "summary": Text(group_writeup.summary(result, labels, t)),
        "groups": group_writeup.groups_table(result, labels, t),
        "differences": group_writeup.differences_table(result, labels, t),
        "distribution": group_writeup.distribution_figure(result, labels, t),
    }
