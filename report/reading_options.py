"""The settings in post.toml that override the reader's decisions."""

from typing import Literal

import msgspec


class ReadOptions(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Keys of [data]."""

    sheet: str | None = None
    header_row: int | None = None
    encoding: str | None = None


class ColumnOptions(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Keys of [columns.NAME]."""

    type: Literal["number", "category", "date", "text"] | None = None
