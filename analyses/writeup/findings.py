"""The strongest associations and interactions of a model, as sentences, each with its figure."""

from kaiki import Figure, Findings

from ..models.comparisons.associations import Association
from ..models.comparisons.comparison import Comparison
from ..models.comparisons.interactions import Interaction, Subgroup
from ..models.model import Model
from . import amounts
from .figures.effects import effect_figure, interaction_figure
from .voice import Voice

FEWEST, MOST, MOST_INTERACTIONS = 3, 5, 2
MANY_COMPARISONS = 5
# Past the first ratio a percentage is hard to read, and past the second so is a multiple.
PERCENT_BELOW, MULTIPLE_BELOW = 3, 30
PEAKS_NAMED = 3


def told(model: Model) -> list[Association | Interaction]:
    """The clear associations, each interaction at its own rank, and unclear ones only to make up a few."""
    solid = [each for each in model.associations if not each.rare]
    interactions = list(model.moderations[:MOST_INTERACTIONS])
    clear = [each for each in solid if each.is_clear][: MOST - len(interactions) // 2]
    later: list[Association | Interaction] = [*clear[1:], *interactions]
    items = [*clear[:1], *sorted(later, key=lambda item: -item.importance)]
    involved = {name for each in interactions for name in each.variables}
    unclear = [each for each in solid if not each.is_clear and each.variable not in involved]
    return items + unclear[: max(FEWEST - len(items), 0)]


def findings(voice: Voice) -> Findings:
    model, t = voice.model, voice.t.beside(__file__)
    items: list[str] = []
    figures: list[Figure | None] = []
    for item in told(model):
        if isinstance(item, Interaction):
            items.append(_interaction(voice, item))
            figures.append(interaction_figure(voice, item))
        else:
            items.append(t.paragraph(_association(voice, item), _reservation(voice, item)))
            figures.append(effect_figure(voice, item) if item.is_clear else None)
    notes = ["adjusted"] * (len(model.predictors) > 1) + ["order"] * (len(items) > 1) + ["association"]
    notes += ["rough"] * model.fitted.fit.is_penalized
    note = t.paragraph(*(t(f"note_{name}") for name in notes))
    return Findings(items or [t("nothing")], note, figures=figures or [None])


def _association(voice: Voice, association: Association) -> str:
    t, lead = voice.t.beside(__file__), association.lead
    column = voice.name(voice.variable(association.variable))
    if association.by_chance and not lead.spans_zero:
        return t("by_chance", column=column, count=association.count)
    if association.shape and association.is_clear:
        return _curve(voice, association)
    return comparison_sentence(voice, association.legs[0] if association.legs and association.is_clear else lead)


def comparison_sentence(voice: Voice, comparison: Comparison) -> str:
    t, model = voice.t.beside(__file__), voice.model
    words = {"subject": voice.subject(comparison.outcome), "change": voice.change(comparison)}
    direction = "higher" if comparison.estimate > 0 else "lower"
    if model.fitted.fit.is_exact:
        if abs(comparison.estimate) <= 1e-9 * max(abs(each.estimate) for each in model.comparisons):
            return t("same", **words)
        return t(
            f"exactly_{direction}", amount=voice.difference(amounts.significant(abs(comparison.estimate), 4)), **words
        )
    amount, interval = _sizes(voice, comparison)
    if comparison.spans_zero:
        return t("unclear", interval=interval, **words)
    if voice.target.classes and voice.ends(comparison):
        before, after = voice.predictions(comparison.before, comparison.after)
        return t(
            f"goes_{direction}", before=before, after=after, interval=_interval_with_unit(voice, comparison), **words
        )
    ratios = comparison.ratio, comparison.ratio_low, comparison.ratio_high
    if ratios[0] and ratios[1] and ratios[2] and ratios[2] < MULTIPLE_BELOW and not ratios[1] <= 1 <= ratios[2]:
        in_units = t("in_units", amount=amount)
        if ratios[0] >= PERCENT_BELOW:
            times, low, high = amounts.ratio_with_interval(ratios[0], ratios[1], ratios[2])
            return t.paragraph(t("times", times=times, interval=voice.interval(low, high), **words), in_units)
        size, *bounds = (100 * abs(ratio - 1) for ratio in ratios if ratio)
        percent, low, high = (f"{number}%" for number in amounts.with_interval(size, *sorted(bounds)))
        return t.paragraph(t(direction, amount=percent, interval=voice.interval(low, high), **words), in_units)
    return t(direction, amount=amount, interval=interval, **words)


def _interval_with_unit(voice: Voice, comparison: Comparison) -> str:
    return _sizes(voice, comparison, with_unit=True)[1]


def _sizes(voice: Voice, comparison: Comparison, *, with_unit: bool = False) -> tuple[str, str]:
    """The size of the difference, and its interval: without their sign if it is clear, and with it if not."""
    size, *bounds = (voice.scale * value for value in (comparison.estimate, comparison.ci_low, comparison.ci_high))
    if not comparison.spans_zero:
        size, bounds = abs(size), sorted(map(abs, bounds))
    amount, low, high = amounts.with_interval(size, *bounds)
    return voice.difference(amount), voice.interval(
        low, voice.difference(high) if with_unit or comparison.spans_zero else high
    )


def _curve(voice: Voice, association: Association) -> str:
    t, legs = voice.t.beside(__file__), association.legs
    variable, first = voice.variable(association.variable), legs[0]
    places = [voice.point(variable, float(value or 0)) for value in (first.start, *(leg.end for leg in legs))]
    heights = [first.before, *(leg.after for leg in legs)]
    values = voice.predictions(*heights)
    words = {"subject": voice.subject(first.outcome), "column": voice.name(variable)}
    direction = "up" if first.estimate > 0 else "down"
    if association.shape == "waves":
        order = sorted(range(len(heights)), key=lambda index: -heights[index])
        peaks = sorted([index for index in order if index % 2 == (first.estimate > 0)][:PEAKS_NAMED])
        ends = {"highest": values[order[0]], "top": places[order[0]], "lowest": values[order[-1]]}
        return t("waves", peaks=[places[index] for index in peaks], bottom=places[order[-1]], **ends, **words)
    ends = {"start": places[0], "end": places[-1], "before": values[0], "after": values[-1]}
    if association.shape == "turns":
        return t(f"turns_{direction}", turn=places[1], turning=values[1], **ends, **words)
    shape = "trend" if variable.is_trend and association.shape == "steady" else association.shape
    told = t(f"{shape}_{direction}", start=places[0], end=places[-1], **words)
    key, rate = "from_to_time" if variable.is_trend else "from_to", ""
    if shape == "trend" and not association.lead.spans_zero:
        rate = t("rate", amount=voice.signed(association.lead.estimate), change=voice.change(association.lead))
    return t.paragraph(told, t(key, column=words["column"], interval=_interval_with_unit(voice, first), **ends), rate)


def _reservation(voice: Voice, association: Association) -> str:
    t, model = voice.t.beside(__file__), voice.model
    if not association.is_clear:
        return ""
    for code in ("leakage", "shared_trend", "nonlinearity", "collinearity"):
        if any(check.code == code and association.variable in check.columns for check in model.checks if check.found):
            return t(f"but_{code}")
    is_picked = association.count >= MANY_COMPARISONS and (association.lead.p_value or 0) > 1e-4 / association.count
    return t("picked", count=association.count) if is_picked and not association.shape else ""


def _interaction(voice: Voice, interaction: Interaction) -> str:
    t, (focal, moderator) = voice.t.beside(__file__), map(voice.variable, interaction.variables)
    first = interaction.subgroups[0].comparison
    parts = [
        t("subgroup", amount=voice.signed(each.comparison.estimate), where=subgroup_name(voice, interaction, each))
        for each in interaction.subgroups
    ]
    return t.paragraph(
        t("depends", column=voice.name(focal), moderator=voice.name(moderator)),
        t("differences", subject=voice.subject(first.outcome), change=voice.change(first), parts=parts),
    )


def subgroup_name(voice: Voice, interaction: Interaction, subgroup: Subgroup) -> str:
    t, moderator = voice.t.beside(__file__), voice.variable(interaction.variables[1])
    if isinstance(subgroup.at, str):
        return t("is_level", column=voice.name(moderator), value=voice.level(moderator, subgroup.at))
    return t("is_value", column=voice.name(moderator), value=voice.point(moderator, subgroup.at))
