"""The settings in post.toml that override the reader's decisions."""

from typing import Annotated, Literal

import msgspec

from .option_syntax import Flag

DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]


class ReadOptions(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Keys of [data]."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    """The line on which the header starts, counted from 1. 0 means that there is no header."""
    header_rows: int | None = None
    """How many rows are joined into the names."""
    units_row: bool | None = None
    """Whether the row below the names holds units."""
    last_row: int | None = None
    """The last line to read."""
    keep_totals: bool = False
    keep_duplicates: bool = False
    """Whether to keep rows that seem to have been appended twice."""
    keep_footer: bool = False
    keep_hidden: bool = False
    """Whether to read the rows, columns and sheets that a workbook hides."""
    fill_merged: bool = True
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    missing: tuple[str, ...] = ()
    """More words that mean a missing value."""
    not_missing: tuple[str, ...] = ()
    """Words that are real values, although they often mean a missing one."""
    merge_levels: bool = True
    max_levels: int | None = None
    """The most levels of a category. By default 60, and more where they repeat often."""
    people: bool | None = None
    """Whether the rows are people. By default the columns decide."""
    name: Annotated[str | None, Flag(value="COL")] = None
    """The column that names each row. By default, one that names places, organizations or products."""


class ColumnOptions(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Keys of [columns.NAME]. Those that [data] has too take precedence over it."""

    type: Literal["number", "category", "date", "text"] | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    merge_levels: bool | None = None
