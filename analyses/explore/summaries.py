"""Summary statistics of single columns."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from kaiki import SMALLEST_GROUP, internal

from ..numerics.arrays import Floats
from ..plotting.bins import coarse_bin_count, make_bins
from .columns import sorted_values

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
    """Rows by level, largest first. For people, without the levels of under five rows."""
    pooled_levels: int
    """How many levels are that small."""
    pooled_rows: int
    in_order: dict[str, int] = internal()
    """The same as `commonest`, in the column's own order."""


@dataclass(frozen=True)
class DateSummary:
    count: int
    missing: int
    first: str | None
    last: str | None
    middle_half: tuple[str, str] | None = None
    """For people, in place of `first` and `last`: the months between which half the rows lie."""


def count_incomplete_rows(frame: pd.DataFrame) -> int:
    incomplete = np.zeros(len(frame), dtype=bool)
    for _, series in frame.items():
        incomplete |= series.isna().to_numpy()
    return int(incomplete.sum())


def summarize_numbers(series: pd.Series[Any], people: bool) -> NumberSummary:
    ordered = sorted_values(series.to_numpy(dtype=np.float64))
    count, missing = len(ordered), len(series) - len(ordered)
    if count < (SMALLEST_GROUP if people else 1):
        return NumberSummary(count, missing)
    low, q1, median, q3, high = _five_numbers(ordered)
    # Summing equal values leaves rounding noise, which would show as a tiny deviation.
    mean, std = (low, 0.0) if low == high else (float(ordered.mean()), float(ordered.std(ddof=1)))
    bins = make_bins(ordered, coarse_bin_count(count, HISTOGRAM_BINS) if people else HISTOGRAM_BINS, people=people)
    ends = np.searchsorted(ordered, bins.start + bins.width * np.arange(1, bins.count))
    histogram = tuple(np.diff([0, *ends, count]).tolist())
    at_max = count - int(np.searchsorted(ordered, high))
    summary = NumberSummary(
        count, missing, mean, std if count > 1 else None, low, q1, median, q3, high, at_max, histogram, bins.far
    )
    return _without_extremes(summary) if people else summary


def _five_numbers(ordered: Floats) -> list[float]:
    """The minimum, the quartiles and the maximum. Unlike `np.quantile`, this makes no pass over the values."""
    ranks = (len(ordered) - 1) * np.arange(5) / 4
    below, above = ordered[np.floor(ranks).astype(int)], ordered[np.ceil(ranks).astype(int)]
    return [float(value) for value in below + (above - below) * (ranks % 1)]


def _without_extremes(summary: NumberSummary) -> NumberSummary:
    """A quantile stays only with five rows on either side of it."""
    summary = replace(summary, min=None, max=None)
    if summary.count < 4 * SMALLEST_GROUP:
        summary = replace(summary, q1=None, q3=None)
    if summary.count < 2 * SMALLEST_GROUP:
        summary = replace(summary, median=None, histogram=())
    return summary


def summarize_category(series: pd.Series[Any], people: bool) -> CategorySummary:
    counts = series.value_counts(sort=False)
    counts = counts[counts > 0]
    named = counts[counts >= SMALLEST_GROUP] if people else counts
    commonest = named.iloc[np.argsort(-named.to_numpy(), kind="stable")[:LEVELS_KEPT]].to_dict()
    count = int(counts.sum())
    return CategorySummary(
        count=count,
        missing=len(series) - count,
        levels=len(counts),
        commonest={str(level): int(rows) for level, rows in commonest.items()},
        pooled_levels=len(counts) - len(named),
        pooled_rows=count - int(named.sum()),
        in_order={str(level): int(rows) for level, rows in named.items() if level in commonest},
    )


def summarize_dates(series: pd.Series[Any], people: bool) -> DateSummary:
    count = int(series.count())
    missing = len(series) - count
    if not people:
        first, last = dates_as_text(pd.Series([series.min(), series.max()]))
        return DateSummary(count, missing, first, last)
    if count < 4 * SMALLEST_GROUP:
        return DateSummary(count, missing, None, None)
    start, end = pd.DatetimeIndex(series.quantile([0.25, 0.75])).strftime("%Y-%m")
    return DateSummary(count, missing, None, None, (start, end))


def dates_as_text(dates: pd.Series[Any]) -> list[str | None]:
    """With the time of day only if one of them has it."""
    present = dates.dropna()
    form = "%Y-%m-%d" if (present == present.dt.normalize()).all() else "%Y-%m-%d %H:%M:%S"
    return [None if pd.isna(date) else date.strftime(form) for date in dates]
