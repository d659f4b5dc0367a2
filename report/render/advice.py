"""Advice for the author of a post. It is kept apart from the article's body, so a built blog cannot hold it."""

from collections.abc import Iterable

from ..core.blocks import Advice, advice_in
from ..core.messages import Language, to_html
from ..posts.post import Post
from ..posts.runs import Run
from .page_passes import bare_terms
from .rendering import typeset


def gather_advice(post: Post, placed: Iterable[tuple[Run, str]], language: Language) -> list[str]:
    """Each piece of advice as HTML: from the blocks that the page places, then on how its table was read."""
    pieces = [piece for run, block in placed for piece in _by_block(run, language)[block]]
    return list(dict.fromkeys([*pieces, *_from_reading(post, language)]))


def _by_block(run: Run, language: Language) -> dict[str, list[str]]:
    def make() -> dict[str, list[str]]:
        return {name: list(map(_as_html, advice_in(blocks))) for name, blocks in run.blocks(language).items()}

    return run.context.cache.fetch(run.key, f"advice/{language}", dict[str, list[str]], make)


def _from_reading(post: Post, language: Language) -> list[str]:
    if (table := post.table) is None:
        return []

    def make() -> list[str]:
        from ..tables import advise_on

        t = post.translator(language)
        return [_as_html(Advice(text)) for note in table.data.notes if (text := advise_on(note, t))]

    return post.context.cache.fetch(table.key, f"advice/{language}", list[str], make)


def _as_html(advice: Advice) -> str:
    title = f"<strong>{to_html(advice.title)}</strong><br>" if advice.title else ""
    return bare_terms(typeset(title + to_html(advice.text)))
