"""Pixels in one colour. A page uses them as a mask over a themed rectangle, so they follow dark mode too."""

import base64
import functools
import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from propcache import cached_property

from .markers import outline

STEPS = 15
"""Opacity has this many steps above none: four bits a pixel."""
FAINTEST = 0.25
SUPERSAMPLING = 16


@dataclass(frozen=True, eq=False)
class Stencil:
    steps: NDArray[np.uint8]
    """The opacity of each pixel, from 0 to STEPS. The first row is the top."""
    blocky: bool = False
    """Its pixels are cells, which must stay square when enlarged."""

    @cached_property
    def data_url(self) -> str:
        picture, saved = Image.fromarray(self.steps), io.BytesIO()
        picture.putpalette(b"\xff" * 3 * (STEPS + 1))
        picture.save(saved, "PNG", bits=4, transparency=bytes(range(0, 256, 255 // STEPS)))
        return f"data:image/png;base64,{base64.b64encode(saved.getvalue()).decode()}"

    def opacities(self, width: int, height: int) -> NDArray[np.uint8]:
        """The picture at another size, from 0 to 255."""
        resampling = Image.Resampling.NEAREST if self.blocky else Image.Resampling.BOX
        return np.asarray(Image.fromarray(self.steps * (255 // STEPS)).resize((width, height), resampling))


def density_steps(counts: NDArray[Any]) -> NDArray[np.uint8]:
    """Steps of opacity for counts. A single row stays visible beside a cell of thousands."""
    share = np.sqrt(np.maximum(counts - 1.0, 0) / max(counts.max() - 1, 4))
    return np.where(counts > 0, np.rint(STEPS * (FAINTEST + (1 - FAINTEST) * share)), 0).astype(np.uint8)


def stamp(steps: NDArray[np.uint8], places: NDArray[Any], marker: str, size: float, opacity: float) -> None:
    """Paint a marker `size` pixels wide at each (x, y). All must lie well inside the picture."""
    pixels, width = steps.reshape(-1), steps.shape[1]
    x, y = places.astype(np.intp).T
    centres, repeats = np.unique(y * width + x, return_counts=True)
    combined = (1 - (1 - opacity) ** repeats).astype(np.float32)
    for row, column, cover in _footprint(marker, size):
        covered = centres + row * width + column
        before = pixels[covered]
        pixels[covered] = before + (STEPS - before) * (combined * cover) + 0.5


@functools.cache
def _footprint(marker: str, size: float) -> list[tuple[int, int, float]]:
    """Each pixel that a marker touches, and how much of it is covered: half or all, which compresses well."""
    reach = int(size * 0.75) + 1
    side = 2 * reach + 1
    enlarged = Image.new("L", (side * SUPERSAMPLING,) * 2)
    corners = (outline(marker) * size + side / 2) * SUPERSAMPLING - 0.5
    ImageDraw.Draw(enlarged).polygon(corners.round().ravel().tolist(), fill=255)
    cover = np.rint(np.asarray(enlarged.reduce(SUPERSAMPLING)) / 255 * 2) / 2
    return [(row - reach, column - reach, float(cover[row, column])) for row, column in np.argwhere(cover).tolist()]
