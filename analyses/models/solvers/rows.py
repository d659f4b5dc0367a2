"""The rows that one fit learns from, in coordinates that keep its equations well conditioned."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...numerics.arrays import Floats, Integers
from ...numerics.parallel import cached_property, in_parallel
from ..design import Design
from .blocks import Block
from .coordinates import Coordinates
from .factors import triangle

CACHED_CELLS = 1 << 22
STARTING_ROWS, GROWTH = 20_000, 8
Batch = tuple[Block, NDArray[Any]]
"""Some rows, and their target."""


@dataclass(frozen=True, eq=False)
class TrainingRows:
    design: Design
    chosen: Integers | None
    """Their positions in the design, unless they are all of its rows."""
    factor: Floats
    """Their R, with the target as a last column."""
    basis: Floats
    """Turns weights in these coordinates into coefficients on the design's scale."""

    @classmethod
    def of(cls, design: Design, chosen: Integers | None = None, factor: Floats | None = None) -> TrainingRows:
        """Columns that these rows cannot estimate get a coefficient of zero."""
        factor = design.factor if factor is None else factor
        usable = np.setdiff1d(np.arange(design.size), design.redundant_columns(factor))
        basis = np.zeros((design.size, len(usable)))
        basis[usable] = np.linalg.inv(triangle(factor[:, usable]))
        return cls(design, chosen, factor, basis)

    @property
    def size(self) -> int:
        return int(self.basis.shape[1])

    @property
    def rows(self) -> int:
        return self.design.rows if self.chosen is None else len(self.chosen)

    @property
    def classes(self) -> int:
        return len(self.design.frame.target.classes)

    def batches(self) -> Iterable[Batch]:
        return self._cached if self._is_small else self._build(self.chosen)

    def total(self, function: Callable[[Iterable[Batch]], Sequence[Any]]) -> list[Any]:
        """Add up what the function makes of each run of batches. The runs of a large table share the threads."""
        if self._is_small:
            return list(function(self._cached))
        stretches = self.design.stretches
        runs: Sequence[Integers | slice] = (
            stretches if self.chosen is None else np.array_split(self.chosen, len(stretches))
        )
        results = in_parallel(lambda chosen: function(self._build(chosen)), runs, self.design.cells)
        return [sum(parts) for parts in zip(*results, strict=True)]

    @property
    def _is_small(self) -> bool:
        return self.rows * self.size <= CACHED_CELLS

    @property
    def is_long(self) -> bool:
        """Whether a pass over the rows is slow enough to be worth saving."""
        return self.rows > 4 * STARTING_ROWS

    def growing_samples(self) -> list[TrainingRows]:
        """Seeded samples of a large table. The fit to each is a start for the next, and the last for all the rows."""
        samples, order = [self], self.design.frame.order
        while samples[0].is_long and self.chosen is None:
            size = max(samples[0].rows // GROWTH, STARTING_ROWS)
            samples.insert(0, replace(self, chosen=np.arange(size) if order is None else np.sort(order[:size])))
        return samples[:-1]

    def with_basis(self, basis: Floats) -> TrainingRows:
        return replace(self, basis=basis)

    def weights_for(self, coefficients: Floats) -> Floats:
        """Coefficients on the design's scale, in these coordinates."""
        return np.asarray(np.linalg.lstsq(self.basis, coefficients.T, rcond=None)[0].T)

    def deviations(self) -> Floats:
        """Each column's standard deviation in these rows, on the design's scale."""
        rows, sums, squares = 0, np.zeros(len(self.basis)), np.zeros(len(self.basis))
        for _, block in self.design.matrices(self.chosen):
            rows, sums, squares = rows + block.shape[1], sums + block.sum(axis=1), squares + (block * block).sum(axis=1)
        deviations: Floats = np.sqrt(np.maximum(squares - sums**2 / rows, 0) / (rows - 1))
        return deviations

    @cached_property
    def _cached(self) -> list[Batch]:
        return list(self._build(self.chosen))

    def _build(self, chosen: Integers | slice | None) -> Iterator[Batch]:
        for rows, block in self._coordinates.blocks(chosen):
            yield block, self.design.frame.y[rows]

    @cached_property
    def _coordinates(self) -> Coordinates:
        return Coordinates(self.design, self.basis)
