"""The figures of a numeric model's predictions and residuals."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from kaiki import Block, Details, Figure, Translator
from kaiki.figures import Sheet

from ...models.checks.autocorrelation import Autocorrelation, timelines
from ...numerics.arrays import Floats, correlation
from ...plotting.captions import explain_people
from ...plotting.cloud_drawing import draw_cloud
from ...plotting.clouds import MAX_POINTS, Cloud, make_cloud, normal_quantiles, trend
from ...plotting.guides import Guide, diagonal
from ...plotting.point_labels import NamedPoint, furthest_points, label_points
from ..voice import Voice


class Plot(NamedTuple):
    cloud: Callable[[], Cloud]
    """It is called only to draw, unless the caption depends on it."""
    titles: tuple[str, str]
    guides: Callable[[Cloud], Sequence[Guide]]
    square: bool = False
    close_up: bool = True
    """Off where the far rows are the very thing to look at."""
    named: Sequence[NamedPoint] = ()


def predicted_figure(voice: Voice, *, held_out: bool) -> Figure:
    t, model, fit = voice.t.beside(__file__), voice.model, voice.model.fit.by_case

    def points() -> tuple[Cloud, float, Floats, Floats]:
        if held_out:
            predicted, observed = model.held_out.means[0], model.held_out.data.y[model.held_out.split.predicted]
            persons = (
                model.held_out.data.frame.take(model.held_out.split.predicted).persons if fit.frame.people else None
            )
        else:
            predicted, observed, persons = fit.data.y - fit.residuals[0], fit.data.y, fit.frame.persons
        predicted, observed = voice.scale * predicted, voice.scale * observed
        cloud = make_cloud(predicted, observed, same_limits=True, people=fit.frame.people, persons=persons)
        return cloud, correlation(predicted, observed), predicted, observed

    cloud, r, x, y = model.remembered(f"predicted {held_out}", points)
    kind = "held_out" if held_out else "fitted"
    titles = t(f"{kind}_axis", target=_target(voice, t)), t("observed_axis", target=_target(voice, t))
    plot = Plot(lambda: cloud, titles, lambda shown: [diagonal(shown.x_limits, t("perfect"))], square=True)
    if fit.frame.names is not None:
        frame = model.held_out.data.frame.take(model.held_out.split.predicted) if held_out else fit.frame
        plot = plot._replace(named=furthest_points(frame, x, y, y - x, t))
    return _figure(voice, "predicted", plot, note=t(kind), r=r)


def diagnostics(voice: Voice) -> list[Block]:
    """The figures behind a failed check, and then the others folded away."""
    t, model = voice.t.beside(__file__), voice.model
    if model.fit.is_exact:
        return []
    figures = {
        ("nonlinearity", "heteroscedasticity"): _residuals(voice, t),
        ("non_normal",): _quantiles(voice, t) if model.fit.family.is_least_squares else None,
        ("influential",): _influence(voice, t),
        ("autocorrelation",): _lag(voice, t),
    }
    failed: list[Block] = [figure for codes, figure in figures.items() if figure and any(map(model.finding, codes))]
    passed = [figure for figure in figures.values() if figure and figure not in failed]
    return failed + ([Details(t("folded"), passed)] if passed else [])


def _target(voice: Voice, t: Translator) -> str:
    name = voice.kind.measured()
    return t("logged", target=name) if voice.target.logged else name


def _zero_line(cloud: Cloud) -> Floats:
    return np.column_stack([cloud.x_limits, (0, 0)])


def _residuals(voice: Voice, t: Translator) -> Figure:
    fit, frame = voice.model.fit.screened, voice.model.fit.frame

    def points() -> tuple[Cloud, Floats]:
        predicted, residuals = voice.scale * (fit.data.y - fit.residuals[0]), voice.scale * fit.residuals[0]
        cloud = make_cloud(predicted, residuals, people=frame.people, persons=fit.frame.persons)
        return cloud, trend(predicted, residuals, fit.frame.persons)

    cloud, means = voice.model.remembered("residuals", points)
    guides = [Guide([_zero_line(cloud)])] + [Guide([means], t("trend"), prominent=True)] * (len(means) > 2)
    plot = Plot(lambda: cloud, (t("fitted_axis", target=_target(voice, t)), t("residual_axis")), lambda _: guides)
    return _figure(voice, "residual", plot, note=t("sampled", rows=fit.matrix.rows) * (fit.matrix.rows < frame.size))


def _quantiles(voice: Voice, t: Translator) -> Figure:
    model, frame = voice.model, voice.model.fit.frame

    def find() -> Cloud:
        fit = model.fit.by_case
        return normal_quantiles(fit.studentized, people=frame.people, persons=fit.frame.persons)

    cloud, titles = partial(model.remembered, "quantiles", find), (t("normal_axis"), t("standardized_axis"))
    plot = Plot(cloud, titles, lambda shown: [diagonal(shown.x_limits, t("normal"))], close_up=False)
    is_thinned = frame.size > MAX_POINTS and not frame.people
    return _figure(voice, "quantile", plot, note=t("thinned", rows=frame.size) if is_thinned else "")


def _influence(voice: Voice, t: Translator) -> Figure:
    fit = voice.model.fit.by_case

    def find() -> Cloud:
        return make_cloud(fit.leverage, fit.studentized, people=fit.frame.people, persons=fit.frame.persons)

    def guides(cloud: Cloud) -> list[Guide]:
        highest, curves = min(cloud.x_limits[1], 1), []
        for residual in cloud.y_limits:
            # Along this curve, leaving out a row can move a coefficient by one standard error.
            if (entry := 1 / (1 + residual**2)) < highest:
                leverage = np.geomspace(entry, highest, 50)
                heights = np.sign(residual) * np.sqrt(np.abs(1 - leverage) / leverage)
                curves.append(np.column_stack([leverage, heights]))
        return [Guide([_zero_line(cloud)])] + [Guide(curves, t("one_error"), prominent=True)] * bool(curves)

    titles = t("leverage_axis"), t("standardized_axis")
    plot = Plot(partial(voice.model.remembered, "influence", find), titles, guides, close_up=False)
    if fit.frame.names is not None:
        sway = fit.studentized * np.sqrt(fit.leverage)
        plot = plot._replace(named=furthest_points(fit.frame, fit.leverage, fit.studentized, sway, t))
    is_dense = fit.frame.rows > MAX_POINTS and not fit.frame.people
    return _figure(voice, "influence", plot, note=t("density") if is_dense else "")


def _lag(voice: Voice, t: Translator) -> Figure | None:
    fit = voice.model.fit
    check = next((check for check in voice.model.verdicts if isinstance(check, Autocorrelation)), None)
    if check is None:
        return None

    def find() -> Cloud | None:
        timeline = next(each for each in timelines(fit) if list(each.columns) == check.columns)
        before, after, _ = timeline.lagged(fit.residuals[0], check.lag)
        return make_cloud(before, after, same_limits=True, people=fit.frame.people) if len(before) > 1 else None

    if not (cloud := voice.model.remembered("lag", find)):
        return None
    guides = [Guide([_zero_line(cloud), _zero_line(cloud)[:, ::-1]])]
    plot = Plot(lambda: cloud, (t("previous_axis", lag=check.lag), t("residual_axis")), lambda _: guides, square=True)
    return _figure(voice, "lag", plot, lag=check.lag)


def _figure(voice: Voice, name: str, plot: Plot, *, note: str = "", **values: float) -> Figure:
    t, target = voice.t.beside(__file__), voice.t.label(voice.model.target)
    near = plot.cloud().close_up if plot.close_up else None

    def shown() -> Cloud:
        return near.cloud if near else plot.cloud()

    def draw() -> Sheet:
        cloud, far = shown(), (near.far_points, t("far_key")) if near else None
        chart = draw_cloud(cloud, plot.titles, plot.guides(cloud), far, t.language, square=plot.square)
        label_points(chart, plot.named, cloud.points)
        return chart

    is_dense = plot.close_up and shown().points is None
    caption = t.paragraph(
        t(f"{name}_caption", target=target, **values),
        note,
        t("log_scale", target=target) if voice.target.logged and name in ("predicted", "residual") else "",
        explain_people(shown(), t) if voice.model.fit.frame.people else t("density") if is_dense else "",
        t("far", count=near.far_rows) if near else "",
    )
    return Figure(draw, caption, t(f"{name}_alt", target=target, **values), t(f"{name}_hint"))
