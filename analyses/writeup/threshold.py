"""The cross-validated ROC curve of a two-class model, and the counts behind its threshold slider."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kaiki import Explainer, Figure, Translator

from ..models.logistic_model import LogisticModel
from ..models.scores import Curves
from .class_labels import class_label
from .explainer_parts import script_words

if TYPE_CHECKING:
    import matplotlib.figure

# fmt: off
WORDS = (
    "false_rate", "true_rate", "area", "chance", "threshold", "spread", "matrix", "actual", "predicted",
    "precision", "recall", "accuracy", "share", "status",
)
# fmt: on


def threshold_figure(model: LogisticModel, t: Translator) -> Figure | None:
    curves, auc = model.cross_validation.curves, model.cross_validation.auc
    if curves is None or auc is None:
        return None
    t = t.beside(__file__)
    names = [class_label(model, index, t) for index in (0, 1)]
    hits, alarms = curves.true_positives, curves.false_positives
    half = len(hits) // 2
    point = alarms[half] / alarms[0], hits[half] / hits[0]
    data = {
        "truePositives": hits,
        "falsePositives": alarms,
        "curve": list(zip(curves.false_positive_rate, curves.true_positive_rate, strict=True)),
        "auc": auc,
        "classes": names,
        "words": script_words(t, *WORDS),
    }
    caption = t("caption", positive=names[1], auc=auc)
    return Figure(
        lambda: _draw(curves, auc, point, t),
        caption,
        t.paragraph(caption, t("at_half", false_rate=point[0], true_rate=point[1])),
        t("hint"),
        Explainer("threshold", data),
    )


def _draw(curves: Curves, auc: float, point: tuple[float, float], t: Translator) -> matplotlib.figure.Figure:
    from kaiki.figures import INK, MUTED, PALETTE, new_figure

    figure, axes = new_figure()
    rates = curves.false_positive_rate, curves.true_positive_rate
    axes.fill_between(*rates, color=PALETTE[0], alpha=0.1, linewidth=0)
    axes.plot(*rates, color=PALETTE[0], linewidth=2, label=t("area", auc=f"{auc:.3f}"))
    axes.plot(*point, "o", color=INK, markersize=6, clip_on=False, label=t("half"))
    axes.plot([0, 1], [0, 1], ":", color=MUTED, linewidth=1, label=t("chance"))
    axes.set(xlabel=t("false_rate"), ylabel=t("true_rate"), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    axes.margins(0.02)
    axes.legend(loc="lower right")
    return figure
