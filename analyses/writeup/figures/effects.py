"""The small figure beside a finding: the average prediction across a column, with its interval."""

from collections.abc import Sequence

import numpy as np

from kaiki import Figure
from kaiki.figures import Axis, Sheet

from ...claims import Claim
from ...models.comparisons.interactions import Interaction, rows_near
from ...models.comparisons.profiles import Profile, profile_along, profile_at
from ...models.comparisons.steps import grid_for
from ...models.comparisons.support import occurs_among
from ...models.frame.variables import RARE_BELOW, Variable
from ...numerics.arrays import Floats
from ...numerics.ranks import Ranked
from ...plotting.bins import blurred_counts, make_bins
from ...plotting.ranges import padded
from ..voice import Voice
from .axes import variable_axis
from .plain_means import binned_means, means_at
from .profile_drawing import Plain, Trace, draw_dots, draw_lines, height_limits

# Up to twelve levels keep their order, so that months and scales are drawn whole.
LEVELS_DRAWN, SEASONS_DOTTED, CLASSES_DRAWN, GROUPS_DRAWN = 12, 7, 4, 4
BINS = 30
MOSTLY = 0.5


def effect_figure(voice: Voice, claim: Claim) -> Figure:
    """It draws the averages that the claim's own numbers come from."""
    t, variable = voice.t.beside(__file__), voice.variable(claim.association.variable)

    def draw() -> Sheet:
        profile, comparison = profile_of(voice, claim), claim.comparison
        outcomes = sorted({comparison.outcome, *np.argsort(-np.ptp(profile.means, axis=1))[: CLASSES_DRAWN - 1]})
        several = len(profile.means) > 1
        traces = [_trace(voice.class_name(outcome) if several else "", profile, outcome) for outcome in outcomes]
        traces = [trace._replace(style=int(outcome)) for trace, outcome in zip(traces, outcomes, strict=True)]
        named, plain = [comparison.level, comparison.reference], None if several else _plain(voice, claim, profile)
        return _draw(voice, variable, profile.values, traces, voice.kind.axis(None if several else 0), named, plain)

    words = {"column": voice.name(variable), "target": voice.kind.topic}
    kind = "levels" if _is_dotted(variable) else "season" if variable.levels or variable.is_trend else "number"
    return Figure(draw, t(voice.once(f"caption_{kind}"), **words), t("alt", **words))


def _plain(voice: Voice, claim: Claim, profile: Profile) -> Plain:
    t, data, values = voice.t.beside(__file__), voice.model.comparer.fit.data, profile.values
    variable = voice.variable(claim.association.variable)
    places, means = voice.model.remembered(
        f"plain {claim.id}",
        lambda: (
            binned_means(data, variable, (values[0], values[-1]), 0)
            if variable.can_bend
            else (values, means_at(data, variable, values, 0))
        ),
    )
    return Plain(means, places, (t("adjusted" if len(voice.model.predictors) > 1 else "fitted"), t("plain")))


def profile_of(voice: Voice, claim: Claim) -> Profile:
    """The one that both a claim's words and its plot come from."""
    return voice.model.remembered(f"profile {claim.id}", lambda: _profile(voice, claim))


def _profile(voice: Voice, claim: Claim) -> Profile:
    """Levels are drawn over the rows of the claim's comparison, and only where those rows could have them."""
    comparer, association, rows = voice.model.comparer, claim.association, claim.comparison.rows
    variable = comparer.averager.frame.variables[association.variable]
    if association.profile or variable.can_bend:
        return association.profile or profile_along(comparer, variable)
    values = _few_values(voice.variable(variable.name))
    if variable.levels:
        told = {claim.comparison.level, claim.comparison.reference}
        values = np.union1d(values, [variable.levels.index(str(level)) for level in told])
        compared = told | {
            level for each in association.comparisons if each.has_interval for level in (each.level, each.reference)
        }

        def is_supported(code: int) -> bool:
            own = comparer.support.plausible(variable.name, variable.values == code)
            return own is None or (own if rows is None else own[rows]).mean() >= MOSTLY

        levels = variable.levels
        values = np.array(
            [x for x in values if levels[int(x)] in told or (levels[int(x)] in compared and is_supported(int(x)))]
        )
    return profile_at(comparer, variable, values, rows=rows)


def interaction_figure(voice: Voice, interaction: Interaction) -> Figure:
    """A line for each group. The variable with more values runs along the axis."""
    t, (focal, moderator) = voice.t.beside(__file__), map(voice.variable, interaction.variables)
    comparison = interaction.subgroups[0].comparison
    along, groups, at = focal, moderator, [subgroup.value for subgroup in interaction.subgroups]
    if not focal.can_bend and (moderator.can_bend or len(moderator.levels) > len(focal.levels)):
        along, groups = moderator, focal
        at = [float(np.asarray(end[focal.name])) for end in comparison.ends(focal)]

    def draw() -> Sheet:
        profiles = voice.model.remembered(
            f"profiles {interaction.variables}", lambda: _profiles(voice, along, groups, at[:GROUPS_DRAWN])
        )
        traces = [
            _trace(_group_name(voice, groups, value), each, comparison.outcome) for value, each in profiles.items()
        ]
        values = np.unique(np.concatenate([profile.values for profile in profiles.values()]))
        named = [comparison.level, comparison.reference, *(subgroup.at for subgroup in interaction.subgroups)]
        return _draw(voice, along, values, traces, voice.kind.axis(comparison.outcome), named)

    words = {"column": voice.name(along), "groups": voice.name(groups)}
    alt = t("alt_groups", target=t.label(voice.model.target), **words)
    return Figure(draw, t("caption_groups", groups=words["groups"]), alt)


def _group_name(voice: Voice, variable: Variable, value: float) -> str:
    if variable.levels:
        label = voice.level(variable, variable.levels[int(value)])
    else:
        label = voice.point(variable, float(f"{variable.in_units(value):.12g}"))
    return voice.t.beside(__file__)("group", column=str(voice.name(variable)), value=label)


def _few_values(variable: Variable) -> Floats:
    if variable.levels:
        return np.flatnonzero(variable.counts >= min(RARE_BELOW, variable.counts.max())).astype(np.float64)
    return np.array(variable.bounds)


def _profiles(voice: Voice, along: Variable, groups: Variable, at: list[float]) -> dict[float, Profile]:
    """A profile for each group, as far as the group's own rows reach."""
    comparer = voice.model.comparer
    along, groups = (comparer.averager.frame.variables[each.name] for each in (along, groups))
    grid = grid_for(along) if along.can_bend else _few_values(along)
    occurs = {value: occurs_among(along, rows_near(groups, value), grid) for value in at}
    if along.can_bend:
        grids = {value: grid[own] if own.sum() > 1 else grid for value, own in occurs.items()}
        return {value: profile_along(comparer, along, {groups.name: value}, own) for value, own in grids.items()}
    shared = np.logical_and.reduce(list(occurs.values()))
    return {
        value: profile_at(comparer, along, grid[shared] if shared.any() else grid, {groups.name: value}) for value in at
    }


def _trace(label: str, profile: Profile, outcome: int) -> Trace:
    places = profile.variable.in_units(profile.values) if profile.variable.can_bend else None
    means, low, high = profile.comparer.fit.response.base * np.array(
        [profile.means[outcome], *profile.band[:, outcome]]
    )
    return Trace(label, means, low, high, places)


def _is_dotted(variable: Variable) -> bool:
    """Many levels of a season make a line."""
    return not variable.can_bend and not (variable.is_season and len(variable.levels) > SEASONS_DOTTED)


def _draw(
    voice: Voice,
    variable: Variable,
    values: Floats,
    traces: list[Trace],
    title: str,
    named: Sequence[object],
    plain: Plain | None = None,
) -> Sheet:
    """The `named` levels are drawn even if most are left out."""
    t, shares = voice.t.beside(__file__), voice.target.is_share
    if _is_dotted(variable):
        shown = _levels_shown(variable, values, traces[0].means, named)
        traces = [trace.take(shown) for trace in traces]
        plain = plain and plain._replace(means=plain.means[shown])
        heading = voice.title(variable)
        if len(shown) < len(values):
            heading = t("some_levels", name=heading, shown=len(shown), count=len(values))
        labels = [_counted_label(voice, variable, value) for value in values[shown]]
        outcome = Axis(title, height_limits(traces, shares=shares, plain=plain), percent=shares)
        return draw_dots(heading, outcome, labels, traces, t.language, small=True, plain=plain)
    outcome = Axis(title, height_limits(traces, shares=shares, plain=plain), percent=shares)
    if variable.levels:
        labels = [voice.level(variable, variable.levels[int(code)]) for code in values]
        ticks = [(code, label[:3] if label.isalpha() else label) for code, label in zip(values, labels, strict=True)]
        axis = Axis(voice.title(variable), padded(values[0], values[-1]), ticks=ticks)
        return draw_lines(axis, outcome, values, traces, None, t.language, small=True, plain=plain)
    places = variable.in_units(values)
    axis = variable_axis(voice, variable, padded(places[0], places[-1], 0.03))
    return draw_lines(
        axis, outcome, places, traces, _histogram(voice, variable, axis), t.language, small=True, plain=plain
    )


def _levels_shown(variable: Variable, values: Floats, means: Floats, named: Sequence[object]) -> list[int]:
    """All of a few levels in their own order. Of many, the named ones and the extremes, from high to low."""
    if len(values) <= LEVELS_DRAWN:
        return list(range(len(values)))
    order = np.argsort(-means, kind="stable").tolist()
    extremes = [index for pair in zip(order, reversed(order), strict=True) for index in pair]
    wanted = [index for index, code in enumerate(values) if variable.levels[int(code)] in named]
    return sorted(list(dict.fromkeys(wanted + extremes))[:LEVELS_DRAWN], key=order.index)


def _counted_label(voice: Voice, variable: Variable, value: float) -> str:
    label = voice.level(variable, variable.levels[int(value)]) if variable.levels else voice.point(variable, value)
    return voice.t.beside(__file__)(
        "counted", label=label, rows=int(voice.model.fit.frame.total(variable.values == value))
    )


def _histogram(voice: Voice, variable: Variable, axis: Axis) -> tuple[Floats, Floats] | None:
    sampled, people = voice.model.comparer.averager.frame.variables[variable.name], voice.model.fit.frame.people
    values, persons = variable.in_units(sampled.observed), sampled.observed_persons
    is_shown = (values >= axis.limits[0]) & (values <= axis.limits[1])
    if variable.is_trend or is_shown.sum() < RARE_BELOW:
        return None
    values, persons = values[is_shown], None if persons is None else persons[is_shown]
    bins = make_bins(Ranked.of(values, persons=persons), BINS, people=people)
    cells = bins.index(values)
    counts = blurred_counts(cells, bins.count, persons) if people else np.bincount(cells, minlength=bins.count)
    return np.linspace(*bins.limits, bins.count + 1), counts.astype(np.float64)
