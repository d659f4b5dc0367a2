"""Totals at the top and the bottom of a grid, which are known by their labels before any column is typed."""

import re

import numpy as np

from ..arrays import among, to_text, trim
from ..cells.kinds import holds_value
from ..grid import Grid, Row
from .labels import AVERAGE, FULL_MARKS, STATISTIC, TOTAL_PATTERN

MOST_TOTALS = 8


def edge_totals(grid: Grid, values: dict[int, str]) -> list[int]:
    """The rows at the top and the bottom whose totals label occurs nowhere else in its column."""
    count = len(grid)
    top = grid.rows(0, MOST_TOTALS)
    bottom = grid.rows(max(0, count - MOST_TOTALS), count)[::-1]
    rows = [*range(leading_totals(grid, top, values)), *range(count - leading_totals(grid, bottom, values), count)]
    return sorted(set(rows)) if len(set(rows)) < count else []


def leading_totals(grid: Grid, rows: list[Row], values: dict[int, str]) -> int:
    count, has_total, has_support = 0, False, False
    for row in rows:
        labels = {index: cell for index, cell in enumerate(row) if cell and not holds_value(cell)}
        if len(labels) == sum(map(bool, row)):
            break
        averages = [index for index, label in labels.items() if AVERAGE.fullmatch(label)]
        totals = [index for index, label in labels.items() if re.match(TOTAL_PATTERN, label)]
        totals += [index for index, label in labels.items() if index < 2 and FULL_MARKS.fullmatch(label)]
        if any(occurs_once(grid, index, labels[index]) for index in totals):
            has_total = True
        elif any(occurs_once(grid, index, labels[index]) for index in averages):
            has_total |= any(index in values or not labels[index].isascii() for index in averages)
            has_support = True
        elif names := [each for i, each in labels.items() if STATISTIC.fullmatch(each) and occurs_once(grid, i, each)]:
            has_support |= not names[0].isascii()  # Max and Min can be people.
        else:
            break
        count += 1
    return count if has_total or (has_support and count > 1) else 0


def occurs_once(grid: Grid, column: int, label: str) -> bool:
    return bool(np.count_nonzero(among(trim(to_text(grid.columns[column])), [label])) == 1)
