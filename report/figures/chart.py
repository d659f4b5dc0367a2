"""A sheet with two numeric axes and a legend."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .legend import Key, Legend
from .shapes import Box
from .sheet import Sheet
from .text_layout import line_height, text_width, wrap
from .theme import GRID, MUTED, SMALL_SIZE, SMALL_WIDTH, WIDTH
from .ticks import Scale, Tick

EDGE, GAP, RIGHT_MARGIN = 2, 5, 10
PLOT_HEIGHT, SMALL_PLOT_HEIGHT, SQUARE_SIDE = 175, 105, 250


class Axis(NamedTuple):
    title: str
    limits: tuple[float, float]
    percent: bool = False
    """Its values are shares, written as 0% to 100%."""
    ticks: Sequence[tuple[float, str]] = ()
    """Values with their labels, in place of round numbers."""


class Chart(Sheet):
    """The title of the vertical axis stands above it, where it reads well in Japanese and has room to be long."""

    def __init__(
        self,
        x: Axis,
        y: Axis,
        language: str,
        *,
        keys: Sequence[Key] = (),
        square: bool = False,
        small: bool = False,
        low: bool = False,
    ) -> None:
        """A `small` chart fits beside a finding, and a `low` one has its height at the full width."""
        width: float = SMALL_WIDTH if small else WIDTH
        height = SMALL_PLOT_HEIGHT if small or low else SQUARE_SIDE if square else PLOT_HEIGHT
        y_title = wrap(y.title, width - 2 * EDGE)
        top = EDGE + len(y_title) * line_height() + GAP + 2
        self.y = Scale(y.limits, top + height, top)
        y_ticks = _ticks(y, self.y, language, upright=True, overhang=GAP)
        left = EDGE + max((text_width(tick.label, SMALL_SIZE) for tick in y_ticks), default=0) + GAP
        width = max(width, left + height + RIGHT_MARGIN)
        # A square plot is narrower than the sheet, and stands in its middle.
        indent = max(min((width - height) / 2, width - RIGHT_MARGIN - height) - left, 0) if square else 0
        left += indent
        self.box = box = Box(left, top, left + height if square else width - RIGHT_MARGIN, top + height)
        self.x = Scale(x.limits, box.left, box.right)
        x_ticks = _ticks(x, self.x, language, upright=False, overhang=RIGHT_MARGIN - EDGE)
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

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, opacity: float = 0.16) -> None:
        """The area between two curves of the data, cut off at the edges of the plot."""
        lower, upper = (self.place(np.column_stack([x, ends])) for ends in (low, high))
        self.fill([np.vstack([lower, upper[::-1]])], colour, opacity, clip=self.box)


def _ticks(axis: Axis, scale: Scale, language: str, *, upright: bool, overhang: float) -> list[Tick]:
    if axis.ticks:
        return scale.chosen_ticks(axis.ticks, upright=upright, overhang=overhang)
    return scale.ticks(language, upright=upright, overhang=overhang, percent=axis.percent)
