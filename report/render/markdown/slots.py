"""Sets placeholders and formulas aside before Markdown is parsed, and drops comments.

Neither is Markdown: a `|` in one must not end a table's cell, and a line of a formula may start with `-`. Each leaves a
mark, which is filled only in the finished HTML, so that a value from the table is never parsed.
"""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from markdown import Markdown
from markdown.preprocessors import Preprocessor
from markdown.util import ETX, STX

from ...core.errors import InputError
from ...core.terminal import TerminalMessages
from ..placeholders import QUOTED, Filled, Placeholder, parse_placeholder
from .source import Source

message = TerminalMessages(__file__)

# Python-Markdown removes these two characters from its input, so an author cannot type a mark.
MARK = re.compile(f"{STX}slot:([0-9]+){ETX}")
COMMENT = f"{STX}comment{ETX}"
COMMENT_OR_ITS_LINE = re.compile(rf"^[ >]*+(?:{COMMENT} *+)++\n|{COMMENT}", re.MULTILINE)
SAME_ITEM = r"(?:[^\n]|\n(?![ >]*(?:\n|[-*+|] |\d+[.)] |\#)))"
TOKEN = re.compile(
    rf"""
      (?P<fence>{STX}[a-z]+:(?P<stash_index>[0-9]+){ETX})
    | (?P<stray_fence>^[ >]*+(?:(?:[-*+]|\d+[.)])[ ]+)?(?:```++[^`\n]*+|~~~++[^~\n]*+)$)
    | (?P<comment><!--.*?-->)
    | (?P<verbatim><(?P<element>(?i:script|style|pre|textarea))\b(?:(?!<(?P=element)\b).)*?</(?P=element)>)
    | (?P<code>(?P<ticks>`++){SAME_ITEM}+?(?<!`)(?P=ticks)(?!`))
    | (?P<display>\$\$(?:\\.|[^\\$`{STX}])*+\$\$)
    | (?P<formula>\\\((?:(?!\\\()[^\n{STX}]|\n(?![ >]*\n))*?\\\))
    | (?P<placeholder>[{{｛]{{2}}(?:{QUOTED}|[^{{}}｛｝\n])*+[}}｝]{{2}})
    | (?P<unclosed>[{{｛]{{2}}|\$\$|\\\(|<!--)
    | \\[^\n] | `+
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
CLOSERS = {"$$": "$$", r"\(": r"\)", "<!--": "-->"}
# LaTeX has double braces of its own, but never around a dotted name.
PLACEHOLDER_IN_FORMULA = re.compile(r"\{\{(\s*[^\W\d][\w-]*[.\[][^{}\n]+)\}\}")
NUMBER = re.compile(r"[<+-]?[\d,.]+(?:e[+-]?\d+)?%?")


@dataclass
class Slot:
    kind: str
    """The name of its group in TOKEN."""
    typed: str
    line: int
    filled: Filled | None = None


class Slots(Preprocessor):
    """Runs after SuperFences has stashed the fenced code."""

    def __init__(self, md: Markdown, source: Source, fill: Callable[[Placeholder], Filled]) -> None:
        super().__init__(md)
        self.source, self.fill_placeholder = source, fill
        self.slots: list[Slot] = []
        self.block_marks: set[str] = set()
        """The marks of code blocks and displayed formulas."""
        self._fence_newlines: dict[int, int] = {}

    def format_fence(self, code: str, language: str, *_: Any, **__: Any) -> str:
        """SuperFences' formatter. It notes the block's height, so that later lines keep their numbers."""
        from ..highlighting import highlight

        self._fence_newlines[self.md.htmlStash.html_counter] = code.count("\n") + 2 if code else 1
        return highlight(code, language or "")

    def run(self, lines: list[str]) -> list[str]:
        text = "\n".join(lines)
        marked, prose = [], []
        position, line = 0, 1
        for token in TOKEN.finditer(text):
            before = text[position : token.start()]
            line += before.count("\n")
            newlines = self._fence_newlines[int(token["stash_index"])] if token["fence"] else token[0].count("\n")
            marked += [before, self._replace(token, line)]
            prose += [before, token[0] if token["verbatim"] else "_" + "\n" * newlines]
            position, line = token.end(), line + newlines
        self.source.prose = "".join(prose) + text[position:]
        return COMMENT_OR_ITS_LINE.sub("", "".join(marked) + text[position:]).split("\n")

    def _replace(self, token: re.Match[str], line: int) -> str:
        kind, typed = token.lastgroup, token[0]
        if kind is None or kind == "code":
            return typed
        if kind == "comment":
            return COMMENT
        if kind == "stray_fence":
            raise self.source.error(line, message("stray_fence"))
        if typed == "<!--":
            raise self.source.error(line, message("unclosed", opening=typed, closing=CLOSERS[typed]))
        if kind == "fence":
            mark = typed
        elif kind == "verbatim":
            mark = self.md.htmlStash.store(re.sub(r"(?s)<!--.*?-->", "", typed))
        else:
            if "\n" in typed and token.string[: token.start()].rpartition("\n")[2].lstrip().startswith(">"):
                typed = re.sub(r"\n[ >]*", "\n", typed)
            mark = f"{STX}slot:{len(self.slots)}{ETX}"
            self.slots.append(Slot(kind, typed, line))
        if kind in ("fence", "verbatim", "display"):
            self.block_marks.add(mark)
        return mark

    def of(self, mark: re.Match[str]) -> Slot:
        return self.slots[int(mark[1])]

    def as_typed(self, text: str) -> str:
        return MARK.sub(lambda mark: self.of(mark).typed, text)

    def fill(self, slot: Slot, *, alone: bool = False) -> Filled:
        """Each slot is filled once, although a heading or the first paragraph is read twice."""
        if slot.filled is None:
            with self.source.at(slot.line):
                slot.filled = self._render(slot, alone)
        return slot.filled

    def _render(self, slot: Slot, alone: bool) -> Filled:
        inside = slot.typed[2:-2]
        if slot.kind == "placeholder":
            filled = self.fill_placeholder(parse_placeholder(inside, alone=alone, line=slot.line))
            marked = f'<mark class="kaiki-changed">{filled.html}</mark>{filled.mark}'
            return replace(filled, html=marked) if filled.mark else filled
        if slot.kind == "unclosed" and slot.typed in CLOSERS:
            raise InputError(message("unclosed", opening=slot.typed, closing=CLOSERS[slot.typed]))
        if slot.kind == "unclosed":
            raise InputError(message("unclosed_placeholder"))

        from ..math.mathml import to_mathml

        marks: list[str] = []
        latex = PLACEHOLDER_IN_FORMULA.sub(partial(self._number_as_latex, slot.line, marks), inside)
        math, changes = to_mathml(latex, block=slot.kind == "display"), "".join(marks)
        if slot.kind == "display":
            tag = "div" if alone else "span"
            markup = f'<{tag} class="formula" tabindex="0" role="group">{math}{changes}</{tag}>'
            return Filled(markup, " ", is_block=alone)
        return Filled(math + changes, html.unescape(re.sub("<[^>]*>", "", math)), is_block=False)

    def _number_as_latex(self, line: int, marks: list[str], placeholder: re.Match[str]) -> str:
        line += placeholder.string.count("\n", 0, placeholder.start())
        filled = self.fill_placeholder(parse_placeholder(placeholder[1], alone=False, line=line))
        marks.append(filled.mark)
        text = filled.plain.replace("−", "-")
        # Text from the data must not become LaTeX.
        if not NUMBER.fullmatch(text):
            raise InputError(message("not_a_number", placeholder=placeholder[0]))
        text = re.sub(r"e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", text)
        return "{" + text.replace(",", "{,}").replace("%", r"\%") + "}"
