"""Checks that a path is a file that can hold a table, and tells which kind from its first bytes."""

from pathlib import Path
from typing import Literal

from ...core.errors import InputError
from ...core.terminal import TerminalMessages
from ..limits import check_bytes

message = TerminalMessages(__file__)

FileKind = Literal["text", "workbook", "parquet"]

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
OTHER_FORMATS = {
    b"%PDF-": "pdf",
    b"\x89PNG": "image",
    b"\xff\xd8\xff": "image",
    b"GIF8": "image",
    b"\x1f\x8b": "compressed",
    b"\xfd7zXZ": "compressed",
    b"7z\xbc\xaf": "compressed",
    b"\x28\xb5\x2f\xfd": "compressed",
    b"SQLite format 3": "other_format",
    b"ARROW1": "other_format",
}


def file_kind(path: Path) -> FileKind:
    """The contents decide, because exports are often text under the name .xls, or a workbook under .csv."""
    if path.is_dir():
        raise InputError(message("folder"))
    if not path.exists():
        raise InputError(message("no_such_file"))
    if not path.is_file():
        raise InputError(message("device"))
    check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        start = file.read(16)
    if not start:
        raise InputError(message("empty_file"))
    if start.startswith((ZIP, OLD_OFFICE)):
        return "workbook"
    if start.startswith((b"PAR1\x15", b"PARE\x15")) or path.suffix.lower() == ".parquet":
        return "parquet"
    for signature, key in OTHER_FORMATS.items():
        if start.startswith(signature):
            raise InputError(message(key))
    return "text"
