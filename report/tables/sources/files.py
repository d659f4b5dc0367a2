"""Checks that a path is a file that can hold a table, and tells which kind from its first bytes."""

from pathlib import Path
from typing import Literal

from ...core.errors import InputError
from ..limits import check_bytes

FileKind = Literal["text", "workbook", "parquet"]

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
OTHER_FORMATS = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"\x1f\x8b": "a compressed file",
    b"\xfd7zXZ": "a compressed file",
    b"7z\xbc\xaf": "a compressed file",
    b"\x28\xb5\x2f\xfd": "a compressed file",
    b"SQLite format 3": "a database",
    b"ARROW1": "an Arrow file",
}


def file_kind(path: Path) -> FileKind:
    """The contents decide, because exports are often text under the name .xls, or a workbook under .csv."""
    if path.is_dir():
        raise InputError("It is a folder. Name a file in it.")
    if not path.exists():
        raise InputError("There is no such file. Check the name and the folder.")
    if not path.is_file():
        raise InputError("It is a pipe or a device. Save the table as a file first.")
    check_bytes(path.stat().st_size, "Its size is")
    with path.open("rb") as file:
        start = file.read(16)
    if not start:
        raise InputError("The file is empty. Save or export it again.")
    if start.startswith((ZIP, OLD_OFFICE)):
        return "workbook"
    if start.startswith((b"PAR1\x15", b"PARE\x15")) or path.suffix.lower() == ".parquet":
        return "parquet"
    for signature, description in OTHER_FORMATS.items():
        if start.startswith(signature):
            raise InputError(f"It is {description}. Save the table as CSV, TSV, xlsx, xls, ods or Parquet.")
    return "text"
