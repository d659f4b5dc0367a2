"""Draw estimates and intervals as rows of a dot plot."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kaiki import figures
from kaiki.figures import GRID, INK, MUTED, PALETTE, SMALL_SIZE, WIDTH, Key, Legend, Scale, Sheet, line_height, wrap

from ...plotting.ranges import padded

EDGE, GAP, RIGHT_MARGIN = 2, 6, 10
LABEL_WIDTH = 150
ROWS_FOR_TOP_TICKS = 16
TICK_ROOM = 16


class Row(NamedTuple):
    label: str
    estimate: float
    interval: tuple[float, float] | None

    @property
    def is_unclear(self) -> bool:
        return self.interval is not None and self.interval[0] <= 0 <= self.interval[1]


def draw_coefficients(
    groups: Sequence[tuple[str, Sequence[Row]]], axis: str, verdicts: tuple[str, str], language: str
) -> Sheet:
    """Each group has a heading, which may be empty. `verdicts` name the filled and the hollow points."""
    rows = [row for _, members in groups for row in members]
    labels = [wrap(row.label, LABEL_WIDTH, SMALL_SIZE) for row in rows]
    left = EDGE + max(figures.text_width(line, SMALL_SIZE) for label in labels for line in label) + GAP
    ends = np.array([0, *(end for row in rows for end in (row.estimate, *(row.interval or ())))])
    limits = padded(ends[np.isfinite(ends)].min(), ends[np.isfinite(ends)].max())
    scale = Scale(limits, left, WIDTH - RIGHT_MARGIN)
    ticks = scale.ticks(language, overhang=RIGHT_MARGIN - EDGE)

    is_tall = len(rows) >= ROWS_FOR_TOP_TICKS
    bottom, spacing = float(TICK_ROOM if is_tall else EDGE), GAP if len(rows) > 5 else 2 * GAP
    headings, spans = [], []
    middles: list[float] = []
    for heading, members in groups:
        if heading:
            lines = wrap(heading, WIDTH - 2 * EDGE)
            headings.append((bottom + GAP + len(lines) * line_height() / 2, lines))
            bottom += len(lines) * line_height() + GAP + EDGE
        top = bottom
        for label in labels[len(middles) : len(middles) + len(members)]:
            height = len(label) * line_height(SMALL_SIZE) + spacing
            middles.append(bottom + height / 2)
            bottom += height
        spans.append((top, bottom))
    title = wrap(axis, WIDTH - 2 * RIGHT_MARGIN)
    title_middle = bottom + TICK_ROOM + EDGE + len(title) * line_height() / 2
    unclear = np.array([row.is_unclear for row in rows])
    keys = [Key(verdicts[0], PALETTE[0]), Key(verdicts[1], MUTED, hollow=True)] if unclear.any() else []
    legend, legend_top = Legend(keys, WIDTH - 2 * EDGE), title_middle + len(title) * line_height() / 2 + GAP
    sheet = Sheet(WIDTH, legend_top + legend.height)

    def under_plot(width: float) -> float:
        """The middle of something that is centred on the plot if it has room to be."""
        return min((scale.start + scale.end) / 2, WIDTH - EDGE - width / 2)

    sheet.text(under_plot(max(map(figures.text_width, title))), title_middle, title)
    legend.draw(sheet, under_plot(legend.width) - legend.width / 2, legend_top)
    for middle, lines in headings:
        sheet.text(EDGE, middle, lines, align="left")
    for middle, label in zip(middles, labels, strict=True):
        sheet.text(left - GAP, middle, label, size=SMALL_SIZE, align="right")
    for tick in ticks:
        for middle in (bottom + TICK_ROOM / 2 + 1, TICK_ROOM / 2)[: 1 + is_tall]:
            sheet.text(tick.label_place, middle, [tick.label], size=SMALL_SIZE, colour=MUTED)
    sheet.lines([[(tick.place, top), (tick.place, end)] for tick in ticks for top, end in spans], GRID, 0.5)
    sheet.lines([[(left, middle), (scale.end, middle)] for middle in middles], GRID, 0.35)
    sheet.lines([[(float(scale(0)), y) for y in span] for span in spans], INK, 0.8)
    places = np.column_stack([scale([row.estimate for row in rows]), middles])
    for hollow, colour in ((False, PALETTE[0]), (True, MUTED)):
        intervals = [
            [(x, middle) for x in scale(np.clip(row.interval, *limits))]
            for row, middle in zip(rows, middles, strict=True)
            if row.interval and row.is_unclear == hollow
        ]
        sheet.lines(intervals, colour, 1.5)
        sheet.marks(places[unclear == hollow], colour, 5.5 if hollow else 6.4, hollow=hollow)
    return sheet
