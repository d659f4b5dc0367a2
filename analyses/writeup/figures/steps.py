"""The answers on an ordered scale, as a stacked bar for each group."""

from collections.abc import Mapping, Sequence

import numpy as np

from kaiki import Figure, join
from kaiki.figures import (
    GRID,
    INK,
    MUTED,
    PALETTE,
    PAPER,
    SMALL_SIZE,
    WIDTH,
    Scale,
    Sheet,
    line_height,
    text_width,
    wrap,
)

from ...models.responses import Ordered
from ...numerics.arrays import Floats, Mask, weighted
from ...numerics.columns import POOLED_LEVEL
from ..voice import Voice

LABEL_SHARE, BAR_HEIGHT, GAP, SWATCH = 0.3, 18, 7, 9
# The steps nearest the cut are the palest. Text in the usual ink must stay readable on the darkest.
PALEST, DARKEST = 0.16, 0.6


def steps_figure(voice: Voice, target: Ordered, heading: str, groups: Mapping[str, Mask]) -> Figure:
    t, frame = voice.t.beside(__file__), voice.model.fit.frame
    counts = np.array([np.bincount(target.values, weighted(1.0 * rows, frame.fit_weights)) for rows in groups.values()])
    shares = counts / counts.sum(axis=1, keepdims=True)
    labels = [t("counted", label=name, rows=int(frame.total(rows))) for name, rows in groups.items()]
    names = [
        join(
            t("and"), [voice.t("pooled_level") if each == POOLED_LEVEL else t.level(target.name, each) for each in step]
        )
        for step in target.steps
    ]
    words = {"target": t.label(target.name), "column": heading, "event": voice.class_name(1)}
    uppers = [
        t("upper", label=name, share=float(own[target.first_upper :].sum()))
        for name, own in zip(groups, shares, strict=True)
    ]
    return Figure(
        lambda: _draw(heading, labels, names, shares, target.first_upper, t.language),
        t("caption_by" if heading else "caption", **words),
        t("alt", shares=uppers, **words),
        t("hint", event=voice.kind.outcome_names[1]),
    )


def _draw(
    heading: str, labels: Sequence[str], names: Sequence[str], shares: Floats, first_upper: int, language: str
) -> Sheet:
    lines = [wrap(label, LABEL_SHARE * WIDTH, SMALL_SIZE) for label in labels]
    left = 8 + max(text_width(line, SMALL_SIZE) for each in lines for line in each)
    title, scale = wrap(heading, WIDTH - 4) if heading else [], Scale((0, 1), left, WIDTH - 14)
    top = 4 + len(title) * line_height()
    sizes = np.array([max(BAR_HEIGHT, len(each) * line_height(SMALL_SIZE)) + GAP for each in lines])
    middles, bottom = top + sizes.cumsum() - sizes / 2, top + sizes.sum()
    keys, height = _key_places(names, bottom + 26)
    sheet = Sheet(WIDTH, height)
    if title:
        sheet.text(2, top / 2, title, align="left")
    for tick in scale.ticks(language, overhang=12, percent=True):
        sheet.lines([[(tick.place, bottom - 2), (tick.place, bottom + 2)]], GRID, 0.8)
        sheet.text(tick.label_place, bottom + 10, [tick.label], size=SMALL_SIZE, colour=MUTED)
    edges = scale(np.cumsum(np.pad(shares, ((0, 0), (1, 0))), axis=1))
    for step, (x, y, name) in enumerate(keys):
        colour, opacity = _look(step, first_upper, len(names))
        bars = [_box(own[step], own[step + 1], middle, BAR_HEIGHT) for own, middle in zip(edges, middles, strict=True)]
        sheet.fill([*bars, _box(x, x + SWATCH, y, SWATCH)], colour, opacity)
        sheet.text(x + SWATCH + 4, y, name, size=SMALL_SIZE, align="left")
    for own, places, middle, label in zip(shares, edges, middles, lines, strict=True):
        sheet.text(left - 6, middle, label, size=SMALL_SIZE, align="right")
        sheet.lines([[(x, middle - BAR_HEIGHT / 2), (x, middle + BAR_HEIGHT / 2)] for x in places[1:-1]], PAPER, 1)
        cut = places[first_upper]
        sheet.lines([[(cut, middle - BAR_HEIGHT / 2 - 2), (cut, middle + BAR_HEIGHT / 2 + 2)]], INK, 1.2)
        for share, start, end in zip(own, places, places[1:], strict=False):
            if end - start > text_width(text := f"{share:.0%}", SMALL_SIZE) + 4:
                sheet.text((start + end) / 2, middle, [text], size=SMALL_SIZE)
    return sheet


def _key_places(names: Sequence[str], top: float) -> tuple[list[tuple[float, float, list[str]]], float]:
    """Where each step's swatch and name go, in rows that wrap, and the height of the sheet."""
    x, tallest, places = 2.0, 0.0, []
    for lines in (wrap(name, WIDTH - SWATCH - 10, SMALL_SIZE) for name in names):
        width, height = (
            SWATCH + 4 + max(text_width(line, SMALL_SIZE) for line in lines),
            len(lines) * line_height(SMALL_SIZE),
        )
        if x > 2 and x + width > WIDTH:
            x, top, tallest = 2.0, top + tallest + 3, 0.0
        places.append((x, top + height / 2, lines))
        x, tallest = x + width + 12, max(tallest, height)
    return places, top + tallest + 4


def _look(step: int, first_upper: int, count: int) -> tuple[str, float]:
    is_upper = step >= first_upper
    depth, side = (step - first_upper, count - first_upper) if is_upper else (first_upper - 1 - step, first_upper)
    return PALETTE[0] if is_upper else PALETTE[1], PALEST + (DARKEST - PALEST) * (depth + is_upper) / max(
        side - 1 + is_upper, 1
    )


def _box(left: float, right: float, middle: float, height: float) -> Floats:
    low, high = middle - height / 2, middle + height / 2
    return np.array([(left, low), (right, low), (right, high), (left, high)])
