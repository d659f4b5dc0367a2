"""A straight line in a number, or in its logarithm."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import Floats
from ..frame.variables import Cases, Variable
from .term import Heading, Term


@dataclass(frozen=True, eq=False)
class Number(Term):
    """Takes the number as it is."""

    variable: str
    centre: float = 0.0
    """Taken away within a product, so that the main effects stay those of a typical row."""

    @property
    def variables(self) -> tuple[str, ...]:
        return (self.variable,)

    @property
    def width(self) -> int:
        return 1

    @property
    def headings(self) -> list[Heading]:
        return [Heading(self.variable, self.variables)]

    def encode(self, cases: Cases) -> Floats:
        values = cases[self.variable][None]
        return values - self.centre if self.centre else values

    def summarize(self, variables: Mapping[str, Variable]) -> Floats:
        variable = variables[self.variable]
        low, high = variable.bounds
        return np.array([[variable.mean - self.centre, variable.deviation, low - self.centre, high - self.centre]])
