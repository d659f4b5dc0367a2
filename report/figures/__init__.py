"""One look for every figure. Importing this imports matplotlib, so analyses do it only when they draw.

`new_figure` gives ordinary matplotlib axes. `Chart` and `Sheet` place everything from measured text instead, which
is several times faster and keeps labels of any length apart.
"""

from .chart import Axis, Chart
from .legend import Key, Legend, group_look
from .lettering import line_height, text_width, wrap
from .look import CAUTION, GRID, INK, MARKERS, MUTED, PALETTE, PAPER, SMALL_SIZE, TEXT_SIZE, WIDTH, new_figure, style
from .sheet import Box, Sheet
from .stencil import Stencil, shades, stamp
from .ticks import Scale

__all__ = [
    "CAUTION",
    "GRID",
    "INK",
    "MARKERS",
    "MUTED",
    "PALETTE",
    "PAPER",
    "SMALL_SIZE",
    "TEXT_SIZE",
    "WIDTH",
    "Axis",
    "Box",
    "Chart",
    "Key",
    "Legend",
    "Scale",
    "Sheet",
    "Stencil",
    "group_look",
    "line_height",
    "new_figure",
    "shades",
    "stamp",
    "style",
    "text_width",
    "wrap",
]
