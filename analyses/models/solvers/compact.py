"""A large design's rows without the 0/1 columns of its categories, which are nearly all zeros.

A compact row holds the other terms' columns, and one code for each category. `expand` turns that, with each code
written out as a 0/1 column for every level, into a row of the design.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

import numpy as np

from ...numerics.arrays import Floats, Integers, Rows
from ..terms import Levels
from .blocks import Block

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
        self.sizes = [len(term.levels) for term in self.categories]
        expand = np.zeros((whole.size, self.dense.size + sum(self.sizes)))
        is_dense = np.ones(whole.size, dtype=bool)
        for term, own in zip(self.categories, _spans(self.sizes, self.dense.size), strict=True):
            span = whole.spans[whole.terms.index(term)]
            expand[span, own] = np.eye(len(term.levels))[list(term.coded)] / whole.scale[span, None]
            expand[span, 0], is_dense[span] = -whole.centre[span] / whole.scale[span], False
        expand[is_dense, : self.dense.size] = np.eye(self.dense.size)
        self.expand = np.delete(expand, design.dropped, axis=0)

    def blocks(self, chosen: Integers | slice | None) -> Iterator[tuple[Rows, Block]]:
        for rows, columns in self.dense.matrices(chosen, size=BLOCK_ROWS):
            codes: list[Integers] = [self.frame.cases[term.variable][rows].astype(np.intp) for term in self.categories]
            yield rows, CodedBlock(columns, codes, self.sizes).mapped(self.expand)


class CodedBlock(Block):
    """Its coordinates are the dense columns, and then a 0/1 column for each level of each category."""

    def __init__(self, columns: Floats, codes: list[Integers], sizes: list[int]) -> None:
        from scipy.sparse import csr_array

        self.columns, self.first = columns, len(columns)
        self.categories = list(zip(_spans(sizes, self.first), codes, strict=True))
        places = np.column_stack([levels + (span.start - self.first) for span, levels in self.categories]).ravel()
        starts = np.arange(0, len(places) + 1, len(codes))
        self.indicators = csr_array((np.ones(len(places)), places, starts), shape=(columns.shape[1], sum(sizes)))

    @property
    def matrix(self) -> Floats:
        return np.vstack([self.columns, self.indicators.T.toarray()])

    def scores(self, coefficients: Floats) -> Floats:
        by_level = (self.indicators @ coefficients[..., self.first :].T).T
        return np.asarray(coefficients[..., : self.first] @ self.columns + by_level)

    def sums(self, values: Floats) -> Floats:
        return np.concatenate([values @ self.columns.T, (self.indicators.T @ values.T).T], axis=-1)

    def products(self, roots: Floats | None = None) -> Floats:
        weights = None if roots is None else roots * roots
        rooted = self.columns if roots is None else self.columns * roots
        weighted = self.columns if weights is None else self.columns * weights
        upper = np.zeros((self.first + self.indicators.shape[1],) * 2)
        upper[: self.first, : self.first] = rooted @ rooted.T
        upper[: self.first, self.first :] = (self.indicators.T @ weighted.T).T
        for (one, down), (other, across) in combinations_with_replacement(self.categories, 2):
            table = upper[one, other]
            table += np.bincount(down * table.shape[1] + across, weights, table.size).reshape(table.shape)
        return np.triu(upper) + np.triu(upper, 1).T

    def squared_lengths(self, mapping: Floats | None = None) -> Floats:
        if mapping is None:
            return super().squared_lengths()
        form, first = mapping.T @ mapping, self.first
        mixed = self.columns.T @ form[:first, :first]
        mixed += self.indicators @ (2 * form[first:, :first])
        lengths: Floats = np.einsum("ij,ji->i", mixed, self.columns)
        for (one, down), (other, across) in combinations_with_replacement(self.categories, 2):
            table = form[one, other] * (1 if one is other else 2)
            lengths += table.take(down * table.shape[1] + across)
        return lengths


def _spans(sizes: list[int], start: int) -> list[slice]:
    ends = np.cumsum([start, *sizes]).tolist()
    return [slice(ends[index], ends[index + 1]) for index in range(len(sizes))]
