"""Draw a pair plot. All its panels share one picture for each colour, which is painted once for both languages."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kaiki import figures
from kaiki.figures import (
    GRID,
    MUTED,
    PALETTE,
    Band,
    Box,
    Key,
    Legend,
    Panels,
    Scale,
    Sheet,
    Stencil,
    line_height,
    text_width,
    wrap,
)

from ..numerics.arrays import Floats
from ..plotting.bins import Bins
from ..plotting.ranges import Limits, padded
from .pairs import Pairs

GUTTER, PADDING, EDGE, GAP = 4, 3, 2, 3
MIN_PITCH, SMALL_GRID, SMALL_GRID_WIDTH = 60, 6, 292
MAX_PIXELS, MAX_BYTES = 2100, 230_000
# About what a mark weighs at one pixel per point. The weight grows with the square of the pixels.
BYTES_PER_MARK = 0.37
MEAN_SIZE = 5
MIN_PIXELS_PER_POINT, MAX_PIXELS_PER_POINT, DENSITY_PIXELS_PER_POINT = 1, 4, 2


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

    def limits(self, bins: Bins) -> Limits:
        """The values at the two edges of a panel."""
        return padded(*bins.limits, PADDING / self.inner)

    def place(self, column: int, row: int, across: Floats, up: Floats) -> Floats:
        return np.column_stack([self.start(column) + across * self.inner, self.start(row) + (1 - up) * self.inner])


def draw_pairs(
    pairs: Pairs, names: Sequence[str], full_names: Sequence[str], hue: str, levels: Sequence[str], language: str
) -> Sheet:
    """`names` stand beside the panels, and `full_names` beside one that is shown large."""
    grid = Grid(len(names))
    panel = grid.pitch - GUTTER
    # A large grid is shown smaller, so its text is set larger, and its names are repeated at the top.
    is_large = grid.size > SMALL_GRID
    name_size, tick_size = (10, 8.5) if is_large else (9, 8)
    titles = [wrap(name, panel, name_size) for name in names]
    title_depth = max(map(len, titles)) * line_height(name_size)
    upright = [
        Scale(grid.limits(bins), row * grid.pitch + panel, row * grid.pitch).ticks(
            language, upright=True, size=tick_size, overhang=1, whole=bins.whole
        )
        for row, bins in enumerate(pairs.bins)
    ]
    left = EDGE + title_depth + 2 * GAP + max(text_width(tick.label, tick_size) for ticks in upright for tick in ticks)
    keys = [Key(level, *figures.group_style(index)) for index, level in enumerate(levels)]
    legend = Legend([Key(hue, MUTED, ""), *keys] if keys else [], grid.side, name_size)
    top = EDGE + (legend.height + GAP if keys else 0) + (title_depth + GAP if is_large else 0)
    bottom = top + grid.side
    titles_top = bottom + GAP + line_height(tick_size) + 1
    sheet = Sheet(left + grid.side + EDGE, titles_top + title_depth + EDGE)
    legend.draw(sheet, left, EDGE)

    corners = itertools.product(left + grid.pitch * np.arange(grid.size), top + grid.pitch * np.arange(grid.size))
    frames = [Box(x, y, x + panel, y + panel).corners for x, y in corners]
    sheet.lines([[*frame, frame[0]] for frame in frames], GRID, 0.7)
    tick_marks, columns, rows = [], [], []
    for index, (title, bins) in enumerate(zip(titles, pairs.bins, strict=True)):
        middle, depth = index * grid.pitch + panel / 2, len(title) * line_height(name_size)
        sheet.text(left + middle, titles_top + depth / 2, title, size=name_size)
        if is_large:
            sheet.text(left + middle, top - GAP - depth / 2, title, size=name_size)
        sheet.text(EDGE + title_depth - depth / 2, top + middle, title, size=name_size, angle=90)
        for tick in upright[index]:
            sheet.text(left - GAP, top + tick.label_place, [tick.label], size=tick_size, colour=MUTED, align="right")
            tick_marks.append([(left - 2, top + tick.place), (left, top + tick.place)])
        across = Scale(grid.limits(bins), left + middle - panel / 2, left + middle + panel / 2)
        ticks = across.ticks(language, size=tick_size, overhang=-1, whole=bins.whole)
        for tick in ticks:
            sheet.text(tick.label_place, bottom + GAP + 5, [tick.label], size=tick_size, colour=MUTED)
            tick_marks.append([(tick.place, bottom), (tick.place, bottom + 2)])
        columns.append(Band(full_names[index], across.start, across.end, ticks))
        row_ticks = [
            tick._replace(place=top + tick.place, label_place=top + tick.label_place) for tick in upright[index]
        ]
        rows.append(Band(full_names[index], top + middle - panel / 2, top + middle + panel / 2, row_ticks))
    sheet.panels = Panels(columns, rows)
    sheet.lines(tick_marks, MUTED, 0.5)
    _draw_histograms(sheet, pairs, grid, (left, top))
    for colour, picture in _pictures(pairs):
        sheet.stencil(picture, Box(left, top, left + grid.side, bottom), colour)
    if pairs.people:
        for group in pairs.groups.tolist():
            colour, marker = figures.group_style(group)
            sheet.marks(_places(pairs, grid, group) + np.array([left, top]), colour, MEAN_SIZE, marker=marker)
    return sheet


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
def _pictures(pairs: Pairs) -> list[tuple[str, Stencil]]:
    """Each with its colour. Points are painted as finely as the weight of the page allows."""
    grid, has_points = Grid(len(pairs.bins)), len(pairs.groups) > 0
    pictures = [(MUTED if has_points else PALETTE[0], _density(pairs, grid, faint=has_points))] if pairs.counts else []
    budget = MAX_BYTES - sum(len(picture.data_url) for _, picture in pictures)
    # A good first guess saves painting and compressing the picture twice.
    marks = max(len(pairs.groups), 1) * grid.size * (grid.size - 1)
    fineness = np.clip((max(budget, 0) / (BYTES_PER_MARK * marks)) ** 0.5, MIN_PIXELS_PER_POINT, MAX_PIXELS_PER_POINT)
    pixels = int(min(MAX_PIXELS, fineness * grid.side))
    while has_points and not pairs.people:
        layers = _points(pairs, grid, pixels)
        weight = sum(len(picture.data_url) for _, picture in layers)
        if weight <= budget or pixels <= MIN_PIXELS_PER_POINT * grid.side:
            return pictures + layers
        pixels = int(max(0.95 * pixels * budget / weight, MIN_PIXELS_PER_POINT * grid.side))
    return pictures


def _points(pairs: Pairs, grid: Grid, pixels: int) -> list[tuple[str, Stencil]]:
    rows, group_count, scale = len(pairs.groups), len(pairs.histograms[0]), pixels / grid.side
    # Shapes need more room than dots to be told apart.
    size = float(np.clip(0.75 * grid.inner / rows**0.5, 1.7 if group_count == 1 else 2.6, 3.8))
    opacity = 0.8 if rows < 50 or pairs.counts else 0.66 if rows < 300 else 0.53
    layers: dict[str, NDArray[np.uint8]] = {}
    for group in range(group_count):
        colour, marker = figures.group_style(group)
        steps = layers.setdefault(colour, np.zeros((pixels, pixels), np.uint8))
        figures.stamp(steps, _places(pairs, grid, group) * scale, marker, size * scale, opacity)
    return [(colour, Stencil(steps)) for colour, steps in layers.items()]


def _places(pairs: Pairs, grid: Grid, group: int) -> Floats:
    """Where the group's points are, in every panel off the diagonal."""
    points, panels = pairs.points[:, pairs.groups == group], itertools.permutations(range(grid.size), 2)
    places: Floats = np.concatenate([grid.place(i, j, points[i], points[j]) for i, j in panels])
    return np.compress(~np.isnan(places).any(axis=1), places, axis=0)


def _density(pairs: Pairs, grid: Grid, *, faint: bool) -> Stencil:
    scale = DENSITY_PIXELS_PER_POINT
    steps, inner = np.zeros((grid.side * scale,) * 2, np.uint8), grid.inner * scale
    for (i, j), counts in pairs.counts.items():
        panel = figures.density_steps(counts)[np.ix_(*(np.arange(inner) * count // inner for count in counts.shape))]
        first, second = (slice(grid.start(index) * scale, grid.start(index) * scale + inner) for index in (i, j))
        steps[first, second], steps[second, first] = panel[::-1], panel.T[::-1]
    return Stencil(steps // 2 if faint else steps, blocky=True)
