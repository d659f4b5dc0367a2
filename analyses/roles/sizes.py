"""Counts that are large where the population is, and say something else only once they are taken for each resident."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct

from kaiki import Data, InputError, TerminalMessages

from ..numerics.arrays import Floats
from .headings import words
from .lexicon import any_of

message = TerminalMessages(__file__)

POPULATION, DIVIDED = any_of("sizes", "populations"), any_of("sizes", "divided")
MIN_ROWS = 8
# The deviation of the logarithms. With less, the rows are of one size, as the years of one country are.
MIN_SPREAD = 0.25
# On the scale of logarithms, dividing by the population must leave no more than this share of a column's variance.
MOST_LEFT = 0.6
BASES = (1, 100, 1000, 100_000, 1_000_000)
# A population may be given in thousands.
RESIDENTS_IN_UNIT = {"千人": 1e3, "万人": 1e4, "百万人": 1e6, "thousands": 1e3, "millions": 1e6}
SINGLE_RESIDENTS = (None, "人", "名", "people", "persons")


class PerResident(Struct, frozen=True):
    population: str
    bases: Mapping[str, int]
    """For each column that is divided, the number of residents that it is told for."""
    residents_in_unit: float = 1

    def divide(self, data: Data) -> Data:
        """The table, or new rows, with those columns for each resident. A row with no population has gaps."""
        if self.population not in data.columns:
            raise InputError(message("population_absent", column=self.population))
        frame = data.frame.copy(deep=False)
        residents = frame[self.population].where(frame[self.population] > 0) * self.residents_in_unit
        for name in self.bases.keys() & data.columns.keys():
            frame[name] = frame[name] / residents * self.bases[name]
        return replace(data, frame=frame)


def residents_in_unit(data: Data, name: str) -> float | None:
    """How many residents a 1 in this column is. None if it is no population, or one on an unknown scale."""
    unit = data.columns[name].unit
    if not POPULATION.fullmatch(words(name)):
        return None
    return 1 if unit in SINGLE_RESIDENTS and not (data.frame[name] % 1).any() else RESIDENTS_IN_UNIT.get(unit or "")


def find_population(data: Data) -> str | None:
    names = (name for name in data.names("number") if residents_in_unit(data, name))
    return None if data.people else next(names, None)


def shared_size(data: Data, target: str, names: Sequence[str]) -> str | None:
    """The population among these columns, if the target grows with it and the rows are evidently places."""
    population = None if POPULATION.fullmatch(words(target)) else find_population(data)
    found = find_per_resident(data, population, data.columns) if population in names else None
    return population if found and target in found.bases and (data.name_column or len(found.bases) > 2) else None


def predictors_per_resident(data: Data, target: str, exposure: str | None, names: Sequence[str]) -> PerResident | None:
    """Those of the columns to divide: beside a target that is per resident, or that of named places has no size."""
    population = find_population(data)
    is_sizeless = not exposure and data.name_column and not find_per_resident(data, population, [target])
    applies = population != target and (exposure == population or is_sizeless)
    return find_per_resident(data, population, names) if applies else None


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
    if np.log(residents[known]).std() < MIN_SPREAD:
        return None
    rates = values[known] / residents[known]
    return float(np.median(rates)) if np.log(rates).var() < MOST_LEFT * np.log(values[known]).var() else None
