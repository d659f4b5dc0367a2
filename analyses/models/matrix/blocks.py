"""Some rows of a model matrix, and the few sums that any fit needs from them. Each kind holds them in its own way."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import Floats, Integers
from ...numerics.limits import LIMITS
from .factors import triangle


class Block(ABC):
    """Sums over some rows. In the formulas, X has a row for each case."""

    @property
    @abstractmethod
    def matrix(self) -> Floats:
        """X', written out in full."""

    @abstractmethod
    def matvec(self, coefficients: Floats) -> Floats:
        """Xb, for one vector or for each row of a matrix."""

    @abstractmethod
    def rmatvec(self, values: Floats) -> Floats:
        """X'v, for one vector or for each row of a matrix."""

    @abstractmethod
    def gram(self, roots: Floats | None = None) -> Floats:
        """X'WX, given the square roots of the weights."""

    def run_sums(self, values: Floats, starts: Integers) -> Floats:
        """X'v for each run of cases, given where each starts: runs by columns."""
        return np.add.reduceat(self.matrix * values, starts, axis=1).T

    def squared_lengths(self, mapping: Floats | None = None) -> Floats:
        """|Mx|² for each case."""
        matrix = self.matrix
        if mapping is None:
            return np.asarray(np.einsum("ij,ij->j", matrix, matrix))
        # Its triangular factor gives the same lengths, and strips of that can skip the zeros.
        factor, lengths = triangle(mapping), np.zeros(matrix.shape[1])
        for start in range(0, len(factor), LIMITS.strip_rows):
            lengths += DenseBlock(factor[start : start + LIMITS.strip_rows, start:] @ matrix[start:]).squared_lengths()
        return lengths

    def mapped(self, mapping: Floats) -> Block:
        """The same rows in the coordinates Mx."""
        return MappedBlock(self, mapping)


@dataclass(frozen=True, eq=False)
class DenseBlock(Block):
    """Holds every column in full."""

    columns: Floats

    @property
    def matrix(self) -> Floats:
        return self.columns

    def matvec(self, coefficients: Floats) -> Floats:
        return coefficients @ self.columns

    def rmatvec(self, values: Floats) -> Floats:
        # Unlike @, dot lets other threads run even when its result is small.
        return np.asarray(np.dot(values, self.columns.T))

    def gram(self, roots: Floats | None = None) -> Floats:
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

    def matvec(self, coefficients: Floats) -> Floats:
        return self.source.matvec(coefficients @ self.mapping)

    def rmatvec(self, values: Floats) -> Floats:
        return self.source.rmatvec(values) @ self.mapping.T

    def gram(self, roots: Floats | None = None) -> Floats:
        return self.mapping @ self.source.gram(roots) @ self.mapping.T

    def run_sums(self, values: Floats, starts: Integers) -> Floats:
        return self.source.run_sums(values, starts) @ self.mapping.T

    def squared_lengths(self, mapping: Floats | None = None) -> Floats:
        return self.source.squared_lengths(self.mapping if mapping is None else mapping @ self.mapping)

    def mapped(self, mapping: Floats) -> Block:
        return MappedBlock(self.source, mapping @ self.mapping)
