"""Decides the type of each column, and converts its cells to numbers, dates or levels."""

from .codes import name_columns
from .columns import type_columns
from .familiar import Precedent, type_familiar

__all__ = ["Precedent", "name_columns", "type_columns", "type_familiar"]
