"""A figure as inline SVG for the page, or as the PNG card that a shared link shows."""

import contextlib
import io
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from PIL import Image

from .inline_svg import OWN_COLOURS, make_inline
from .look import FONTS, PAPER, SETTINGS, style
from .stencil import StencilPatch

CARD_SIZE = (1200, 630)
CARD_MARGIN = 24
RASTER_DPI = 200


@dataclass(frozen=True)
class Svg:
    markup: str
    width: float
    """In points, like the height."""
    height: float


def render_svg(draw: Callable[[], Figure], id_prefix: str) -> Svg:
    """Every id in the markup starts with `id_prefix`, because the figures of a page share one id space."""
    document = io.StringIO()
    with _drawn(draw) as figure:
        stencils = {}
        for index, patch in enumerate(figure.findobj(StencilPatch)):
            patch.set_gid(name := f"stencil-{index}")
            stencils[name] = patch.stencil
        figure.savefig(document, format="svg", dpi=RASTER_DPI, **_cropping(figure))
    return Svg(*make_inline(document.getvalue(), id_prefix, stencils))


def render_card(draw: Callable[[], Figure]) -> bytes:
    room = (CARD_SIZE[0] - 2 * CARD_MARGIN, CARD_SIZE[1] - 2 * CARD_MARGIN)
    drawn, saved = io.BytesIO(), io.BytesIO()
    with _drawn(draw) as figure:
        dpi = min(room / figure.get_size_inches())
        figure.savefig(drawn, format="tiff", dpi=dpi, **_cropping(figure))
    picture = Image.open(drawn).convert("RGBA")
    picture.thumbnail(room)
    card = Image.new("RGB", CARD_SIZE, PAPER)
    card.paste(picture, ((card.width - picture.width) // 2, (card.height - picture.height) // 2), picture)
    card.save(saved, "PNG", compress_level=3)
    return saved.getvalue()


@contextlib.contextmanager
def _drawn(draw: Callable[[], Figure]) -> Iterator[Figure]:
    with style():
        figure = draw()
        try:
            _adopt(figure)
            yield figure
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close(figure)


def _adopt(figure: Figure) -> None:
    """Undo what would spoil a user's own figure in a page, such as the fonts and paper of `seaborn.set_theme`."""
    mpl.rcParams.update(SETTINGS)
    figure.patch.set_visible(False)
    for text in figure.findobj(Text):
        text.set_fontfamily(FONTS)
    for axes in figure.axes:
        # A colour map stays as it is in dark mode, and so must the text that is written on it.
        meshes = axes.findobj(QuadMesh)
        for index, artist in enumerate([*meshes, *axes.texts] if meshes or axes.images else []):
            artist.set_gid(f"{OWN_COLOURS}{index}")


def _cropping(figure: Figure) -> dict[str, Any]:
    """A figure that nothing has laid out may have labels beyond its edges."""
    laid_out = isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine) or not figure.axes
    return {} if laid_out else {"bbox_inches": "tight", "pad_inches": 0.05}
