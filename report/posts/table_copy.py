"""Whether a post's table may be published as its file is, and the name that it is published under."""

import unicodedata
from functools import partial
from pathlib import Path, PurePosixPath

from .fingerprints import files_in
from .post import Post
from .post_table import PostTable

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data")
# A workbook under the name of a text file is known by these first bytes.
BINARY_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1")


def holds_withheld_values(table: PostTable) -> bool:
    """Whether the file holds anything that the page keeps back."""
    return table.data.people or _has_withheld_cells(table)


def is_private(post: Post, table: PostTable) -> bool:
    """The same, without reading the table if the cache knows."""
    return post.context.cache.fetch(table.key, "private", bool, lambda: holds_withheld_values(table))


def _has_withheld_cells(table: PostTable) -> bool:
    data = table.data
    has_private_column = any(column.private for column in data.columns.values())
    return bool(table.hidden) or has_private_column or data.has_hidden_cells


def is_plain_text(path: Path) -> bool:
    """Anything else can hold more than its table: other sheets, comments, or its author's name."""
    with path.open("rb") as file:
        return path.suffix.lower() in TEXT_SUFFIXES and not file.read(4).startswith(BINARY_STARTS)


def table_paths(post: Post) -> dict[str, PostTable]:
    """Every path from the post's folder that leads to one of its tables, with the first table that is read from it."""
    if not (post.folder and post.tables):
        return {}
    found = ((path, _tables_in(post, path)) for path in files_in(post.folder))
    return {path.relative_to(post.folder).as_posix(): tables[0] for path, tables in found if tables}


def _tables_in(post: Post, file: Path) -> list[PostTable]:
    return [table for table in post.tables.values() if isinstance(table.source, Path) and file.samefile(table.source)]


def readings_of(post: Post, table: PostTable) -> list[PostTable]:
    """This table and any others from the same file. What one of them keeps back, the file must not give away."""
    assert isinstance(table.source, Path)
    return _tables_in(post, table.source)


def is_listed_as_is(post: Post, name: str) -> bool:
    """`name` is a path from the post's folder."""
    listed = {unicodedata.normalize("NFC", PurePosixPath(entry).as_posix()) for entry in post.settings.publish_as_is}
    return unicodedata.normalize("NFC", PurePosixPath(name).as_posix()) in listed


def is_published_whole(post: Post, table: PostTable) -> bool:
    """Whether a link or a download gives the table's own file, and not a CSV of the columns that may be shown."""
    if table.settings and is_listed_as_is(post, table.settings.file):
        return True
    fetch, readings = post.context.cache.fetch, readings_of(post, table)
    return all(fetch(each.key, "whole", bool, partial(_shows_everything, each)) for each in readings)


def _shows_everything(table: PostTable) -> bool:
    assert isinstance(table.source, Path)
    has_remarks = any(note.code == "stray_words" for note in table.data.decisions)
    is_cut = table.preparation is not None or table.options.last_row is not None
    return is_plain_text(table.source) and not (is_cut or has_remarks or _has_withheld_cells(table))


def copy_name(post: Post, table: PostTable, name: str) -> str:
    return name if name.lower().endswith(".csv") or is_published_whole(post, table) else f"{name}.csv"


def download_name(post: Post, table: PostTable) -> str:
    """Two tables may come from one workbook, or from files of one name."""
    return copy_name(post, table, f"{table.name}" if table is post.table else f"{table.alias}-{table.name}")
