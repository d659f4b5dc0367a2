"""Draw rows as points, or as their density when they are many."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from kaiki.figures import CAUTION, INK, MUTED, PALETTE, Axis, Chart, Key, Stencil, density_steps

from ..numerics.arrays import Floats
from .clouds import Cloud
from .guides import Guide

FAR_MARKER = "D"
STRAY_ROWS = 2


def point_look(count: int) -> tuple[float, float]:
    """The size and opacity of each point: the more there are, the lighter."""
    size, opacity = (np.interp(np.log10(count), (1, 3), ends) for ends in ((6, 3.2), (0.85, 0.42)))
    return round(float(size), 1), round(float(opacity), 2)


def draw_cloud(
    cloud: Cloud,
    titles: tuple[str, str],
    guides: Sequence[Guide],
    far: tuple[Floats, str] | None,
    language: str,
    *,
    square: bool,
) -> Chart:
    """`far` has the places on the edge that stand for rows beyond it, and their name in the legend."""
    keys = [Key(guide.label, *((CAUTION, "-") if guide.prominent else (INK, "--"))) for guide in guides if guide.label]
    if far:
        keys.append(Key(far[1], CAUTION, FAR_MARKER, hollow=True))
    chart = Chart(Axis(titles[0], cloud.x_limits), Axis(titles[1], cloud.y_limits), language, keys=keys, square=square)
    if cloud.people and cloud.counts is not None:
        chart.stencil(Stencil(density_steps(cloud.counts)[::-1].copy(), blocky=True), chart.box, PALETTE[0])
    elif cloud.points is None:
        density, strays = _density(cloud)
        chart.stencil(density, chart.box, PALETTE[0])
        chart.marks(chart.place(strays), PALETTE[0], 3.4, opacity=0.6)
    else:
        size, opacity = point_look(len(cloud.points))
        chart.marks(chart.place(cloud.points), PALETTE[0], size, opacity=opacity)
    for guide in guides:
        for curve in guide.curves:
            if guide.prominent:
                chart.curve(curve, CAUTION, 1.5)
            else:
                chart.curve(curve, INK if guide.label else MUTED, 0.9, dashed=bool(guide.label))
    if far:
        chart.marks(chart.place(far[0]), CAUTION, 6, marker=FAR_MARKER, hollow=True)
    return chart


@functools.lru_cache(maxsize=8)
def _density(cloud: Cloud) -> tuple[Stencil, Floats]:
    """The shading, and a point for each stray row, whose pale cell would be easily missed."""
    counts = np.asarray(cloud.counts)
    neighbours = sliding_window_view(np.pad(counts > 0, 1), (3, 3)).sum(axis=(2, 3))
    alone = (neighbours == 1) & (counts > 0) & (counts <= STRAY_ROWS)
    low, high = np.transpose([cloud.x_limits, cloud.y_limits])
    strays = low + (np.argwhere(alone.T) + 0.5) / len(counts) * (high - low)
    return Stencil(density_steps(counts * ~alone)[::-1].copy(), blocky=True), strays
