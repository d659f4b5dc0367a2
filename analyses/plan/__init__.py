"""The plan of a generated report: its options, its analyses and its Markdown. The engine knows only these names.

This package loads no numeric library, because `kaiki --help` reads the options.
"""

from ..options import SearchOptions as Options
from .choice import choose_analyses, choose_predictor, message, slow_imports
from .outline import write_outline

__all__ = ["Options", "choose_analyses", "choose_predictor", "message", "slow_imports", "write_outline"]
