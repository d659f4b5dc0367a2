"""Turn a table into a Japanese and English blog post that explains a model."""

from .api import Report, report
from .core.blocks import (
    Advice,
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
from .core.contract import NotApplicable, Options, Source, internal
from .core.data import Column, Data
from .core.errors import InputError, fold, match_name
from .core.formatting import format_number, shell_word
from .core.messages import Translator, join
from .core.option_syntax import Flag, written_option
from .core.people import SMALLEST_GROUP, count_people, singles_out
from .core.prefectures import find_prefecture
from .core.terminal import TerminalMessages

__all__ = [
    "SMALLEST_GROUP",
    "Advice",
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
    "Flag",
    "Formula",
    "InputError",
    "Items",
    "NotApplicable",
    "Note",
    "Options",
    "Report",
    "Source",
    "Table",
    "TerminalMessages",
    "Text",
    "Translator",
    "Verdict",
    "count_people",
    "find_prefecture",
    "fold",
    "format_number",
    "internal",
    "join",
    "match_name",
    "report",
    "shell_word",
    "singles_out",
    "written_option",
]
