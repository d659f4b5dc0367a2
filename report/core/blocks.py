"""What `present` returns. Every string in a block is text; only a sentence made by `t` can carry markup."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Text:
    """A paragraph. It is the one block that may also stand inside an author's sentence."""

    text: str


@dataclass(frozen=True)
class Items:
    items: Sequence[str]


@dataclass(frozen=True)
class Findings:
    """The main results, most important first."""

    items: Sequence[str]
    note: str = ""
    figures: Sequence[Figure | None] = ()
    """A small figure for each item, or None where it has none."""
    headings: Sequence[str] = ()
    """A heading that states each item. With these, the items are sections and not a numbered list."""


class Claim(Findings):
    """A finding that the author has placed by itself. It has no number."""


@dataclass(frozen=True)
class Note:
    text: str
    title: str = ""
    kind: Literal["note", "caution"] = "note"
    next_step: str = ""
    """Advice for the author. Like `Advice`, it never reaches a built blog."""
    link: str = ""
    """The id of the place in the page that has the details."""


@dataclass(frozen=True)
class Advice:
    """Words for the author, such as an option to try. The terminal and a preview show them; a built blog does not."""

    text: str
    title: str = ""


@dataclass(frozen=True)
class Bars:
    """A table cell that shows counts as a small bar chart. `text` stands for it in speech and in the CSV."""

    counts: Sequence[int]
    text: str


@dataclass(frozen=True)
class Verdict:
    """A table cell that says whether a check passed."""

    passed: bool
    text: str


Cell = str | float | Bars | Verdict | None


@dataclass(frozen=True)
class Table:
    """The first cell of a row is its heading. Numbers stay unformatted, so the download has every digit."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    formats: Mapping[int, str] | str = ""
    """A format spec for all numbers, or one for each column index. "p" is for p-values."""
    note: str = ""


@dataclass(frozen=True)
class Explainer:
    """Controls that the theme's script of this kind adds to a figure. `data` is JSON, and never holds rows."""

    kind: str
    data: Mapping[str, Any]


@dataclass(frozen=True)
class Figure:
    draw: Callable[[], Any]
    """Returns a matplotlib figure or a `kaiki.figures.Sheet`. It is called only if the post shows the figure."""
    caption: str
    alt: str
    hint: str = ""
    """One line on how to read it."""
    explainer: Explainer | None = None


@dataclass(frozen=True)
class Code:
    source: str
    language: str = "python"
    caption: str = ""


@dataclass(frozen=True)
class Formula:
    latex: str


@dataclass(frozen=True)
class Details:
    """Blocks that start folded away on a screen."""

    summary: str
    blocks: Sequence[Block]


Block = Text | Items | Findings | Note | Advice | Table | Figure | Code | Formula | Details
Blocks = dict[str, Block | Sequence[Block]]


def figures_in(blocks: Sequence[Block]) -> Iterator[Figure]:
    for block in blocks:
        if isinstance(block, Figure):
            yield block
        elif isinstance(block, Findings):
            yield from filter(None, block.figures)
        elif isinstance(block, Details):
            yield from figures_in(block.blocks)


def advice_in(blocks: Sequence[Block]) -> Iterator[Advice]:
    """Each `Advice`, and each note's next step."""
    for block in blocks:
        if isinstance(block, Advice):
            yield block
        elif isinstance(block, Note) and block.next_step:
            yield Advice(block.next_step, block.title)
        elif isinstance(block, Details):
            yield from advice_in(block.blocks)
