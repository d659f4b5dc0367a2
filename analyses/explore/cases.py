"""The cases of a table. A row is one case, or counts several, and several rows can be one person's."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from propcache import cached_property

from kaiki import SMALLEST_GROUP, Data, InputError, count_people

from ..numerics.arrays import Floats, Integers, Mask
from ..numerics.ranks import Ranked
from ..roles import find_weights, headings
from ..roles.counts import without_counts
from ..roles.sampling import find_sampling_weights
from ..roles.sizes import PerResident, find_per_resident, find_population
from . import message

NO_QUANTITY = (headings.YEAR, headings.MONTH, headings.QUARTER, headings.DAY, headings.HOUR, headings.LABEL)
# The digits of a survey's weights that count.
WEIGHT_DIGITS = 9


@dataclass(frozen=True, eq=False)
class Cases:
    data: Data
    """As far as it may be shown, and without a column of counts."""
    weights: Integers | None = None
    """How many cases each row counts, in a table of counts."""
    per_resident: PerResident | None = None
    """The columns that have been divided by the population."""
    survey: str | None = None
    """The column that the sampling weights come from."""
    sampling_weights: Floats | None = None

    @classmethod
    def of(cls, data: Data, option: str | bool | None, rows: Mask | None = None, keep: Sequence[str] = ()) -> Cases:
        """`option` may name a column of counts. It goes, with the shares worked out from it but those to `keep`."""
        if not isinstance(option, str):
            return cls(data.protected() if rows is None else _take(data.protected(), rows))
        name = str(find_weights(data, "", option))
        weights = data.frame[name].fillna(0).to_numpy(dtype=np.int64)
        counted = weights > 0 if rows is None else rows & (weights > 0)
        counted[list(data.proven_totals)] = False
        return cls(_take(without_counts(data.protected(name), name, keep), counted), weights[counted])

    def weighted_by(self, option: str | bool, target: str = "", keep: Sequence[str] = ()) -> Cases:
        """As a survey, without its column of weights. `option` names that, or says whether to look for one."""
        data = self.data
        free = [name for name in data.names("number") if name not in (target, *keep)]
        name = data.column(option).name if isinstance(option, str) else None
        if not (name := find_sampling_weights(data, target, free) if option is True else name):
            return self
        if name not in free or not data.frame[name].max() > 0 or data.frame[name].min() < 0:
            raise InputError(message("not_sampling_weights", column=name))
        weights, columns = self.numbers(name), {other: each for other, each in data.columns.items() if other != name}
        rows, data = weights > 0, replace(data, frame=data.frame[list(columns)], columns=columns)
        counts = None if self.weights is None else self.weights[rows]
        return replace(self, data=_take(data, rows), weights=counts, survey=name, sampling_weights=weights[rows])

    def per(self, option: str | bool) -> Cases:
        """With the counts taken for each resident. `option` names the population, or says whether to look for one."""
        data = self.data
        population = data.column(option).name if isinstance(option, str) else find_population(data) if option else None
        if population and population not in data.names("number"):
            raise InputError(message("not_drawable", column=population))
        found = find_per_resident(data, population, data.columns)
        return replace(self, data=found.divide(data), per_resident=found) if found else self

    @cached_property
    def population(self) -> Cases:
        """What means, shares and distributions describe: these cases, or those that a survey's answers stand for.

        The second is a table of counts in proportion to the weights. It says nothing of how many people answered.
        """
        if self.sampling_weights is None:
            return self
        weights = self.sampling_weights * (1 if self.weights is None else self.weights)
        scale = 10.0 ** (WEIGHT_DIGITS - math.ceil(math.log10(weights.mean())))
        return Cases(replace(self.data, persons=None), np.maximum(np.round(weights * scale), 1).astype(np.int64))

    def as_cases(self, counts: Integers) -> Integers:
        """Counts in the `population`, scaled to the number of cases. None is rounded to nothing."""
        if self.sampling_weights is None:
            return counts
        return np.maximum(np.round(counts * (self.total / self.population.total)), counts > 0).astype(np.int64)

    def drawn_counts(self, cells: Integers, size: int, rows: slice = slice(None)) -> Integers:
        """The `population` in so many cells, given the cell of each of these `rows`.

        People need all the rows at once, and their cells of one to four all look the same.
        """
        weights = self.population.weights
        counts = count_people(cells, size, None, None if weights is None else weights[rows])
        if not self.data.people:
            return counts
        is_few = self.count_people(cells, size) < SMALLEST_GROUP
        return np.where(is_few, np.sign(counts), counts)

    @cached_property
    def persons(self) -> Integers | None:
        return self.data.persons.to_numpy() if self.data.people and self.data.persons is not None else None

    @cached_property
    def total(self) -> int:
        return len(self.data.frame) if self.weights is None else int(self.weights.sum())

    @property
    def smallest_group(self) -> int:
        """The fewest people, or other cases, that a published figure may describe."""
        return SMALLEST_GROUP if self.data.people else 1

    def is_about_few(self, name: str) -> bool:
        """Whether the column is withheld because all that it says is about under five people."""
        return self.data.columns[name].private == "few_people"

    def is_quantity(self, name: str) -> bool:
        """Whether a column of numbers measures something, and is no code, label or part of a date."""
        heading = headings.words(name)
        is_label = headings.CODE.search(heading) or any(kind.fullmatch(heading) for kind in NO_QUANTITY)
        return not (is_label or self.data.columns[name].code_for)

    def shown(self, asked: str | None) -> str | None:
        """The exact name of a column that an option names, unless it is about few people."""
        name = None if asked is None else self.data.column(asked).name
        return None if name is None or self.is_about_few(name) else name

    def numbers(self, name: str) -> Floats:
        values: Floats = self.data.frame[name].to_numpy(dtype=np.float64)
        return values

    def ranked(self, values: Floats, rows: Mask | slice = slice(None)) -> Ranked:
        return Ranked.of(values[rows], *(None if each is None else each[rows] for each in (self.weights, self.persons)))

    def ranked_column(self, name: str) -> Ranked:
        """Sorted once for all the analyses of a table."""
        if (key := ("ranked", name)) not in self.data.memory:
            self.data.memory[key] = self.ranked(self.numbers(name))
        ranked: Ranked = self.data.memory[key]
        return ranked

    def count(self, codes: Integers | Mask, levels: int) -> Integers:
        """The cases in each of so many levels."""
        return count_people(codes, levels, None, self.weights)

    def count_people(self, codes: Integers | Mask, levels: int) -> Integers:
        """The same, with a person's many rows counted once."""
        return count_people(codes, levels, self.persons, self.weights)


def _take(data: Data, rows: Mask) -> Data:
    if rows.all():
        return data
    persons = None if data.persons is None else data.persons[rows].reset_index(drop=True)
    frame = data.frame[rows].reset_index(drop=True)
    return replace(data, frame=frame, persons=persons, total_rows=(), proven_totals=(), likely_totals=())
