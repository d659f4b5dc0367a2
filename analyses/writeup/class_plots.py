"""The figures of a logistic model: its calibration and its decision boundary."""

from typing import Any

from kaiki import Figure, Translator

from ..models.logistic_model import LogisticModel
from ..plotting.bins import usual_range
from .class_labels import class_label


def calibration_figure(model: LogisticModel, t: Translator) -> Figure:
    t, groups = t.beside(__file__), model.cross_validation.calibration
    kind = "binary" if len(model.classes) == 2 else "classes"
    words = {"target": t.label(model.target), "event": class_label(model, 1, t)}

    def draw() -> Any:
        from .class_drawing import draw_calibration

        titles = t(f"predicted_{kind}", **words), t(f"observed_{kind}", **words)
        return draw_calibration(groups, titles, (t("perfect"), t("group")), t.language)

    gap = 100 * max(abs(group.observed - group.predicted) for group in groups)
    return Figure(
        draw,
        caption=t.paragraph(t(f"calibration_{kind}", **words), t("grouping", folds=model.folds, groups=len(groups))),
        alt=t("calibration_alt", groups=len(groups), gap=gap),
        hint=t("calibration_hint"),
    )


def boundary_figure(model: LogisticModel, t: Translator) -> Figure | None:
    plane = model.plane
    if plane is None:
        return None
    t, kind = t.beside(__file__), "boundary" if len(model.classes) == 2 else "regions"
    classes = [class_label(model, index, t) for index in range(len(model.classes))]
    ranges, far = zip(*map(usual_range, plane.points.T), strict=True)

    def draw() -> Any:
        from .class_drawing import draw_regions

        titles = [t.axis(column) for column in plane.columns]
        return draw_regions(plane, model.estimates, ranges, titles, classes, t("boundary_key"), t.language)

    words = {"target": t.label(model.target), "x": t.label(plane.columns[0]), "y": t.label(plane.columns[1])}
    caption = t.paragraph(
        t(f"{kind}_caption", **words),
        t("sample", shown=len(plane.points), rows=plane.rows) if len(plane.points) < plane.rows else "",
        t("with_test_rows") if model.holdout else "",
        t("far", count=sum(far)) if any(far) else "",
    )
    return Figure(draw, caption, t("boundary_alt", classes=classes, **words), t(f"{kind}_hint"))
