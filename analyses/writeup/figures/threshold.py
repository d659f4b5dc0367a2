"""The cross-validated ROC curve of a two-class model, and the counts behind its threshold slider."""

from kaiki import Explainer, Figure, Translator
from kaiki.figures import INK, MUTED, PALETTE, Axis, Chart, Key

from ...models.responses.class_metrics import ClassMetrics, Curves
from ...plotting.explainers import script_words
from ..voice import Voice

RATES = (-0.02, 1.02)
# fmt: off
WORDS = (
    "false_rate", "true_rate", "area", "threshold", "probability", "spread", "shading", "matrix", "actual", "predicted",
    "precision", "recall", "accuracy", "share", "status",
)
# fmt: on


def threshold_figure(voice: Voice, metrics: ClassMetrics) -> Figure | None:
    t = voice.t.beside(__file__)
    if (curves := metrics.curves) is None or (auc := metrics.auc) is None:
        return None
    names = voice.class_names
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


def _draw(curves: Curves, auc: float, point: tuple[float, float], t: Translator) -> Chart:
    area = t("area", auc=f"{auc:.3f}")
    keys = [Key(area, PALETTE[2], "-"), Key(t("half"), INK), Key(t("chance"), MUTED, "--")]
    chart = Chart(Axis(t("false_rate"), RATES), Axis(t("true_rate"), RATES), t.language, keys=keys)
    curve = list(zip(curves.false_positive_rate, curves.true_positive_rate, strict=True))
    chart.fill([chart.place([*curve, (1, 0)])], PALETTE[2], 0.1)
    chart.curve([(0, 0), (1, 1)], MUTED, dashed=True)
    chart.curve(curve, PALETTE[2], 2)
    chart.marks(chart.place(point), INK, 7)
    return chart
