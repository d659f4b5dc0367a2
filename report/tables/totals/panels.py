"""A total that recurs for each year or other group, such as 全国 beside the prefectures."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from ...core.data import Data
from ..arrays import Mask

# Real tables have gaps, so a rule need only hold for this share of the groups.
MOST = 0.8
# A sum of rounded parts may miss their total by this share.
ROUNDING = 0.01
# A weighted mean lies nearer to the plain mean than this share of its group's range.
NEAR_MEAN = 0.25
FEWEST_GROUPS_FOR_MEANS = 3


def summarizes_groups(data: Data, label: str, is_total: Mask) -> bool:
    """Whether each group has one row so labelled, whose numbers are the sums or the means of the group's others."""
    totals, others = data.frame[is_total], data.frame[~is_total]
    if len(totals) < 2 or others[label].nunique() < 2:
        return False
    # "Total" sells fuel, while 全国 is no prefecture's rival.
    could_be_name = all(str(word).isascii() for word in totals[label].unique())
    for key in group_keys(totals, others, label):
        measures = [name for name in data.names("number") if name not in key]
        by_key = totals.set_index(key)[measures].astype(float)
        groups = others.groupby(key, observed=True)[measures]
        sums, means, lows, highs = (groups.agg(how).reindex(by_key.index) for how in ("sum", "mean", "min", "max"))
        varies = mostly(highs > lows)
        is_sum = mostly((by_key - sums).abs() <= ROUNDING * sums.abs()) & varies
        is_mean = mostly((by_key - means).abs() <= NEAR_MEAN * (highs - lows))[varies]
        is_plausible = mostly(by_key >= lows)[varies]
        if is_sum.any():
            return True
        if could_be_name:
            if len(totals) >= FEWEST_GROUPS_FOR_MEANS and len(is_mean) > 1 and is_mean.all():
                return True
        elif len(is_plausible) and is_plausible.mean() >= 0.5:
            return True
    return False


def mostly(holds: pd.DataFrame) -> pd.Series[bool]:
    return holds.mean() >= MOST


def group_keys(totals: pd.DataFrame, others: pd.DataFrame, label: str) -> Iterator[list[str]]:
    """The sets of columns whose values have one total each, and at most one row for each other label."""
    shared = [
        name
        for name in totals
        if name != label and totals[name].notna().all() and others[name].isin(totals[name]).mean() >= MOST
    ]
    names = list(map(str, shared))
    not_numbers = [name for name in names if totals[name].dtype != float]
    for key in (*([name] for name in names), not_numbers, names):
        if key and not totals.duplicated(key).any() and not others.duplicated([*key, label]).any():
            yield key
