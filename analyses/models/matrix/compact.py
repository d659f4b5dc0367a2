"""Rows without the 0/1 columns of their categories, which are nearly all zeros."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from ...numerics.arrays import Floats, Integers
from ..terms import Levels, Term
from .blocks import Block, DenseBlock


def expansion(terms: Sequence[Term], centre: Floats, scale: Floats) -> Floats:
    """The matrix that turns a coded row into the centred and scaled columns of the terms, after an intercept."""
    spans = _spans([term.width for term in terms], 1)
    categories = [(term, span) for term, span in zip(terms, spans, strict=True) if isinstance(term, Levels)]
    dense, sizes = len(scale) - sum(term.width for term, _ in categories), [len(term.levels) for term, _ in categories]
    expand, is_dense = np.zeros((len(scale), dense + sum(sizes))), np.ones(len(scale), dtype=bool)
    for (term, span), own in zip(categories, _spans(sizes, dense), strict=True):
        expand[span, own] = np.eye(len(term.levels))[list(term.coded)] / scale[span, None]
        expand[span, 0], is_dense[span] = -centre[span] / scale[span], False
    expand[is_dense, :dense] = np.eye(dense)
    return expand


class CodedBlock(Block):
    """Holds categories as codes. Its coordinates are the dense columns, and then a 0/1 column for each level."""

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

    def matvec(self, coefficients: Floats) -> Floats:
        by_level = (self.indicators @ coefficients[..., self.first :].T).T
        return np.asarray(coefficients[..., : self.first] @ self.columns + by_level)

    def rmatvec(self, values: Floats) -> Floats:
        return np.concatenate([values @ self.columns.T, (self.indicators.T @ values.T).T], axis=-1)

    def gram(self, roots: Floats | None = None) -> Floats:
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

    def run_sums(self, values: Floats, starts: Integers) -> Floats:
        runs, sums = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(values))), []
        for span, codes in self.categories:
            size = span.stop - span.start
            sums.append(np.bincount(runs * size + codes, values, len(starts) * size).reshape(-1, size))
        return np.hstack([DenseBlock(self.columns).run_sums(values, starts), *sums])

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
