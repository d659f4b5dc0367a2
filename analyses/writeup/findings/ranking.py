"""The findings of a model: its strongest clear claims, and a sentence on the rest."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from kaiki import Figure, Findings

from ...claims import Claim
from ..voice import Voice
from .claims import claim_figure, claim_sentences
from .headings import claim_heading
from .rest import nothing_clear, the_rest
from .sizes import sizeable

MOST, MOST_INTERACTIONS, MOST_UNJUDGED, FEW_LEVELS = 5, 2, 2, 3


class Finding(NamedTuple):
    heading: str
    text: str
    figure: Figure | None


def told(voice: Voice) -> list[Claim]:
    """The claims that get a finding of their own."""
    interactions = [claim for claim in voice.model.clear_claims if claim.kind == "interaction"]
    return [claim for claim in sizeable(voice) if claim not in interactions[MOST_INTERACTIONS:]][:MOST]


def finding_blocks(voice: Voice) -> dict[str, Callable[[], list[Findings]]]:
    """What makes the block `findings`, and every claim alone, clear or not, for an author to place."""
    model, claims = voice.model, told(voice)
    claims += _unjudged(voice)[: MOST - len(claims)]

    @cache
    def worded() -> tuple[list[Finding], str]:
        """In the page's order, since the first to use a frame has it in full."""
        return [_finding(voice, claim) for claim in claims], _note(voice, claims) if model.clear_claims else ""

    def whole() -> list[Findings]:
        shown, note = worded()
        lead = [] if model.clear_claims else [Finding("", nothing_clear(voice), None)]
        return [replace(_as_block([*lead, *shown]), note=note)]

    def alone(claim: Claim) -> list[Findings]:
        return [_as_block([worded()[0][claims.index(claim)] if claim in claims else _finding(voice, claim)])]

    return {"findings": whole, **{f"claims[{claim.id}]": partial(alone, claim) for claim in model.claims}}


def _unjudged(voice: Voice) -> list[Claim]:
    """A switch that rests on one group or stretch of time is told with that reason, unless there are many such."""
    claims = [claim for claim in voice.model.claims if not (claim.clear or claim.comparison.has_interval)]
    variables = {claim: voice.variable(claim.comparison.variable) for claim in claims}
    switches = [claim for claim, each in variables.items() if not each.can_bend and len(each.levels) <= FEW_LEVELS]
    return switches if len(switches) <= MOST_UNJUDGED else []


def _finding(voice: Voice, claim: Claim) -> Finding:
    return Finding(claim_heading(voice, claim), claim_sentences(voice, claim), claim_figure(voice, claim))


def _as_block(findings: list[Finding]) -> Findings:
    headings, items, figures = zip(*findings, strict=True)
    return Findings(items, figures=figures, headings=headings)


def _note(voice: Voice, shown: list[Claim]) -> str:
    t, fit = voice.t.beside(__file__), voice.model.fit
    basis, rough = "" if fit.is_searched else how_compared(voice), t("note_rough") if fit.is_penalized else ""
    return t.paragraph(*the_rest(voice, shown), basis, rough)


def holds_any_alike(voice: Voice) -> bool:
    """A model of one column does not, nor does one whose columns all move together as one set."""
    model = voice.model
    sets = (set(claim.columns) for claim in model.claims if claim.kind == "link" and model.fit.is_searched)
    return len(model.predictors) > 1 and not any(columns >= set(model.predictors) for columns in sets)


def how_compared(voice: Voice) -> str:
    """Whether the findings hold the other columns alike. A searched model says so in its opening."""
    adjusted = [claim.is_adjusted for claim in sizeable(voice)]
    key = "note_adjusted" if all(adjusted) else "note_partly_adjusted" if any(adjusted) else "note_plain"
    return voice.t.beside(__file__)(key) if adjusted and holds_any_alike(voice) else ""
