"""Refuses text that would take Python-Markdown minutes to parse, or overflow its stack."""

import re

from ...core.terminal import TerminalMessages
from .source import Source

message = TerminalMessages(__file__)

DEEPEST = 20
MOST_UNCLOSED = 50
"""The parser reads to the end of the paragraph for each bracket that is still open."""
MOST_CELLS = 20_000
CONTAINER = r"(?:>|(?:[-*+]|[0-9]+[.)])[ \u3000]|\[\^[^\]\n]+\]:)"
NESTED_ON_ONE_LINE = rf"(?![-* ]*$)(?:[ \u3000]*+{CONTAINER}){{{DEEPEST + 1}}}"
NESTED_BY_INDENT = rf"[ >]{{{4 * DEEPEST}}}[ >]*+(?:{CONTAINER}|!!!)"
TOO_DEEP = re.compile(rf"^(?:{NESTED_ON_ONE_LINE}|{NESTED_BY_INDENT})", re.MULTILINE)
BRACKET_OR_BREAK = re.compile(r"[\[\]()]|\n[ >]*(?=\n|[-*+|] |[0-9]+[.)] )")
OPENERS = {"]": "[", ")": "("}
TABLE = re.compile(r"^(?P<rule>[ >]*+(?=[^\n]*\|)[-:| ]{3,}+)(?P<rows>(?:\n[^\n]+)++)", re.MULTILINE)
HUGE_CHARACTER_REFERENCE = re.compile(r"&#[0-9]{100}")


def check_limits(source: Source) -> None:
    if nested := TOO_DEEP.search(source.prose):
        raise source.error(source.line_at(nested.start()), message("too_deep", limit=DEEPEST))
    if reference := HUGE_CHARACTER_REFERENCE.search(source.prose):
        raise source.error(source.line_at(reference.start()), message("no_such_character"))
    for table in TABLE.finditer(source.prose):
        columns = table["rule"].strip(" >|").count("|") + 1
        if columns * table["rows"].count("\n") > MOST_CELLS:
            raise source.error(source.line_at(table.start()), message("table_too_large", limit=MOST_CELLS))
    _check_brackets(source)


def _check_brackets(source: Source) -> None:
    unclosed = dict.fromkeys(OPENERS.values(), 0)
    for token in BRACKET_OR_BREAK.finditer(source.prose):
        sign = token[0]
        if sign in OPENERS:
            unclosed[OPENERS[sign]] = max(unclosed[OPENERS[sign]] - 1, 0)
        elif sign not in unclosed:
            unclosed = dict.fromkeys(unclosed, 0)
        elif unclosed[sign] < MOST_UNCLOSED:
            unclosed[sign] += 1
        else:
            problem = message("unclosed_brackets", bracket=sign, limit=MOST_UNCLOSED)
            raise source.error(source.line_at(token.start()), problem)
