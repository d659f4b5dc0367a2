"""A post's Markdown as HTML, with its title, summary and headings."""

import re
from collections.abc import Callable

from markdown.extensions.toc import render_inner_html
from msgspec import Struct

from ...core.messages import Translator
from ..documents import Heading
from ..links import Links
from ..placeholders import Filled, Placeholder
from .finishing import Finisher
from .parser import Parser
from .source import Source

DEEPEST_LISTED = 3
UNSEEN = dict.fromkeys(map(ord, "\ufeff\x02\x03"))
# A line of full-width spaces looks blank, so it is blank.
LOOKS_BLANK = re.compile(r"^[ \t\u3000]+(?=\r?$)", re.MULTILINE)


class Document(Struct, frozen=True):
    title: str
    """The plain text of the leading `# heading`, which the body leaves out."""
    summary: str
    """The plain text of the first paragraph."""
    body: str
    headings: list[Heading]
    anchors: list[str]
    """The ids of the headings, the footnotes and the author's own HTML."""


def render_markdown(text: str, where: str, fill: Callable[[Placeholder], Filled], links: Links) -> Document:
    """`fill` is called once for each placeholder, in reading order. Errors name the file `where` and the line."""
    parser = Parser(text, Source(where), fill, Translator(links.language))
    markup = parser.convert(LOOKS_BLANK.sub("", text.translate(UNSEEN)))
    structure, finisher = parser.structure, Finisher(parser.slots, links)
    title = finisher.plain(structure.title)
    body = finisher.html(markup)
    paragraphs = (finisher.plain(render_inner_html(paragraph, parser)) for paragraph in structure.paragraphs)
    return Document(
        title=title,
        summary=next(filter(None, paragraphs), ""),
        body=body,
        headings=[
            Heading(section.id, section.level, finisher.plain(section.markup))
            for section in structure.sections.values()
            if section.level <= DEEPEST_LISTED
        ],
        anchors=list(dict.fromkeys(finisher.anchors)),
    )
