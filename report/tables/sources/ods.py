"""The details of the sheets of an ods workbook, from its XML."""

import re
import zipfile
from pathlib import Path
from xml.parsers import expat

from ..limits import MAX_COLUMNS
from .ods_styles import style_formats
from .sheet_details import CLOCK, ELAPSED, PERCENT, Format, SheetDetails, check_span

TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "
OFFICE = "urn:oasis:names:tc:opendocument:xmlns:office:1.0 "
TIME = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
PER_DAY = (1, 24, 1440, 86_400)
MOST_REPEATS = 1_000_000

Attributes = dict[str, str]


def ods_details(path: Path) -> dict[str, SheetDetails]:
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        scanner = Scanner(style_formats(archive))
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = scanner.visit
        parser.ParseFile(content)
    scanner.finish_sheet()
    return scanner.sheets


class Scanner:
    """Follows the rows and the columns as the tags go by. One tag may stand for many that are alike."""

    def __init__(self, formats: dict[str, Format]) -> None:
        self.formats = formats
        self.sheets: dict[str, SheetDetails] = {}
        self.start_sheet("")

    def start_sheet(self, name: str) -> None:
        self.name, self.details = name, SheetDetails()
        self.rows = self.columns = self.declared_columns = range(0)
        self.last, self.filled = (0, 0), 0
        self.column_formats: dict[int, Format] = {}

    def finish_sheet(self) -> None:
        check_span(self.name, self.last, self.filled)
        self.sheets[self.name] = self.details

    def visit(self, tag: str, attributes: Attributes) -> None:
        kind = tag.removeprefix(TABLE)
        if kind in ("table-cell", "covered-table-cell"):
            self.columns = following(self.columns, attributes, "columns")
            self.visit_cell(attributes)
        elif kind == "table-row":
            self.rows, self.columns = following(self.rows, attributes, "rows"), range(0)
            self.details.hidden_rows += [self.rows] * is_hidden(attributes)
        elif kind == "table-column":
            self.declared_columns = following(self.declared_columns, attributes, "columns")
            self.details.hidden_columns += [self.declared_columns] * is_hidden(attributes)
            if number_format := self.formats.get(attributes.get(f"{TABLE}default-cell-style-name", "")):
                self.column_formats |= dict.fromkeys(self.declared_columns[:MAX_COLUMNS], number_format)
        elif kind == "table":
            self.finish_sheet()
            self.start_sheet(attributes.get(f"{TABLE}name", ""))

    def visit_cell(self, attributes: Attributes) -> None:
        first = (self.rows.start, self.columns.start)
        last = (first[0] + count(attributes, "rows-spanned") - 1, first[1] + count(attributes, "columns-spanned") - 1)
        if last != first:
            self.details.merges.append((first, last))
        if f"{OFFICE}value-type" not in attributes:
            return
        repeats = len(self.rows) * len(self.columns)
        self.last, self.filled = (self.rows[-1], max(self.last[1], self.columns[-1])), self.filled + repeats
        style = attributes.get(f"{TABLE}style-name")
        for column in self.columns if repeats <= MOST_REPEATS else ():
            styled = self.formats.get(style) if style else self.column_formats.get(column)
            if formatted := formatted_value(attributes, styled):
                for row in self.rows:
                    self.details.show((row, column), *formatted)


def formatted_value(attributes: Attributes, styled: Format | None) -> tuple[float | None, Format] | None:
    """`styled` is the format of the cell's style. A percentage or a time is known by its type too."""
    kind = attributes[f"{OFFICE}value-type"]
    if styled and styled.kind == "hidden":
        return None if kind == "string" else 0, styled
    if kind == "percentage":
        return float(attributes[f"{OFFICE}value"]), PERCENT
    if time := TIME.fullmatch(attributes.get(f"{OFFICE}time-value", "")):
        sign, *parts = time.groups("0")
        days = sum(float(part) / per_day for part, per_day in zip(parts, PER_DAY, strict=True))
        return -days if sign else days, ELAPSED if styled == ELAPSED else CLOCK
    return (float(attributes[f"{OFFICE}value"]), styled) if styled and kind in ("float", "currency") else None


def count(attributes: Attributes, what: str) -> int:
    return max(1, int(attributes.get(f"{TABLE}number-{what}", 1)))


def following(previous: range, attributes: Attributes, what: str) -> range:
    return range(previous.stop, previous.stop + count(attributes, f"{what}-repeated"))


def is_hidden(attributes: Attributes) -> bool:
    return attributes.get(f"{TABLE}visibility", "visible") != "visible"
