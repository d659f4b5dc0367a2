"""Opens an xlsx, xls or ods workbook, and chooses the sheet to read."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import python_calamine as calamine

from ...core.data import ReadingNote
from ...core.errors import InputError, match_name
from ...core.reading_options import ReadOptions
from ...core.terminal import TerminalMessages
from ..cells.kinds import is_value, kind_of
from ..grid import Grid, Row
from ..lexicon import load_lexicon
from ..limits import check_bytes
from .ods import ods_details
from .sheet import Sheet
from .sheet_details import SheetDetails
from .xlsx import XlsxSheet

message = TerminalMessages(__file__)

WorkbookFormat = Literal["xlsx", "xls", "ods"]
ROWS_INSPECTED = 100
FRONT_SHEET = re.compile(load_lexicon("layout").pattern("front_sheets"), re.IGNORECASE)
SIGNS_OF_DAMAGE = (
    calamine.CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    ExpatError,
    ValueError,
    LookupError,
)


def read_workbook(path: Path, options: ReadOptions) -> tuple[Grid, list[ReadingNote]]:
    try:
        book = Workbook(path)
        name, sheet = choose_sheet(book, options)
        grid, sheet_notes = sheet.to_grid(options)
    except InputError:
        raise
    except SIGNS_OF_DAMAGE as error:
        is_protected = isinstance(error, calamine.PasswordError) or is_encrypted(path)
        raise InputError(message("protected" if is_protected else "damaged_workbook")) from error
    hidden = [] if options.keep_hidden else [other for other in book.hidden_sheets if other != name]
    others = [other for other in book.values.sheet_names if other not in (name, *hidden)]
    notes = [ReadingNote("sheet", {"sheet": name})]
    notes += [ReadingNote("other_sheets", {"sheets": others})] if others else []
    notes += [ReadingNote("hidden_sheets", {"sheets": hidden})] if hidden else []
    return grid, notes + sheet_notes


class Workbook:
    def __init__(self, path: Path) -> None:
        self.path, self.format = path, workbook_format(path)
        # Calamine loads every sheet of an xls or ods file at once, so their sizes are checked first.
        self.details: dict[str, SheetDetails] = {}
        if self.format == "ods":
            self.details = ods_details(path)
        elif self.format == "xls":
            from .xls import xls_details

            self.details = xls_details(path)
        # From a stream calamine goes by the contents; from a path it would go by the extension.
        with path.open("rb") as file:
            self.values = calamine.CalamineWorkbook.from_filelike(file)
        sheets = self.values.sheets_metadata
        self.worksheets = [about.name for about in sheets if about.typ == calamine.SheetTypeEnum.WorkSheet]
        self.hidden_sheets = [about.name for about in sheets if about.visible != calamine.SheetVisibleEnum.Visible]

    def sheet(self, name: str) -> Sheet:
        book, positions = self.values, None
        if self.format == "xlsx":
            xml = XlsxSheet(self.path, name)
            details = xml.details()
            if positions := xml.closed_up():
                book = calamine.CalamineWorkbook.from_filelike(xml.closed_up_copy(*positions))
            del xml  # It is as large as the values that come next.
        else:
            details = self.details[name]
        values = book.get_sheet_by_name(name, load_merged_cells=self.format != "ods")
        if self.format != "ods":
            details.merges = values.merged_cell_ranges
        return Sheet(values, details, positions)


def workbook_format(path: Path) -> WorkbookFormat:
    """Refuses a workbook that is too large once unpacked."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return "xls"
    with zipfile.ZipFile(path) as archive:
        check_bytes(sum(entry.file_size for entry in archive.infolist()), unpacked=True)
        names = archive.namelist()
    if "content.xml" in names:
        return "ods"
    if "xl/workbook.xml" in names:
        return "xlsx"
    raise InputError(message("binary_workbook" if "xl/workbook.bin" in names else "archive"))


def is_encrypted(path: Path) -> bool:
    """Calamine reports a password only when it is told the format, which it cannot guess from encrypted contents."""
    content = path.read_bytes()
    if "EncryptedPackage".encode("utf-16-le") in content:
        return True
    try:
        calamine.CalamineWorkbook.from_path(path)
    except calamine.CalamineError as error:
        return isinstance(error, calamine.PasswordError)
    return False


def choose_sheet(book: Workbook, options: ReadOptions) -> tuple[str, Sheet]:
    """The sheet that was asked for, or else the first of those that look most like a table."""
    if options.sheet is not None:
        name = match_name(options.sheet, book.values.sheet_names, "sheet")
        return name, book.sheet(name)
    names = [name for name in book.worksheets if name not in book.hidden_sheets]
    if options.keep_hidden or not names:
        names += [name for name in book.worksheets if name in book.hidden_sheets]
    best, best_likeness = None, 0
    for name in names:
        sheet = book.sheet(name)
        likeness = table_likeness(sheet.first_rows(ROWS_INSPECTED))
        if FRONT_SHEET.fullmatch(name.strip()):
            likeness = min(likeness, 1)
        if likeness > best_likeness:
            best, best_likeness = (name, sheet), likeness
        if likeness == 4:
            break
    if best is None:
        raise InputError(message("empty_sheets"))
    return best


def table_likeness(rows: list[Row]) -> int:
    """From 0 for an empty sheet to 4 for columns of numbers or of repeated answers, which a cover sheet lacks."""
    wide = [row for row in rows if sum(map(bool, row)) > 1]
    kinds = [[kind_of(cell.strip()) for cell in column] for column in zip(*(wide or rows), strict=True)]
    numbers = max((sum(is_value(kind) and kind != "date" for kind in column) for column in kinds), default=0)
    if numbers > 1 and numbers * 3 > len(wide or rows):
        return 4 if wide else 3
    repeating = sum(1 < len(set(column)) <= len(column) / 2 for column in zip(*wide, strict=True))
    if len(wide) >= 10 and repeating * 2 > max(sum(map(bool, row)) for row in wide):
        return 4
    return 2 if len(wide) > 1 else int(any(map(any, rows)))
