"""The average prediction when some variables are set to other values, with its gradient for the delta method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...numerics.arrays import Floats
from ...numerics.parallel import Item, Result, in_parallel
from ..design import Design
from ..families import Family
from ..terms import Term

MAX_ROWS, MIN_ROWS, MAX_CELLS = 20_000, 3000, 1_000_000
COLUMNS_TOUCHED = 20
Changes = Mapping[str, NDArray[Any] | float]
"""New values for some variables: one for all rows, or one for each."""


@dataclass(frozen=True, eq=False)
class Average:
    predictions: Floats
    """Outcomes by rows."""
    gradient: Floats
    """Of each outcome's mean, in the scaled coefficients."""

    @property
    def means(self) -> Floats:
        means: Floats = self.predictions.mean(axis=1)
        return means


class Averager:
    """It averages over the model's rows or, for a large table, over a seeded sample of them."""

    def __init__(self, design: Design, family: Family, coefficients: Floats, most: int = MAX_ROWS) -> None:
        self.design, self.family, self.coefficients = design, family, coefficients
        self.frame = design.frame.sample(min(most, max(MAX_CELLS // coefficients.size, MIN_ROWS)))
        self._curves: dict[Term, Floats] = {}
        self.block = design.encode(self.frame.cases, known=self._curves)
        self.scores = coefficients @ self.block

    @property
    def unsampled_share(self) -> float:
        return 1 - self.frame.rows / self.design.rows

    def for_each(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """For work that consists of averages. Threads share it if those are over many rows."""
        return in_parallel(function, items, self.scores.size * COLUMNS_TOUCHED)

    def encoded(self, changes: Changes) -> list[tuple[slice, Floats]]:
        """The columns that the changes touch, with their new values."""
        design, cases = self.design, dict(self.frame.cases)
        cases |= {name: np.atleast_1d(np.asarray(values, dtype=cases[name].dtype)) for name, values in changes.items()}
        touched = [index for index, term in enumerate(design.terms) if not changes.keys().isdisjoint(term.variables)]
        # The curves of the other variables in a product need no encoding again.
        known = {term: columns for term, columns in self._curves.items() if changes.keys().isdisjoint(term.variables)}
        return [(design.spans[index], design.encode_term(index, cases, known)) for index in touched]

    def scores_at(self, encoded: list[tuple[slice, Floats]]) -> Floats:
        scores = self.scores
        for span, columns in encoded:
            scores = scores + (self.coefficients[:, span] @ columns - self.coefficients[:, span] @ self.block[span])
        return scores

    def means_at(self, changes: Changes) -> Floats:
        """Each outcome's average, without its gradient."""
        return np.asarray(self.family.outcomes(self.scores_at(self.encoded(changes))).mean(axis=1))

    def at(self, changes: Changes) -> Average:
        encoded = self.encoded(changes)
        predictions, slopes = self.family.predict(self.scores_at(encoded))
        slopes = slopes.reshape(-1, self.frame.rows) / self.frame.rows
        gradient = slopes @ self.block.T
        for span, columns in encoded:
            gradient[:, span] = (slopes if columns.shape[1] > 1 else slopes.sum(axis=1, keepdims=True)) @ columns.T
        return Average(predictions, gradient.reshape(len(predictions), -1))
