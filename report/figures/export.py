"""A figure as inline SVG for the page, or as the PNG card that a shared link shows.

A figure is a `Sheet` or a matplotlib figure. Writing a sheet as SVG, which is all that a report needs, never imports
matplotlib.
"""

import contextlib
import io
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct
from PIL import Image

from .matplotlib_style import style
from .shapes import Band
from .sheet import Sheet
from .sheet_svg import sheet_to_svg
from .theme import PAPER

CARD_SIZE = (1200, 630)
CARD_MARGIN = 24


class Svg(Struct, frozen=True):
    markup: str
    width: float
    """In points, like the height."""
    height: float
    panels: dict[str, list[dict[str, Any]]] | None = None
    """The columns and rows of a grid of panels, as JSON for the page's script."""


def render_svg(draw: Callable[[], object], id_prefix: str) -> Svg:
    """Every id in the markup starts with `id_prefix`, because the figures of a page share one id space."""
    id_prefix = re.sub(r"[^\w-]", "-", id_prefix)
    with _drawn(draw) as figure:
        if isinstance(figure, Sheet):
            return Svg(sheet_to_svg(figure, id_prefix), figure.width, figure.height, _panels_as_json(figure))
        from .matplotlib_export import figure_to_svg
        from .matplotlib_svg import make_inline

        return Svg(*make_inline(figure_to_svg(figure), id_prefix))


def render_card(draw: Callable[[], object]) -> bytes:
    room = (CARD_SIZE[0] - 2 * CARD_MARGIN, CARD_SIZE[1] - 2 * CARD_MARGIN)
    with style():
        figure: Any = draw()
        if isinstance(figure, Sheet):
            from .sheet_image import sheet_to_image

            picture = sheet_to_image(figure, min(room[0] / figure.width, room[1] / figure.height))
        else:
            from .matplotlib_export import figure_to_image

            picture = figure_to_image(figure, room)
    picture.thumbnail(room)
    card, saved = Image.new("RGB", CARD_SIZE, PAPER), io.BytesIO()
    card.paste(picture, ((card.width - picture.width) // 2, (card.height - picture.height) // 2), picture)
    card.save(saved, "PNG", compress_level=3)
    return saved.getvalue()


@contextlib.contextmanager
def _drawn(draw: Callable[[], object]) -> Iterator[Any]:
    """Draws under Kaiki's matplotlib settings, but does not load matplotlib only to apply them to a sheet."""
    if "matplotlib" not in sys.modules and isinstance(figure := draw(), Sheet):
        yield figure
    else:
        with style():
            yield draw()


def _panels_as_json(sheet: Sheet) -> dict[str, list[dict[str, Any]]] | None:
    if sheet.panels is None:
        return None
    return {side: [_band_as_json(band) for band in bands] for side, bands in sheet.panels._asdict().items()}


def _band_as_json(band: Band) -> dict[str, Any]:
    ticks = [[round(float(tick.place), 1), tick.label] for tick in band.ticks]
    return {"name": band.name, "start": round(float(band.start), 1), "end": round(float(band.end), 1), "ticks": ticks}
