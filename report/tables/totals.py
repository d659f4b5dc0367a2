"""Rows of totals, which would be counted as one more observation."""

import re

import numpy as np

from .arrays import among, to_text, trim
from .cell_kinds import is_value, kind_of
from .grid import Grid, Row

GAP = "[ \u3000]*"
JAPANESE = "|".join(
    GAP.join(label) for label in ("合計", "総計", "総合計", "小計", "計", "総数", "全国", "全国計", "全国合計")
)
ENGLISH = "(?:grand |sub-? ?)?totals?|ｔｏｔａｌ|sum|summe|gesamt"
TOTAL_PATTERN = rf"(?i)^(?:0+_?{GAP})?[(（【\[<＜]?(?:{JAPANESE}|{ENGLISH})[)）】\]>＞]?{GAP}(?:[:：]|[(（].*[)）])?$"
# "Average" alone may be a grade, so in a column of words it counts only next to a total.
AVERAGE = re.compile(rf"(?i)(?:全国|総)?平{GAP}均値?|average|mean")
# Spreadsheet users add these below a total or a mean.
STATISTIC = re.compile(
    r"(?i)標準偏差|分散|中央値|最[大小高低][値点]?|件数|人数|s\.?d\.?|std\.?(?: ?dev\.?)?|stdev"
    r"|standard deviation|variance|median|m(?:ax|in)(?:imum)?|count"
)
MOST_TOTALS = 8


def edge_totals(grid: Grid, values: dict[int, str]) -> list[int]:
    """The rows at the top and the bottom whose totals label occurs nowhere else in its column."""
    count = len(grid)
    top = grid.rows(0, MOST_TOTALS)
    bottom = grid.rows(max(0, count - MOST_TOTALS), count)[::-1]
    rows = [*range(leading_totals(grid, top, values)), *range(count - leading_totals(grid, bottom, values), count)]
    return sorted(set(rows)) if len(set(rows)) < count else []


def leading_totals(grid: Grid, rows: list[Row], values: dict[int, str]) -> int:
    count, has_total, has_average = 0, False, False
    for row in rows:
        labels = {index: cell for index, cell in enumerate(row) if cell and not is_value(kind_of(cell))}
        if len(labels) == sum(map(bool, row)):
            break
        averages = [index for index, label in labels.items() if AVERAGE.fullmatch(label)]
        totals = [index for index, label in labels.items() if re.match(TOTAL_PATTERN, label)]
        if any(occurs_once(grid, index, labels[index]) for index in totals):
            has_total = True
        elif any(occurs_once(grid, index, labels[index]) for index in averages):
            has_total |= any(index in values or not labels[index].isascii() for index in averages)
            has_average = True
        elif not any(STATISTIC.fullmatch(label) and occurs_once(grid, i, label) for i, label in labels.items()):
            break
        count += 1
    return count if has_total or (has_average and count > 1) else 0


def occurs_once(grid: Grid, column: int, label: str) -> bool:
    return bool(np.count_nonzero(among(trim(to_text(grid.columns[column])), [label])) == 1)
