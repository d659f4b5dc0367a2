"""The still picture of a what-if figure: lines along a numeric input, or a row for each level of a categorical one."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from kaiki import Translator

from ..models.scenario import Input
from ..models.sweep import Sweep
from ..plotting.clouds import Limits, padded

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEVELS_DRAWN = 12
LABEL_WIDTH = 110


def draw_sweep(varied: Input, swept: Sweep, names: dict[int, str], titles: tuple[str, str], t: Translator) -> Figure:
    """`names` has the rows of the sweep to draw, and `titles` name the input and the outcome."""
    heights = np.vstack([swept.predictions, *([] if swept.interval is None else swept.interval)])
    limits = (-0.02, 1.02) if swept.is_probability else padded(heights.min(), heights.max())
    return (_levels if varied.levels else _lines)(varied, swept, names, titles, limits, t)


def _lines(
    varied: Input, swept: Sweep, names: dict[int, str], titles: tuple[str, str], limits: Limits, t: Translator
) -> Figure:
    from kaiki.figures import PALETTE, Axis, Chart, Key, group_look

    several = len(names) > 1
    keys = [Key(name, *group_look(order)) for order, name in enumerate(names.values()) if several]
    if swept.interval is not None:
        keys = [Key(t("prediction"), PALETTE[0], "-"), Key(t("interval"), PALETTE[0], "--")]
    chart = Chart(Axis(titles[0], (varied.low, varied.high)), Axis(titles[1], limits), t.language, keys=keys)
    if swept.interval is not None:
        lower, upper = (chart.place(np.column_stack([swept.values, ends])) for ends in swept.interval)
        chart.fill([np.vstack([lower, upper[::-1]])], PALETTE[0], 0.12)
        chart.lines([lower, upper], PALETTE[0], 0.8, dashed=True)
    for order, output in enumerate(names):
        (colour, marker), points = group_look(order), np.column_stack([swept.values, swept.predictions[output]])
        chart.curve(points, colour, 2)
        if several:
            chart.marks(chart.place(points[order + 2 :: 10]), colour, 6, marker=marker)
    return chart.figure


def _levels(
    varied: Input, swept: Sweep, names: dict[int, str], titles: tuple[str, str], limits: Limits, t: Translator
) -> Figure:
    from kaiki import figures
    from kaiki.figures import GRID, MUTED, PALETTE, SMALL_SIZE, WIDTH, Key, group_look, line_height, text_width, wrap

    codes, title = np.argsort(-swept.predictions[next(iter(names))], kind="stable"), titles[0]
    if len(codes) > LEVELS_DRAWN:
        title = t("extremes", name=title, count=LEVELS_DRAWN // 2, levels=len(codes))
        codes = np.concatenate([codes[: LEVELS_DRAWN // 2], codes[-LEVELS_DRAWN // 2 :]])
    labels = [wrap(t.level(varied.column, varied.levels[code]), LABEL_WIDTH, SMALL_SIZE) for code in codes]
    left, right = 8 + max(text_width(line, SMALL_SIZE) for lines in labels for line in lines), WIDTH - 10
    heading, outcome = wrap(title, WIDTH - 4), wrap(titles[1], right - left)
    keys = [Key(name, *group_look(order)) for order, name in enumerate(names.values()) if len(names) > 1]
    if swept.interval is not None:
        keys = [Key(t("prediction"), PALETTE[0]), Key(t("interval"), PALETTE[0], "-")]
    legend = figures.Legend(keys, right - left)

    top = 6 + len(heading) * line_height()
    sizes = np.array([6 + len(lines) * line_height(SMALL_SIZE) for lines in labels])
    rows, bottom = top + sizes.cumsum() - sizes / 2, top + sizes.sum()
    legend_top = bottom + 23 + len(outcome) * line_height()
    sheet, scale = figures.Sheet(WIDTH, legend_top + legend.height), figures.Scale(limits, left, right)
    sheet.text(2, top / 2 - 1, heading, align="left")
    sheet.text((left + right) / 2, bottom + 18 + len(outcome) * line_height() / 2, outcome)
    for tick in scale.ticks(t.language, overhang=8):
        sheet.lines([[(tick.place, top), (tick.place, bottom)]], GRID, 0.5)
        sheet.text(tick.label_place, bottom + 9, [tick.label], size=SMALL_SIZE, colour=MUTED)
    for row, lines in zip(rows, labels, strict=True):
        sheet.text(left - 6, row, lines, size=SMALL_SIZE, align="right")
    if swept.interval is not None:
        bars = zip(scale(swept.interval[:, codes]).T, rows, strict=True)
        sheet.lines([[(low, row), (high, row)] for (low, high), row in bars], PALETTE[0], 1.3)
    for order, output in enumerate(names):
        colour, marker = group_look(order)
        sheet.marks(np.column_stack([scale(swept.predictions[output, codes]), rows]), colour, 7, marker=marker)
    legend.draw(sheet, left, legend_top)
    return sheet.figure
