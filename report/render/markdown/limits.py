"""Refuses text that would take Python-Markdown minutes to parse, or overflow its stack."""

import re

from ...core.terminal import TerminalMessages
from .source import Source

message = TerminalMessages(__file__)

DEEPEST = 20
CONTAINER = r"(?:>|(?:[-*+]|[0-9]+[.)])[ \u3000]|\[\^[^\]\n]+\]:)"
TOO_MANY_CONTAINERS = re.compile(rf"^(?![-* ]*$)(?:[ \u3000]*+{CONTAINER}){{{DEEPEST + 1}}}", re.MULTILINE)


def check_limits(source: Source) -> None:
    if nested := TOO_MANY_CONTAINERS.search(source.prose):
        raise source.error(source.line_at(nested.start()), message("too_deep", limit=DEEPEST))
