"""Checks the links between posts, which is possible only once every post is rendered."""

from collections.abc import Mapping

from ..core.errors import InputError, suggest
from ..core.terminal import TerminalMessages
from ..render.documents import BuiltPost

message = TerminalMessages(__file__)


def check_links(post: BuiltPost, by_slug: Mapping[str, BuiltPost]) -> None:
    for link in (link for article in post.articles.values() for link in article.links):
        target = by_slug[link.slug]
        # The link works in a preview, which is where the author should hear that it will not on the site.
        if target.draft and not post.draft:
            raise InputError(message("link_to_draft", where=link.where, slug=link.slug))
        anchors = target.articles[link.language].anchors
        if link.anchor and link.anchor not in anchors:
            hint = suggest(link.anchor, anchors)
            problem = message("link_to_no_place", where=link.where, slug=link.slug, anchor=link.anchor, hint=hint)
            raise InputError(problem)
