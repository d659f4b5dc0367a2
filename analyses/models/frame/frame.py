"""The rows that a model learns from, with all that is known about how they belong together."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...numerics.arrays import Integers, Rows
from ...roles import Groups, Timeline
from ..splitters import Split, at_random, by_group, forward
from ..variables import Cases, Variable
from .target import Target

if TYPE_CHECKING:
    from .gaps import Filling


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame:
    target: Target
    variables: Mapping[str, Variable]
    positions: Integers
    """Each row's position in the table."""
    order: Integers | None = None
    """A seeded shuffle of the rows that does not depend on their order in the table. None if they are in it already."""
    intercept: bool = True
    groups: Groups | None = None
    timeline: Timeline | None = None
    stamps: tuple[Timeline, ...] = ()
    """Times that the model takes no account of, and that its residuals are checked against."""
    filling: Filling | None = None
    weights: str | None = None
    """The column of counts by which the table was expanded."""
    people: bool = False
    split: Split | None = None

    @property
    def y(self) -> NDArray[Any]:
        return self.target.values

    @property
    def rows(self) -> int:
        return len(self.y)

    @cached_property
    def cases(self) -> Cases:
        return {name: variable.values for name, variable in self.variables.items()}

    @property
    def clusters(self) -> Groups | None:
        """The groups, if there are enough of them to be treated as a sample."""
        return self.groups if self.groups and self.groups.is_sample else None

    def take(self, rows: Rows) -> Frame:
        """These rows, in this order, which counts as shuffled. The result has no split."""
        variables = {
            name: replace(each, values=each.values[rows], gaps=None if each.gaps is None else each.gaps[rows])
            for name, each in self.variables.items()
        }
        return replace(
            self,
            target=replace(self.target, values=self.y[rows]),
            variables=variables,
            positions=self.positions[rows],
            order=None,
            groups=self.groups and self.groups.take(rows),
            timeline=self.timeline and self.timeline.take(rows),
            stamps=tuple(stamp.take(rows) for stamp in self.stamps),
            split=None,
        )

    def sample(self, size: int) -> Frame:
        """The first rows of the shuffle."""
        if self.order is None and self.rows <= size:
            return self
        return self.take(slice(size) if self.order is None else self.order[:size])

    def with_split(self) -> Frame:
        """Held-out rows are new in the way that future rows would be: other groups, later times, or any."""
        order = self.order if self.order is not None else np.arange(self.rows)
        if self.clusters and self.clusters.column not in self.variables:
            return replace(self, split=by_group(order, self.clusters.codes))
        if self.timeline and self.timeline.can_forecast:
            return replace(self, split=forward(self.timeline.ticks))
        return replace(self, split=at_random(order, self.y))
