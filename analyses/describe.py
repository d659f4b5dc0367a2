"""What the table holds: its columns, summary statistics, levels and date ranges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import kaiki
from kaiki import (
    SMALLEST_GROUP,
    Advice,
    Bars,
    Block,
    Blocks,
    Cell,
    Column,
    Data,
    Details,
    InputError,
    Table,
    Text,
    Translator,
)

from .explore import message
from .explore.cases import Cases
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
from .explore.targets import likely_targets
from .explore.vocabulary import Vocabulary
from .numerics.parallel import in_parallel

BLOCKS = ("summary", "advice", "columns", "head", "numbers", "categories", "dates")
MAX_HEAD_ROWS = 100
MAX_HEAD_COLUMNS = 30
ROWS_UNFOLDED, MAX_ROWS_UNFOLDED = 15, 25
LEVELS_NAMED, ORDERED_LEVELS_NAMED = 5, 12
MAX_DECIMALS = 6


class Options(kaiki.Options):
    rows: int = 0
    weights: str | bool = False
    sampling_weights: str | bool = False
    suggest_targets: bool = False


@dataclass(frozen=True)
class Result:
    rows: int
    column_count: int
    incomplete_rows: int
    sampling_weights: str | None
    numbers: dict[str, NumberSummary]
    categories: dict[str, CategorySummary]
    dates: dict[str, DateSummary]
    columns: Mapping[str, Column] = kaiki.internal()
    empty: list[str] = kaiki.internal()
    head: dict[str, list[Cell]] = kaiki.internal()
    people: bool = kaiki.internal()
    head_withheld: bool = kaiki.internal()
    weights: str | None = kaiki.internal()
    targets: list[str] = kaiki.internal()
    vocabulary: Vocabulary = kaiki.internal()


def compute(data: Data, options: Options) -> Result:
    if not 0 <= options.rows <= MAX_HEAD_ROWS:
        raise InputError(message("head_rows", rows=options.rows, most=MAX_HEAD_ROWS))
    counts = data.column(options.weights).name if isinstance(options.weights, str) else None
    cases = Cases.of(data, counts).weighted_by(options.sampling_weights)
    data, people, numeric = cases.data, data.people, cases.data.names("number")
    summaries = in_parallel(partial(summarize_numbers, cases), numeric, len(data.frame))
    withheld = [name for name, column in data.columns.items() if column.private and not cases.is_about_few(name)]
    return Result(
        rows=cases.total,
        column_count=len(data.columns),
        incomplete_rows=count_incomplete_rows(cases),
        sampling_weights=cases.survey,
        numbers=dict(zip(numeric, summaries, strict=True)),
        categories={name: summarize_category(cases, name) for name in data.names("category")},
        dates={name: summarize_dates(cases, name) for name in data.names("date")},
        columns=data.columns,
        empty=[name for name in withheld if data.frame[name].isna().all()],
        head=_first_cases(cases, options.rows) if options.rows and not people else {},
        people=people,
        weights=counts,
        targets=likely_targets(cases) if options.suggest_targets else [],
        vocabulary=Vocabulary.of(cases, data.columns),
        head_withheld=people and options.rows > 0,
    )


def _first_cases(cases: Cases, count: int) -> dict[str, list[Cell]]:
    head = cases.data.frame.head(count)
    if cases.weights is not None:
        head = head.iloc[np.repeat(np.arange(len(head)), cases.weights[:count].clip(max=count))].head(count)
    return {name: _cells(head[name], column) for name, column in cases.data.columns.items() if not column.private}


def _cells(series: "pd.Series[Any]", column: Column) -> list[Cell]:
    if column.type == "date":
        return [*dates_as_text(series)]
    return [None if pd.isna(value) else value for value in series.tolist()]


def present(result: Result, t: Translator) -> Blocks:
    blocks: Blocks = {"summary": Text(_summary(result, t))}
    if result.targets:
        blocks["advice"] = Advice(t("targets", options=[t.option("target", name) for name in result.targets]))
    if any(t.words(name).description for name in result.columns):
        blocks["columns"] = _folded(_meanings(result, t), t)
    if result.head:
        blocks["head"] = _head(result, t)
    elif result.head_withheld:
        blocks["head"] = Text(t("head_withheld"))
    # The tables above quote the file. Those below speak of its columns as the rest of the page does.
    t = result.vocabulary.spoken(t)
    if result.numbers:
        blocks["numbers"] = _folded(_numbers(result, t), t)
    if result.categories:
        blocks["categories"] = _folded(_categories(result, t), t)
    if result.dates:
        blocks["dates"] = _folded(_dates(result, t), t)
    return blocks


def _summary(result: Result, t: Translator) -> str:
    counts = {"numbers": len(result.numbers), "categories": len(result.categories), "dates": len(result.dates)}
    private = [name for name, column in result.columns.items() if column.private and name not in result.empty]
    counts |= {"private": len(private), "empty": len(result.empty)}
    few = [name for name in private if result.columns[name].private == "few_people"]
    identifying = [name for name in private if name not in few]
    kinds = [t(f"kind_{kind}", count=count) for kind, count in counts.items() if count]
    return t.paragraph(
        t("counts", weights=t.label(result.weights)) if result.weights else "",
        t("size", rows=result.rows, columns=result.column_count, kinds=kinds),
        # The gaps of a column that is about few people are not counted.
        t("incomplete", rows=result.incomplete_rows) if result.incomplete_rows else "" if few else t("complete"),
        t("survey", weights=t.label(result.sampling_weights)) if result.sampling_weights else "",
        t("private", columns=t.labels(identifying)) if identifying else "",
        t("few_people", columns=t.labels(few), fewest=SMALLEST_GROUP) if few else "",
        t("people", fewest=SMALLEST_GROUP) if result.people else "",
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


def _numbers(result: Result, t: Translator) -> Table:
    quantiles = ["q1", "median", "q3"] if result.people else ["min", "median", "max"]
    statistics = ["mean", "std", *quantiles, "missing"]
    rows: list[list[Cell]] = []
    for name, summary in result.numbers.items():
        counts = summary.histogram
        bars = Bars(counts, t("histogram", counts=" ".join(map(str, counts)))) if counts else None
        rows.append([t.axis(name), bars, *(getattr(summary, statistic) for statistic in statistics)])
    far = [name for name, summary in result.numbers.items() if summary.far]
    note = t("quartiles") if result.people else t("far", columns=t.labels(far)) if far else ""
    return replace(_table("numbers", ["distribution", *statistics], rows, t), note=note)


def _categories(result: Result, t: Translator) -> Table:
    key = "share" if result.sampling_weights else "level"
    rows: list[list[Cell]] = [
        [t.bare_label(name), summary.levels, _levels(summary, result.columns[name], key, t), summary.missing]
        for name, summary in result.categories.items()
    ]
    return _table("categories", ["level_count", f"{key}s", "missing"], rows, t)


def _levels(summary: CategorySummary, column: Column, key: str, t: Translator) -> str:
    """The commonest levels with their rows or shares, or all of them if they have a natural order and are few."""
    if column.ordered and len(summary.in_order) <= ORDERED_LEVELS_NAMED:
        named = list(summary.in_order.items())
    else:
        named = list(summary.commonest.items())[:LEVELS_NAMED]
    if not named:
        return t("only_small_levels", fewest=SMALLEST_GROUP) if summary.levels else ""
    key = "name" if column.names_rows else key
    levels = [
        t(key, level=t.level(column.name, level), count=count, share=summary.shares[level]) for level, count in named
    ]
    listed = kaiki.join(t("separator"), levels)
    others = summary.levels - len(named)
    return t("more_levels", levels=listed, count=others) if others else listed


def _dates(result: Result, t: Translator) -> Table:
    rows: list[list[Cell]] = []
    for name, summary in result.dates.items():
        start, end = summary.middle_half or (summary.first, summary.last)
        rows.append([t.bare_label(name), start, end, summary.missing])
    if result.people:
        return _table("dates_middle_half", ["from", "to", "missing"], rows, t)
    return _table("dates", ["first", "last", "missing"], rows, t)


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
