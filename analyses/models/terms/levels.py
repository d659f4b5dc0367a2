"""A 0/1 column for each level of a category but its reference. A season is the levels of a month or a weekday."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import Floats, Mask
from ..frame.variables import Cases, Variable
from .term import Heading, Term


@dataclass(frozen=True, eq=False)
class Levels(Term):
    """Compares each coded level with the rest of the category."""

    variable: str
    levels: tuple[str, ...]
    coded: tuple[int, ...]

    @property
    def variables(self) -> tuple[str, ...]:
        return (self.variable,)

    @property
    def width(self) -> int:
        return len(self.coded)

    @property
    def headings(self) -> list[Heading]:
        levels = [self.levels[code] for code in self.coded]
        return [Heading(f"{self.variable}={level}", self.variables, level) for level in levels]

    def encode(self, cases: Cases) -> Floats:
        return self._marks(cases).astype(np.float64)

    def encode_into(self, out: Floats, cases: Cases, known: dict[Term, Floats]) -> None:
        out[:] = self._marks(cases)

    def _marks(self, cases: Cases) -> Mask:
        codes = cases[self.variable]
        return np.asarray(codes == np.array(self.coded, dtype=codes.dtype)[:, None])

    def summarize(self, variables: Mapping[str, Variable]) -> Floats:
        counts = variables[self.variable].counts
        rows = counts.sum()
        shares = counts[list(self.coded)] / rows
        deviations = np.sqrt(shares * (1 - shares) * rows / (rows - 1))
        return np.column_stack([shares, deviations, np.zeros(self.width), np.ones(self.width)])
