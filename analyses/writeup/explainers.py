"""The figures of a fitted model that a reader can touch."""

from .threshold import threshold_figure
from .what_if import what_if_figure

__all__ = ["threshold_figure", "what_if_figure"]
