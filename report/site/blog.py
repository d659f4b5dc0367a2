"""Builds every post of a blog, and gathers the files of its site."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..core.errors import InputError
from ..core.progress import show_progress
from ..core.terminal import TerminalMessages
from ..posts.context import BuildContext
from ..posts.loading import is_draft, load_blog_settings, load_post, post_folders
from ..posts.post import Post
from ..posts.settings import PostSettings
from ..render.documents import BuiltPost
from ..render.environment import make_environment
from .assembly import assemble_blog
from .git_rules import TableGuard
from .link_check import check_links
from .pipeline import build_post, name_missing_labels
from .review import drift_in
from .workers import filling_cache

SOURCE_FOLDERS = ("posts", "analyses", "templates")
message = TerminalMessages(__file__)


def check_outside_sources(folder: Path, out: Path) -> None:
    for name in SOURCE_FOLDERS:
        if out.resolve().is_relative_to((folder / name).resolve()):
            raise InputError(message("output_among_sources", out=str(out), folder=name))


def build_blog(folder: Path, *, drafts: bool = False) -> dict[str, bytes]:
    """Every file of the site, by its path. Nothing is written but the cache, and rules that .gitignore lacks."""
    return build_site(folder, drafts=drafts)[0]


def build_site(folder: Path, *, drafts: bool = False) -> tuple[dict[str, bytes], list[BuiltPost]]:
    """The files and the posts. Words that may have drifted from the data stop all but a preview, which has `drafts`."""
    with show_progress() as progress:
        build = _Build(folder, BuildContext(progress, folder))
        built = list(build.build_posts(build.load_posts(with_drafts=drafts)).values())
        if (drift := drift_in(built)) and not drafts:
            raise InputError(drift)
        if drift:
            progress.say(drift)
        progress.working(message("assembling"))
        files = assemble_blog(build.settings, built, build.environment, preview=drafts)
    build.context.cache.prune()
    return files, built


def build_for_review(folder: Path) -> list[BuiltPost]:
    """The posts that would be published, however they have changed."""
    with show_progress() as progress:
        build = _Build(folder, BuildContext(progress, folder))
        return list(build.build_posts(build.load_posts(with_drafts=False)).values())


class _Build:
    """A mistake in a post stops the build. One in a draft only takes the place of that draft's page."""

    def __init__(self, folder: Path, context: BuildContext) -> None:
        self.folder, self.context = folder, context
        self.settings = load_blog_settings(folder)
        self.environment = make_environment(folder / "templates")
        self.folders = post_folders(folder)
        self.drafts = [slug for slug, path in self.folders.items() if is_draft(path)]
        self.error_pages: dict[str, BuiltPost] = {}

    def load_posts(self, *, with_drafts: bool) -> list[Post]:
        posts = []
        for slug, path in self.folders.items():
            if with_drafts or slug not in self.drafts:
                with self._tolerating_drafts(slug):
                    if post := load_post(slug, path, self.settings, self.context):
                        self.context.progress.expect(post.steps)
                        posts.append(post)
        return posts

    def build_posts(self, posts: list[Post]) -> dict[str, BuiltPost]:
        """Empties `posts`, so that only one table at a time is in memory."""
        languages = {post.slug: list(post.texts) for post in posts}
        languages |= {slug: list(page.articles) for slug, page in self.error_pages.items()}
        built, guard = {}, TableGuard(self.folder)
        with filling_cache(self.folder, posts, languages, self.context.progress):
            while posts:
                post = posts.pop(0)
                with self._tolerating_drafts(post.slug):
                    guard.check(post)
                    page = build_post(post, languages, self.environment)
                    built[post.slug] = name_missing_labels(post, page, languages)
        for slug in built:
            with self._tolerating_drafts(slug):
                check_links(built[slug], built | self.error_pages)
        return built | self.error_pages

    @contextmanager
    def _tolerating_drafts(self, slug: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if slug not in self.drafts:
                raise
            self.context.progress.say(message("broken_draft", cause=error))
            self.error_pages[slug] = self._error_page(slug, str(error))

    def _error_page(self, slug: str, error: str) -> BuiltPost:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", error))])
        settings = PostSettings(draft=True, title=message("broken_draft_title", slug=slug))
        texts = dict.fromkeys(self.settings.languages, f"{fence}text\n{error}\n{fence}\n")
        post = Post(slug, settings, texts, None, BuildContext(self.context.progress))
        return build_post(post, {}, self.environment)
