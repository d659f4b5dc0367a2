"""The rows that a model learns from, with all that is known about how they belong together."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from propcache import cached_property

from kaiki import Translator

from ...numerics.arrays import Floats, Integers, Mask, Rows, weighted
from ...roles import Groups, Timeline
from .layout import Layout
from .split import Split
from .variables import Cases, Variable


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame:
    """The predictors in some rows of a table. A row is one case, or as many as its weight says."""

    variables: Mapping[str, Variable]
    positions: Integers
    """Each row's position in the table."""
    weights: Floats | None = None
    counted_by: str | None = None
    """The column that the weights come from."""
    exposure: Floats | None = None
    """What each row's rate or share is out of. The larger it is, the more precise the row."""
    sampling_weights: Floats | None = None
    """How much of a population each case stands for. They average 1."""
    order: Integers | None = None
    """A seeded shuffle of the rows that does not depend on their order in the table. None if they are in it already."""
    seed: int = 0
    intercept: bool = True
    groups: Groups | None = None
    blocks: Groups | None = None
    """A few units that may each hold a repeat of an experiment."""
    timeline: Timeline | None = None
    stamps: tuple[Timeline, ...] = ()
    """Times that the model takes no account of, and that its residuals are checked against."""
    sets: tuple[tuple[str, ...], ...] = ()
    """The variables that move together, each set with its leading member first."""
    within: tuple[str, ...] = ()
    """The variables whose link within the groups differs from that between them."""
    people: bool = False
    persons: Integers | None = None
    """Whose each row is, where people have several."""
    names: pd.Series[Any] | None = None
    """The table's whole column of names, if it has one."""
    split: Split | None = None

    @property
    def rows(self) -> int:
        return len(self.positions)

    @cached_property
    def size(self) -> int:
        """The number of cases."""
        return self.rows if self.weights is None else int(self.weights.sum())

    @cached_property
    def prior_weights(self) -> Floats | None:
        """How much each case counts in a fit and in an average. Unlike `weights`, they do not make it several."""
        return _product(self.exposure, self.sampling_weights)

    @cached_property
    def fit_weights(self) -> Floats | None:
        """How much each row counts, with all its cases."""
        return _product(self.weights, self.prior_weights)

    @cached_property
    def cases(self) -> Cases:
        return {name: variable.values for name, variable in self.variables.items()}

    @property
    def clusters(self) -> Groups | None:
        """The groups, if there are enough of them to be treated as a sample."""
        return self.groups if self.groups and self.groups.is_sample else None

    @cached_property
    def layout(self) -> Layout | None:
        """The cells of a table of counts are even in any case, and show no design."""
        return Layout.of(self.blocks, self.variables.values()) if self.blocks and self.weights is None else None

    @property
    def gaps(self) -> dict[str, Mask]:
        """For each variable with missing numbers, the rows that lack one."""
        return {name: variable.gaps for name, variable in self.variables.items() if variable.gaps is not None}

    def total(self, values: Floats | Mask) -> float:
        """The sum over all cases of a value that is given for each row."""
        return float(values.sum() if self.weights is None else values @ self.weights)

    def named(self, positions: Iterable[int], t: Translator) -> list[str]:
        """What a page calls the rows at these positions of the table. Empty unless they all have names."""
        if self.names is None or (names := self.names.iloc[list(positions)]).hasnans:
            return []
        return [t.level(str(names.name), name) for name in names]

    def take(self, rows: Rows, *, as_cases: bool = False) -> Frame:
        """These rows, in this order, which counts as shuffled. `as_cases` makes each one case, and no split is kept."""
        weights = None if as_cases or self.weights is None else self.weights[rows]
        return replace(
            self,
            variables={name: variable.take(rows, weights) for name, variable in self.variables.items()},
            positions=self.positions[rows],
            weights=weights,
            exposure=None if self.exposure is None else self.exposure[rows],
            sampling_weights=None if self.sampling_weights is None else self.sampling_weights[rows],
            order=None,
            groups=self.groups and self.groups.take(rows),
            blocks=self.blocks and self.blocks.take(rows),
            timeline=self.timeline and self.timeline.take(rows),
            stamps=tuple(stamp.take(rows) for stamp in self.stamps),
            persons=None if self.persons is None else self.persons[rows],
            split=None,
        )

    def draw(self, size: int) -> Rows | None:
        """The rows of a seeded sample of at most so many cases, or None if the frame is that sample already.

        Rows with weights come up in proportion to them, so all the cases of a small table of counts are there.
        """
        if self.weights is None:
            is_sample = self.order is None and self.rows <= size
            return None if is_sample else slice(size) if self.order is None else self.order[:size]
        order = np.arange(self.rows) if self.order is None else self.order
        ends = np.round(np.cumsum(self.weights[order]) * min(size / self.size, 1)).astype(np.intp)
        return np.random.default_rng(self.seed).permutation(np.repeat(order, np.diff(ends, prepend=0)))

    def sample(self, size: int) -> Frame:
        """A seeded sample with one case in each row."""
        rows = self.draw(size)
        return self if rows is None else self.take(rows, as_cases=True)

    def with_values(self, cases: Cases) -> Frame:
        """The same rows with other values for some variables."""
        changed = {name: replace(self.variables[name], values=values) for name, values in cases.items()}
        return replace(self, variables={**self.variables, **changed})


def _product(first: Floats | None, second: Floats | None) -> Floats | None:
    return second if first is None else weighted(first, second)
