"""Summary statistics of single columns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from msgspec import Struct

from kaiki import SMALLEST_GROUP, internal

from ..numerics.columns import days_since, level_codes
from ..numerics.ranks import Ranked
from ..plotting.bins import coarse_bin_count, make_bins
from .cases import Cases

HISTOGRAM_BINS = 14
LEVELS_KEPT = 50


@dataclass(frozen=True)
class NumberSummary:
    """For people, `min` and `max` are None, and so is any figure that would come close to one person's value."""

    count: int
    missing: int
    mean: float | None = None
    std: float | None = None
    min: float | None = None
    q1: float | None = None
    median: float | None = None
    q3: float | None = None
    max: float | None = None
    at_max: int = 0
    """How many rows hold the largest value. Many suggest a cap."""
    histogram: tuple[int, ...] = internal(())
    far: int = internal(0)


@dataclass(frozen=True)
class CategorySummary:
    count: int
    missing: int
    levels: int
    commonest: dict[str, int]
    """Rows by level, largest share first. For people, without the levels of under five people."""
    shares: dict[str, float]
    """The same levels' shares of the rows that have a value, with a survey's weights."""
    pooled_levels: int
    """How many levels are that small."""
    pooled_rows: int
    in_order: dict[str, int] = internal()
    """The same as `commonest`, in the column's own order."""


class DateSummary(Struct, frozen=True):
    count: int
    missing: int
    first: str | None
    last: str | None
    middle_half: tuple[str, str] | None = None
    """For people, in place of `first` and `last`: the months between which half the rows lie."""


def count_incomplete_rows(cases: Cases) -> int:
    incomplete = np.zeros(len(cases.data.frame), dtype=bool)
    for name, series in cases.data.frame.items():
        if not cases.is_about_few(str(name)):
            incomplete |= series.isna().to_numpy()
    return int(cases.count(incomplete, 2)[1])


def summarize_numbers(cases: Cases, name: str) -> NumberSummary:
    ranked, weighted, people = cases.ranked_column(name), cases.population.ranked_column(name), cases.data.people
    count, missing, headcount = len(ranked), cases.total - len(ranked), len(ranked.by_person)
    if headcount < cases.smallest_group:
        return NumberSummary(count, missing)
    low, high = ranked.ends()
    q1, median, q3 = _quartiles(ranked, weighted, people)
    most = coarse_bin_count(headcount, HISTOGRAM_BINS) if people else HISTOGRAM_BINS
    bins = make_bins(ranked, most, people=people)
    ends = [weighted.count_below(bins.start + bins.width * index) for index in range(1, bins.count)]
    return NumberSummary(
        count=count,
        missing=missing,
        mean=weighted.mean(),
        std=float(np.sqrt(weighted.variance())) if count > 1 else None,
        min=None if people else low,
        q1=q1,
        median=median,
        q3=q3,
        max=None if people else high,
        at_max=count - ranked.count_below(high),
        histogram=() if median is None else tuple(cases.as_cases(np.diff([0, *ends, len(weighted)])).tolist()),
        far=bins.far,
    )


def _quartiles(ranked: Ranked, weighted: Ranked, people: bool) -> list[float | None]:
    """For people, a quartile is given only with five of them on either side of it."""
    quartiles = weighted.quantiles([0.25, 0.5, 0.75]).tolist()
    if not people:
        return [*quartiles]
    headcount = len(ranked.by_person)
    # One person with many of the rows can hold a quartile alone.
    low, high = ranked.by_person.ends(min(SMALLEST_GROUP, headcount))
    return [
        value if headcount >= parts * SMALLEST_GROUP and low <= value <= high else None
        for value, parts in zip(quartiles, (4, 2, 4), strict=True)
    ]


def summarize_category(cases: Cases, name: str) -> CategorySummary:
    codes, levels = level_codes(cases.data.frame[name])
    # Missing values are counted first.
    codes = codes.astype(np.intp) + 1
    missing, *counts = cases.count(codes, len(levels) + 1).tolist()
    headcounts = counts if cases.persons is None else cases.count_people(codes, len(levels) + 1)[1:].tolist()
    named = {
        level: count
        for level, count, headcount in zip(levels, counts, headcounts, strict=True)
        if headcount >= cases.smallest_group
    }
    weighted = cases.population.count(codes, len(levels) + 1)[1:].tolist() if cases.survey else counts
    shares = dict(zip(levels, np.divide(weighted, sum(weighted)).tolist(), strict=True))
    commonest = {level: named[level] for level in sorted(named, key=lambda level: -shares[level])[:LEVELS_KEPT]}
    return CategorySummary(
        count=sum(counts),
        missing=missing,
        levels=len(levels),
        commonest=commonest,
        shares={level: shares[level] for level in commonest},
        pooled_levels=len(levels) - len(named),
        pooled_rows=sum(counts) - sum(named.values()),
        in_order={level: count for level, count in named.items() if level in commonest},
    )


def summarize_dates(cases: Cases, name: str) -> DateSummary:
    series = cases.data.frame[name]
    missing, count = cases.count(series.notna().to_numpy(), 2).tolist()
    if not cases.data.people:
        first, last = dates_as_text(pd.Series([series.min(), series.max()]))
        return DateSummary(count, missing, first, last)
    elapsed = days_since(series, series.min())
    q1, _, q3 = _quartiles(cases.ranked(elapsed), cases.population.ranked(elapsed), True) if count else [None] * 3
    if q1 is None or q3 is None:
        return DateSummary(count, missing, None, None)
    start, end = (f"{series.min() + pd.Timedelta(days=days):%Y-%m}" for days in (q1, q3))
    return DateSummary(count, missing, None, None, (start, end))


def dates_as_text(dates: pd.Series[Any]) -> list[str | None]:
    """With the time of day only if one of them has it."""
    present = dates.dropna()
    form = "%Y-%m-%d" if (present == present.dt.normalize()).all() else "%Y-%m-%d %H:%M:%S"
    return [None if pd.isna(date) else date.strftime(form) for date in dates]
