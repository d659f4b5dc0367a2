"""The blocks that every model's page shares."""

from collections.abc import Mapping, Sequence

from kaiki import Block, Blocks, Text

from . import cautions, opening, performance
from .comparison_table import comparison_table
from .figures.series import series_figure
from .findings import finding_blocks
from .left_out import left_out
from .voice import Voice
from .what_if import what_if_figure

Parts = Mapping[str, Sequence[Block | None]]


def model_blocks(voice: Voice, own: Parts, names: Sequence[str]) -> Blocks:
    """Those of the `names` that have something to show, with the analysis's `own` in place of the shared ones."""
    shared: Parts = {
        "headline": [Text(opening.headline(voice))],
        "summary": [Text(opening.summary(voice))],
        "alert": [cautions.alert(voice)],
        "series": [series_figure(voice)],
        "comparison_table": [comparison_table(voice)],
        "performance": performance.performance(voice),
        **voice.kind.score_blocks(),
        "what_if": [what_if_figure(voice)],
        "cautions": cautions.cautions(voice),
        "left_out": left_out(voice),
        "checks": [cautions.checks_table(voice)],
        "diagnostics": voice.kind.diagnostics(),
    }
    parts = {**shared, **own, **finding_blocks(voice)}
    pieces = [name for name in parts if name.startswith("claims[")]
    return {name: [block for block in parts[name] if block] for name in [*names, *pieces]}
