"""Some rows of a design, and the few sums that any fit needs from them. Each kind holds the rows in its own way."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import Floats
from .factors import triangle

STRIP_ROWS = 24


class Block(ABC):
    """In the formulas, X has a row for each case."""

    @property
    @abstractmethod
    def matrix(self) -> Floats:
        """X', written out in full."""

    @abstractmethod
    def scores(self, coefficients: Floats) -> Floats:
        """Xb, for one vector or for each row of a matrix."""

    @abstractmethod
    def sums(self, values: Floats) -> Floats:
        """X'v, for one vector or for each row of a matrix."""

    @abstractmethod
    def products(self, roots: Floats | None = None) -> Floats:
        """X'WX, given the square roots of the weights."""

    def squared_lengths(self, mapping: Floats | None = None) -> Floats:
        """|Mx|² for each case."""
        matrix = self.matrix
        if mapping is None:
            return np.asarray(np.einsum("ij,ij->j", matrix, matrix))
        # Its triangular factor gives the same lengths, and strips of that can skip the zeros.
        factor, lengths = triangle(mapping), np.zeros(matrix.shape[1])
        for start in range(0, len(factor), STRIP_ROWS):
            lengths += DenseBlock(factor[start : start + STRIP_ROWS, start:] @ matrix[start:]).squared_lengths()
        return lengths

    def mapped(self, mapping: Floats) -> Block:
        return MappedBlock(self, mapping)


@dataclass(frozen=True, eq=False)
class DenseBlock(Block):
    columns: Floats

    @property
    def matrix(self) -> Floats:
        return self.columns

    def scores(self, coefficients: Floats) -> Floats:
        return coefficients @ self.columns

    def sums(self, values: Floats) -> Floats:
        # Unlike @, dot lets other threads run even when its result is small.
        return np.asarray(np.dot(values, self.columns.T))

    def products(self, roots: Floats | None = None) -> Floats:
        weighted = self.columns if roots is None else self.columns * roots
        return np.asarray(np.dot(weighted, weighted.T))


@dataclass(frozen=True, eq=False)
class MappedBlock(Block):
    """Another block in other coordinates. Its sums are mapped, which is far less work than mapping each case."""

    source: Block
    mapping: Floats

    @property
    def matrix(self) -> Floats:
        return self.mapping @ self.source.matrix

    def scores(self, coefficients: Floats) -> Floats:
        return self.source.scores(coefficients @ self.mapping)

    def sums(self, values: Floats) -> Floats:
        return self.source.sums(values) @ self.mapping.T

    def products(self, roots: Floats | None = None) -> Floats:
        return self.mapping @ self.source.products(roots) @ self.mapping.T

    def squared_lengths(self, mapping: Floats | None = None) -> Floats:
        return self.source.squared_lengths(self.mapping if mapping is None else mapping @ self.mapping)

    def mapped(self, mapping: Floats) -> Block:
        return MappedBlock(self.source, mapping @ self.mapping)
