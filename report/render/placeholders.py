"""The `{{ path:spec }}` lookups in a post."""

import re
import unicodedata
from dataclasses import dataclass

from msgspec import Struct

from ..core.errors import InputError
from ..core.terminal import TerminalMessages

message = TerminalMessages(__file__)

QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
PIECE = re.compile(rf"(?P<quoted>{QUOTED})|[“”＂](?P<curly>[^“”＂]*)[“”＂]|[\w.]+|.", re.DOTALL)
FULL_WIDTH = str.maketrans("．：［］＿", ".:[]_")


class Placeholder(Struct, frozen=True):
    path: str
    """Such as `fit.terms.RM.estimate` or `fit.terms["a: b"].estimate`."""
    spec: str
    """The number format, without its colon."""
    alone: bool
    """Whether it is the whole paragraph."""
    line: int = 0


@dataclass(frozen=True)
class Filled:
    html: str
    plain: str
    is_block: bool
    mark: str = ""
    """HTML that says how the value has changed since the author accepted it. A page with one is only previewed."""


def parse_placeholder(inside: str, *, alone: bool, line: int = 0) -> Placeholder:
    """Read the text between the braces. Punctuation from a Japanese input method counts as ASCII outside quotes."""
    pieces = [_narrow(piece) for piece in PIECE.finditer(inside)]
    colon = max((index for index, piece in enumerate(pieces) if piece == ":"), default=len(pieces))
    path = "".join(pieces[:colon]).strip()
    if not path:
        raise InputError(message("empty_placeholder"))
    return Placeholder(path, unicodedata.normalize("NFKC", "".join(pieces[colon + 1 :])).strip(), alone, line)


def _narrow(piece: re.Match[str]) -> str:
    if piece["curly"] is not None:
        return f'"{piece["curly"]}"'
    return piece["quoted"] or piece[0].translate(FULL_WIDTH)
