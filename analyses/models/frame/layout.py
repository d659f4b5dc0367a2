"""How an experiment's factors are laid out in its blocks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

from ...numerics.arrays import Integers, coded
from ...roles import Groups
from ...roles.blocks import rows_in_a_plot
from .variables import Variable


@dataclass(frozen=True, eq=False)
class Layout:
    """A plot is the rows of one block that have the same level of some factors. Only plots of several rows count."""

    blocks: str
    by_factor: tuple[Integers, ...]
    """For each factor that may have been given to whole plots, each row's plot."""
    by_all_factors: Integers | None
    """The smallest plots of several factors, whose rows are subsamples."""

    @classmethod
    def of(cls, blocks: Groups, variables: Iterable[Variable]) -> Layout | None:
        """None unless every block has each level of some variable equally often."""
        levels = (coded(each.values)[1] for each in variables if each.column != blocks.column and not each.part)
        factors = [each for each in levels if rows_in_a_plot(blocks.codes, each)]
        if not factors:
            return None

        def plots_of(factor: Integers) -> Integers | None:
            return _crossed(blocks.codes, factor) if rows_in_a_plot(blocks.codes, factor) > 1 else None

        smallest = plots_of(reduce(_crossed, factors)) if len(factors) > 1 else None
        return cls(blocks.column, tuple(each for each in map(plots_of, factors) if each is not None), smallest)


def _crossed(first: Integers, second: Integers) -> Integers:
    return coded(first * (second.max() + 1) + second)[1]
