"""One look for every figure. Importing this imports matplotlib, so analyses do it only when they draw."""

from .look import CAUTION, GRID, INK, MARKERS, MUTED, PALETTE, PAPER, new_figure, style

__all__ = ["CAUTION", "GRID", "INK", "MARKERS", "MUTED", "PALETTE", "PAPER", "new_figure", "style"]
