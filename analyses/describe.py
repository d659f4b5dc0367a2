"""What the table holds: its columns, summary statistics, levels and date ranges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

import kaiki
from kaiki import Bars, Block, Blocks, Cell, Column, Data, Details, InputError, Table, Text, Translator

from .explore.summaries import (
    CategorySummary,
    DateSummary,
    NumberSummary,
    count_incomplete_rows,
    dates_as_text,
    summarize_category,
    summarize_dates,
    summarize_numbers,
)

BLOCKS = ("summary", "columns", "head", "numbers", "categories", "dates")
MAX_HEAD_ROWS = 100
MAX_HEAD_COLUMNS = 30
ROWS_UNFOLDED, MAX_ROWS_UNFOLDED = 15, 25
LEVELS_NAMED = 5
MAX_DECIMALS = 6


class Options(kaiki.Options):
    rows: int = 0


@dataclass(frozen=True)
class Result:
    rows: int
    column_count: int
    incomplete_rows: int
    numbers: dict[str, NumberSummary]
    categories: dict[str, CategorySummary]
    dates: dict[str, DateSummary]
    columns: Mapping[str, Column] = kaiki.internal()
    empty: list[str] = kaiki.internal()
    head: dict[str, list[Cell]] = kaiki.internal()


def compute(data: Data, options: Options) -> Result:
    if not 0 <= options.rows <= MAX_HEAD_ROWS:
        raise InputError(f"rows must be from 0 to {MAX_HEAD_ROWS}, not {options.rows}.")
    frame, public = data.frame, [name for name, column in data.columns.items() if not column.private]
    head = {name: _cells(frame[name].head(options.rows), data.columns[name]) for name in public if options.rows}
    return Result(
        rows=len(frame),
        column_count=len(data.columns),
        incomplete_rows=count_incomplete_rows(frame),
        numbers={name: summarize_numbers(frame[name]) for name in data.names("number")},
        categories={name: summarize_category(frame[name]) for name in data.names("category")},
        dates={name: summarize_dates(frame[name]) for name in data.names("date")},
        columns=data.columns,
        empty=[name for name, column in data.columns.items() if column.private and frame[name].isna().all()],
        head=head,
    )


def _cells(series: "pd.Series[Any]", column: Column) -> list[Cell]:
    if column.type == "date":
        return [*dates_as_text(series)]
    return [None if pd.isna(value) else value for value in series.tolist()]


def present(result: Result, t: Translator) -> Blocks:
    blocks: Blocks = {"summary": Text(_summary(result, t))}
    if any(t.words(name).description for name in result.columns):
        blocks["columns"] = _folded(_meanings(result, t), t)
    if result.head:
        blocks["head"] = _head(result, t)
    if result.numbers:
        blocks["numbers"] = _folded(_numbers(result.numbers, t), t)
    if result.categories:
        blocks["categories"] = _folded(_categories(result.categories, t), t)
    if result.dates:
        rows: list[list[Cell]] = [[t.label(name), s.first, s.last, s.missing] for name, s in result.dates.items()]
        blocks["dates"] = _folded(_table("dates", ["first", "last", "missing"], rows, t), t)
    return blocks


def _summary(result: Result, t: Translator) -> str:
    counts = {"numbers": len(result.numbers), "categories": len(result.categories), "dates": len(result.dates)}
    private = [name for name, column in result.columns.items() if column.private and name not in result.empty]
    counts |= {"private": len(private), "empty": len(result.empty)}
    kinds = [t(f"kind_{kind}", count=count) for kind, count in counts.items() if count]
    return t.paragraph(
        t("size", rows=result.rows, columns=result.column_count, kinds=kinds),
        t("incomplete", rows=result.incomplete_rows) if result.incomplete_rows else t("complete"),
        t("private", columns=t.labels(private)) if private else "",
    )


def _meanings(result: Result, t: Translator) -> Table:
    rows: list[list[Cell]] = [[name, t.axis(name), t.words(name).description] for name in result.columns]
    if all(t.axis(name) == name for name in result.columns):
        return Table(t("meanings"), [t("column"), t("meaning")], [[name, meaning] for name, _, meaning in rows])
    return Table(t("meanings"), [t("name_in_file"), t("name_here"), t("meaning")], rows)


def _head(result: Result, t: Translator) -> Table:
    names = list(result.head)[:MAX_HEAD_COLUMNS]
    columns = [[t.level(name, v) if isinstance(v, str) else v for v in result.head[name]] for name in names]
    rows: list[list[Cell]] = [[str(number), *row] for number, row in enumerate(zip(*columns, strict=True), 1)]
    note = t("head_limited", shown=len(names), columns=result.column_count) if len(names) < len(result.head) else ""
    formats = {index: _format_as_typed(result.head[name]) for index, name in enumerate(names, 1)}
    return Table(t("head", rows=len(rows)), [t("row"), *(t.words(name).short for name in names)], rows, formats, note)


def _format_as_typed(cells: Sequence[Cell]) -> str:
    """The fewest decimals that show these values exactly, if that is not many."""
    values = [cell for cell in cells if isinstance(cell, float)]
    exact = (places for places in range(MAX_DECIMALS + 1) if all(round(value, places) == value for value in values))
    return next((f".{places}f" for places in exact), "")


def _numbers(summaries: Mapping[str, NumberSummary], t: Translator) -> Table:
    rows: list[list[Cell]] = []
    for name, s in summaries.items():
        bars = Bars(s.histogram, t("histogram", counts=" ".join(map(str, s.histogram)))) if s.histogram else None
        rows.append([t.axis(name), bars, s.mean, s.std, s.min, s.median, s.max, s.missing])
    far = [name for name, summary in summaries.items() if summary.far]
    table = _table("numbers", ["distribution", "mean", "std", "min", "median", "max", "missing"], rows, t)
    return replace(table, note=t("far", columns=t.labels(far)) if far else "")


def _categories(summaries: Mapping[str, CategorySummary], t: Translator) -> Table:
    rows: list[list[Cell]] = []
    for name, summary in summaries.items():
        named = list(summary.commonest.items())[:LEVELS_NAMED]
        levels = [t("level", level=t.level(name, level), count=count) for level, count in named]
        listed: str = kaiki.join(t("separator"), levels)
        if summary.levels > len(named):
            listed = t("more_levels", levels=listed, count=summary.levels - len(named))
        rows.append([t.label(name), summary.levels, listed, summary.missing])
    return _table("categories", ["level_count", "levels", "missing"], rows, t)


def _table(caption: str, header: Sequence[str], rows: list[list[Cell]], t: Translator) -> Table:
    """The last column counts missing values, and is left out when there are none."""
    end = None if any(row[-1] for row in rows) else -1
    return Table(t(caption), [t(key) for key in ("column", *header)][:end], [row[:end] for row in rows])


def _folded(table: Table, t: Translator) -> list[Block]:
    if len(table.rows) <= MAX_ROWS_UNFOLDED:
        return [table]
    first, rest = table.rows[:ROWS_UNFOLDED], table.rows[ROWS_UNFOLDED:]
    return [
        replace(table, rows=first, caption=t("first_part", caption=table.caption, count=len(first))),
        Details(
            t("show_rest", count=len(rest)),
            [replace(table, rows=rest, caption=t("other_part", caption=table.caption, count=len(rest)))],
        ),
    ]
