"""Decides what is clear for the page as a whole."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..models.comparisons.comparison import Comparer, Comparison
from ..models.comparisons.course import course_of
from ..models.comparisons.profiles import profile_along
from ..models.comparisons.steps import quantiles
from ..models.comparisons.unadjusted import CLEAR_P_VALUE
from ..models.model import Model
from ..numerics.columns import MISSING_LEVEL, POOLED_LEVEL
from .candidates import candidates
from .claim import Claim
from .evident import with_evident
from .persistence import persists_along, with_test_of_changes
from .plain import PlainLinks
from .reach import lies_within_data
from .slight import swings, with_slight
from .strongest import dominant, leads_both_ways, overlooked, rival
from .sway import with_sway

# When nothing is linked, one page in twenty may have a clear claim.
# In a report that compares groups, the plain comparison takes 3% of that.
ALPHA, COMPARED_ALPHA = 0.05, 0.02
# Plain links are a second look, which only a model that passes as a whole gets.
PLAIN_ALPHA = 0.025
# So are links within units, which any model of repeated units gets.
WITHIN_ALPHA = 0.002
# In a model that passes as a whole, a claim that would be clear at this level is a hint.
HINT_ALPHA = 0.2
# A link that shows only with the other columns held alike, or only with them ignored, ranks lower.
SECOND_BEST_WEIGHT = 0.5
MOST_OF_TARGET = 0.5


def with_claims(model: Model) -> dict[str, Any]:
    """The model's fields with those of `Claimed`, for a result that has both."""
    alpha = COMPARED_ALPHA if model.compared_plainly else ALPHA
    fit = model.comparer.fit
    timeline = persists_along(model)
    links = PlainLinks(model, is_serial=bool(timeline) or fit.covariance.kind == "hac")
    claims = [_with_missed_turn(with_test_of_changes(claim, fit, timeline), model) for claim in candidates(model)]
    may_be_plain = fit.is_searched and not model.compared
    unquotable = [each for each in claims if may_be_plain and not _can_be_quoted(each, model)]
    claims = list(filter(None, (links.in_place_of(each) if each in unquotable else each for each in claims)))
    sure = {each.id for each in unquotable if each.p_value * len(claims) < CLEAR_P_VALUE and not each.is_suppressed}
    claims = [replace(each, is_unquotable=each.id in sure) for each in claims]
    claims, model = with_sway(_judged(claims, alpha), model)
    hint = next((claim for claim in claims if claim.doubt in ("few_rows", "turns")), None)
    if may_be_plain and claims:
        if not any(claim.clear for claim in claims) and links.pass_together():
            claims = _with_plain_links(claims, model, links)
            hint = hint or _hint(claims)
        claims = with_evident(_with_links_within(claims, links), model.comparer, is_serial=links.is_serial)
        claims = _with_sole_link(_with_overlooked_link(claims, model, links), model)
        evident = (each for each in claims if each.evident_in)
        hint = max(evident, key=lambda each: (bool(each.course), -each.p_value), default=hint)
    blocks = fit.frame.layout.blocks if fit.frame.layout else None
    claims = _in_page_order(with_slight(claims, model.comparer), blocks)
    # Groups that are followed over time may have begun apart, so it is how they moved that compares them.
    courses = [set(pair) for pair in course_of(fit.frame, model.compared)]
    claims.sort(key=lambda claim: not (claim.clear and claim.kind == "interaction" and set(claim.columns) in courses))
    contender = rival(claims, model.comparer)
    fields = vars(model) | {
        "claims": claims,
        "has_strongest": not contender and leads_both_ways(claims, model.comparer),
        "rival": contender,
        "dominant": dominant(claims, model.comparer),
    }
    if any(claim.clear for claim in claims):
        return fields | {"largest_allowed": None, "hint": None}
    # A bound that passed over a column would be taken to hold for that one too.
    is_whole = all(each.kind == "interaction" for each in unquotable)
    if may_be_plain and not hint and (curved := model.finding("nonlinearity")):
        # A line can be flat where a curve is not.
        hint = next((claim for claim in claims if claim.kind == "link" and claim.id in curved.columns), None)
    if may_be_plain and not (hint or links.is_serial or fit.frame.clusters):
        data, lines = model.comparer.averager.data, [claim for claim in claims if claim.kind == "link"]
        hint = next((each for each in lines if swings(data, data.frame.variables[each.id], len(lines))), None)
    return fields | {"largest_allowed": _largest_allowed(claims, model) if is_whole else None, "hint": hint}


def _with_missed_turn(claim: Claim, model: Model) -> Claim:
    """A line through rows that rise and fall gives no direction, however sure its slope is."""
    curved = model.finding("nonlinearity") if model.fit.is_searched and claim.kind == "link" else None
    # The course of a series is told in its own way.
    if not (curved and claim.id in curved.details["turning"]) or model.fit.frame.variables[claim.id].is_trend:
        return claim
    return replace(claim, doubt=claim.doubt or "turns")


def _can_be_quoted(claim: Claim, model: Model) -> bool:
    """A column that the others nearly determine can get a large slope that theirs cancel, unless they move with it."""
    collinear = model.finding("collinearity")
    is_inflated = claim.is_suppressed and len(claim.columns) == 1 and collinear and claim.id in collinear.columns
    return not is_inflated and lies_within_data(claim, model.comparer)


def _judged(claims: list[Claim], alpha: float) -> list[Claim]:
    passes = holm([claim.p_value for claim in claims], alpha)
    return [
        replace(claim, clear=clear and not claim.doubt and not _is_fragile(claim))
        for claim, clear in zip(claims, passes, strict=True)
    ]


def _is_fragile(claim: Claim) -> bool:
    """A link against its plain direction rests on the rest of the model being right, and so needs more evidence."""
    if claim.kind != "link" or claim.association.shape not in (None, "straight"):
        return False
    lead = claim.association.lead
    return lead.estimate * (lead.unadjusted or 0) < 0 and claim.p_value >= CLEAR_P_VALUE


def _with_plain_links(claims: list[Claim], model: Model, links: PlainLinks) -> list[Claim]:
    """Put a plain link in its claim's place if it says more, unless the other columns are known to overturn it."""
    if len(model.predictors) < 2:
        return claims
    overturned = {each.comparison.variable for each in model.reversals}
    plain = [claim if claim.id in overturned else links.of(claim) for claim in claims]
    return [
        each
        if each.clear
        or (
            each.p_value < claim.p_value and (each.falls_short or each.doubt) and not (claim.falls_short or claim.doubt)
        )
        else claim
        for each, claim in zip(_judged(plain, PLAIN_ALPHA), claims, strict=True)
    ]


def _with_links_within(claims: list[Claim], links: PlainLinks) -> list[Claim]:
    """Look within the units at the trend, and at every number if nothing is clear."""
    if not links.fit.frame.clusters:
        return claims
    told = {column for claim in claims if claim.clear for column in claim.columns}
    trends = {name for name, variable in links.fit.frame.variables.items() if variable.is_trend}
    within = [
        links.within_units(claim) if not told or (claim.id in trends and told.isdisjoint(claim.columns)) else claim
        for claim in claims
    ]
    judged = zip(_judged(within, WITHIN_ALPHA), claims, strict=True)
    return [each if each.is_within and each.clear else claim for each, claim in judged]


def _with_overlooked_link(claims: list[Claim], model: Model, links: PlainLinks) -> list[Claim]:
    """Tell the link that a reader would see first, where columns that overlap it leave only lesser ones clear."""
    overturned = {each.comparison.variable for each in model.reversals}
    for claim in overlooked(claims, model.comparer, is_serial=links.is_serial):
        plain = claim if claim.id in overturned else links.of(claim)
        if plain.kind == "plain" and not plain.doubt and plain.p_value * len(claims) < PLAIN_ALPHA:
            return [replace(plain, clear=True) if each is claim else each for each in claims]
    return claims


def _with_sole_link(claims: list[Claim], model: Model) -> list[Claim]:
    """The only column of a model that predicts well is plainly linked, whatever shape its curve was read to have."""
    first = claims[0]
    is_denied = len(claims) == len(model.predictors) == 1 and not (first.clear or first.doubt or first.evident_in)
    is_telling = model.fit.response.is_number and model.fit.explained > MOST_OF_TARGET
    if is_denied and is_telling and model.cross_validation.is_useful:
        return [replace(first, evident_in=first.id, is_bent=True)]
    return claims


def _hint(claims: list[Claim]) -> Claim | None:
    hints = (each for each in claims if each.doubt or (each.falls_short and each.p_value * len(claims) < HINT_ALPHA))
    return min(hints, key=lambda claim: claim.p_value, default=None)


def holm(p_values: Sequence[float], alpha: float) -> list[bool]:
    """Which tests pass, such that any false one does with a chance of `alpha` at most (Holm 1979)."""
    order = np.argsort(p_values, kind="stable")
    passes = np.zeros(len(order), dtype=bool)
    passes[order] = np.logical_and.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1) < alpha)
    return list(map(bool, passes))


def _in_page_order(claims: list[Claim], blocks: str | None = None) -> list[Claim]:
    """A simple link leads if one is clear, and the one between units follows that within.

    Entangled ones come last, with an experiment's blocks, which were meant to differ.
    """

    def rank(claim: Claim) -> tuple[bool, float]:
        is_second_best, is_last = claim.is_suppressed or claim.kind == "plain", claim.kind == "entangled"
        return is_last or claim.id == blocks, -claim.importance * (SECOND_BEST_WEIGHT if is_second_best else 1)

    clear = sorted((claim for claim in claims if claim.clear), key=rank)
    for between in [claim for claim in clear if claim.kind == "between"]:
        if within := next((each for each in clear if each.kind == "link" and between.columns[0] in each.columns), None):
            place = min(clear.index(within), clear.index(between))
            clear = [claim for claim in clear if claim not in (within, between)]
            clear[place:place] = [within, between]
    leader = [claim for claim in clear if claim.kind in ("link", "plain")][:1]
    others = sorted((claim for claim in claims if not claim.clear), key=lambda claim: (claim.p_value, claim.id))
    return [*leader, *(claim for claim in clear if claim not in leader), *others]


def _largest_allowed(claims: list[Claim], model: Model) -> Comparison | None:
    comparer, across = model.comparer, []
    for claim in (claim for claim in claims if claim.kind == "link"):
        variable, association = comparer.averager.frame.variables[claim.association.variable], claim.association
        if not variable.can_bend:
            comparisons = (association.lead, *association.comparisons)
            across += [each for each in comparisons if each.level not in (MISSING_LEVEL, POOLED_LEVEL)]
            across += _between_extremes(association.comparisons, comparer)
        elif association.legs:
            across += association.legs
        elif len(ends := np.unique(quantiles(variable, [0.1, 0.9]))) == 2:
            across += profile_along(comparer, variable, grid=ends).between(0, 1)
    largest = max((each for each in across if each.has_interval), key=_reach, default=None)
    # A bound beyond all that the target does bounds nothing.
    spread = 1.0 if model.fit.response.is_share else np.ptp(model.fit.response.in_units(model.fit.response.outcomes))
    return largest if largest and _reach(largest) < spread else None


def _between_extremes(comparisons: Sequence[Comparison], comparer: Comparer) -> list[Comparison]:
    """Two levels on either side of the reference can lie further apart than either does from it."""
    usable = [
        each for each in comparisons if each.has_interval and each.level not in (None, MISSING_LEVEL, POOLED_LEVEL)
    ]
    if len(usable) < 2:
        return []
    high = max(usable, key=lambda each: each.ci_high)
    others = [each for each in usable if each.outcome == high.outcome and each is not high]
    low = min(others, key=lambda each: each.ci_low, default=None)
    return [comparer.repeat(replace(high, reference=low.level))] if low else []


def _reach(comparison: Comparison) -> float:
    return max(-comparison.ci_low, comparison.ci_high)
