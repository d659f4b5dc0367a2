"""Lays out Markdown as Python-Markdown needs it, so that what works on GitHub works here.

It wants four spaces for each level of nesting and a blank line before a list or a table.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile

ITEM = re.compile(r"(?P<marker>[-*+]|[0-9]{1,9}\.)[ \u3000]+(?=\S)")
RULE = re.compile(r"([-*_])(?: *\1){2,} *")
HOLDER = re.compile(r"!!! ?\w|\[\^[^\]]+\]:")
BLOCK = re.compile(rf"[>#]|{HOLDER.pattern}")
WRAPPED_YEAR = re.compile(r"[0-9]{3}")
TABLE_RULE = re.compile(r"(?=.*\|) *\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *")
ALERT = re.compile(r"\s*\[!(\w+)\][ \u3000]*(.*)")
INDENT = "    "


@dataclass
class Container:
    """A list item, a callout or a footnote, with the columns at which it and its content start."""

    start: int
    content: int
    bullet: str = ""


def lay_out(text: str, blocks: Collection[str]) -> str:
    """`blocks` are the lines that stand for a code block or a displayed formula."""
    return "\n".join(_lay_out(text.expandtabs(len(INDENT)).split("\n"), blocks))


def _lay_out(lines: list[str], blocks: Collection[str]) -> list[str]:
    result: list[str] = []
    containers: list[Container] = []
    list_depth: int | None = None  # Of the item that began the lines since the last blank one.
    number = 0
    while number < len(lines):
        text = lines[number].lstrip(" ")
        indent = len(lines[number]) - len(text)
        previous = result[-1].strip() if result else ""
        number += 1
        if not text:
            result.append("")
            list_depth = None
            continue
        item = None if RULE.fullmatch(text) else ITEM.match(text)
        if item and previous and not containers and WRAPPED_YEAR.match(text):
            item = None
        starts_table = number < len(lines) and "|" in text and bool(TABLE_RULE.fullmatch(lines[number]))
        starts_block = starts_table or bool(BLOCK.match(text)) or text.rstrip() in blocks
        if previous and containers and not (item or starts_block or RULE.fullmatch(text)):
            result.append(INDENT * len(containers) + text)
            continue
        sibling = None
        while containers and indent < containers[-1].start + 2:
            sibling = containers.pop()
        margin = INDENT * len(containers)
        extra = indent - (containers[-1].content if containers else 0)
        if extra >= len(INDENT) and not (item and previous and containers):
            result.append(margin + " " * extra + text)
            continue
        bullet = ("1." if item["marker"].endswith(".") else "-") if item else ""
        continues_list = list_depth is not None and list_depth <= len(containers)
        starts_list = bool(item) and not (continues_list and (sibling is None or sibling.bullet == bullet))
        if previous and (starts_block or starts_list or (sibling and not item)):
            result.append("")
            list_depth = None
        if text.startswith(">"):
            quoted = list(takewhile(lambda line: line.lstrip(" ").startswith(">"), lines[number - 1 :]))
            number += len(quoted) - 1
            result += [margin + line for line in _quote([re.sub("^ *> ?", "", line) for line in quoted], blocks)]
        elif item:
            list_depth = len(containers) if list_depth is None else list_depth
            containers.append(Container(indent, indent + item.end(), bullet))
            result.append(f"{margin}{item['marker']} {text[item.end() :]}")
        else:
            if HOLDER.match(text):
                containers.append(Container(indent, indent + len(INDENT)))
            result.append(margin + text)
    return result


def _quote(lines: list[str], blocks: Collection[str]) -> list[str]:
    """A quotation or, when it starts as GitHub's `[!NOTE]` does, a callout."""
    if alert := ALERT.fullmatch(lines[0]):
        content = _lay_out([*filter(None, [alert[2]]), *lines[1:]], blocks)
        return [f"!!! {alert[1]}", *(INDENT + line if line else "" for line in content)]
    return [f"> {line}" for line in _lay_out(lines, blocks)]
