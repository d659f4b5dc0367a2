"""Python-Markdown, with the extensions that bring it close to GitHub's Markdown."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

from markdown import Markdown
from markdown.inlinepatterns import InlineProcessor, SimpleTagInlineProcessor

from ...core.messages import Translator
from ..placeholders import Filled, Placeholder
from . import footnotes
from .layout import Layout
from .slots import Slots
from .source import Source
from .structure import Structure
from .tables import CheckedTables

ALWAYS = ("markdown.extensions.tables", "markdown.extensions.sane_lists", "pymdownx.saneheaders")
# Loading them all takes longer than parsing a post, so these wait for a text that has their syntax.
ON_DEMAND = {
    "markdown.extensions.admonition": ("!!!",),
    "markdown.extensions.footnotes": ("[^",),
    "markdown.extensions.md_in_html": ("markdown", "<details", "<DETAILS"),
    "pymdownx.magiclink": ("://", "www.", "@"),
    "pymdownx.quotes": (">",),
    "pymdownx.superfences": ("```", "~~~"),
    "pymdownx.tasklist": ("[ ]", "[x]", "[X]"),
}
# pymdownx.tilde follows CommonMark's rules for punctuation, which break ~~「重要」~~です.
STRIKETHROUGH = r"(~~)(?!\s)((?:(?!~~).)+?)(?<!\s)~~"
URL_START = r"(?:https?://|www\.)"
AFTER_URL = "\u3000-\u303f\u3041-\u309f\uff01-\uff65"
"""Japanese punctuation and hiragana. An address may hold kanji and katakana, as Wikipedia's do."""
BESIDE_URL = rf"([^\x00-\x7f])(?={URL_START})|{URL_START}[^\s\x02{AFTER_URL}]{{1,2000}}+([{AFTER_URL}])"


class UrlEdges(InlineProcessor):
    """Japanese has no spaces around an address, so the character on each side is hidden from magiclink."""

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[str, int, int]:  # type: ignore[override]
        side = 1 if m[1] else 2
        return m[side], m.start(side), m.end(side)


class Parser(Markdown):
    """For one text, since its slots and its structure belong to that text."""

    def __init__(self, text: str, source: Source, fill: Callable[[Placeholder], Filled], t: Translator) -> None:
        super().__init__(output_format="html")
        self.slots = Slots(self, source, fill)
        self.structure = Structure(self, source, t)
        needed = [name for name, signs in ON_DEMAND.items() if any(sign in text for sign in signs)]
        self._add_extensions([*ALWAYS, *needed])
        self.ESCAPED_CHARS = [*self.ESCAPED_CHARS, "$", "<", "~"]
        # The numbers place each step among the library's own: a higher one runs earlier.
        self.preprocessors.register(self.slots, "slots", 24)
        self.preprocessors.register(Layout(self, self.slots), "layout", 23)
        self.parser.blockprocessors.register(CheckedTables(self.slots, text), "table", 75)
        if "pymdownx.magiclink" in needed:
            self.inlinePatterns.register(UrlEdges(BESIDE_URL, self), "url_edges", 86)
        self.inlinePatterns.register(SimpleTagInlineProcessor(STRIKETHROUGH, "del"), "strikethrough", 65)
        self.treeprocessors.register(footnotes.Footnotes(self, self.slots, t), "used_footnotes", 6)
        self.treeprocessors.register(self.structure, "structure", 5)

    def _add_extensions(self, names: list[str]) -> None:
        every_fence = {"name": "*", "class": "", "format": self.slots.format_fence}
        settings: dict[str, dict[str, Any]] = {
            "markdown.extensions.footnotes": footnotes.SETTINGS,
            "pymdownx.quotes": {"callouts": True},
            "pymdownx.superfences": {"custom_fences": [every_fence], "relaxed_headers": True, "preserve_tabs": True},
        }
        # Given a name, the library would first scan every installed package for entry points.
        self.registerExtensions([import_module(name).makeExtension(**settings.get(name, {})) for name in names], {})
