"""A sheet of an xlsx, xls or ods workbook to a grid of text."""

import datetime
import re
import zipfile
from pathlib import Path

import numpy as np
import python_calamine as calamine

from ...core.data import ReadingNote
from ...core.errors import InputError, match_name
from ...core.reading_options import ReadOptions
from ..arrays import texts
from ..cells.kinds import is_period, is_value, kind_of
from ..grid import Grid, Row
from ..limits import MAX_SHEET_CELLS, check_bytes, check_cells, check_columns
from .ods import Merge, ods_merges

ROWS_INSPECTED = 100
THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
FRONT_MATTER = re.compile(
    r"(?i)目次|表紙|凡例|はじめに|利用上の注意|(?:table of )?contents|index|cover|read ?me|notes?"
)
PROTECTED = "It is protected by a password. Save a copy without one."


def read_workbook(path: Path, options: ReadOptions) -> tuple[Grid, list[ReadingNote]]:
    try:
        is_ods = inspect_archive(path)
        # From a stream calamine goes by the contents; from a path it would go by the extension.
        with path.open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        sheet = choose_sheet(book, options.sheet, with_merges=not is_ods)
        rows = sheet_rows(sheet)
        merges = ods_merges(path, sheet.name) if is_ods else sheet.merged_cell_ranges
    except calamine.PasswordError:
        raise InputError(PROTECTED) from None
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        if is_encrypted(path):
            raise InputError(PROTECTED) from None
        raise InputError("It is damaged, cut off or not a workbook. Save or download it again.") from error

    top, left = sheet.start or (0, 0)
    notes = [ReadingNote("sheet", {"sheet": sheet.name})]
    if others := [name for name in book.sheet_names if name != sheet.name]:
        notes.append(ReadingNote("other_sheets", {"sheets": others}))
    if options.fill_merged and (filled := sum(fill_merge(rows, merge, top, left) for merge in merges)):
        notes.append(ReadingNote("merged_cells", {"count": filled}))
    columns = [texts(column) for column in zip(*rows, strict=True)]
    return Grid(columns, np.arange(top + 1, top + 1 + len(rows))), notes


def inspect_archive(path: Path) -> bool:
    """Refuses a workbook that is too large once unpacked, and says whether it is in the ods format."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return False
    with zipfile.ZipFile(path) as archive:
        check_bytes(sum(entry.file_size for entry in archive.infolist()), "Unpacked, its size is")
        names = archive.namelist()
    if "content.xml" not in names and not any(name.startswith("xl/") for name in names):
        raise InputError("It is a zip archive or a document, not a workbook. Unpack it, or save the table as xlsx.")
    return "content.xml" in names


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


def choose_sheet(book: calamine.CalamineWorkbook, wanted: str | None, with_merges: bool) -> calamine.CalamineSheet:
    if wanted is not None:
        return book.get_sheet_by_name(match_name(wanted, book.sheet_names, "sheet"), load_merged_cells=with_merges)
    worksheets = [about for about in book.sheets_metadata if about.typ == calamine.SheetTypeEnum.WorkSheet]
    visible = [about for about in worksheets if about.visible == calamine.SheetVisibleEnum.Visible]
    best, best_likeness = None, 0
    for about in visible or worksheets:
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=with_merges)
        likeness = table_likeness(sheet_rows(sheet, ROWS_INSPECTED))
        if FRONT_MATTER.fullmatch(about.name.strip()):
            likeness = min(likeness, 1)
        if likeness > best_likeness:
            best, best_likeness = sheet, likeness
        if likeness == 4:
            break
    if best is None:
        raise InputError("Every sheet is empty.")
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


def sheet_rows(sheet: calamine.CalamineSheet, limit: int | None = None) -> list[Row]:
    if limit is None:
        check_columns(sheet.width)
        check_cells(sheet.width * sheet.height, MAX_SHEET_CELLS)
    return [list(map(cell_text, row)) for row in sheet.to_python(nrows=limit, preserve_errors=True)]


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A stored 1.234 is not in doubt, and a fourth decimal keeps it from being taken for thousands.
        return text + "0" if THREE_DECIMALS.fullmatch(text) else text
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)


def fill_merge(rows: list[Row], merge: Merge, top: int, left: int) -> bool:
    """Gives a merged cell's value to the cells that it covers, and says whether it did."""
    (first_row, first_column), (last_row, last_column) = ((row - top, column - left) for row, column in merge)
    if not (0 <= first_row < len(rows) and 0 <= first_column < len(rows[0])):
        return False
    value = rows[first_row][first_column]
    # A title or footnote across the table stays one cell, and so does a number, which would be counted twice.
    is_alone = sum(map(bool, rows[first_row])) == 1
    if is_alone and first_column == 0 and last_column > first_column:
        return False
    if is_value(kind_of(value)) and not is_period(value):
        last_column = first_column
    for row in rows[first_row : last_row + 1]:
        covered = len(row[first_column : last_column + 1])
        row[first_column : first_column + covered] = [value] * covered
    return bool(value) and (last_row, last_column) != (first_row, first_column)
