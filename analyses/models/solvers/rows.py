"""The rows that one fit learns from, in coordinates that keep its equations well conditioned."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..design import Design
from .factors import triangle

CACHED_CELLS = 1 << 22
Block = tuple[Floats, NDArray[Any]]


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
    def classes(self) -> int:
        return len(self.design.frame.target.classes)

    def blocks(self) -> Iterable[Block]:
        """The coordinates, one column for each row, and the target in those rows."""
        return self._cached if self.design.rows * self.size <= CACHED_CELLS else self._build()

    def with_basis(self, basis: Floats) -> TrainingRows:
        return replace(self, basis=basis)

    def weights_for(self, coefficients: Floats) -> Floats:
        """Coefficients on the design's scale, in these coordinates."""
        return np.asarray(np.linalg.lstsq(self.basis, coefficients.T, rcond=None)[0].T)

    def deviations(self) -> Floats:
        """Each column's standard deviation in these rows, on the design's scale."""
        rows, sums, squares = 0, np.zeros(len(self.basis)), np.zeros(len(self.basis))
        for _, block in self.design.blocks(self.chosen):
            rows, sums, squares = rows + block.shape[1], sums + block.sum(axis=1), squares + (block * block).sum(axis=1)
        deviations: Floats = np.sqrt(np.maximum(squares - sums**2 / rows, 0) / (rows - 1))
        return deviations

    @cached_property
    def _cached(self) -> list[Block]:
        return list(self._build())

    def _build(self) -> Iterator[Block]:
        for rows, block in self.design.blocks(self.chosen):
            yield self.basis.T @ block, self.design.frame.y[rows]
