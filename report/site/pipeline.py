"""From a post to its finished articles: read, compute, present, render."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2
from msgspec.structs import replace

from ..core.errors import InputError, errors_at
from ..core.messages import Language
from ..posts.fingerprints import digest
from ..posts.post import Post
from ..posts.results import to_json
from ..render.documents import Article, BuiltPost

PostLanguages = Mapping[str, Sequence[Language]]


def build_post(post: Post, posts: PostLanguages, environment: jinja2.Environment) -> BuiltPost:
    """`posts` names every post in the build, for the links between them."""
    results, articles = post.results, {}
    for language in post.texts:
        articles[language] = _with_attachments(post, _article(post, language, posts, environment))
        post.context.progress.advance()
    return BuiltPost(
        slug=post.slug,
        date=post.settings.date,
        tags=post.settings.tags,
        draft=post.settings.draft,
        articles=articles,
        results=to_json(results) if post.table or post.runs else None,
    )


def _article(post: Post, language: Language, posts: PostLanguages, environment: jinja2.Environment) -> Article:
    def render() -> Article:
        from ..render.article import render_article

        post.context.progress.working(f"Rendering {post.slug} ({language})")
        return render_article(post, language, posts, environment)

    if post.folder is None:
        return render()
    # Links and images were checked against these, so a change in either has to be seen.
    surroundings = posts, [(path.relative_to(post.folder).as_posix(), path.is_symlink()) for path in _listing(post)]
    key = digest(post.slug, language, post.texts[language], post.settings, post.inputs, surroundings)
    return post.context.cache.fetch(key, "article", Article, render)


def _listing(post: Post) -> list[Path]:
    assert post.folder
    return sorted(path for path in post.folder.rglob("*") if path.is_file())


def _with_attachments(post: Post, article: Article) -> Article:
    if post.folder is None:
        return article
    attached = {name: post.folder / name for name in article.attachments}
    if post.settings.data and post.settings.data.download:
        attached[Path(post.settings.data.file).name] = post.folder / post.settings.data.file
    if taken := sorted(attached.keys() & {*article.files, "index.html"}):
        raise InputError(f"{post.where(taken[0])}: Kaiki writes a file of this name beside the page. Rename yours.")
    return replace(
        article, files=article.files | {name: _public_copy(post, name, path) for name, path in attached.items()}
    )


def _public_copy(post: Post, name: str, path: Path) -> bytes:
    """The file as it is published: an image loses its metadata."""
    content = path.read_bytes()

    def cleaned() -> bytes:
        from .images import without_metadata

        with errors_at(post.where(name)):
            copy = without_metadata(content, name)
        # The cache need not hold a file that stays as it is.
        return b"" if copy == content else copy

    return post.context.cache.fetch(hashlib.sha256(content).hexdigest(), path.suffix, bytes, cleaned) or content
