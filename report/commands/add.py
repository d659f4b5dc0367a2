"""`kaiki add`: a generated report, saved as a post that its author can edit."""

import datetime
import re
import shutil
import tempfile
import unicodedata
from dataclasses import replace
from pathlib import Path

import tomli_w

from ..core.errors import InputError
from ..core.progress import show_progress
from ..posts.post import Post
from ..site.blog import SLUG, load_blog_settings
from .request import Request
from .standalone import generate_post

LABEL_HINT = """
# Each language can have its own name and unit for a column:
# [columns.{key}]
# label = {{ ja = "...", en = "..." }}
# unit = {{ ja = "...", en = "..." }}
"""


def add_post(source: Path, request: Request, blog: Path, slug: str | None) -> Path:
    """The new post's folder."""
    languages = load_blog_settings(blog).languages
    if strange := [language for language in request.languages if language not in languages]:
        raise InputError(f'kaiki.toml does not list "{strange[0]}" in languages. Add it there first.')
    name = unicodedata.normalize("NFKC", source.stem).lower()
    slug = slug or re.sub(r"[\W_]+", "-", name).strip("-") or "post"
    if not SLUG.fullmatch(slug):
        raise InputError(f'"{slug}" cannot be part of an address. Give --slug letters, digits, - and _.')
    folder = blog / "posts" / slug
    if folder.exists():
        raise InputError(f"posts/{slug} already exists, and Kaiki never overwrites a post. Choose another --slug.")
    with show_progress() as progress:
        post = generate_post(source, replace(request, languages=request.languages or list(languages)), progress)
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".adding-", dir=folder.parent) as temporary:
        staged = Path(temporary) / slug
        staged.mkdir()
        shutil.copyfile(source, staged / source.name)
        (staged / "post.toml").write_text(_settings_as_toml(post, request), encoding="utf-8")
        for language, text in post.texts.items():
            (staged / f"{language}.md").write_text(text, encoding="utf-8")
        staged.rename(folder)
    return folder


def _settings_as_toml(post: Post, request: Request) -> str:
    assert post.table
    data = post.table.data
    head = {"date": datetime.date.today(), "tags": [], "draft": False}
    head["data"] = {"file": post.table.name, **request.reading}
    if request.categorical:
        head["columns"] = {data.column(name).name: {"type": "category"} for name in request.categorical}
    example = data.column(request.target).name if request.target else next(iter(data.columns))
    hint = LABEL_HINT.format(key=tomli_w.dumps({example: 0}).rpartition(" = ")[0])
    return f"{tomli_w.dumps(head)}{hint}\n{tomli_w.dumps({'analyses': post.settings.analyses})}"
