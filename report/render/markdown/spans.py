"""The parts of a post that are not Markdown: code, formulas, placeholders and comments.

Each is swapped for a mark before Markdown is parsed and put back as HTML at the very end, so nothing is read twice.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import unquote

from ...core.errors import InputError
from ..placeholders import QUOTED

# Unicode noncharacters. The private use area would collide with the custom characters of Japanese systems.
MARK = re.compile("\ufdd0([0-9]+)\ufdd1")
RESERVED = re.compile("[\ufdd0\ufdd1\ufeff]")
SAME_PARAGRAPH = r"(?:[^\n]|\n(?![ \t>]*\n))"
SAME_ITEM = r"(?:[^\n]|\n(?![ \t>]*(?:\n|[-*+|] |\d+\. |\#|```|~~~)))"
SPAN = re.compile(
    rf"""
      (?P<fence>^(?P<prefix>[ \t>]*(?:(?:[-*+]|\d+\.)[ ]+)?)(?P<rail>(?P<bar>[`~])(?P=bar){{2,}}+)(?P<info>[^`\n]*)\n
        (?:(?P<listing>.*?)^[ \t>]*(?P=rail)(?P=bar)*[ \t]*$)?)
    | (?P<comment><!--(?:.*?-->)?)
    | (?P<opening><(?P<element>(?i:script|style|pre|textarea))\b[^>]*>)(?P<verbatim>.*?)(?=</(?P=element))
    | (?P<code>(?P<ticks>`++)(?P<literal>{SAME_ITEM}+?)(?<!`)(?P=ticks)(?!`))
    | (?P<display>\$\$(?P<displayed>(?:\\.|[^\\$`])*+)\$\$)
    | (?P<formula>\\\((?P<latex>{SAME_PARAGRAPH}*?)\\\))
    | (?P<placeholder>[{{｛]{{2}}(?P<inside>(?:{QUOTED}|[^{{}}｛｝\n])*+)[}}｝]{{2}})
    | (?P<unclosed>[{{｛]{{2}}|\$\$|\\\()
    | \\[^\n] | `+
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
CONTENT = {"code": "literal", "display": "displayed", "formula": "latex", "placeholder": "inside"}


@dataclass
class Span:
    kind: str
    """The name of its group in SPAN."""
    typed: str
    content: str
    line: int
    language: str = ""
    alone: bool = False
    """Whether it stands where a paragraph could, which is known once the Markdown is parsed."""


class Source:
    """A post's text with marks in place of its spans."""

    def __init__(self, text: str, where: str) -> None:
        self.where = where
        self.spans: list[Span] = []
        text = RESERVED.sub("", re.sub(r"\r\n?", "\n", text)) + "\n"
        # A line of full-width spaces looks blank, so it is blank.
        text = re.sub(r"(?m)^[ \t]*\u3000[ \t\u3000]*$", "", text)
        self._prose = SPAN.sub(_blank_out, text)
        marked = SPAN.sub(self._mark, text)
        self.marked = re.sub(r"(?m)^[ \t>]*(?:\ufdd1\ufdd1[ \t]*)+\n|\ufdd1\ufdd1", "", marked)

    def span(self, mark: re.Match[str]) -> Span:
        return self.spans[int(mark[1])]

    def as_typed(self, text: str) -> str:
        return MARK.sub(lambda mark: self.span(mark).typed, text)

    def block_marks(self) -> set[str]:
        return {f"\ufdd0{number}\ufdd1" for number, span in enumerate(self.spans) if span.kind in ("fence", "display")}

    def with_verbatim(self, markup: str) -> str:
        """Put back the content of the author's own <pre>, <script> and the like, without its comments."""

        def restore(mark: re.Match[str]) -> str:
            span = self.span(mark)
            return re.sub(r"(?s)<!--.*?-->", "", span.typed) if span.kind == "verbatim" else mark[0]

        return MARK.sub(restore, markup)

    def line_of(self, text: str) -> int:
        """The first line that has a link's address, or other text, outside code and comments."""
        whole = re.compile(rf"(?<![^\s(<\"'=,{{]){re.escape(unquote(text))}(?![^\s)>\"',}}])")
        lines = [unquote(line).replace("&amp;", "&") for line in self._prose.split("\n")]
        exact = (number for number, line in enumerate(lines, 1) if whole.search(line))
        loose = (number for number, line in enumerate(lines, 1) if text in line)
        return next(exact, None) or next(loose, 1)

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.error(line, str(error)) from None

    def error(self, line: int, message: str) -> InputError:
        return InputError(f"{self.where}:{line}: {message}")

    def _mark(self, match: re.Match[str]) -> str:
        kind = match.lastgroup
        if kind is None:
            return match[0]
        line = match.string.count("\n", 0, match.start()) + 1
        if kind == "comment":
            if not match[0].endswith("-->"):
                raise self.error(line, "The comment is not closed. End it with -->.")
            return "\ufdd1\ufdd1"
        if kind == "fence":
            if match["listing"] is None:
                raise self.error(line, f"The code block is not closed. End it with a line of {match['rail']}.")
            language = re.match(r"[\s{.]*([\w+#-]*)", match["info"])
            listing = _without_prefix(match["listing"], match["prefix"])
            span = Span(kind, match[0][len(match["prefix"]) :], listing, line, language[1] if language else "")
        else:
            before = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
            content = match[CONTENT.get(kind, kind)]
            if kind != "verbatim" and before.lstrip().startswith(">"):
                content = re.sub(r"\n[ \t>]*", "\n", content)
            span = Span(kind, match[kind], content, line)
        self.spans.append(span)
        return f"{match['prefix'] or match['opening'] or ''}\ufdd0{len(self.spans) - 1}\ufdd1"


def _blank_out(match: re.Match[str]) -> str:
    return match[0] if match.lastgroup in (None, "verbatim") else "\n" * match[0].count("\n")


def _without_prefix(listing: str, prefix: str) -> str:
    """The lines of a code block, without the quote marks and the indent of what holds it."""
    quotes, indent = prefix.count(">"), len(prefix.rpartition(">")[2].expandtabs(4))
    return re.sub(rf"(?m)^(?:[ \t]*>){{0,{quotes}}}(?:\t{{{indent // 4 or 99}}}| {{0,{indent}}})", "", listing)
