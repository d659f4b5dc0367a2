"""The data files that a post offers: a copy of its own table, and other tables that hold nothing private."""

import datetime
import json
from functools import partial
from pathlib import Path

from ..core.blocks import Cell, Table
from ..core.errors import InputError, names_column
from ..core.terminal import TerminalMessages
from ..posts.fingerprints import digest
from ..posts.post import Post
from ..posts.post_table import PostTable
from ..posts.results import shown_columns
from ..posts.table_copy import holds_withheld_values, is_plain_text, is_published_whole, readings_of
from ..render.downloads import to_csv

message = TerminalMessages(__file__)


def published_table(post: Post, table: PostTable) -> bytes:
    """What a link to one of the post's tables gives, and its download."""
    assert table.settings and isinstance(table.source, Path)
    is_whole, readings = is_published_whole(post, table), readings_of(post, table)
    has_people = any(post.summaries[each.alias]["people"] for each in (readings if is_whole else [table]))
    if has_people and not table.settings.publish_people:
        raise InputError(message("rows_are_people"))
    if not is_whole:
        return post.context.cache.fetch(table.key, "copy", bytes, lambda: _shown_columns_as_csv(post, table))
    if any(post.context.cache.fetch(each.key, "hides", bool, partial(_hides, each)) for each in readings):
        raise InputError(message("whole_file_shows_hidden"))
    return table.source.read_bytes()


def _hides(table: PostTable) -> bool:
    return bool(table.data.columns and table.hidden)


def _shown_columns_as_csv(post: Post, table: PostTable) -> bytes:
    assert table.name
    data = table.data
    names = shown_columns(data)
    note = message("published_copy", where=post.where(table.name), names=message("comma").join(names))
    post.context.progress.say(note)
    columns = [data.frame[name].astype(object).where(data.frame[name].notna(), None) for name in names]
    return to_csv(Table("", names, [[_as_typed(value) for value in row] for row in zip(*columns, strict=True)]))


def _as_typed(value: Cell | datetime.datetime) -> Cell:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return int(value) if isinstance(value, float) and value.is_integer() else value


def check_other_file(post: Post, name: str, sha256: str) -> None:
    """Refuse a linked file that may be data, unless it is a text table in which a page would withhold nothing."""
    key = digest(sha256, name, [table.key for table in post.tables.values()])
    if objection := post.context.cache.fetch(key, "objection", str, lambda: _objection(post, name)):
        setting = f"publish_as_is = {json.dumps([name], ensure_ascii=False)}"
        raise InputError(f"{message(objection)}\n{message('how_to_publish_as_is', setting=setting)}")


def _objection(post: Post, name: str) -> str:
    """The key of a message, or "" if there is nothing against the file."""
    from ..tables import read_table

    assert post.folder
    if not is_plain_text(post.folder / name):
        return "unchecked_file"
    try:
        data = read_table(post.folder / name)
    except InputError:
        return "unchecked_file"
    if data.people or any(column.private for column in data.columns.values()):
        return "private_table"
    # Last month's file has the same secrets as this month's, and only the post's settings may know of them.
    guarded = [own for own in post.tables.values() if holds_withheld_values(own) or own.preparation]
    known = [column for own in guarded for column in (*own.data.columns, *own.hidden)]
    return "private_table" if any(names_column(column, known) for column in data.columns) else ""
