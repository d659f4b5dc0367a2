"""The end of the article: each finding again in one line, with its size."""

from kaiki import Block, Items, Text

from ..claims import Claim
from . import amounts, performance
from .cases import counted
from .changes import step_size
from .findings import claim_heading, told
from .voice import Voice


def conclusion(voice: Voice) -> list[Block]:
    t, claims = voice.t.beside(__file__), told(voice)
    words = {"cases": counted(voice), "target": t.label(voice.model.target)}
    if not claims:
        return [Text(t("together" if performance.is_useful(voice) else "nothing", **words))]
    lines = [
        _line(voice, claim) if claim.is_adjusted else t("plain", heading=claim_heading(voice, claim))
        for claim in claims
    ]
    return [Text(t("found", **words)), Items(lines)]


def _line(voice: Voice, claim: Claim) -> str:
    """Only a straight link has a size that its heading and a few words can carry."""
    t, heading, comparison = voice.t.beside(__file__), claim_heading(voice, claim), claim.comparison
    if claim.kind == "interaction" or claim.association.shape in ("turns", "waves") or not comparison.has_interval:
        return heading
    size, *bounds = (voice.scale * each for each in (comparison.estimate, comparison.ci_low, comparison.ci_high))
    amount = voice.difference(amounts.with_interval(abs(size), *sorted(map(abs, bounds)))[0])
    if comparison.kind in ("level", "switch") and len(voice.variable(comparison.variable).levels) <= 2:
        return t("gap", heading=heading, amount=amount)
    if ends := voice.ends(comparison):
        return t("between", heading=heading, start=ends[0], end=ends[1], amount=amount)
    if comparison.kind == "step" and not t.words(comparison.column).unit:
        return t("per_bare_step", heading=heading, step=step_size(voice, comparison), amount=amount)
    return t("per_step", heading=heading, step=step_size(voice, comparison).removeprefix("1 "), amount=amount)
