"""The details of the sheets of an ods workbook, from its XML."""

import re
import zipfile
from itertools import product
from pathlib import Path
from xml.parsers import expat

from .sheet_details import Format, SheetDetails, check_span

TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "
OFFICE = "urn:oasis:names:tc:opendocument:xmlns:office:1.0 "
TIME = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
PER_DAY = (1, 24, 1440, 86_400)
MOST_REPEATS = 1_000_000

Attributes = dict[str, str]


def ods_details(path: Path) -> dict[str, SheetDetails]:
    scanner = Scanner()
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = scanner.visit
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        parser.ParseFile(content)
    scanner.finish_sheet()
    return scanner.sheets


class Scanner:
    """Follows the rows and the columns as the tags go by. One tag may stand for many that are alike."""

    def __init__(self) -> None:
        self.sheets: dict[str, SheetDetails] = {}
        self.start_sheet("")

    def start_sheet(self, name: str) -> None:
        self.name, self.details = name, SheetDetails()
        self.rows = self.columns = self.declared_columns = range(0)
        self.last, self.filled = (0, 0), 0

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
        if (formatted := formatted_value(attributes)) and repeats <= MOST_REPEATS:
            for cell in product(self.rows, self.columns):
                self.details.show(cell, *formatted)


def formatted_value(attributes: Attributes) -> tuple[float, Format] | None:
    if attributes[f"{OFFICE}value-type"] == "percentage":
        return float(attributes[f"{OFFICE}value"]), "percent"
    if time := TIME.fullmatch(attributes.get(f"{OFFICE}time-value", "")):
        sign, *parts = time.groups("0")
        days = sum(float(part) / per_day for part, per_day in zip(parts, PER_DAY, strict=True))
        return -days if sign else days, "clock"
    return None


def count(attributes: Attributes, what: str) -> int:
    return max(1, int(attributes.get(f"{TABLE}number-{what}", 1)))


def following(previous: range, attributes: Attributes, what: str) -> range:
    return range(previous.stop, previous.stop + count(attributes, f"{what}-repeated"))


def is_hidden(attributes: Attributes) -> bool:
    return attributes.get(f"{TABLE}visibility", "visible") != "visible"
