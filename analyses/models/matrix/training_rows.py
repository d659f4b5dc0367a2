"""The rows that one fit learns from, in coordinates that keep its equations well conditioned."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...numerics.arrays import Floats, Integers, weighted
from ...numerics.limits import LIMITS
from ...numerics.parallel import in_parallel
from .blocks import Block
from .factors import inverse_triangle, triangle
from .model_matrix import Chosen, ModelMatrix

GROWTH = 8


class Batch(NamedTuple):
    """Some rows, with their response."""

    block: Block
    y: NDArray[Any]
    weights: Floats | None = None


class TrainingRows:
    """Some or all rows of a model matrix. `basis` turns parameters in their coordinates into its coefficients."""

    def __init__(self, matrix: ModelMatrix, y: NDArray[Any], chosen: Integers | None, factor: Floats, basis: Floats):
        self.matrix, self.y, self.chosen, self.factor, self.basis = matrix, y, chosen, factor, basis
        self.size, self.rows = int(basis.shape[1]), matrix.rows if chosen is None else len(chosen)
        self._blocks = matrix.in_basis(basis)
        self._held: list[Batch] = []
        self.guess: Floats | None = None
        """The linear predictors of a like fit to these rows. A solver may start from them, to save steps."""

    @classmethod
    def of(
        cls,
        matrix: ModelMatrix,
        y: NDArray[Any],
        chosen: Integers | None = None,
        factor: Floats | None = None,
        *,
        guess: Floats | None = None,
    ) -> TrainingRows:
        """`factor` is the R of the `chosen` rows. Columns that they cannot estimate get a coefficient of zero."""
        factor = matrix.factor if factor is None else factor
        usable = np.delete(np.arange(matrix.size), matrix.redundant_columns(factor))
        basis = np.zeros((matrix.size, len(usable)))
        basis[usable] = inverse_triangle(triangle(factor[:, usable]))
        training = cls(matrix, y, chosen, factor, basis)
        training.guess = guess
        return training

    @property
    def is_long(self) -> bool:
        """Whether a pass over the rows is slow enough to be worth saving."""
        return self.rows > 4 * LIMITS.starting_rows

    def batches(self) -> Iterable[Batch]:
        """Go over the rows. Those of a small table are encoded once, and held."""
        if self.rows * self.size > LIMITS.cached_cells:
            return self._build(self.chosen)
        self._held = self._held or list(self._build(self.chosen))
        return self._held

    def total(self, function: Callable[[Iterable[Batch]], Sequence[Any]]) -> list[Any]:
        """Add up what the function makes of each run of batches. The runs of a large table share the threads."""
        stretches, is_held = self.matrix.stretches, self.rows * self.size <= LIMITS.cached_cells
        if is_held and not self.is_long:
            return list(function(self.batches()))
        runs: list[Iterable[Batch]]
        if is_held:
            runs = [list(self.batches())[start :: len(stretches)] for start in range(len(stretches))]
        else:
            parts: Sequence[Chosen] = stretches if self.chosen is None else np.array_split(self.chosen, len(stretches))
            runs = [self._build(chosen) for chosen in parts]
        results = in_parallel(function, runs, self.matrix.cells)
        return [sum(parts) for parts in zip(*results, strict=True)]

    def growing_samples(self) -> list[TrainingRows]:
        """Seeded samples of a large table. The fit to each is a start for the next, and the last for all the rows."""
        samples, order = [self], self.matrix.frame.order
        while samples[0].is_long and self.chosen is None:
            size = max(samples[0].rows // GROWTH, LIMITS.starting_rows)
            chosen = np.arange(size) if order is None else np.sort(order[:size])
            samples.insert(0, TrainingRows(self.matrix, self.y, chosen, self.factor, self.basis))
        return samples[:-1]

    def with_basis(self, basis: Floats) -> TrainingRows:
        """The same rows in other coordinates."""
        return TrainingRows(self.matrix, self.y, self.chosen, self.factor, basis)

    def parameters_for(self, coefficients: Floats) -> Floats:
        """The matrix's coefficients in these coordinates."""
        usable = self.basis.any(axis=1)
        return np.asarray(np.linalg.solve(self.basis[usable], coefficients.T[usable]).T)

    def guessed_parameters(self) -> Floats | None:
        """Those that come nearest to the `guess`, which in orthonormal coordinates is a product.

        None without a guess, and for a long table, which starts from its samples.
        """
        if (linear := self.guess) is None or self.is_long:
            return None
        parameters, done = np.zeros((len(linear), self.size)), 0
        for block, y, weights in self.batches():
            parameters += block.rmatvec(weighted(linear[:, done : done + len(y)], weights))
            done += len(y)
        return parameters

    def deviations(self) -> Floats:
        """Each column's standard deviation in these rows, on the matrix's scale."""
        cases, sums, squares = 0.0, np.zeros(len(self.basis)), np.zeros(len(self.basis))
        for rows, block in self.matrix.arrays(self.chosen):
            weights = weighted(np.ones(block.shape[1]), self.matrix.weights_of(rows))
            cases, sums, squares = cases + weights.sum(), sums + block @ weights, squares + (block * block) @ weights
        deviations: Floats = np.sqrt(np.maximum(squares - sums**2 / cases, 0) / (cases - 1))
        return deviations

    def _build(self, chosen: Chosen) -> Iterator[Batch]:
        weights = self.matrix.frame.fit_weights
        for rows, block in self._blocks(chosen):
            yield Batch(block, self.y[rows], None if weights is None else weights[rows])
