"""The habits of R's write.table."""

import re
from itertools import pairwise

from ..cells.headings import heading_says
from ..grid import Row

FEWEST_UNQUOTED_ROWS = 3


def quotes_only_text(lines: list[str]) -> bool:
    """Whether names and words have quotation marks while numbers and NA have none, as R writes a table."""
    body = "".join(lines[1:])
    has_bare_values = re.search(r"\d|NA", re.sub(r'"[^"]*"', "", body)) is not None
    has_quoted_words = re.search(r'"[\w .-]+"', body) is not None
    return re.fullmatch(r'(?:"[^"]*"[^"\w]?)+\s*', lines[0]) is not None and has_bare_values and has_quoted_words


def has_row_names(rows: list[Row], separator: str, is_quoted: bool) -> bool:
    """Whether each row starts with a name of its own, for which the header has no heading, not even an empty one."""
    header, *body = list(filter(None, rows)) if rows and rows[0] else [[]]
    if len(header) < 2 or not body or not all(len(row) == len(header) + 1 and row[-1] for row in body):
        return False
    if len({row[0] for row in body}) < len(body):
        return False
    if is_quoted:
        return True
    # Without R's quotation marks, the header may instead lack its last heading, or a comma may have split a value.
    is_sound = all(header) and len(body) >= FEWEST_UNQUOTED_ROWS and not heading_says(header[0], "row_labels")
    return is_sound and are_row_names([row[0] for row in body]) and not (separator == "," and may_be_split(body))


def are_row_names(cells: list[str]) -> bool:
    """Words, or the row numbers that a filter has left."""
    if all(cell.isdecimal() for cell in cells):
        return all(int(above) < int(below) for above, below in pairwise(cells))
    return all(any(map(str.isalpha, cell)) for cell in cells)


def may_be_split(body: list[Row]) -> bool:
    """Whether two neighbouring columns could be the halves of "Smith, John", 1,200 or 2,5."""
    columns = list(zip(*body, strict=True))
    has_points = any(re.fullmatch(r"-?\d+\.\d+", cell) for row in body for cell in row)
    for left, right in pairwise(columns[1:]):
        are_digits = all(re.fullmatch(r"-?\d+", cell) for cell in left) and all(map(str.isdecimal, right))
        if are_digits and (not has_points or all(len(cell) == 3 for cell in right)):
            return True
    return any(cell.startswith(" ") for row in body for cell in row)
