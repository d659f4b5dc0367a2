"""Makes the post that a request asks for."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec import Struct

from ..core.errors import InputError
from ..core.messages import LANGUAGES, Language
from ..core.progress import Progress
from ..core.reading_options import ReadOptions
from ..core.terminal import TerminalMessages, terminal_language
from ..posts.context import BuildContext
from ..posts.post import Post
from ..posts.post_table import PostTable, as_stored, explaining_hidden_columns
from ..posts.runs import Run
from ..posts.settings import ColumnSettings, PostSettings
from .plan import plan
from .request import Request

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "pd.DataFrame | str | os.PathLike[str]"
# With fewer rows Python's own work keeps threads waiting. With more cells, two analyses need too much memory.
THREADED_ROWS, MOST_THREADED_CELLS = 100_000, 50_000_000
LARGE_FILE = 5_000_000
message = TerminalMessages(__file__)


class GeneratedPost(Struct, frozen=True):
    post: Post
    table: PostTable
    leader: Run
    """The analysis that leads the page."""

    @property
    def preferred_language(self) -> Language:
        """The user's language if the post has it, and otherwise its first."""
        return terminal_language() if terminal_language() in self.post.texts else next(iter(self.post.texts))


def generate_post(source: Source, request: Request, progress: Progress) -> GeneratedPost:
    """The post with its analyses chosen and its Markdown written."""
    post, table = empty_post(source, request, progress)

    def results_of(name: str) -> dict[str, Any]:
        return post.runs[name].outcome.values

    with _importing_meanwhile(post, table, plan.usual_analyses(request.model)):
        data, asked = table.data, request.page.analyses
    with explaining_hidden_columns(table, request.model):
        leader = plan.choose_analyses(data, request.model, post.add_analysis, results_of)
    if len(data.frame) >= THREADED_ROWS and data.frame.size <= MOST_THREADED_CELLS:
        _compute_together(post)
    for name in asked:
        post.context.registry.find(name)
    plan.add_asked(asked, post.runs, post.add_analysis)
    for language in request.page.languages or LANGUAGES:
        post.texts[language] = plan.write_outline(
            post.runs, results_of, leader, language, asked=asked, has_file=bool(table.name)
        )
    post.command = request.command(table.name, table.hidden) if table.name else ""
    return GeneratedPost(post, table, post.runs[leader])


@contextmanager
def _importing_meanwhile(post: Post, table: PostTable, analyses: Sequence[str]) -> Iterator[None]:
    """A large file is hashed and read without the interpreter's lock, which leaves time for the imports."""
    if not (isinstance(table.source, Path) and table.source.is_file() and table.source.stat().st_size >= LARGE_FILE):
        yield
        return
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: table.sha256)
        # Both threads need pandas, and two that import the same modules can each wait for the other.
        from .. import tables  # noqa: F401

        pool.submit(lambda: [post.context.registry.find(name).module for name in analyses])
        yield


def _compute_together(post: Post) -> None:
    """The analyses that only support the leader need nothing of one another, and numpy lets them share two cores."""
    runs = list(post.runs.values())
    for run in runs:
        # Two threads that import the same modules can each wait for the other.
        _ = run.analysis.module
    with ThreadPoolExecutor(2) as pool:
        tasks = [pool.submit(copy_context().run, getattr, run, "outcome") for run in runs]
        for task in [*tasks, pool.submit(copy_context().run, getattr, post, "summaries")]:
            task.result()


def empty_post(source: Source, request: Request, progress: Progress) -> tuple[Post, PostTable]:
    """A post with a table, and as yet no analyses or words."""
    columns = {name: ColumnSettings(type="category") for name in request.page.categorical}
    table = PostTable(as_table(source), ReadOptions(**request.reading), columns, progress, hide=request.page.hide)
    return Post("report", PostSettings(), {}, table, BuildContext(progress)), table


def as_table(source: Source) -> Path | pd.DataFrame:
    if isinstance(source, str | os.PathLike):
        return as_stored(Path(source).expanduser())
    if not isinstance(source, getattr(sys.modules.get("pandas"), "DataFrame", ())):
        raise InputError(message("not_a_table", kind=type(source).__name__))
    return source
