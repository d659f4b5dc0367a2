"""The last pass over a post's HTML: fills the marks, rewrites the links and joins Japanese lines."""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from ...core.errors import InputError
from ..highlighting import highlight
from ..links import Links
from ..math.mathml import to_mathml
from ..placeholders import Filled, Placeholder, parse_placeholder
from .spans import MARK, Source, Span

TAG_BODY = r"""(?:"[^"]*"|'[^']*'|[^'">])*+"""
PIECE = re.compile(
    rf"""(?P<listing><pre><code>(?P<lines>[^<]*)</code></pre>)
    | (?P<verbatim>(?P<opening><(?P<element>script|style|textarea|code)\b{TAG_BODY}>)(?P<content>.*?</(?P=element)>))
    | (?P<tag></?(?P<name>[a-z][a-z0-9-]*){TAG_BODY}>)
    | (?P<mark>\ufdd0[0-9]+\ufdd1)
    | (?P<newline>[ ]*\n[ ]*)
    | [^<\ufdd0\n ]+ | .""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
ATTRIBUTE = re.compile(r"""(?<=\s)(?P<name>[\w:-]+)\s*=\s*(?P<value>"[^"]*"|'[^']*'|[^\s>]+)""")
GENERATED_LINK = re.compile(r'class="(?:anchor|footnote-ref|footnote-backref)" href="#[^\ufdd0]*$')
# LaTeX has double braces of its own, but never around a dotted name.
PLACEHOLDER_IN_FORMULA = re.compile(r"\{\{(\s*[^\W\d][\w-]*[.\[][^{}\n]+)\}\}")
NUMBER = re.compile(r"[<+-]?[\d,.]+(?:e[+-]?\d+)?%?")
ADDRESSES = ("href", "src", "poster", "data", "xlink:href")
WORDS = ("alt", "title", "aria-label")
INLINE_TAGS = {"a", "abbr", "b", "del", "em", "i", "ins", "kbd", "mark", "ruby", "s", "small", "span", "strong", "sub"}
INLINE_TAGS |= {"sup", "u"}
UNCLOSED = {
    "$$": r"The formula is not closed. End it with $$, or write \$\$ for the signs themselves.",
    r"\(": r"The formula is not closed. End it with \).",
}
UNCLOSED_PLACEHOLDER = r"The placeholder is not closed. End it with }} on the same line, or write \{\{ for the braces."


@dataclass
class Piece:
    html: str
    plain: str = ""
    is_newline: bool = False


@dataclass
class Finisher:
    source: Source
    fill: Callable[[Placeholder], Filled]
    links: Links
    anchors: list[str] = field(default_factory=list)
    _filled: dict[int, Filled] = field(default_factory=dict)

    def html(self, markup: str) -> str:
        text = "".join(piece.html for piece in self._pieces(markup))
        # A block closes the paragraph that it interrupts, which may leave nothing on either side of it.
        return re.sub(r"<p>\s*\ufdd1</p>|<p>\ufdd1\s*</p>|\ufdd1", "", re.sub(r"<p>\ufdd1\s*\ufdd1</p>", "", text))

    def plain(self, markup: str) -> str:
        without_notes = re.sub(r"<sup id=\"fnref.*?</sup>", "", markup)
        pieces = self._pieces(re.sub(rf"<a\s{TAG_BODY}>", "<a>", without_notes))
        return re.sub(r"[ \n]+", " ", "".join(piece.plain for piece in pieces)).strip()

    def _pieces(self, markup: str) -> list[Piece]:
        pieces: list[Piece] = []
        in_paragraph = in_pre = False
        for match in PIECE.finditer(markup):
            if match["listing"]:
                pieces.append(Piece(highlight(self.source.as_typed(html.unescape(match["lines"])), ""), " "))
            elif match["verbatim"]:
                content = MARK.sub(lambda mark: self._typed(mark.group()), match["content"])
                plain = html.unescape(re.sub("<[^>]*>", "", content)) if match["element"] == "code" else ""
                pieces.append(Piece(self._tag(match["opening"]) + content, plain))
            elif match["tag"]:
                name, opens = match["name"].lower(), not match[0].startswith("</")
                in_paragraph = opens if name == "p" else in_paragraph
                in_pre = opens if name == "pre" else in_pre
                pieces.append(Piece(self._tag(match[0]), "" if name in INLINE_TAGS else " "))
            elif match["mark"] and in_pre:
                pieces.append(Piece(self._typed(match[0])))
            elif match["mark"]:
                filled = self._fill(int(match[0][1:-1]))
                if filled.is_block:
                    pieces.append(Piece(f"\ufdd1</p>{filled.html}<p>\ufdd1" if in_paragraph else filled.html, " "))
                else:
                    pieces.append(Piece(filled.html, filled.plain))
            else:
                pieces.append(Piece(match[0], html.unescape(match[0]), bool(match["newline"]) and not in_pre))
        _join_japanese_lines(pieces)
        return pieces

    def _typed(self, mark: str) -> str:
        return html.escape(self.source.as_typed(mark))

    def _fill(self, number: int) -> Filled:
        if number not in self._filled:
            span = self.source.spans[number]
            with self.source.at(span.line):
                self._filled[number] = self._render(span)
        return self._filled[number]

    def _render(self, span: Span) -> Filled:
        match span.kind:
            case "fence":
                return Filled(highlight(span.content, span.language), "", is_block=True)
            case "code":
                code = re.sub(r"\n *", " ", span.content).strip() or " "
                return Filled(f"<code>{html.escape(code)}</code>", code, is_block=False)
            case "display" if span.alone:
                math = to_mathml(self._with_numbers(span.content), block=True)
                return Filled(f'<div class="formula" tabindex="0" role="group">{math}</div>', "", is_block=True)
            case "display" | "formula":
                math = to_mathml(self._with_numbers(span.content))
                return Filled(math, html.unescape(re.sub("<[^>]*>", "", math)), is_block=False)
            case "placeholder":
                filled = self.fill(parse_placeholder(span.content, alone=span.alone))
                if filled.is_block and not span.alone:
                    raise InputError(f"{span.typed} is a block. Put it on its own line, with blank lines around it.")
                return filled
        raise InputError(UNCLOSED.get(span.typed, UNCLOSED_PLACEHOLDER))

    def _with_numbers(self, latex: str) -> str:
        def number(placeholder: re.Match[str]) -> str:
            text = self.fill(parse_placeholder(placeholder[1], alone=False)).plain.replace("−", "-")
            # Text from the data must not become LaTeX.
            if not NUMBER.fullmatch(text):
                raise InputError(f"{placeholder[0]} is not a number, so it cannot be used in a formula.")
            text = re.sub(r"e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", text)
            return "{" + text.replace(",", "{,}").replace("%", r"\%") + "}"

        return PLACEHOLDER_IN_FORMULA.sub(number, latex)

    def _tag(self, tag: str) -> str:
        return tag if GENERATED_LINK.search(tag) else ATTRIBUTE.sub(self._attribute, tag)

    def _attribute(self, attribute: re.Match[str]) -> str:
        name, typed = attribute["name"].lower(), attribute["value"]
        value = html.unescape(typed[1:-1] if typed[0] in "\"'" else typed)
        for span in map(self.source.span, MARK.finditer(value)):
            if span.kind == "placeholder" and name not in WORDS:
                # A value from the data must not become an address or a script.
                raise self.source.error(span.line, f"{span.typed} cannot be used in {name}, only in text.")
        if name in WORDS:
            changed = MARK.sub(lambda mark: self._fill(int(mark[1])).plain, value)
        elif name in ADDRESSES:
            changed = self._address(self.source.as_typed(value))
        elif name == "srcset":
            changed = re.sub(r"(^\s*|,\s+|(?<=\d[wx]),)([^\s,]\S*[^\s,])", lambda m: m[1] + self._address(m[2]), value)
        else:
            changed = self.source.as_typed(value)
        if name == "id" or (name == "name" and attribute.string.lower().startswith("<a ")):
            self.anchors.append(changed)
        return attribute[0] if changed == value else f'{attribute["name"]}="{html.escape(changed)}"'

    def _address(self, url: str) -> str:
        line = self.source.line_of(url)
        with self.source.at(line):
            return self.links.resolve(url, f"{self.source.where}:{line}")


def _join_japanese_lines(pieces: list[Piece]) -> None:
    """A browser shows a line break as a space, and Japanese has none."""
    visible = [piece for piece in pieces if piece.plain]
    for before, piece, after in zip(visible, visible[1:], visible[2:], strict=False):
        if piece.is_newline:
            sides = before.plain[-1] + after.plain[0]
            wide = [character for character in sides if _is_japanese(character)]
            if len(wide) == len(sides) or any(unicodedata.category(character)[0] == "P" for character in wide):
                piece.html = piece.plain = ""


def _is_japanese(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WFH" and "HANGUL" not in unicodedata.name(character, "")
