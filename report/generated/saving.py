"""Saves a generated post in a blog, as files for its author to edit."""

import datetime
import re
import unicodedata
from pathlib import Path
from typing import Any

import tomli_w

from ..core.errors import InputError, match_column
from ..core.messages import Language, Translator
from ..core.staging import Change, check_writable, replace_files
from ..core.terminal import TerminalMessages
from ..posts.claims import FINDINGS, FINDINGS_NOTE, claim_placeholder
from ..posts.loading import SLUG
from ..posts.post import Post
from .pinning import pinned_analyses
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
    post = generated.post
    texts = {f"{language}.md": _with_single_findings(text, post, language) for language, text in post.texts.items()}
    texts["post.toml"] = _settings_as_toml(generated, request)
    changes: list[Change] = [(table.name, table.source), *((name, text.encode()) for name, text in texts.items())]
    replace_files(folder.parent, [(f"{folder.name}/{name}", content) for name, content in changes])


def _settings_as_toml(generated: GeneratedPost, request: Request) -> str:
    table, post = generated.table, generated.post
    now = datetime.datetime.now().replace(microsecond=0)
    head: dict[str, Any] = {"date": now.date(), "time": now.time(), "tags": [], "draft": False}
    head["data"] = {"file": table.name, **request.reading, **({"hide": table.hidden} if table.hidden else {})}
    if categorical := [match_column(name, [*table.data.columns, *table.hidden]) for name in request.page.categorical]:
        head["columns"] = {name: {"type": "category"} for name in categorical}
    column = generated.leader.given.get("target", next(iter(table.data.columns)))
    hint = Translator(next(iter(post.texts))).beside(__file__)("label_hint")
    example = LABEL_EXAMPLE.format(hint=hint, key=tomli_w.dumps({column: 0}).rpartition(" = ")[0])
    return f"{tomli_w.dumps(head)}{example}\n{tomli_w.dumps({'analyses': pinned_analyses(post, table.data)})}"


def _with_single_findings(text: str, post: Post, language: Language) -> str:
    """Each list of findings as one placeholder for each, so that the author can cut one or write between two."""
    for name, run in post.runs.items():
        whole = f"{{{{ {name}.{FINDINGS} }}}}"
        if whole in text and (names := run.block_names(language)).listed:
            note = [f"{{{{ {name}.{FINDINGS_NOTE} }}}}"] if FINDINGS_NOTE in names.pieces else []
            text = text.replace(whole, "\n\n".join([*(claim_placeholder(name, each) for each in names.listed), *note]))
    return text
