"""Rows of totals, which would be counted as one more observation."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .arrays import among, matches, to_text, trim
from .cell_kinds import is_value, kind_of
from .grid import Grid, Row
from .typed import Typed

GAP = "[ \u3000]*"
JAPANESE = "|".join(
    GAP.join(label)
    for label in ("合計", "合計点", "総計", "総合計", "小計", "計", "総数", "全国", "全国計", "全国合計")
)
ENGLISH = "(?:grand |sub-? ?)?totals?|ｔｏｔａｌ|sum|summe|gesamt(?:ergebnis)?|total g[eé]n[eé]ral|totale complessivo"
TOTAL_PATTERN = rf"(?i)^(?:0+_?{GAP})?[(（【\[<＜]?(?:{JAPANESE}|{ENGLISH})[)）】\]>＞]?{GAP}(?:[:：]|[(（].*[)）])?$"
# A subtotal carries its group's name. 計 needs a space or a group's ending before it, or 時計 would be one.
SUBTOTAL = "(?:[ _\u3000](?:集?計|(?:sub-?)?total)|[小合]計|[県市区部課店月年期]計|地方計)$"
ANY_TOTAL_PATTERN = f"{TOTAL_PATTERN}|{SUBTOTAL}"
# A mark sheet gives the full marks a row of their own.
FULL_MARKS = re.compile(r"(?i)満点|配点|points possible")
# "Average" alone may be a grade, so in a column of words it counts only next to a total.
AVERAGE = re.compile(rf"(?i)(?:全国|総|全体|クラス|学年|学級)?平{GAP}均[値点]?|(?:class |overall )?average|mean")
# Spreadsheet users add these below a total or a mean.
STATISTIC = re.compile(
    r"(?i)標準偏差|分散|中央値|最[大小高低][値点]?|件数|(?:受験)?人数|(?:受験|回答)者数"
    r"|s\.?d\.?|std\.?(?: ?dev\.?)?|stdev"
    r"|standard deviation|variance|median|m(?:ax|in)(?:imum)?|highest|lowest|count"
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
    count, has_total, has_support = 0, False, False
    for row in rows:
        labels = {index: cell for index, cell in enumerate(row) if cell and not is_value(kind_of(cell))}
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


def kept_totals(columns: list[Typed]) -> tuple[int, ...]:
    """The positions of the rows that have a label for totals and are still in the table."""
    labels = [each.values for each in columns if each.type in ("category", "text") and each.has_note("inner_totals")]
    rows = [matches(pc.fill_null(pa.array(values).cast(pa.string()), ""), ANY_TOTAL_PATTERN) for values in labels]
    return tuple(np.flatnonzero(np.any(rows, axis=0)).tolist()) if rows else ()
