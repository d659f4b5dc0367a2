"""The blocks that every model's page shares."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from kaiki import Block, Text

from . import cautions, opening, performance
from .comparison_table import comparison_table
from .figures.series import series_figure
from .findings import finding_blocks
from .left_out import left_out
from .voice import Voice
from .what_if import what_if_figure

Parts = Mapping[str, Callable[[], Sequence[Block | None]]]


class ModelBlocks(Mapping[str, list[Block]]):
    """The blocks of these `names`, with the analysis's `own` in place of the shared ones, and one for each claim.

    Each is worded when it is looked up, because a page shows few of them.
    """

    def __init__(self, voice: Voice, own: Parts, names: Sequence[str]) -> None:
        shared: Parts = {
            "headline": lambda: [Text(opening.headline(voice))],
            "summary": lambda: [Text(opening.summary(voice))],
            "alert": lambda: [cautions.alert(voice)],
            "series": lambda: [series_figure(voice)],
            "comparison_table": lambda: [comparison_table(voice)],
            "performance": lambda: performance.performance(voice),
            "confusion": lambda: [voice.kind.confusion()],
            "threshold": lambda: [voice.kind.threshold()],
            "what_if": lambda: [what_if_figure(voice)],
            "cautions": lambda: cautions.cautions(voice),
            "left_out": lambda: left_out(voice),
            "checks": lambda: [cautions.checks_table(voice)],
            "diagnostics": lambda: voice.kind.diagnostics(),
        }
        parts = {**shared, **own, **finding_blocks(voice)}
        pieces = [name for name in parts if name.startswith("claims[")]
        self._voice, self._parts = voice, {name: parts[name] for name in [*names, *pieces]}

    def __getitem__(self, name: str) -> list[Block]:
        # A block's words must not depend on which others were looked up before it.
        self._voice.said.clear()
        return [block for block in self._parts[name]() if block]

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)
