"""A model's prediction along its strongest input, and the numbers behind the panel that lets a reader change them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from kaiki import Explainer, Figure, Translator

from ..models.linear_model import LinearModel
from ..models.logistic_model import LogisticModel
from ..models.scenario import Input
from ..models.sweep import Sweep, covariance_reveals_rows, slider_stops, sweep
from .class_labels import class_label
from .explainer_parts import compact, script_words, shorten

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

LEVELS_DRAWN = 10
CLASSES_DRAWN = 6
DASHES = ("-", "--", ":", "-.", (0, (6, 2)), (0, (4, 1, 1, 1, 1, 1)))
WORDS = ("interval", "interval_range", "outside", "beyond", "invalid", "reset", "inputs", "exact", "ranked", "live_alt")


def what_if_figure(model: LinearModel | LogisticModel, t: Translator) -> Figure | None:
    if not model.scenario.inputs:
        return None
    t, varied = t.beside(__file__), model.scenario.inputs[0]
    swept, outputs = sweep(model, varied), _outputs(model, t)
    names = dict(outputs if len(outputs) <= CLASSES_DRAWN else _likeliest(outputs, swept))
    outcome = _outcome(model, t)
    caption = t(
        "caption_value" if isinstance(model, LinearModel) else "caption_probability", name=t.label(model.target)
    )
    shown = swept.predictions[list(names)]
    span = t("span", input=t.label(varied.column), low=float(shown.min()), high=float(shown.max()))
    return Figure(
        lambda: _draw(varied, swept, names, outcome, isinstance(model, LogisticModel), t),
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
    return t("probability_of", name=class_label(model, 1, t)) if len(model.classes) == 2 else t("probability")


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
        if scenario.covariance is not None and not covariance_reveals_rows(model):
            triangle = [compact(row[: index + 1]) for index, row in enumerate(scenario.covariance)]
            data["interval"] = {"covariance": triangle, "sigma": model.residual_std_error, "critical": model.critical_t}
        elif not model.exact:
            notes.append(t("withheld"))
    return data | {"note": t.paragraph(*notes)}


def _control(varied: Input, t: Translator) -> dict[str, Any]:
    control = {"label": _input_label(varied, t), "start": varied.start, "typical": varied.typical}
    if varied.levels:
        return control | {"levels": [t.level(varied.column, level) for level in varied.levels], "coded": varied.coded}
    return control | {"low": varied.low, "high": varied.high, "logged": varied.logged, "stops": slider_stops(varied)}


def _draw(
    varied: Input, swept: Sweep, names: dict[int, str], outcome: str, is_probability: bool, t: Translator
) -> matplotlib.figure.Figure:
    from kaiki.figures import new_figure

    figure, axes = new_figure(height=90 + 17 * min(len(varied.levels), LEVELS_DRAWN) if varied.levels else 220)
    handles = (_draw_levels if varied.levels else _draw_lines)(axes, varied, swept, list(names), t)
    predictions = axes.xaxis if varied.levels else axes.yaxis
    predictions.set_label_text(shorten(outcome, 36 if varied.levels else 30))
    if is_probability:
        predictions.set_ticks([0, 0.5, 1], ["0%", "50%", "100%"])
        predictions.set_view_interval(-0.03, 1.03, ignore=True)
    if len(handles) > 1:
        columns = 3 if len(handles) > 2 else 2
        labels = [shorten(name, 14) for name in names.values()] + [t("interval")] * (swept.interval is not None)
        figure.legend(handles, labels, ncols=columns, loc="outside upper center", columnspacing=1)
    return figure


def _draw_lines(axes: Axes, varied: Input, swept: Sweep, outputs: list[int], t: Translator) -> list[Any]:
    from kaiki.figures import PALETTE

    handles: list[Any] = []
    for output, colour, dashes in zip(outputs, PALETTE, DASHES, strict=False):
        handles += axes.plot(swept.values, swept.predictions[output], color=colour, linestyle=dashes, linewidth=2)
    if swept.interval is not None:
        handles.append(axes.fill_between(swept.values, *swept.interval, color=PALETTE[0], alpha=0.15, linewidth=0))
    axes.locator_params(nbins=4)
    axes.set(xlabel=shorten(_input_label(varied, t), 50), xlim=(varied.low, varied.high))
    return handles


def _draw_levels(axes: Axes, varied: Input, swept: Sweep, outputs: list[int], t: Translator) -> list[Any]:
    from kaiki.figures import MARKERS, PALETTE

    order, title = np.argsort(swept.predictions[outputs[0]], kind="stable"), shorten(t.label(varied.column), 24)
    if len(order) > LEVELS_DRAWN:
        title = t("extremes", name=title, count=LEVELS_DRAWN // 2, levels=len(order))
        order = np.concatenate([order[: LEVELS_DRAWN // 2], order[-LEVELS_DRAWN // 2 :]])
    rows = np.arange(len(order))
    handles: list[Any] = []
    for output, colour, marker in zip(outputs, PALETTE, MARKERS, strict=False):
        handles += axes.plot(swept.predictions[output, order], rows, marker, color=colour, markersize=6)
    if swept.interval is not None:
        handles.append(axes.hlines(rows, *swept.interval[:, order], color=PALETTE[0], alpha=0.25, linewidth=6))
    axes.set_yticks(rows, [shorten(t.level(varied.column, varied.levels[code]), 20) for code in order])
    axes.locator_params("x", nbins=4)
    axes.set_title(title, loc="right", fontsize="small")
    axes.set_ylim(-0.6, len(order) - 0.4)
    return handles
