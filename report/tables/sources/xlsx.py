"""The details of an xlsx sheet, from its XML. Patterns search it many times faster than a parser would read it."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from ..limits import MAX_COLUMNS, MAX_SHEET_CELLS, check_cells
from .sheet_details import (
    CHEAP_SPAN,
    CLOCK,
    ELAPSED,
    PERCENT,
    Cell,
    Format,
    SheetDetails,
    address,
    column_letters,
    format_of,
)

BUILT_IN_FORMATS: dict[int, Format] = {
    **dict.fromkeys((9, 10), PERCENT),
    **dict.fromkeys((18, 19, 20, 21, 32, 33), CLOCK),
    **dict.fromkeys((45, 46, 47), ELAPSED),
}
CELL = rb'<c r="([A-Z]+)(\d+)"'
# The last group is there when the cell holds no number.
TYPED_CELL = re.compile(CELL + rb'([^>]* t="[^n])?')
FORMULA = rb"\s*<f\b[^>]*(?:/>|>[^<]*</f>)\s*"
SPAN_PER_FILLED_CELL = 4
PIECE_BYTES = 1 << 20


class XlsxSheet:
    def __init__(self, path: Path, name: str) -> None:
        self.path = path
        with zipfile.ZipFile(path) as archive:
            book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
            self.part = sheet_part(archive, book, name)
            self.xml = archive.read(self.part)
            self.formats = style_formats(archive)
        self.awaits_calculation = any(
            each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr")
        )
        columns = re.findall(rb'<c r="([A-Z]+)', self.xml)
        if not columns or len(columns) != self.xml.count(b"<c ") + self.xml.count(b"<c>"):
            self.xml = with_addresses(self.xml)
            columns = re.findall(rb'<c r="([A-Z]+)', self.xml)
        last = re.match(CELL, self.xml[self.xml.rfind(b'<c r="') :])
        self.width = max(map(column_index, set(columns)), default=-1) + 1
        self.span = int(last[2]) * self.width if last else 0

    def closed_up(self) -> tuple[list[int], list[int]] | None:
        """The rows and the columns to keep, where leaving out the empty ones saves much memory."""
        is_cheap = self.span <= CHEAP_SPAN or self.span <= SPAN_PER_FILLED_CELL * self.xml.count(b"</c>")
        if is_cheap and self.width <= MAX_COLUMNS:
            check_cells(self.span, MAX_SHEET_CELLS)
            return None
        numbers, letters = set(), set()
        for cell in re.finditer(CELL + rb"[^>]*(?<!/)>", self.xml):
            letters.add(cell[1])
            numbers.add(cell[2])
        rows, columns = with_one_gap({int(row) - 1 for row in numbers}), with_one_gap(set(map(column_index, letters)))
        check_cells(len(rows) * len(columns), MAX_SHEET_CELLS)
        return rows, columns

    def closed_up_copy(self, rows: list[int], columns: list[int]) -> io.BytesIO:
        """A workbook in which this sheet has only these rows and columns."""
        new_row = {b"%d" % (old + 1): b"%d" % new for new, old in enumerate(rows, 1)}
        new_column = {column_letters(old).encode(): column_letters(new).encode() for new, old in enumerate(columns)}

        def moved(cell: re.Match[bytes]) -> bytes:
            return b'<c r="' + new_column[cell[1]] + new_row[cell[2]] + b'"'

        copy = io.BytesIO()
        with zipfile.ZipFile(self.path) as archive, zipfile.ZipFile(copy, "w") as smaller:
            for name in archive.namelist():
                if name != self.part and not name.startswith(("xl/worksheets/", "xl/media/")):
                    smaller.writestr(name, archive.read(name))
            with smaller.open(self.part, "w") as part:
                for piece in whole_rows(self.xml):
                    part.write(re.sub(CELL, moved, re.sub(rb"<(?:c|dimension) [^>]*/>", b"", piece)))
        copy.seek(0)
        return copy

    def details(self) -> SheetDetails:
        details = SheetDetails(self.hidden_rows(), self.hidden_columns(), unsaved_formulas=self.unsaved_formulas())
        if self.formats:
            # A search for the style skips the other cells at once. The cell's tag then starts just before it.
            pattern = rb' s="(%b)"[^>]*(?<!/)>(?:%b|\s*)(?:<v>([^<]+)</v>|<is>)' % (b"|".join(self.formats), FORMULA)
            for found in re.finditer(pattern, self.xml):
                if cell := TYPED_CELL.match(self.xml, self.xml.rfind(b"<", 0, found.start())):
                    value = None if cell[3] or not found[2] else float(found[2])
                    details.show(cell_at(cell[1], cell[2]), value, self.formats[found[1]])
        return details

    def hidden_rows(self) -> list[range]:
        if b'hidden="' not in self.xml and b'ht="0"' not in self.xml:
            return []
        tags = re.findall(rb'<row [^>]*\b(?:hidden="(?:1|true)"|ht="0")[^>]*>', self.xml)
        numbers = [int(attributes_of(tag)[b"r"]) for tag in tags]
        return [range(number - 1, number) for number in numbers]

    def hidden_columns(self) -> list[range]:
        tags = map(attributes_of, re.findall(rb"<col\s[^>]*>", self.xml[: self.xml.find(b"<sheetData")]))
        hidden = [tag for tag in tags if tag.get(b"hidden") in (b"1", b"true") or float(tag.get(b"width", 1)) == 0]
        return [range(int(tag[b"min"]) - 1, int(tag[b"max"])) for tag in hidden]

    def unsaved_formulas(self) -> list[Cell]:
        if b"</f>" not in self.xml:
            return []
        formulas = re.findall(CELL + rb"([^>]*)>" + FORMULA + rb"(<v[^>]*>)?([^<]*)", self.xml)
        # XlsxWriter stores 0 for every formula, and asks Excel to calculate them on opening.
        are_placeholders = self.awaits_calculation and {b"0"} >= {value for *_, value in formulas}
        return [
            cell_at(letters, row)
            for letters, row, attributes, value_tag, value in formulas
            if are_placeholders or not (value.strip() or (value_tag and b't="str"' in attributes))
        ]


def sheet_part(archive: zipfile.ZipFile, book: ElementTree.Element, name: str) -> str:
    """The name of the file in the archive that holds this sheet."""
    sheets = {sheet.get("name"): sheet for sheet in book.iterfind("{*}sheets/{*}sheet")}
    ids = [value for key, value in sheets[name].items() if key.endswith("}id")]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.get("Target", "") for link in links}[ids[0]]
    wanted = posixpath.normpath(posixpath.join("/xl", target.removeprefix("xl/"))).lstrip("/")
    return {part.lower(): part for part in archive.namelist()}[wanted.lower()]


def style_formats(archive: zipfile.ZipFile) -> dict[bytes, Format]:
    """The styles that change what a cell means, by their numbers."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    formats = BUILT_IN_FORMATS | {int(each.get("numFmtId", 0)): format_of(each.get("formatCode", "")) for each in own}
    used = (formats.get(int(style.get("numFmtId", 0))) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % number: found for number, found in enumerate(used) if found}


def with_addresses(xml: bytes) -> bytes:
    """The XML as Excel writes it: no prefixes on tags, double quotes, and each row's and cell's address first."""
    row = column = -1

    def rewrite(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        attributes = attributes_of(tag[2])
        stated = attributes.pop(b"r", None)
        if tag[1] == b"row":
            row, column = int(stated) - 1 if stated else row + 1, -1
            place = b"%d" % (row + 1)
        else:
            column = column_index(stated.rstrip(b"0123456789")) if stated else column + 1
            place = stated or address((row, column)).encode()
        others = b"".join(b' %b="%b"' % pair for pair in attributes.items())
        return b'<%b r="%b"%b%b>' % (tag[1], place, others, tag[3])

    return re.sub(rb"<(row|c)(?=[\s/>])([^>]*?)(/?)>", rewrite, re.sub(rb"<(/?)\w+:", rb"<\1", xml))


def whole_rows(xml: bytes) -> Iterator[bytes]:
    """The XML in pieces that end between rows, since a substitution takes several times the memory of its text."""
    start = 0
    while (stop := xml.find(b"<row ", start + PIECE_BYTES)) > 0:
        yield xml[start:stop]
        start = stop
    yield xml[start:]


def attributes_of(tag: bytes) -> dict[bytes, bytes]:
    return dict(re.findall(rb"""([\w:]+)\s*=\s*["']([^"']*)["']""", tag))


@cache
def column_index(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def cell_at(letters: bytes, row: bytes) -> Cell:
    return int(row) - 1, column_index(letters)


def with_one_gap(filled: set[int]) -> list[int]:
    """These positions, and one empty position wherever there were any, since a gap sets a note apart."""
    return sorted(filled | {position - 1 for position in filled if position})
