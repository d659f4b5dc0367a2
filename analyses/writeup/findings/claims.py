"""One claim as a finding: its sentences, with what qualifies it, and its plot."""

from kaiki import Figure

from ...claims import Claim
from ...claims.plain_figures import one_row_decides
from ...models.comparisons.interactions import Interaction
from .. import amounts, lexicon
from ..changes import change
from ..figures.effects import effect_figure, interaction_figure
from ..headings import is_quoted
from ..prose import is_question
from ..sides import sides
from ..voice import Voice
from .curves import curve_sentences
from .differences import difference_sentence
from .headings import AS_HISTORY
from .interactions import interaction_sentences
from .patterns import has_pattern, incomparable_levels, levels_sentence, pattern_of, told_comparison
from .plain_levels import floor_sentence, plain_levels_sentence, tail_sentence
from .rest import doubt_sentence, evident_sentences

MANY_COMPARISONS = 5
# The plain pattern is told too when either it or the adjusted one is under this share of the other.
LIKE_THE_PLAIN = 0.5


def claim_sentences(voice: Voice, claim: Claim) -> str:
    t = voice.t.beside(__file__)
    if isinstance(claim.source, Interaction):
        return t.paragraph(interaction_sentences(voice, claim), _together(voice, claim), _reservation(voice, claim))
    association, column = claim.association, voice.name(voice.variable(claim.association.variable))
    if claim.doubt:
        return doubt_sentence(voice, [claim])
    if not claim.clear:
        if claim.comparison.spans_zero:
            return difference_sentence(voice, claim.comparison)
        if claim.evident_in:
            return t.paragraph(*evident_sentences(voice, [claim]))
        return t("by_chance" if association.by_chance else "falls_short", column=column, count=association.count)
    # A capped gap would look small beside one in the table's own values.
    is_sized = not claim.is_capped or all(each.is_capped for each in voice.model.clear_claims)
    levels = plain_levels_sentence(voice, claim) if is_sized else ""
    return t.paragraph(
        _scope(voice, claim),
        *(_pattern(voice, claim) if is_sized else [t("unsized")]),
        levels,
        floor_sentence(voice, claim) or tail_sentence(voice, claim),
        _together(voice, claim),
        difference_sentence(voice, association.lead) if claim.kind == "entangled" else "",
        "" if levels or claim.kind == "entangled" else _plain_pattern(voice, claim),
        _reservation(voice, claim),
        question(voice, claim.columns[0]),
    )


def _pattern(voice: Voice, claim: Claim) -> list[str]:
    comparison = told_comparison(voice, claim)
    if claim.association.shape not in (None, "straight"):
        return [curve_sentences(voice, claim.association)]
    if not has_pattern(voice, claim):
        return [difference_sentence(voice, comparison, in_units=not claim.is_within)]
    if len(pattern_of(voice, claim).means) <= 2:
        sentences = [difference_sentence(voice, comparison)]
    elif voice.target.is_share and not comparison.spans_zero:
        sentences = [levels_sentence(voice, claim, is_whole=True), voice.kind.ratio(comparison)]
    else:
        sentences = [difference_sentence(voice, comparison), levels_sentence(voice, claim)]
    return [*sentences, incomparable_levels(voice, claim)]


def claim_figure(voice: Voice, claim: Claim) -> Figure | None:
    if not claim.clear or not claim.is_adjusted:
        return None
    return (
        interaction_figure(voice, claim.source)
        if isinstance(claim.source, Interaction)
        else effect_figure(voice, claim)
    )


def twins_of(voice: Voice, claim: Claim) -> list[str]:
    """The labels of the columns that move with the claim's own."""
    own = voice.variable(claim.comparison.variable)
    members = voice.model.comparer.support.followers(own.name)
    # A car's model says which maker it has.
    columns = dict.fromkeys(each.column for each in members if not 0 < len(each.levels) < len(own.levels))
    labels = voice.t.labels(column for column in columns if column != own.column)
    return [lexicon.phrase("nouns", label, voice.t) or label for label in labels]


def _scope(voice: Voice, claim: Claim) -> str:
    """What is compared with what, where that is not simply one column with the others held alike."""
    t, model, variable = voice.t.beside(__file__), voice.model, voice.variable(claim.association.variable)
    words = {"column": t.label(variable.column), "unit": t.label(model.group) if model.group else ""}
    if not claim.is_adjusted:
        return t.paragraph(
            t(voice.once("alone")),
            t("capped") if claim.is_capped else "",
            t("within_alike", **words) if claim.is_within else "",
        )
    if claim.kind == "between":
        return t("between", **words)
    return t(voice.once("within"), **words) if variable.column in model.fit.frame.within and model.group else ""


def _together(voice: Voice, claim: Claim) -> str:
    t, variable, twins = voice.t.beside(__file__), voice.variable(claim.comparison.variable), twins_of(voice, claim)
    if not twins:
        return ""
    key = voice.once("nested" if variable.levels else "twins")
    return t(key, column=voice.factor(variable), twins=twins, count=len(twins))


def question(voice: Voice, column: str) -> str:
    """The question behind a column's short name, the first time that it is told of."""
    asked, short = voice.translator.label(column), voice.t.label(column)
    if not is_question(asked, voice.t) or is_quoted(short) or voice.once(column) != column:
        return ""
    # "Whose issue was resolved" has said it all.
    if lexicon.phrase("states", short, voice.t) or asked.lower() == f"{short}?".lower():
        return ""
    return voice.t.beside(__file__)(voice.once("question"), column=short, question=asked)


def _plain_pattern(voice: Voice, claim: Claim) -> str:
    association, lead = claim.association, claim.association.lead
    plain, is_within = lead.unadjusted, lead.column in voice.model.fit.frame.within
    if plain is None or is_within or lead.spans_zero or association.shape not in (None, "straight"):
        return ""
    least = AS_HISTORY if voice.variable(lead.variable).is_trend else LIKE_THE_PLAIN
    if lead.ci_low <= plain <= lead.ci_high or (plain and least <= lead.estimate / plain <= 1 / least):
        return ""
    if voice.model.remembered(f"one row {claim.id}", lambda: one_row_decides(lead, voice.model.comparer)):
        return ""
    t, amount = voice.t.beside(__file__), voice.difference(amounts.significant(abs(plain) * voice.scale))
    key = "plain_larger" if abs(plain) > abs(lead.estimate) else "plain_smaller"
    key = "plain_opposite" if plain * lead.estimate < 0 else key
    # The finding has given this very comparison, unless it told two chances or several levels.
    if lead is claim.comparison and not has_pattern(voice, claim):
        return t(voice.once(key) if key == "plain_larger" else key, amount=amount)
    if lead.class_ is None and plain * lead.estimate > 0 and (both := sides(voice, lead)):
        return t("plain_sides", amount=amount, **both)
    amount, adjusted = voice.signed(plain, lead.estimate)
    words = {"basis": change(voice, lead, "basis"), "amount": amount, "adjusted": adjusted}
    return t(voice.once("plain") if lead.class_ is None else "plain_class", **words, **voice.subject(lead.outcome))


def _untold_moderator(voice: Voice, claim: Claim) -> str | None:
    """A variable with which the claim's ratio varies, though no finding tells of their interaction."""
    untold = (each.source for each in voice.model.claims if not each.clear)
    pairs = (each.variables for each in untold if isinstance(each, Interaction) and each.is_sure_in_ratios)
    return next((name for pair in pairs if claim.id in pair for name in pair if name != claim.id), None)


def _reservation(voice: Voice, claim: Claim) -> str:
    """The check that undermines this finding most, if any does."""
    t, model = voice.t.beside(__file__), voice.model
    if not claim.clear:
        return ""
    if claim.is_swayed:
        return t("but_swayed")
    if isinstance(claim.source, Interaction):
        return ""
    if lexicon.says("circular", f"{model.target}/{claim.columns[0]}"):
        return t("circular")
    if claim.columns[0] == voice.measure.duration:
        return t("but_cut_short", column=t.label(claim.columns[0]))
    if claim.is_adjusted and (other := _untold_moderator(voice, claim)):
        return t("but_ratio_varies", other=voice.factor(voice.variable(other)))
    association, has_twins = claim.association, bool(twins_of(voice, claim)) or not claim.is_adjusted
    failed = {check.code for check in model.checks if check.found and association.variable in check.columns}
    # A plain line may stand in for a curve that could not be quoted.
    shapes = [each.shape for each in model.associations if each.variable == association.variable]
    failed |= {"nonlinearity" for shape in shapes if shape not in (None, "straight", "flat")}
    for code in ("leakage", "shared_trend", "nonlinearity", *([] if has_twins else ["collinearity"])):
        if code in failed and not (code == "nonlinearity" and association.shape):
            return t(f"but_{code}")
    is_picked = association.count >= MANY_COMPARISONS and (association.lead.p_value or 0) > 1e-4 / association.count
    return t(voice.once("picked")) if is_picked and not association.shape else ""
