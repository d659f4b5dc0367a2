"""The strongest associations and interactions of a model, as sentences, each with its figure."""

from kaiki import Figure, Findings

from ...models.comparisons.associations import Association
from ...models.comparisons.interactions import Interaction
from ...models.model import Model
from ..figures.effects import effect_figure, interaction_figure
from ..voice import Voice
from .curves import curve_sentences
from .differences import difference_sentence
from .interactions import interaction_sentences

FEWEST, MOST, MOST_INTERACTIONS = 3, 5, 2
MANY_COMPARISONS = 5


def told(model: Model) -> list[Association | Interaction]:
    """The clear associations, each interaction at its own rank, and unclear ones only to make up a few."""
    solid = [each for each in model.associations if not each.rare]
    interactions = list(model.moderations[:MOST_INTERACTIONS])
    clear = [each for each in solid if each.is_clear][: MOST - len(interactions) // 2]
    later: list[Association | Interaction] = [*clear[1:], *interactions]
    items = [*clear[:1], *sorted(later, key=lambda item: -item.importance)]
    if items and model.fit.is_penalized:
        # Where the classes separate, a wide interval says little about a column.
        return items
    involved = {name for each in interactions for name in each.variables}
    unclear = [each for each in solid if not each.is_clear and each.variable not in involved]
    return items + unclear[: max(FEWEST - len(items), 0)]


def findings(voice: Voice) -> Findings:
    model, t = voice.model, voice.t.beside(__file__)
    items: list[str] = []
    figures: list[Figure | None] = []
    for item in told(model):
        if isinstance(item, Interaction):
            items.append(interaction_sentences(voice, item))
            figures.append(interaction_figure(voice, item))
        else:
            items.append(t.paragraph(_association(voice, item), _reservation(voice, item)))
            figures.append(effect_figure(voice, item) if item.is_clear else None)
    notes = ["adjusted"] * (len(model.predictors) > 1) + ["order"] * (len(items) > 1) + ["association"]
    notes += ["rough"] * model.fit.is_penalized
    note = t.paragraph(*(t(f"note_{name}") for name in notes))
    return Findings(items or [t("nothing")], note, figures=figures or [None])


def _association(voice: Voice, association: Association) -> str:
    t, lead = voice.t.beside(__file__), association.lead
    column = voice.name(voice.variable(association.variable))
    if association.by_chance and not lead.spans_zero:
        return t("by_chance", column=column, count=association.count)
    if association.shape and association.is_clear:
        return curve_sentences(voice, association)
    return difference_sentence(voice, association.legs[0] if association.legs and association.is_clear else lead)


def _reservation(voice: Voice, association: Association) -> str:
    t, model = voice.t.beside(__file__), voice.model
    if not association.is_clear:
        return ""
    for code in ("leakage", "shared_trend", "nonlinearity", "collinearity"):
        if any(check.code == code and association.variable in check.columns for check in model.checks if check.found):
            return t(f"but_{code}")
    is_picked = association.count >= MANY_COMPARISONS and (association.lead.p_value or 0) > 1e-4 / association.count
    return t("picked", count=association.count) if is_picked and not association.shape else ""
