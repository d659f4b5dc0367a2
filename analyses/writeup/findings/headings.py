"""A claim in a few words, with no numbers but a turning point."""

from ...claims import Claim
from ...models.comparisons.interactions import Interaction
from ..directions import briefly, growing
from ..voice import Voice
from .curves import corners
from .patterns import MOST_NAMED, has_pattern, level_names, pattern_of


def claim_heading(voice: Voice, claim: Claim) -> str:
    t = voice.t.beside(__file__)
    if isinstance(claim.source, Interaction):
        first, second = (voice.name(voice.variable(name)) for name in claim.source.variables)
        key = "depends" if claim.clear else "may_depend"
        return t(key, column=first, moderator=second, **voice.subject(claim.comparison.outcome))
    variable, lead = voice.variable(claim.association.variable), claim.comparison
    if not claim.clear:
        return t("unclear", column=voice.name(variable))
    if has_pattern(voice, claim):
        return _of_levels(voice, claim)
    if claim.association.shape in ("turns", "waves", "partly"):
        return _of_curve(voice, claim)
    if lead.kind in ("level", "switch") and (ends := voice.ends(lead)):
        words = briefly(voice, lead.outcome, lead.estimate > 0) | {"start": ends[0], "end": ends[1]}
        naming = voice.naming(variable)
        if naming is None and len(variable.levels) <= 2 and voice.t("no") == ends[1]:
            words |= briefly(voice, lead.outcome, lead.estimate < 0) | {"end": ends[0]}
        key = "than" if naming else "two_levels" if len(variable.levels) <= 2 else "than_level"
        return t(key, column=voice.mention(variable), **words)
    words = briefly(voice, lead.outcome, lead.estimate > 0) | growing(voice, variable)
    if claim.association.shape in ("levels_off", "takes_off") and not variable.is_trend:
        start, end = corners(voice, claim.association)[0]
        return t(claim.association.shape, start=start, end=end, **words)
    return t("trend" if variable.is_trend else "slope", **words)


def _of_curve(voice: Voice, claim: Claim) -> str:
    t, association = voice.t.beside(__file__), claim.association
    variable, first = voice.variable(association.variable), association.legs[0]
    (places, heights), prefix = corners(voice, association), "trend_" if variable.is_trend else ""
    is_up = first.estimate > 0 or association.shape == "waves"
    words = briefly(voice, first.outcome, is_up) | growing(voice, variable)
    if association.shape == "partly":
        return t(f"{prefix}partly", start=places[0], end=places[1], **words)
    turn = heights.index(max(heights)) if is_up else 1
    if variable.is_trend and turn in (0, len(heights) - 1):
        return t("trend", **briefly(voice, first.outcome, turn > 0))
    return t(f"{prefix}turn", turn=places[turn], **words)


def _of_levels(voice: Voice, claim: Claim) -> str:
    """It names the side that has few levels, or both."""
    t, variable = voice.t.beside(__file__), voice.variable(claim.association.variable)
    pattern, outcome, column = pattern_of(voice, claim), claim.comparison.outcome, voice.mention(variable)
    naming = voice.naming(variable) or "level"
    high, low = (
        t(f"at_{naming}", levels=_listed(voice, level_names(voice, claim, side), naming))
        for side in (pattern.high, pattern.low)
    )
    key, sizes = "_of" * (naming == "level"), (len(pattern.high), len(pattern.low))
    if min(sizes) > MOST_NAMED:
        return t("varies", column=column, **voice.subject(outcome))
    if sizes[0] == sizes[1] < MOST_NAMED:
        return t(f"both_sides{key}", column=column, high=high, low=low, **briefly(voice, outcome, True))
    is_up = sizes[0] <= sizes[1]
    return t(f"one_side{key}", column=column, side=high if is_up else low, **briefly(voice, outcome, is_up))


def _listed(voice: Voice, names: list[str], naming: str) -> str:
    keys = dict(zip(("first", "second", "third"), names, strict=False))
    return voice.t.beside(__file__)(f"{'list' if naming in ('level', 'name') else 'all'}_{len(keys)}", **keys)
