"""Names beside points, placed so that none covers another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kaiki import Translator
from kaiki.figures import MUTED, SMALL_SIZE, Box, Chart, line_height, text_width, wrap

from ..models.frame.frame import Frame
from ..numerics.arrays import Floats

LABEL_WIDTH, CLEARANCE, AT_EACH_END = 110, 1.5, 5
NEAR, REACHES = 4, (4, 13, 24)
DIRECTIONS = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))


class NamedPoint(NamedTuple):
    name: str
    x: float
    y: float


def furthest_points(frame: Frame, x: Floats, y: Floats, distances: Floats, t: Translator) -> list[NamedPoint]:
    """The named rows of a frame whose `distances` are furthest above and below zero, the furthest first."""
    if frame.names is None:
        return []
    order = np.argsort(distances)
    ends = [row for row in order[:AT_EACH_END] if distances[row] < 0]
    ends += [row for row in order[-AT_EACH_END:] if distances[row] > 0]
    rows = sorted(ends, key=lambda row: -abs(distances[row]))
    return [NamedPoint(name, x[row], y[row]) for row in rows for name in frame.named([frame.positions[row]], t)]


def label_points(chart: Chart, named: Sequence[NamedPoint], others: Floats | None) -> list[Box]:
    """Write the names in their order, and return where they went. One that finds no room is left out.

    A name keeps off the named points, and covers as few of the `others` as it can. From afar, a line leads to it.
    """
    anchors = chart.place([(each.x, each.y) for each in named])
    points = anchors if others is None else chart.place(others)
    taken: list[Box] = []
    for each, (x, y) in zip(named, anchors, strict=True):
        lines = wrap(each.name, LABEL_WIDTH, SMALL_SIZE)
        size = max(text_width(line, SMALL_SIZE) for line in lines), len(lines) * line_height(SMALL_SIZE)
        free = [
            (_covered(box, points, 2 * CLEARANCE) + reach / 10, reach, box)
            for reach, box in _around(x, y, *size)
            if _is_inside(box, chart.box) and not _covered(box, anchors) and not any(_overlap(box, b) for b in taken)
        ]
        if not free or not _is_inside(Box(x, y, x, y), chart.box):
            continue
        _, reach, box = min(free, key=lambda option: option[0])
        taken.append(box)
        chart.text((box.left + box.right) / 2, (box.top + box.bottom) / 2, lines, size=SMALL_SIZE)
        if reach > NEAR:
            chart.lines([[(x, y), (np.clip(x, box.left, box.right), np.clip(y, box.top, box.bottom))]], MUTED, 0.5)
    return taken


def _around(x: float, y: float, width: float, height: float) -> Iterator[tuple[float, Box]]:
    for reach in REACHES:
        for across, down in DIRECTIONS:
            step = reach / np.hypot(across, down)
            left, top = x + across * (step + width / 2) - width / 2, y + down * (step + height / 2) - height / 2
            yield reach, Box(left, top, left + width, top + height)


def _covered(box: Box, points: Floats, margin: float = CLEARANCE) -> int:
    low, high = np.reshape(box, (2, 2))
    return int(((points > low - margin) & (points < high + margin)).all(axis=1).sum())


def _is_inside(box: Box, outer: Box) -> bool:
    return outer.left <= box.left and box.right <= outer.right and outer.top <= box.top and box.bottom <= outer.bottom


def _overlap(first: Box, second: Box) -> bool:
    apart_across = first.right + CLEARANCE <= second.left or second.right + CLEARANCE <= first.left
    return not (apart_across or first.bottom <= second.top or second.bottom <= first.top)
