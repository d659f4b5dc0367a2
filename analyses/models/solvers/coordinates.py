"""A design's rows in coordinates that make its columns about orthonormal."""

from collections.abc import Iterator

import numpy as np

from ...numerics.arrays import Floats, Integers, Rows
from ..design import Design
from .blocks import Block, DenseBlock

# Mapping the sums in place of the rows loses the square of the condition number in precision.
MIN_CELLS, MAX_CONDITION = 2_000_000, 1e4


class Coordinates:
    def __init__(self, design: Design, basis: Floats) -> None:
        """`basis` turns weights in these coordinates into coefficients on the design's scale."""
        self.design, self.basis = design, basis
        self.maps_sums = design.cells >= MIN_CELLS and basis.size and np.linalg.cond(basis) < MAX_CONDITION

    def blocks(self, chosen: Integers | slice | None) -> Iterator[tuple[Rows, Block]]:
        if self.maps_sums:
            return ((rows, block.mapped(self.basis.T)) for rows, block in self.design.blocks(chosen))
        return ((rows, DenseBlock(self.basis.T @ matrix)) for rows, matrix in self.design.matrices(chosen))
