"""Whether a post's table may be published as its file is, and the name that it is published under."""

import unicodedata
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


def has_private_table(post: Post) -> bool:
    """The same for a post, without reading its table if the cache knows."""
    if (table := post.table) is None:
        return False
    return post.context.cache.fetch(table.key, "private", bool, lambda: holds_withheld_values(table))


def _has_withheld_cells(table: PostTable) -> bool:
    data = table.data
    has_private_column = any(column.private for column in data.columns.values())
    return bool(table.hidden) or has_private_column or data.has_hidden_cells


def is_plain_text(path: Path) -> bool:
    """Anything else can hold more than its table: other sheets, comments, or its author's name."""
    with path.open("rb") as file:
        return path.suffix.lower() in TEXT_SUFFIXES and not file.read(4).startswith(BINARY_STARTS)


def table_paths(post: Post) -> list[str]:
    """Every path from the post's folder that leads to its table."""
    if not (post.folder and post.table and isinstance(source := post.table.source, Path)):
        return []
    return [path.relative_to(post.folder).as_posix() for path in files_in(post.folder) if path.samefile(source)]


def is_listed_as_is(post: Post, name: str) -> bool:
    """`name` is a path from the post's folder."""
    listed = {unicodedata.normalize("NFC", PurePosixPath(entry).as_posix()) for entry in post.settings.publish_as_is}
    return unicodedata.normalize("NFC", name) in listed


def is_table_listed_as_is(post: Post) -> bool:
    return post.settings.data is not None and is_listed_as_is(post, PurePosixPath(post.settings.data.file).as_posix())


def is_published_whole(post: Post) -> bool:
    """Whether a link or a download gives the table's own file, and not a CSV of the columns that may be shown."""
    table = post.table
    assert table

    def shows_everything() -> bool:
        assert isinstance(table.source, Path)
        has_remarks = any(note.code == "stray_words" for note in table.data.decisions)
        is_cut = table.preparation is not None or table.options.last_row is not None
        return is_plain_text(table.source) and not (is_cut or has_remarks or _has_withheld_cells(table))

    return is_table_listed_as_is(post) or post.context.cache.fetch(table.key, "whole", bool, shows_everything)


def copy_name(post: Post, name: str) -> str:
    return name if name.lower().endswith(".csv") or is_published_whole(post) else f"{name}.csv"
