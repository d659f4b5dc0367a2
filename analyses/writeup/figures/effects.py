"""The small figure beside a finding: the average prediction across a column, with its interval."""

import re
from collections.abc import Sequence

import numpy as np

from kaiki import Figure
from kaiki.figures import Axis, Sheet

from ...claims import Claim
from ...models.comparisons.interactions import Interaction
from ...models.comparisons.nearby import rows_near
from ...models.comparisons.profiles import Profile
from ...models.frame.variables import RARE_BELOW, Variable
from ...numerics.arrays import Floats, weighted
from ...numerics.ranks import Ranked
from ...plotting.bins import blurred_counts, make_bins
from ...plotting.point_labels import furthest_points, label_points
from ...plotting.ranges import padded
from ..cases import counted
from ..sides import naming
from ..voice import Voice
from .axes import variable_axis
from .plain_means import binned_means, means_at
from .profile_drawing import Plain, Trace, draw_dots, draw_lines, height_limits
from .profiles import group_profiles, profile_of

# Up to twelve levels keep their order, so that months and scales are drawn whole.
LEVELS_DRAWN, SEASONS_DOTTED, CLASSES_DRAWN, GROUPS_DRAWN = 12, 7, 4, 4
BINS, ROWS_DRAWN, ROWS_NAMED, ROWS_BINNED = 30, 60, 6, 100_000


def effect_figure(voice: Voice, claim: Claim) -> Figure:
    """It draws the averages that the claim's own numbers come from."""
    t, variable = voice.t.beside(__file__), voice.variable(claim.association.variable)

    def draw() -> Sheet:
        profile, comparison = profile_of(voice, claim), claim.comparison
        outcomes = sorted({comparison.outcome, *np.argsort(-np.ptp(profile.means, axis=1))[: CLASSES_DRAWN - 1]})
        several = len(profile.means) > 1
        label = t("adjusted" if len(voice.model.predictors) > 1 else "fitted")
        plains = _plains(voice, profile, claim.id, lines=len(outcomes))
        traces = [
            _trace(voice.class_name(each) if several else label, profile, each, plains)._replace(style=int(each))
            for each in outcomes
        ]
        title, named = voice.kind.axis(None if several else 0), [comparison.level, comparison.reference]
        return _draw(voice, variable, profile.values, traces, title, named)

    words = {"column": voice.factor(variable), "target": voice.kind.topic}
    is_dotted = _is_dotted(variable, len(profile_of(voice, claim).values) if variable.levels else 0)
    kind = "levels" if is_dotted else "season" if variable.levels or variable.is_trend else "number"
    if _shows_rows(voice, variable):
        return Figure(draw, t("caption_rows", cases=counted(voice)), t("alt", **words))
    return Figure(draw, t(voice.once(f"caption_{kind}"), **words), t("alt", **words))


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
            f"profiles {interaction.variables}", lambda: group_profiles(voice, along, groups, sorted(at[:GROUPS_DRAWN]))
        )
        traces = []
        for value, profile in profiles.items():
            plains = _plains(voice, profile, f"{interaction.variables} {value}", (groups, value), len(profiles))
            traces.append(_trace(_group_name(voice, groups, value), profile, comparison.outcome, plains))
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
        label = voice.model_point(variable, value)
    return voice.t.beside(__file__)("group", column=voice.heading(variable), value=label)


def _plains(
    voice: Voice, profile: Profile, key: str, group: tuple[Variable, float] | None = None, lines: int = 1
) -> list[Plain]:
    """For each outcome, the plain means of all rows or of one `group`. A few named rows are shown one by one."""
    t, data, values = voice.t.beside(__file__), voice.model.comparer.fit.data, profile.values
    variable = voice.variable(profile.variable.name)
    if lines == 1 and _shows_rows(voice, variable):
        heights = data.response.base * data.response.in_units(data.response.outcomes[0])
        return [Plain(heights, variable.in_units(variable.values), t("rows"))]

    def find() -> tuple[Floats, Floats]:
        if not variable.can_bend:
            return values, means_at(data, variable, values, rows_near(*group) if group else True)
        # So many rows settle ten means. A level may be rare, and needs them all.
        sample = voice.model.remembered("binned rows", lambda: data.sample(ROWS_BINNED))
        own = sample.frame.variables
        rows = rows_near(own[group[0].name], group[1]) if group else True
        return binned_means(sample, own[variable.name], (values[0], values[-1]), rows, lines)

    places, means = voice.model.remembered(f"plain {key}", find)
    return [Plain(each, places, t("plain_share" if voice.target.is_share else "plain")) for each in means]


def _shows_rows(voice: Voice, variable: Variable) -> bool:
    frame = voice.model.fit.frame
    is_few = frame.names is not None and frame.rows <= ROWS_DRAWN and not (frame.people or voice.class_names)
    return is_few and variable.can_bend and variable.gaps is None


def _trace(label: str, profile: Profile, outcome: int, plains: list[Plain]) -> Trace:
    places = profile.variable.in_units(profile.values) if profile.variable.can_bend else None
    means, low, high = profile.comparer.fit.response.base * np.array(
        [profile.means[outcome], *profile.band[:, outcome]]
    )
    return Trace(label, means, low, high, places, plain=plains[outcome])


def _is_dotted(variable: Variable, drawn: int) -> bool:
    """Many levels of a season make a line, unless some are not `drawn`."""
    return not variable.can_bend and not (variable.is_season and len(variable.levels) == drawn > SEASONS_DOTTED)


def _draw(
    voice: Voice,
    variable: Variable,
    values: Floats,
    traces: list[Trace],
    title: str,
    named: Sequence[object],
) -> Sheet:
    """The `named` levels are drawn even if most are left out."""
    t, shares = voice.t.beside(__file__), voice.target.is_share
    if _is_dotted(variable, len(values)):
        shown = _levels_shown(voice, variable, values, traces[0].means, named)
        traces = [trace.take(shown) for trace in traces]
        heading = voice.title(variable)
        if len(shown) < len(values):
            heading = t("some_levels", name=heading, shown=len(shown), count=len(values))
        labels = [_counted_label(voice, variable, value) for value in values[shown]]
        outcome = Axis(title, height_limits(traces, shares=shares), percent=shares)
        return draw_dots(heading, outcome, labels, traces, t.language, small=True)
    outcome = Axis(title, height_limits(traces, shares=shares), percent=shares)
    if variable.levels:
        labels = [voice.level(variable, variable.levels[int(code)]) for code in values]
        ticks = [(code, label[:3] if label.isalpha() else label) for code, label in zip(values, labels, strict=True)]
        axis = Axis(voice.title(variable), padded(values[0], values[-1]), ticks=ticks)
        return draw_lines(axis, outcome, values, traces, None, t.language, small=True)
    places = variable.in_units(values)
    if len(traces) > 1 or not (rows := traces[0].plain) or not _shows_rows(voice, variable):
        axis = variable_axis(voice, variable, padded(places[0], places[-1], 0.03))
        return draw_lines(axis, outcome, places, traces, _histogram(voice, variable, axis), t.language, small=True)
    axis = variable_axis(voice, variable, padded(rows.places.min(), rows.places.max()))
    chart = draw_lines(axis, outcome, places, traces, None, t.language, small=False)
    named_rows = furthest_points(voice.model.fit.frame, rows.places, rows.means, rows.means - np.median(rows.means), t)
    label_points(chart, named_rows[:ROWS_NAMED], np.column_stack([rows.places, rows.means]))
    return chart


def _levels_shown(
    voice: Voice, variable: Variable, values: Floats, means: Floats, named: Sequence[object]
) -> list[int]:
    """Of many, the named ones and the extremes. They run from high to low, unless a few have an order of their own."""
    order = np.argsort(-means, kind="stable").tolist()
    if len(values) <= LEVELS_DRAWN:
        are_names = naming(voice, variable) in ("name", "group") and not re.search(r"\d", "".join(variable.levels))
        return order if are_names and list(variable.levels) == sorted(variable.levels) else list(range(len(values)))
    extremes = [index for pair in zip(order, reversed(order), strict=True) for index in pair]
    wanted = [index for index, code in enumerate(values) if variable.levels[int(code)] in named]
    return sorted(list(dict.fromkeys(wanted + extremes))[:LEVELS_DRAWN], key=order.index)


def _counted_label(voice: Voice, variable: Variable, value: float) -> str:
    label = voice.level(variable, variable.levels[int(value)]) if variable.levels else voice.point(variable, value)
    frame, rows = voice.model.fit.frame, variable.values == value
    count = frame.total(weighted(1.0 * rows, voice.kind.trials))
    return voice.t.beside(__file__)("counted", label=label, rows=round(count))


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
