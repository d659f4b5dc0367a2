"""Turn a table into a Japanese and English blog post that explains a model."""

from .api import Report, report
from .blocks import (
    Bars,
    Block,
    Blocks,
    Cell,
    Code,
    Details,
    Explainer,
    Figure,
    Findings,
    Formula,
    Items,
    Note,
    Table,
    Text,
    Verdict,
)
from .contract import NotApplicable, Options, internal
from .data import Column, Data
from .errors import InputError, fold, match_name
from .formatting import format_number, shell_word
from .messages import Translator, join

__all__ = [
    "Bars",
    "Block",
    "Blocks",
    "Cell",
    "Code",
    "Column",
    "Data",
    "Details",
    "Explainer",
    "Figure",
    "Findings",
    "Formula",
    "InputError",
    "Items",
    "NotApplicable",
    "Note",
    "Options",
    "Report",
    "Table",
    "Text",
    "Translator",
    "Verdict",
    "fold",
    "format_number",
    "internal",
    "join",
    "match_name",
    "report",
    "shell_word",
]
