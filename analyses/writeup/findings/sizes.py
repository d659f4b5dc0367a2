"""A link can be clear and yet too small for a heading."""

from ...claims import Claim
from ...claims.slight import SIZEABLE
from ..voice import Voice

# Across two standard deviations of its column, as shares of the target's own deviation and of its level.
OF_SPREAD, OF_LEVEL = 0.1, 0.03


def sizeable(voice: Voice) -> list[Claim]:
    """The clear claims without the tiny ones. The first always stays."""
    clear = voice.model.clear_claims
    return clear[:1] + [claim for claim in clear[1:] if not _is_tiny(voice, claim)]


def _is_tiny(voice: Voice, claim: Claim) -> bool:
    model, target, comparison = voice.model, voice.target, claim.comparison
    if not model.fit.is_searched or model.compared or target.is_share or claim.kind != "link":
        return False
    variable = voice.variable(comparison.variable)
    if claim.association.shape not in (None, "straight") or len(variable.levels) > 2:
        return False
    steps, spread = comparison.steps_across(variable), voice.spread
    gap, plain = (steps * abs(each or 0) for each in (comparison.estimate, comparison.unadjusted))
    # A link that is plain to see is not told as tiny, however little of it the other columns leave.
    return bool(gap < min(OF_LEVEL * abs(comparison.before), OF_SPREAD * spread) and plain < SIZEABLE * spread)
