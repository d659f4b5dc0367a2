"""The design matrix, built a block of rows at a time so that it never has to fit in memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import EPSILON, Floats, Integers, Mask

INTERCEPT = "(Intercept)"
BLOCK_CELLS = 1 << 17
MIN_BLOCK_ROWS = 4096
# NIST's Filip set, the worst that is still solvable, leaves about 1e-8 of its last column unexplained.
REDUNDANT_BELOW = 1e-11


@dataclass(frozen=True)
class Predictor:
    name: str
    values: NDArray[Any]
    """Numbers (after the logarithm, if any), or indexes into `levels`."""
    levels: tuple[str, ...] = ()
    coded: tuple[int, ...] = ()
    """The levels that have a term."""
    reference: str | None = None
    logged: bool = False
    in_days: bool = False

    @cached_property
    def bounds(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    @cached_property
    def counts(self) -> Integers:
        return np.bincount(self.values, minlength=len(self.levels))

    @cached_property
    def is_two_valued(self) -> bool:
        low, high = self.bounds
        return bool(((self.values == low) | (self.values == high)).all())

    @property
    def is_switch(self) -> bool:
        return not self.levels and not self.logged and self.bounds == (0, 1) and self.is_two_valued

    @property
    def is_constant(self) -> bool:
        low, high = self.bounds
        return high - low <= 4 * EPSILON * max(abs(low), abs(high))

    @property
    def width(self) -> int:
        return len(self.coded) if self.levels else 1


@dataclass(frozen=True)
class Term:
    name: str
    column: str | None = None
    level: str | None = None
    mean: float = 1.0
    deviation: float = 0.0
    reach: float = 1.0
    """The largest size of any value."""


@dataclass(frozen=True)
class Design:
    """Blocks come centred and scaled; `to_raw` turns coefficients on that scale into the data's units."""

    predictors: tuple[Predictor, ...]
    intercept: bool
    terms: tuple[Term, ...]
    rows: int

    @classmethod
    def of(cls, predictors: Sequence[Predictor], intercept: bool, rows: int) -> Design:
        terms = [Term(INTERCEPT)] if intercept else []
        for predictor in predictors:
            terms += _terms_of(predictor)
        return cls(tuple(predictors), intercept, tuple(terms), rows)

    @cached_property
    def centre(self) -> Floats:
        return np.array([term.mean if self.intercept and term.column is not None else 0.0 for term in self.terms])

    @cached_property
    def scale(self) -> Floats:
        sizes = [term.deviation if self.intercept else np.hypot(term.mean, term.deviation) for term in self.terms]
        return np.array([size or 1.0 for size in sizes])

    @cached_property
    def to_raw(self) -> Floats:
        matrix = np.diag(1 / self.scale)
        matrix[0] -= self.centre / self.scale
        return matrix

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each predictor's terms lie."""
        spans, start = {}, int(self.intercept)
        for predictor in self.predictors:
            spans[predictor.name] = slice(start, start + predictor.width)
            start += predictor.width
        return spans

    @cached_property
    def factor(self) -> Floats:
        """R of the QR decomposition."""
        return stack_factors([np.linalg.qr(block, mode="r") for _, block in self.blocks()])

    @property
    def slopes(self) -> int:
        return len(self.terms) - self.intercept

    def blocks(self, *, raw: bool = False) -> Iterator[tuple[slice, Floats]]:
        size = max(MIN_BLOCK_ROWS, BLOCK_CELLS // len(self.terms))
        for start in range(0, self.rows, size):
            rows = slice(start, min(start + size, self.rows))
            block = np.empty((len(self.terms), rows.stop - start))
            block[: int(self.intercept)] = 1.0
            for predictor in self.predictors:
                values = predictor.values[rows]
                coded = np.array(predictor.coded)[:, None]
                block[self.spans[predictor.name]] = values == coded if predictor.levels else values
            if not raw:
                block -= self.centre[:, None]
                block /= self.scale[:, None]
            yield rows, block.T

    def predict(self, coefficients: Floats) -> Floats:
        return np.concatenate([block @ coefficients for _, block in self.blocks()])

    def subset(self, rows: Mask) -> Design:
        """A design that knows these rows only: scaled by them, and without the terms that they cannot estimate."""
        taken = [replace(predictor, values=predictor.values[rows]) for predictor in self.predictors]
        design = Design.of(taken, self.intercept, int(rows.sum()))
        return design.without(design.redundant_terms())

    def applied_to(self, source: Design, rows: Mask) -> Design:
        """This design's terms and scaling, on rows of another."""
        values = {predictor.name: predictor.values for predictor in source.predictors}
        predictors = tuple(replace(predictor, values=values[predictor.name][rows]) for predictor in self.predictors)
        return replace(self, predictors=predictors, rows=int(rows.sum()))

    def redundant_terms(self, factor: Floats | None = None) -> list[int]:
        """The terms that are exact combinations of earlier ones."""
        columns = self.factor if factor is None else factor
        # A large offset leaves rounding error in a centred column, which must not pass for information.
        tolerances = REDUNDANT_BELOW + 16 * EPSILON * np.maximum.accumulate(np.abs(self.centre) / self.scale)
        basis = np.empty((len(columns), 0))
        redundant = []
        for index, column in enumerate(columns.T):
            rest = column - basis @ (basis.T @ column)
            rest -= basis @ (basis.T @ rest)
            length = np.linalg.norm(rest)
            if length <= min(tolerances[index], 1e-3) * np.sqrt(self.rows):
                redundant.append(index)
            else:
                basis = np.column_stack([basis, rest / length])
        return redundant

    def without(self, terms: Sequence[int]) -> Design:
        if not terms:
            return self
        kept = []
        for predictor in self.predictors:
            span = self.spans[predictor.name]
            staying = [index - span.start for index in range(span.start, span.stop) if index not in terms]
            if staying:
                coded = tuple(predictor.coded[index] for index in staying) if predictor.levels else ()
                kept.append(replace(predictor, coded=coded))
        return Design.of(kept, self.intercept, self.rows)


def stack_factors(factors: Sequence[Floats]) -> Floats:
    """The R of several blocks of rows, from the R of each."""
    return np.linalg.qr(np.vstack(factors), mode="r")


def _terms_of(predictor: Predictor) -> list[Term]:
    name, values = predictor.name, predictor.values
    if not predictor.levels:
        deviation = 0.0 if predictor.is_constant else float(values.std(ddof=1))
        return [Term(name, name, None, float(values.mean()), deviation, max(map(abs, predictor.bounds)))]
    terms = []
    for code in predictor.coded:
        level, share = predictor.levels[code], float(predictor.counts[code] / len(values))
        deviation = float(np.sqrt(share * (1 - share) * len(values) / (len(values) - 1)))
        terms.append(Term(f"{name}={level}", name, level, share, deviation))
    return terms
