"""Advice for the author of a post. It is kept apart from the article's body, so a built blog cannot hold it."""

from collections.abc import Iterator, Sequence

from ..core.blocks import Advice, advice_in
from ..core.messages import Language, Translator, to_html
from ..posts.claims import FINDINGS, claim_block, claim_placeholder, is_piece
from ..posts.post import Post
from ..posts.post_table import PostTable
from ..posts.runs import Run
from .page_passes import bare_terms
from .rendering import typeset


def gather_advice(post: Post, placed: Sequence[tuple[Run, str]], language: Language) -> list[str]:
    """Each piece of advice as HTML: from the blocks that the page places, then on how its table was read."""
    pieces = [piece for run, block in placed for piece in _by_block(run, language)[block]]
    pieces += _unplaced_claims(post, placed, language)
    pieces += [piece for table in post.tables.values() for piece in _from_reading(post, table, language)]
    return list(dict.fromkeys(pieces))


def _by_block(run: Run, language: Language) -> dict[str, list[str]]:
    def make() -> dict[str, list[str]]:
        return {name: list(map(_as_html, advice_in(blocks))) for name, blocks in run.blocks(language).items()}

    return run.context.cache.fetch(run.key, f"advice/{language}", dict[str, list[str]], make)


def _unplaced_claims(post: Post, placed: Sequence[tuple[Run, str]], language: Language) -> Iterator[str]:
    """A page that places findings one by one does not gain those that a later table brings."""
    for run in post.runs.values():
        blocks = [block for other, block in placed if other is run]
        if FINDINGS in blocks or not any(map(is_piece, blocks)):
            continue
        listed = run.block_names(language).listed
        left = [each for each in listed if not any(block.startswith(claim_block(each)) for block in blocks)]
        if placeholders := [claim_placeholder(run.name, each) for each in left]:
            yield Translator(language).beside(__file__)("unplaced", placeholders=placeholders).html


def _from_reading(post: Post, table: PostTable, language: Language) -> list[str]:
    def make() -> list[str]:
        from ..tables import advise_on

        t = post.translator(language, table)
        return [_as_html(Advice(text)) for note in table.data.notes if (text := advise_on(note, t))]

    return post.context.cache.fetch(table.key, f"advice/{language}", list[str], make)


def _as_html(advice: Advice) -> str:
    title = f"<strong>{to_html(advice.title)}</strong><br>" if advice.title else ""
    return bare_terms(typeset(title + to_html(advice.text)))
