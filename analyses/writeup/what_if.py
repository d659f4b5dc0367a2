"""A model's prediction along its strongest input, and the numbers behind the panel that lets a reader change them."""

from typing import Any

import numpy as np

from kaiki import Explainer, Figure, Translator

from ..models.linear_model import LinearModel
from ..models.logistic_model import LogisticModel
from ..models.scenario import Input
from ..models.sweep import Sweep, covariance_reveals_rows, slider_stops, sweep
from ..teaching.explainer_parts import compact, script_words
from .class_labels import class_label
from .sweep_chart import draw_sweep

CLASSES_DRAWN = 6
# fmt: off
WORDS = (
    "prediction", "interval", "range", "outside", "beyond", "invalid", "reset", "inputs", "exact", "ranked", "live_alt",
)
# fmt: on


def what_if_figure(model: LinearModel | LogisticModel, t: Translator) -> Figure | None:
    inputs = model.scenario.inputs
    if not inputs or any(varied.low == varied.high for varied in inputs):
        return None
    t, varied = t.beside(__file__), inputs[0]
    swept, outputs = sweep(model, varied), _outputs(model, t)
    names = dict(outputs if len(outputs) <= CLASSES_DRAWN else _likeliest(outputs, swept))
    caption = t(
        "caption_value" if isinstance(model, LinearModel) else "caption_probability", name=t.label(model.target)
    )
    shown = swept.predictions[list(names)]
    span = t("span", input=t.label(varied.column), low=float(shown.min()), high=float(shown.max()))
    return Figure(
        lambda: draw_sweep(varied, swept, names, (_input_label(varied, t), _outcome(model, t)), t),
        caption,
        t.paragraph(caption, span),
        _hint(model, swept, t),
        Explainer("what-if", _panel(model, t)),
    )


def _outputs(model: LinearModel | LogisticModel, t: Translator) -> list[tuple[int, str]]:
    """The rows of a sweep that are worth showing, with their names. Of two classes, one says it all."""
    if isinstance(model, LinearModel):
        return [(0, t("prediction"))]
    return [(index, class_label(model, index, t)) for index in range(len(model.classes) == 2, len(model.classes))]


def _likeliest(outputs: list[tuple[int, str]], swept: Sweep) -> list[tuple[int, str]]:
    return sorted(sorted(outputs, key=lambda output: -swept.predictions[output[0]].max())[:CLASSES_DRAWN])


def _outcome(model: LinearModel | LogisticModel, t: Translator) -> str:
    if isinstance(model, LinearModel):
        return t("predicted", name=t.axis(model.target))
    if len(model.classes) > 2:
        return t("probability")
    return t("probability_of", target=t.label(model.target), name=class_label(model, 1, t))


def _input_label(varied: Input, t: Translator) -> str:
    return t("days", name=t.label(varied.column)) if varied.in_days else t.axis(varied.column)


def _hint(model: LinearModel | LogisticModel, swept: Sweep, t: Translator) -> str:
    sentences = [t("typical") if len(model.predictors) > 1 else ""]
    if isinstance(model, LinearModel):
        sentences += [
            t("band") if swept.interval is not None else "",
            t("uneven") if swept.interval is not None and model.intervals == "hc3" else "",
            t("median") if model.target_logged else "",
        ]
    elif len(model.classes) > CLASSES_DRAWN:
        sentences.append(t("some_classes", count=CLASSES_DRAWN))
    return t.paragraph(*sentences, t("association"))


def _panel(model: LinearModel | LogisticModel, t: Translator) -> dict[str, Any]:
    scenario = model.scenario
    notes = [t("fixed", count=scenario.fixed)] if scenario.fixed else []
    data: dict[str, Any] = {
        "inputs": [_control(varied, t) for varied in scenario.inputs],
        "weights": compact(scenario.weights),
        "outcome": _outcome(model, t),
        "words": script_words(t, *WORDS),
    }
    if isinstance(model, LogisticModel):
        data["classes"] = [class_label(model, index, t) for index in range(len(model.classes))]
        data["classesDrawn"] = CLASSES_DRAWN
    else:
        data["logged"] = model.target_logged
        # A target that varies little around a large value, such as a latitude, needs more digits.
        data["digits"] = int(np.clip(3 + np.log10(1 + abs(model.target_mean) / model.target_deviation), 4, 15))
        if scenario.covariance is not None and not covariance_reveals_rows(model):
            triangle = [compact(row[: index + 1]) for index, row in enumerate(scenario.covariance)]
            data["interval"] = {"covariance": triangle, "sigma": model.residual_std_error, "critical": model.critical_t}
        elif not model.exact:
            notes.append(t("withheld"))
    return data | {"note": t.paragraph(*notes)}


def _control(varied: Input, t: Translator) -> dict[str, Any]:
    control = {"label": _input_label(varied, t), "typical": varied.typical}
    if varied.levels:
        return control | {"levels": [t.level(varied.column, level) for level in varied.levels], "coded": varied.coded}
    return control | {"low": varied.low, "high": varied.high, "logged": varied.logged, "stops": slider_stops(varied)}
