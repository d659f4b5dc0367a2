"""The lines at the top of a text file that are no rows: Excel's `sep=;`, comments that start with #, and prose."""

import re
from itertools import pairwise, takewhile

from ...core.reading_options import ReadOptions
from ..cells.kinds import holds_value
from .separators import check_separator, detect_separator, split, usual_width

DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]*', re.IGNORECASE)
# Not #1, #N/A or a colour such as #ff0000.
COMMENT = re.compile(r'"?#(?!\d|N/A|[0-9a-fA-F]{6}\b)')
LINES_INSPECTED = 120


def read_preamble(lines: list[str], options: ReadOptions) -> tuple[str, list[int], str]:
    """The separator, the numbers of the comments' lines, and the text that comes before the first row."""
    declared = DECLARATION.fullmatch(lines[0])
    first = 1 if declared else 0
    start = first + len(list(takewhile(lambda line: COMMENT.match(line) or not line.strip(), lines[first:])))
    if start == len(lines):
        start = first
    rows = lines[start : start + LINES_INSPECTED]
    separator = check_separator(options.separator or (declared[1] if declared else detect_separator(rows)))
    comments = [index for index in range(first, start) if lines[index].strip()]
    if options.header_row:
        comments = [index for index in comments if index < options.header_row - 1]
    elif comments and is_header(lines[comments[-1]], rows, separator):
        comments.pop()
    if separator == " " and not options.header_row and (prose := count_prose(rows)):
        comments = [index for index in range(first, start + prose) if lines[index].strip()]
    end = comments[-1] + 1 if comments else first
    # Where spaces separate, the # before a header would count as one more heading.
    marker = re.match(r"\s*#+[ \t]+", "".join(lines[end:start])) if separator == " " else None
    return separator, [index + 1 for index in comments], "".join(lines[:end]) + (marker[0] if marker else "")


def count_prose(lines: list[str]) -> int:
    """How many lines come before a table that spaces separate. Split into words, they could pass for its header."""
    rows = [split([line], " ")[0] for line in lines]
    width = usual_width(list(filter(None, rows)))
    filled = [(index, len(row)) for index, row in enumerate(rows) if any(map(str.isalnum, "".join(row)))]
    for (index, above), (_, below) in pairwise(filled):
        is_header_width = above in (width, max(2, width - 1))
        if is_header_width and (below == width or not index):
            return index
    return 0


def is_header(comment: str, rows: list[str], separator: str) -> bool:
    """Whether the last comment names the columns, as in "#,name,score" and in what NumPy's savetxt writes."""
    names = split([comment.lstrip("#") if separator == " " else comment], separator)[0]
    first_row = split(rows, separator)[0]
    if len(names) != len(first_row) or not all(names[1:]):
        return False
    has_values = any(holds_value(cell.strip()) for cell in first_row)
    return has_values or (len(names) > 1 and not comment.lstrip('"').startswith(("# ", "##")))
