"""The passes over a design's rows that give its triangular factors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...numerics.arrays import Floats, Integers
from ...numerics.parallel import in_parallel
from .factors import factor_from_products, rough_factor_from_products, stack_factors

if TYPE_CHECKING:
    from ..design import Design

CROSS_PRODUCT_CELLS = 500_000


def factor_parts(design: Design) -> list[Floats]:
    """R for each part of the frame's split, or else for each run of rows. A sample's is scaled up to all the rows."""
    target, split, weight = design.frame.y - design.offset, design.frame.split, 1.0
    parts: Sequence[Integers | slice] = split.rows_of_parts if split else design.stretches
    if design.factored is not None:
        parts, weight = np.array_split(design.factored, len(parts)), np.sqrt(design.rows / len(design.factored))
    return in_parallel(lambda chosen: weight * _factor_of(design, chosen, target), parts, design.cells)


def _factor_of(design: Design, chosen: Integers | slice, target: Floats) -> Floats:
    """Cross-products are several times faster than QR, so a large table tries them first."""

    def with_target() -> Iterator[Floats]:
        return (np.vstack([matrix, target[rows]]).T for rows, matrix in design.matrices(chosen))

    if design.cells < CROSS_PRODUCT_CELLS and not design.compact:
        return stack_factors(with_target())
    products = np.zeros((design.size + 1,) * 2)
    for rows, block in design.blocks(chosen):
        products[:-1, :-1] += block.products()
        products[-1] += np.append(block.sums(target[rows]), target[rows] @ target[rows])
    products[:, -1] = products[-1]
    # Nobody reads a curve's coefficients to the last digit, and products with curves often share a column.
    factor = rough_factor_from_products(products) if design.has_curves else factor_from_products(products)
    return stack_factors(with_target()) if factor is None else factor
