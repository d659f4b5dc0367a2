"""The figure of `by_group`. Its sentences are in group_writeup.toml."""

from functools import partial
from typing import Any

from kaiki import SMALLEST_GROUP, Figure, Translator

from .group_comparison import Result
from .group_distributions import Histograms
from .group_writeup import claim_sentence, measure_name
from .grouping import explain_pooling, group_labels

MAX_GROUPS_DRAWN = 12


def distribution_figure(result: Result, labels: dict[str, str], t: Translator) -> Figure:
    groups, distribution = list(result.groups.values()), result.distribution
    keys, claimed = list(result.groups), (result.claims[0].level, result.claims[0].reference)
    ranked = sorted(range(len(groups)), key=lambda code: (keys[code] not in claimed, -groups[code].rows))
    drawn = sorted(ranked[:MAX_GROUPS_DRAWN])
    names = [label for code, label in enumerate(labels.values()) if code in drawn]
    words = {"target": t.label(result.target), "by": t.label(result.by), "measure": measure_name(result, t)}

    if isinstance(distribution, Histograms):
        kind = "histograms"
        remarks = [
            t("marks") if distribution.marked else "",
            t("people", fewest=SMALLEST_GROUP) if result.people else "",
            t("far", count=distribution.bins.far) if distribution.bins.far else "",
        ]
    else:
        kind = "rates" if distribution is None else "classes"
        remarks = [explain_pooling(distribution.classes, t)] if distribution else []
    largest = t("largest_groups", shown=len(drawn), count=len(groups)) if len(drawn) < len(groups) else ""
    caption = t.paragraph(t(f"{kind}_caption", **words), *remarks, explain_pooling(result.grouping, t), largest)
    alt = t.paragraph(t(f"{kind}_alt", groups=names, **words), claim_sentence(result, labels, t))
    draw = partial(_draw_distribution, result, drawn, names, t)
    return Figure(draw, caption, alt, t(f"{kind}_hint"))


def _draw_distribution(result: Result, drawn: list[int], names: list[str], t: Translator) -> Any:
    """`drawn` holds the positions of the groups to draw, and `names` their labels."""
    from . import group_drawing

    groups, distribution = list(result.groups.values()), result.distribution
    if isinstance(distribution, Histograms):
        shown = {code: groups[code] for code in drawn}
        return group_drawing.draw_histograms(distribution, shown, names, t.axis(result.target), t.language)
    if distribution is None:
        title = t("rate_axis", measure=measure_name(result, t))
        return group_drawing.draw_rates([groups[code] for code in drawn], names, title, t.language)
    classes, title = group_labels(distribution.classes, t), t("classes_axis", target=t.label(result.target))
    return group_drawing.draw_class_shares(distribution.counts[drawn], names, classes, title, t.language)
