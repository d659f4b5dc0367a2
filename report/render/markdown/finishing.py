"""The last pass over a post's HTML: fills the slots, rewrites the links and joins Japanese lines.

It reads HTML rather than Python-Markdown's tree, so that the author's own HTML gets the same treatment.
"""

import html
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from html.parser import HTMLParser

from ...core.terminal import TerminalMessages
from ..captions import count_captions, with_captions
from ..links import Links
from .slots import MARK, Slots

message = TerminalMessages(__file__)

Attributes = list[tuple[str, str | None]]
CAPTION_START = re.compile(r"(?:<br>)?\n *[:：]")
LONE_MARK = re.compile(rf"<p>\s*{MARK.pattern} *(?P<captions>{CAPTION_START.pattern}.*?)?\s*</p>", re.DOTALL)
MARK_OR_NEWLINE = re.compile(rf"{MARK.pattern}|(?<! ) *\n *")
ADDRESS_IN_SRCSET = re.compile(r"(^\s*|,\s+|(?<=\d[wx]),)([^\s,]\S*[^\s,])")
ADDRESSES = ("href", "src", "poster", "data", "xlink:href")
WORDS = ("alt", "title", "aria-label")
GENERATED_LINKS = ("anchor", "footnote-ref", "footnote-backref")
UNESCAPED_TAGS = ("script", "style")
LITERAL_TAGS = ("pre", "code", "textarea")
INLINE_TAGS = {"a", "abbr", "b", "code", "del", "em", "i", "ins", "kbd", "mark", "ruby", "s", "small", "span"}
INLINE_TAGS |= {"strong", "sub", "sup", "u"}


@dataclass
class Piece:
    html: str
    plain: str = ""
    is_newline: bool = False


class Finisher(HTMLParser):
    def __init__(self, slots: Slots, links: Links) -> None:
        super().__init__()
        self.slots, self.links, self.source = slots, links, slots.source
        self.anchors: list[str] = []
        self._pieces: list[Piece] = []
        self._open_tags: Counter[str] = Counter()
        self._in_footnote_number = self._plain_only = False

    def html(self, markup: str) -> str:
        self._plain_only = False
        return "".join(piece.html for piece in self._read(markup))

    def plain(self, markup: str) -> str:
        """The text of a heading or a paragraph, without its footnote numbers."""
        self._plain_only = True
        return re.sub(r"[ \n]+", " ", "".join(piece.plain for piece in self._read(markup))).strip()

    def _read(self, markup: str) -> list[Piece]:
        self.reset()
        self._pieces, self._open_tags = [], Counter()
        position = 0
        for lone in LONE_MARK.finditer(markup):
            self.feed(markup[position : lone.start()])
            filled = self.slots.fill(self.slots.of(lone), alone=True)
            if filled.is_block:
                self._pieces.append(Piece(self._captioned(filled.html, lone), filled.plain))
            else:
                self.feed(lone[0])
            position = lone.end()
        self.feed(markup[position:])
        self.close()
        _join_japanese_lines(self._pieces)
        return self._pieces

    def _captioned(self, block: str, lone: re.Match[str]) -> str:
        """The block with the captions that stand under its placeholder, each on a line that starts with a colon."""
        captions, start = [], len(self._pieces)
        for markup in CAPTION_START.split(lone["captions"] or "")[1:]:
            # The end tag makes the parser give up any text that it holds back.
            self.feed(f"<span>{markup.strip()}</span>")
            pieces, self._pieces[start:] = self._pieces[start:], []
            _join_japanese_lines(pieces)
            captions.append("".join(piece.html for piece in pieces) if markup.strip() else "")
        if block and len(captions) > (count := count_captions(block)):
            slot = self.slots.of(lone)
            problem = message("too_many_captions", placeholder=slot.typed, count=count, given=len(captions))
            raise self.source.error(slot.line, problem)
        return with_captions(block, captions)

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        self._open_tags[tag] += 1
        self._in_footnote_number = ("class", "footnote-ref") in attrs
        if not self._is_link_in_link(tag):
            self.handle_startendtag(tag, attrs)

    def handle_startendtag(self, tag: str, attrs: Attributes) -> None:
        typed = self.get_starttag_text() or ""
        if not self._plain_only and dict(attrs).get("class") not in GENERATED_LINKS:
            changed = [
                (name, value and self._attribute(tag, name, value)) for name, value in attrs if name != "markdown"
            ]
            if changed != attrs:
                written = "".join(f' {name}="{html.escape(value or "")}"' for name, value in changed)
                typed = f"<{tag}{written}{'/>' if typed.endswith('/>') else '>'}"
        self._pieces.append(Piece(self.slots.as_typed(typed), "" if tag in INLINE_TAGS else " "))

    def handle_endtag(self, tag: str) -> None:
        if not self._is_link_in_link(tag):
            self._pieces.append(Piece(f"</{tag}>", "" if tag in INLINE_TAGS else " "))
        self._open_tags[tag] = max(self._open_tags[tag] - 1, 0)
        self._in_footnote_number = False

    def handle_data(self, data: str) -> None:
        if self._is_inside(UNESCAPED_TAGS):
            self._pieces.append(Piece(self.slots.as_typed(data)))
        elif self._is_inside(LITERAL_TAGS):
            self._add_text(self.slots.as_typed(data))
        else:
            position = 0
            for match in MARK_OR_NEWLINE.finditer(data):
                self._add_text(data[position : match.start()])
                if match[1]:
                    filled = self.slots.fill(self.slots.of(match))
                    self._pieces.append(Piece(filled.html, filled.plain))
                else:
                    self._pieces.append(Piece("\n", "\n", is_newline=True))
                position = match.end()
            self._add_text(data[position:])

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """A browser reads <![ as the start of a comment, where html.parser may raise."""
        return self.parse_bogus_comment(i)

    def _is_inside(self, tags: tuple[str, ...]) -> bool:
        return any(map(self._open_tags.get, tags))

    def _is_link_in_link(self, tag: str) -> bool:
        """magiclink cannot see that an address is the text of the author's own <a>."""
        return tag == "a" and self._open_tags["a"] > 1 and not self._in_footnote_number

    def _add_text(self, text: str) -> None:
        self._pieces.append(Piece(html.escape(text, quote=False), "" if self._in_footnote_number else text))

    def _attribute(self, tag: str, name: str, value: str) -> str:
        if name in WORDS:
            return MARK.sub(lambda mark: self.slots.fill(self.slots.of(mark)).plain, value)
        for slot in map(self.slots.of, MARK.finditer(value)):
            # A value from the data must not become an address or a script.
            if slot.kind == "placeholder":
                raise self.source.error(slot.line, message("only_in_text", placeholder=slot.typed, attribute=name))
        value = self.slots.as_typed(value)
        if name in ADDRESSES:
            return self._address(value)
        if name == "srcset":
            return ADDRESS_IN_SRCSET.sub(lambda match: match[1] + self._address(match[2]), value)
        if name == "id" or (tag, name) == ("a", "name"):
            self.anchors.append(value)
        return value

    def _address(self, url: str) -> str:
        if self.links.is_external(url):
            return url
        line = self.source.line_of(url)
        with self.source.at(line):
            return self.links.resolve(url, f"{self.source.where}:{line}")


def _join_japanese_lines(pieces: list[Piece]) -> None:
    """A browser shows a line break as a space, and Japanese has none."""
    visible = [piece for piece in pieces if piece.plain]
    for before, piece, after in zip(visible, visible[1:], visible[2:], strict=False):
        if piece.is_newline:
            sides = before.plain[-1:] + after.plain[:1]
            wide = [character for character in sides if _is_japanese(character)]
            if len(wide) == len(sides) or any(unicodedata.category(character)[0] == "P" for character in wide):
                piece.html = piece.plain = ""


def _is_japanese(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WFH" and "HANGUL" not in unicodedata.name(character, "")
