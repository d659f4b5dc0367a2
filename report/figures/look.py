"""The colours, fonts and matplotlib settings that all figures share."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import importlib.metadata
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In a page each of these becomes a CSS variable, which the theme changes in dark mode.
INK, MUTED, GRID, PAPER, CAUTION = "#1f2933", "#5f6b7a", "#dfe3e8", "#ffffff", "#c2410c"
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#c878a8", "#e8a000", "#50b8f0", "#584088", "#687080")
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*")
# Sizes at which the shapes look equally heavy.
MARKER_SCALES = {"^": 1.1, "v": 1.1, "s": 0.86, "D": 0.8, "P": 1.15, "X": 1.15, "*": 1.45}

# DejaVu Sans is wider than the system fonts that a browser shows, so what fits here fits there.
FONTS = ["DejaVu Sans", "IPAexGothic"]
WIDTH, HEIGHT, TEXT_SIZE, SMALL_SIZE = 330, 230, 10, 9
POINTS_PER_INCH = 72

SETTINGS: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.facecolor": "none",
    "axes.formatter.useoffset": False,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": TEXT_SIZE,
    "figure.facecolor": "none",
    "figure.figsize": (WIDTH / POINTS_PER_INCH, HEIGHT / POINTS_PER_INCH),
    "font.family": FONTS,
    "font.size": TEXT_SIZE,
    "grid.color": GRID,
    "grid.linewidth": 0.5,
    "legend.fontsize": SMALL_SIZE,
    "legend.frameon": False,
    "lines.linewidth": 1.6,
    "lines.markersize": 4.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "kaiki",
    "text.color": INK,
    "text.parse_math": False,
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in {"color": MUTED, "labelsize": SMALL_SIZE, "major.size": 3, "major.width": 0.6}.items()
    },
}


@functools.cache
def register_fonts() -> None:
    # Importing matplotlib_fontja would change the settings of the user's own figures.
    file = importlib.metadata.distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf")
    fontManager.addfont(str(file))
    # The font has one weight. Without this entry, matplotlib complains of every bold label.
    fontManager.ttflist.append(dataclasses.replace(fontManager.ttflist[-1], weight=700))


@contextlib.contextmanager
def style() -> Iterator[None]:
    """Kaiki's matplotlib settings, whatever the user's matplotlibrc says. Theirs come back afterwards."""
    register_fonts()
    with mpl.rc_context(), warnings.catch_warnings():
        # The browser draws the text, and has fonts for scripts that ours lack.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        mpl.rcdefaults()
        mpl.rcParams.update(SETTINGS)
        yield


def new_figure(width: float = WIDTH, height: float = HEIGHT) -> tuple[Figure, Axes]:
    """A figure with one axes, whose margins fit its labels. Sizes are in points; the default is legible on a phone."""
    figure = Figure(figsize=(width / POINTS_PER_INCH, height / POINTS_PER_INCH), layout="constrained")
    return figure, figure.add_subplot()
