"""The average prediction along one variable, which both a finding's numbers and its plot come from."""

from collections.abc import Callable
from functools import cache

import numpy as np
from msgspec import Struct
from propcache import cached_property

from ...numerics.arrays import Floats, Integers, Mask
from ..fits.averages import Average, Changes
from ..frame.variables import Variable
from .comparison import Comparer, Comparison
from .steps import grid_for

ROWS_PER_STRETCH = 5


class Profile(Struct, frozen=True, eq=False, dict=True):
    """The average predictions at some values of a variable, or at the codes of some of its levels."""

    comparer: Comparer
    variable: Variable
    values: Floats
    at: Callable[[int], Average]
    """The average at a place among the values. Only a profile that is drawn needs them all."""
    means_at: Callable[[int], Floats]
    """The same without its gradient, which is much less work."""
    heights: Floats
    """The mean of the first linear predictor at each place, up to a constant."""

    @cached_property
    def means(self) -> Floats:
        """Outcomes by values."""
        return np.column_stack([self.means_at(place) for place in range(len(self.values))])

    @cached_property
    def band(self) -> Floats:
        """The low and the high ends of the means' intervals, within what the target can be."""
        averages = self.comparer.averager.for_each(self.at, range(len(self.values)))
        covariance, gradients = self.comparer.covariance, np.stack([each.gradient for each in averages], axis=1)
        margins = covariance.critical_value * np.linalg.norm(gradients @ covariance.root, axis=2)
        ends = self.comparer.fit.family.link.move(self.means, np.array([-margins, margins]))
        return np.clip(ends, *self.comparer.possible)

    def between(self, start: int, end: int) -> list[Comparison]:
        """Compare two of a number's values, given by their places."""
        shown = [float(f"{self.variable.in_units(self.values[index]):.12g}") for index in (start, end)]
        before, after = self.at(start), self.at(end)
        return self.comparer.compare(self.variable, before, after, kind="range", start=shown[0], end=shown[1])


def profile_at(
    comparer: Comparer, variable: Variable, values: Floats, held: Changes | None = None, rows: Mask | None = None
) -> Profile:
    """Set the rows to each of a few values in turn."""
    averages = [comparer.at({**(held or {}), variable.name: value}, rows) for value in values]
    heights = np.array([comparer.averager.coefficients[0] @ average.columns for average in averages])
    return Profile(comparer, variable, values, averages.__getitem__, lambda place: averages[place].means, heights)


def profile_along(
    comparer: Comparer, variable: Variable, held: Changes | None = None, grid: Floats | None = None
) -> Profile:
    """Accumulate local effects, so that no row is moved far from its own value (Apley and Zhu 2020, JRSS B 82).

    Each stretch of the grid is crossed only by the rows that lie on it. The sum of those changes in the model's
    columns then moves every row, which is the same as setting the variable wherever it is in no product or set.
    """
    averager, support = comparer.averager, comparer.support
    grid = grid_for(variable) if grid is None else grid
    grid = grid[np.unique(np.linspace(0, len(grid) - 1, averager.frame.rows).round().astype(int))]
    if len(grid) < 2:
        return profile_at(comparer, variable, grid, held)
    stretches, fixed = _stretches(variable.values, grid), support.move(held or {})
    ends = ({variable.name: grid[stretches + side]} for side in (0, 1))
    starts, stops = (averager.encoded({**support.move(end), **fixed, **end}) for end in ends)
    shares = (stretches == np.arange(len(grid) - 1)[:, None]) / np.bincount(stretches)[:, None]
    paths = []
    for (span, start), (_, stop) in zip(starts, stops, strict=True):
        steps = np.broadcast_to(stop - start, (len(start), len(stretches))) @ shares.T
        path = np.cumsum(np.pad(steps, ((0, 0), (1, 0))), axis=1)
        paths.append((span, start - path[:, stretches], path))

    @cache
    def at(place: int) -> Average:
        return averager.of_columns([(span, origin + path[:, place, None]) for span, origin, path in paths])

    linear = averager.linear_predictor_at([(span, origin) for span, origin, _ in paths])
    shifts = sum((averager.coefficients[:, span] @ path for span, _, path in paths), np.zeros((1, len(grid))))

    def means_at(place: int) -> Floats:
        return averager.means_of(linear + shifts[:, place, None])

    return Profile(comparer, variable, grid, at, means_at, shifts[0])


def _stretches(values: Floats, grid: Floats) -> Integers:
    """The stretch that each row crosses. One with too few rows of its own borrows the nearest."""
    order, count = np.argsort(values, kind="stable"), len(grid) - 1
    reserved = min(ROWS_PER_STRETCH, len(values) // count) * np.arange(1, count)
    spare = len(values) - min(ROWS_PER_STRETCH, len(values) // count) * count
    cuts = np.maximum.accumulate(np.clip(np.searchsorted(values[order], grid[1:-1]) - reserved, 0, spare)) + reserved
    stretches = np.empty(len(values), dtype=np.intp)
    stretches[order] = np.searchsorted(cuts, np.arange(len(values)), side="right")
    return stretches
