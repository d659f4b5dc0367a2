"""A sheet as pixels in the light colours, painted by matplotlib's Agg renderer. Call it within `style()`."""

import math
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from .markers import outline
from .shapes import DASH_PATTERN, HOLLOW_EDGE_WIDTH, Box, Fill, Label, Lines, Marks, Picture, Points, Shape, TextStyle
from .sheet import Sheet
from .text_layout import text_width
from .theme import PAPER, POINTS_PER_INCH

SHARE_BEFORE_ANCHOR = {"left": 0.0, "center": 0.5, "right": 1.0}


def sheet_to_image(sheet: Sheet, pixels_per_point: float) -> Image.Image:
    painter = _Painter(sheet, pixels_per_point)
    for shape in sheet.shapes:
        painter.paint(shape)
    for text_style, labels in sheet.labels.items():
        for label in labels:
            painter.write(label, text_style)
    return Image.fromarray(np.asarray(painter.renderer.buffer_rgba()))


class _Painter:
    def __init__(self, sheet: Sheet, scale: float) -> None:
        self.scale = scale
        width, height = round(sheet.width * scale), round(sheet.height * scale)
        self.renderer: Any = RendererAgg(width, height, scale * POINTS_PER_INCH)  # type: ignore[no-untyped-call]
        # Agg counts from the bottom for everything but text.
        self.to_pixels = Affine2D().scale(scale, -scale).translate(0, height)

    def paint(self, shape: Shape) -> None:
        match shape:
            case Lines():
                pen = self._pen(shape.colour, shape.width, shape.clip)
                if shape.dashed:
                    pen.set_dashes(0, [length * shape.width for length in DASH_PATTERN])
                self.renderer.draw_path(pen, _path(shape.lines), self.to_pixels)
            case Fill():
                pen, face = self._pen(shape.colour, 0, shape.clip), to_rgba(shape.colour, shape.opacity)
                self.renderer.draw_path(pen, _path(shape.polygons), self.to_pixels, face)
            case Marks():
                self._paint_marks(shape)
            case Picture():
                self._paint_picture(shape)

    def write(self, label: Label, text_style: TextStyle) -> None:
        back = text_width(label.text, text_style.size) * SHARE_BEFORE_ANCHOR[text_style.align]
        turn = math.radians(text_style.angle)
        x, y = (label.x - back * math.cos(turn)) * self.scale, (label.y + back * math.sin(turn)) * self.scale
        font = FontProperties(size=text_style.size)
        self.renderer.draw_text(self._pen(text_style.colour, 0), x, y, label.text, font, text_style.angle)

    def _paint_marks(self, marks: Marks) -> None:
        pen = self._pen(marks.colour, HOLLOW_EDGE_WIDTH if marks.hollow else 0)
        face = to_rgba(PAPER) if marks.hollow else to_rgba(marks.colour, marks.opacity)
        corners = outline(marks.marker) * marks.size
        symbol, sized = Path(np.vstack([corners, corners[:1]]), closed=True), Affine2D().scale(self.scale, -self.scale)
        self.renderer.draw_markers(pen, symbol, sized, Path(marks.places), self.to_pixels, face)

    def _paint_picture(self, picture: Picture) -> None:
        box = self._in_pixels(picture.box)
        opacities = picture.stencil.opacities(round(box.width), round(box.height))
        pixels = np.empty((*opacities.shape, 4), np.uint8)
        pixels[:] = np.multiply(to_rgba(picture.colour), 255)
        pixels[::-1, :, 3] = opacities
        self.renderer.draw_image(self.renderer.new_gc(), box.xmin, box.ymin, pixels)

    def _pen(self, colour: str, width: float, clip: Box | None = None) -> GraphicsContextBase:
        pen: GraphicsContextBase = self.renderer.new_gc()
        pen.set_foreground(colour)
        pen.set_linewidth(width)
        pen.set_snap(False)
        if clip:
            pen.set_clip_rectangle(self._in_pixels(clip))
        return pen

    def _in_pixels(self, box: Box) -> Bbox:
        return Bbox.from_extents(box.left, box.bottom, box.right, box.top).transformed(self.to_pixels)


def _path(lines: list[Points]) -> Path:
    return Path.make_compound_path(*map(Path, lines))
