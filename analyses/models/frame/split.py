"""Which rows are held out, and which train the model that predicts them."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from msgspec import Struct
from propcache import cached_property

from ...numerics.arrays import Integers, Mask

FOLDS = 5
Kind = Literal["random", "group", "forward"]


class Split(Struct, frozen=True, eq=False, dict=True):
    """The rows in parts. Each part is predicted from the others or, going forward, from the earlier ones."""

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

    @property
    def predicted(self) -> Mask | slice:
        """The rows that some fold holds out."""
        return self.parts > 0 if self.kind == "forward" else slice(None)

    def rows_of(self, parts: list[int]) -> Integers:
        """The rows in any of these parts."""
        return np.flatnonzero(np.isin(self.parts, parts))

    def __iter__(self) -> Iterator[tuple[Integers, Integers]]:
        """The training rows and the held-out rows of each fold."""
        for training, held_out in self.folds:
            yield self.rows_of(training), self.rows_of_parts[held_out]
