"""Draw a pair plot. All its panels share one picture for each colour, which is painted once for both languages."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from kaiki import figures
from kaiki.figures import GRID, MUTED, PALETTE, Box, Key, Legend, Scale, Sheet, Stencil, line_height, text_width, wrap

from ..models.arrays import Floats, Integers
from ..models.pairs import Pairs

GUTTER, PADDING, EDGE, GAP = 4, 3, 2, 3
MIN_PITCH, SMALL_GRID_WIDTH = 60, 292
PICTURE_PIXELS, MAX_PIXELS_PER_POINT, DENSITY_PIXELS_PER_POINT = 2100, 4.5, 2


@dataclass(frozen=True)
class Grid:
    """Where the panels are, in points from the corner of the first. It does not depend on any label."""

    size: int

    @property
    def pitch(self) -> int:
        return max(MIN_PITCH, SMALL_GRID_WIDTH // self.size)

    @property
    def side(self) -> int:
        return self.size * self.pitch - GUTTER

    @property
    def inner(self) -> int:
        return self.pitch - GUTTER - 2 * PADDING

    def start(self, index: int) -> int:
        return index * self.pitch + PADDING

    def place(self, column: int, row: int, across: Floats, up: Floats) -> Floats:
        return np.column_stack([self.start(column) + across * self.inner, self.start(row) + (1 - up) * self.inner])


def draw_pairs(pairs: Pairs, names: Sequence[str], hue: str, levels: Sequence[str], language: str) -> Figure:
    grid = Grid(len(names))
    panel = grid.pitch - GUTTER
    # A large grid is shown smaller, so its text is set larger.
    name_size, tick_size = (9, 8) if grid.size <= 6 else (10, 8.5)
    titles = [wrap(name, panel, name_size) for name in names]
    title_depth = max(map(len, titles)) * line_height(name_size)
    upright = [
        Scale(bins.limits, grid.start(row) + grid.inner, grid.start(row)).ticks(
            language, upright=True, size=tick_size, overhang=PADDING, whole=bins.whole
        )
        for row, bins in enumerate(pairs.bins)
    ]
    left = EDGE + title_depth + 2 * GAP + max(text_width(tick.label, tick_size) for ticks in upright for tick in ticks)
    keys = [Key(level, *figures.group_look(index)) for index, level in enumerate(levels)]
    legend = Legend([Key(hue, MUTED, ""), *keys] if keys else [], grid.side, name_size)
    top = EDGE + (legend.height + GAP if keys else 0)
    bottom = top + grid.side
    titles_top = bottom + GAP + line_height(tick_size) + 1
    sheet = Sheet(left + grid.side + EDGE, titles_top + title_depth + EDGE)
    legend.draw(sheet, left, EDGE)

    corners = itertools.product(left + grid.pitch * np.arange(grid.size), top + grid.pitch * np.arange(grid.size))
    frames = [Box(x, y, x + panel, y + panel).corners for x, y in corners]
    sheet.lines([[*frame, frame[0]] for frame in frames], GRID, 0.7)
    tick_marks = []
    for index, (title, bins) in enumerate(zip(titles, pairs.bins, strict=True)):
        middle, depth = index * grid.pitch + panel / 2, len(title) * line_height(name_size)
        sheet.text(left + middle, titles_top + depth / 2, title, size=name_size)
        sheet.text(EDGE + title_depth - depth / 2, top + middle, title, size=name_size, angle=90)
        for tick in upright[index]:
            sheet.text(left - GAP, top + tick.label_place, [tick.label], size=tick_size, colour=MUTED, align="right")
            tick_marks.append([(left - 2, top + tick.place), (left, top + tick.place)])
        across = Scale(bins.limits, left + grid.start(index), left + grid.start(index) + grid.inner)
        for tick in across.ticks(language, size=tick_size, overhang=PADDING - 1, whole=bins.whole):
            sheet.text(tick.label_place, bottom + GAP + 5, [tick.label], size=tick_size, colour=MUTED)
            tick_marks.append([(tick.place, bottom), (tick.place, bottom + 2)])
    sheet.lines(tick_marks, MUTED, 0.5)
    _draw_histograms(sheet, pairs, grid, (left, top))
    for colour, picture in _pictures(pairs).items():
        sheet.stencil(picture, Box(left, top, left + grid.side, bottom), colour)
    return sheet.figure


def _draw_histograms(sheet: Sheet, pairs: Pairs, grid: Grid, corner: tuple[float, float]) -> None:
    histograms = pairs.histograms
    if len(histograms[0]) > len(PALETTE):
        histograms = [counts.sum(axis=0, keepdims=True) for counts in histograms]
    for group in range(len(histograms[0])):
        outlines = []
        for index, counts in enumerate(histograms):
            edges = np.linspace(0, 1, counts.shape[1] + 1).repeat(2)
            heights = np.pad(counts[group].repeat(2), 1) / counts.max()
            outlines.append((grid.place(index, index, edges, heights) + corner).round(1))
        colour = PALETTE[group] if histograms is pairs.histograms else MUTED
        sheet.fill(outlines, colour, 0.45 if len(histograms[0]) == 1 else 0.25)
        sheet.lines(outlines, colour, 0.6)


@functools.lru_cache(maxsize=2)
def _pictures(pairs: Pairs) -> dict[str, Stencil]:
    grid, group_count = Grid(len(pairs.bins)), len(pairs.histograms[0])
    if pairs.points is None and group_count == 1:
        return {PALETTE[0]: _density(pairs, grid)}
    places, groups, opacity = (np.concatenate(parts) for parts in zip(*_marks(pairs, grid), strict=True))
    if pairs.points is None:
        size = min(grid.inner / max(bins.count for bins in pairs.bins), 1.3 * PADDING)
    else:
        size = float(np.clip(0.75 * grid.inner / pairs.points.shape[1] ** 0.5, 1.7 if group_count == 1 else 2.8, 3.8))
    pixels = int(min(PICTURE_PIXELS, MAX_PIXELS_PER_POINT * grid.side))
    scale, layers = pixels / grid.side, {}
    for group in range(group_count):
        (colour, marker), members = figures.group_look(group), groups == group
        if colour not in layers:
            layers[colour] = np.zeros((pixels, pixels), np.uint8)
        figures.stamp(layers[colour], places[members] * scale, opacity[members], marker, size * scale)
    return {colour: Stencil(steps) for colour, steps in layers.items()}


def _marks(pairs: Pairs, grid: Grid) -> Iterator[tuple[Floats, Integers, Floats]]:
    """For each panel, the place, group and opacity of its marks: rows when they are few, cells when not."""
    for i, j in itertools.combinations(range(grid.size), 2):
        if pairs.points is not None and pairs.groups is not None:
            both = ~np.isnan(pairs.points[i] + pairs.points[j])
            (first, second), groups = pairs.points[[i, j]][:, both], pairs.groups[both]
            opacity = np.full(len(groups), 0.8 if len(both) < 50 else 0.66 if len(both) < 300 else 0.53)
        else:
            counts = pairs.counts[i, j]
            total = counts.sum(axis=0)
            cells = np.nonzero(total)
            first, second = ((index + 0.5) / count for index, count in zip(cells, total.shape, strict=True))
            # Shares, because by counts a small group would appear nowhere.
            groups = (counts / np.maximum(counts.sum(axis=(1, 2), keepdims=True), 1)).argmax(axis=0)[cells]
            opacity = figures.shades(total)[cells] / Stencil.OPAQUE
        yield grid.place(i, j, first, second), groups, opacity
        yield grid.place(j, i, second, first), groups, opacity


def _density(pairs: Pairs, grid: Grid) -> Stencil:
    scale = DENSITY_PIXELS_PER_POINT
    steps, inner = np.zeros((grid.side * scale,) * 2, np.uint8), grid.inner * scale
    for (i, j), counts in pairs.counts.items():
        panel = figures.shades(counts[0])[np.ix_(*(np.arange(inner) * count // inner for count in counts[0].shape))]
        first, second = (slice(grid.start(index) * scale, grid.start(index) * scale + inner) for index in (i, j))
        steps[first, second], steps[second, first] = panel[::-1], panel.T[::-1]
    return Stencil(steps, blocky=True)
