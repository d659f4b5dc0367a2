"""Rows that share a code, and what their targets say of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from kaiki import Data

from ..numerics.arrays import Floats, Integers, Rows, correlation
from ..numerics.columns import GLANCE

# With fewer groups, their spread says too little, and each gets a term instead.
MIN_GROUPS = 10
MIN_FILLED_CELLS = 0.6
ALIKE_P_VALUE = 0.002
# The constant, slope, square and cube that take up an amount's smooth link with the target.
SMOOTH_TERMS, MAX_SMOOTH_SHARE = 4, 0.6
LOST_SHARE, MOST_LOST = 0.05, 3
MAX_LIKENESS = 0.3


@dataclass(frozen=True, eq=False)
class Groups:
    column: str
    codes: Integers
    """From 0, with none skipped. A row that names no group is a group of its own."""
    is_sample: bool
    """Whether there are enough groups to stand for others like them."""
    unnamed: int = 0
    """How many of the last groups are single rows that name none."""

    @classmethod
    def of(cls, series: pd.Series[Any]) -> Groups:
        codes, named = pd.factorize(series, sort=True)
        is_blank = codes < 0
        codes = np.where(is_blank, len(named) + np.cumsum(is_blank) - 1, codes)
        return cls(str(series.name), codes, len(named) >= MIN_GROUPS, int(is_blank.sum()))

    @property
    def count(self) -> int:
        return int(self.codes.max()) + 1

    def take(self, rows: Rows) -> Groups:
        kept = self.codes[rows]
        codes = (np.cumsum(np.bincount(kept) > 0) - 1)[kept]
        unnamed = len(np.unique(kept[kept >= self.count - self.unnamed])) if self.unnamed else 0
        is_sample = self.is_sample and codes.max() + 1 >= MIN_GROUPS // 2
        return replace(self, codes=codes, is_sample=is_sample, unnamed=unnamed)

    def lies_within(self, codes: Integers) -> bool:
        """Whether every group has one value of `codes`."""
        last = np.empty(self.count, dtype=codes.dtype)
        last[self.codes] = codes
        return bool((last[self.codes] == codes).all())

    def lie_in_a_category(self, data: Data, rows: Rows) -> bool:
        """Whether each belongs to one level of a coarser category, as the runs of an assay each test one drug."""
        plain = [name for name in data.names("category") if not data.columns[name].ordered]
        plain += [name for name in data.names("number") if data.frame[name].iloc[:GLANCE].nunique() == 2]
        coded = (pd.factorize(data.frame[name].array[rows])[0] for name in plain)
        return any(self.lies_within(codes) and 1 < len(np.unique(codes)) < self.count for codes in coded)

    def rows_in_each_cell(self, ticks: Integers) -> int:
        """How often each group was seen at each time, if nearly all were seen at most times alike, and otherwise 0."""
        steps, distinct = pd.factorize(ticks)
        times = len(distinct)
        if len(ticks) < MIN_FILLED_CELLS * self.count * times:
            return 0
        counts = np.bincount(self.codes.astype(np.int64) * times + steps)
        counts = counts[counts > 0]
        usual = int(np.median(counts))
        is_even = (counts == usual).mean() >= 0.95 and len(counts) >= MIN_FILLED_CELLS * self.count * times
        return usual if is_even and times > 1 else 0

    def are_alike(self, y: Floats, *, beyond_a_curve: bool = False) -> bool:
        """Whether rows of one group resemble each other more than chance allows, by analysis of variance of ranks.

        `beyond_a_curve` discounts what neighbouring codes share, as years of school do and numbers of schools do not.
        """
        terms = SMOOTH_TERMS if beyond_a_curve else 1
        if not terms < self.count < len(y):
            return False
        ranks, sizes = pd.Series(y).rank(pct=True).to_numpy(), np.bincount(self.codes)
        means, roots = np.bincount(self.codes, ranks) / sizes, np.sqrt(sizes)
        curve = np.vander(np.cumsum(sizes) / len(y) - sizes / len(y) / 2, terms) * roots[:, None]
        between = np.square(means * roots - curve @ np.linalg.lstsq(curve, means * roots)[0]).sum()
        within, spare = max(np.square(ranks - means[self.codes]).sum(), 1e-12), len(y) - self.count
        statistic = between / (self.count - terms) / (within / spare)
        return bool(fdtrc(self.count - terms, spare, statistic) < ALIKE_P_VALUE)

    def share_of_variance(self, y: Floats) -> float:
        """The share that lies between the groups, less what chance would give (Kelley 1935)."""
        within = y - (np.bincount(self.codes, y) / np.bincount(self.codes))[self.codes]
        return float(1 - within @ within / (len(y) - self.count) / y.var(ddof=1))

    def are_jagged(self, y: Floats) -> bool:
        """Whether the groups plainly differ, and mostly in a way that no curve through their numbers follows."""
        if not self.are_alike(y, beyond_a_curve=True):
            return False
        sizes, ranks = np.bincount(self.codes), pd.Series(y).rank().to_numpy()
        means, places = np.bincount(self.codes, ranks - ranks.mean()) / sizes, np.arange(self.count)
        curve = np.polynomial.Polynomial.fit(places, means, SMOOTH_TERMS - 1, w=np.sqrt(sizes))(places)
        return bool(sizes @ curve**2 < MAX_SMOOTH_SHARE * sizes @ means**2)

    def are_unordered(self, y: Floats) -> bool:
        """Whether all have a fair share of the rows, and each one's mean says little of the next one's.

        The means must spread widely throughout, so that a spike at one value of an amount does not count.
        """
        if not MIN_GROUPS <= self.count < len(y) or self.thin_out:
            return False
        sizes = np.bincount(self.codes)
        means = np.bincount(self.codes, y) / sizes
        errors = np.sqrt(np.square(y - means[self.codes]).sum() / (len(y) - self.count) / sizes)
        is_wide = np.median(np.abs(means - np.median(means)) - errors) > 0
        return bool(is_wide and abs(correlation(means[:-1], means[1:])) < MAX_LIKENESS)

    @property
    def is_balanced(self) -> bool:
        """Whether they are of one size, but for a few lost rows."""
        sizes = np.bincount(self.codes)
        return bool(np.ptp(sizes) <= min(LOST_SHARE * sizes.max(), MOST_LOST))

    @property
    def heap_up(self) -> bool:
        """Whether three neighbouring values in the middle hold most rows, as 11 to 13 years of school do."""
        sizes = np.bincount(self.codes)
        commonest = np.sort(np.argsort(sizes)[-3:])
        is_middle = commonest[0] > 0 and commonest[-1] == commonest[0] + 2 < self.count - 1
        return bool(self.is_sample and is_middle and 2 * sizes[commonest].sum() > len(self.codes))

    @property
    def thin_out(self) -> bool:
        """Whether the highest values have few rows each, as an amount's have and a code's have not."""
        sizes = np.bincount(self.codes)
        highest = np.median(sizes[-max(2, len(sizes) // 5) :])
        return not self.is_balanced and bool(highest < max(3, np.median(sizes) / 2))
