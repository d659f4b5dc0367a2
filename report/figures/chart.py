"""A sheet with two numeric axes and a legend."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .legend import Key, Legend
from .lettering import line_height, text_width, wrap
from .look import GRID, MUTED, SMALL_SIZE, WIDTH
from .sheet import Box, Sheet
from .ticks import Scale

EDGE, GAP, RIGHT_MARGIN = 2, 5, 10
PLOT_HEIGHT = 175
SQUARE_SIDE = 250


class Axis(NamedTuple):
    title: str
    limits: tuple[float, float]


class Chart(Sheet):
    """The title of the vertical axis stands above it, where it reads well in Japanese and has room to be long."""

    def __init__(self, x: Axis, y: Axis, language: str, *, keys: Sequence[Key] = (), square: bool = False) -> None:
        y_title = wrap(y.title, WIDTH - 2 * EDGE)
        top = EDGE + len(y_title) * line_height() + GAP + 2
        height = SQUARE_SIDE if square else PLOT_HEIGHT
        self.y = Scale(y.limits, top + height, top)
        y_ticks = self.y.ticks(language, upright=True, overhang=GAP)
        left = EDGE + max(text_width(tick.label, SMALL_SIZE) for tick in y_ticks) + GAP
        width = max(WIDTH, left + height + RIGHT_MARGIN)
        # A square plot is narrower than the sheet, and stands in its middle.
        indent = min((width - height) / 2 - left, width - RIGHT_MARGIN - height - left) if square else 0
        left += (indent := max(indent, 0))
        self.box = box = Box(left, top, left + height if square else width - RIGHT_MARGIN, top + height)
        self.x = Scale(x.limits, box.left, box.right)
        x_ticks = self.x.ticks(language, overhang=RIGHT_MARGIN - EDGE)
        x_title, legend = wrap(x.title, box.right - box.left), Legend(keys, width - left - EDGE)
        title_top = box.bottom + GAP + line_height(SMALL_SIZE) + 2
        legend_top = title_top + len(x_title) * line_height() + GAP
        super().__init__(width, legend_top + legend.height)

        if text_width(y.title) + indent > width - 2 * EDGE:
            indent = 0
        self.text(EDGE + indent, EDGE + len(y_title) * line_height() / 2, y_title, align="left")
        self.text((box.left + box.right) / 2, title_top + len(x_title) * line_height() / 2, x_title)
        for tick in x_ticks:
            self.text(tick.label_place, box.bottom + GAP + 4, [tick.label], size=SMALL_SIZE, colour=MUTED)
        for tick in y_ticks:
            self.text(box.left - GAP, tick.label_place, [tick.label], size=SMALL_SIZE, colour=MUTED, align="right")
        upright = [[(tick.place, box.top), (tick.place, box.bottom)] for tick in x_ticks]
        self.lines(upright + [[(box.left, tick.place), (box.right, tick.place)] for tick in y_ticks], GRID, 0.5)
        self.lines([[(box.left, box.top), (box.left, box.bottom), (box.right, box.bottom)]], MUTED, 0.6)
        legend.draw(self, left, legend_top)

    def place(self, points: ArrayLike) -> NDArray[Any]:
        """Where each (x, y) of the data is on the sheet."""
        x, y = np.reshape(points, (-1, 2)).T
        return np.column_stack([self.x(x), self.y(y)])

    def curve(self, points: ArrayLike, colour: str, width: float = 1, *, dashed: bool = False) -> None:
        """A line through points of the data, cut off at the edges of the plot."""
        self.lines([self.place(points)], colour, width, dashed=dashed, clip=self.box)
