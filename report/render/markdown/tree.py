"""Turns Python-Markdown's element tree into the structure that the theme styles."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.extensions.admonition import AdmonitionProcessor
from markdown.extensions.footnotes import FootnoteExtension
from markdown.extensions.toc import render_inner_html
from markdown.treeprocessors import Treeprocessor

from ...core.errors import suggest
from ...core.messages import Translator
from .spans import MARK, Source

EXPLICIT_ID = re.compile(r"\s*[{｛]:?\s*[#＃]([^\s{}｛｝\"'<>&]+)\s*[}｝]\s*$")
FOOTNOTE_MARK = re.compile(r"\[\^([^\]\s]+)\]")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
CAUTIONS = ("warning", "caution", "danger", "attention", "error")
SCROLLING = {"tabindex": "0", "role": "group"}


@dataclass
class Section:
    id: str
    level: int
    markup: str


class Callouts(AdmonitionProcessor):
    """`!!! kind "title"`, with the theme's classes and a default title in the page's language."""

    CLASSNAME = "note"
    CLASSNAME_TITLE = "note-title"
    RE = re.compile(r"(?:^|\n)!!! ?([\w-]+)(?:[ \u3000]+(.*?))? *(?:\n|$)")
    t: Translator

    def get_class_and_title(self, match: re.Match[str]) -> tuple[str, str | None]:
        kind = match[1].lower()
        default = self.t(kind if kind in ("tip", "important") else "caution" if kind in CAUTIONS else "note")
        title = re.sub(r'^["“”](.*)["“”]$', r"\1", match[2]) if match[2] else str(default)
        return "caution" if kind in CAUTIONS else "", title


class Structure(Treeprocessor):
    """Also keeps the title, the first paragraph and the headings, as HTML that still holds marks."""

    def __init__(self, md: Markdown, source: Source, t: Translator) -> None:
        super().__init__(md)
        self.source, self.t = source, t
        self.title = ""
        self.paragraphs: list[str] = []
        self.sections: list[Section] = []

    def run(self, root: Element) -> None:
        if len(root) and root[0].tag == "h1":
            _take_id(root[0])
            self.title = render_inner_html(root[0], self.md)
            root.remove(root[0])
        self._name_headings(root)
        for parent in list(root.iter()):
            parent[:] = [block for child in parent for block in self._dress(child)]
        self.paragraphs = [render_inner_html(child, self.md) for child in root if self._is_prose(child)]

    def _is_prose(self, element: Element) -> bool:
        # Python-Markdown holds a block of raw HTML as a paragraph with one stashed item.
        return element.tag == "p" and not (len(element) == 0 and re.fullmatch("\x02[^\x03]*\x03", element.text or ""))

    def _name_headings(self, root: Element) -> None:
        counts = [0] * len(HEADINGS)
        for heading in [element for element in root.iter() if element.tag in HEADINGS]:
            # The title is the page's only h1.
            level = max(int(heading.tag[1]), 2)
            heading.tag = f"h{level}"
            counts[level - 2 :] = [counts[level - 2] + 1] + [0] * (len(HEADINGS) - level + 1)
            name = _take_id(heading) or "section-" + "-".join(map(str, counts[: level - 1]))
            if any(section.id == name for section in self.sections):
                raise self.source.error(self.source.line_of(f"#{name}"), f'Two headings have the id "{name}".')
            self.sections.append(Section(name, level, render_inner_html(heading, self.md)))
            heading.set("id", name)
            link = {"class": "anchor", "href": f"#{name}", "aria-hidden": "true", "tabindex": "-1"}
            SubElement(heading, "a", link).text = "#"

    def _dress(self, element: Element) -> list[Element]:
        if element.tag == "table":
            wrapper = Element("div", {"class": "table-scroll", **SCROLLING})
            wrapper.append(element)
            return [wrapper]
        if element.get("class") == "note ":
            element.set("class", "note")
        elif element.get("class") == "footnote":
            element.attrib.update({"role": "doc-endnotes", "aria-label": str(self.t("footnotes"))})
        elif element.get("class") == "footnote-backref":
            element.set("aria-label", element.get("title", ""))
        elif element.tag in ("p", "li"):
            self._find_blocks(element)
        return [element]

    def _find_blocks(self, element: Element) -> None:
        for text in [element.text, *(child.tail for child in element)]:
            for mark in MARK.finditer(text or ""):
                span = self.source.span(mark)
                is_whole = element.tag == "p" and len(element) == 0 and (text or "").strip() == mark[0]
                if span.kind == "placeholder":
                    span.alone = is_whole and element.get("class") != Callouts.CLASSNAME_TITLE
                else:
                    span.alone = span.kind in ("fence", "display")


class UndefinedFootnotes(Treeprocessor):
    """Python-Markdown would leave such a mark in the page as typed."""

    def __init__(self, md: Markdown, source: Source, footnotes: FootnoteExtension) -> None:
        super().__init__(md)
        self.source, self.footnotes = source, footnotes

    def run(self, root: Element) -> None:
        for element in root.iter():
            prose = [element.tail] if element.tag == "code" else [element.text, element.tail]
            if mark := FOOTNOTE_MARK.search(" ".join(filter(None, prose))):
                typed = self.source.as_typed(mark[0])
                known = f" {suggest(mark[1], self.footnotes.footnotes)}" if self.footnotes.footnotes else ""
                advice = f'Add a line that starts with "{typed}:", or write \\[ for the bracket itself.'
                raise self.source.error(self.source.line_of(typed), f"There is no footnote {typed}.{known} {advice}")


def _take_id(heading: Element) -> str:
    """Remove a closing `{#id}` from the heading and return the id."""
    holder, attribute = (heading[-1], "tail") if len(heading) else (heading, "text")
    text = getattr(holder, attribute) or ""
    explicit = EXPLICIT_ID.search(text)
    if explicit is None:
        return ""
    setattr(holder, attribute, text[: explicit.start()])
    return explicit[1]


def new_parser(source: Source, t: Translator) -> tuple[Markdown, Structure]:
    footnotes = FootnoteExtension(
        BACKLINK_TITLE=str(t("back", number="%d")), BACKLINK_TEXT="↩\ufe0e", SEPARATOR="-", USE_DEFINITION_ORDER=False
    )
    md = Markdown(extensions=["tables", footnotes, "sane_lists", "md_in_html"], output_format="html")
    md.ESCAPED_CHARS = [*md.ESCAPED_CHARS, *"$<~"]
    callouts = Callouts(md.parser)
    callouts.t = t
    md.parser.blockprocessors.register(callouts, "callouts", 105)
    md.treeprocessors.register(UndefinedFootnotes(md, source, footnotes), "undefined_footnotes", 6)
    structure = Structure(md, source, t)
    md.treeprocessors.register(structure, "structure", 5)
    return md, structure
