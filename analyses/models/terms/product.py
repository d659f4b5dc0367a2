"""An interaction: every column of one term times every column of another."""

from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import Floats
from ..frame.variables import Cases
from .term import Heading, Term


@dataclass(frozen=True, eq=False)
class Product(Term):
    """Multiplies the columns of two terms."""

    first: Term
    second: Term

    @property
    def factors(self) -> tuple[Term, ...]:
        return self.first, self.second

    @property
    def variables(self) -> tuple[str, ...]:
        return self.first.variables + self.second.variables

    @property
    def width(self) -> int:
        return self.first.width * self.second.width

    @property
    def headings(self) -> list[Heading]:
        return [
            Heading(f"{first.name}:{second.name}", self.variables, is_plain=False)
            for first in self.first.headings
            for second in self.second.headings
        ]

    def encode(self, cases: Cases) -> Floats:
        return self.encode_reusing(cases, {})

    def encode_reusing(self, cases: Cases, known: dict[Term, Floats]) -> Floats:
        first, second = (factor.encode_reusing(cases, known) for factor in self.factors)
        return (first[:, None] * second).reshape(self.width, -1)

    def encode_into(self, out: Floats, cases: Cases, known: dict[Term, Floats]) -> None:
        first, second = (factor.encode_reusing(cases, known) for factor in self.factors)
        np.multiply(first[:, None], second, out=out.reshape(len(first), len(second), -1))
