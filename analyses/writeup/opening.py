"""The top of the page: the answer, how far to trust it, and what the model assumed."""

from ..claims import Claim
from ..models.comparisons.interactions import Interaction
from . import roles
from .assumptions import assumptions
from .cases import are_named, counted, noun
from .cautions import other_warnings
from .conclusion import in_a_line
from .findings import claim_heading, claim_sentences, hint, how_compared, no_difference, question, sizeable, twins_of
from .findings.rest import rival_sentence
from .performance import predicts_only_jointly
from .voice import Voice

COLUMNS_NAMED = 3
LONGEST_TITLE = {"ja": 40, "en": 90}


def headline(voice: Voice) -> str:
    """The first clear claim, in a few words and no numbers but a turning point."""
    t, clear = voice.t.beside(__file__), voice.model.clear_claims
    if not (clear or voice.model.hint) and (formula := roles.headline_without_links(voice)):
        return formula
    if not clear and voice.model.compared:
        return no_difference(voice)
    if 0 < len(title := hint(voice)) <= LONGEST_TITLE[t.language]:
        return title
    if voice.model.hint:
        return t("what_goes_with", target=voice.kind.topic)
    if not clear and (units := roles.telling_units(voice)):
        return t("only_units", target=t.label(voice.model.target), column=units[0])
    if not clear:
        return t("no_single_link" if predicts_only_jointly(voice) else "no_link", target=t.label(voice.model.target))
    return _short_enough(voice, clear[0])


def _short_enough(voice: Voice, claim: Claim) -> str:
    """The first of several titles that fits. Where the page has more to say, the title says what it draws on."""
    t, heading = voice.t.beside(__file__), claim_heading(voice, claim)
    words = {"target": voice.kind.topic, "cases": counted(voice)}
    has_source = len(voice.model.clear_claims) > 1 and not (are_named(voice) and noun(voice) in heading.lower())
    titles: list[str] = [t("with_source", heading=heading, **words)] * has_source
    titles += [heading, t("link", column=t.label(claim.columns[0]), **words), t("what_goes_with", **words)]
    return next((title for title in titles if len(title) <= LONGEST_TITLE[t.language]), t("findings", **words))


def summary(voice: Voice) -> str:
    """What the rows are, the target's typical value and the answer, and then what was assumed or went wrong."""
    t, model = voice.t.beside(__file__), voice.model
    start = [t("looked_at", cases=counted(voice), target=voice.kind.topic), question(voice, model.target)]
    if model.compared:
        return t.paragraph(
            *_comparison(voice), *assumptions(voice), *roles.row_and_relations(voice), *other_warnings(voice)
        )
    if not (model.clear_claims or model.hint or predicts_only_jointly(voice)) and (relations := roles.relations(voice)):
        answer = [*relations, roles.no_other_link(voice), *assumptions(voice), *roles.row(voice)]
    else:
        answer = [
            _answer(voice),
            rival_sentence(voice),
            *_adjusted(voice),
            *assumptions(voice),
            *roles.row_and_relations(voice),
        ]
    return t.paragraph(*start, voice.kind.typical(), *answer, *other_warnings(voice))


def _adjusted(voice: Voice) -> list[str]:
    """The opening has said so already where all are plain."""
    t, model = voice.t.beside(__file__), voice.model
    if not (model.fit.is_searched and any(claim.is_adjusted for claim in model.clear_claims)):
        return []
    if not model.dominant:
        return [how_compared(voice)]
    column = voice.mention(voice.variable(model.dominant.association.variable))
    return [how_compared(voice), t("dominant", column=column, target=t.label(model.target))]


def _comparison(voice: Voice) -> list[str]:
    """For a page that asks how some groups differ."""
    t, model = voice.t.beside(__file__), voice.model
    leading = model.clear_claims[:1]
    answers = [
        t("answer", line=in_a_line(voice, claim)) if claim.clear else claim_sentences(voice, claim)
        for claim in sorted(model.claims, key=lambda claim: claim.kind == "interaction" and claim not in leading)
        if claim.clear or claim.kind != "interaction"
    ]
    others = t.labels(name for name in model.predictors if name != model.compared)
    return [
        t("compared", cases=counted(voice), column=t.label(str(model.compared)), subject=voice.kind.compared_subject()),
        voice.kind.typical(),
        *answers,
        t("held_alike", columns=others) if others else "",
    ]


def _clear_variables(voice: Voice) -> list[str]:
    """The variables of the clear claims, each once. A unit's mean is the same column again."""
    clear = sizeable(voice)
    sources = [claim.source for claim in [each for each in clear if each.kind != "entangled"] or clear]
    names = [
        name for each in sources for name in (each.variables if isinstance(each, Interaction) else [each.variable])
    ]
    variables = map(voice.variable, names)
    return list(dict.fromkeys(each.column if each.part == "between" else each.name for each in variables))


def _answer(voice: Voice) -> str:
    t, model = voice.t.beside(__file__), voice.model
    variables = _clear_variables(voice)
    names = [voice.factor(voice.variable(name)) for name in variables[:COLUMNS_NAMED]]
    words = {"target": t.label(model.target)}
    if model.hint:
        return hint(voice, "_told")
    if not names and (units := roles.telling_units(voice)):
        return t("units_differ", column=units[0], share=units[1], **words)
    if len(model.associations) == 1:
        key = "one_clear" if names else "one_unclear"
        return t(key, column=voice.factor(voice.variable(model.associations[0].variable)))
    if not names:
        return t("none_alone" if predicts_only_jointly(voice) else "none_clear", **words)
    if not any(claim.is_adjusted for claim in model.clear_claims):
        return t("only_plainly", columns=names)
    first, others = names[0], _clauses_last(names[1:])
    if model.has_strongest and not roles.has_lost_its_parts(voice):
        answer = t("strongest_first" if others else "strongest", first=first, others=others, count=len(others))
    elif others:
        answer = t("clear_among" if len(variables) > len(names) else "clear", columns=_clauses_last(names))
    else:
        answer = t("one_clear", column=first)
    twins = twins_of(voice, model.clear_claims[0]) if model.clear_claims[0].kind == "link" else []
    return t.paragraph(answer, t("overlap", column=first, twins=twins) if 0 < len(twins) < COLUMNS_NAMED else "")


def _clauses_last(names: list[str]) -> list[str]:
    """A clause would swallow the names that follow it."""
    return sorted(names, key=lambda name: name.startswith("whether "))
