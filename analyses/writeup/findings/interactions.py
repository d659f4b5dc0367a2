"""An interaction, told as the difference that one column makes at several values of the other."""

from ...models.comparisons.interactions import Interaction, Subgroup
from ..voice import Voice


def interaction_sentences(voice: Voice, interaction: Interaction) -> str:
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
    return t.paragraph(
        t("trend_depends" if focal.is_trend else "depends", column=voice.name(focal), moderator=voice.name(moderator)),
        t("differences", basis=voice.change(first, "basis"), parts=parts, **voice.subject(first.outcome)),
    )


def subgroup_name(voice: Voice, interaction: Interaction, subgroup: Subgroup) -> str:
    column = voice.name(voice.variable(interaction.variables[1]))
    return voice.t.beside(__file__)("subgroup", column=column, value=_value(voice, interaction, subgroup))


def _value(voice: Voice, interaction: Interaction, subgroup: Subgroup) -> str:
    moderator = voice.variable(interaction.variables[1])
    if isinstance(subgroup.at, str):
        return voice.t.beside(__file__)("quoted", level=voice.level(moderator, subgroup.at))
    return voice.point(moderator, subgroup.at)
