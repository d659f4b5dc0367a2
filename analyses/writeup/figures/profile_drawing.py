"""Draw predictions along one variable: lines with bands for a number, and rows of dots for levels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kaiki import figures
from kaiki.figures import (
    GRID,
    MUTED,
    SMALL_SIZE,
    SMALL_WIDTH,
    WIDTH,
    Axis,
    Chart,
    Key,
    Legend,
    Scale,
    Sheet,
    group_style,
    line_height,
    text_width,
    wrap,
)

from ...numerics.arrays import Floats
from ...plotting.ranges import Limits, padded

LABEL_SHARE = 0.42
BAR_SHARE = 0.14
# A band may stretch the axis by this multiple of the lines' own range, and is cut off beyond that.
BAND_ROOM = 1.5


class Plain(NamedTuple):
    """The data's own means, before anything is adjusted. One that may not be shown is NaN."""

    means: Floats
    places: Floats
    label: str


class Trace(NamedTuple):
    label: str
    """Empty if it needs no legend."""
    means: Floats
    low: Floats | None
    high: Floats | None
    places: Floats | None = None
    """Where it is along the axis, if that differs between the lines."""
    style: int | None = None
    """Its class, which keeps one colour. By default the lines take the colours in turn."""
    plain: Plain | None = None

    def take(self, indexes: Sequence[int]) -> "Trace":
        low, high = (None if ends is None else ends[list(indexes)] for ends in (self.low, self.high))
        plain = self.plain and self.plain._replace(means=self.plain.means[list(indexes)])
        return Trace(self.label, self.means[list(indexes)], low, high, style=self.style, plain=plain)


def _style(trace: Trace, index: int) -> tuple[str, str]:
    return group_style(index if trace.style is None else trace.style)


def _keys(traces: Sequence[Trace], symbol: str) -> list[Key]:
    keys = [Key(trace.label, *_style(trace, index)) for index, trace in enumerate(traces) if trace.label]
    keys = [Key(traces[0].label, _style(traces[0], 0)[0], symbol)] if len(keys) == 1 else keys
    return keys + [Key(plain.label, MUTED, hollow=True) for plain in [traces[0].plain] if plain]


def _plain_colour(traces: Sequence[Trace], index: int) -> str:
    return _style(traces[index], index)[0] if len(traces) > 1 else MUTED


def height_limits(traces: Sequence[Trace], *, shares: bool) -> Limits:
    means = np.concatenate([each.means for trace in traces for each in (trace, trace.plain) if each])
    means = means[~np.isnan(means)]
    ends = np.concatenate([means, *(each for trace in traces for each in (trace.low, trace.high) if each is not None)])
    room = BAND_ROOM * max(np.ptp(means), float(np.median(np.abs(ends - means.mean()))))
    low, high = max(ends.min(), means.min() - room), min(ends.max(), means.max() + room)
    return padded(0 if shares and low < high / 2 else low, high)


def draw_lines(
    x: Axis,
    y: Axis,
    values: Floats,
    traces: Sequence[Trace],
    bars: tuple[Floats, Floats] | None,
    language: str,
    small: bool,
) -> Chart:
    """`bars` are the edges and counts of a histogram that shows where the data lie."""
    keys = _keys(traces, "-")
    if bars:
        # The bars get a strip of their own, below the lines.
        y = y._replace(limits=(y.limits[0] - BAR_SHARE * (y.limits[1] - y.limits[0]), y.limits[1]))
    chart = Chart(x, y, language, keys=keys, small=small)
    if bars and bars[1].any():
        box, edges = chart.box, chart.x(bars[0])
        tops = box.bottom - bars[1] / bars[1].max() * 0.9 * BAR_SHARE / (1 + BAR_SHARE) * (box.bottom - box.top)
        outline = np.column_stack([np.repeat(edges, 2), [box.bottom, *np.repeat(tops, 2), box.bottom]])
        chart.fill([outline], MUTED, 0.3, clip=box)
    for index, trace in enumerate(traces):
        places = values if trace.places is None else trace.places
        (colour, marker), points = _style(trace, index), np.column_stack([places, trace.means])
        if trace.low is not None and trace.high is not None:
            chart.band(places, trace.low, trace.high, colour)
        if plain := trace.plain:
            marks = chart.place(np.column_stack([plain.places, plain.means]))
            chart.marks(marks, _plain_colour(traces, index), 5, hollow=True)
        chart.curve(points, colour, 1.8)
        if len(traces) > 1 or len(places) <= 4:
            step = max(1, len(places) // 5)
            chart.marks(chart.place(points[index % step :: step]), colour, 5, marker=marker)
    return chart


def draw_dots(
    title: str,
    outcome: Axis,
    labels: Sequence[str],
    traces: Sequence[Trace],
    language: str,
    small: bool,
) -> Sheet:
    width = SMALL_WIDTH if small else WIDTH
    names = [wrap(label, LABEL_SHARE * width, SMALL_SIZE) for label in labels]
    left, right = 8 + max(text_width(line, SMALL_SIZE) for lines in names for line in lines), width - 10
    heading, footing = wrap(title, width - 4), wrap(outcome.title, width - 4)
    legend = Legend(_keys(traces, "o"), width - 4)

    top = 6 + len(heading) * line_height()
    sizes = np.array([max(5 + len(lines) * line_height(SMALL_SIZE), 6 + 7 * len(traces)) for lines in names])
    rows, bottom = top + sizes.cumsum() - sizes / 2, top + sizes.sum()
    legend_top = bottom + 21 + len(footing) * line_height()
    sheet, scale = Sheet(width, legend_top + legend.height), Scale(outcome.limits, left, right)
    sheet.text(2, top / 2 - 1, heading, align="left")
    middle = min((left + right) / 2, width - 2 - max(map(figures.text_width, footing)) / 2)
    sheet.text(middle, bottom + 17 + len(footing) * line_height() / 2, footing)
    for tick in scale.ticks(language, overhang=8, percent=outcome.percent):
        sheet.lines([[(tick.place, top), (tick.place, bottom)]], GRID, 0.5)
        sheet.text(tick.label_place, bottom + 9, [tick.label], size=SMALL_SIZE, colour=MUTED)
    for row, lines in zip(rows, names, strict=True):
        sheet.text(left - 6, row, lines, size=SMALL_SIZE, align="right")
    for index, trace in enumerate(traces):
        (colour, marker), heights = _style(trace, index), rows + 6 * (index - (len(traces) - 1) / 2)
        if trace.plain:
            points = np.column_stack([scale(trace.plain.means), heights])
            sheet.marks(points, _plain_colour(traces, index), 9 if len(traces) == 1 else 6, hollow=True)
        if trace.low is not None and trace.high is not None:
            ends = scale(np.clip([trace.low, trace.high], *outcome.limits)).T
            sheet.lines([[(low, y), (high, y)] for (low, high), y in zip(ends, heights, strict=True)], colour, 1.3)
        sheet.marks(np.column_stack([scale(trace.means), heights]), colour, 6, marker=marker)
    legend.draw(sheet, 2, legend_top)
    return sheet
