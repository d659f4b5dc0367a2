"""The end of the article: each finding again in one line, with its size."""

from kaiki import Block, Items, Text

from ..claims import Claim
from . import amounts, performance
from .cases import counted
from .changes import TIME_WORD, change, counts_things, step_size
from .directions import moving
from .findings import claim_heading, hint, holds_any_alike, no_difference, told, twins_of
from .findings.differences import size
from .findings.headings import names_only_its_pair
from .findings.patterns import has_pattern, headline_levels, pattern_of, told_comparison
from .findings.plain_levels import floor_sentence, missed_levels, tail_sentence
from .findings.portraits import of_levels
from .findings.rest import rival_sentence
from .roles import telling_units
from .sides import implies_other, sides
from .traits import at
from .voice import Voice


def conclusion(voice: Voice) -> list[Block]:
    t, claims = voice.t.beside(__file__), told(voice)
    words = {"cases": counted(voice), "target": t.label(voice.model.target)}
    if not claims:
        if voice.model.compared:
            return [Text(t("verdict", heading=no_difference(voice)))]
        key = "together" if performance.predicts_only_jointly(voice) else "nothing"
        if units := telling_units(voice):
            key, words["column"] = "only_units", units[0]
        return [Text(hint(voice, "_told") or t(key, **words))]
    subject = voice.kind.subject()
    legend = t("legend", subject=subject) if voice.target.is_share and subject != voice.kind.brief_subject() else ""
    # These lines get quoted without the article, where a figure would be read as a plain one.
    is_sized = any(_has_size(voice, claim) for claim in claims)
    adjusted = t("adjusted") if is_sized and holds_any_alike(voice) else ""
    return [
        Text(t.paragraph(t("found", count=len(claims), **words), legend, adjusted)),
        Items([_with_twins(voice, claim) for claim in claims]),
        *([Text(rival_sentence(voice))] if voice.model.rival else []),
    ]


def _has_size(voice: Voice, claim: Claim) -> bool:
    """Only a link that goes one way has a size that a few words can carry. Missed levels need the plain ones too."""
    if not claim.is_adjusted or claim.kind == "interaction" or claim.association.turns:
        return False
    is_qualified = missed_levels(voice, claim) or floor_sentence(voice, claim) or tail_sentence(voice, claim)
    return claim.comparison.has_interval and not is_qualified


def _with_twins(voice: Voice, claim: Claim) -> str:
    """A heading names the leader of a set, and must not be quoted as if the link were all its own."""
    line, twins = in_a_line(voice, claim), twins_of(voice, claim) if claim.kind == "link" else []
    return voice.t.beside(__file__)("with_twins", line=line, twins=twins) if twins else line


def in_a_line(voice: Voice, claim: Claim) -> str:
    """Its heading, with its size if it has one."""
    t, comparison = voice.t.beside(__file__), told_comparison(voice, claim)
    words: dict[str, object] = {"heading": claim_heading(voice, claim)}
    if not _has_size(voice, claim):
        return t("bare" if claim.is_adjusted else "plain", **words)
    variable = voice.variable(comparison.variable)
    before, after = voice.predictions(comparison.before, comparison.after)
    words |= {"amount": size(voice, comparison), "before": before, "after": after}
    if both := sides(voice, comparison):
        if voice.target.is_share and (standing := _against_the_rest(voice, claim)):
            return t("chances_of_some", **standing, **words)
        key = ("chances" if voice.target.is_share else "gap") + _what_heading_leaves(voice, claim)
        if key == "gap_from_start":
            both["start"] = both["start"].removeprefix("for ")
        is_up = comparison.estimate > 0
        more = ("less", "more")[is_up] if t.language == "en" else moving(voice, comparison.outcome, is_up)["more"]
        if key == "gap_from_start" and str(words["heading"]).endswith(f" cost {more}"):
            key, words["heading"] = "gap_in_heading", str(words["heading"]).removesuffix(f" {more}")
        return t(key, more=more, **both, **words)
    if ends := voice.ends(comparison):
        column, unit = voice.mention(variable), t.words(variable.column).unit
        if counter := None if unit else TIME_WORD.search(column):
            ends = amounts.in_unit(ends[0], counter[0], t), amounts.in_unit(ends[1], counter[0], t)
        key = "between_times" if variable.is_trend else "between_amounts" if unit or counter else "between"
        return t(key, start=ends[0], end=ends[1], at_start=at(voice, variable, ends[0]), **words)
    if comparison.kind == "step" and not t.words(comparison.column).unit:
        basis, is_count = change(voice, comparison, "basis"), counts_things(voice, variable)
        return t("per_count" if is_count else "per_bare_step", step=step_size(voice, comparison), basis=basis, **words)
    step = step_size(voice, comparison).removeprefix("1 ")
    if variable.is_trend:
        return t("per_period", step=step, **words)
    # Not "0.4 points per point".
    return t("per_extra" if step.split()[-1] in str(words["amount"]) else "per_step", step=step, **words)


def _against_the_rest(voice: Voice, claim: Claim) -> dict[str, object]:
    """The shares of the levels that the heading names first, and the range of all the others."""
    high, low = headline_levels(voice, claim) if has_pattern(voice, claim) else ([], [])
    if not (named := high or low) or (high and low and voice.t.language == "ja"):
        return {}
    means = pattern_of(voice, claim).means
    rest = [mean for label, mean in means.items() if label not in named]
    *values, least, most = voice.predictions(*(means[label] for label in named), min(rest), max(rest))
    t, ends = voice.t.beside(__file__), dict(zip(("low", "high"), amounts.span(least, most), strict=True))
    return {"values": list(dict.fromkeys(values)), "rest": most if least == most else t("range", **ends)}


def _what_heading_leaves(voice: Voice, claim: Claim) -> str:
    """The ending of a key: the heading implies the other level, or names both, just the first, or others."""
    if not has_pattern(voice, claim):
        return "" if implies_other(voice, voice.variable(claim.comparison.variable)) else "_of_both"
    if names_only_its_pair(voice, claim):
        return "_of_both"
    high, low = headline_levels(voice, claim)
    # A heading about the cases names only the high side.
    if high and low and not of_levels(voice, voice.variable(claim.comparison.variable), high, True):
        return "_of_both"
    return "_from_start" if (high or low) == list(voice.ends(told_comparison(voice, claim)) or ())[1:] else "_of_many"
