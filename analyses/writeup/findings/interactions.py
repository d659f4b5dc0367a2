"""An interaction, told as the difference that one column makes at several values of the other."""

import numpy as np

from ...models.comparisons.interactions import Interaction, Subgroup
from .. import amounts
from ..changes import change
from ..voice import Voice


def interaction_sentences(voice: Voice, interaction: Interaction, *, is_clear: bool) -> str:
    t, (focal, moderator) = voice.t.beside(__file__), map(voice.variable, interaction.variables)
    first, subgroups = interaction.subgroups[0].comparison, interaction.subgroups
    differences = voice.signed(*(each.comparison.estimate for each in subgroups))
    parts = [
        t(
            "next_subgroup" if index else "first_subgroup",
            amount=amount,
            column=voice.mention(moderator),
            value=_value(voice, interaction, subgroup),
        )
        for index, (subgroup, amount) in enumerate(zip(subgroups, differences, strict=True))
    ]
    key = "may_depend" if not is_clear else "trend_depends" if focal.is_trend else "depends"
    return t.paragraph(
        t(key, column=voice.name(focal), moderator=voice.name(moderator)),
        t("differences", basis=change(voice, first, "basis"), parts=parts, **voice.subject(first.outcome)),
        _gap(voice, interaction),
    )


def _gap(voice: Voice, interaction: Interaction) -> str:
    """The difference in differences."""
    t, gap = voice.t.beside(__file__), interaction.difference
    if np.isnan(gap.low):
        return ""
    size, *bounds = (voice.scale * np.sign(gap.value or 1) * value for value in (gap.value, gap.low, gap.high))
    amount, low, high = amounts.with_interval(size, *sorted(bounds))
    key = "gap" if len(interaction.subgroups) == 2 else "widest_gap"
    return t(key, amount=voice.difference(amount), interval=amounts.interval(*voice.bounds(low, high), t))


def subgroup_name(voice: Voice, interaction: Interaction, subgroup: Subgroup) -> str:
    column = voice.name(voice.variable(interaction.variables[1]))
    return voice.t.beside(__file__)("subgroup", column=column, value=_value(voice, interaction, subgroup))


def _value(voice: Voice, interaction: Interaction, subgroup: Subgroup) -> str:
    moderator = voice.variable(interaction.variables[1])
    if isinstance(subgroup.at, str):
        return voice.t.beside(__file__)("quoted", level=voice.level(moderator, subgroup.at))
    return voice.point(moderator, subgroup.at)
