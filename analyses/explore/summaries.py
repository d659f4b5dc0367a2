"""Summary statistics of single columns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from kaiki import internal

from ..models.columns import level_codes
from ..plotting.bins import make_bins
from .association import present_values

HISTOGRAM_BINS = 14
LEVELS_KEPT = 50


@dataclass(frozen=True)
class NumberSummary:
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
    """Rows by level, largest first."""


@dataclass(frozen=True)
class DateSummary:
    count: int
    missing: int
    first: str | None
    last: str | None


def count_incomplete_rows(frame: pd.DataFrame) -> int:
    incomplete = np.zeros(len(frame), dtype=bool)
    for _, series in frame.items():
        incomplete |= series.isna().to_numpy()
    return int(incomplete.sum())


def summarize_numbers(series: pd.Series[Any]) -> NumberSummary:
    values = np.sort(present_values(series.to_numpy(dtype=np.float64)))
    count = len(values)
    if not count:
        return NumberSummary(0, len(series))
    ranks = (count - 1) * np.arange(5) / 4
    below, above = values[np.floor(ranks).astype(int)], values[np.ceil(ranks).astype(int)]
    low, q1, median, q3, high = (below + (above - below) * (ranks % 1)).tolist()
    # Summing equal values leaves rounding noise, which would show as a tiny deviation.
    mean, std = (low, 0.0) if low == high else (float(values.mean()), float(values.std(ddof=1)))
    bins = make_bins(values, HISTOGRAM_BINS)
    ends = np.searchsorted(values, bins.start + bins.width * np.arange(1, bins.count))
    histogram = tuple(np.diff([0, *ends, count]).tolist())
    deviation = std if count > 1 else None
    missing, at_max = len(series) - count, count - int(np.searchsorted(values, high))
    return NumberSummary(count, missing, mean, deviation, low, q1, median, q3, high, at_max, histogram, bins.far)


def summarize_category(series: pd.Series[Any]) -> CategorySummary:
    codes, levels = level_codes(series)
    counts = np.bincount(codes[codes >= 0])
    commonest = {levels[code]: int(counts[code]) for code in np.argsort(-counts, kind="stable")[:LEVELS_KEPT]}
    return CategorySummary(int(counts.sum()), int((codes < 0).sum()), len(levels), commonest)


def summarize_dates(series: pd.Series[Any]) -> DateSummary:
    count = int(series.count())
    return DateSummary(count, len(series) - count, *dates_as_text(pd.Series([series.min(), series.max()])))


def dates_as_text(dates: pd.Series[Any]) -> list[str | None]:
    """With the time of day only if one of them has it."""
    present = dates.dropna()
    form = "%Y-%m-%d" if (present == present.dt.normalize()).all() else "%Y-%m-%d %H:%M:%S"
    return [None if pd.isna(date) else date.strftime(form) for date in dates]
