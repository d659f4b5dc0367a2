"""Kaiki's settings for matplotlib, which is imported only when one of these functions is called."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .text_layout import package_folder
from .theme import GRID, HEIGHT, INK, MUTED, PALETTE, POINTS_PER_INCH, SMALL_SIZE, TEXT_SIZE, WIDTH

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FONTS = ["DejaVu Sans", "IPAexGothic"]
SETTINGS: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.facecolor": "none",
    "axes.formatter.useoffset": False,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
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
def _register_japanese_font() -> None:
    from matplotlib.font_manager import fontManager

    # Importing matplotlib_fontja would change the settings of the user's own figures.
    fontManager.addfont(package_folder("matplotlib_fontja") / "fonts/ipaexg.ttf")
    # The font has one weight. Without this entry, matplotlib complains of every bold label.
    fontManager.ttflist.append(dataclasses.replace(fontManager.ttflist[-1], weight=700))


@contextlib.contextmanager
def style() -> Iterator[None]:
    """Kaiki's matplotlib settings, whatever the user's matplotlibrc says. Theirs come back afterwards."""
    import matplotlib as mpl

    _register_japanese_font()
    with mpl.rc_context(), warnings.catch_warnings():
        # The browser draws the text, and has fonts for scripts that ours lack.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        mpl.rcdefaults()
        mpl.rcParams.update(SETTINGS)
        yield


def new_figure(width: float = WIDTH, height: float = HEIGHT) -> tuple[Figure, Axes]:
    """A figure with one axes, whose margins fit its labels. Sizes are in points; the default is legible on a phone."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width / POINTS_PER_INCH, height / POINTS_PER_INCH), layout="constrained")
    return figure, figure.add_subplot()
