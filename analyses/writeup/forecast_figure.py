"""The what-if figure of a series, which shows the coming periods."""

import numpy as np

from kaiki import Explainer, Figure
from kaiki.figures import Axis, Sheet

from ..forecasting.outlook import Outlook
from ..forecasting.times import Times
from .figures.profile_drawing import Trace, draw_lines, height_limits
from .forecast_scenario import ForecastScenario
from .voice import Voice


def forecast_figure(voice: Voice, outlook: Outlook) -> Figure:
    t, model = voice.t.beside(__file__), voice.model
    scenario = model.remembered("scenario", lambda: ForecastScenario(model, outlook))

    def draw() -> Sheet:
        indexes, traces = scenario.future.indexes.tolist(), [Trace("", *scenario.ranges())]
        ticks = [(at, Times(outlook.series, voice).name(index, short=True)) for at, index in enumerate(indexes)]
        axis = Axis(scenario.time_label(voice), (0, len(indexes) - 1), ticks=ticks)
        outcome = Axis(voice.kind.predicted_axis(), height_limits(traces, shares=False))
        return draw_lines(axis, outcome, np.arange(len(indexes), dtype=float), traces, None, t.language, small=False)

    name, explainer = t.label(model.target), Explainer("what-if", scenario.for_script(voice))
    hint = t("assumed") if scenario.inputs else ""
    return Figure(draw, t("caption", name=name), t("alt", name=name), hint, explainer)
