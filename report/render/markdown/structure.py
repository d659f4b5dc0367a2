"""Gives Python-Markdown's element tree the ids and classes that the theme expects, and finds the post's outline."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.extensions.toc import render_inner_html
from markdown.treeprocessors import Treeprocessor
from markdown.util import HTML_PLACEHOLDER_RE

from ...core.messages import Translator
from ...core.terminal import TerminalMessages
from .source import Source

message = TerminalMessages(__file__)

# The attr_list extension needs a space before the brace, and would swallow a set such as {1, 2} after emphasis.
EXPLICIT_ID = re.compile(r"[{｛]:?\s*[#＃]([^\s{}｛｝\"'<>&]+)\s*[}｝]\s*$")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
CAUTIONS = ("warning", "caution", "danger", "attention", "error")


@dataclass
class Section:
    id: str
    level: int
    markup: str


class Structure(Treeprocessor):
    """Keeps the title, the headings and the first paragraphs as HTML whose slots are not yet filled."""

    def __init__(self, md: Markdown, source: Source, t: Translator) -> None:
        super().__init__(md)
        self.source, self.t = source, t.beside(__file__)
        self.title = ""
        self.sections: dict[str, Section] = {}
        self.paragraphs: list[Element] = []

    def run(self, root: Element) -> None:
        if len(root) and root[0].tag == "h1":
            _take_id(root[0])
            self.title = render_inner_html(root[0], self.md)
            root.remove(root[0])
        self._name_headings(root)
        for parent in list(root.iter()):
            for index, child in enumerate(parent):
                classes = child.get("class", "").split()
                if child.tag == "table":
                    parent[index] = _wrapped(child, {"class": "table-scroll", "tabindex": "0", "role": "group"})
                elif child.tag == "pre":
                    child.set("tabindex", "0")
                    parent[index] = _wrapped(child, {"class": "code"})
                elif len(classes) > 1 and classes[0] == "admonition":
                    self._style_callout(child, kind=classes[1])
                elif "task-list-item" in classes:
                    self._label_checkbox(child)
        self.paragraphs = [child for child in root if child.tag == "p" and not _is_raw_html(child)]

    def _name_headings(self, root: Element) -> None:
        """A heading without an id is numbered by its position, so that both languages share the ids."""
        counts: list[int] = []
        for heading in [element for element in root.iter() if element.tag in HEADINGS]:
            # The title is the page's only h1.
            level = max(int(heading.tag[1]), 2)
            counts = (counts + [0] * level)[: level - 1]
            counts[-1] += 1
            name = _take_id(heading) or "section-" + "-".join(map(str, counts))
            if name in self.sections:
                raise self.source.error(self.source.line_of(f"#{name}"), message("same_id", name=name))
            self.sections[name] = Section(name, level, render_inner_html(heading, self.md))
            heading.tag = f"h{level}"
            heading.set("id", name)
            link = {"class": "anchor", "href": f"#{name}", "aria-hidden": "true", "tabindex": "-1"}
            SubElement(heading, "a", link).text = "#"

    def _style_callout(self, callout: Element, kind: str) -> None:
        callout.set("class", "note caution" if kind in CAUTIONS else "note")
        title = callout.find("p[@class='admonition-title']")
        if title is None:
            return
        title.set("class", "note-title")
        # Without a title of the author's, the library repeats the kind in English.
        if len(title) == 0 and (title.text or "").lower() == kind:
            default = kind if kind in ("tip", "important") else "caution" if kind in CAUTIONS else "note"
            title.text = str(self.t(default))

    def _label_checkbox(self, item: Element) -> None:
        """A screen reader needs a name for the box that the tasklist extension has stashed."""
        if stashed := HTML_PLACEHOLDER_RE.search("".join(item.itertext())):
            boxes, index = self.md.htmlStash.rawHtmlBlocks, int(stashed[1])
            label = self.t("done" if "checked" in boxes[index] else "to_do")
            boxes[index] = str(boxes[index]).replace("<input", f'<input aria-label="{label}"')


def _wrapped(element: Element, attributes: dict[str, str]) -> Element:
    wrapper = Element("div", attributes)
    wrapper.append(element)
    return wrapper


def _is_raw_html(paragraph: Element) -> bool:
    return len(paragraph) == 0 and bool(HTML_PLACEHOLDER_RE.fullmatch(paragraph.text or ""))


def _take_id(heading: Element) -> str:
    """Remove a closing `{#id}` from the heading and return the id."""
    holder, attribute = (heading[-1], "tail") if len(heading) else (heading, "text")
    text = getattr(holder, attribute) or ""
    explicit = EXPLICIT_ID.search(text)
    if explicit is None:
        return ""
    setattr(holder, attribute, text[: explicit.start()].rstrip())
    return explicit[1]
