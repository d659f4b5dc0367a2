"""The one column that goes with the target most closely, for a model whose columns are too many to tell apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

from kaiki import Figure, Translator, internal
from kaiki.figures import Chart

from ..claims import Claimed
from ..numerics.arrays import Floats
from ..numerics.intervals import Z_95
from ..plotting.cloud_drawing import draw_cloud
from ..plotting.clouds import make_cloud
from ..plotting.guides import Guide
from ..plotting.point_labels import furthest_points, label_points
from .statement import Statement

# The model has had the page's chance of a false claim, so this second look gets next to none.
ALPHA = 0.002
MIN_ROWS = 15
# A column is skewed if its mean passes its median by this share of its standard deviation.
SKEWED = 0.25
# A rank correlation varies this much more than Pearson's, on Fisher's scale.
RANK_VARIANCE = 1.06


@dataclass(frozen=True, eq=False)
class PlainLink(Statement):
    """That a column goes with the target with nothing held alike. Its estimate is Spearman's correlation."""

    x: Floats = internal()
    y: Floats = internal()
    line: Floats = internal()
    """These three cover the model's rows. The last is the trend through the first two."""


def find_plain_link(model: Claimed, y: Floats) -> PlainLink | None:
    """By Bonferroni's rule over the model's numbers that have no gaps. Rows that belong together have no such test."""
    frame = model.fit.frame
    variables = (each for each in frame.variables.values() if each.can_bend and each.gaps is None)
    numbers = pd.DataFrame(
        {each.name: each.in_units(each.values) for each in variables if not (each.part or each.origin or each.private)}
    )
    if numbers.empty or len(y) < MIN_ROWS or frame.groups or frame.timeline or np.ptp(y) == 0:
        return None
    correlations = numbers.rank().corrwith(pd.Series(y).rank()).clip(-1 + 1e-12, 1 - 1e-12)
    name = str(correlations.abs().idxmax())
    r, x = float(correlations[name]), numbers[name].to_numpy()
    p_value = 2 * stdtr(len(y) - 2, -abs(r) * np.sqrt((len(y) - 2) / (1 - r**2)))
    # A straight line through a skewed column would follow its few largest values.
    along = x if x.mean() - np.median(x) < SKEWED * x.std() else np.log(x) if x.min() > 0 else np.sqrt(x - x.min())
    line = np.polynomial.Polynomial.fit(along, y, 1)
    if p_value * len(correlations) > ALPHA or line.coef[1] * r <= 0:
        return None
    low, high = np.tanh(np.arctanh(r) + np.array([-1, 1]) * Z_95 * np.sqrt(RANK_VARIANCE / (len(y) - 3)))
    return PlainLink(name, [name], r, float(low), float(high), True, x, y, line(along))


def plain_link_figure(link: PlainLink, model: Claimed, title: str, caption: str, alt: str, t: Translator) -> Figure:
    """The rows with the line, and the names of those furthest from it."""

    def draw() -> Chart:
        cloud, order = make_cloud(link.x, link.y), np.unique(link.x, return_index=True)[1]
        guide = Guide([np.column_stack([link.x[order], link.line[order]])], prominent=True)
        chart = draw_cloud(cloud, (t.axis(link.id), title), [guide], None, t.language, square=True)
        label_points(chart, furthest_points(model.fit.frame, link.x, link.y, link.y - link.line, t), cloud.points)
        return chart

    return Figure(draw, caption, alt)
