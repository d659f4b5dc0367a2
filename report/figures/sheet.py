"""A figure without axes, drawn on in points from its top left corner."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from numpy.typing import ArrayLike

from .lettering import line_height, text_width
from .look import INK, MARKER_SCALES, PAPER, POINTS_PER_INCH, TEXT_SIZE
from .stencil import Stencil, StencilPatch

Align = Literal["left", "center", "right"]
SHARE_BEFORE_ANCHOR = {"left": 0.0, "center": 0.5, "right": 1.0}
MIDDLE_TO_BASELINE = 0.36


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def corners(self) -> list[tuple[float, float]]:
        return [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]


class Sheet:
    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure(figsize=(width / POINTS_PER_INCH, height / POINTS_PER_INCH))
        flip = Affine2D().translate(0, -height).scale(1 / POINTS_PER_INCH, -1 / POINTS_PER_INCH)
        self._transform = flip + self.figure.dpi_scale_trans
        self._labels = _Labels()
        self._add(self._labels, zorder=2)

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
        """Lines from `wrap`, with their middle at the height y. Text lies above everything else."""
        for index, line in enumerate(lines):
            down = (index - (len(lines) - 1) / 2) * line_height(size) + MIDDLE_TO_BASELINE * size
            place = (x + down * math.sin(math.radians(angle)), y + down * math.cos(math.radians(angle)))
            self._labels.by_look.setdefault((size, colour, align, angle), []).append((place, line))

    def lines(
        self, lines: Iterable[ArrayLike], colour: str, width: float, *, dashed: bool = False, clip: Box | None = None
    ) -> None:
        """Each line is a sequence of (x, y)."""
        path = Path.make_compound_path(*(Path(np.asarray(line, dtype=float)) for line in lines))
        patch = PathPatch(path, fill=False, edgecolor=colour, linewidth=width, linestyle="--" if dashed else "-")
        if clip:
            patch.set_clip_box(TransformedBbox(Bbox.from_extents(*clip), self._transform))
        self._add(patch, joinstyle="round")

    def fill(self, polygons: Iterable[ArrayLike], colour: str, opacity: float = 1) -> None:
        path = Path.make_compound_path(*(Path(np.asarray(polygon, dtype=float)) for polygon in polygons))
        self._add(PathPatch(path, facecolor=to_rgba(colour, opacity), linewidth=0))

    def marks(
        self,
        places: ArrayLike,
        colour: str,
        size: float,
        *,
        marker: str = "o",
        opacity: float = 1,
        hollow: bool = False,
    ) -> None:
        x, y = np.reshape(places, (-1, 2)).round(1).T
        marks = Line2D(x, y, linestyle="", marker=marker, markersize=size * MARKER_SCALES.get(marker, 1))
        face = PAPER if hollow else to_rgba(colour, opacity)
        self._add(marks, markerfacecolor=face, markeredgecolor=colour, markeredgewidth=1.1 if hollow else 0)

    def stencil(self, stencil: Stencil, box: Box, colour: str) -> None:
        patch = StencilPatch((box.left, box.top), box.right - box.left, box.bottom - box.top, color=colour, linewidth=0)
        patch.stencil = stencil
        self._add(patch)

    def _add(self, artist: Artist, zorder: int = 1, **properties: Any) -> None:
        artist.set(transform=self._transform, zorder=zorder, snap=False, **properties)
        self.figure.add_artist(artist)


class _Labels(Artist):
    """All the text of a sheet. A matplotlib Text lays itself out, which costs more than everything else together."""

    def __init__(self) -> None:
        super().__init__()
        self.by_look: dict[tuple[float, str, Align, float], list[tuple[tuple[float, float], str]]] = {}

    def draw(self, renderer: RendererBase) -> None:
        context, height = renderer.new_gc(), renderer.get_canvas_width_height()[1]
        for (size, colour, align, angle), labels in self.by_look.items():
            context.set_foreground(colour)
            # The SVG renderer reads the anchor from this, so that text in another font stays aligned.
            anchor = Text(size=size, horizontalalignment=align, rotation_mode="anchor", transform=self.get_transform())
            for place, text in labels:
                anchor.set_position(place)
                back = text_width(text, size) * SHARE_BEFORE_ANCHOR[align]
                start = (
                    place[0] - back * math.cos(math.radians(angle)),
                    place[1] + back * math.sin(math.radians(angle)),
                )
                x, y = self.get_transform().transform(start)
                renderer.draw_text(context, x, height - y, text, anchor.get_fontproperties(), angle, mtext=anchor)
