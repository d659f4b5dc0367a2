"""Blocks as HTML, through the macros of the theme's blocks.html."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape, unescape
from itertools import zip_longest

import jinja2
from markupsafe import Markup

from ..core.blocks import (
    Advice,
    Block,
    Claim,
    Code,
    Details,
    Figure,
    Findings,
    Formula,
    Items,
    Note,
    Table,
    Text,
    advice_in,
)
from ..core.errors import InputError
from ..core.messages import TEX, Language, Phrase, Translator, to_html
from ..core.terminal import TerminalMessages
from .captions import replaceable
from .documents import Rendered
from .downloads import to_csv
from .environment import locating_mistakes, theme_words
from .page_passes import bare_terms
from .table_layout import lay_out

message = TerminalMessages(__file__)


def render_blocks(blocks: Sequence[Block], name: str, t: Translator, environment: jinja2.Environment) -> Rendered:
    """`name` is ASCII and unique in the page. Element ids and the names of downloads come from it."""
    renderer = _Renderer(name, t.language, environment)
    html = renderer.render_all(blocks)
    lone = blocks[0] if len(blocks) == 1 else None
    return Rendered(
        html=typeset(str(html)),
        files=renderer.files,
        explainers=sorted(renderer.explainers),
        anchors=renderer.anchors,
        has_figure=renderer.counts["figure"] > 0,
        has_finding_figure=any(isinstance(block, Findings) and any(block.figures) for block in blocks),
        inline=(str(lone.text), typeset(to_html(lone.text))) if isinstance(lone, Text) else None,
        advice=list(map(render_advice, advice_in(blocks))),
    )


def render_advice(advice: Advice) -> str:
    title = f"<strong>{to_html(advice.title)}</strong><br>" if advice.title else ""
    return bare_terms(typeset(title + to_html(advice.text)))


def typeset(html: str) -> str:
    """Turn the formulas of sentences into MathML."""
    if not TEX.search(html):
        return html
    from .math.mathml import to_mathml

    return TEX.sub(lambda formula: to_mathml(unescape(formula[1])), html)


@dataclass
class _Renderer:
    name: str
    language: Language
    environment: jinja2.Environment
    files: dict[str, bytes] = field(default_factory=dict)
    explainers: set[str] = field(default_factory=set)
    anchors: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def render_all(self, blocks: Sequence[Block]) -> Markup:
        return Markup("\n").join(filter(None, map(self._render, blocks)))

    def _render(self, block: Block) -> Markup:
        match block:
            case Text() | Items():
                return self._macro(block)
            case Claim():
                figure = next(filter(None, block.figures), None)
                return self._macro(block, figure=figure and self._figure(figure, small=True))
            case Findings():
                pairs = zip_longest(block.items, block.figures[: len(block.items)])
                return self._macro(block, figures=[figure and self._figure(figure, small=True) for _, figure in pairs])
            case Note():
                return self._macro(_for_readers(block))
            case Advice():
                return Markup()
            case Table():
                name = self._next_name("table")
                download = f"tables/{name}.csv"
                self.files[download] = to_csv(block)
                self.anchors.append(f"table-{name}")
                return self._macro(block, id=f"table-{name}", shown=lay_out(block), download=download)
            case Figure():
                return self._figure(block, small=False)
            case Code():
                from .highlighting import highlight

                return self._macro(block, highlighted=Markup(highlight(block.source, block.language)))
            case Formula():
                from .math.mathml import to_mathml

                return self._macro(block, mathml=Markup(to_mathml(block.latex, block=True)))
            case Details():
                inner = self.render_all(block.blocks)
                return inner and self._macro(block, inner=inner)
        raise InputError(message("not_a_block", name=self.name, kind=type(block).__name__))

    def _figure(self, figure: Figure, *, small: bool) -> Markup:
        from ..figures.export import render_svg

        element = f"figure-{self._next_name('figure')}"
        self.anchors.append(element)
        if figure.explainer:
            self.explainers.add(figure.explainer.kind)
        svg = render_svg(figure.draw, element)
        return self._macro(figure, id=element, svg=svg, small=small)

    def _next_name(self, kind: str) -> str:
        self.counts[kind] += 1
        # Two hyphens, so that the second of "fit" cannot be taken for the first of "fit-2".
        return self.name if self.counts[kind] == 1 else f"{self.name}--{self.counts[kind]}"

    def _macro(self, block: Block, **values: object) -> Markup:
        kind = type(block).__name__.lower()
        if isinstance(block, Table | Figure | Code):
            block = replace(block, caption=replaceable(block.caption))
        with locating_mistakes(self.environment):
            # A blog's blocks.html need hold only the macros that it changes, and the arguments that they use.
            modules = (self.environment.get_template(name).module for name in ("blocks.html", "theme/blocks.html"))
            macro = next(getattr(module, kind) for module in modules if hasattr(module, kind))
            wanted = {name: value for name, value in values.items() if name in macro.arguments or macro.catch_kwargs}
            return Markup(macro(block, theme_words(self.language), **wanted)).strip()


def _for_readers(note: Note) -> Note:
    """The note without its advice, so that no template can publish it, and with a slot for its link."""
    link = f'<kaiki-link to="{escape(note.link)}"></kaiki-link>' if note.link else ""
    return replace(note, text=Phrase(note.text, to_html(note.text) + link), next_step="")
