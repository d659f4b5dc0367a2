"""The sentences, tables and figure of `by_group`. `labels` has the page's name for each group of the result."""

import math
from typing import Any

from kaiki import SMALLEST_GROUP, Cell, Figure, Table, Translator

from ..writeup import amounts
from .group_comparison import GroupResult, Histograms, Result
from .grouping import explain_pooling, group_labels

MAX_GROUPS_DRAWN = 12
MAX_RATE_DECIMALS = 2


def _measure(result: Result, t: Translator) -> str:
    """What is compared: the mean of the target, or the rate of its positive classes."""
    target = t.label(result.target)
    if not result.positive:
        return t("mean_of", target=target)
    return t("rate_of", target=target, classes=[t("class", level=t.level(result.target, c)) for c in result.positive])


def summary(result: Result, labels: dict[str, str], t: Translator) -> str:
    # A group of a few rows is in the tables, but it is no finding.
    large = {key: group for key, group in result.groups.items() if group.rows >= SMALLEST_GROUP}
    told = large if len(large) > 1 and result.reference in large else result.groups
    low, high = (pick(told, key=lambda key: told[key].mean) for pick in (min, max))
    if low == high:
        high = next(key for key in told if key != low)
    differences = {key: each for key, each in result.differences.items() if key in told}
    largest = max(differences, key=lambda key: (differences[key].is_clear, abs(differences[key].estimate)))
    clear = sum(each.is_clear for each in differences.values())
    low_value, high_value = _values([told[low], told[high]], result, t)
    return t.paragraph(
        t(
            "two_groups" if len(told) == 2 else "many_groups",
            measure=_measure(result, t),
            by=t.label(result.by),
            count=len(told),
            low=labels[low],
            high=labels[high],
            low_value=low_value,
            high_value=high_value,
            low_rows=told[low].rows,
            high_rows=told[high].rows,
        ),
        _difference(result, largest, labels, t),
        t(
            "some_clear" if clear else "none_clear",
            clear=clear,
            count=len(differences),
            reference=labels[result.reference],
        )
        if len(differences) > 1
        else "",
    )


def _values(groups: list[GroupResult], result: Result, t: Translator) -> list[str]:
    """To the same digit, and with enough digits to tell them apart."""
    scale = 100 if result.positive else 1
    means = [scale * group.mean for group in groups]
    sizes = [max(means) - min(means), max(map(abs, means)) / 10]
    size = min(filter(None, sizes), default=1)
    decimals = min(1 - math.floor(math.log10(size)), MAX_RATE_DECIMALS if result.positive else math.inf)
    numbers = [amounts.rounded(mean, int(decimals)) for mean in means]
    if result.positive or t.words(result.target).unit in amounts.PERCENT_SIGNS:
        return [f"{number}%" for number in numbers]
    return [amounts.difference(number, result.target, t) for number in numbers]


def _difference(result: Result, key: str, labels: dict[str, str], t: Translator) -> str:
    difference, scale = result.differences[key], 100 if result.positive else 1
    names = {"level": labels[key], "reference": labels[result.reference]}
    if difference.ci_low is None or difference.ci_high is None:
        return t("no_interval", **names)
    sign = -scale if difference.estimate < 0 else scale
    bounds = sorted((sign * difference.ci_low, sign * difference.ci_high))
    size, low, high = amounts.with_interval(sign * difference.estimate, *bounds)
    amount = t("points", number=size) if result.positive else amounts.difference(size, result.target, t)
    direction = "unclear" if not difference.is_clear else "higher" if sign > 0 else "lower"
    return t(direction, amount=amount, low=low, high=high, **names)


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
    return Table(caption, header, rows, dict.fromkeys((2, 3, 4), ".1%") if result.positive else "", note)


def differences_table(result: Result, labels: dict[str, str], t: Translator) -> Table:
    scale = 100 if result.positive else 1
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
    return Table(caption, header, rows, ".1f" if result.positive else "", note)


def _unit(result: Result, t: Translator) -> str:
    unit = t.words(result.target).unit
    return t("unit", unit=unit) if unit and not result.positive else ""


def distribution_figure(result: Result, labels: dict[str, str], t: Translator) -> Figure:
    groups, distribution = list(result.groups.values()), result.distribution
    drawn = sorted(sorted(range(len(groups)), key=lambda code: -groups[code].rows)[:MAX_GROUPS_DRAWN])
    names = [label for code, label in enumerate(labels.values()) if code in drawn]
    words = {"target": t.label(result.target), "by": t.label(result.by), "measure": _measure(result, t)}

    def draw() -> Any:
        from . import group_drawing

        if isinstance(distribution, Histograms):
            shown = {code: groups[code] for code in drawn}
            return group_drawing.draw_histograms(distribution, shown, names, t.axis(result.target), t.language)
        if distribution is None:
            title = t("rate_axis", measure=words["measure"])
            return group_drawing.draw_rates([groups[code] for code in drawn], names, title, t.language)
        classes, title = group_labels(distribution.classes, t), t("classes_axis", target=words["target"])
        return group_drawing.draw_class_shares(distribution.counts[drawn], names, classes, title, t.language)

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
    caption = t.paragraph(t(f"{kind}_caption", **words), *remarks, largest)
    return Figure(draw, caption, t(f"{kind}_alt", groups=names, **words), t(f"{kind}_hint"))
