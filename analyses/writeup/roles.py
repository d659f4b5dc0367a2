"""What the model took a row to be, and how other columns give the target."""

from collections.abc import Sequence

import numpy as np

from kaiki import Advice, Block, Text, Translator, join

from ..models.comparisons.course import began_apart, course_of
from ..models.searched import SearchedModel
from ..roles import Relation, Roles
from .prose import capital
from .voice import Voice

SIGNS = {"sum": (" + ", " − "), "product": (" × ", " ÷ ")}
MAX_PARTS_WRITTEN, MAX_TWINS_NAMED = 5, 6
MOST_OF_VARIANCE, MOST_OF_ROWS = 0.5, 0.6


def row_and_relations(voice: Voice) -> list[str]:
    """The opening's sentences on what a row is, what else gives the target, and how it changed from a baseline."""
    return [*relations(voice), *_twins_left_out(voice), *_contest(voice), *_baseline(voice), *row(voice)]


def _twins_left_out(voice: Voice) -> list[str]:
    """A reader would take a column that the findings never name for one with no link."""
    t, roles = voice.t.beside(__file__), _roles(voice)
    names = [name for name, role in roles.columns.items() if role.reason == "twin"] if roles else []
    key = "twins" if len(names) <= MAX_TWINS_NAMED else "many_twins"
    return [t(key, columns=t.labels(names), count=len(names))] if names else []


def _contest(voice: Voice) -> list[str]:
    t, found = voice.t.beside(__file__), voice.model.finding("contest")
    if not found:
        return []
    return [t("contest", target=t.label(voice.model.target), columns=t.labels(found.columns), count=len(found.columns))]


def row(voice: Voice) -> list[str]:
    """What a row is taken to be."""
    t, frame = voice.t.beside(__file__), voice.model.fit.frame
    sentences: list[str] = [t("weights", column=t.label(frame.counted_by))] if frame.counted_by else []
    time = t.labels(frame.timeline.columns) if frame.timeline else []
    if frame.layout and frame.layout.by_factor and voice.model.fit.has_residuals:
        sentences.append(t("blocks", column=t.label(frame.layout.blocks)))
    elif groups := frame.groups:
        words = {"column": t.label(groups.column), "count": groups.count - groups.unnamed}
        if groups.is_sample and time:
            sentences.append(t("panel", time=time, **words))
        else:
            sentences.append(t("groups" if groups.is_sample else "few_groups", **words))
        if groups.is_sample and (share := np.bincount(groups.codes).max() / frame.rows) > MOST_OF_ROWS:
            sentences.append(t("giant_group", share=share, **words))
        if groups.is_sample and groups.column in frame.variables:
            sentences.append(t("within_groups", **words))
        elif groups.is_sample and time and _pools_units(voice):
            sentences.append(t("pooled", **words))
    if time and not (groups and groups.is_sample):
        dates = [each for each in frame.variables.values() if each.is_trend and each.origin and not frame.people]
        ends = [voice.point(each, end) for each in dates for end in each.bounds]
        sentences.append(t("dated", time=time, start=ends[0], end=ends[1]) if ends else t("time", time=time))
    return sentences


def _pools_units(voice: Voice) -> bool:
    """Whether a clear slope comes from the differences between a panel's units as well as from the changes in each."""
    variables = (voice.variable(each.id) for each in voice.model.clear_claims if each.kind == "link")
    within = voice.model.fit.frame.within
    return any(each.can_bend and not each.is_trend and each.column not in within for each in variables)


def telling_units(voice: Voice) -> tuple[str, float] | None:
    """The groups' label with their share of the target's variance, if that is most of it and they are not people."""
    data, groups = voice.model.fit.data, voice.model.fit.frame.groups
    if (
        not (groups and groups.is_sample and data.response.is_number)
        or data.frame.people
        or data.frame.fit_weights is not None
    ):
        return None
    share = groups.share_of_variance(data.y) if groups.are_alike(data.y) else 0
    return (voice.t.label(groups.column), share) if share > MOST_OF_VARIANCE else None


def has_lost_its_parts(voice: Voice) -> bool:
    """Whether columns that give the target by a weighted formula have left, and with them its strongest links."""
    roles = _roles(voice)
    return roles is not None and any(each.kind == "formula" for each in roles.relations)


def separate_cases(voice: Voice) -> str:
    """For the account of the model, where nothing else was assumed of the rows."""
    return "" if row(voice) else voice.t.beside(__file__)("cases")


def relations(voice: Voice) -> list[str]:
    """Each way in which other columns give the target, and which of them the model does without."""
    if not (roles := _roles(voice)) or not roles.relations:
        return []
    t = voice.t.beside(__file__)
    named = {name for relation in roles.relations for name in relation.columns}
    gone = [name for name, role in roles.columns.items() if role.role == "outcome"]
    ending = t("all_left_out", count=len(gone)) if named == set(gone) else t("some_left_out", columns=t.labels(gone))
    sentences: list[str] = []
    for relation in roles.relations:
        sentences.append(_relation(voice, roles, relation))
        if relation.holds_in:
            sentences.append(t("holds_in", held=relation.holds_in[0], checked=relation.holds_in[1]))
    return sentences + [ending] * bool(gone)


def headline_without_links(voice: Voice) -> str | None:
    """The formula for the target, for a page that has no clear link to tell. None if there is no formula."""
    roles, t = _roles(voice), voice.t.beside(__file__)
    for relation in roles.relations if roles else ():
        if roles and relation.kind in ("sum", "product", "fixed_total", "formula"):
            words = _words(voice, roles, relation)
            key = "headline_is" if words["formula"] else "headline_follows"
            return t(f"{key}_mostly" if relation.holds_in else key, **words)
    return None


def no_other_link(voice: Voice) -> str:
    """What follows `relations` on a page that has no clear link to tell."""
    t = voice.t.beside(__file__)
    return t("no_other_link", target=t.label(voice.model.target))


def design(voice: Voice) -> list[Block]:
    """For a page that a comparison leads, which has an opening of its own."""
    t, roles = voice.t.beside(__file__), _roles(voice)
    sentences: list[str] = (
        [t("experiment", column=t.label(roles.experiment.treatment))] if roles and roles.experiment else []
    )
    sentences += [*_head_start(voice), *relations(voice), *_baseline(voice)]
    return [Text(t.paragraph(*sentences))] if sentences else []


def _head_start(voice: Voice) -> list[str]:
    """A reader takes the gap between an experiment's arms for the treatment's work."""
    model, t = voice.model, voice.t.beside(__file__)
    times = [time for arm, time in course_of(model.fit.frame, model.compared) if began_apart(model.fit.data, arm, time)]
    return [t("head_start", column=t.label(str(model.compared)), time=t.label(time)) for time in times]


def advice_on_rows(voice: Voice) -> list[Block]:
    """The options that turn off the groups, the time and the counts."""
    t, frame = voice.t.beside(__file__), voice.model.fit.frame
    assumed = {
        "group": [frame.groups.column] if frame.groups else [frame.layout.blocks] if frame.layout else [],
        "time": frame.timeline.columns if frame.timeline else [],
        "weights": [frame.counted_by] if frame.counted_by else [],
    }
    return [
        Advice(t(f"not_{name}", columns=t.labels(columns), option=t.option(name, False)))
        for name, columns in assumed.items()
        if columns
    ]


def _roles(voice: Voice) -> Roles | None:
    return voice.model.recognized if isinstance(voice.model, SearchedModel) else None


def _relation(voice: Voice, roles: Roles, relation: Relation) -> str:
    t, words = voice.t.beside(__file__), _words(voice, roles, relation)
    if relation.given:
        return t("formula_given", given=t.label(relation.given), **words)
    if relation.kind in SIGNS and not words["formula"]:
        return t("formula", **words)
    return t("restated" if relation.kind == "indicator" and voice.target.classes else relation.kind, **words)


def _words(voice: Voice, roles: Roles, relation: Relation) -> dict[str, object]:
    # A category that was made from dummies is not among the table's columns.
    t, order = voice.t, [*roles.columns, *roles.predictors, *relation.columns]
    columns, target = sorted(relation.columns, key=order.index), t.label(voice.model.target)
    is_written = relation.kind in SIGNS and len(columns) <= MAX_PARTS_WRITTEN
    return {
        "target": target,
        "Target": capital(target, t),
        "columns": t.labels(columns),
        "total": _rounded_total(relation.total or 0),
        "formula": _formula(t, relation, columns) if is_written else "",
    }


def _rounded_total(total: float) -> float:
    """The parts were rounded, so shares that add up to 99.98 are said to make 100."""
    return float(f"{total:.3g}") if abs(total) < 1000 else round(total)


def _formula(t: Translator, relation: Relation, columns: Sequence[str]) -> str:
    direct, inverse = SIGNS[relation.kind]
    first = join(direct, [t.format(t.label(name)) for name in columns if name not in relation.inverse])
    return join(inverse, [first, *(t.format(t.label(name)) for name in columns if name in relation.inverse)])


def _baseline(voice: Voice) -> list[str]:
    if not (roles := _roles(voice)) or not (baseline := roles.baseline):
        return []
    t, (before, after) = voice.t.beside(__file__), voice.predictions(baseline.before, baseline.after)
    words = {"before": before, "after": after, "change": voice.signed(baseline.after - baseline.before)[0]}
    return [t("baseline", column=t.label(baseline.column), target=t.label(voice.model.target), **words)]
