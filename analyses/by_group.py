"""The target's mean or rate in each group, and whether the groups differ."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
import numpy as np
from scipy.special import chdtrc

import kaiki
from kaiki import Blocks, Data, InputError, NotApplicable, Text, Translator

from .explore import group_figure, group_tables, group_writeup, message
from .explore.cases import Cases
from .explore.group_comparison import (
    LeftOutUnits,
    Result,
    compare_groups,
    default_reference,
    make_claim,
    possible_means,
)
from .explore.group_dependence import find_dependence
from .explore.group_distributions import count_classes, make_histograms
from .explore.group_means import Amounts, Mean, Rates
from .explore.grouping import Grouping, group_labels, make_grouping
from .explore.vocabulary import Vocabulary
from .models.selection.target import class_target
from .numerics.arrays import Floats, Integers, Mask
from .numerics.columns import level_codes
from .options import FAMILIES, Level, ModelOptions, family_name
from .roles import find_weights
from .roles.mixed_units import find_other_units
from .writeup.amounts import PERCENT_SIGNS

BLOCKS = ("headline", "summary", "groups", "differences", "distribution")
MANY_GAPS, UNEVEN_P_VALUE = 0.1, 0.01


class Options(kaiki.Options):
    """Without `by`, the groups are those of the first categorical column."""

    target: str
    by: str | None = None
    model: Literal[tuple(FAMILIES)] | None = None  # type: ignore[valid-type]
    """As for `model`, a number with two values is two classes unless this names another family."""
    positive: tuple[Level, ...] | Level = ()
    reference: dict[str, Level] = msgspec.field(default_factory=dict)
    skip_rows: tuple[Annotated[int, msgspec.Meta(ge=1)], ...] = ()
    group: str | bool = True
    time: tuple[str, ...] | bool = True
    weights: str | bool = True
    sampling_weights: str | bool = True


def compute(data: Data, options: Options) -> Result:
    target = data.column(options.target)
    if target.private or target.type == "date":
        raise InputError(message("not_comparable", column=target.name))
    by = _grouping_column(data, options.by, target.name)
    weights = find_weights(data, target.name, options.weights, features=[by])
    if weights == by:
        raise InputError(message("not_groups", column=by))
    named = [options.group, *(() if isinstance(options.time, bool) else options.time)]
    keep = [target.name, by, *(data.column(name).name for name in named if isinstance(name, str))]
    rows, other_units = _in_one_unit(data, target.name, by, _rows_to_use(data, target.name, options.skip_rows))
    cases = Cases.of(data, weights, rows, keep)
    cases = cases.weighted_by(options.sampling_weights, target.name, keep)
    if cases.is_about_few(target.name):
        raise NotApplicable("one_class", {"target": target.name})
    if not cases.total or cases.is_about_few(by):
        raise NotApplicable("one_group", {"by": by})
    codes, grouping = make_grouping(cases, by)
    if grouping.count < 2:
        raise NotApplicable("one_group", {"by": by})
    y, positive = _outcome(cases, target.name, options)
    structure = ModelOptions(target=target.name, group=options.group, time=options.time)
    dependence = find_dependence(cases, y, by, codes, structure)
    values = [cases.population.ranked(y, codes == code) for code in range(grouping.count)]
    errors, counts = dependence.errors(cases, y, codes, values), cases.count(codes, grouping.count)
    if positive:
        measure: Amounts | Rates = Rates(dependence.are_independent(cases))
        classes = count_classes(cases, target.name, codes) if options.positive == () else None
    else:
        ranked, is_percentage = cases.ranked_column(target.name), target.unit in PERCENT_SIGNS
        measure = Amounts(possible_means(ranked, cases.smallest_group, is_percentage=is_percentage))
    reference = grouping.keys[_reference(data, grouping, counts, options)]
    means = {
        key: Mean(values[code].mean(), int(counts[code]), errors.of_mean(code))
        for code, key in enumerate(grouping.keys)
    }
    groups, pairs = compare_groups(means, reference, errors, measure)
    return Result(
        target=target.name,
        by=by,
        positive=positive,
        rows_used=cases.total,
        group=dependence.units.column if dependence.units else None,
        time=list(dependence.timeline.columns) if dependence.timeline else [],
        weights=weights,
        sampling_weights=cases.survey,
        reference=reference,
        has_uneven_gaps=weights is None and _has_uneven_gaps(data, target.name, by),
        other_units=other_units,
        claims=[make_claim(by, groups, pairs)],
        groups=groups,
        differences={pair.level: pair for pair in pairs if pair.reference == reference},
        pairs=pairs,
        grouping=grouping,
        distribution=classes if positive else make_histograms(cases, target.name, codes),
        people=data.people,
        vocabulary=Vocabulary.of(cases, [target.name, by]),
        counted_in="people" if data.people and cases.persons is None and not dependence.units else "cases",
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


def _in_one_unit(data: Data, target: str, by: str, rows: Mask) -> tuple[Mask, LeftOutUnits | None]:
    """A mean of hourly and yearly pay is neither, unless the units are the very groups."""
    units = find_other_units(data, target)
    if units is None or units.column == by:
        return rows, None
    return rows & ~units.rows, LeftOutUnits(units.column, units.usual, int((rows & units.rows).sum()))


def _has_uneven_gaps(data: Data, target: str, by: str) -> bool:
    """By Pearson's chi-squared test of the groups against whether the target is missing."""
    codes = level_codes(data.frame[by])[0]
    is_missing, codes = data.frame[target].isna().to_numpy()[codes >= 0], codes[codes >= 0]
    sizes, share = np.bincount(codes), is_missing.mean()
    if share < MANY_GAPS:
        return False
    sizes, gaps = sizes[sizes > 0], np.bincount(codes, is_missing)[sizes > 0]
    statistic = (np.square(gaps - sizes * share) / (sizes * share * (1 - share))).sum()
    return bool(chdtrc(len(sizes) - 1, statistic) < UNEVEN_P_VALUE and np.ptp(gaps / sizes) >= MANY_GAPS)


def _outcome(cases: Cases, target: str, options: Options) -> tuple[Floats, list[str]]:
    """The target as numbers, or as 1 for the positive classes and 0 for the rest, and those classes."""
    column, series, positive = cases.data.columns[target], cases.data.frame[target], options.positive
    is_amount = family_name(cases.data, target, options.model, False) != "logistic"
    if column.type == "number" and positive == () and is_amount and not series.isin((0, 1)).all():
        return cases.numbers(target), []
    codes, levels = level_codes(series)
    counts = cases.count(codes, len(levels)) * (cases.count_people(codes, len(levels)) >= cases.smallest_group)
    if np.count_nonzero(counts) < 2:
        raise NotApplicable("one_class", {"target": target})
    if positive == () and len(levels) > 2:
        positive = levels[counts.argmax()]
    elif positive == () and cases.weights is not None:
        # Unless the words decide, the rarer class is the event, and the rows of a cross-table do not show which it is.
        miniature = series.iloc[[int(np.argmax(codes == code)) for code in (0, 1, counts.argmax())]]
        positive = tuple(class_target(miniature, column, positive=()).classes[1])
    classes = class_target(series, column, positive=positive)
    if cases.count_people(classes.values, 2).min() < cases.smallest_group:
        raise NotApplicable("one_class", {"target": target})
    return classes.values.astype(np.float64), list(classes.classes[1])


def _reference(data: Data, grouping: Grouping, counts: Integers, options: Options) -> int:
    keys = [kaiki.fold(key) for key in grouping.keys]
    for column, level in options.reference.items():
        # The level may be absent from this month's table, or too small to be named.
        if data.column(column).name == grouping.column and kaiki.fold(str(level)) in keys:
            return keys.index(kaiki.fold(str(level)))
    # The missing and the pooled rows come last, and make a poor reference.
    named = sum(level is not None for level in grouping.levels) or grouping.count
    return default_reference(counts[:named], ordered=data.columns[grouping.column].ordered)


def present(result: Result, t: Translator) -> Blocks:
    t = result.vocabulary.spoken(t).beside(group_writeup.__file__)
    labels = dict(zip(result.groups, group_labels(result.grouping, t), strict=True))
    return {
        "headline": Text(group_writeup.headline(result, labels, t)),
        "summary": Text(group_writeup.summary(result, labels, t)),
        "groups": group_tables.groups_table(result, labels, t),
        "differences": group_tables.differences_table(result, labels, t),
        "distribution": group_figure.distribution_figure(result, labels, t),
    }
