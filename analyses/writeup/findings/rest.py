"""What a page says of the columns that have no finding of their own."""

from dataclasses import replace

from kaiki import join

from ...claims import Claim
from ...claims.evident import rank_direction
from ...models.comparisons.interactions import Interaction
from .. import amounts
from ..changes import change
from ..prose import capital
from ..voice import Voice
from .differences import difference_sentence
from .headings import claim_clause
from .interactions import interaction_clause
from .sizes import sizeable

MOST, MOST_IDLE, MOST_ALSO_TOLD = 5, 3, 2


def the_rest(voice: Voice, shown: list[Claim]) -> list[str]:
    """The other clear links, what came close, what showed no link, and what the data leave open."""
    model, idle, undecided = voice.model, list[str](), list[str]()
    linked = {
        column
        for claim in model.claims
        if claim.clear or claim.falls_short or claim.doubt or claim.evident_in
        for column in claim.columns
    }
    # A caution tells of these, and gives its own verdict.
    overturned = {each.comparison.variable for each in model.cautioned_reversals}
    unsettled = [claim for claim in model.claims if claim.id not in overturned]
    for claim in unsettled:
        if claim.kind == "entangled" and claim.columns[0] not in linked:
            undecided.append(claim_name(voice, claim))
        elif claim.kind == "link" and claim not in shown and linked.isdisjoint(claim.columns):
            (idle if claim.is_slight else undecided).extend(_names_in_set(voice, claim))
    large = sizeable(voice)
    return [
        _also_clear(voice, [claim for claim in large if claim not in shown]),
        _some(voice, "tiny", [claim_name(voice, claim) for claim in model.clear_claims if claim not in large][:MOST]),
        _near(voice, may_lean=True),
        *_doubts(voice, unsettled),
        *evident_sentences(voice, unsettled),
        _some(voice, "idle", idle),
        _some(voice, "undecided", undecided),
    ]


def _also_clear(voice: Voice, claims: list[Claim]) -> str:
    """A few are told with their direction."""
    t = voice.t.beside(__file__)
    if len(claims) > MOST_ALSO_TOLD + 1:
        names: dict[str, list[str]] = {"also_clear": [], "also_plain": []}
        for claim in claims:
            names["also_clear" if claim.is_adjusted else "also_plain"].append(claim_name(voice, claim))
        return t.paragraph(*(t(key, columns=each, count=len(each)) for key, each in names.items() if each))
    clauses = [_also_clause(voice, claim) for claim in claims]
    return t(f"also_{len(claims)}", **dict(zip(("first", "second", "third"), clauses, strict=False))) if claims else ""


def _also_clause(voice: Voice, claim: Claim) -> str:
    t, clause = voice.t.beside(__file__), with_direction(voice, claim)
    if claim.kind == "entangled":
        return t("entangled_clause", clause=clause, other=_label(voice, claim.columns[-1]))
    return t("clause" if claim.is_adjusted else "plain_clause", clause=clause)


def with_direction(voice: Voice, claim: Claim) -> str:
    if isinstance(claim.source, Interaction):
        return interaction_clause(voice, claim.source)
    return claim_clause(voice, claim)


def _some(voice: Voice, key: str, names: list[str]) -> str:
    t = voice.t.beside(__file__)
    names = list(dict.fromkeys(names))
    if len(names) > MOST:
        return t(f"many_{key}", columns=sorted(names[:MOST_IDLE], key=lambda name: " and " in name), count=len(names))
    # A clause would swallow the names that follow it.
    names = sorted(names, key=lambda name: name.startswith("whether "))
    either = (
        voice.t("either", items=join(", ", names[:-1]), last=names[-1]) if names[1:] and t.language == "en" else names
    )
    return t(key, columns=names, either=either, count=len(names)) if names else ""


def claim_name(voice: Voice, claim: Claim) -> str:
    if isinstance(claim.source, Interaction):
        first, second = (voice.name(voice.variable(name)) for name in claim.source.variables)
        return voice.t.beside(__file__)(voice.once("pair"), first=first, second=second)
    variable = voice.variable(claim.association.variable)
    return _label(voice, variable.column) if _is_divided(voice, variable.column) else voice.factor(variable)


def _names_in_set(voice: Voice, claim: Claim) -> list[str]:
    return [claim_name(voice, claim), *(_label(voice, column) for column in claim.columns[1:])]


def _is_divided(voice: Voice, column: str) -> bool:
    return voice.measure.per_resident is not None and column in voice.measure.per_resident.bases


def _label(voice: Voice, column: str) -> str:
    """A list does not repeat "per 1,000 residents", which the opening has explained."""
    t, words = voice.t, voice.t.words(column)
    t = replace(t, columns={column: replace(words, label=words.short)}) if _is_divided(voice, column) else t
    return t.label(column)


def _near(voice: Voice, *, may_lean: bool = False) -> str:
    """The links that fell short. Where they `may_lean`, one or two are told with their direction."""
    t, model = voice.t.beside(__file__), voice.model
    told = {column for each in model.clear_claims if each.kind == "interaction" for column in each.columns}
    claims = [each for each in model.claims if each.falls_short and not (each.doubt or each.evident_in)]
    claims = [each for each in claims if each.kind == "interaction" or each.id not in told]
    if (
        may_lean
        and not any(each.comparison.spans_zero for each in claims)
        and (leaning := _leaning(voice, "near", claims))
    ):
        return leaning
    names = [claim_name(voice, claim) for claim in claims[:MOST]]
    # The doubt is about a column's own part. Its plain link may be beyond all chance.
    key = "near_adjusted" if all(each.is_adjusted for each in claims) else "near"
    return t(key if len(model.claims) > 1 else "near_alone", columns=names, count=len(names)) if names else ""


def _leaning(voice: Voice, key: str, claims: list[Claim]) -> str:
    """One or two unclear links with their direction, if each has but one."""
    is_simple = all(each.kind == "link" and each.association.shape in (None, "straight") for each in claims)
    if not (is_simple and 0 < len(claims) <= MOST_ALSO_TOLD):
        return ""
    t = voice.t.beside(__file__)
    clauses = [t("clause", clause=claim_clause(voice, replace(claim, clear=True))) for claim in claims]
    return t(f"{key}_{len(claims)}", first=clauses[0], second=clauses[-1])


def _doubts(voice: Voice, claims: list[Claim]) -> list[str]:
    """The links that look strong, and why they are not clear."""
    doubts = dict.fromkeys(claim.doubt for claim in claims if claim.doubt)
    return [doubt_sentence(voice, [claim for claim in claims if claim.doubt == doubt]) for doubt in doubts]


def evident_sentences(voice: Voice, claims: list[Claim]) -> list[str]:
    """What the plain data show of the links that the model leaves unclear."""
    courses = [_course(voice, claim, "course") for claim in claims if claim.course]
    claims = [claim for claim in claims if claim.evident_in and not claim.course]
    if claims and len(voice.model.predictors) == 1:
        return [*courses, hint(voice, "_told")]
    unsized = [claim for claim in claims if claim.is_unquotable]
    claims = [claim for claim in claims if not claim.is_unquotable]
    # An unusual row may be all that keeps up the size of an unclear link.
    whole = [claim for claim in claims if claim.keeps_its_size and not voice.model.finding("influential")]
    others = [claim for claim in claims if claim not in whole]
    sentences = [_some(voice, "unquotable", [claim_name(voice, claim) for claim in unsized])]
    sentences += [_evident(voice, "whole", whole), _evident(voice, "evident", others)]
    return list(filter(None, [*courses, *sentences]))


def _evident(voice: Voice, key: str, claims: list[Claim]) -> str:
    plain = list(filter(None, (_plainly(voice, claim) for claim in claims)))
    told = _leaning(voice, key, plain) if len(plain) == len(claims) else ""
    return told or _some(voice, key, [_evident_name(voice, claim) for claim in claims])


def rival_sentence(voice: Voice) -> str:
    """For the opening and the conclusion, whose clear links would otherwise pass for the whole story."""
    rival, t = voice.model.rival, voice.t.beside(__file__)
    return t("rival", column=_evident_name(voice, rival)) if rival else ""


def _plainly(voice: Voice, claim: Claim) -> Claim | None:
    """The claim with its plain difference, if one difference sums that up and the adjusted one leans the same way."""
    lead, variable = claim.association.lead, voice.variable(claim.id)
    is_single = claim.evident_in == claim.id and not (lead.class_ or claim.is_bent) and len(variable.levels) <= 2
    if not (is_single and lead.unadjusted and lead.unadjusted * lead.estimate > 0):
        return None
    if variable.can_bend and rank_direction(claim.id, lead.outcome, voice.model.comparer) * lead.unadjusted < 0:
        return None
    lead = replace(lead, estimate=lead.unadjusted)
    return replace(claim, estimate=lead.estimate, comparison=lead, source=replace(claim.association, lead=lead))


def _evident_name(voice: Voice, claim: Claim) -> str:
    variable = voice.variable(str(claim.evident_in))
    if variable.is_trend:
        return voice.t.beside(__file__)("time")
    return claim_name(voice, claim) if variable.name == claim.id else _label(voice, variable.column)


def _course(voice: Voice, claim: Claim, key: str) -> str:
    assert claim.course
    course, variable = claim.course._asdict(), voice.variable(claim.id)
    first, last = voice.predictions(course.pop("first"), course.pop("last"))
    times = {name: voice.point(variable, time) for name, time in course.items()}
    return voice.t.beside(__file__)(key, target=voice.kind.topic, first=first, last=last, **times)


def doubt_sentence(voice: Voice, claims: list[Claim]) -> str:
    """For claims that share one doubt."""
    names, t = [claim_name(voice, claim) for claim in claims], voice.t.beside(__file__)
    return t(str(claims[0].doubt), columns=names, count=len(names))


def hint(voice: Voice, ending: str = "") -> str:
    """What a page with nothing clear says in place of "no link", if anything. Its title has no `ending`."""
    if not (claim := voice.model.hint):
        return ""
    t, kind = voice.t.beside(__file__), claim.doubt if claim.doubt in ("few_rows", "turns") else "near"
    key = f"hint_{kind}{ending}"
    if claim.course:
        return capital(_course(voice, claim, f"hint_course{ending}"), t)
    if claim.evident_in and not ending:
        # A title that doubted the link would deny the plain data, and one that stated it would be no tested claim.
        return ""
    name, key = (_evident_name, "hint_plain_told") if claim.evident_in else (claim_name, key)
    return capital(t(key, target=voice.kind.topic, column=name(replace(voice, said=set()), claim)), t)


def no_difference(voice: Voice) -> str:
    """The answer of a page that compares groups and has nothing clear. The other columns were not in question."""
    t, model = voice.t.beside(__file__), voice.model
    key = "may_differ" if any(claim.falls_short for claim in model.claims) else "no_difference"
    return capital(t(key, column=t.label(str(model.compared)), target=voice.kind.brief_subject()), t)


def nothing_clear(voice: Voice) -> str:
    t, largest = voice.t.beside(__file__), voice.model.largest_allowed
    if not voice.model.claims:
        return t("nothing")
    if (hinted := voice.model.hint) and not (hinted.falls_short or hinted.doubt or hinted.evident_in):
        return hint(voice, "_told")
    allowed = ""
    doubts = [*evident_sentences(voice, voice.model.claims), *_doubts(voice, voice.model.claims)]
    if largest and not (voice.model.fit.is_exact or doubts or hinted):
        amount = voice.difference(amounts.significant(voice.scale * max(-largest.ci_low, largest.ci_high)))
        words = {"column": voice.name(voice.variable(largest.variable)), "basis": change(voice, largest, "basis")}
        allowed = t("allowed", amount=amount, **words, **voice.subject(largest.outcome))
    near = _near(voice) or ("" if doubts else _none_clear(voice))
    return t.paragraph(*doubts, near, _size_of_hint(voice), allowed)


def _none_clear(voice: Voice) -> str:
    """A few columns are named, so that a reader knows that they were looked at."""
    links = (claim for claim in voice.model.claims if claim.kind == "link")
    names = list(dict.fromkeys(name for claim in links for name in _names_in_set(voice, claim)))
    return _some(voice, "none_among", names) if 0 < len(names) <= MOST else voice.t.beside(__file__)("none_clear")


def _size_of_hint(voice: Voice) -> str:
    """A title that says "may be linked" leaves the reader asking which way, and by how much."""
    claim, t = voice.model.hint, voice.t.beside(__file__)
    if not (claim and claim.falls_short and claim.kind in ("link", "plain")) or claim.doubt or claim.is_capped:
        return ""
    if claim.comparison.spans_zero or claim.association.shape not in (None, "straight"):
        return ""
    key = "hint_sized_adjusted" if len(voice.model.predictors) > 1 else "hint_sized"
    key = key if claim.is_adjusted else "hint_sized_plainly"
    return t.paragraph(t(key, column=claim_name(voice, claim)), difference_sentence(voice, claim.comparison))
