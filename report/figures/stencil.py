"""Pixels in one colour. A page uses them as a mask over a themed rectangle, so they follow dark mode too."""

import base64
import functools
import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Rectangle
from numpy.typing import NDArray
from PIL import Image

from .look import MARKER_SCALES

STEPS = 15
"""Opacity has this many steps above none: four bits a pixel."""
FAINTEST = 0.25
SUPERSAMPLING = 4


@dataclass(frozen=True, eq=False)
class Stencil:
    steps: NDArray[np.uint8]
    """The opacity of each pixel, from 0 to STEPS. The first row is the top."""
    blocky: bool = False
    """Its pixels are cells, which must stay square when enlarged."""

    @functools.cached_property
    def address(self) -> str:
        picture, saved = Image.fromarray(self.steps), io.BytesIO()
        picture.putpalette(b"\xff" * 3 * (STEPS + 1))
        picture.save(saved, "PNG", bits=4, transparency=bytes(range(0, 256, 255 // STEPS)))
        return f"data:image/png;base64,{base64.b64encode(saved.getvalue()).decode()}"


class StencilPatch(Rectangle):
    """A plain rectangle in SVG, until the export gives it its mask."""

    stencil: Stencil

    def draw(self, renderer: RendererBase) -> None:
        if not isinstance(renderer, RendererAgg):
            super().draw(renderer)
            return
        box = self.get_window_extent()
        size = (round(abs(box.width)), round(abs(box.height)))
        resampling = Image.Resampling.NEAREST if self.stencil.blocky else Image.Resampling.BOX
        pixels = np.empty((size[1], size[0], 4), np.uint8)
        pixels[:] = np.multiply(self.get_facecolor(), 255)
        pixels[::-1, :, 3] = np.asarray(Image.fromarray(self.stencil.steps * (255 // STEPS)).resize(size, resampling))
        renderer.draw_image(renderer.new_gc(), box.xmin, box.ymin, pixels)


def shades(counts: NDArray[Any]) -> NDArray[np.uint8]:
    """Steps of opacity for counts. A single row stays visible beside a cell of thousands."""
    share = np.sqrt(np.maximum(counts - 1.0, 0) / max(counts.max() - 1, 4))
    return np.where(counts > 0, np.rint(STEPS * (FAINTEST + (1 - FAINTEST) * share)), 0).astype(np.uint8)


def stamp(steps: NDArray[np.uint8], places: NDArray[Any], marker: str, size: float, opacity: float) -> None:
    """Paint a marker `size` pixels wide at each (x, y). All must lie well inside the picture."""
    pixels, width = steps.reshape(-1), steps.shape[1]
    x, y = places.astype(np.intp).T
    centres, repeats = np.unique(y * width + x, return_counts=True)
    combined = (1 - (1 - opacity) ** repeats).astype(np.float32)
    for row, column, cover in _footprint(marker, size * MARKER_SCALES.get(marker, 1)):
        covered = centres + row * width + column
        before = pixels[covered]
        pixels[covered] = before + (STEPS - before) * (combined * cover) + 0.5


@functools.cache
def _footprint(marker: str, size: float) -> list[tuple[int, int, float]]:
    """Each pixel that a marker touches, and how much of it is covered: half or all, which compresses well."""
    shape, reach = MarkerStyle(marker), int(size * 0.75) + 1
    side = 2 * reach + 1
    offsets = ((np.arange(side * SUPERSAMPLING) + 0.5) / SUPERSAMPLING - side / 2) / size
    samples = np.stack(np.meshgrid(offsets, -offsets), axis=-1).reshape(-1, 2)
    inside = shape.get_path().transformed(shape.get_transform()).contains_points(samples)
    cover = np.rint(2 * inside.reshape(side, SUPERSAMPLING, side, SUPERSAMPLING).mean(axis=(1, 3))) / 2
    return [(row - reach, column - reach, float(cover[row, column])) for row, column in np.argwhere(cover).tolist()]
