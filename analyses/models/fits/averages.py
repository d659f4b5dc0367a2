"""The average prediction when some variables are set to other values, with its gradient for the delta method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...numerics.arrays import Floats
from ...numerics.limits import LIMITS
from ...numerics.parallel import Item, Result, in_parallel
from ..terms import Term
from .predictor import Predictor

COLUMNS_TOUCHED = 20
Changes = Mapping[str, NDArray[Any] | float]
"""New values for some variables: one for all rows, or one for each."""


@dataclass(frozen=True, eq=False)
class Average:
    """The predictions for every row, and the gradient of their mean."""

    predictions: Floats
    """Outcomes by rows."""
    gradient: Floats
    """Of each outcome's mean, in the parameters."""

    @property
    def means(self) -> Floats:
        means: Floats = self.predictions.mean(axis=1)
        return means


class Averager:
    """Averages predictions over the model's rows or, for a large table, over a seeded sample of them."""

    def __init__(self, fit: Predictor, most: int | None = None) -> None:
        self.fit, self.matrix, self.family, self.coefficients = fit, fit.matrix, fit.family, fit.coefficients
        affordable = max(LIMITS.averaged_cells // fit.parameters.size, LIMITS.min_averaged_rows)
        self.data = fit.data.sample(min(most or LIMITS.averaged_rows, affordable))
        self.frame = self.data.frame
        self._curves: dict[Term, Floats] = {}
        self.block = self.matrix.encode(self.frame.cases, known=self._curves)
        self.linear_predictor = self.coefficients @ self.block

    @property
    def unsampled_share(self) -> float:
        """The finite population correction. Cases drawn in proportion to their weights miss only by rounding."""
        whole, rows = self.fit.frame, self.frame.rows
        return min(1 - rows / whole.size, 1.0 if whole.weights is None else whole.rows / rows / 6)

    def for_each(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """For work that consists of averages. Threads share it if those are over many rows."""
        return in_parallel(function, items, self.linear_predictor.size * COLUMNS_TOUCHED)

    def encoded(self, changes: Changes) -> list[tuple[slice, Floats]]:
        """The columns that the changes touch, with their new values."""
        design, cases = self.matrix, dict(self.frame.cases)
        cases |= {name: np.atleast_1d(np.asarray(values, dtype=cases[name].dtype)) for name, values in changes.items()}
        touched = [index for index, term in enumerate(design.terms) if not changes.keys().isdisjoint(term.variables)]
        # The curves of the other variables in a product need no encoding again.
        known = {term: columns for term, columns in self._curves.items() if changes.keys().isdisjoint(term.variables)}
        return [(design.spans[index], design.encode_term(index, cases, known)) for index in touched]

    def linear_predictor_at(self, encoded: list[tuple[slice, Floats]]) -> Floats:
        """The linear predictors with these columns in place of the rows' own."""
        linear = self.linear_predictor
        for span, columns in encoded:
            linear = linear + (self.coefficients[:, span] @ columns - self.coefficients[:, span] @ self.block[span])
        return linear

    def means_at(self, changes: Changes) -> Floats:
        """Each outcome's average, without its gradient."""
        return np.asarray(self.family.outcomes(self.linear_predictor_at(self.encoded(changes))).mean(axis=1))

    def at(self, changes: Changes) -> Average:
        """The average with these changes made to every row."""
        encoded = self.encoded(changes)
        linear = self.linear_predictor_at(encoded)
        predictions = self.family.outcomes(linear)
        slopes = self.family.slopes(linear, predictions).reshape(-1, self.frame.rows) / self.frame.rows
        gradient = slopes @ self.block.T
        for span, columns in encoded:
            gradient[:, span] = (slopes if columns.shape[1] > 1 else slopes.sum(axis=1, keepdims=True)) @ columns.T
        return Average(predictions, gradient.reshape(len(predictions), -1))
