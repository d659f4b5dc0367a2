"""An interaction, told as the difference that one column makes at several values of the other."""

import numpy as np

from ...claims import Claim
from ...models.comparisons.interactions import Interaction, Subgroup
from .. import amounts
from ..changes import change
from ..sides import side
from ..voice import Voice


def interaction_sentences(voice: Voice, claim: Claim) -> str:
    interaction = claim.source
    assert isinstance(interaction, Interaction)
    t, (focal, moderator) = voice.t.beside(__file__), map(voice.variable, interaction.variables)
    first, subgroups = interaction.subgroups[0].comparison, interaction.subgroups
    differences = voice.signed(*(each.comparison.estimate for each in subgroups))
    parts = [
        t("subgroup_value", amount=amount, side=_side(voice, interaction, subgroup, again=bool(index)))
        for index, (subgroup, amount) in enumerate(zip(subgroups, differences, strict=True))
    ]
    is_suggested = claim.falls_short or claim.ci_low > 0 or claim.ci_high < 0
    verdict = "falls_short" if is_suggested else "may_depend"
    # A clear one's heading has said that the link varies.
    return t.paragraph(
        "" if claim.clear else t(verdict, column=voice.name(focal), moderator=voice.name(moderator)),
        t("differences", basis=change(voice, first, "basis"), parts=parts, **voice.subject(first.outcome)),
        _gap(voice, interaction),
    )


def interaction_clause(voice: Voice, interaction: Interaction) -> str:
    """Which way it runs, for one that has no finding of its own."""
    small, large = sorted(interaction.extremes, key=lambda each: abs(each.comparison.estimate))
    is_opposite = small.comparison.estimate * large.comparison.estimate < 0 and not small.comparison.spans_zero
    return voice.t.beside(__file__)(
        "opposite" if is_opposite else "stronger",
        column=voice.factor(voice.variable(interaction.variables[0])),
        large=_side(voice, interaction, large, again=False),
        small=_side(voice, interaction, small, again=True),
    )


def _side(voice: Voice, interaction: Interaction, subgroup: Subgroup, *, again: bool) -> str:
    moderator = voice.variable(interaction.variables[1])
    if isinstance(subgroup.at, str):
        return side(voice, moderator, [voice.level(moderator, subgroup.at)], again=again)
    if moderator.is_switch:
        return side(voice, moderator, [voice.point(moderator, subgroup.at)], again=again)
    words = {"column": voice.mention(moderator), "value": voice.point(moderator, subgroup.at)}
    return voice.t.beside(__file__)("at_again" if again else "at", **words)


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
