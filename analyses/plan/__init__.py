"""The plan of a generated report: its options, its analyses and its Markdown. The engine knows only these names.

This package loads no numeric library, because `kaiki --help` reads the options.
"""

from ..options import SearchOptions as Options
from .choice import add_asked, choose_analyses, choose_predictor, message, usual_analyses
from .outline import write_outline

__all__ = ["Options", "add_asked", "choose_analyses", "choose_predictor", "message", "usual_analyses", "write_outline"]
