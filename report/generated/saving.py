"""Saves a generated post in a blog, as files for its author to edit."""

import datetime
import re
import unicodedata
from pathlib import Path
from typing import Any

import tomli_w

from ..core.data import Data
from ..core.errors import InputError, match_column
from ..core.messages import Translator
from ..core.staging import Change, check_writable, replace_files
from ..core.terminal import TerminalMessages
from ..posts.loading import SLUG
from ..posts.post import OPTIONS_FROM, Post
from ..posts.runs import Run
from .post import GeneratedPost
from .request import Request

WINDOWS_RESERVED = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³])(\..*)?|.*\.", re.IGNORECASE)
LABEL_EXAMPLE = """
# {hint}
# [columns.{key}]
# label = {{ ja = "...", en = "..." }}
# unit = {{ ja = "...", en = "..." }}
"""
message = TerminalMessages(__file__)


def new_post_folder(blog: Path, source: Path, slug: str | None) -> Path:
    """The folder for a new post, named after the table unless a slug is given."""
    from_file = re.sub(r"[\W_]+", "-", unicodedata.normalize("NFKC", source.stem).lower()).strip("-")
    slug = unicodedata.normalize("NFC", slug or from_file or "post")
    if not SLUG.fullmatch(slug):
        raise InputError(message("bad_slug", slug=slug))
    if WINDOWS_RESERVED.fullmatch(slug):
        raise InputError(message("reserved_slug", slug=slug))
    folder = blog / "posts" / slug
    check_writable(folder.parent)
    if folder.exists():
        raise InputError(message("post_exists", slug=slug))
    return folder


def save_post(generated: GeneratedPost, request: Request, folder: Path) -> None:
    table = generated.table
    assert isinstance(table.source, Path) and table.name
    texts = {f"{language}.md": text for language, text in generated.post.texts.items()}
    texts["post.toml"] = _settings_as_toml(generated, request)
    changes: list[Change] = [(table.name, table.source), *((name, text.encode()) for name, text in texts.items())]
    replace_files(folder.parent, [(f"{folder.name}/{name}", content) for name, content in changes])


def _settings_as_toml(generated: GeneratedPost, request: Request) -> str:
    table, post = generated.table, generated.post
    head: dict[str, Any] = {"date": datetime.date.today(), "tags": [], "draft": False}
    head["data"] = {"file": table.name, **request.reading, **({"hide": table.hidden} if table.hidden else {})}
    if categorical := [match_column(name, [*table.data.columns, *table.hidden]) for name in request.page.categorical]:
        head["columns"] = {name: {"type": "category"} for name in categorical}
    column = generated.leader.given.get("target", next(iter(table.data.columns)))
    hint = Translator(next(iter(post.texts))).beside(__file__)("label_hint")
    example = LABEL_EXAMPLE.format(hint=hint, key=tomli_w.dumps({column: 0}).rpartition(" = ")[0])
    return f"{tomli_w.dumps(head)}{example}\n{tomli_w.dumps({'analyses': _pinned_analyses(post, table.data)})}"


def _pinned_analyses(post: Post, data: Data) -> dict[str, dict[str, Any]]:
    """The analyses with their reference levels written out, so that a later table cannot change their meaning."""
    analyses: dict[str, dict[str, Any]] = {}
    in_force: dict[str, dict[str, str]] = {}
    for name, run in post.runs.items():
        analyses[name] = dict(post.settings.analyses[name])
        inherited = in_force.get(analyses[name].get(OPTIONS_FROM, ""), {})
        in_force[name] = _references(run, data) or inherited
        if in_force[name] != inherited:
            analyses[name]["reference"] = in_force[name]
    return analyses


def _references(run: Run, data: Data) -> dict[str, str]:
    if "references" not in run.outcome.values or not run.accepts("reference"):
        return {}
    given = {data.column(name).name: level for name, level in run.given.get("reference", {}).items()}
    # A withheld column's levels stay out of post.toml, and a pooled level is none of the table's own.
    return given | {
        name: level
        for name, level in run.outcome.values["references"].items()
        if name in data.names("category") and level in data.frame[name].cat.categories
    }
