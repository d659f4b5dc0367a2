"""A column's values in order, where a row may count several cases, or several rows may be one person's."""

from __future__ import annotations

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike
from propcache import cached_property

from .arrays import Floats, Integers, sum_of_squares


class Ranked(Struct, frozen=True, eq=False, dict=True):
    values: Floats
    """Sorted, with none missing, so that sums do not depend on the order of the rows."""
    weights: Integers | None = None
    """How many cases each value stands for."""
    persons: Integers | None = None
    """Whose each value is."""

    @classmethod
    def of(cls, values: Floats, weights: Integers | None = None, persons: Integers | None = None) -> Ranked:
        if weights is None and persons is None:
            ordered = np.sort(values)
            return cls(ordered[: np.searchsorted(ordered, np.nan)])
        order = np.argsort(values) if weights is None else np.lexsort([weights, values])
        return cls(values, weights, persons)._take(order[: np.count_nonzero(~np.isnan(values))])

    def _take(self, rows: Integers | slice) -> Ranked:
        return Ranked(
            self.values[rows], *(None if each is None else each[rows] for each in (self.weights, self.persons))
        )

    @cached_property
    def _cases_before(self) -> Integers | None:
        return None if self.weights is None else np.append(0, np.cumsum(self.weights))

    def __len__(self) -> int:
        """The number of cases."""
        return len(self.values) if self._cases_before is None else int(self._cases_before[-1])

    def at(self, ranks: ArrayLike) -> Floats:
        """The values of the cases with these ranks, counted from 0."""
        rows = ranks if self._cases_before is None else np.searchsorted(self._cases_before, ranks, "right") - 1
        values: Floats = self.values[np.asarray(rows)]
        return values

    def ends(self, depth: int = 1) -> tuple[float, float]:
        """The values so many cases in from each end."""
        low, high = self.at([depth - 1, len(self) - depth])
        return float(low), float(high)

    def quantiles(self, shares: ArrayLike) -> Floats:
        """As `np.quantile` of the cases, but with no pass over them."""
        ranks = (len(self) - 1) * np.asarray(shares, dtype=np.float64)
        below, above = self.at(np.floor(ranks).astype(int)), self.at(np.ceil(ranks).astype(int))
        return below + (above - below) * (ranks % 1)

    def count_below(self, limit: float) -> int:
        return self._cases_in(np.searchsorted(self.values, limit))

    def count_above(self, limit: float) -> int:
        return len(self) - self._cases_in(np.searchsorted(self.values, limit, "right"))

    def _cases_in(self, rows: np.intp) -> int:
        return int(rows if self._cases_before is None else self._cases_before[rows])

    def between(self, low: float, high: float) -> Ranked:
        return self._take(slice(np.searchsorted(self.values, low), np.searchsorted(self.values, high, "right")))

    def mean(self) -> float:
        # Summing equal values leaves rounding noise, which would show as a tiny deviation.
        is_constant = self.values[0] == self.values[-1]
        return float(self.values[0] if is_constant else np.average(self.values, weights=self.weights))

    def variance(self) -> float:
        """Of the cases, with n - 1 degrees of freedom. NaN for a single one."""
        cases, mean = len(self), self.mean()
        squares = (
            sum_of_squares(self.values, mean) if self.weights is None else (self.values - mean) ** 2 @ self.weights
        )
        return float(squares / (cases - 1)) if cases > 1 else np.nan

    @cached_property
    def by_person(self) -> Ranked:
        """A value for each person, such that the fifth from either end is as far out as five people reach."""
        if self.persons is None:
            return self
        lowest, highest = self._own_ends
        return Ranked(np.concatenate([lowest[: len(lowest) // 2], highest[len(lowest) // 2 :]]))

    def reached_by(self, count: int) -> tuple[float, float]:
        """How low and how high so many people go, or half of them if that is fewer."""
        lowest, highest = self._own_ends
        depth = min(count, (len(lowest) + 1) // 2)
        return float(lowest[depth - 1]), float(highest[-depth])

    @cached_property
    def _own_ends(self) -> tuple[Floats, Floats]:
        """Each person's lowest and highest, which are their first and last since the values are in order."""
        assert self.persons is not None
        places, count = np.arange(len(self.persons)), int(self.persons.max(initial=-1)) + 1
        first, last = np.full(count, len(places)), np.full(count, -1)
        np.minimum.at(first, self.persons, places)
        np.maximum.at(last, self.persons, places)
        return self.values[np.sort(first[last >= 0])], self.values[np.sort(last[last >= 0])]
