"""Finds the header among the first rows: what is above it, which rows make the names, and where the data start."""

import re
from dataclasses import dataclass, field
from statistics import median_high

import numpy as np

from ...core.data import ReadingNote
from ...core.errors import InputError
from ...core.option_syntax import written_option
from ...core.reading_options import ReadOptions
from ...core.terminal import TerminalMessages
from ..cells.amounts import amount_of
from ..cells.kinds import AS_NINES, count_filled, holds_value, is_period, kind_of, value_columns
from ..cells.units import stated_unit, unbracketed
from ..grid import Grid, Row
from ..lexicon import load_lexicon
from ..notes import lines_note
from ..privacy import has_contact
from .names import count_unclear, fewest_naming_rows, join_rows

message = TerminalMessages(__file__)

ROWS_INSPECTED = 120
MOST_HEADER_ROWS = 8
CODE = re.compile(r"[A-Za-z#][-A-Za-z_]*\d[-\w]*", re.ASCII)
LAYOUT = load_lexicon("layout")
UNITS_LABEL = re.compile(f"{LAYOUT.pattern('unit_labels')}|[-ymdh/:]{{5,}}", re.IGNORECASE)
DETAIL = re.compile(LAYOUT.pattern("details"), re.IGNORECASE)
REMARK = re.compile(r"^[#※]|^[(（]?単位|[:：](\s|$)|：")


@dataclass
class Header:
    names: list[str]
    units: list[str | None]
    body_start: int
    fields: int
    """How many fields the header's lines have, counting empty ones."""
    last_row: Row | None = None
    notes: list[ReadingNote] = field(default_factory=list)


class Top:
    """The first rows that are not blank, and what the later ones among them show about the columns."""

    def __init__(self, grid: Grid, start: int) -> None:
        rows = grid.rows(start, start + ROWS_INSPECTED)
        self.positions = [start + index for index, row in enumerate(rows) if any(row)]
        self.rows = [row for row in rows if any(row)]
        wide = [row for row in self.rows if count_filled(row) > 1]
        lone = [row for row in self.rows if count_filled(row) == 1 and holds_value("".join(row))]
        # In a table of one column, the rows with several cells are the export's details.
        is_single = not wide or (len(lone) > len(wide) and self.rows[0] not in wide) or len(grid.columns) == 1
        table = self.rows if is_single else wide
        with_values = [row for row in table if any(holds_value(cell) for cell in row)]
        table = with_values if len(with_values) * 4 >= len(table) else table
        self.body = table[len(table) // 2 :][-30:]
        self.values = value_columns(self.body)
        self.used = [index for index, cells in enumerate(zip(*self.body, strict=True)) if any(cells)]
        self.has_contacts = any(map(has_contact, self.body))
        self.usual_width = median_high(map(count_filled, self.body)) if self.body else 0

    def is_wide(self, row: Row) -> bool:
        if row[0].startswith("```") or (count_filled(row) < 3 and has_contact(row) and not self.has_contacts):
            return False
        if self.usual_width == 1:
            return not REMARK.search("".join(row)) or row is self.rows[-1]
        return count_filled(row) > max(1, self.usual_width / 2) or self.names_all_values(row, skip_first=True)

    def count_values(self, row: Row) -> int:
        return sum(kind_of(row[index]) == kind for index, kind in self.values.items())

    def words(self, row: Row) -> list[str]:
        """What the row holds in the columns of values, other than such values."""
        # x marks a withheld value, but up here it is more likely a name.
        kinds = {index: "word" if row[index] in ("x", "X") else kind_of(row[index]) for index in self.values}
        return [row[index] for index, kind in kinds.items() if kind not in ("empty", "missing", self.values[index])]

    def names_all_values(self, row: Row, skip_first: bool = False) -> bool:
        columns = [index for index in self.values if index or not skip_first]
        return bool(columns) and all(row[index] for index in columns) and not self.count_values(row)

    def has_period_headings(self, row: Row) -> bool:
        """Whether the row's numbers are years or an even series, as in the header of a wide table."""
        cells = [row[index] for index, kind in self.values.items() if kind_of(row[index]) == kind]
        if not cells or not all(cell.isdecimal() for cell in cells):
            return False
        if all(map(is_period, cells)):
            return not all(is_period(row[index]) for row in self.body[-3:] for index in self.values if row[index])
        steps = set(np.diff([float(cell) for cell in cells]))
        return len(cells) > 2 and len(steps) == 1 and min(steps) > 0

    def looks_like_data(self, row: Row) -> bool:
        return bool(self.count_values(row)) and not self.words(row) and not self.has_period_headings(row)

    def follows_blank(self, index: int) -> bool:
        return index > 0 and self.positions[index] - self.positions[index - 1] > 1


def find_header(grid: Grid, options: ReadOptions) -> Header:
    width = len(grid.columns)
    if options.header_row == 0 or options.header_rows == 0:
        return Header(
            [""] * width, [None] * width, start_of(grid, options.header_row), width, None, [ReadingNote("no_header")]
        )
    start = start_of(grid, options.header_row)
    top = Top(grid, start)
    if not top.rows:
        raise InputError(message("nothing_from", place=grid.place(start)) if start else message("no_table"))
    anchor = 0 if options.header_row else first_heading(top)
    if not options.header_row and not options.header_rows and is_data(top, anchor, grid):
        notes = [*lines_note("title_rows", grid.lines[top.positions[:anchor]]), ReadingNote("no_header")]
        return Header([""] * width, [None] * width, top.positions[anchor], width, None, notes)

    if options.header_rows:
        last = min(anchor + options.header_rows, len(top.rows)) - 1
        named = list(range(anchor, last + 1))
    else:
        last = last_heading(top, anchor, options)
        named = naming_rows(top, anchor, last, may_rise=not options.header_row)
    units: list[str | None] = [None] * width
    end = last
    if last + 1 < len(top.rows) and has_units(top, top.rows[last + 1], options):
        end = last + 1
        units = [None if cell == name else unit_in(cell) for name, cell in zip(*top.rows[last : end + 1], strict=True)]

    def lines(rows: list[int]) -> list[int]:
        return [int(grid.lines[top.positions[index]]) for index in rows]

    first = min(anchor, *named)
    notes = lines_note("title_rows", grid.lines[[*range(start), *top.positions[:first]]])
    notes += lines_note("unused_headings", lines([index for index in range(first, last + 1) if index not in named]))
    notes += lines_note("joined_header", lines(named)) if len(named) > 1 else []
    notes += (
        lines_note("numeric_header", lines([last]))
        if top.count_values(top.rows[last]) and not top.words(top.rows[last])
        else []
    )
    notes += lines_note("units_row", lines([end])) if end > last else []
    fields = width if grid.widths is None else max(int(grid.widths[top.positions[index]]) for index in named)
    names = join_rows([top.rows[index] for index in named])
    return Header(names, units, top.positions[end] + 1, fields, top.rows[last], notes)


def start_of(grid: Grid, header_row: int | None) -> int:
    if header_row and header_row > grid.lines[-1]:
        raise InputError(
            message("header_past_end", option=written_option("header_row", header_row), place=grid.place(-1))
        )
    return int(np.searchsorted(grid.lines, header_row or 0))


def first_heading(top: Top) -> int:
    """The first row that is as wide as the table, unless a later one shows that it belongs to the export's details."""
    first = next((index for index, row in enumerate(top.rows) if top.is_wide(row)), 0)
    if first and top.looks_like_data(top.rows[first]) and count_filled(top.rows[first - 1]) > 1:
        # A header with too few names is still the header, and the values that it lacks are reported later.
        return first - 1
    widths = list(map(count_filled, top.rows))
    for index in range(first + 1, len(top.rows) - 1):
        row, above = top.rows[index], top.rows[first:index]
        if row[0].startswith("# ") and any(map(top.count_values, above)):
            continue
        widest = max(widths[first:index])
        is_wider = widths[index] > widest and len(above) <= 30
        if top.values:
            if not top.names_all_values(row) or row == top.rows[first] or has_units(top, row, ReadOptions()):
                continue
            data_above = sum(top.count_values(each) * 2 > len(top.values) for each in above)
            are_details = widest <= 2 and len(above) <= 10 and data_above < len(top.rows) - index - 1
            if is_wider and (widest <= 2 or data_above or top.follows_blank(index)):
                return index if not data_above or widest <= 2 or len(above) < 3 else first
            if top.follows_blank(index) and (are_details or not data_above) and not is_sub_heading(top, row):
                return index
            if top.usual_width == 1 and len(above) == 1 and len(top.values) == 1:
                return index
        elif (is_wider and widest <= 2 and count_filled(row) == len(top.used) and index - first < 10) and (
            top.follows_blank(index) or not all(top.rows[first][column] for column in top.used[1:])
        ):
            return index
    return first


def is_data(top: Top, index: int, grid: Grid) -> bool:
    """Whether the table starts without a header."""
    row = top.rows[index]
    if top.has_contacts and has_contact(row):
        return True
    if not top.looks_like_data(row):
        return recurs_below(top, index)
    labels = [column for column in top.used if column not in top.values and row[column]]
    shapes = [[other[column].translate(AS_NINES) for column in labels] for other in top.rows[index:]]
    if all(cells[0] in cells[1:] for cells in zip(*shapes, strict=True)) or has_unsorted_numbers(top, row):
        return True
    position = top.positions[index]
    as_header, as_data = written_option("header_row", int(grid.lines[position])), written_option("header_row", 0)
    raise InputError(message("unclear_header", place=grid.place(position), as_header=as_header, as_data=as_data))


def has_unsorted_numbers(top: Top, row: Row) -> bool:
    """Numbers that head columns, such as doses or ages, rise or fall from left to right, and are seldom fractions."""
    numbers = [amount.number for column in top.values if (amount := amount_of(row[column]))]
    is_sorted = numbers in (sorted(numbers), sorted(numbers, reverse=True))
    return not is_sorted and (any(number % 1 for number in numbers) or 0 in top.values)


def recurs_below(top: Top, index: int) -> bool:
    """Whether the row's words are among the answers of their own columns, as no heading is."""
    row = top.rows[index]
    # Files that were joined end to end repeat their whole header.
    below = [other for other in top.rows[index + 1 :] if other != row or len(top.used) == 1]
    # Questions may be headed 1, 2 and 3 above such answers, so only words count.
    worded = [column for column in top.used if not holds_value(row[column])]
    answers = {column: [other[column] for other in below if other[column]] for column in worded}
    # A tick column holds nothing but its own heading.
    repeating = {column for column, cells in answers.items() if 1 < len(set(cells)) <= len(cells) / 2}
    recurring = {column for column in repeating if answers[column].count(row[column]) > (len(top.used) == 1)}
    heads_values = any(kind_of(row[column]) == "word" and column not in recurring for column in top.values)
    return not heads_values and len(recurring) >= min(2, len(top.used)) and len(recurring) * 2 > len(repeating)


def is_sub_heading(top: Top, row: Row) -> bool:
    """Whether the row divides the columns of values further, and leaves those that label the rows blank."""
    labels = [index for index in top.used if index not in top.values] or top.used[:1]
    return not row[labels[0]] and len(top.words(row)) > 1


def last_heading(top: Top, anchor: int, options: ReadOptions) -> int:
    last = anchor
    while last + 2 < len(top.rows) and last - anchor < MOST_HEADER_ROWS:
        above, row = top.rows[anchor : last + 1], top.rows[last + 1]
        is_unclear = count_unclear(join_rows(above), [index for index in top.used if index]) > 0
        words = top.words(row)
        if row == above[-1] and top.words(row):
            last += 1  # Headings that are merged down several rows.
            continue
        if has_units(top, row, options) or (top.has_contacts and has_contact(row)):
            break
        if top.count_values(row):
            continues = is_unclear and top.has_period_headings(row) and is_period(row[max(top.values)])
        else:
            is_new = not any(word in later for later in top.rows[last + 2 :] for word in words[:5])
            renames = top.names_all_values(row) and is_new and len(set(words)) == len(words) > 0
            continues = (
                (is_unclear and len(set(words) - {"x", "X"}) >= 1 and len(words) >= min(2, len(top.values)))
                or (renames and gives_way(top, above[-1], last + 1))
                or (is_sub_heading(top, row) and not is_unclear and is_new)
                or fills_gaps(top, above, row)
            )
        if not continues:
            break
        last += 1
    return last


def fills_gaps(top: Top, above: list[Row], row: Row) -> bool:
    """Whether the row names the columns that have no name yet, and leaves blank one that the data always fill."""
    unnamed = [index for index in top.used if not any(upper[index] for upper in above)]
    if not unnamed or not all(row[index] for index in unnamed) or not top.values:
        return False
    # Below several rows of column names, pandas gives the name of the index a row of its own.
    if len(above) > 1 and count_filled(row) == len(unnamed):
        return True
    first = top.used[0]
    return not row[first] and all(other[first] for other in top.body)


def gives_way(top: Top, upper: Row, index: int) -> bool:
    """Whether a full row of names yields to the row of words below it, which could also be data with stray words."""
    row = top.rows[index]
    labels = [column for column in top.used if column not in top.values]
    if any(row[column] == later[column] for column in labels for later in top.rows[index + 1 :] if row[column]):
        return False
    if are_codes(upper) or REMARK.search(upper[0]) or DETAIL.fullmatch(upper[0]) or top.count_values(upper):
        return True
    is_translated = "".join(upper).isascii() != "".join(row).isascii()
    return len(top.values) > (1 if is_translated or not labels else 2)


def naming_rows(top: Top, anchor: int, last: int, may_rise: bool) -> list[int]:
    """The fewest rows, from the last one up, that tell the columns apart as well as any do."""
    first = anchor
    while may_rise and first > 0 and last - first < MOST_HEADER_ROWS and not top.follows_blank(first):
        row = top.rows[first - 1]
        if not any(row[top.used[0] + 1 :]) or is_detail(row):
            break
        first -= 1
    first += first < last and is_signed_title(top, top.rows[first], top.rows[last])
    rows = list(range(last + 1 - fewest_naming_rows(top.rows[first : last + 1], top.used), last + 1))
    # Where names must be joined anyway, the groups above them are kept too.
    while len(rows) > 1 and rows[0] > anchor and has_groups(top.rows[rows[0] - 1]):
        rows.insert(0, rows[0] - 1)
    return rows


def is_signed_title(top: Top, row: Row, names: Row) -> bool:
    """Whether the row holds only a title at the left and, say, an author at the right."""
    return len(top.used) > 2 and bool(row[top.used[-1]] and names[top.used[-1]]) and not any(row[1 : top.used[-1]])


def has_groups(row: Row) -> bool:
    return len(set(row) - {""}) > 1 and not are_codes(row) and not is_detail(row)


def is_detail(row: Row) -> bool:
    return has_contact(row) or any(REMARK.search(cell) or DETAIL.fullmatch(cell) for cell in row)


def are_codes(row: Row) -> bool:
    return sum(bool(CODE.fullmatch(cell)) for cell in row) * 2 > count_filled(row)


def has_units(top: Top, row: Row, options: ReadOptions) -> bool:
    if options.units_row is not None:
        return options.units_row
    if any(holds_value(cell) and not stated_unit(cell) for cell in row):
        return False
    # The heading of a column that has no unit may be merged down into this row.
    above = top.rows[max(0, top.rows.index(row) - 1)]
    cells = {index: cell for index, cell in enumerate(row) if unit_in(cell) and (cell != above[index] or above is row)}
    known = [index for index, cell in cells.items() if stated_unit(cell) or cell != unbracketed(cell)]
    has_labels = any(index not in top.values and index not in known for index in cells)
    return any(index in top.values for index in known) and len(known) * 2 >= len(cells) and not has_labels


def unit_in(cell: str) -> str | None:
    text = unbracketed(cell)
    if kind_of(text) in ("empty", "missing") or UNITS_LABEL.fullmatch(text):
        return None
    return stated_unit(cell) or text
