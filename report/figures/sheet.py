"""A figure without axes, drawn on in points from its top left corner."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .markers import CIRCLE
from .shapes import Align, Box, Fill, Label, Lines, Marks, Panels, Picture, Points, Shape, TextStyle
from .stencil import Stencil
from .text_layout import line_height
from .theme import INK, TEXT_SIZE

MIDDLE_TO_BASELINE = 0.36


class Sheet:
    """Records what is drawn. Shapes lie on one another in the order of the calls, and text lies above them all."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = round(float(width), 2), round(float(height), 2)
        self.shapes: list[Shape] = []
        self.labels: dict[TextStyle, list[Label]] = {}
        self.panels: Panels | None = None

    def text(
        self,
        x: float,
        y: float,
        lines: Sequence[str],
        *,
        size: float = TEXT_SIZE,
        colour: str = INK,
        align: Align = "center",
        angle: float = 0,
    ) -> None:
        """Lines from `wrap`, with their middle at the height y."""
        labels = self.labels.setdefault(TextStyle(size, colour, align, angle), [])
        sine, cosine = math.sin(math.radians(angle)), math.cos(math.radians(angle))
        for index, line in enumerate(lines):
            down = (index - (len(lines) - 1) / 2) * line_height(size) + MIDDLE_TO_BASELINE * size
            labels.append(Label(x + down * sine, y + down * cosine, line))

    def lines(
        self, lines: Iterable[ArrayLike], colour: str, width: float, *, dashed: bool = False, clip: Box | None = None
    ) -> None:
        """Each line is a sequence of (x, y). A point that is not finite leaves a gap."""
        self.shapes.append(Lines(list(_finite_runs(lines)), colour, width, dashed, clip))

    def fill(self, polygons: Iterable[ArrayLike], colour: str, opacity: float = 1, *, clip: Box | None = None) -> None:
        self.shapes.append(Fill(list(_finite_runs(polygons)), colour, opacity, clip))

    def marks(
        self,
        places: ArrayLike,
        colour: str,
        size: float,
        *,
        marker: str = CIRCLE,
        opacity: float = 1,
        hollow: bool = False,
    ) -> None:
        """A marker at each (x, y). They are kept from left to right, so a page never shows the order of the rows."""
        points = _points(places).round(1)
        points = points[np.isfinite(points).all(axis=1)]
        points = points[np.lexsort((points[:, 1], points[:, 0]))]
        self.shapes.append(Marks(points, colour, size, marker, opacity, hollow))

    def stencil(self, stencil: Stencil, box: Box, colour: str) -> None:
        self.shapes.append(Picture(stencil, box, colour))


def _points(places: ArrayLike) -> Points:
    return np.asarray(places, dtype=float).reshape(-1, 2)


def _finite_runs(lines: Iterable[ArrayLike]) -> Iterator[Points]:
    for points in map(_points, lines):
        is_finite = np.isfinite(points)
        gaps = [] if is_finite.all() else np.flatnonzero(~is_finite.all(axis=1)).tolist()
        for before, after in zip([-1, *gaps], [*gaps, len(points)], strict=True):
            if len(run := points[before + 1 : after]) > 1:
                yield run
