"""What passes between rendering and the site. All of it is plain data, so that it can be cached as it is."""

import datetime

from msgspec import Struct, field

from ..core.messages import Language
from ..posts.record import Statement
from ..posts.settings import Localized


class Rendered(Struct, frozen=True):
    """Blocks as HTML. Figures and tables get their numbers when the whole article is known."""

    html: str
    files: dict[str, bytes] = field(default_factory=dict)
    """Downloads, by path from the page's folder."""
    explainers: list[str] = field(default_factory=list)
    """The kinds of explainer whose scripts the page needs."""
    anchors: list[str] = field(default_factory=list)
    """The ids of its figures and tables."""
    has_figure: bool = False
    has_finding_figure: bool = False
    inline: tuple[str, str] | None = None
    """The plain and HTML forms of a lone Text block, for use inside a sentence."""
    advice: list[str] = field(default_factory=list)
    """What the blocks have for the author, which is no part of `html`."""


class Heading(Struct, frozen=True):
    id: str
    level: int
    text: str


class PostLink(Struct, frozen=True):
    """A link to a place in a post, which can be checked only when that post is rendered too."""

    slug: str
    language: Language
    anchor: str
    where: str
    """The file and line of the link."""


class Article(Struct, frozen=True, kw_only=True):
    """One post in one language."""

    title: str
    summary: str
    body: bytes
    """HTML in UTF-8, without the title."""
    headings: list[Heading]
    anchors: list[str]
    """Every id that a link may point to."""
    links: list[PostLink]
    attachments: list[str]
    """The author's files that the page uses, by path from the post's folder."""
    files: dict[str, bytes]
    """What goes beside the page: downloads and the card image."""
    explainers: list[str]
    advice: list[str] = field(default_factory=list)
    """For the author alone, each piece as HTML. Only a preview and a one-off report show it."""
    statements: list[Statement] = field(default_factory=list)
    """The placeholders in its prose."""
    words: str = ""
    """What a search of the blog looks through."""
    card: str | None = None
    """The key in `files` of a 1200 x 630 image of the lead figure."""
    card_alt: str = ""


class BuiltPost(Struct, frozen=True, kw_only=True):
    slug: str
    date: datetime.date | None
    time: datetime.time | None = None
    tags: tuple[Localized, ...]
    draft: bool
    articles: dict[Language, Article]
    results: bytes | None
    """The results file. None for a post without a table."""
