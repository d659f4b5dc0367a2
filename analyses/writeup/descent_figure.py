"""The loss falling step by step and, with two numeric columns, the boundary moving."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from kaiki import Explainer, Figure, Translator

from ..models.descent import Descent, Tally
from .explainer_parts import compact, script_words, shorten

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

WORDS = ("step", "loss", "play", "pause", "next", "restart", "status", "boundary", "shading")
MARKER_AREAS = (10, 44)


def descent_figure(descent: Descent, tally: Tally | None, names: list[str], t: Translator) -> Figure:
    t = t.beside(__file__)
    data: dict[str, Any] = {"steps": descent.steps, "losses": compact(descent.losses), "words": script_words(t, *WORDS)}
    fall = t("fall", start=descent.losses[0], end=descent.losses[-1], steps=descent.steps[-1])
    caption, alt, hint = fall, t.paragraph(t("alt_loss"), fall), t("hint_loss")
    if tally:
        x, y = t.labels(tally.columns)
        caption = t.paragraph(t("caption_plane"), fall)
        alt, hint = t.paragraph(t("alt_plane", x=x, y=y), alt), t.paragraph(t("hint_plane"), hint)
        data["plane"] = {
            "axes": [t.axis(column) for column in tally.columns],
            "limits": tally.limits,
            "classes": names,
            "cells": [compact(cells) for cells in tally.cells],
            "weights": compact(_lines(descent)),
        }
    return Figure(lambda: _draw(descent, tally, names, t), caption, alt, hint, Explainer("gradient-descent", data))


def _lines(descent: Descent) -> np.ndarray:
    """The intercept and both slopes at each step. A model without an intercept has 0 there."""
    return np.pad(descent.weights, ((0, 0), (3 - descent.weights.shape[1], 0)))


def _draw(descent: Descent, tally: Tally | None, names: list[str], t: Translator) -> matplotlib.figure.Figure:
    from kaiki.figures import PALETTE, new_figure

    figure, axes = new_figure(height=320 if tally else 180)
    if tally:
        grid = figure.add_gridspec(2, height_ratios=(2, 1))
        axes.set_subplotspec(grid[1])
        _draw_plane(figure.add_subplot(grid[0]), descent, tally, names, t)
    axes.plot(np.log1p(descent.steps), descent.losses, color=PALETTE[0], linewidth=2)
    ticks = [tick for tick in (0, 1, 10, 100, 1000, 10_000) if tick <= descent.steps[-1]]
    axes.set_xticks(np.log1p(ticks), [f"{tick:,}" for tick in ticks])
    axes.locator_params("y", nbins=3)
    axes.set(xlabel=t("step"), ylabel=t("loss"), ylim=(0, None))
    return figure


def _draw_plane(axes: Axes, descent: Descent, tally: Tally, names: list[str], t: Translator) -> None:
    from kaiki.figures import INK, MARKERS, MUTED, PALETTE

    most, (smallest, largest) = max(cells[:, 2].max() for cells in tally.cells), MARKER_AREAS
    handles: list[Any] = []
    for index, (x, y, counts) in enumerate(cells.T for cells in tally.cells):
        areas = smallest + (largest - smallest) * (counts - 1) / max(most - 1, 3)
        handles.append(axes.scatter(x, y, areas, PALETTE[index], marker=MARKERS[index], alpha=0.7, linewidths=0))
    low, high = np.array(tally.limits).T
    for (bias, *slopes), colour, style in zip(_lines(descent)[[0, -1]], (MUTED, INK), (":", "-"), strict=True):
        # In units of the plot's sides, where a line can be placed whatever the columns' scales.
        normal, middle = np.array(slopes) * (high - low), (low + high) / 2
        size = np.hypot(*normal) or 1.0
        nearest = -(bias + middle @ slopes) * normal / size**2
        ends = middle + (nearest + np.outer([-1, 1], [-normal[1], normal[0]]) / size) * (high - low)
        handles += axes.plot(*ends.T, color=colour, linestyle=style)
    labels = [*(shorten(name, 26) for name in names), t("first"), t("last")]
    axes.legend(handles, labels, ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1), borderaxespad=0)
    axes.locator_params(nbins=4)
    x_label, y_label = (shorten(t.axis(column), room) for column, room in zip(tally.columns, (50, 28), strict=True))
    axes.set(xlim=tally.limits[0], ylim=tally.limits[1], xlabel=x_label, ylabel=y_label)
