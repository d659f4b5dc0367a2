"""Prepares a report's appendix in a copy of the process, while this one fits the model.

The copy guesses the appendix's analyses and only fills the cache, so a wrong guess changes nothing on the page.
"""

from collections.abc import Iterator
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
from .closing import general_advice
from .plan import plan
from .request import Request

# For a larger table, the copy would add too much to the peak of memory.
MOST_CELLS = 15_000_000


@contextmanager
def preparing_appendix(post: Post, data: Data, request: Request, environment: jinja2.Environment) -> Iterator[None]:
    """On leaving, the post's cache gains what the copy has made."""
    if not can_fork() or "target" not in request.model or data.frame.size > MOST_CELLS:
        yield
        return
    name = plan.choose_predictor(data, request.model)[0]
    # Both processes need the model's modules, so they are imported once.
    _ = post.context.registry.find(name).module
    with in_fork(lambda: _prepare(post, data, request, environment)) as wait:
        yield
        # The model's sentences need not wait for the copy.
        for language in request.page.languages or LANGUAGES:
            post.runs[name].blocks(language)
        post.context.cache.memory |= wait() or {}


def _prepare(post: Post, data: Data, request: Request, environment: jinja2.Environment) -> dict[tuple[str, str], Any]:
    post.context.progress = Progress()
    names = plan.guess_appendix(data, request.model, post.add_analysis)
    names = [name for name in names if post.runs[name].outcome.applies]
    for language in request.page.languages or LANGUAGES:
        filler, links = Filler(post, language, environment), Links(None, post.slug, language, {}, {})
        render_markdown(plan.write_appendix(names, language), "", filler, links)
        gather_advice(post, filler.placed, language)
    for name in names:
        general_advice(post.runs[name], terminal_language())
    return post.context.cache.memory
