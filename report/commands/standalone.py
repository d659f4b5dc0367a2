"""A one-off report: a post whose settings and Markdown are generated."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import InputError
from ..core.messages import Language
from ..core.progress import Progress, show_progress
from ..posts.context import BuildContext
from ..posts.post import Post
from ..posts.post_table import PostTable
from ..posts.settings import PostSettings
from .outline import outline
from .request import Request

if TYPE_CHECKING:
    import pandas as pd


def generate_post(source: Path | pd.DataFrame, request: Request, progress: Progress) -> Post:
    """The post with its results computed and its Markdown written."""
    if not isinstance(source, Path) and not isinstance(source, getattr(sys.modules.get("pandas"), "DataFrame", ())):
        raise InputError(f"The table must be a path or a pandas DataFrame, not {type(source).__name__}.")
    language: Language = "ja" if request.languages == ["ja"] else "en"
    table = PostTable(source, request.read_options, request.columns, progress, language=language)
    settings = PostSettings(analyses=request.analyses(table.data))
    command = request.command(table.name) if table.name else ""
    post = Post(
        "report", settings, dict.fromkeys(request.languages, ""), table, BuildContext(progress), command=command
    )
    progress.expect(post.steps)
    for name, values in post.results["analyses"].items():
        if name in ("ols", "logistic") and "not_applicable" in values:
            progress.say(f"  {post.runs[name].reason(language)}")
    post.texts = {language: outline(post, language) for language in request.languages}
    return post


def compute_report(source: Path, request: Request) -> dict[str, Any]:
    with show_progress() as progress:
        return generate_post(source, request, progress).results


def write_report(source: Path | pd.DataFrame, request: Request, out: Path | None) -> tuple[Path, dict[str, Any]]:
    """The page to open, and the results."""
    from ..render.environment import make_environment
    from ..site.assembly import assemble_report
    from ..site.output import check_output, write_output
    from ..site.pipeline import build_post

    if not request.languages:
        raise InputError("Choose at least one language.")
    out = out or Path(f"{source.stem if isinstance(source, Path) else 'data'}-report")
    check_output(out)
    with show_progress() as progress:
        post = generate_post(source, request, progress)
        environment = make_environment(None)
        files = assemble_report(build_post(post, {post.slug: request.languages}, environment), environment)
    write_output(files, out)
    return out / "index.html", post.results
