"""The sentences, tables and figure of `by_group`. `labels` has the page's name for each group of the result."""

import math
from functools import partial
from typing import Any

from kaiki import SMALLEST_GROUP, Cell, Figure, Table, Translator

from ..writeup import amounts
from .group_comparison import GroupResult, Histograms, Result
from .grouping import explain_pooling, group_labels

MAX_GROUPS_DRAWN = 12
MAX_DECIMALS = 8


def _measure(result: Result, t: Translator) -> str:
    """What is compared: the mean of the target, or the rate of its positive classes."""
    target = t.label(result.target)
    if not result.positive:
        return t("mean_of", target=target)
    levels = [t.level(result.target, level) for level in result.positive]
    if levels in (["1"], ["true"]):
        return t("rate_of_event", target=target)
    return t("rate_of", target=target, classes=[t("class", level=level) for level in levels])


def _scale(result: Result) -> int:
    """Rates are told in percent."""
    return 100 if result.positive else 1


def _decimals(result: Result) -> int:
    """One number of decimals for all the figures, so that the differences add up as they are printed."""
    if result.positive:
        return 1
    means = [group.mean for group in result.groups.values()]
    size = min(filter(None, (max(means) - min(means), max(map(abs, means)) / 10)), default=1)
    return 1 - math.floor(math.log10(size))


def _told(result: Result) -> dict[str, GroupResult]:
    """A group of a few rows is in the tables, but it is no finding."""
    large = {key: group for key, group in result.groups.items() if group.rows >= SMALLEST_GROUP}
    return large if len(large) > 1 and result.reference in large else result.groups


def headline(result: Result, labels: dict[str, str], t: Translator) -> str:
    told = _told(result)
    low, *_, high = sorted(told, key=lambda key: told[key].mean)
    is_clear = any(each.is_clear for key, each in result.differences.items() if key in told)
    key = "headline_unclear" if not is_clear else "headline_two" if len(told) == 2 else "headline_many"
    return t(key, measure=_measure(result, t), by=t.label(result.by), low=labels[low], high=labels[high])


def summary(result: Result, labels: dict[str, str], t: Translator) -> str:
    told = _told(result)
    low, *_, high = sorted(told, key=lambda key: told[key].mean)
    differences = {key: each for key, each in result.differences.items() if key in told}
    largest = max(differences, key=lambda key: (differences[key].is_clear, abs(differences[key].estimate)))
    clear, set_aside = sum(each.is_clear for each in differences.values()), len(result.groups) - len(told)
    tally = "none_clear" if not clear else "all_clear" if clear == len(differences) else "some_clear"
    return t.paragraph(
        t(
            "two_groups" if len(told) == 2 else "many_groups",
            measure=_measure(result, t),
            by=t.label(result.by),
            count=len(told),
            low=labels[low],
            high=labels[high],
            low_value=_value(told[low], result, t),
            high_value=_value(told[high], result, t),
            low_rows=told[low].rows,
            high_rows=told[high].rows,
        ),
        _difference(result, largest, labels, t),
        t(tally, clear=clear, count=len(differences), reference=labels[result.reference]) if len(told) > 2 else "",
        t("set_aside", count=set_aside, fewest=SMALLEST_GROUP) if set_aside else "",
    )


def _value(group: GroupResult, result: Result, t: Translator) -> str:
    number = amounts.rounded(_scale(result) * group.mean, _decimals(result))
    if result.positive or t.words(result.target).unit in amounts.PERCENT_SIGNS:
        return f"{number}%"
    return amounts.difference(number, result.target, t)


def _difference(result: Result, key: str, labels: dict[str, str], t: Translator) -> str:
    difference, names = result.differences[key], {"level": labels[key], "reference": labels[result.reference]}
    if difference.ci_low is None or difference.ci_high is None:
        return t("no_interval", **names)
    scale = math.copysign(_scale(result), difference.estimate)
    bounds, decimals = sorted((scale * difference.ci_low, scale * difference.ci_high)), _decimals(result)
    # A bound that was rounded to 0 would contradict the words beside it.
    while difference.is_clear and not round(bounds[0], decimals):
        decimals += 1
    size, low, high = (amounts.rounded(value, decimals) for value in (scale * difference.estimate, *bounds))
    amount = t("points", number=size) if result.positive else amounts.difference(size, result.target, t)
    direction = "unclear" if not difference.is_clear else "higher" if scale > 0 else "lower"
    interval = amounts.interval(low, high, t)
    return t(direction, amount=amount, interval=interval, **names)


def _number_format(result: Result) -> str:
    decimals = _decimals(result)
    return f",.{max(decimals, 0)}f" if abs(decimals) <= MAX_DECIMALS else ""


def groups_table(result: Result, labels: dict[str, str], t: Translator) -> Table:
    rows: list[list[Cell]] = [
        [labels[key], group.rows, group.mean, group.ci_low, group.ci_high] for key, group in result.groups.items()
    ]
    header = [t.bare_label(result.by), t("rows"), t("rate" if result.positive else "mean"), t("low"), t("high")]
    note = t.paragraph(
        _unit(result, t),
        t("weighted", weights=t.label(result.weights)) if result.weights else "",
        t("clustered", group=t.label(result.group)) if result.group else "",
        explain_pooling(result.grouping, t),
    )
    caption = t("groups", measure=_measure(result, t), by=t.label(result.by))
    return Table(
        caption, header, rows, dict.fromkeys((2, 3, 4), ".1%" if result.positive else _number_format(result)), note
    )


def differences_table(result: Result, labels: dict[str, str], t: Translator) -> Table:
    scale = _scale(result)
    rows: list[list[Cell]] = [
        [
            labels[key],
            *(None if value is None else scale * value for value in (each.estimate, each.ci_low, each.ci_high)),
        ]
        for key, each in result.differences.items()
    ]
    header = [
        t.bare_label(result.by),
        t("difference_in_points" if result.positive else "difference"),
        t("low"),
        t("high"),
    ]
    note = t.paragraph(_unit(result, t), t("plain"), t("many_comparisons") if len(rows) > 2 else "")
    caption = t("differences", measure=_measure(result, t), reference=labels[result.reference])
    return Table(caption, header, rows, _number_format(result), note)


def _unit(result: Result, t: Translator) -> str:
    unit = t.words(result.target).unit
    return t("unit", unit=unit) if unit and not result.positive else ""


def distribution_figure(result: Result, labels: dict[str, str], t: Translator) -> Figure:
    groups, distribution = list(result.groups.values()), result.distribution
    drawn = sorted(sorted(range(len(groups)), key=lambda code: -groups[code].rows)[:MAX_GROUPS_DRAWN])
    names = [label for code, label in enumerate(labels.values()) if code in drawn]
    words = {"target": t.label(result.target), "by": t.label(result.by), "measure": _measure(result, t)}

    if isinstance(distribution, Histograms):
        kind = "histograms"
        remarks = [
            t("marks") if distribution.marked else "",
            t("people") if result.people else t("far", count=distribution.bins.far) if distribution.bins.far else "",
        ]
    else:
        kind = "rates" if distribution is None else "classes"
        remarks = [explain_pooling(distribution.classes, t)] if distribution else []
    largest = t("largest_groups", shown=len(drawn), count=len(groups)) if len(drawn) < len(groups) else ""
    caption = t.paragraph(t(f"{kind}_caption", **words), *remarks, explain_pooling(result.grouping, t), largest)
    draw = partial(_draw_distribution, result, drawn, names, t)
    return Figure(draw, caption, t(f"{kind}_alt", groups=names, **words), t(f"{kind}_hint"), preloaded=True)


def _draw_distribution(result: Result, drawn: list[int], names: list[str], t: Translator) -> Any:
    """`drawn` holds the positions of the groups to draw, and `names` their labels."""
    from . import group_drawing

    groups, distribution = list(result.groups.values()), result.distribution
    if isinstance(distribution, Histograms):
        shown = {code: groups[code] for code in drawn}
        return group_drawing.draw_histograms(distribution, shown, names, t.axis(result.target), t.language)
    if distribution is None:
        title = t("rate_axis", measure=_measure(result, t))
        return group_drawing.draw_rates([groups[code] for code in drawn], names, title, t.language)
    classes, title = group_labels(distribution.classes, t), t("classes_axis", target=t.label(result.target))
    return group_drawing.draw_class_shares(distribution.counts[drawn], names, classes, title, t.language)
