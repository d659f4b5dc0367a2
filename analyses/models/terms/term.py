"""What every term can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from ...numerics.arrays import Floats
from ...numerics.limits import LIMITS
from ..frame.variables import Cases, Variable


class Heading(Struct, frozen=True):
    """What one column of the design matrix is."""

    name: str
    variables: tuple[str, ...] = ()
    level: str | None = None
    is_plain: bool = True
    """Whether its coefficient can be read alone, as a slope or as a difference from the reference."""


class Term(ABC):
    """Encodes variables as columns. It keeps what it learned in training, so it encodes any other rows alike."""

    is_curve = False
    """Whether it bends, so that a finding must tell its shape."""

    @property
    @abstractmethod
    def headings(self) -> list[Heading]: ...

    @abstractmethod
    def encode(self, cases: Cases) -> Floats:
        """A row for each of its columns, and a column for each case."""

    def encode_reusing(self, cases: Cases, known: dict[Term, Floats]) -> Floats:
        """As `encode`. `known` holds the columns of the terms already encoded for these cases."""
        return self.encode(cases)

    def encode_into(self, out: Floats, cases: Cases, known: dict[Term, Floats]) -> None:
        out[:] = self.encode_reusing(cases, known)

    @property
    def factors(self) -> tuple[Term, ...]:
        """The terms of one variable each whose product it is."""
        return (self,)

    @property
    @abstractmethod
    def variables(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def width(self) -> int: ...

    def summarize(self, variables: Mapping[str, Variable]) -> Floats:
        """Each column's mean, standard deviation, minimum and maximum. For scaling, some of the rows are enough."""
        step = max(1, len(variables[self.variables[0]].values) // LIMITS.summary_rows)
        columns = self.encode({name: variables[name].values[::step] for name in self.variables})
        return np.column_stack([columns.mean(1), columns.std(1, ddof=1), columns.min(1), columns.max(1)])
