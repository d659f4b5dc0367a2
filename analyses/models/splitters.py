"""Which rows are held out, and which train the model that predicts them. There is one function for each way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..numerics.arrays import Floats, Integers
from .terms import main_effect
from .variables import Variable

FOLDS = 5
Kind = Literal["random", "group", "forward"]


@dataclass(frozen=True, eq=False)
class Split:
    kind: Kind
    parts: Integers
    """Each row's part, counted from 0 with none empty."""

    @cached_property
    def rows_of_parts(self) -> list[Integers]:
        return [np.flatnonzero(self.parts == part) for part in range(self.parts.max() + 1)]

    @property
    def folds(self) -> list[tuple[list[int], int]]:
        """The parts to train on, and the part that they predict."""
        parts = range(len(self.rows_of_parts))
        if self.kind == "forward":
            return [(list(parts[:part]), part) for part in parts[1:]]
        return [([other for other in parts if other != part], part) for part in parts]

    def rows_of(self, parts: list[int]) -> Integers:
        return np.flatnonzero(np.isin(self.parts, parts))

    def __iter__(self) -> Iterator[tuple[Integers, Integers]]:
        """The training rows and the held-out rows of each fold."""
        for training, held_out in self.folds:
            yield self.rows_of(training), self.rows_of_parts[held_out]


def at_random(order: Integers, y: NDArray[Any]) -> Split:
    """Each fold gets its share of each class."""
    if y.dtype.kind == "i":
        order = order[np.argsort(y[order], kind="stable")]
    parts = np.empty(len(order), dtype=np.int8)
    for fold in range(FOLDS):
        parts[order[fold::FOLDS]] = fold
    return Split("random", parts)


def by_group(order: Integers, groups: Integers) -> Split:
    """Whole groups are held out, dealt in the order in which they come up."""
    dealt = pd.unique(groups[order])
    folds = np.zeros(groups.max() + 1, dtype=np.int8)
    folds[dealt] = np.arange(len(dealt)) % FOLDS
    return Split("group", folds[groups])


def forward(ticks: Integers) -> Split:
    """The later half of the times is cut into folds, and each is predicted from all that came before it."""
    times, steps = np.unique(ticks, return_inverse=True)
    start = (len(times) + 1) // 2
    later = len(times) - start
    parts = np.where(steps < start, 0, 1 + (steps - start) * min(FOLDS, later) // later)
    return Split("forward", parts.astype(np.int8))


def shuffled_order(variables: Iterable[Variable], y: NDArray[Any], seed: int) -> Integers:
    """A seeded order of the rows that does not depend on their order in the table, on names or on units."""
    generator = np.random.default_rng(0)
    # A number that differs between rows that differ.
    fingerprints: Floats = (y - y.mean()) / y.std()
    for variable in sorted(variables, key=_shape):
        if variable.levels:
            fingerprints += generator.random(len(variable.levels))[variable.values]
        else:
            low, high = variable.bounds
            fingerprints += (variable.values - low) * (generator.uniform(1, 2) / (high - low))
    order = np.argsort(fingerprints)
    np.random.default_rng(seed).shuffle(order)
    return order


def _shape(variable: Variable) -> tuple[list[float], str]:
    """Orders the variables by where their mean and spread lie in their range. Names only settle ties."""
    summary = main_effect(variable).summarize({variable.name: variable}).tolist()
    places = [round(size / (high - low), 6) for mean, spread, low, high in summary for size in (mean - low, spread)]
    return places, variable.name
