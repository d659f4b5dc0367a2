"""A figure that an analysis drew with matplotlib, as an SVG document or as pixels. Call these within `style()`."""

import io
import sys
from typing import Any

import matplotlib as mpl
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from PIL import Image

from .matplotlib_style import FONTS, SETTINGS
from .matplotlib_svg import OWN_COLOURS

RASTER_DPI = 200


def figure_to_svg(figure: Figure) -> str:
    return _save(figure, "svg", RASTER_DPI).getvalue().decode()


def figure_to_image(figure: Figure, room: tuple[int, int]) -> Image.Image:
    """About as large as fits in `room` pixels."""
    return Image.open(_save(figure, "tiff", min(room / figure.get_size_inches()))).convert("RGBA")


def _save(figure: Figure, file_format: str, dpi: float) -> io.BytesIO:
    saved = io.BytesIO()
    try:
        _match_theme(figure)
        figure.savefig(saved, format=file_format, dpi=dpi, **_cropping(figure))
    finally:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(figure)
    return saved


def _match_theme(figure: Figure) -> None:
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
