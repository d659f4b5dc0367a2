"""The figures of a model of classes: its calibration and its decision boundary."""

import numpy as np

from kaiki import Block, Details, Figure

from ...models.responses.class_metrics import ClassMetrics
from ...plotting.clouds import MAX_POINTS
from ...plotting.planes import plane_of
from ...plotting.ranges import shown_range, usual_range
from ..voice import Voice
from .class_drawing import draw_calibration, draw_regions

# The calibration plot is folded away unless a group's share lies this many standard errors from its prediction.
MISCALIBRATED = 3


def diagnostics(voice: Voice, metrics: ClassMetrics) -> list[Block]:
    t, model = voice.t.beside(__file__), voice.model
    groups, kind = metrics.calibration, "binary" if len(voice.target.classes) == 2 else "classes"
    words = {"target": t.label(model.target), "event": voice.class_name(1)}
    titles = t(f"predicted_{kind}", **words), t(f"observed_{kind}", **words)
    predicted, observed, rows = np.array([(group.predicted, group.observed, group.rows) for group in groups]).T
    gaps = np.abs(observed - predicted)
    figure = Figure(
        lambda: draw_calibration(groups, titles, (t("perfect"), t("group")), t.language),
        caption=t.paragraph(t(f"calibration_{kind}", **words), t("grouping", groups=len(groups))),
        alt=t("calibration_alt", groups=len(groups), gap=100 * float(gaps.max())),
        hint=t("calibration_hint"),
    )
    is_off = (gaps > np.maximum(MISCALIBRATED * np.sqrt(predicted * (1 - predicted) / rows), 0.05)).any()
    return [figure if is_off else Details(t("folded"), [figure])]


def boundary_figure(voice: Voice) -> Figure | None:
    """For a model that is straight in two plain numbers. People are not drawn as points."""
    model, frame = voice.model, voice.model.held_out.data.frame
    if not (variables := plane_of(model.fit.matrix)):
        return None
    t, kind = voice.t.beside(__file__), "boundary" if len(voice.target.classes) == 2 else "regions"
    names, classes = [each.name for each in variables], voice.class_names
    sample = model.held_out.data.sample(MAX_POINTS)
    points, codes = np.column_stack([sample.frame.cases[name] for name in names]), sample.y
    ranges, far = map(list, zip(*map(usual_range, points.T), strict=True))
    if frame.people:
        ranges, far, points, codes = (
            [shown_range(values, True, sample.frame.persons) for values in points.T],
            [],
            points[:0],
            codes[:0],
        )
    words = {"target": t.label(model.target), "x": t.label(names[0]), "y": t.label(names[1])}
    caption = t.paragraph(
        t(f"{kind}_caption", **words),
        t("sample", shown=len(points), rows=frame.rows) if 0 < len(points) < frame.rows else "",
        t("no_points") if frame.people else t("with_test_rows") if model.fit.frame.rows < frame.rows else "",
        t("far", count=sum(far)) if any(far) else "",
    )
    estimates, titles = model.fit.estimates, [t.axis(name) for name in names]
    return Figure(
        lambda: draw_regions(points, codes, estimates, ranges, titles, classes, t("boundary_key"), t.language),
        caption,
        t("boundary_alt", classes=classes, **words),
        t(f"{kind}_hint"),
    )
