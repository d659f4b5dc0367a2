"""A map of the rows along the first two principal components, with their names or their kinds."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from kaiki import Figure, Translator
from kaiki.figures import Axis, Chart, Key, group_style

from ..numerics.arrays import Floats, Integers
from ..plotting.captions import explain_people
from ..plotting.cloud_drawing import draw_cloud, point_look
from ..plotting.clouds import make_cloud
from ..plotting.point_labels import NamedPoint, label_points
from .measurements import Measurements

NAMES_SHOWN, POINTS_SHOWN = 16, 1000


class Projection(Struct, frozen=True, eq=False):
    shares: Floats
    loadings: Floats
    """For each component, its correlation with each column. Their signs make the sum of the strong ones positive."""
    places: Floats
    """Each case's score on each component."""

    @classmethod
    def of(cls, measured: Measurements) -> "Projection":
        rows = measured.scores if measured.weights is None else measured.scores * np.sqrt(measured.weights)[:, None]
        _, sizes, axes = np.linalg.svd(rows, full_matrices=False)
        axes, shares = axes * np.where((axes**3).sum(axis=1, keepdims=True) < 0, -1, 1), sizes**2 / (sizes @ sizes)
        return cls(shares, axes * np.sqrt(shares * len(measured.columns))[:, None], measured.scores @ axes.T)


def row_map(measured: Measurements, projection: Projection, t: Translator, kinds: Integers | None = None) -> Figure:
    t, places = t.beside(__file__), projection.places[:, :2]
    cloud = make_cloud(*places.T, people=measured.people)
    across, up = (_title(measured, projection, index, t) for index in range(2))
    groups = [] if kinds is None else [(t("kind", number=kind + 1), kinds == kind) for kind in range(kinds.max() + 1)]

    def draw() -> Chart:
        if measured.people or not groups:
            chart = draw_cloud(cloud, (across, up), [], None, t.language, square=True)
        else:
            keys = [Key(name, *group_style(index)) for index, (name, _) in enumerate(groups)]
            chart = Chart(Axis(across, cloud.x_limits), Axis(up, cloud.y_limits), t.language, keys=keys, square=True)
            size, opacity = point_look(len(places[:POINTS_SHOWN]))
            for key, (_, rows) in zip(keys, groups, strict=True):
                own = places[:POINTS_SHOWN][rows[:POINTS_SHOWN]]
                chart.marks(chart.place(own), key.colour, size, marker=key.symbol, opacity=opacity)
        if measured.people:
            label_points(chart, [NamedPoint(name, *places[rows].mean(axis=0)) for name, rows in groups], None)
        else:
            label_points(chart, _outermost(measured, places, t), places)
        return chart

    caption = t.paragraph(
        t("kinds_caption" if groups else "caption", share=float(projection.shares[:2].sum())),
        explain_people(cloud, t),
        t("some", count=POINTS_SHOWN) if groups and not measured.people and len(places) > POINTS_SHOWN else "",
    )
    return Figure(draw, caption, t("alt", across=across, up=up), t("hint"))


def named(measured: Measurements, rows: Sequence[int] | Integers, count: int) -> list[str]:
    """The names of the first of these cases that have one."""
    return list(dict.fromkeys(filter(None, (measured.names[row] for row in rows))))[:count]


def _title(measured: Measurements, projection: Projection, index: int, t: Translator) -> str:
    loadings = projection.loadings[index]
    strongest = int(np.abs(loadings).argmax())
    column = t.words(measured.columns[strongest]).short
    return t("rising" if loadings[strongest] > 0 else "falling", number=index + 1, column=column)


def _outermost(measured: Measurements, places: Floats, t: Translator) -> list[NamedPoint]:
    """The ends of the first component, which the text names, and then the rows furthest from the middle."""
    along = np.argsort(places[:, 0])
    rows = dict.fromkeys(
        [*along[-3:], *along[:3], *np.argsort(-np.square(places / places.std(axis=0).clip(1e-9)).sum(axis=1))]
    )
    column = measured.name_column or ""
    points = [NamedPoint(t.level(column, measured.names[row]), *places[row]) for row in rows if measured.names[row]]
    return points[:NAMES_SHOWN]
