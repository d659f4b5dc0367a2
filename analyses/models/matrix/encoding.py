"""The columns that some terms give, and how any rows are encoded in them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from propcache import cached_property

from ...numerics.arrays import Floats, Integers, Rows
from ...numerics.limits import LIMITS
from ..frame.variables import Cases, Variable
from ..terms import Heading, Term

INTERCEPT = "(Intercept)"


class Encoding:
    """Encodes cases as centred and scaled columns. `to_raw` puts coefficients for those in the data's units."""

    def __init__(self, terms: Sequence[Term], intercept: bool, summary: Floats, dropped: Sequence[int] = ()) -> None:
        """`summary` is that of `summarize`. The `dropped` columns are left out because earlier ones determine them."""
        self.terms, self.intercept, self.dropped = tuple(terms), intercept, tuple(dropped)
        owners = np.repeat(np.arange(-1, len(terms)), [intercept, *(term.width for term in terms)])
        self.kept = np.delete(np.arange(len(owners)), self.dropped)
        self.size = len(self.kept)
        starts = np.searchsorted(owners[self.kept], np.arange(len(terms) + 1)).tolist()
        self.spans = [slice(start, stop) for start, stop in pairwise(starts)]
        self._kept_of_terms: list[Rows] = [
            slice(None) if span.stop - span.start == term.width else self.kept[span] - start
            for term, span, start in zip(terms, self.spans, np.searchsorted(owners, np.arange(len(terms))), strict=True)
        ]
        self.means, self.deviations, self.bounds = summary[self.kept, 0], summary[self.kept, 1], summary[self.kept, 2:]
        self.is_slope: Floats = (owners[self.kept] >= 0).astype(np.float64)
        self.centre: Floats = self.means * self.is_slope * intercept
        sizes = self.deviations if intercept else np.hypot(self.means, self.deviations)
        self.scale: Floats = np.where(sizes > 0, sizes, 1.0)
        self.to_raw: Floats = np.diag(1 / self.scale)
        self.to_raw[0] -= self.centre / self.scale
        self.has_curves = any(factor.is_curve for term in terms for factor in term.factors)

    @staticmethod
    def summarize(terms: Sequence[Term], intercept: bool, variables: Mapping[str, Variable]) -> Floats:
        """Each column's mean, standard deviation, minimum and maximum."""
        return np.vstack([np.array([[1.0, 0.0, 1.0, 1.0]])] * intercept + [term.summarize(variables) for term in terms])

    @property
    def slopes(self) -> int:
        return self.size - self.intercept

    @cached_property
    def all_headings(self) -> list[Heading]:
        """With those of the dropped columns."""
        return [Heading(INTERCEPT)] * self.intercept + [heading for term in self.terms for heading in term.headings]

    @cached_property
    def headings(self) -> list[Heading]:
        return [self.all_headings[index] for index in self.kept]

    @cached_property
    def main_spans(self) -> dict[str, slice]:
        """Where each variable's main effect lies, if it has a column left."""
        pairs = zip(self.terms, self.spans, strict=True)
        return {term.variables[0]: span for term, span in pairs if len(term.variables) == 1 and span.start < span.stop}

    @cached_property
    def terms_of(self) -> dict[str, list[int]]:
        """The indexes of the terms that each variable is in."""
        indexes: dict[str, list[int]] = {}
        for index, term in enumerate(self.terms):
            for name in term.variables:
                indexes.setdefault(name, []).append(index)
        return indexes

    @cached_property
    def reach(self) -> Floats:
        """The largest size of each column in any block."""
        reach: Floats = np.abs(self.bounds - self.centre[:, None]).max(axis=1) / self.scale
        return reach

    @cached_property
    def to_all_columns(self) -> Floats:
        """As `to_raw`, with a row for the constant and for every column of every term. Those left out get zeros."""
        matrix = np.zeros((len(self.all_headings) + (not self.intercept), self.size))
        matrix[self.kept + (not self.intercept)] = self.to_raw
        return matrix

    @cached_property
    def constant(self) -> Floats | None:
        """The coefficients that give 1 in every row: the intercept, or a column for every level of a category."""
        if self.intercept:
            return np.eye(1, self.size).ravel()
        for span in self.main_spans.values():
            if self.headings[span.start].level is not None and abs(self.means[span].sum() - 1) <= 1e-12:
                coefficients = np.zeros(self.size)
                coefficients[span] = self.scale[span]
                return coefficients
        return None

    def encode_term(self, index: int, cases: Cases, known: dict[Term, Floats]) -> Floats:
        """One term's part of a block."""
        span = self.spans[index]
        columns = self.terms[index].encode_reusing(cases, known)[self._kept_of_terms[index]]
        return (columns - self.centre[span, None]) / self.scale[span, None]

    def encode(self, cases: Cases, *, raw: bool = False, known: dict[Term, Floats] | None = None) -> Floats:
        """A block: a row for each column, and a column for each case."""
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

    def encode_blocks(
        self, cases: Cases, chosen: Integers | slice | None = None, *, raw: bool = False, size: int = 0
    ) -> Iterator[tuple[Rows, Floats]]:
        """Encode every case in order, or the chosen ones, a few thousand at a time."""
        # With no terms, one variable is still needed to tell how many cases there are.
        used = {name: cases[name] for term in self.terms for name in term.variables} or cases
        usual = min(max(LIMITS.block_cells // self.size, LIMITS.min_block_rows), LIMITS.max_block_rows)
        # Curves take many short calls to numpy, so their blocks are twice as long.
        size = size or usual * (1 + self.has_curves)
        if isinstance(chosen, np.ndarray):
            pieces: list[Rows] = [chosen[start : start + size] for start in range(0, len(chosen), size)]
        else:
            first, stop, _ = (chosen or slice(None)).indices(len(next(iter(used.values()))))
            pieces = [slice(start, min(start + size, stop)) for start in range(first, stop, size)]
        for rows in pieces:
            yield rows, self.encode({name: values[rows] for name, values in used.items()}, raw=raw)
