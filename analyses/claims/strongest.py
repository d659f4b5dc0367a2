"""Which link is the strongest. A page says so only if the model and the plain data both put it first."""

import numpy as np
import pandas as pd

from ..models.comparisons.comparison import Comparer
from ..models.frame.variables import Variable
from ..numerics.arrays import Floats, Integers, ranks, weighted
from .claim import Claim

# A link that has this share of another's size is tied with it.
TIED = 0.9
OWN_SHARE = 0.5
# With this plain strength, a column leaves little of the target for the others to explain.
DOMINANT = 0.85
MAX_BINS, ROWS_PER_BIN = 10, 10


def leads_both_ways(claims: list[Claim], comparer: Comparer) -> bool:
    """Whether the first claim is ahead of the other clear or evident ones, and of every column in the plain data."""
    links = [claim for claim in claims if claim.kind != "interaction"]
    if not (links and links[0].clear):
        return False
    first, *others = links
    others = [claim for claim in others if first.columns[0] not in claim.columns]
    if any((claim.clear or claim.evident_in) and claim.importance > TIED * first.importance for claim in others):
        return False
    own, *rivals = _plain_strengths([first, *others], comparer)
    return own >= TIED * max(rivals, default=0)


def dominant(claims: list[Claim], comparer: Comparer) -> Claim | None:
    """The first claim, if its column gives most of the target alone, and other links fade or turn beside it."""
    links = [claim for claim in claims if claim.kind != "interaction"]
    if not (any(map(_fades, links[1:])) and links[0].clear and links[0].kind == "link" and comparer.fit.is_searched):
        return None
    data = comparer.averager.data
    variable = data.frame.variables[links[0].association.variable]
    strength = _plain_strength(variable, np.atleast_2d(data.response.outcomes), data.frame.fit_weights)
    return links[0] if strength >= DOMINANT and not variable.is_trend else None


def _fades(claim: Claim) -> bool:
    lead = claim.association.lead
    if not (claim.kind == "link" and not claim.is_slight and lead.unadjusted):
        return False
    return lead.estimate / lead.unadjusted < OWN_SHARE and not lead.ci_low <= lead.unadjusted <= lead.ci_high


def overlooked(claims: list[Claim], comparer: Comparer, *, is_serial: bool) -> list[Claim]:
    """The unclear links that outdo every clear one in the plain data, and may yet be their columns' own.

    In a series no link is evident by its ranks, so any may be, until its changes are tested.
    """
    links = [claim for claim in claims if claim.kind != "interaction"]
    evident = [each for each in links if each.evident_in == each.id or (is_serial and not (each.clear or each.doubt))]
    return _ahead(list(filter(_may_be_own, evident)), [each for each in links if each.clear], comparer, 1 / TIED)


def rival(claims: list[Claim], comparer: Comparer) -> Claim | None:
    """The evident link that is at least tied with every clear one in the plain data. The top of the page names it."""
    links = [claim for claim in claims if claim.kind != "interaction"]
    evident = [claim for claim in links if claim.evident_in and not claim.course]
    return next(iter(_ahead(evident, [claim for claim in links if claim.clear], comparer, TIED)), None)


def _ahead(unclear: list[Claim], clear: list[Claim], comparer: Comparer, share: float) -> list[Claim]:
    """The unclear links whose plain strength is over this share of each clear one's, the strongest first."""
    if not (clear and unclear):
        return []
    strengths = dict(zip([*clear, *unclear], _plain_strengths([*clear, *unclear], comparer), strict=True))
    least = share * max(strengths[each] for each in clear)
    return sorted((each for each in unclear if strengths[each] > least), key=lambda each: -strengths[each])


def _may_be_own(claim: Claim) -> bool:
    """Whether it leans the same way once adjusted, and its interval reaches much of its plain size."""
    if claim.kind != "link" or claim.course or claim.is_bent:
        return False
    lead = claim.association.lead
    plain = lead.unadjusted or 0
    return lead.estimate * plain > 0 and max(lead.ci_low / plain, lead.ci_high / plain) >= OWN_SHARE


def _plain_strengths(claims: list[Claim], comparer: Comparer) -> list[float]:
    data = comparer.averager.data
    outcomes = np.array([ranks(outcome) for outcome in np.atleast_2d(data.response.outcomes)])
    variables = (data.frame.variables[claim.association.variable] for claim in claims)
    return [_plain_strength(variable, outcomes, data.frame.fit_weights) for variable in variables]


def _plain_strength(variable: Variable, outcomes: Floats, weights: Floats | None) -> float:
    """The correlation ratio over its levels or bins, less what chance would give (Kelley 1935)."""
    codes = bins_of(variable)
    centred = outcomes - np.average(outcomes, axis=1, weights=weights, keepdims=True)
    sums = np.array([np.bincount(codes, weighted(outcome, weights)) for outcome in centred])
    sizes = np.bincount(codes, weights)
    explained = (np.square(sums) / sizes).sum() / (weighted(np.square(centred), weights).sum() or 1)
    by_chance = (len(sizes) - 1) * (1 - explained) / max(sizes.sum() - len(sizes), 1)
    return float(np.sqrt(max(explained - by_chance, 0)))


def bins_of(variable: Variable) -> Integers:
    """Each row's level, or its bin among up to ten of about one size."""
    values, rows = variable.values, len(variable.values)
    if variable.can_bend:
        # Ranks give a value that many rows share a bin of its own.
        values = np.ceil(ranks(values) / rows * np.clip(rows // ROWS_PER_BIN, 3, MAX_BINS))
    return pd.factorize(values)[0]
