"""The loss falling step by step and, with two numeric columns, the boundary moving."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from kaiki import Explainer, Figure, Translator
from kaiki.figures import (
    GRID,
    INK,
    MUTED,
    PALETTE,
    SMALL_SIZE,
    WIDTH,
    Box,
    Key,
    Legend,
    Scale,
    Sheet,
    group_style,
    line_height,
    text_width,
    wrap,
)

from ..plotting.explainers import compact, script_words
from ..plotting.ranges import Limits
from .descent import Descent, Tally

WORDS = ("step", "loss", "play", "pause", "next", "restart", "status", "boundary", "shading")
PLANE_HEIGHT = 190


def descent_figure(descent: Descent, tally: Tally | None, names: list[str], t: Translator) -> Figure:
    t = t.beside(__file__)
    data: dict[str, Any] = {"steps": descent.steps, "losses": compact(descent.losses), "words": script_words(t, *WORDS)}
    fall = t("fall", start=descent.losses[0], end=descent.losses[-1], steps=descent.steps[-1])
    caption, alt, hint = fall, t.paragraph(t("alt_loss"), fall), t("hint_loss")
    if tally:
        x, y = t.labels(tally.columns)
        caption = t.paragraph(t("caption_plane"), fall)
        alt, hint = t.paragraph(t("alt_plane", x=x, y=y), alt), t.paragraph(t("hint_plane"), hint)
        data["plane"] = {
            "axes": [t.axis(column) for column in tally.columns],
            "limits": tally.limits,
            "classes": names,
            "cells": [compact(cells) for cells in tally.cells],
            "weights": compact(_lines(descent)),
        }
    return Figure(lambda: _draw(descent, tally, names, t), caption, alt, hint, Explainer("gradient-descent", data))


def _lines(descent: Descent) -> np.ndarray:
    """The intercept and both slopes at each step. A model without an intercept has 0 there."""
    return np.pad(descent.weights, ((0, 0), (3 - descent.weights.shape[1], 0)))


def _draw(descent: Descent, tally: Tally | None, names: list[str], t: Translator) -> Sheet:
    keys = [Key(name, *group_style(index)) for index, name in enumerate(names)]
    legend = Legend([*keys, Key(t("first"), MUTED, "--"), Key(t("last"), INK, "-")], WIDTH - 4)
    top = legend.height + PLANE_HEIGHT if tally else 0
    bottom = top + (110 if tally else 180)
    sheet = Sheet(WIDTH, bottom)
    if tally:
        legend.draw(sheet, 2, 2)
        _draw_plane(sheet, (legend.height + 2, top), descent, tally, t)
    x, y = _frame(sheet, (top, bottom), (t("step"), t("loss")), (0, max(descent.losses)), t)
    steps = Scale((0, np.log1p(descent.steps[-1] or 1)), *x)
    ticks = [tick for tick in (0, 1, 10, 100, 1000, 10_000) if tick <= descent.steps[-1]]
    _label_ticks(sheet, y.start, [(float(steps(np.log1p(tick))), str(tick)) for tick in ticks])
    sheet.lines([np.column_stack([steps(np.log1p(descent.steps)), y(descent.losses)])], PALETTE[2], 2)
    return sheet


def _draw_plane(sheet: Sheet, span: Limits, descent: Descent, tally: Tally, t: Translator) -> None:
    sides, y = _frame(sheet, span, [t.axis(column) for column in tally.columns], tally.limits[1], t)
    x = Scale(tally.limits[0], *sides)
    _label_ticks(sheet, y.start, [(tick.label_place, tick.label) for tick in x.ticks(t.language, overhang=8)])
    most = max(4, *(cells[:, 2].max() for cells in tally.cells))
    for index, cells in enumerate(tally.cells):
        colour, marker = group_style(index)
        sizes = np.sqrt(16 + 56 * (cells[:, 2] - 1) / (most - 1)).round()
        for size in np.unique(sizes):
            across, up, _ = cells[sizes == size].T
            sheet.marks(np.column_stack([x(across), y(up)]), colour, size, marker=marker, opacity=0.85)
    (low, high), box = np.array(tally.limits).T, Box(x.start, y.end, x.end, y.start)
    for (bias, *slopes), is_first in zip(_lines(descent)[[0, -1]], (True, False), strict=True):
        # In units of the plot's sides, where a line can be placed whatever the columns' scales.
        normal, middle = np.array(slopes) * (high - low), (low + high) / 2
        size = np.hypot(*normal) or 1.0
        nearest = -(bias + middle @ slopes) * normal / size**2
        across, up = (middle + (nearest + np.outer([-1, 1], [-normal[1], normal[0]]) / size) * (high - low)).T
        sheet.lines([np.column_stack([x(across), y(up)])], MUTED if is_first else INK, 1.3, dashed=is_first, clip=box)


def _frame(sheet: Sheet, span: Limits, titles: Sequence[str], limits: Limits, t: Translator) -> tuple[Limits, Scale]:
    """Draw a panel's titles and vertical axis between two heights. Returns its sides and its vertical scale."""
    x_title, y_title = (wrap(title, WIDTH - 40) for title in titles)
    below, above = (len(lines) * line_height() for lines in (x_title, y_title))
    y = Scale(limits, span[1] - below - 20, span[0] + above + 9)
    ticks = y.ticks(t.language, upright=True, overhang=5)
    left, right = 7 + max(text_width(tick.label, SMALL_SIZE) for tick in ticks), WIDTH - 10
    sheet.text(2, span[0] + 2 + above / 2, y_title, align="left")
    sheet.text((left + right) / 2, span[1] - 2 - below / 2, x_title)
    for tick in ticks:
        sheet.text(left - 5, tick.label_place, [tick.label], size=SMALL_SIZE, colour=MUTED, align="right")
    sheet.lines([[(left, tick.place), (right, tick.place)] for tick in ticks], GRID, 0.5)
    sheet.lines([[(left, y.end), (left, y.start), (right, y.start)]], MUTED, 0.6)
    return (left, right), y


def _label_ticks(sheet: Sheet, baseline: float, ticks: list[tuple[float, str]]) -> None:
    for place, label in ticks:
        sheet.text(place, baseline + 9, [label], size=SMALL_SIZE, colour=MUTED)
