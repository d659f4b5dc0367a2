"""Counts that are large where the population is, and say something else only once they are taken for each resident."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from kaiki import Data

from ..numerics.arrays import Floats
from .headings import words
from .lexicon import any_of

POPULATION, DIVIDED = any_of("sizes", "populations"), any_of("sizes", "divided")
MIN_ROWS = 8
# On the scale of logarithms, dividing by the population must leave no more than this share of a column's variance.
MOST_LEFT = 0.6
BASES = (1, 100, 1000, 100_000, 1_000_000)
# A population may be given in thousands.
RESIDENTS_IN_UNIT = {"千人": 1e3, "万人": 1e4, "百万人": 1e6, "thousands": 1e3, "millions": 1e6}


@dataclass(frozen=True)
class PerResident:
    population: str
    bases: Mapping[str, int]
    """For each column that is divided, the number of residents that it is told for."""
    residents_in_unit: float = 1

    def divide(self, data: Data) -> Data:
        """The table, or new rows, with those columns for each resident. A row with no population has gaps."""
        frame = data.frame.copy(deep=False)
        residents = frame[self.population].where(frame[self.population] > 0) * self.residents_in_unit
        for name in self.bases.keys() & data.columns.keys():
            frame[name] = frame[name] / residents * self.bases[name]
        return replace(data, frame=frame)


def find_population(data: Data) -> str | None:
    names = (name for name in data.names("number") if POPULATION.fullmatch(words(name)))
    return None if data.people else next(names, None)


def find_per_resident(data: Data, population: str | None, names: Iterable[str]) -> PerResident | None:
    """Those of these columns that share the size of the population, if any do."""
    if population is None:
        return None
    unit = RESIDENTS_IN_UNIT.get(data.columns[population].unit or "", 1)
    residents, bases = data.frame[population].to_numpy() * unit, {}
    for name in names:
        column = data.columns[name]
        is_divided = DIVIDED.search(f"{words(name)} {column.unit}") or {*(column.unit or "")} & {"%", "％", "/"}
        if name == population or column.type != "number" or column.private or is_divided:
            continue
        if rate := _typical_rate(data.frame[name].to_numpy(), residents):
            bases[name] = next((base for base in BASES if base * rate >= 1), BASES[-1])
    return PerResident(population, bases, unit) if bases else None


def _typical_rate(values: Floats, residents: Floats) -> float | None:
    """The median for each resident, if the values grow about in proportion to the residents."""
    known = (values > 0) & (residents > 0)
    if known.sum() < max(MIN_ROWS, np.count_nonzero(values >= 0) / 2) or (values < 0).any():
        return None
    rates = values[known] / residents[known]
    return float(np.median(rates)) if np.log(rates).var() < MOST_LEFT * np.log(values[known]).var() else None
