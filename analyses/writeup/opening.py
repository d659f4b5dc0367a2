"""The top of the page: the answer, how far to trust it, and what the model assumed."""

from ..models.comparisons.associations import Association
from ..models.frame.variables import Variable
from . import performance, roles
from .cautions import other_warnings
from .findings.curves import corners
from .voice import Voice

COLUMNS_NAMED = 3


def headline(voice: Voice) -> str:
    """The strongest clear association, in a few words and no numbers but a turning point."""
    t, clear = voice.t.beside(__file__), _clear(voice)
    if not clear and (formula := roles.headline_without_links(voice)):
        return formula
    if not clear:
        return t("no_single_link" if _only_jointly(voice) else "no_link", target=t.label(voice.model.target))
    association, variable = clear[0], voice.variable(clear[0].variable)
    lead = association.legs[0] if association.legs else association.lead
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
    if lead.kind in ("level", "switch") and (ends := voice.ends(lead)):
        low, high = ends if lead.estimate > 0 else ends[::-1]
        key = f"by_{variable.part}" if variable.part else "two_levels" if len(variable.levels) <= 2 else "levels"
        return t(key, low=low, high=high, **words)
    return t(f"{prefix}slope_{direction}", **words)


def summary(voice: Voice) -> str:
    trust, warnings = performance.trust(voice), other_warnings(voice)
    if not _clear(voice) and not _only_jointly(voice) and (relations := roles.relations(voice)):
        return voice.t.paragraph(*relations, roles.no_other_link(voice), trust, *roles.row(voice), *warnings)
    return voice.t.paragraph(_strongest(voice), trust, *roles.row_and_relations(voice), *warnings)


def _clear(voice: Voice) -> list[Association]:
    return [association for association in voice.model.associations if association.is_clear]


def _only_jointly(voice: Voice) -> bool:
    """Columns that overlap can predict well together while none is clear by itself."""
    return len(voice.model.predictors) > 1 and performance.is_useful(voice)


def _strongest(voice: Voice) -> str:
    t, model = voice.t.beside(__file__), voice.model
    names = [_factor(voice, voice.variable(each.variable)) for each in _clear(voice)[:COLUMNS_NAMED]]
    words = {"rows": model.rows_used, "target": t.label(model.target)}
    if len(model.associations) == 1:
        return t("one_column", column=_factor(voice, voice.variable(model.associations[0].variable)), **words)
    if not names:
        return t("none_alone" if _only_jointly(voice) else "none_clear", **words)
    if len(names) > 1:
        return t("strongest_first", first=names[0], others=names[1:], **words)
    # A penalized fit's intervals are too wide to say that the other columns add nothing.
    return t("strongest" if model.fit.is_penalized else "only_clear", first=names[0], **words)


def _factor(voice: Voice, variable: Variable) -> str:
    """What the variable stands for: a date is the passing of time, and its month is the time of year."""
    if variable.is_trend or variable.part:
        return voice.t.beside(__file__)(f"factor_{variable.part or 'trend'}")
    return voice.name(variable)
