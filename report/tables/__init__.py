"""Bytes to a typed table, with notes on how it was read.

A table passes through sources/ (bytes to a grid), layout/ (header and body), values/ (types) and totals/, in the order
that reader.py gives. cells/ and lexicon/ know what single cells and words mean, and privacy/ what must not be shown.
"""

from .changes import drop_columns, retype
from .new_rows import read_like
from .privacy.places import english_names
from .reader import read_table
from .wording import advise_on, describe_note, terminal_notes

__all__ = [
    "advise_on",
    "describe_note",
    "drop_columns",
    "english_names",
    "read_like",
    "read_table",
    "retype",
    "terminal_notes",
]
