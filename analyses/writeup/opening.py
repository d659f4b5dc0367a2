"""The top of the page: the answer, how far to trust it, and what the model assumed."""

from ..models.comparisons.interactions import Interaction
from ..models.frame.variables import Variable
from . import performance, roles, targets
from .cautions import other_warnings
from .findings.curves import corners
from .voice import Voice

COLUMNS_NAMED = 3


def headline(voice: Voice) -> str:
    """The strongest clear claim, in a few words and no numbers but a turning point."""
    t, clear = voice.t.beside(__file__), voice.model.clear_claims
    if not clear and (formula := roles.headline_without_links(voice)):
        return formula
    if not clear and voice.model.compared:
        return t("no_difference", column=t.label(voice.model.compared), target=t.label(voice.model.target))
    if not clear:
        return t("no_single_link" if _only_jointly(voice) else "no_link", target=t.label(voice.model.target))
    if isinstance(source := clear[0].source, Interaction):
        first, second = (voice.name(voice.variable(name)) for name in source.variables)
        return t("depends", column=first, moderator=second, **voice.subject(clear[0].comparison.outcome))
    association, variable = source, voice.variable(source.variable)
    lead = association.legs[0] if association.shape in ("turns", "waves") else clear[0].comparison
    words = {**voice.subject(lead.outcome), "column": voice.mention(variable)}
    prefix, direction = "trend_" if variable.is_trend else "", "up" if lead.estimate > 0 else "down"
    if association.shape in ("turns", "waves"):
        places, heights = corners(voice, association)
        if association.shape == "turns" and direction == "down":
            return t(f"{prefix}trough", turn=places[1], **words)
        top = heights.index(max(heights))
        if variable.is_trend and top in (0, len(heights) - 1):
            return t("trend_slope_up" if top else "trend_slope_down", **words)
        return t(f"{prefix}peak", turn=places[top], **words)
    if association.shape == "partly":
        places, _ = corners(voice, association)
        return t(f"{prefix}partly_{direction}", start=places[0], end=places[1], **words)
    if lead.kind in ("level", "switch") and (ends := voice.ends(lead)):
        low, high = ends if lead.estimate > 0 else ends[::-1]
        key = f"by_{variable.part}" if variable.part else "two_levels" if len(variable.levels) <= 2 else "levels"
        return t(key, low=low, high=high, **words)
    return t(f"{prefix}slope_{direction}", **words)


def summary(voice: Voice) -> str:
    trust, warnings = performance.trust(voice), other_warnings(voice)
    if not voice.model.clear_claims and not _only_jointly(voice) and (relations := roles.relations(voice)):
        return voice.t.paragraph(
            *relations, roles.no_other_link(voice), *targets.assumptions(voice), trust, *roles.row(voice), *warnings
        )
    return voice.t.paragraph(
        _strongest(voice), *targets.assumptions(voice), trust, *roles.row_and_relations(voice), *warnings
    )


def _only_jointly(voice: Voice) -> bool:
    """Columns that overlap can predict well together while none is clear by itself."""
    return len(voice.model.predictors) > 1 and performance.is_useful(voice)


def _clear_variables(voice: Voice) -> list[str]:
    """The variables of the clear claims, each once. A unit's mean is the same column again."""
    sources = [claim.source for claim in voice.model.clear_claims]
    names = [
        name for each in sources for name in (each.variables if isinstance(each, Interaction) else [each.variable])
    ]
    variables = map(voice.variable, names)
    return list(dict.fromkeys(each.column if each.part == "between" else each.name for each in variables))


def _strongest(voice: Voice) -> str:
    t, model = voice.t.beside(__file__), voice.model
    names = [_factor(voice, voice.variable(name)) for name in _clear_variables(voice)[:COLUMNS_NAMED]]
    words = {"rows": model.rows_used, "target": t.label(model.target)}
    if len(model.associations) == 1 or model.compared:
        return t(
            "one_column",
            column=_factor(voice, voice.variable(model.compared or model.associations[0].variable)),
            **words,
        )
    if not names:
        return t("none_alone" if _only_jointly(voice) else "none_clear", **words)
    if len(names) > 1:
        return t("strongest_first", first=names[0], others=names[1:], **words)
    # A penalized fit's intervals are too wide to say that the other columns add nothing.
    return t(
        "strongest" if model.fit.is_penalized or len(model.clear_claims[0].columns) > 1 else "only_clear",
        first=names[0],
        **words,
    )


def _factor(voice: Voice, variable: Variable) -> str:
    """What the variable stands for: a date is the passing of time, and its month is the time of year."""
    if variable.is_trend or variable.part:
        return voice.t.beside(__file__)(f"factor_{variable.part or 'trend'}")
    return voice.name(variable)
