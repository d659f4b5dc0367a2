"""Lays out Markdown as Python-Markdown needs it, so that what works on GitHub works here.

The library wants four spaces for each level of nesting, and a blank line before a list or a table. No extension lifts
either rule.
"""

import re
from dataclasses import dataclass
from itertools import takewhile

from markdown import Markdown
from markdown.preprocessors import Preprocessor

from .folds import open_folds
from .limits import check_limits
from .slots import Slots

ITEM = re.compile(r"(?:[-*+]|(?P<number>[0-9]{1,9})[.)])[ \u3000]+(?=\S)")
RULE = re.compile(r"([-*_])(?: *\1){2,} *")
CALLOUT = re.compile(r"!!! ?(?P<kind>[\w-]+)(?:[ \u3000]+[\"“”]?(?P<title>.*?)[\"“”]?)?")
FOOTNOTE = re.compile(r"\[\^[^\]]+\]:")
QUOTE_OR_HEADING = re.compile(r">|#{1,6} ")
FULL_WIDTH_SPACE_IN_HEADING = re.compile(r"^(#{1,6})\u3000")
TABLE_RULE = re.compile(r"(?=.*\|) *+\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|? *")
YEAR_DIGITS = 3
"""A longer number that starts a line inside a paragraph is a wrapped year, not a list item."""
INDENT = "    "


@dataclass
class Container:
    """A list item, a callout or a footnote, with the columns at which it and its content start."""

    start: int
    content: int
    bullet: str = ""


class Layout(Preprocessor):
    def __init__(self, md: Markdown, slots: Slots) -> None:
        super().__init__(md)
        self.slots = slots

    def run(self, lines: list[str]) -> list[str]:
        check_limits(self.slots.source)
        return _lay_out(open_folds(lines), self.slots.block_marks)


def _lay_out(lines: list[str], block_marks: set[str]) -> list[str]:
    result: list[str] = []
    containers: list[Container] = []
    list_depth: int | None = None  # Of the item that began the lines since the last blank one.
    number = 0
    while number < len(lines):
        indent = len(lines[number]) - len(lines[number].lstrip(" "))
        text = FULL_WIDTH_SPACE_IN_HEADING.sub(r"\1 ", lines[number][indent:])
        previous = result[-1].strip() if result else ""
        number += 1
        if not text:
            result.append("")
            list_depth = None
            continue

        item = None if RULE.fullmatch(text) else ITEM.match(text)
        if item and previous and not containers and len(item["number"] or "") >= YEAR_DIGITS:
            item = None
        callout = CALLOUT.fullmatch(text.rstrip())
        is_holder = bool(callout or FOOTNOTE.match(text))
        starts_table = number < len(lines) and "|" in text and bool(TABLE_RULE.fullmatch(lines[number]))
        beside_mark = text.rstrip() in block_marks or previous in block_marks
        starts_block = is_holder or starts_table or beside_mark or bool(QUOTE_OR_HEADING.match(text))
        if previous and containers and not (item or starts_block or RULE.fullmatch(text)):
            result.append(INDENT * len(containers) + text)
            continue

        sibling = None
        while containers and indent < containers[-1].start + 2:
            sibling = containers.pop()
        margin = INDENT * len(containers)
        extra = indent - (containers[-1].content if containers else 0)
        is_indented_code = extra >= len(INDENT) and not (item and previous and containers)
        if is_indented_code:
            result.append(margin + " " * extra + text)
            continue

        bullet = ("1." if item["number"] else "-") if item else ""
        continues_list = list_depth is not None and list_depth <= len(containers)
        starts_list = bool(item) and not (continues_list and (sibling is None or sibling.bullet == bullet))
        if previous and (starts_block or starts_list or (sibling and not item)):
            result.append("")
            list_depth = None
        if text.startswith(">"):
            quoted = _quoted_lines(lines, number - 1)
            number += len(quoted) - 1
            result += [f"{margin}> {line}" for line in _lay_out(quoted, block_marks)]
        elif item:
            list_depth = len(containers) if list_depth is None else list_depth
            containers.append(Container(indent, indent + item.end(), bullet))
            marker = f"{item['number']}." if item["number"] else bullet
            result.append(f"{margin}{marker} {text[item.end() :]}")
        else:
            if is_holder:
                containers.append(Container(indent, indent + len(INDENT)))
            # The library takes a callout's title only in straight quotes.
            titled = callout and callout["title"] is not None
            result.append(margin + (f'!!! {callout["kind"]} "{callout["title"]}"' if callout and titled else text))
    return result


def _quoted_lines(lines: list[str], start: int) -> list[str]:
    """The lines of the quotation that starts here, without their `>`."""
    rest = (lines[index].lstrip(" ") for index in range(start, len(lines)))
    return [line[1:].removeprefix(" ") for line in takewhile(lambda line: line.startswith(">"), rest)]
