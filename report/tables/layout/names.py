"""Header rows to one distinct name for each column."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from ...core.data import ReadingNote
from ..arrays import SPACES
from ..cells.headings import closed_up
from ..cells.units import split_unit
from ..grid import Row


def join_rows(rows: list[Row]) -> list[str]:
    """The words above each column, from the top down."""
    columns = zip(*spread_groups([list(map(closed_up, row)) for row in rows]), strict=True)
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in columns]


def spread_groups(rows: list[Row]) -> list[Row]:
    """A group's name is typed once, above its first column, unless the file repeats or merges such cells."""
    if any(left and left == right for row in rows[:-1] for left, right in pairwise(row)):
        return rows
    spread = [list(row) for row in rows]
    for level, row in enumerate(spread[:-1]):
        for index in range(1, len(row)):
            same_parent = all(upper[index] == upper[index - 1] for upper in spread[:level])
            both_have_children = all(any(lower[i] for lower in rows[level + 1 :]) for i in (index - 1, index))
            if not row[index] and same_parent and both_have_children:
                row[index] = row[index - 1]
    return spread


def count_unclear(names: list[str], columns: list[int]) -> int:
    """How many of these columns lack a name of their own."""
    return len(columns) - len({names[index] for index in columns} - {""})


def fewest_naming_rows(rows: list[Row], columns: list[int]) -> int:
    """How many rows, from the last one up, tell these columns apart as well as any do."""
    return min(range(1, len(rows) + 1), key=lambda count: count_unclear(join_rows(rows[-count:]), columns))


def distinct_names(headings: list[str]) -> tuple[list[str], list[ReadingNote]]:
    typed = [re.sub(r"\s*[\r\n\t]\s*", " ", unicodedata.normalize("NFC", text)).strip(SPACES) for text in headings]
    taken, seen = set(typed), set()
    names = []
    renamed: dict[str, list[str]] = {"unnamed_columns": [], "duplicate_names": []}
    for position, heading in enumerate(typed, 1):
        name = heading
        if not heading or heading in seen:
            number = 2 if heading else position
            while (name := f"{heading or 'column'}_{number}") in taken:
                number += 1
            taken.add(name)
            renamed["duplicate_names" if heading else "unnamed_columns"].append(name)
        seen.add(heading)
        names.append(name)
    return names, [ReadingNote(code, {"columns": columns}) for code, columns in renamed.items() if columns]


def labels_for(names: list[str], has_unit: list[bool]) -> list[str]:
    """Each name without its unit, unless two columns would then be called the same."""
    labels = [split_unit(name)[0] if strip else name for name, strip in zip(names, has_unit, strict=True)]
    uses = Counter(labels)
    return [label if uses[label] == 1 else name for name, label in zip(names, labels, strict=True)]
