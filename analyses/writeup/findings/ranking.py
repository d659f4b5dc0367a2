"""The findings of a model: its strongest clear claims, and a sentence on the rest."""

from dataclasses import replace
from typing import NamedTuple

from kaiki import Figure, Findings

from ...claims import Claim
from ...models.comparisons.interactions import Interaction
from .. import amounts
from ..changes import change
from ..voice import Voice
from .claims import claim_figure, claim_sentences
from .headings import claim_clause, claim_heading

MOST, MOST_INTERACTIONS, MOST_IDLE, MOST_ALSO_TOLD = 5, 2, 3, 2


class Finding(NamedTuple):
    heading: str
    text: str
    figure: Figure | None


def told(voice: Voice) -> list[Claim]:
    """The claims that get a finding of their own."""
    interactions = [claim for claim in voice.model.clear_claims if claim.kind == "interaction"]
    return [claim for claim in voice.model.clear_claims if claim not in interactions[MOST_INTERACTIONS:]][:MOST]


def finding_blocks(voice: Voice) -> dict[str, list[Findings]]:
    """The block `findings`, and every claim alone, clear or not, for an author to place."""
    model, claims = voice.model, told(voice)
    # What cannot be judged is told with its reason, unless the page has enough to say.
    unjudged = [claim for claim in model.claims if not claim.comparison.has_interval and claim not in claims]
    claims += unjudged[: MOST - len(claims)]
    # They are worded in the page's order, since the first to use a frame has it in full.
    worded = {claim.id: _finding(voice, claim) for claim in dict.fromkeys([*claims, *model.claims])}
    shown = [worded[claim.id] for claim in claims]
    if model.clear_claims:
        whole = replace(_as_block(shown), note=_the_rest(voice, claims))
    else:
        whole = _as_block([Finding("", _nothing_clear(voice), None), *shown])
    return {"findings": [whole], **{f"claims[{name}]": [_as_block([each])] for name, each in worded.items()}}


def _finding(voice: Voice, claim: Claim) -> Finding:
    return Finding(claim_heading(voice, claim), claim_sentences(voice, claim), claim_figure(voice, claim))


def _as_block(findings: list[Finding]) -> Findings:
    headings, items, figures = zip(*findings, strict=True)
    return Findings(items, figures=figures, headings=headings)


def _the_rest(voice: Voice, shown: list[Claim]) -> str:
    """The other clear links, what came close, what showed no link, and what could not be told apart."""
    t, model = voice.t.beside(__file__), voice.model
    linked = {column for claim in model.claims if claim.clear or claim.falls_short for column in claim.columns}
    rest = [
        claim
        for claim in model.claims
        if claim.kind == "link" and claim.comparison.has_interval and linked.isdisjoint(claim.columns)
    ]
    # Columns that nearly repeat others have no clear link only because those stand in for them.
    repeating = {
        column for each in model.checks if each.found and each.code == "collinearity" for column in each.columns
    }
    idle = [_name(voice, claim) for claim in rest if repeating.isdisjoint(claim.columns)]
    idle += [
        _label(voice, column) for claim in rest if repeating.isdisjoint(claim.columns) for column in claim.columns[1:]
    ]
    overlapping = [
        _label(voice, column) for claim in rest if not repeating.isdisjoint(claim.columns) for column in claim.columns
    ]
    return t.paragraph(
        _also_clear(voice, [claim for claim in model.clear_claims if claim not in shown]),
        _near(voice),
        _some(voice, "idle", idle),
        _some(voice, "overlapping", overlapping),
        "" if model.fit.is_searched else how_compared(voice),
        t("note_rough") if model.fit.is_penalized else "",
    )


def _also_clear(voice: Voice, claims: list[Claim]) -> str:
    """A few are told with their direction."""
    t = voice.t.beside(__file__)
    if len(claims) > MOST_ALSO_TOLD:
        return t("also_clear", columns=[_name(voice, claim) for claim in claims])
    clauses = [t("clause", clause=claim_clause(voice, claim)) for claim in claims]
    return t(f"also_{len(claims)}", first=clauses[0], second=clauses[-1]) if claims else ""


def _some(voice: Voice, key: str, names: list[str]) -> str:
    t = voice.t.beside(__file__)
    if len(names) > MOST:
        return t(f"many_{key}", columns=names[:MOST_IDLE], count=len(names))
    return t(key, columns=names, count=len(names)) if names else ""


def how_compared(voice: Voice) -> str:
    """Whether the findings hold the other columns alike. A searched model says so in its opening."""
    adjusted = [claim.is_adjusted for claim in told(voice)]
    key = "note_adjusted" if all(adjusted) else "note_partly_adjusted" if any(adjusted) else "note_plain"
    return voice.t.beside(__file__)(key) if adjusted and len(voice.model.predictors) > 1 else ""


def _name(voice: Voice, claim: Claim) -> str:
    if isinstance(claim.source, Interaction):
        first, second = (voice.name(voice.variable(name)) for name in claim.source.variables)
        return voice.t.beside(__file__)(voice.once("pair"), first=first, second=second)
    variable = voice.variable(claim.association.variable)
    return _label(voice, variable.column) if _is_divided(voice, variable.column) else voice.factor(variable)


def _is_divided(voice: Voice, column: str) -> bool:
    return voice.measure.per_resident is not None and column in voice.measure.per_resident.bases


def _label(voice: Voice, column: str) -> str:
    """A list does not repeat "per 1,000 residents", which the opening has explained."""
    t, words = voice.t, voice.t.words(column)
    return (replace(t, columns={column: replace(words, label=words.short)}) if _is_divided(voice, column) else t).label(
        column
    )


def _near(voice: Voice) -> str:
    claims = voice.model.claims
    if not (names := [_name(voice, claim) for claim in claims if claim.falls_short][:MOST]):
        return ""
    return voice.t.beside(__file__)(
        "near" if len(claims) > 1 else "near_alone", columns=names, count=len(names), looked=len(claims)
    )


def _nothing_clear(voice: Voice) -> str:
    t, largest = voice.t.beside(__file__), voice.model.largest_allowed
    if not voice.model.claims:
        return t("nothing")
    allowed = ""
    if largest and not voice.model.fit.is_exact:
        amount = voice.difference(amounts.significant(voice.scale * max(-largest.ci_low, largest.ci_high)))
        words = {"column": voice.name(voice.variable(largest.variable)), "basis": change(voice, largest, "basis")}
        allowed = t("allowed", amount=amount, **words, **voice.subject(largest.outcome))
    return t.paragraph(t("none_clear"), _near(voice), allowed)
