"""What a sheet holds. Places are in points from its top left corner."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .stencil import Stencil
from .ticks import Tick

Points = NDArray[np.float64]
Align = Literal["left", "center", "right"]
DASH_PATTERN = (3.7, 1.6)
"""A dash and a gap, in line widths."""
HOLLOW_EDGE_WIDTH = 1.1


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def corners(self) -> list[tuple[float, float]]:
        return [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]


class Lines(NamedTuple):
    lines: list[Points]
    colour: str
    width: float
    dashed: bool
    clip: Box | None


class Fill(NamedTuple):
    polygons: list[Points]
    colour: str
    opacity: float
    clip: Box | None


class Marks(NamedTuple):
    places: Points
    colour: str
    size: float
    marker: str
    opacity: float
    hollow: bool


class Picture(NamedTuple):
    stencil: Stencil
    box: Box
    colour: str


Shape = Lines | Fill | Marks | Picture


class TextStyle(NamedTuple):
    size: float
    colour: str
    align: Align
    angle: float
    """In degrees, anticlockwise."""


class Label(NamedTuple):
    """One line of text, anchored on its baseline."""

    x: float
    y: float
    text: str


class Band(NamedTuple):
    """A row or a column of a grid of panels, and where it starts and ends on the sheet."""

    name: str
    start: float
    end: float
    ticks: Sequence[Tick] = ()


class Panels(NamedTuple):
    """A page keeps the rows' names in view while such a grid scrolls, and shows a panel large when it is tapped."""

    columns: Sequence[Band]
    rows: Sequence[Band]
