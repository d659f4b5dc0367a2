"""Decides the type of each column, and converts its cells to numbers, dates or levels."""

from .codes import name_columns
from .columns import type_columns
from .familiar import Precedent, type_familiar
from .options import option_columns, ticks_for, with_ticked_options

__all__ = [
    "Precedent",
    "name_columns",
    "option_columns",
    "ticks_for",
    "type_columns",
    "type_familiar",
    "with_ticked_options",
]
