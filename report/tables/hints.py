"""What is known about one column before its cells are read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..core.data import ColumnType
from ..core.errors import fold, match_column, without_bracket
from ..core.reading_options import ColumnOptions, DateOrder, DecimalMark, ReadOptions
from .cells.headings import closed_up
from .cells.units import split_unit


@dataclass(frozen=True)
class ColumnHints:
    name: str
    type: ColumnType | None = None
    unit: str | None = None
    """From the header."""
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    missing: frozenset[str] = frozenset()
    not_missing: frozenset[str] = frozenset()
    merge_levels: bool = True
    max_levels: int | None = None
    first_column: Literal["named", "unnamed"] | None = None
    """Set where row numbers are to be expected. "unnamed" is an empty heading beside others that are not."""
    is_settled: bool = False
    """An earlier table has shown how the column is written, so its own cells have no say."""


def options_by_name(names: Sequence[str], columns: Mapping[str, ColumnOptions]) -> dict[str, ColumnOptions]:
    """Keys that match no column are ignored, because prepare.py may add that column later."""
    known = {*map(fold, names), *map(without_bracket, names)}
    keys = {key if fold(key) in known else closed_up(key): options for key, options in columns.items()}
    return {match_column(key, names): options for key, options in keys.items() if fold(key) in known}


def column_hints(names: Sequence[str], options: ReadOptions, columns: Mapping[str, ColumnOptions]) -> list[ColumnHints]:
    chosen = options_by_name(names, columns)
    return [hints_for(name, options, chosen.get(name)) for name in names]


def hints_for(name: str, table: ReadOptions, column: ColumnOptions | None) -> ColumnHints:
    column = column or ColumnOptions()
    return ColumnHints(
        name=name,
        type=column.type,
        unit=split_unit(name)[1],
        decimal=column.decimal or table.decimal,
        date_order=column.date_order or table.date_order,
        missing=frozenset({*table.missing} - {*column.not_missing} | {*column.missing}),
        not_missing=frozenset({*table.not_missing} - {*column.missing} | {*column.not_missing}),
        merge_levels=table.merge_levels if column.merge_levels is None else column.merge_levels,
        max_levels=table.max_levels,
    )
