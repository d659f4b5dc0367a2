"""Draws the target's distribution in each group. Every row has been counted before it gets here."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from kaiki.figures import GRID, INK, PALETTE, SMALL_SIZE, WIDTH, Scale, line_height, new_figure, wrap

from ..numerics.arrays import Integers
from ..plotting.ranges import Limits, padded
from .group_comparison import GroupResult
from .group_distributions import Histograms

NAME_WIDTH, AXIS_LENGTH = 95, 210
AXIS_HEIGHT, HISTOGRAM_HEIGHT, BAR_HEIGHT = 45, 52, 28
# In a histogram's row, whose height is 1: its tallest bar, a value's mark, and where the mean lies below them.
TALLEST, MARK_HEIGHT, MEAN_OFFSET = 0.68, 0.11, 0.14


def draw_histograms(
    histograms: Histograms, groups: dict[int, GroupResult], names: Sequence[str], title: str, language: str
) -> Figure:
    """One row for each group, from the top, with its mean and interval below its histogram."""
    bins = histograms.bins
    figure, axes = _figure_of_rows(names, HISTOGRAM_HEIGHT, title)
    edges = np.linspace(*bins.limits, bins.count + 1)
    shares = {code: histograms.counts[code] / histograms.counts[code].sum() for code in groups}
    # A group of one or two rows would otherwise flatten all the others.
    tallest = np.median([share.max() for share in shares.values()]) * 2
    tallest = min(tallest, max(share.max() for share in shares.values()))
    for row, (code, group) in enumerate(groups.items()):
        floor, colour = row - 0.5 + TALLEST + 0.04, PALETTE[0]
        tops = floor - TALLEST * shares[code] / max(tallest, shares[code].max())
        axes.stairs(tops, edges, baseline=floor, fill=True, fc=to_rgba(colour, 0.4), ec=colour, linewidth=0.7)
        if histograms.marked:
            axes.vlines(histograms.marked[code], floor, floor - MARK_HEIGHT, colour, linewidth=0.7)
        _draw_mean(axes, group, row + 0.5 - MEAN_OFFSET)
    means = [group.mean for group in groups.values()]
    limits = padded(min(edges[0], *means), max(edges[-1], *means), 0.03)
    _finish(axes, names, limits, language, whole=bins.whole)
    return figure


def draw_rates(groups: Sequence[GroupResult], names: Sequence[str], title: str, language: str) -> Figure:
    figure, axes = _figure_of_rows(names, BAR_HEIGHT, title)
    axes.barh(range(len(groups)), [group.mean for group in groups], 0.65, color=PALETTE[0], alpha=0.4)
    for row, group in enumerate(groups):
        _draw_mean(axes, group, row)
    _finish(axes, names, (0, min(1.08 * max(group.ci_high or 0 for group in groups), 1)), language, percent=True)
    return figure


def draw_class_shares(
    counts: Integers, names: Sequence[str], classes: Sequence[str], title: str, language: str
) -> Figure:
    """`counts` is by group and class."""
    labels = ["\n".join(wrap(name, NAME_WIDTH, SMALL_SIZE)) for name in classes]
    legend_height = sum(label.count("\n") + 1.5 for label in labels) * line_height(SMALL_SIZE) / 2
    figure, axes = _figure_of_rows(names, BAR_HEIGHT, title, legend_height)
    shares = counts / counts.sum(axis=1, keepdims=True)
    parts = zip(shares.T, (shares.cumsum(axis=1) - shares).T, PALETTE, strict=False)
    bars = [axes.barh(range(len(names)), share, 0.7, left, color=colour, linewidth=0) for share, left, colour in parts]
    keys = [each[0] for each in bars]
    figure.legend(keys, labels, loc="outside lower center", ncols=min(len(classes), 3), handlelength=1, columnspacing=1)
    _finish(axes, names, (0, 1), language, percent=True)
    return figure


def _figure_of_rows(names: Sequence[str], row_height: float, title: str, extra: float = 0) -> tuple[Figure, Axes]:
    lines = max(len(wrap(name, NAME_WIDTH, SMALL_SIZE)) for name in names)
    row_height = max(row_height, (lines + 0.5) * line_height(SMALL_SIZE))
    figure, axes = new_figure(WIDTH, AXIS_HEIGHT + len(names) * row_height + extra)
    axes.set_xlabel("\n".join(wrap(title, AXIS_LENGTH)))
    return figure, axes


def _draw_mean(axes: Axes, group: GroupResult, height: float) -> None:
    if group.ci_low is not None and group.ci_high is not None:
        axes.plot([group.ci_low, group.ci_high], [height, height], color=INK, linewidth=1.4, solid_capstyle="butt")
    axes.plot(group.mean, height, "o", color=INK, clip_on=False)


def _finish(
    axes: Axes, names: Sequence[str], limits: Limits, language: str, *, whole: bool = False, percent: bool = False
) -> None:
    """Names the rows, and gives the axis the same ticks as Kaiki's other figures have."""
    ticks = Scale(limits, 0, AXIS_LENGTH).ticks(language, overhang=AXIS_LENGTH, whole=whole, percent=percent)
    values = np.interp([tick.place for tick in ticks], (0, AXIS_LENGTH), limits)
    axes.set_xticks(values, [tick.label for tick in ticks])
    axes.set_yticks(range(len(names)), ["\n".join(wrap(name, NAME_WIDTH, SMALL_SIZE)) for name in names])
    axes.set(xlim=limits, ylim=(len(names) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x", color=GRID)
