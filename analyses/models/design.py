"""The design matrix, built a block of rows at a time so that it never has to fit in memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import EPSILON, Floats, Integers, Mask, Rows

INTERCEPT = "(Intercept)"
BLOCK_CELLS = 1 << 17
MIN_BLOCK_ROWS = 4096
FACTORS_HELD = 16
# The first few rows refute most claims about a column, which saves reading the rest.
GLANCE = 100
# NIST's Filip set, the worst that is still solvable, leaves about 1e-8 of its last column unexplained.
REDUNDANT_BELOW = 1e-11


def differ_by_rounding(low: float, high: float) -> bool:
    return high - low <= 4 * EPSILON * max(abs(low), abs(high))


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
    private: bool = False

    @cached_property
    def bounds(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    @cached_property
    def counts(self) -> Integers:
        return np.bincount(self.values, minlength=len(self.levels))

    @cached_property
    def is_two_valued(self) -> bool:
        low, high = self.bounds
        return all(((part == low) | (part == high)).all() for part in (self.values[:GLANCE], self.values))

    @cached_property
    def is_whole(self) -> bool:
        return all((part == np.round(part)).all() for part in (self.values[:GLANCE], self.values))

    @property
    def is_switch(self) -> bool:
        return not self.levels and not self.logged and self.bounds == (0, 1) and self.is_two_valued

    @property
    def is_constant(self) -> bool:
        return differ_by_rounding(*self.bounds)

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
    bounds: tuple[float, float] = (1.0, 1.0)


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
    def reach(self) -> Floats:
        """The largest size of each term in any block."""
        bounds = np.array([term.bounds for term in self.terms])
        reach: Floats = np.abs(bounds - self.centre[:, None]).max(axis=1) / self.scale
        return reach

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
        return stack_factors(block for _, block in self.blocks())

    @cached_property
    def constant(self) -> Floats | None:
        """The coefficients that give 1 in every row: the intercept, or a term for every level of a column."""
        if self.intercept:
            return np.eye(1, len(self.terms)).ravel()
        for predictor in self.predictors:
            if predictor.levels and predictor.counts[list(predictor.coded)].sum() == self.rows:
                return np.where([term.column == predictor.name for term in self.terms], self.scale, 0.0)
        return None

    @property
    def references(self) -> dict[str, str]:
        return {p.name: p.reference for p in self.predictors if p.reference is not None}

    @property
    def slopes(self) -> int:
        return len(self.terms) - self.intercept

    @property
    def tested(self) -> int:
        """How many terms the model has beyond a constant."""
        return len(self.terms) - (self.constant is not None)

    @property
    def is_plane(self) -> bool:
        """Whether there are two predictors, which can be drawn against each other as they are."""
        plain = not any(p.levels or p.logged or p.in_days or p.private for p in self.predictors)
        return len(self.predictors) == 2 and plain

    def blocks(self, chosen: Integers | None = None, *, raw: bool = False) -> Iterator[tuple[Rows, Floats]]:
        """Every row in order, or those at the chosen positions."""
        size = max(MIN_BLOCK_ROWS, BLOCK_CELLS // len(self.terms))
        count = self.rows if chosen is None else len(chosen)
        for start in range(0, count, size):
            rows: Rows = slice(start, start + size) if chosen is None else chosen[start : start + size]
            block = np.empty((len(self.terms), min(size, count - start)))
            block[: int(self.intercept)] = 1.0
            for predictor in self.predictors:
                span, values = self.spans[predictor.name], predictor.values[rows]
                block[span] = values == np.array(predictor.coded)[:, None] if predictor.levels else values
            if not raw:
                block -= self.centre[:, None]
                block *= 1 / self.scale[:, None]
            yield rows, block.T

    def predict(self, coefficients: Floats) -> Floats:
        """The linear predictor of each row: one vector, or one for each row of a matrix of coefficients."""
        predictions = np.empty((*coefficients.shape[:-1], self.rows))
        for rows, block in self.blocks():
            predictions[..., rows] = coefficients @ block.T
        return predictions

    def subset(self, rows: Mask) -> Design:
        """A design that knows these rows only: scaled by them, and without the terms that they cannot estimate."""
        taken = [replace(predictor, values=predictor.values[rows]) for predictor in self.predictors]
        design = Design.of([p for p in taken if not p.is_constant], self.intercept, int(rows.sum()))
        return design.without(design.redundant_terms()) if design.predictors else design

    def applied_to(self, source: Design, rows: Mask) -> Design:
        """This design's terms and scaling, on rows of another."""
        values = {predictor.name: predictor.values for predictor in source.predictors}
        predictors = tuple(replace(predictor, values=values[predictor.name][rows]) for predictor in self.predictors)
        return replace(self, predictors=predictors, rows=int(rows.sum()))

    def redundant_terms(self, factor: Floats | None = None) -> list[int]:
        """The terms that are exact combinations of earlier ones, in all rows or in those whose R is given."""
        columns = self.factor if factor is None else factor
        # A large offset leaves rounding error in a centred column, which must not pass for information.
        noise = 16 * EPSILON * np.abs(self.centre) / self.scale
        basis, inverse = np.zeros(columns.shape), np.zeros((len(self.terms),) * 2)
        redundant = []
        for index, column in enumerate(columns.T):
            along = basis.T @ column
            rest = column - basis @ along
            rest -= basis @ (basis.T @ rest)
            length, combination = np.linalg.norm(rest), -inverse @ along
            combination[index] = 1
            tolerance = REDUNDANT_BELOW + (noise + 16 * EPSILON) @ np.abs(combination)
            if length <= min(tolerance, 1e-3) * np.sqrt(self.rows):
                redundant.append(index)
            else:
                basis[:, index], inverse[:, index] = rest / length, combination / length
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


def triangle(matrix: Floats) -> Floats:
    """R of the QR decomposition."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def stack_factors(blocks: Iterable[Floats]) -> Floats:
    """The R of several blocks of rows. A block's own R can stand in for it."""
    factors: list[Floats] = []
    for block in blocks:
        factors.append(triangle(block))
        if len(factors) == FACTORS_HELD:
            factors = [triangle(np.vstack(factors))]
    return factors[0] if len(factors) == 1 else triangle(np.vstack(factors))


def _terms_of(predictor: Predictor) -> list[Term]:
    name, values = predictor.name, predictor.values
    if not predictor.levels:
        deviation = 0.0 if predictor.is_constant else float(values.std(ddof=1))
        return [Term(name, name, None, float(values.mean()), deviation, predictor.bounds)]
    terms = []
    for code in predictor.coded:
        level, share = predictor.levels[code], float(predictor.counts[code] / len(values))
        deviation = float(np.sqrt(share * (1 - share) * len(values) / (len(values) - 1)))
        terms.append(Term(f"{name}={level}", name, level, share, deviation, (0.0, 1.0)))
    return terms
