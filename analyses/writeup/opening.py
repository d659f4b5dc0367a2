"""The top of the page: the answer, how far to trust it, and what the model assumed."""

from ..models.comparisons.associations import Association
from . import performance
from .cautions import dropped_rows, main_caution
from .voice import Voice

COLUMNS_NAMED = 3


def _clear(voice: Voice) -> list[Association]:
    return [association for association in voice.model.associations if association.is_clear]


def headline(voice: Voice) -> str:
    """The strongest clear association, in a few words and no numbers but a turning point."""
    t, clear = voice.t.beside(__file__), _clear(voice)
    if not clear:
        return t("no_link", target=t.label(voice.model.target))
    association = clear[0]
    lead, variable = association.legs[0] if association.legs else association.lead, voice.variable(association.variable)
    words = {"subject": voice.subject(lead.outcome), "column": voice.name(variable)}
    direction = "up" if lead.estimate > 0 else "down"
    if association.shape == "waves" or (variable.part and variable.levels):
        return t("varies", **words)
    if association.shape == "turns":
        return t(f"turns_{direction}", turn=voice.point(variable, float(lead.end or 0)), **words)
    if lead.kind in ("level", "switch") and (ends := voice.ends(lead)):
        low, high = ends if lead.estimate > 0 else ends[::-1]
        return t("two_levels" if len(variable.levels) <= 2 else "levels", low=low, high=high, **words)
    return t(f"{'trend' if variable.is_trend else 'slope'}_{direction}", **words)


def summary(voice: Voice) -> str:
    t, model = voice.t.beside(__file__), voice.model
    names = [voice.name(voice.variable(each.variable)) for each in _clear(voice)[:COLUMNS_NAMED]]
    words = {"rows": model.rows_used, "target": t.label(model.target)}
    if len(model.associations) == 1:
        what = t("one_column", column=voice.name(voice.variable(model.associations[0].variable)), **words)
    elif len(names) > 1:
        what = t("strongest_first", first=names[0], others=names[1:], **words)
    else:
        what = t("only_clear", first=names[0], **words) if names else t("none_clear", **words)
    dropped = "" if main_caution(voice).code == "rows_dropped" else dropped_rows(voice)
    return t.paragraph(what, performance.trust(voice), *assumptions(voice), dropped)


def assumptions(voice: Voice) -> list[str]:
    """One sentence for each thing that the model took the rows to be."""
    t, frame = voice.t.beside(__file__), voice.model.fitted.frame
    sentences: list[str] = [t("weights", column=t.label(frame.weights))] if frame.weights else []
    if groups := frame.groups:
        key = (
            "few_groups" if not groups.is_sample else "within_groups" if groups.column in frame.variables else "groups"
        )
        sentences.append(t(key, column=t.label(groups.column), count=groups.count))
    if frame.timeline:
        sentences.append(t("panel" if frame.clusters else "time", columns=t.labels(frame.timeline.columns)))
    return sentences
