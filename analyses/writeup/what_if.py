"""A model's prediction for one made-up case, along its strongest input. The panel lets a reader change the case."""

import numpy as np

from kaiki import Explainer, Figure
from kaiki.figures import Axis, Sheet

from ..models.prediction import scatter_of
from .figures.axes import variable_axis
from .figures.profile_drawing import Trace, draw_dots, draw_lines, height_limits
from .kinds.category import CLASSES_DRAWN
from .scenario import Scenario
from .voice import Voice

POINTS, LEVELS_DRAWN = 60, 12


def what_if_figure(voice: Voice) -> Figure | None:
    t, model = voice.t.beside(__file__), voice.model
    if voice.outlook:
        from .forecast_figure import forecast_figure

        return forecast_figure(voice, voice.outlook)
    # A model that neither predicts nor bears out the plain findings would only draw the opposite of them.
    if model.clear_claims and not (
        model.cross_validation.is_useful or any(each.is_adjusted for each in model.clear_claims)
    ):
        return None
    scenario = model.remembered("scenario", lambda: Scenario(model))
    if not scenario.is_usable:
        return None
    target, caption = t.label(model.target), voice.kind.what_if_caption()
    sentences = [t("typical")] * (len(model.predictors) > 1) + [t("band")] * bool(scatter_of(model).above.any())
    sentences += [t("median")] * voice.target.logged
    sentences += [t("some_classes", count=CLASSES_DRAWN)] * (voice.target.outputs >= CLASSES_DRAWN)
    alt = t("alt", name=target, input=voice.name(scenario.inputs[0].variable))
    explainer = Explainer("what-if", scenario.for_script(voice))
    return Figure(lambda: _draw(voice, scenario), caption, alt, t.paragraph(*sentences), explainer)


def _draw(voice: Voice, scenario: Scenario) -> Sheet:
    t, model, first = voice.t.beside(__file__), voice.model, scenario.inputs[0]
    variable, shares = first.variable, voice.target.is_share
    places = np.arange(first.high + 1) if first.is_choice else np.linspace(first.low, first.high, POINTS)
    cases = scenario.cases({variable.name: first.as_values(places)})
    if voice.target.outputs > 1:
        chances = model.fit.predict(cases).values
        likeliest = np.sort(np.argsort(-chances.max(axis=1))[:CLASSES_DRAWN])
        traces = [Trace(voice.class_name(index), chances[index], None, None, style=int(index)) for index in likeliest]
    else:
        traces = [Trace("", *scenario.predictions(cases))]
    outcome = Axis(voice.kind.predicted_axis(), height_limits(traces, shares=shares), percent=shares)
    if not first.is_choice:
        axis = variable_axis(voice, variable, (first.low, first.high))
        return draw_lines(axis, outcome, places, traces, None, t.language, small=False)
    codes, title = np.argsort(-traces[0].means, kind="stable"), voice.title(variable)
    if len(codes) > LEVELS_DRAWN:
        title = t("extremes", name=title, count=LEVELS_DRAWN // 2, levels=len(codes))
        codes = np.concatenate([codes[: LEVELS_DRAWN // 2], codes[-LEVELS_DRAWN // 2 :]])
    traces = [each.take(codes.tolist()) for each in traces]
    labels = np.take(first.control(voice)["levels"], codes).tolist()
    return draw_dots(title, outcome, labels, traces, t.language, small=False)
