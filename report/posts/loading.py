"""Loads a blog's settings and its posts from their folders."""

import re
import unicodedata
from pathlib import Path

from ..core.errors import InputError, errors_at, nearest_name, suggest
from ..core.messages import LANGUAGES
from ..core.terminal import TerminalMessages
from ..core.toml_files import load_settings, read_text
from .context import BuildContext
from .post import Post, check_own_name
from .post_table import PostTable, as_stored
from .settings import DATA, BlogSettings, PostSettings

SLUG = re.compile(r"[^\W_][\w.-]*")
BASE_URL = re.compile(r"https?://[^\s/?#]+(/[^\s?#]*)?")
# Parsing is slow, so it is spared where the key is absent or plainly false. An escape could spell the key too.
MAY_BE_DRAFT = re.compile(rb"draft(?! *= *false)|\\[uUx]")
DRAFT_LINE = re.compile(rb"^(\xef\xbb\xbf)?[ \t]*draft[ \t]*=[ \t]*true\b", re.MULTILINE)
message = TerminalMessages(__file__)


def load_blog_settings(folder: Path) -> BlogSettings:
    if not (folder / "kaiki.toml").is_file():
        raise InputError(message("not_a_blog", folder=str(folder)))
    settings = load_settings(folder / "kaiki.toml", BlogSettings, "kaiki.toml")
    if settings.base_url and not BASE_URL.fullmatch(settings.base_url):
        raise InputError(f"kaiki.toml: {message('bad_base_url')}")
    if len(set(settings.languages)) < len(settings.languages):
        raise InputError(f"kaiki.toml: {message('language_twice')}")
    return settings


def post_folders(blog: Path) -> dict[str, Path]:
    """Each post's folder, by its slug."""
    folders = (path for path in (blog / "posts").glob("*/") if not path.name.startswith((".", "_")))
    return dict(sorted((unicodedata.normalize("NFC", path.name), path) for path in folders if _file_names(path)))


def is_draft(folder: Path) -> bool:
    """Whether the post is a draft, even if its post.toml has a mistake."""
    path = folder / "post.toml"
    if not path.is_file() or not MAY_BE_DRAFT.search(path.read_bytes()):
        return False
    try:
        return load_settings(path, PostSettings, "").draft
    except InputError:
        return DRAFT_LINE.search(path.read_bytes()) is not None


def load_post(slug: str, folder: Path, blog: BlogSettings, context: BuildContext) -> Post | None:
    """None for a post that is written in none of the blog's languages."""
    where, names = f"posts/{slug}", _file_names(folder)
    if "post.toml" not in names:
        raise InputError(message("no_post_toml", folder=where))
    settings = load_settings(folder / "post.toml", PostSettings, f"{where}/post.toml")
    if not SLUG.fullmatch(slug):
        raise InputError(f"{where}: {message('bad_folder_name')}")
    if "jp.md" in names:
        raise InputError(f"{where}/jp.md: {message('jp_is_ja')}")
    written = [language for language in LANGUAGES if f"{language}.md" in names]
    if not written:
        raise InputError(message("no_markdown", folder=where))
    texts = {
        language: read_text(folder / f"{language}.md", f"{where}/{language}.md")
        for language in blog.languages
        if language in written
    }
    if not texts:
        context.progress.say(message("other_language", folder=where))
        return None
    tables = _tables(folder, settings, context, where)
    return Post(slug, settings, texts, tables.pop(DATA, None), context, folder, further_tables=tables)


def _file_names(folder: Path) -> list[str]:
    return [path.name for path in folder.iterdir() if not path.name.startswith(".")]


def _tables(folder: Path, settings: PostSettings, context: BuildContext, where: str) -> dict[str, PostTable]:
    for alias in settings.tables:
        with errors_at(f"{where}/post.toml: tables.{alias}"):
            check_own_name(alias)
    listed = ({DATA: settings.data} if settings.data else {}) | settings.tables
    tables = {}
    for alias, data in listed.items():
        path = as_stored(folder / data.file)
        others_hide = [name for other in listed if other != alias for name in listed[other].hide]
        shared = others_hide if len(listed) > 1 else None
        table = PostTable(path, data, settings.columns, context.progress, folder, where, data.hide, alias, shared)
        if not path.is_file():
            hint = _missing_table_hint(path, [folder / other.file for other in listed.values()])
            problem = message("no_table_file", file=data.file, hint=hint)
            raise InputError(f"{where}/post.toml: {table.section}.file: {problem}")
        tables[alias] = table
    return tables


def _missing_table_hint(path: Path, taken: list[Path]) -> str:
    """A file that may be the table points to a slip. Without one, this may be a clone, which has no tables."""
    names = (
        [name for name in _file_names(path.parent) if path.with_name(name) not in taken] if path.parent.is_dir() else []
    )
    files = [name for name in names if not name.endswith((".md", ".toml", ".py"))]
    near = nearest_name(path.stem, [Path(name).stem for name in files])
    candidates = [name for name in files if Path(name).suffix == path.suffix or Path(name).stem == near]
    return suggest(path.name, candidates) if candidates else message("table_not_in_git")
