"""A claim in a few words, with no numbers but a turning point."""

from ...claims import Claim
from ...models.comparisons.interactions import Interaction
from ..cases import daily, noun
from ..directions import briefly, growing
from ..figures.profiles import few_values
from ..prose import capital
from ..sides import implies_other, side, sides
from ..voice import Voice
from . import portraits
from .curves import corners
from .patterns import has_pattern, headline_levels, is_outdone_by_small_level, pattern_of, told_comparison

# In Japanese, a comma follows a phrase that is longer than this.
SHORT_SIDE = 7
# An adjusted trend is told as history if it and the plain one are each at least this share of the other.
AS_HISTORY = 0.75
# A heading says that it is adjusted if the plain link is this many times as large.
MOSTLY_GONE = 4


def claim_heading(voice: Voice, claim: Claim) -> str:
    return capital(claim_clause(voice, claim), voice.t)


def claim_clause(voice: Voice, claim: Claim) -> str:
    """As it stands inside a sentence. One that the plain data would seem to contradict says that it is adjusted."""
    t, clause = voice.t.beside(__file__), _clause(voice, claim)
    if not claim.clear or claim.kind != "link" or claim.association.shape in ("turns", "waves", "partly"):
        return clause
    lead = claim.association.lead
    # A curve or a chance is told from one value to another, and only its step has a plain counterpart.
    direction = claim.estimate if claim.comparison.outcome == lead.outcome else lead.estimate
    is_opposed, plain = direction * (lead.unadjusted or 0) < 0, abs(lead.unadjusted or lead.estimate)
    is_history = min(plain, abs(lead.estimate)) >= AS_HISTORY * max(plain, abs(lead.estimate))
    # A reader takes "rose over time" for what the series itself did.
    if voice.variable(lead.variable).is_trend and (is_opposed or not is_history):
        words = briefly(voice, claim.comparison.outcome, claim.estimate > 0)
        return _adjusted(voice, claim, t("later", **daily(voice, words)))
    is_faint = claim.association.shape in (None, "straight") and plain > MOSTLY_GONE * abs(lead.estimate)
    is_unlike = is_opposed or is_faint or claim.is_suppressed or _is_outdone_plainly(voice, claim)
    return _adjusted(voice, claim, clause) if is_unlike else clause


def _adjusted(voice: Voice, claim: Claim, clause: str) -> str:
    """Where one column gives most of the target, it is that one which a reader must know to be held."""
    t, dominant = voice.t.beside(__file__), voice.model.dominant
    if dominant is None or dominant.id == claim.id:
        return t("adjusted", clause=clause)
    return t("held", clause=clause, column=voice.mention(voice.variable(dominant.association.variable)))


def _is_outdone_plainly(voice: Voice, claim: Claim) -> bool:
    """Whether the plain means put another level beyond those that the heading names as the highest or lowest."""
    if not has_pattern(voice, claim) or not any(named := headline_levels(voice, claim)):
        return False
    (high, low), variable = named, voice.variable(claim.association.variable)
    own = [each for each in claim.association.comparisons if each.outcome == claim.comparison.outcome]
    plain = {str(own[0].reference): 0.0} | {str(each.level): each.unadjusted or 0 for each in own}
    means = {voice.level(variable, level): mean for level, mean in plain.items()}
    shown = [label for label in pattern_of(voice, claim).means if label in means]
    return bool(shown) and (max if high else min)(shown, key=means.__getitem__) not in (high or low)


def _clause(voice: Voice, claim: Claim) -> str:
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
    if both := sides(voice, lead):
        words = briefly(voice, lead.outcome, lead.estimate > 0)
        (start, end), is_implied = voice.ends(lead) or ("", ""), implies_other(voice, variable)
        portrait = portraits.of_levels(voice, variable, [end], lead.estimate > 0, "" if is_implied else start)
        return portrait or (_one_side(voice, both["end"], words) if is_implied else t("than", **both, **words))
    words = briefly(voice, lead.outcome, lead.estimate > 0) | growing(voice, variable)
    if claim.association.shape in ("levels_off", "takes_off") and not variable.is_trend:
        start, end = corners(voice, claim.association)[0]
        return t(claim.association.shape, start=start, end=end, **words)
    if variable.is_trend:
        return t("trend", **daily(voice, words))
    if portrait := portraits.of_number(voice, variable, lead.estimate > 0):
        return portrait
    if noun(voice) == "days" and (days := portraits.described(voice, variable)):
        return _one_side(voice, f"on {days}", words)
    return t("slope", **words)


def _one_side(voice: Voice, phrase: str, words: dict[str, object]) -> str:
    return voice.t.beside(__file__)("one_side" if len(phrase) <= SHORT_SIDE else "long_side", side=phrase, **words)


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


def names_only_its_pair(voice: Voice, claim: Claim) -> bool:
    """Where another level is further out, or most could not be compared, only the pair that was tested can be named."""
    (high, low), means = headline_levels(voice, claim), pattern_of(voice, claim).means
    if not (named := high or low):
        return False
    is_extreme = set(sorted(means, key=means.__getitem__, reverse=bool(high))[: len(named)]) == set(named)
    has_most = 2 * len(means) > len(few_values(voice.variable(claim.association.variable)))
    return not (is_extreme and has_most) or is_outdone_by_small_level(voice, claim)


def _of_levels(voice: Voice, claim: Claim) -> str:
    t, variable = voice.t.beside(__file__), voice.variable(claim.association.variable)
    (high, low), outcome = headline_levels(voice, claim), claim.comparison.outcome
    means = pattern_of(voice, claim).means
    order = sorted(means, key=means.__getitem__, reverse=bool(high))
    named = high or low
    # Two findings that each had "the most" would seem to disagree.
    is_first = claim.id == next((each.id for each in voice.model.clear_claims if has_pattern(voice, each)), None)
    words = briefly(voice, outcome, bool(high))
    if names_only_its_pair(voice, claim) and (both := sides(voice, told := told_comparison(voice, claim))):
        return t("than", **both, **briefly(voice, outcome, told.estimate > 0))
    if named and (portrait := portraits.of_levels(voice, variable, named, bool(high), is_extreme=is_first)):
        return portrait
    if high and low:
        both = {"high": side(voice, variable, high), "low": side(voice, variable, low, again=True)}
        return t("both_extremes" if low == order[-1:] else "both_sides", **both, **words)
    if named:
        return _one_side(voice, side(voice, variable, named), words | {"more": words["most" if is_first else "more"]})
    return t("varies", column=voice.mention(variable), **voice.subject(outcome, brief=True))
