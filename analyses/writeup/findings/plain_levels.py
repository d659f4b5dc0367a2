"""A level that a finding quotes reads as what such cases have. Where it is not, the plain one stands beside it."""

from ...claims import Claim
from ...claims.plain_figures import plain_levels, step_from_floor
from ...claims.tails import bulk_with_other_slope
from ..sides import sides
from ..voice import Voice
from .patterns import told_comparison


def plain_levels_sentence(voice: Voice, claim: Claim) -> str:
    t, variable = voice.t.beside(__file__), voice.variable(claim.association.variable)
    if not (means := missed_levels(voice, claim)):
        return ""
    values = voice.predictions(*means.values())
    if both := sides(voice, told_comparison(voice, claim)):
        parts = [t("for_side", value=values[1], side=both["end"]), t("for_side", value=values[0], side=both["start"])]
    else:
        places = (voice.model_point(variable, each) for each in means)
        parts = [t("near", value=value, place=place) for value, place in zip(values, places, strict=True)]
    is_adjusted = claim.is_adjusted and len(voice.model.predictors) > 1
    return t(voice.once("adjusted_levels") if is_adjusted else "fitted_levels", parts=parts)


def floor_sentence(voice: Voice, claim: Claim) -> str:
    """For a slope that mostly sets the cases with none of something against those with some."""
    model, variable = voice.model, voice.variable(claim.association.variable)
    if not (step := model.remembered(f"floor {claim.id}", lambda: step_from_floor(claim, model.comparer))):
        return ""
    floor, (low, high) = voice.point(variable, float(variable.in_units(step[0]))), voice.predictions(*step[1:])
    return voice.t.beside(__file__)("floor", column=voice.mention(variable), floor=floor, low=low, high=high)


def tail_sentence(voice: Voice, claim: Claim) -> str:
    """For a slope that the far-out cases set, and that most cases do not have."""
    model, variable = voice.model, voice.variable(claim.association.variable)
    if not (bulk := model.remembered(f"tail {claim.id}", lambda: bulk_with_other_slope(claim, model.comparer))):
        return ""
    low, high = (voice.model_point(variable, end) for end in (bulk.low, bulk.high))
    key = "steeper_bulk" if bulk.is_steeper else "flatter_bulk"
    return voice.t.beside(__file__)(key, column=voice.mention(variable), low=low, high=high)


def missed_levels(voice: Voice, claim: Claim) -> dict[float, float]:
    """The plain mean at each value that the finding quotes a level at, or nothing if the model's are near them."""
    quoted, model = _quoted(voice, claim), voice.model
    key = f"plain levels {claim.id} {list(quoted)}"
    means = model.remembered(key, lambda: plain_levels(claim, model.comparer, quoted)) if quoted else []
    return dict(zip(quoted, means, strict=False))


def _quoted(voice: Voice, claim: Claim) -> dict[float, float]:
    """A curve and a chance are told by their levels."""
    association, variable = claim.association, voice.variable(claim.association.variable)
    is_curve = association.shape not in (None, "straight")
    legs = association.legs if is_curve else (told_comparison(voice, claim),)
    if claim.is_within or not (is_curve or (voice.target.is_share and voice.ends(legs[0]))):
        return {}
    quoted: dict[float, float] = {}
    for leg in legs:
        ends = variable.bounds if leg.step else [float(end[variable.name]) for end in leg.ends(variable)]
        quoted |= zip(ends, (leg.before, leg.after), strict=True)
    if association.shape == "waves":
        return {value: quoted[value] for value in (pick(quoted, key=quoted.__getitem__) for pick in (max, min))}
    return quoted
