"""A blog's folder, loaded and built."""

import re
import unicodedata
from pathlib import Path

from ..core.errors import InputError, suggest
from ..core.messages import LANGUAGES
from ..core.progress import show_progress
from ..core.toml_files import load_settings, read_text
from ..posts.context import BuildContext
from ..posts.post import Post
from ..posts.post_table import PostTable
from ..posts.settings import BlogSettings, PostSettings
from ..render.environment import make_environment
from .assembly import assemble_blog
from .link_check import check_links
from .pipeline import build_post

SLUG = re.compile(r"[^\W_][\w.-]*")
SOURCE_FOLDERS = ("posts", "analyses", "templates")
BASE_URL = re.compile(r"https?://[^\s/?#]+(/[^\s?#]*)?")


def load_blog_settings(folder: Path) -> BlogSettings:
    if not (folder / "kaiki.toml").is_file():
        raise InputError(f'There is no kaiki.toml in "{folder}". Go to your blog\'s folder, or make one: kaiki new DIR')
    settings = load_settings(folder / "kaiki.toml", BlogSettings, "kaiki.toml")
    if settings.base_url and not BASE_URL.fullmatch(settings.base_url):
        raise InputError('kaiki.toml: base_url must be a full address, such as "https://example.com/blog/".')
    if len(set(settings.languages)) < len(settings.languages):
        raise InputError("kaiki.toml: languages lists a language twice.")
    return settings


def check_outside_sources(folder: Path, out: Path) -> None:
    for name in SOURCE_FOLDERS:
        if out.resolve().is_relative_to((folder / name).resolve()):
            raise InputError(f'Cannot write to "{out}": the next build would read it as a part of {name}/.')


def build_blog(folder: Path, *, drafts: bool = False) -> dict[str, bytes]:
    """Every file of the site, by its path. Nothing is written but the cache."""
    settings = load_blog_settings(folder)
    with show_progress() as progress:
        context = BuildContext(progress, folder)
        environment = make_environment(folder / "templates")
        folders = sorted(path for path in (folder / "posts").glob("*/") if not path.name.startswith((".", "_")))
        posts = [post for path in folders if (post := _load_post(path, settings, context, drafts))]
        progress.expect(sum(post.steps for post in posts))
        languages = {post.slug: list(post.texts) for post in posts}
        # Each post is let go once built, so that only one table is in memory.
        built = [build_post(posts.pop(0), languages, environment) for _ in range(len(posts))]
        check_links(built)
        files = assemble_blog(settings, built, environment, preview=drafts)
    context.cache.prune()
    return files


def _load_post(folder: Path, blog: BlogSettings, context: BuildContext, drafts: bool) -> Post | None:
    slug = unicodedata.normalize("NFC", folder.name)
    where, names = f"posts/{slug}", [path.name for path in folder.iterdir() if not path.name.startswith(".")]
    if not names:
        return None
    if "post.toml" not in names:
        raise InputError(f"{where} has no post.toml. Add one; a line such as date = 2026-04-01 is enough.")
    settings = load_settings(folder / "post.toml", PostSettings, f"{where}/post.toml")
    if settings.draft and not drafts:
        return None
    if not SLUG.fullmatch(slug):
        raise InputError(f"{where}: The folder's name becomes the address, so use only letters, digits, - and _.")
    if "jp.md" in names:
        raise InputError(f"{where}/jp.md: Japanese is ja, so rename it to ja.md.")
    written = [language for language in LANGUAGES if f"{language}.md" in names]
    if not written:
        raise InputError(f"{where} has neither ja.md nor en.md.")
    texts = {
        language: read_text(folder / f"{language}.md", f"{where}/{language}.md")
        for language in blog.languages
        if language in written
    }
    if not texts:
        context.progress.say(f"{where} is left out: it is not written in a language that kaiki.toml lists.")
        return None
    return Post(slug, settings, texts, _table(folder, settings, context, where), context, folder)


def _table(folder: Path, settings: PostSettings, context: BuildContext, where: str) -> PostTable | None:
    if settings.data is None:
        return None
    path = folder / settings.data.file
    if not path.is_file():
        known = suggest(path.name, (path.name for path in folder.iterdir() if path.suffix not in (".md", ".toml")))
        raise InputError(f'{where}/post.toml: data.file: There is no file "{settings.data.file}". {known}')
    return PostTable(path, settings.data, settings.columns, context.progress, folder, where)
