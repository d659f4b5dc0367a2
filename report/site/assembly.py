"""Every file of a blog or a report, by its path in the site. Nothing is written here."""

import functools
from collections.abc import Mapping, Sequence

import jinja2
from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from ..core.errors import InputError
from ..core.messages import Language, Translator
from ..core.terminal import TerminalMessages
from ..posts.settings import BlogSettings, localize_any
from ..render.changes import notice
from ..render.documents import Article, BuiltPost
from ..render.environment import check_overrides, locating_mistakes, read_assets, theme_words
from .addresses import absolute, beside, feed_path, list_path, post_path, relative
from .feeds import atom_feed, sitemap
from .listing import Entry, Tag, make_entry, newest_first, search_index

message = TerminalMessages(__file__)

Versions = Mapping[Language, str]
"""The path of one page in each language that has it."""
# A body goes in as bytes after Jinja has run. Decoding and copying them all would double a large blog's cached build.
BODY_SLOT = Markup("<!--kaiki:body-->")
SEARCH_INDEX = "assets/search-words.js"


class SiteWords(Struct, frozen=True):
    """The `site` of the templates."""

    title: str
    description: str = ""
    author: str = ""
    base_url: str = ""
    home: str | None = None
    """The path of the post list. A report has none."""
    feed: str | None = None


def assemble_blog(
    settings: BlogSettings, posts: Sequence[BuiltPost], environment: jinja2.Environment, *, preview: bool = False
) -> dict[str, bytes]:
    """Only a preview holds the advice for the author."""
    languages = list(dict.fromkeys(settings.languages))
    site = _Site({language: _blog_words(settings, language) for language in languages}, environment, advice=preview)
    posts = newest_first([post for post in posts if post.articles.keys() & languages])
    lists = {language: list_path(language) for language in languages}
    public: dict[str, Versions] = {}
    for language in languages:
        entries = [make_entry(post, language, languages) for post in posts]
        by_tag = _by_tag(entries)
        site.add_page("list.html", lists[language], language, lists, entries=entries, tag=None, by_tag=by_tag)
        public[lists[language]] = lists
        for tag, tagged in by_tag:
            site.add_page("list.html", tag.path, language, tag.versions, entries=tagged, tag=tag, by_tag=by_tag)
        for post, newer, entry, older in zip(posts, [None, *entries], entries, [*entries[1:], None], strict=False):
            if entry.language == language:
                versions = {other: post_path(other, post.slug) for other in languages if other in post.articles}
                site.add_post(post, language, versions, entry.tags, f"results/{post.slug}.json", (older, newer))
                if not post.draft:
                    public[entry.path] = versions
        if settings.base_url:
            published = [entry for entry in entries if entry.language == language and not entry.draft]
            site.files[feed_path(language)] = atom_feed(settings, language, published)
    if settings.base_url:
        site.files["sitemap.xml"] = sitemap(settings.base_url, public)
    titles = {language: words.title for language, words in site.words.items()}
    site.add_page("index.html", "index.html", languages[0], lists, titles=titles)
    site.add_page("404.html", "404.html", languages[0], lists)
    return site.files | {SEARCH_INDEX: search_index(posts), ".nojekyll": b""}


def assemble_report(post: BuiltPost, environment: jinja2.Environment) -> dict[str, bytes]:
    words = {language: SiteWords(theme_words(language)("report")) for language in post.articles}
    site = _Site(words, environment, advice=True)
    versions = {language: list_path(language) for language in post.articles}
    for language in versions:
        site.add_post(post, language, versions, [], "results.json")
    titles = {language: article.title for language, article in post.articles.items()}
    site.add_page("index.html", "index.html", next(iter(versions)), versions, titles=titles)
    return site.files


def _blog_words(settings: BlogSettings, language: Language) -> SiteWords:
    return SiteWords(
        title=localize_any(settings.title, language),
        description=localize_any(settings.description, language),
        author=localize_any(settings.author, language),
        base_url=settings.base_url,
        home=list_path(language),
        feed=feed_path(language) if settings.base_url else None,
    )


def _by_tag(entries: Sequence[Entry]) -> list[tuple[Tag, list[Entry]]]:
    groups: dict[str, tuple[Tag, list[Entry]]] = {}
    for entry in entries:
        for tag in entry.tags:
            groups.setdefault(tag.path, (tag, []))[1].append(entry)
    return sorted(groups.values(), key=lambda group: (-len(group[1]), group[0].name))


class _Site:
    def __init__(self, words: Mapping[Language, SiteWords], environment: jinja2.Environment, *, advice: bool) -> None:
        self.words, self.environment, self.shows_advice = words, environment, advice
        check_overrides(environment)
        self.assets = read_assets(environment)
        self.files = dict(self.assets)

    def add_page(self, template: str, path: str, language: Language, versions: Versions, **values: object) -> None:
        site = self.words[language]
        with locating_mistakes(self.environment):
            page = self.environment.get_template(template).render(
                site=site,
                language=language,
                languages=list(self.words),
                path=path,
                versions=versions,
                assets=self.assets,
                t=theme_words(language),
                words_of=theme_words,
                url=functools.partial(relative, path),
                absolute_url=functools.partial(absolute, site.base_url),
                **values,
            )
        self.files[path] = page.encode()

    def add_post(
        self,
        post: BuiltPost,
        language: Language,
        versions: Versions,
        tags: Sequence[Tag],
        results: str,
        neighbours: tuple[Entry | None, Entry | None] = (None, None),
    ) -> None:
        article, path = post.articles[language], versions[language]
        self._check_explainers(article)
        self.files.update({beside(path, name): content for name, content in article.files.items()})
        if post.results is not None:
            self.files[results] = post.results
        self.add_page(
            "post.html",
            path,
            language,
            versions,
            post=post,
            article=replace(article, advice=[]),
            body=BODY_SLOT,
            tags=tags,
            older=neighbours[0],
            newer=neighbours[1],
            card=beside(path, article.card) if article.card else None,
            results=None if post.results is None else results,
            places=sorted(set.intersection(*(set(post.articles[other].anchors) for other in versions))),
        )
        changes = notice(article.statements, language).encode()
        self.files[path] = self.files[path].replace(BODY_SLOT.encode(), changes + self._body(article, language))

    def _body(self, article: Article, language: Language) -> bytes:
        """The advice comes first in a preview, which only the author sees, and last in a report."""
        if not (self.shows_advice and article.advice):
            return article.body
        is_preview = self.words[language].home is not None
        t = Translator(language).beside(__file__)
        summary = t("preview_advice" if is_preview else "report_advice", count=len(article.advice))
        items = "".join(f"<li>{piece}</li>\n" for piece in article.advice)
        section = f'<details class="advice"><summary>{summary.html}</summary>\n<ul>\n{items}</ul></details>'.encode()
        return b"\n".join([section, article.body] if is_preview else [article.body, section])

    def _check_explainers(self, article: Article) -> None:
        for kind in article.explainers:
            if f"assets/explainers/{kind}.js" not in self.assets:
                raise InputError(message("no_explainer", kind=kind))
