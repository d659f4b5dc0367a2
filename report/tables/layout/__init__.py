"""Finds the table in a grid: its header, its names and its rows of data."""

from .known_header import find_new_rows
from .names import distinct_names, labels_for
from .noted_units import units_for_columns
from .table import Table, find_table

__all__ = ["Table", "distinct_names", "find_new_rows", "find_table", "labels_for", "units_for_columns"]
