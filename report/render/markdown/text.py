"""A post's Markdown as HTML."""

from collections.abc import Callable
from dataclasses import dataclass

from ...core.messages import Translator
from ..documents import Heading
from ..links import Links
from ..placeholders import Filled, Placeholder
from .html import Finisher
from .layout import lay_out
from .spans import Source
from .tree import new_parser

DEEPEST_LISTED = 3


@dataclass(frozen=True)
class Document:
    title: str
    """The plain text of the leading `# heading`, which the body leaves out."""
    summary: str
    """The plain text of the first paragraph."""
    body: str
    headings: list[Heading]
    anchors: list[str]
    """The ids of the headings, the footnotes and the author's own HTML."""


def render_markdown(source: str, where: str, fill: Callable[[Placeholder], Filled], links: Links) -> Document:
    """`fill` is called once for each placeholder, in reading order. Errors name the file `where` and the line."""
    text = Source(source, where)
    parser, structure = new_parser(text, Translator(links.language).beside(__file__))
    markup = text.with_verbatim(parser.convert(lay_out(text.marked, text.block_marks())))
    finisher = Finisher(text, fill, links)
    title = finisher.plain(structure.title)
    body = finisher.html(markup)
    anchors = list(dict.fromkeys(finisher.anchors))
    return Document(
        title=title,
        summary=next(filter(None, map(finisher.plain, structure.paragraphs)), ""),
        body=body,
        headings=[
            Heading(section.id, section.level, finisher.plain(section.markup))
            for section in structure.sections
            if section.level <= DEEPEST_LISTED
        ],
        anchors=anchors,
    )
