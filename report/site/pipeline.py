"""From a post to its finished articles: read, compute, present, render."""

import jinja2
from msgspec.structs import replace

from ..core.messages import Language, Phrase, Translator, join, to_html
from ..core.terminal import TerminalMessages
from ..posts.fingerprints import digest, digest_file
from ..posts.missing_labels import missing_labels
from ..posts.post import Post
from ..posts.results import to_json
from ..posts.settings import RECORD
from ..render.documents import Article, BuiltPost
from .attachments import with_attachments

message = TerminalMessages(__file__)


PostLanguages = dict[str, list[Language]]
"""The languages of every post in the build, by slug, for the links between them."""


def build_post(post: Post, posts: PostLanguages, environment: jinja2.Environment) -> BuiltPost:
    # A generated page asks for each result where it needs it. An author's page must not take the blame for an analysis.
    if post.folder:
        _ = post.results
    articles = {}
    for language in post.texts:
        articles[language] = with_attachments(post, _article(post, language, posts, environment))
        post.context.progress.advance()
    return BuiltPost(
        slug=post.slug,
        date=post.settings.date,
        time=post.settings.time,
        tags=post.settings.tags,
        draft=post.settings.draft,
        articles=articles,
        results=to_json(post.results) if post.tables or post.runs else None,
    )


def _article(post: Post, language: Language, posts: PostLanguages, environment: jinja2.Environment) -> Article:
    def render() -> Article:
        from ..render.article import render_article

        post.context.progress.working(message("rendering", slug=post.slug, language=language))
        return render_article(post, language, posts, environment)

    if post.folder is None:
        return render()
    return post.context.cache.fetch(_article_key(post, language, posts), "article", Article, render)


def _article_key(post: Post, language: Language, posts: PostLanguages) -> str:
    assert post.folder
    # Links and images were checked against the other posts and these files, so a change in either has to be seen.
    paths = sorted(path for path in post.folder.rglob("*") if path.is_file())
    files = [(path.relative_to(post.folder).as_posix(), path.is_symlink()) for path in paths]
    record = digest_file(post.folder / RECORD) if post.folder / RECORD in paths else None
    return digest(post.slug, language, post.texts[language], post.settings, post.inputs, posts, files, record)


def name_missing_labels(post: Post, built: BuiltPost, posts: PostLanguages) -> BuiltPost:
    """Name them in the terminal, and in the advice that a preview shows."""
    if not post.tables or "en" not in built.articles:
        return built
    key, page = _article_key(post, "en", posts), built.articles["en"].body
    if not (keys := post.context.cache.fetch(key, "missing labels", list[str], lambda: missing_labels(post, page))):
        return built
    post.context.progress.say(f"{post.where('post.toml')}: {message('missing_labels', keys=keys)}")
    listed = join(" ", (Phrase(key, f"<code>{to_html(key)}</code>") for key in keys))
    articles = {}
    for language, article in built.articles.items():
        advice = Translator(language).beside(__file__)("missing_labels", keys=listed).html
        articles[language] = replace(article, advice=[advice, *article.advice])
    return replace(built, articles=articles)
