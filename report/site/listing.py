"""Posts as one language's lists show them."""

import datetime
from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Struct

from ..core.messages import Language
from ..posts.settings import localize_any
from ..render.documents import Article, BuiltPost
from .addresses import beside, post_path, tag_path


class Tag(Struct, frozen=True):
    name: str
    path: str
    versions: Mapping[Language, str]
    """The path of its page in each of the blog's languages."""


class Entry(Struct, frozen=True):
    slug: str
    language: Language
    """Of the article. It differs from the list's when the post has no translation."""
    path: str
    article: Article
    date: datetime.date | None
    draft: bool
    tags: Sequence[Tag]

    @property
    def year(self) -> int | None:
        return self.date.year if self.date else None

    @property
    def card(self) -> str | None:
        return beside(self.path, self.article.card) if self.article.card else None


def newest_first(posts: Sequence[BuiltPost]) -> list[BuiltPost]:
    """Undated posts come last. Those of one day go by their time, and without one by their slugs."""

    def moment(post: BuiltPost) -> datetime.datetime:
        return datetime.datetime.combine(post.date or datetime.date.min, post.time or datetime.time.min, tzinfo=None)

    return sorted(sorted(posts, key=lambda post: post.slug), key=moment, reverse=True)


def search_index(posts: Sequence[BuiltPost]) -> bytes:
    """Each post's words in every language. It is a script, because a page from file:// can fetch nothing else."""
    words = {post.slug: " ".join(article.words for article in post.articles.values()) for post in posts}
    return b"window.kaikiWords = %b;\n" % msgspec.json.encode(words)


def make_entry(post: BuiltPost, language: Language, languages: Sequence[Language]) -> Entry:
    written_in = language if language in post.articles else next(iter(post.articles))
    tags: dict[str, Tag] = {}
    for tag in post.tags:
        if name := localize_any(tag, language).strip():
            versions = {other: tag_path(other, localize_any(tag, other).strip() or name) for other in languages}
            tags.setdefault(versions[language], Tag(name, versions[language], versions))
    path = post_path(written_in, post.slug)
    return Entry(post.slug, written_in, path, post.articles[written_in], post.date, post.draft, list(tags.values()))
