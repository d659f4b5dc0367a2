"""The target over time, with the model's fit."""

import numpy as np

from kaiki import SMALLEST_GROUP, Figure, count_people
from kaiki.figures import MUTED, PALETTE, Axis, Chart, Key

from ...numerics.arrays import weighted
from ...plotting.ranges import padded
from ...roles.timeline import EPOCH
from ..voice import Voice
from .axes import date_axis, number_axis

MAX_POINTS = 500


def series_figure(voice: Voice) -> Figure | None:
    """Rows at the same time are averaged, and so are neighbouring times where they are too many, or are people."""
    t, fit, frame = voice.t.beside(__file__), voice.model.fit.by_case, voice.model.fit.by_case.frame
    timeline = frame.timeline
    if timeline is None or voice.target.outputs > 1:
        return None
    steps = np.unique(timeline.ticks, return_inverse=True)[1]
    points = min(int(steps.max()) + 1, MAX_POINTS, frame.rows // (2 * SMALLEST_GROUP if frame.people else 1))
    if points < 3:
        return None

    def draw() -> Chart:
        bins = steps * points // (steps.max() + 1)
        weights = frame.prior_weights
        counts = np.bincount(bins, weights)
        shown = count_people(bins, points, frame.persons) >= (SMALLEST_GROUP if frame.people else 1)
        series = (
            timeline.clock,
            voice.target.base * voice.target.in_units(fit.response.outcomes[0]),
            voice.target.base * fit.family.outcomes(fit.linear_predictor)[0],
        )
        times, observed, fitted = (
            np.bincount(bins, weighted(values, weights))[shown] / counts[shown] for values in series
        )
        title, limits = t.label(timeline.columns[0]), padded(times.min(), times.max(), 0.01)
        x = date_axis(title, EPOCH, limits, t.language) if timeline.is_date else number_axis(title, limits, whole=True)
        heights = padded(min(observed.min(), fitted.min()), max(observed.max(), fitted.max()))
        y = Axis(voice.kind.axis(), heights, voice.target.is_share)
        chart = Chart(x, y, t.language, keys=[Key(t("observed"), MUTED, "-"), Key(t("fitted"), PALETTE[0], "-")])
        chart.curve(np.column_stack([times, observed]), MUTED, 0.9)
        chart.curve(np.column_stack([times, fitted]), PALETTE[0], 1.2)
        return chart

    words = {"target": t.label(voice.target.name), "columns": t.labels(timeline.columns)}
    caption = t.paragraph(t("caption", **words), t("averaged") if points < frame.rows else "")
    return Figure(draw, caption, t("alt", **words), t("hint"))
