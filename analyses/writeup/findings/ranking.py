"""The findings of a model: its strongest clear claims, and a sentence on the rest."""

from kaiki import Blocks, Findings

from ...claims import Claim
from ...models.comparisons.interactions import Interaction
from .. import amounts
from ..voice import Voice
from .claims import claim_figure, claim_sentences

MOST, MOST_INTERACTIONS = 5, 2


def told(voice: Voice) -> list[Claim]:
    """The claims that get a finding of their own."""
    interactions = [claim for claim in voice.model.clear_claims if claim.kind == "interaction"]
    return [claim for claim in voice.model.clear_claims if claim not in interactions[MOST_INTERACTIONS:]][:MOST]


def findings(voice: Voice) -> Findings:
    model, t, claims = voice.model, voice.t.beside(__file__), told(voice)
    # What cannot be judged is told with its reason, unless the page has enough to say.
    claims += [claim for claim in model.claims if not claim.comparison.has_interval][: MOST - len(claims)]
    items, figures = (
        [claim_sentences(voice, claim) for claim in claims],
        [claim_figure(voice, claim) for claim in claims],
    )
    if not model.clear_claims:
        return Findings([_nothing_clear(voice), *items], figures=[None, *figures])
    others = [_name(voice, claim) for claim in model.clear_claims if claim not in claims]
    notes = (
        ["adjusted"] * (len(model.predictors) > 1) + ["order"] * (len(items) > 1) + ["rough"] * model.fit.is_penalized
    )
    rest = t("also_clear", columns=others, count=len(others)) if others else ""
    return Findings(items, t.paragraph(rest, _near(voice), *(t(f"note_{name}") for name in notes)), figures=figures)


def claim_blocks(voice: Voice) -> Blocks:
    """Every claim alone, clear or not, for an author to place."""
    return {
        f"claims[{claim.id}]": [Findings([claim_sentences(voice, claim)], figures=[claim_figure(voice, claim)])]
        for claim in voice.model.claims
    }


def _name(voice: Voice, claim: Claim) -> str:
    if isinstance(claim.source, Interaction):
        first, second = (voice.name(voice.variable(name)) for name in claim.source.variables)
        return voice.t.beside(__file__)("pair", first=first, second=second)
    return voice.name(voice.variable(claim.association.variable))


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
        words = {"column": voice.name(voice.variable(largest.variable)), "basis": voice.change(largest, "basis")}
        allowed = t("allowed", amount=amount, **words, **voice.subject(largest.outcome))
    return t.paragraph(t("none_clear"), _near(voice), allowed)
