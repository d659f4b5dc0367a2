"""Decides the type of each column, and converts its cells to numbers, dates or levels."""

from .columns import type_columns

__all__ = ["type_columns"]
