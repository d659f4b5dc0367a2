"""Sums over a large design's rows without the 0/1 columns of its categories, which are nearly all zeros.

A compact row holds the other terms' columns, and one code for each category. `expand` turns that, with each code
written out as a 0/1 column for every level, into a row of the design.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Integers, Rows
from ..terms import Levels

if TYPE_CHECKING:
    from ..design import Design

MIN_LEVEL_COLUMNS, MIN_CELLS = 30, 2_000_000
BLOCK_ROWS = 16_384


class CompactRows:
    @classmethod
    def of(cls, design: Design) -> CompactRows | None:
        """None where the plain blocks are as fast."""
        columns = sum(term.width for term in design.terms if isinstance(term, Levels))
        is_worthwhile = design.intercept and columns >= MIN_LEVEL_COLUMNS and design.cells >= MIN_CELLS
        return cls(design) if is_worthwhile else None

    def __init__(self, design: Design) -> None:
        self.frame, whole = design.frame, design.whole or design
        self.categories = [term for term in design.terms if isinstance(term, Levels)]
        self.dense = type(design)(design.frame, tuple(term for term in design.terms if not isinstance(term, Levels)))
        ends = np.cumsum([self.dense.size, *(len(term.levels) for term in self.categories)]).tolist()
        self.spans = [slice(ends[index], ends[index + 1]) for index in range(len(self.categories))]
        expand = np.zeros((whole.size, ends[-1]))
        is_dense = np.ones(whole.size, dtype=bool)
        for term, own in zip(self.categories, self.spans, strict=True):
            span = whole.spans[whole.terms.index(term)]
            expand[span, own] = np.eye(len(term.levels))[list(term.coded)] / whole.scale[span, None]
            expand[span, 0], is_dense[span] = -whole.centre[span] / whole.scale[span], False
        expand[is_dense, : self.dense.size] = np.eye(self.dense.size)
        self.expand = np.delete(expand, design.dropped, axis=0)

    def _blocks(self, chosen: Integers | slice) -> Iterator[tuple[Rows, Floats, list[Integers]]]:
        for rows, block in self.dense.blocks(chosen, size=BLOCK_ROWS):
            yield rows, block, [self.frame.cases[term.variable][rows].astype(np.intp) for term in self.categories]

    def cross_products(self, chosen: Integers | slice, weights: Floats | None = None) -> Floats:
        """X'WX for the chosen rows. `weights` has a value for every row of the frame."""
        first, size = self.dense.size, self.expand.shape[1]
        upper = np.zeros((size, size))
        for rows, block, codes in self._blocks(chosen):
            own = None if weights is None else weights[rows]
            weighted = block if own is None else block * own
            upper[:first, :first] += weighted @ block.T
            for span, levels in zip(self.spans, codes, strict=True):
                upper[:first, span] += [np.bincount(levels, column, span.stop - span.start) for column in weighted]
            for (one, down), (other, across) in combinations_with_replacement(zip(self.spans, codes, strict=True), 2):
                table = upper[one, other]
                table += np.bincount(down * table.shape[1] + across, own, table.size).reshape(table.shape)
        return np.asarray(self.expand @ (np.triu(upper) + np.triu(upper, 1).T) @ self.expand.T)

    def sums(self, chosen: Integers | slice, values: Floats) -> Floats:
        """X'v for the chosen rows."""
        sums = np.zeros(self.expand.shape[1])
        for rows, block, codes in self._blocks(chosen):
            sums[: len(block)] += block @ values[rows]
            for span, levels in zip(self.spans, codes, strict=True):
                sums[span] += np.bincount(levels, values[rows], span.stop - span.start)
        return self.expand @ sums

    def scores(self, chosen: Integers | slice, coefficients: Floats) -> Floats:
        weights, parts = coefficients @ self.expand, []
        for _, block, codes in self._blocks(chosen):
            by_level = sum(weights[..., span][..., levels] for span, levels in zip(self.spans, codes, strict=True))
            parts.append(weights[..., : len(block)] @ block + by_level)
        return np.concatenate(parts, axis=-1)

    def quadratic_forms(self, chosen: slice, matrix: Floats) -> Floats:
        """x'Mx for each of the chosen rows."""
        form, first, parts = self.expand.T @ matrix @ self.expand, self.dense.size, []
        for _, block, codes in self._blocks(chosen):
            pairs = list(zip(self.spans, codes, strict=True))
            mixed = block.T @ form[:first, :first] + 2 * sum(form[span, :first][levels] for span, levels in pairs)
            values = np.einsum("ij,ji->i", mixed, block)
            for (one, down), (other, across) in combinations_with_replacement(pairs, 2):
                values += form[one, other][down, across] * (1 if one is other else 2)
            parts.append(values)
        return np.concatenate(parts)
