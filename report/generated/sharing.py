"""Shares a report's work with a copy of the process. A copy only fills the cache, so it changes nothing on the page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import jinja2

from ..core.data import Data
from ..core.forks import can_fork, in_fork
from ..core.messages import LANGUAGES
from ..core.progress import Progress
from ..core.terminal import terminal_language
from ..posts.post import Post
from ..render.advice import gather_advice
from ..render.filling import Filler
from ..render.links import Links
from ..render.markdown.conversion import render_markdown
from ..site.pipeline import build_article
from .closing import general_advice
from .plan import plan
from .post import GeneratedPost
from .request import Request

# For a larger table, the copy would add too much to the peak of memory.
MOST_CELLS = 15_000_000


@contextmanager
def preparing_appendix(post: Post, data: Data, request: Request, environment: jinja2.Environment) -> Iterator[None]:
    """While the model is fitted, a copy guesses the analyses of the appendix, and runs and renders them."""
    if not _can_share(data) or "target" not in request.model:
        yield
        return
    name = plan.choose_predictor(data, request.model)[0]
    # Both processes need the model's modules, so they are imported once.
    _ = post.context.registry.find(name).module
    with _filling_cache(post, lambda: _prepare_appendix(post, data, request, environment)):
        yield
        # The closing lines will need these, which need not wait for the copy.
        post.runs[name].blocks(terminal_language())


def render_side_by_side(generated: GeneratedPost, environment: jinja2.Environment) -> None:
    """Render the user's language here, and the other in a copy."""
    post, own = generated.post, generated.preferred_language
    others = [language for language in post.texts if language != own]
    if others and _can_share(generated.table.data):
        languages = {post.slug: list(post.texts)}
        # Both pages need the results, so they are worked out once.
        _ = post.results
        with _filling_cache(post, lambda: build_article(post, others[0], languages, environment)):
            build_article(post, own, languages, environment)


def _can_share(data: Data) -> bool:
    return can_fork() and data.frame.size <= MOST_CELLS


@contextmanager
def _filling_cache(post: Post, work: Callable[[], object]) -> Iterator[None]:
    """On leaving, the post's cache gains what the work has put in that of the copy."""

    def fill() -> dict[tuple[str, str], Any]:
        post.context.progress = Progress()
        work()
        return post.context.cache.memory

    with in_fork(fill) as wait:
        yield
        post.context.cache.memory = (wait() or {}) | post.context.cache.memory


def _prepare_appendix(post: Post, data: Data, request: Request, environment: jinja2.Environment) -> None:
    names = plan.guess_appendix(data, request.model, post.add_analysis)
    names = [name for name in names if post.runs[name].outcome.applies]
    for language in request.page.languages or LANGUAGES:
        filler, links = Filler(post, language, environment), Links(None, post.slug, language, {}, {})
        render_markdown(plan.write_appendix(names, language), "", filler, links)
        gather_advice(post, filler.placed, language)
    for name in names:
        general_advice(post.runs[name], terminal_language())
