"""The rows that one logistic fit learns from, in coordinates that keep its equations well conditioned."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .arrays import Floats, Integers
from .design import Design, stack_factors

CACHED_CELLS = 1 << 22
Block = tuple[Floats, Integers]


@dataclass(frozen=True)
class Sample:
    design: Design
    codes: Integers
    classes: int
    chosen: Integers | None
    """The positions of its rows in the design, unless it has them all."""
    basis: Floats
    """Turns weights in these coordinates into coefficients on the design's scale."""

    @classmethod
    def of(
        cls, design: Design, codes: Integers, classes: int, factor: Floats, chosen: Integers | None = None
    ) -> Sample:
        """`factor` is the R of these rows. Terms that they cannot estimate stay at zero."""
        usable = np.setdiff1d(np.arange(len(design.terms)), design.redundant_terms(factor))
        basis = np.zeros((len(design.terms), len(usable)))
        basis[usable] = np.linalg.inv(stack_factors([factor[:, usable]]))
        return cls(design, codes, classes, chosen, basis)

    @property
    def size(self) -> int:
        return int(self.basis.shape[1])

    def blocks(self) -> Iterable[Block]:
        """The coordinates, one column for each row, and the classes of those rows."""
        return self._cached if self.design.rows * self.size <= CACHED_CELLS else self._build()

    def with_basis(self, basis: Floats) -> Sample:
        return replace(self, basis=basis)

    def deviations(self) -> Floats:
        """Each term's standard deviation in these rows, on the design's scale."""
        rows, sums, squares = 0, np.zeros(len(self.basis)), np.zeros(len(self.basis))
        for _, block in self.design.blocks(self.chosen):
            rows, sums, squares = rows + len(block), sums + block.sum(axis=0), squares + (block * block).sum(axis=0)
        deviations: Floats = np.sqrt(np.maximum(squares - sums**2 / rows, 0) / (rows - 1))
        return deviations

    @cached_property
    def _cached(self) -> list[Block]:
        return list(self._build())

    def _build(self) -> Iterator[Block]:
        for rows, block in self.design.blocks(self.chosen):
            yield self.basis.T @ block.T, self.codes[rows]
