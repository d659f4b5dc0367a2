"""Blocks as HTML, through the macros of the theme's blocks.html."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import unescape

import jinja2
from markupsafe import Markup

from ..core.blocks import Advice, Block, Code, Details, Figure, Findings, Formula, Items, Note, Table, Text
from ..core.errors import InputError
from ..core.messages import TEX, Language, Translator, to_html
from .documents import Rendered
from .downloads import to_csv
from .environment import locating_mistakes, theme_words
from .table_layout import lay_out

NUMBER_SLOT = re.compile(r'<span class="item-number" data-item="(figure|table)"></span>')
BOX_THEN_PUNCTUATION = re.compile(r"(?:<code>[^<]*</code>|<math\b(?:(?!</math>).)*+</math>)[.,;:!?)。、）」』]+")


def render_blocks(blocks: Sequence[Block], name: str, t: Translator, environment: jinja2.Environment) -> Rendered:
    """`name` is ASCII and unique in the page. Element ids and the names of downloads come from it."""
    renderer = _Renderer(name, t.language, environment)
    html = renderer.render_all(blocks)
    lone = blocks[0] if len(blocks) == 1 else None
    return Rendered(
        html=_typeset(str(html)),
        files=renderer.files,
        explainers=sorted(renderer.explainers),
        has_figure=renderer.counts["figure"] > 0,
        inline=(str(lone.text), _typeset(to_html(lone.text))) if isinstance(lone, Text) else None,
    )


def _typeset(html: str) -> str:
    """Turn the formulas of sentences into MathML."""
    if not TEX.search(html):
        return html
    from .math.mathml import to_mathml

    return TEX.sub(lambda formula: to_mathml(unescape(formula[1])), html)


def number_items(body: str, t: Translator) -> str:
    """Number the figures and the tables of a finished article."""
    counts: Counter[str] = Counter()

    def number(slot: re.Match[str]) -> str:
        kind = slot[1]
        counts[kind] += 1
        return f'<span class="item-number">{theme_words(t.language)(kind, number=counts[kind])}</span>'

    return NUMBER_SLOT.sub(number, body)


def attach_punctuation(body: str) -> str:
    """A browser may break the line after inline code or maths, even before a full stop."""
    return BOX_THEN_PUNCTUATION.sub(r"<span class=unbroken>\g<0></span>", body)


@dataclass
class _Renderer:
    name: str
    language: Language
    environment: jinja2.Environment
    files: dict[str, bytes] = field(default_factory=dict)
    explainers: set[str] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)

    def render_all(self, blocks: Sequence[Block]) -> Markup:
        return Markup("\n").join(self._render(block) for block in blocks)

    def _render(self, block: Block) -> Markup:
        match block:
            case Text() | Items() | Findings() | Note():
                return self._macro(block)
            case Advice():
                return Markup()
            case Table():
                name = self._next_name("table")
                download = f"tables/{name}.csv"
                self.files[download] = to_csv(block)
                return self._macro(block, id=f"table-{name}", shown=lay_out(block), download=download)
            case Figure():
                from ..figures.export import render_svg

                element = f"figure-{self._next_name('figure')}"
                if block.explainer:
                    self.explainers.add(block.explainer.kind)
                return self._macro(block, id=element, svg=render_svg(block.draw, element))
            case Code():
                from .highlighting import highlight

                return self._macro(block, highlighted=Markup(highlight(block.source, block.language)))
            case Formula():
                from .math.mathml import to_mathml

                return self._macro(block, mathml=Markup(to_mathml(block.latex, block=True)))
            case Details():
                return self._macro(block, inner=self.render_all(block.blocks))
        raise InputError(f'"{self.name}" holds a {type(block).__name__}, which is not a block.')

    def _next_name(self, kind: str) -> str:
        self.counts[kind] += 1
        # Two hyphens, so that the second of "fit" cannot be taken for the first of "fit-2".
        return self.name if self.counts[kind] == 1 else f"{self.name}--{self.counts[kind]}"

    def _macro(self, block: Block, **values: object) -> Markup:
        kind = type(block).__name__.lower()
        with locating_mistakes(self.environment):
            # A blog's blocks.html need hold only the macros that it changes.
            modules = (self.environment.get_template(name).module for name in ("blocks.html", "theme/blocks.html"))
            macro = next(getattr(module, kind) for module in modules if hasattr(module, kind))
            return Markup(macro(block, theme_words(self.language), **values)).strip()
