"""The design matrix, built a block of rows at a time so that it never has to fit in memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np

from ..numerics.arrays import EPSILON, Floats, Integers, Rows
from ..numerics.parallel import cached_property, in_parallel
from .frame.frame import Frame
from .solvers.blocks import Block, DenseBlock
from .solvers.compact import CompactRows
from .solvers.factoring import factor_parts
from .solvers.factors import dependent_columns, stack_factors
from .terms import Heading, Term
from .variables import Cases

if TYPE_CHECKING:
    from .families import Fit

INTERCEPT = "(Intercept)"
# With shorter blocks, threads spend their time handing over the interpreter's lock.
BLOCK_CELLS, MIN_BLOCK_ROWS, MAX_BLOCK_ROWS = 1 << 20, 2048, 8192
STRETCHES = 4
# In a large design, columns whose means lie within so many deviations of zero are centred only in their sums.
MAX_OFFSET, MAPPED_CELLS = 20, 500_000
FACTORED_ROWS = 100_000
CURVE_NOISE = 1e-7


@dataclass(frozen=True, eq=False)
class Design:
    """Terms on a frame's rows. Blocks come centred and scaled; `to_raw` puts coefficients in the data's units."""

    frame: Frame
    terms: tuple[Term, ...]
    dropped: tuple[int, ...] = ()
    """Among all the terms' columns, those that are left out because earlier ones determine them."""
    whole: Design | None = None
    """The design that has those columns too. Its factors spare another pass over the rows."""
    factored: Integers | None = None
    """The rows that stand for all in its factor, if a sample is enough."""

    @classmethod
    def of(cls, frame: Frame, terms: Sequence[Term], factored: Integers | None = None) -> Design:
        """Without the columns that the rows cannot estimate."""
        design = cls(frame, tuple(terms), factored=factored)
        redundant = design.redundant_columns()
        return replace(design, dropped=tuple(redundant), whole=design) if redundant else design

    @classmethod
    def for_newton(cls, frame: Frame, terms: Sequence[Term]) -> Design:
        """As `of`, for a fit whose own steps go over every row, and that takes only its coordinates from the factor."""
        if frame.order is None or frame.split:
            return cls.of(frame, terms)
        design = cls.of(frame, terms, np.sort(frame.order[:FACTORED_ROWS]))
        # Products with curves often repeat a column. Any other may only lack its rare level in the sample.
        pairs = zip(design.terms, design.spans, strict=True)
        cut = [term for term, span in pairs if span.stop - span.start < term.width]
        is_sound = all(len(term.factors) > 1 and any(each.is_curve for each in term.factors) for term in cut)
        return design if is_sound else cls.of(frame, terms)

    @property
    def rows(self) -> int:
        return self.frame.rows

    @property
    def intercept(self) -> bool:
        return self.frame.intercept

    @property
    def size(self) -> int:
        return len(self._kept)

    @property
    def has_curves(self) -> bool:
        return any(factor.is_curve for term in self.terms for factor in term.factors)

    @property
    def cells(self) -> int:
        return self.rows * self.size

    @property
    def stretches(self) -> list[slice]:
        """The rows in a few runs, for threads to share."""
        edges = np.linspace(0, self.rows, min(self.rows // (4 * MIN_BLOCK_ROWS) + 1, STRETCHES) + 1).astype(int)
        return [slice(start, stop) for start, stop in pairwise(edges.tolist())]

    @property
    def slopes(self) -> int:
        return self.size - self.intercept

    @property
    def tested(self) -> int:
        """How many columns the model has beyond a constant."""
        return self.size - (self.constant is not None)

    @cached_property
    def _owners(self) -> Integers:
        """For each column, dropped ones too, the index of its term. The intercept has -1."""
        return np.repeat(np.arange(-1, len(self.terms)), [self.intercept, *(term.width for term in self.terms)])

    @cached_property
    def _kept(self) -> Integers:
        return np.delete(np.arange(len(self._owners)), self.dropped)

    @cached_property
    def headings(self) -> list[Heading]:
        headings = [Heading(INTERCEPT)] * self.intercept + [heading for term in self.terms for heading in term.headings]
        return [headings[index] for index in self._kept]

    @cached_property
    def spans(self) -> list[slice]:
        """Where each term's columns lie."""
        starts = np.searchsorted(self._owners[self._kept], np.arange(len(self.terms) + 1)).tolist()
        return [slice(start, stop) for start, stop in pairwise(starts)]

    @cached_property
    def main_spans(self) -> dict[str, slice]:
        """Where each variable's main effect lies, if it has a column left."""
        pairs = zip(self.terms, self.spans, strict=True)
        return {term.variables[0]: span for term, span in pairs if len(term.variables) == 1 and span.start < span.stop}

    @cached_property
    def _kept_of_terms(self) -> list[Rows]:
        """For each term, which of its own columns are kept."""
        starts = np.searchsorted(self._owners, np.arange(len(self.terms)))
        return [
            slice(None) if span.stop - span.start == term.width else self._kept[span] - start
            for term, span, start in zip(self.terms, self.spans, starts, strict=True)
        ]

    @cached_property
    def _summary(self) -> Floats:
        parts = [np.array([[1.0, 0.0, 1.0, 1.0]])] * self.intercept
        return np.vstack(parts + [term.summarize(self.frame.variables) for term in self.terms])[self._kept]

    @property
    def means(self) -> Floats:
        return self._summary[:, 0]

    @property
    def deviations(self) -> Floats:
        return self._summary[:, 1]

    @property
    def bounds(self) -> Floats:
        return self._summary[:, 2:]

    @cached_property
    def is_slope(self) -> Floats:
        return np.array([float(bool(heading.variables)) for heading in self.headings])

    @cached_property
    def centre(self) -> Floats:
        return self.means * self.is_slope * self.intercept

    @cached_property
    def scale(self) -> Floats:
        sizes = self.deviations if self.intercept else np.hypot(self.means, self.deviations)
        return np.where(sizes > 0, sizes, 1.0)

    @cached_property
    def reach(self) -> Floats:
        """The largest size of each column in any block."""
        reach: Floats = np.abs(self.bounds - self.centre[:, None]).max(axis=1) / self.scale
        return reach

    @cached_property
    def to_raw(self) -> Floats:
        matrix = np.diag(1 / self.scale)
        matrix[0] -= self.centre / self.scale
        return matrix

    @cached_property
    def to_all_columns(self) -> Floats:
        """As `to_raw`, with a row for the constant and for every column of every term. Those left out get zeros."""
        matrix = np.zeros((len(self._owners) + (not self.intercept), self.size))
        matrix[self._kept + (not self.intercept)] = self.to_raw
        return matrix

    @cached_property
    def constant(self) -> Floats | None:
        """The coefficients that give 1 in every row: the intercept, or a column for every level of a category."""
        if self.intercept:
            return np.eye(1, self.size).ravel()
        for name, span in self.main_spans.items():
            if self.frame.variables[name].levels and np.isclose(self.means[span].sum(), 1, rtol=0, atol=1e-12):
                coefficients = np.zeros(self.size)
                coefficients[span] = self.scale[span]
                return coefficients
        return None

    @cached_property
    def offset(self) -> float:
        """Taken from the target before it is factorized, so that a large mean costs no digits."""
        return float(self.frame.y.mean()) if self.intercept else 0.0

    @cached_property
    def part_factors(self) -> list[Floats]:
        """For each part of the frame's split, R of the QR decomposition, with the target as a last column."""
        if self.whole:
            return [stack_factors([np.delete(factor, self.dropped, axis=1)]) for factor in self.whole.part_factors]
        return factor_parts(self)

    @cached_property
    def fits(self) -> WeakValueDictionary[object, Fit]:
        """The fits that some result still holds, for another analysis that shares the design."""
        return WeakValueDictionary()

    @cached_property
    def compact(self) -> CompactRows | None:
        return CompactRows.of(self)

    @cached_property
    def factor(self) -> Floats:
        """R for all rows, with the target as a last column."""
        return stack_factors([np.vstack(self.part_factors)])

    def redundant_columns(self, factor: Floats | None = None) -> list[int]:
        """The columns that are exact combinations of earlier ones, in all rows or in those whose R is given."""
        # A large offset leaves rounding error in a centred column, which must not pass for information.
        noise = 16 * EPSILON * (1 + np.abs(self.centre) / self.scale)
        noise += CURVE_NOISE * self.has_curves
        return dependent_columns((self.factor if factor is None else factor)[:, : self.size], noise, self.rows)

    def encode_term(self, index: int, cases: Cases, known: dict[Term, Floats]) -> Floats:
        """One term's part of a block."""
        span = self.spans[index]
        columns = self.terms[index].encode_reusing(cases, known)[self._kept_of_terms[index]]
        return (columns - self.centre[span, None]) / self.scale[span, None]

    def encode(self, cases: Cases, *, raw: bool = False, known: dict[Term, Floats] | None = None) -> Floats:
        """A block: a row for each column of the design, and a column for each case."""
        block = np.empty((self.size, len(next(iter(cases.values())))))
        block[: int(self.intercept)] = 1.0
        known = {} if known is None else known
        for term, span, kept in zip(self.terms, self.spans, self._kept_of_terms, strict=True):
            if isinstance(kept, slice):
                term.encode_into(block[span], cases, known)
            else:
                block[span] = term.encode_reusing(cases, known)[kept]
        if not raw:
            block -= self.centre[:, None]
            block *= 1 / self.scale[:, None]
        return block

    def matrices(
        self, chosen: Integers | slice | None = None, *, raw: bool = False, cases: Cases | None = None, size: int = 0
    ) -> Iterator[tuple[Rows, Floats]]:
        """Every row in order, or the chosen ones. The rows are the frame's, unless `cases` has others."""
        given = cases or self.frame.cases
        # A design with no terms still needs one variable, to tell how many rows there are.
        cases = {name: given[name] for term in self.terms for name in term.variables} or given
        # Curves take many short calls to numpy, so their blocks are twice as long.
        size = size or min(max(BLOCK_CELLS // self.size, MIN_BLOCK_ROWS), MAX_BLOCK_ROWS) * (1 + self.has_curves)
        if isinstance(chosen, np.ndarray):
            pieces: list[Rows] = [chosen[start : start + size] for start in range(0, len(chosen), size)]
        else:
            first, stop, _ = (chosen or slice(None)).indices(len(next(iter(given.values()))))
            pieces = [slice(start, min(start + size, stop)) for start in range(first, stop, size)]
        for rows in pieces:
            yield rows, self.encode({name: values[rows] for name, values in cases.items()}, raw=raw)

    def blocks(self, chosen: Integers | slice | None = None) -> Iterator[tuple[Rows, Block]]:
        """The same rows as `matrices`, in the form that is quickest to sum over."""
        if self.compact:
            return self.compact.blocks(chosen)
        if self.has_curves and self.cells >= MAPPED_CELLS and (abs(self.centre) < MAX_OFFSET * self.scale).all():
            return ((rows, DenseBlock(raw).mapped(self.to_raw.T)) for rows, raw in self.matrices(chosen, raw=True))
        return ((rows, DenseBlock(matrix)) for rows, matrix in self.matrices(chosen))

    def scores(self, coefficients: Floats, cases: Cases | None = None) -> Floats:
        """The linear predictor of each row: one vector, or one for each row of a matrix of coefficients."""
        if cases:
            return np.concatenate([coefficients @ block for _, block in self.matrices(cases=cases)], axis=-1)
        parts = in_parallel(lambda chosen: self.scores_of(chosen, coefficients), self.stretches, self.cells)
        return np.concatenate(parts, axis=-1)

    def scores_of(self, chosen: Integers | slice, coefficients: Floats) -> Floats:
        return np.concatenate([block.scores(coefficients) for _, block in self.blocks(chosen)], axis=-1)
