"""The average prediction when some variables are set to other values, with its gradient for the delta method."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from propcache import cached_property

from ...numerics.arrays import Floats, Mask, row_means, weighted
from ...numerics.limits import LIMITS
from ...numerics.parallel import Item, Result, in_parallel
from ..terms import Term
from .predictor import Predictor

COLUMNS_TOUCHED = 20
Changes = Mapping[str, NDArray[Any] | float]
"""New values for some variables: one for all rows, or one for each."""


class Average(Struct, frozen=True, eq=False):
    """The predictions for some rows, and what an interval of their mean needs."""

    predictions: Floats
    """Outcomes by rows."""
    gradient: Floats
    """Of each outcome's mean, in the parameters."""
    columns: Floats
    """The mean of each column of the model matrix."""
    weights: Floats | None = None
    """How much each of the rows counts."""

    @property
    def means(self) -> Floats:
        return row_means(self.predictions, self.weights)


Encoded = list[tuple[slice, Floats]]
"""Some spans of the model matrix with new values: one column for all rows, or one for each."""


class Averager:
    """Averages predictions over the model's rows or, for a large table, over a seeded sample of them."""

    def __init__(self, fit: Predictor) -> None:
        self.fit, self.matrix, self.family, self.coefficients = fit, fit.matrix, fit.family, fit.coefficients
        affordable = max(LIMITS.averaged_cells // fit.parameters.size, LIMITS.min_averaged_rows)
        self.drawn = fit.frame.draw(min(LIMITS.averaged_rows, affordable))
        self.data = fit.data if self.drawn is None else fit.data.take(self.drawn, as_cases=True)
        self.frame = self.data.frame
        self._curves: dict[Term, Floats] = {}
        self.block = self.matrix.encode(self.frame.cases, known=self._curves)
        self._shares = _as_shares(weighted(np.ones(self.frame.rows), self.frame.prior_weights))
        self._mean_columns = self.block @ self._shares
        self.linear_predictor = self.coefficients @ self.block
        self._own_parts: dict[tuple[int, int], Floats] = {}

    @property
    def unsampled_share(self) -> float:
        """The finite population correction. Cases drawn in proportion to their weights miss only by rounding."""
        whole, rows = self.fit.frame, self.frame.rows
        return min(1 - rows / whole.size, 1.0 if whole.weights is None else whole.rows / rows / 6)

    @cached_property
    def for_steps(self) -> "Averager":
        """A step takes some rows past the data, where a line that stops at the target's limits would understate it."""
        if self.family.link.name != "identity":
            return self
        unlimited = copy(self)
        unlimited.family = replace(self.family, limits=(-np.inf, np.inf))
        return unlimited

    def for_each(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """For work that consists of averages. Threads share it if those are over many rows."""
        return in_parallel(function, items, self.linear_predictor.size * COLUMNS_TOUCHED)

    def encoded(self, changes: Changes) -> Encoded:
        """The columns that the changes touch, with their new values."""
        design, cases = self.matrix, dict(self.frame.cases)
        cases |= {name: np.atleast_1d(np.asarray(values, dtype=cases[name].dtype)) for name, values in changes.items()}
        touched = sorted({index for name in changes for index in design.terms_of.get(name, ())})
        # The curves of the other variables in a product need no encoding again.
        known = {term: columns for term, columns in self._curves.items() if changes.keys().isdisjoint(term.variables)}
        return [(design.spans[index], design.encode_term(index, cases, known)) for index in touched]

    def linear_predictor_at(self, encoded: Encoded) -> Floats:
        """The linear predictors with these columns in place of the rows' own."""
        linear = self.linear_predictor
        for span, columns in encoded:
            linear = linear + (self.coefficients[:, span] @ columns - self._own_part(span))
        return linear

    def _own_part(self, span: slice) -> Floats:
        """What some of the rows' own columns add to their linear predictors."""
        if (key := (span.start, span.stop)) not in self._own_parts:
            self._own_parts[key] = self.coefficients[:, span] @ self.block[span]
        return self._own_parts[key]

    def means_at(self, changes: Changes) -> Floats:
        """Each outcome's average, without its gradient."""
        return self.means_of(self.linear_predictor_at(self.encoded(changes)))

    def means_of(self, linear: Floats) -> Floats:
        """Each outcome's average, were these the linear predictors."""
        return self.family.outcomes(linear) @ self._shares

    def at(self, changes: Changes, rows: Mask | None = None) -> Average:
        """The average over all rows, or the chosen ones, with these changes made to each."""
        return self.of_columns(self.encoded(changes), rows)

    def of_columns(self, encoded: Encoded, rows: Mask | None = None) -> Average:
        """As `at`, for changes that are encoded already."""
        linear = self.linear_predictor_at(encoded)
        predictions = self.family.outcomes(linear)
        prior, chosen = self.frame.prior_weights, slice(None) if rows is None else rows
        shares = self._shares if rows is None else _as_shares(self._shares * rows)
        slopes = self.family.slopes(linear, predictions).reshape(-1, self.frame.rows) * shares
        means = self._mean_columns.copy() if rows is None else self.block @ shares
        # Where the predictions are the linear predictors themselves, the block need not be read.
        gradient = means[None].copy() if np.array_equal(slopes, shares[None]) else np.dot(slopes, self.block.T)
        for span, columns in encoded:
            is_same = columns.shape[1] == 1
            gradient[:, span] = (slopes.sum(axis=1, keepdims=True) if is_same else slopes) @ columns.T
            means[span] = columns[:, 0] if is_same else columns @ shares
        weights = None if prior is None else prior[chosen]
        return Average(predictions[:, chosen], gradient.reshape(len(predictions), -1), means, weights)


def _as_shares(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum())
