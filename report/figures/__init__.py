"""One style for every figure.

`new_figure` gives ordinary matplotlib axes. `Chart` and `Sheet` place everything from measured text instead, which
keeps labels of any length apart. They are many times faster, and need no import of matplotlib.
"""

from .chart import Axis, Chart
from .legend import Key, Legend, group_style
from .markers import MARKERS
from .matplotlib_style import new_figure, style
from .shapes import Band, Box, Panels
from .sheet import Sheet
from .stencil import Stencil, density_steps, stamp
from .text_layout import line_height, text_width, wrap
from .theme import CAUTION, GRID, INK, MUTED, PALETTE, PAPER, SMALL_SIZE, SMALL_WIDTH, TEXT_SIZE, WIDTH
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
    "SMALL_WIDTH",
    "TEXT_SIZE",
    "WIDTH",
    "Axis",
    "Band",
    "Box",
    "Chart",
    "Key",
    "Legend",
    "Panels",
    "Scale",
    "Sheet",
    "Stencil",
    "density_steps",
    "group_style",
    "line_height",
    "new_figure",
    "stamp",
    "style",
    "text_width",
    "wrap",
]
