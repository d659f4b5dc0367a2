"""The figures of a linear model's fit and residuals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kaiki import Figure, Translator

from ..models.linear_model import LinearModel
from ..plotting.clouds import Cloud
from ..plotting.guides import Guide, diagonal


def predicted_figure(model: LinearModel, t: Translator) -> Figure:
    t, cloud = t.beside(__file__), _readable(model.predicted)
    target = t("logged", target=t.axis(model.target)) if model.target_logged else t.axis(model.target)
    titles = t("predicted_axis", target=target), t("observed_axis", target=target)
    alt = t("predicted_alt", target=t.label(model.target), r=model.r)
    guides = [diagonal(cloud.x_limits, t("perfect"))]
    return _figure("predicted", model, model.predicted, titles, guides, t, alt=alt, square=True)


def residual_figure(model: LinearModel, t: Translator) -> Figure | None:
    if model.plots is None:
        return None
    t, cloud, trend = t.beside(__file__), model.plots.residuals, model.plots.residual_trend
    target = t("logged", target=t.axis(model.target)) if model.target_logged else t.axis(model.target)
    guides = [Guide([np.column_stack([cloud.x_limits, (0, 0)])])]
    if len(trend) > 2:
        guides.append(Guide([trend], t("trend"), prominent=True))
    return _figure("residual", model, cloud, (t("predicted_axis", target=target), t("residual_axis")), guides, t)


def quantile_figure(model: LinearModel, t: Translator) -> Figure | None:
    if model.plots is None:
        return None
    t, cloud = t.beside(__file__), model.plots.quantiles
    points = 0 if cloud.points is None else len(cloud.points)
    titles, guides = (t("normal_axis"), t("standardized_axis")), [diagonal(cloud.x_limits, t("normal"))]
    thinned = t("thinned", points=points, rows=model.rows_used) if points < model.rows_used else ""
    return _figure("quantile", model, cloud, titles, guides, t, note=thinned, close_up=False)


def influence_figure(model: LinearModel, t: Translator) -> Figure | None:
    if model.plots is None:
        return None
    t, cloud = t.beside(__file__), model.plots.influence
    highest, curves = min(cloud.x_limits[1], 1), []
    for residual in cloud.y_limits:
        # Along this curve, leaving out a row can move a coefficient by one standard error.
        if (entry := 1 / (1 + residual**2)) < highest:
            leverage = np.geomspace(entry, highest, 50)
            curves.append(np.column_stack([leverage, np.sign(residual) * np.sqrt(np.abs(1 - leverage) / leverage)]))
    guides = [Guide([np.column_stack([cloud.x_limits, (0, 0)])])]
    if curves:
        guides.append(Guide(curves, t("one_error"), prominent=True))
    titles, hint = (t("leverage_axis"), t("standardized_axis")), "" if curves else t("influence_hint_none")
    return _figure("influence", model, cloud, titles, guides, t, hint=hint, close_up=False)


def lag_figure(model: LinearModel, t: Translator) -> Figure | None:
    if model.plots is None or model.plots.lagged is None:
        return None
    t, cloud = t.beside(__file__), model.plots.lagged
    level = np.column_stack([cloud.x_limits, (0, 0)])
    titles = t("previous_axis"), t("residual_axis")
    return _figure("lag", model, cloud, titles, [Guide([level, level[:, ::-1]])], t, square=True)


def _readable(cloud: Cloud) -> Cloud:
    return cloud.close_up.cloud if cloud.close_up else cloud


def _figure(
    name: str,
    model: LinearModel,
    cloud: Cloud,
    titles: tuple[str, str],
    guides: Sequence[Guide],
    t: Translator,
    *,
    alt: str = "",
    hint: str = "",
    note: str = "",
    square: bool = False,
    close_up: bool = True,
) -> Figure:
    """`close_up` is off where the far rows are the very thing to look at."""
    near = cloud.close_up if close_up else None

    def draw() -> Any:
        from ..plotting.cloud_drawing import draw_cloud

        far = (near.far_points, t("far_key")) if near else None
        return draw_cloud(near.cloud if near else cloud, titles, guides, far, t.language, square=square)

    target = t.label(model.target)
    caption = t.paragraph(
        t(f"{name}_caption", target=target),
        t("log_scale", target=target) if model.target_logged and name in ("predicted", "residual") else "",
        t("density") if (near.cloud if near else cloud).points is None else "",
        t("far", count=near.far_rows) if near else "",
        note,
    )
    return Figure(draw, caption, alt or t(f"{name}_alt", target=target), hint or t(f"{name}_hint"))
