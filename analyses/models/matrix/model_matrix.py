"""The model matrix, built a block of rows at a time so that it never has to fit in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from ...numerics.arrays import EPSILON, Floats, Integers, Rows, weighted
from ...numerics.limits import LIMITS
from ...numerics.parallel import in_parallel
from ..frame.frame import Frame
from ..terms import Levels, Term
from .blocks import Block, DenseBlock
from .compact import CodedBlock, expansion
from .encoding import Encoding
from .factors import dependent_columns, factor_from_products, rough_factor_from_products, stack_factors

STRETCHES = 4
# Columns may be centred in their sums alone if their means lie within so many deviations of zero.
MAX_CENTRE = 20
# Changing coordinates in the sums, in place of the rows, loses the square of the condition number in precision.
MAX_CONDITION = 1e4
ROUGH_NOISE = 5e-7
Chosen = Integers | slice | None
Blocks = Iterator[tuple[Rows, Block]]


class ModelMatrix(Encoding):
    """Terms on a frame's rows, without the columns that those cannot estimate."""

    factor: Floats
    """R of the QR decomposition."""
    part_factors: list[Floats]

    def __init__(
        self,
        frame: Frame,
        terms: Sequence[Term],
        right_side: Floats | None = None,
        *,
        sampled_factor: bool = False,
        rough: bool = False,
    ) -> None:
        """A `right_side` is carried through the QR decomposition as a last column, for least squares.

        With `sampled_factor`, a long table's factor comes from a sample, which is enough to give Newton's method its
        coordinates. A `rough` matrix serves predictions alone.
        """
        self.frame, self.rows = frame, frame.rows
        self._weights = frame.fit_weights if frame.exposure is None else frame.weights
        summary = self.summarize(terms, frame.intercept, frame.variables)
        super().__init__(terms, frame.intercept, summary)
        # Nobody reads a curve's coefficients to the last digit, and products with curves often share a column.
        self._is_rough = self.has_curves or (rough and self.cells >= LIMITS.cross_product_cells)
        self._whole = Encoding(terms, frame.intercept, summary)
        self._choose_form()
        # Taken away before factoring, so that a large mean costs no digits.
        self.right_mean = float(right_side.mean()) if right_side is not None and frame.intercept else 0.0
        right = None if right_side is None else right_side - self.right_mean
        self.is_factor_sampled = (
            sampled_factor and frame.order is not None and frame.weights is None and not frame.split
        )
        self._factorize(right)
        redundant = self.redundant_columns(self.factor)
        # Products with curves often repeat a column. Any other may only lack its rare level in the sample.
        if self.is_factor_sampled and not all(map(self._is_in_curved_product, redundant)):
            self.is_factor_sampled = False
            self._factorize(right)
            redundant = self.redundant_columns(self.factor)
        self.whole_factor = self.factor
        if redundant:
            super().__init__(terms, frame.intercept, summary, redundant)
            self._choose_form()
            self.part_factors = [stack_factors([np.delete(part, redundant, axis=1)]) for part in self.part_factors]
            self.factor = stack_factors([np.vstack(self.part_factors)])

    @property
    def cells(self) -> int:
        return self.rows * self.size

    @property
    def stretches(self) -> list[slice]:
        """The rows in a few runs, for threads to share."""
        edges = np.linspace(0, self.rows, min(self.rows // (4 * LIMITS.min_block_rows) + 1, STRETCHES) + 1).astype(int)
        return [slice(start, stop) for start, stop in pairwise(edges.tolist())]

    def redundant_columns(self, factor: Floats) -> list[int]:
        """The columns that are exact combinations of earlier ones, in the rows whose R is given."""
        # A large mean leaves rounding error in a centred column, which must not pass for information.
        noise = 16 * EPSILON * (1 + np.abs(self.centre) / self.scale) + ROUGH_NOISE * self._is_rough
        return dependent_columns(factor[:, : self.size], noise, self.frame.size)

    def arrays(self, chosen: Chosen = None, *, raw: bool = False) -> Iterator[tuple[Rows, Floats]]:
        """Every row in order, or the chosen ones, written out in full."""
        return self.encode_blocks(self.frame.cases, chosen, raw=raw)

    def blocks(self, chosen: Chosen = None) -> Blocks:
        """The same rows, in the form that is quickest to sum over."""
        if self.is_compact:
            return self._coded_blocks(chosen)
        if self._is_centred_in_sums:
            return ((rows, DenseBlock(raw).mapped(self.to_raw.T)) for rows, raw in self.arrays(chosen, raw=True))
        return ((rows, DenseBlock(array)) for rows, array in self.arrays(chosen))

    def in_basis(self, basis: Floats) -> Callable[[Chosen], Blocks]:
        """As `blocks`, for the columns X @ basis."""
        if self.cells >= LIMITS.whitened_in_sums_cells and basis.size and np.linalg.cond(basis) < MAX_CONDITION:
            return lambda chosen: ((rows, block.mapped(basis.T)) for rows, block in self.blocks(chosen))
        return lambda chosen: ((rows, DenseBlock(basis.T @ array)) for rows, array in self.arrays(chosen))

    def weights_of(self, rows: Rows) -> Floats | None:
        """The weights of the factor and of least squares. An exposure matters only to Newton's method."""
        return None if self._weights is None else self._weights[rows]

    def matvec(self, coefficients: Floats, chosen: Chosen = None) -> Floats:
        """Xb, for one vector of coefficients or for each row of a matrix of them."""

        def of_run(run: Chosen) -> Floats:
            return np.concatenate([block.matvec(coefficients) for _, block in self.blocks(run)], axis=-1)

        runs: Sequence[Chosen] = self.stretches if chosen is None else [chosen]
        return np.concatenate(in_parallel(of_run, runs, self.cells), axis=-1)

    def _choose_form(self) -> None:
        categories = [term for term in self.terms if isinstance(term, Levels)]
        has_many_levels = sum(term.width for term in categories) >= LIMITS.compact_level_columns
        self.is_compact = self.intercept and has_many_levels and self.cells >= LIMITS.compact_cells
        is_near_zero = bool((abs(self.centre) < MAX_CENTRE * self.scale).all())
        self._is_centred_in_sums = self.has_curves and self.cells >= LIMITS.centred_in_sums_cells and is_near_zero
        if self.is_compact:
            others = [term for term in self.terms if not isinstance(term, Levels)]
            self._categories, self._dense = (
                categories,
                Encoding(others, True, self.summarize(others, True, self.frame.variables)),
            )
            self._expansion = expansion(self.terms, self._whole.centre, self._whole.scale)[self.kept]

    def _coded_blocks(self, chosen: Chosen) -> Blocks:
        cases, sizes = self.frame.cases, [len(term.levels) for term in self._categories]
        for rows, columns in self._dense.encode_blocks(cases, chosen, size=LIMITS.compact_block_rows):
            codes: list[Integers] = [cases[term.variable][rows].astype(np.intp) for term in self._categories]
            yield rows, CodedBlock(columns, codes, sizes).mapped(self._expansion)

    def _is_in_curved_product(self, column: int) -> bool:
        term = next(term for term, span in zip(self.terms, self.spans, strict=True) if column < span.stop)
        return len(term.factors) > 1 and any(factor.is_curve for factor in term.factors)

    def _factorize(self, right: Floats | None) -> None:
        """Find R for each part of the frame's split, or else for each run of rows, and from those R for all rows."""
        split, order, scale = self.frame.split, self.frame.order, 1.0
        parts: Sequence[Chosen] = split.rows_of_parts if split else self.stretches
        if self.is_factor_sampled and order is not None:
            sample = np.sort(order[: LIMITS.factored_rows])
            parts, scale = np.array_split(sample, len(parts)), np.sqrt(self.rows / len(sample))
        self.part_factors = in_parallel(lambda part: scale * self._factor_of(part, right), parts, self.cells)
        self.factor = stack_factors([np.vstack(self.part_factors)])

    def _factor_of(self, chosen: Chosen, right: Floats | None) -> Floats:
        """Cross-products are several times faster than QR, so a large table tries them first."""

        def roots_of(rows: Rows) -> Floats | None:
            return None if (weights := self.weights_of(rows)) is None else np.sqrt(weights)

        def by_qr() -> Floats:
            return stack_factors(
                weighted(array if right is None else np.vstack([array, right[rows]]), roots_of(rows)).T
                for rows, array in self.arrays(chosen)
            )

        if self.cells < LIMITS.cross_product_cells and not self.is_compact:
            return by_qr()
        products = np.zeros((self.size + (right is not None),) * 2)
        for rows, block in self.blocks(chosen):
            products[: self.size, : self.size] += block.gram(roots_of(rows))
            if right is not None:
                values = weighted(right[rows], self.weights_of(rows))
                products[-1] += np.append(block.rmatvec(values), values @ right[rows])
                products[:, -1] = products[-1]
        factor = rough_factor_from_products(products) if self._is_rough else factor_from_products(products)
        return by_qr() if factor is None else factor
