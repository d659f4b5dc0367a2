"""The blocks of one analysis as HTML, and its card image. Both are kept in the cache."""

import re

import jinja2
import msgspec

from ..core.blocks import figures_in
from ..core.messages import Language
from ..posts.fingerprints import digest
from ..posts.runs import Run
from .documents import Rendered
from .rendering import render_blocks


class Card(msgspec.Struct, frozen=True):
    image: bytes
    alt: str


def render_run_block(run: Run, language: Language, block: str, environment: jinja2.Environment) -> Rendered:
    def make() -> Rendered:
        blocks, name = run.presented(language)[block], f"{run.name}-{block}"
        safe = name if re.fullmatch(r"[a-z][\w-]*", name, re.ASCII) else f"block-{digest(name)[:8]}"
        with run.running():
            return render_blocks(blocks, safe, run.translator(language), environment)

    return run.context.cache.fetch(run.key, f"block/{language}/{block}", Rendered, make)


def render_run_card(run: Run, language: Language, block: str) -> Card:
    def make() -> Card:
        from ..figures.export import render_card

        # Presented afresh, since exporting may change a figure that `present` drew itself.
        figure = next(figures_in(run.present(language)[block]))
        with run.running():
            return Card(render_card(figure.draw), str(figure.alt))

    return run.context.cache.fetch(run.key, f"card/{language}/{block}", Card, make)
