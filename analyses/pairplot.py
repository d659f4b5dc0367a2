"""Scatter plots of every pair of numeric columns, with each column's histogram."""

from dataclasses import dataclass

import numpy as np

import kaiki
from kaiki import Blocks, Data, Figure, NotApplicable, Translator

from .explore.cases import Cases
from .explore.chosen_columns import choose_columns, explain_choice
from .explore.grouping import Grouping, explain_pooling, group_labels, make_grouping
from .explore.pairs import Pairs, make_pairs
from .roles.sizes import PerResident
from .writeup.per_resident import explain_per_resident

BLOCKS = ("plot",)
MAX_COLUMNS = 20


class Options(kaiki.Options):
    columns: tuple[str, ...] = ()
    target: str | None = None
    hue: str | None = None
    limit: int = 8
    weights: str | bool = False
    sampling_weights: str | bool = False
    per: str | bool = False


@dataclass(frozen=True)
class Result:
    columns: list[str]
    candidates: int
    """How many numeric columns there were to choose from."""
    target: str | None
    hue: str | None
    levels: list[str | None]
    """The groups of `hue` that are named. None stands for the rows that lack it."""
    rows: int
    sampling_weights: str | None
    pairs: Pairs = kaiki.internal()
    groups: Grouping | None = kaiki.internal()
    per_resident: PerResident | None = kaiki.internal()


def compute(data: Data, options: Options) -> Result:
    cases = Cases.of(data, options.weights).weighted_by(options.sampling_weights).per(options.per)
    target, hue = cases.shown(options.target), cases.shown(options.hue)
    columns, candidates = choose_columns(cases, options.columns, target, options.limit, MAX_COLUMNS)
    if len(columns) < 2:
        raise NotApplicable("too_few")
    codes, groups = (np.zeros(len(cases.data.frame), np.int8), None) if hue is None else make_grouping(cases, hue)
    pairs = make_pairs(cases, columns, codes, groups.count if groups else 1)
    levels = groups.levels if groups else []
    return Result(
        columns, candidates, target, hue, levels, cases.total, cases.survey, pairs, groups, cases.per_resident
    )


def present(result: Result, t: Translator) -> Blocks:
    from .explore.pairplot_drawing import draw_pairs

    names = [t.words(column).short for column in result.columns]
    full_names = [t.axis(column) for column in result.columns]
    hue = t.label(result.hue) if result.hue else ""
    legend = t("legend", hue=t.bare_label(result.hue)) if result.hue else ""
    levels = group_labels(result.groups, t) if result.groups else []
    alt = t.paragraph(
        t("alt_cells" if result.pairs.counts else "alt", columns=t.labels(result.columns)),
        t("alt_groups", hue=hue, levels=levels) if levels else "",
    )
    hint = t("hint_by_group" if len(levels) > 1 else "hint")
    if result.pairs.people and len(levels) > 1:
        hint = t("hint_by_mean")
    return {
        "plot": Figure(
            lambda: draw_pairs(result.pairs, names, full_names, legend, levels, t.language),
            caption=_caption(result, hue, t),
            alt=alt,
            hint=hint,
        )
    }


def _caption(result: Result, hue: str, t: Translator) -> str:
    pairs = result.pairs
    kind = "people" if pairs.people else "density" if pairs.counts else "points"
    if result.groups and result.groups.count > 1:
        kind += "_by_group"
    far = [name for name, bins in zip(result.columns, pairs.bins, strict=True) if bins.far]
    return t.paragraph(
        t("caption", count=len(result.columns)),
        explain_choice(result.columns, result.candidates, result.target, t),
        explain_per_resident(t, result.per_resident),
        t(kind, rows=result.rows, hue=hue, sample=int(np.bincount(pairs.groups, minlength=1).max())),
        t("survey", weights=t.label(result.sampling_weights)) if result.sampling_weights else "",
        explain_pooling(result.groups, t) if result.groups else "",
        t("far", columns=t.labels(far), count=sum(bins.far for bins in pairs.bins)) if far else "",
    )
