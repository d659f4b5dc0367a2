"""The target over time, with the model's fit."""

import numpy as np

from kaiki import Figure
from kaiki.figures import MUTED, PALETTE, Axis, Chart, Key

from ...models.variables import RARE_BELOW
from ...plotting.ranges import padded
from ...roles.timeline import EPOCH
from ..voice import Voice
from .axes import date_axis, number_axis

MAX_POINTS = 500


def series_figure(voice: Voice) -> Figure | None:
    """Rows at the same time are averaged, and so are neighbouring times where they are too many, or are people."""
    t, fit, frame = voice.t.beside(__file__), voice.model.fitted.fit, voice.model.fitted.frame
    timeline = frame.timeline
    if timeline is None or len(voice.target.classes) > 2:
        return None
    steps = np.unique(timeline.ticks, return_inverse=True)[1]
    points = min(int(steps.max()) + 1, MAX_POINTS, frame.rows // (2 * RARE_BELOW if frame.people else 1))
    if points < 3:
        return None

    def draw() -> Chart:
        bins = steps * points // (steps.max() + 1)
        counts = np.bincount(bins)
        shown = counts >= (RARE_BELOW if frame.people else 1)
        series = (
            timeline.clock,
            np.exp(frame.y) if frame.target.logged else frame.y,
            fit.family.outcomes(fit.scores)[0],
        )
        times, observed, fitted = (np.bincount(bins, values)[shown] / counts[shown] for values in series)
        title, limits = t.label(timeline.columns[0]), padded(times.min(), times.max(), 0.01)
        x = date_axis(title, EPOCH, limits) if timeline.is_date else number_axis(title, limits, whole=True)
        heights = padded(min(observed.min(), fitted.min()), max(observed.max(), fitted.max()))
        y = Axis(
            voice.axis() if frame.target.classes else t.axis(frame.target.name), heights, bool(frame.target.classes)
        )
        chart = Chart(x, y, t.language, keys=[Key(t("observed"), MUTED, "-"), Key(t("fitted"), PALETTE[0], "-")])
        chart.curve(np.column_stack([times, observed]), MUTED, 0.9)
        chart.curve(np.column_stack([times, fitted]), PALETTE[0], 1.2)
        return chart

    words = {"target": t.label(frame.target.name), "columns": t.labels(timeline.columns)}
    caption = t.paragraph(t("caption", **words), t("averaged") if points < frame.rows else "")
    return Figure(draw, caption, t("alt", **words), t("hint"))
