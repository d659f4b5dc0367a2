"""Bytes to a typed table, with notes on how it was read.

source (delimited, workbook, frames) -> grid -> header and body -> columns (numbers, dates, levels) -> Data
"""

from .notes import describe_note
from .reader import read_table, retype

__all__ = ["describe_note", "read_table", "retype"]
