"""Advice for the author of a post. It is kept apart from the article's body, so a built blog cannot hold it."""

from collections.abc import Iterator, Sequence

from ..core.blocks import Advice
from ..core.messages import Language, Translator
from ..posts.claims import FINDINGS, claim_block, claim_placeholder, is_piece
from ..posts.post import Post
from ..posts.post_table import PostTable
from .filling import ShownBlock
from .rendering import render_advice


def gather_advice(post: Post, placed: Sequence[ShownBlock], language: Language) -> list[str]:
    """Each piece of advice as HTML: from the blocks that the page places, then on how its table was read."""
    pieces = [piece for block in placed for piece in block.rendered.advice]
    pieces += _unplaced_claims(post, placed, language)
    pieces += [piece for table in post.tables.values() for piece in _from_reading(post, table, language)]
    return list(dict.fromkeys(pieces))


def _unplaced_claims(post: Post, placed: Sequence[ShownBlock], language: Language) -> Iterator[str]:
    """A page that places findings one by one does not gain those that a later table brings."""
    for run in post.runs.values():
        blocks = [block.name for block in placed if block.run is run]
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
        return [render_advice(Advice(text)) for note in table.data.notes if (text := advise_on(note, t))]

    return post.context.cache.fetch(table.key, f"advice/{language}", list[str], make)
