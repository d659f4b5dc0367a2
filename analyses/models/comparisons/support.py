"""Keeps a comparison among rows that could occur.

A variable takes its set along when it moves. Where the model lets its link depend on another variable, it is compared
only over the rows whose value of that one occurs beside it (Crump, Hotz, Imbens and Mitnik 2009, Biometrika 96).
"""

from math import comb

import numpy as np
from propcache import cached_property

from ...numerics.arrays import Floats, Mask
from ..fits.averages import Averager, Changes
from ..frame.variables import RARE_BELOW, Variable
from ..gaps.patterns import follow_ups, missing_rows

# With this share of the rows plausible, the few others change too little to be worth leaving out.
NEARLY_ALL = 0.9
TAIL_SHARE = 0.01
# Two levels whose values of a number have nothing in common are far apart, if their rows can mix in this many ways.
ENOUGH_ORDERS = 3000
NEGLIGIBLE, MIN_OWN_SHARE = 1e-10, 1e-4
# In its own standard deviations, how far a twin must move for one of the leader's.
MIN_FOLLOWED = 0.1


class Support:
    """Knows what moves with each variable of a model, and where its values occur."""

    def __init__(self, averager: Averager, *, is_textbook: bool) -> None:
        """A textbook model holds everything else fixed, whatever occurs."""
        self.variables, self.rows, used = averager.frame.variables, averager.frame.rows, averager.matrix.main_spans
        gates = {} if is_textbook else follow_ups(averager.fit.frame)
        self._gates = {name: gate for name, gate in gates.items() if name in used}
        # A follow-up question goes with its gate, and still has a link of its own among those who were asked.
        asked = {name for name in self._gates if self.variables[name].levels}
        sets = [
            tuple(name for name in members if name in used and name not in asked) for members in averager.frame.sets
        ]
        self._sets = {name: members for members in sets for name in members}
        self._means = {each.column: each.name for each in self.variables.values() if each.part == "between"}
        self._pairs = [term.variables for term in averager.matrix.terms if len(term.variables) == 2]
        numbers = [self.variables[name] for name in used if not is_textbook]
        self._numbers = [each for each in numbers if each.can_bend and not (each.is_trend or each.part or each.private)]
        self._averager, self._own_parts = averager, dict[str, Floats]()
        self._ranges: dict[str, tuple[Floats, Floats]] = {}

    def members(self, name: str) -> tuple[str, ...]:
        """The variable's set, with its leader first. The groups' means of a set lead the numbers themselves."""
        if self.variables[name].part == "between":
            numbers = self.members(self.variables[name].column)
            return (*(self._means[each] for each in numbers if each in self._means), *numbers)
        return self._sets.get(name, (name,))

    def taken_along(self, name: str) -> tuple[str, ...]:
        """Its set, and the follow-ups that only some of its answers have."""
        return (*self.members(name), *(each for each, gate in self._gates.items() if gate == name))

    def move(self, changes: Changes) -> Changes:
        """Add the changes that go with these. A number's twins follow it as they do where the rest is alike.

        The categories that are nested with a level take their values from the rows that have it.
        """
        moved = {}
        for name, values in changes.items():
            variable = self.variables[name]
            for twin in (self.variables[each] for each in self.taken_along(name) if each != name):
                is_nested = (twin.levels and variable.levels) or self._gates.get(twin.name) == name
                if is_nested and len(donors := twin.values[variable.values == values]):
                    moved[twin.name] = np.resize(donors, self.rows)
                elif not variable.levels and not twin.levels and not variable.is_constant:
                    moved[twin.name] = twin.values + self._slope(twin, name) * (values - variable.values)
        return {**moved, **changes}

    def followers(self, name: str) -> list[Variable]:
        """The twins that move with it. A route's distance stays, whatever the flight's time, if the route is held."""
        leader, twins = self.variables[name], (self.variables[each] for each in self.members(name) if each != name)
        if leader.levels or leader.is_constant:
            return list(twins)
        least = MIN_FOLLOWED / leader.deviation
        return [each for each in twins if each.levels or abs(self._slope(each, name)) >= least * each.deviation]

    def _slope(self, twin: Variable, leader: str) -> float:
        own = self._own_part(leader)
        return float(own @ (twin.values - twin.mean) / (own @ own))

    def _own_part(self, name: str) -> Floats:
        """What the columns outside its set leave of a number, or all of its variation if they leave none."""
        if name not in self._own_parts:
            variable, members, matrix = self.variables[name], self.members(name), self._averager.matrix
            is_held = np.zeros(matrix.size, dtype=bool)
            for other, span in matrix.main_spans.items():
                is_held[span] = other not in members
            held, centred = self._centred[is_held], variable.values - variable.mean
            products = self._products[np.ix_(is_held, is_held)] + NEGLIGIBLE * self.rows * np.eye(len(held))
            own = centred - np.linalg.solve(products, held @ centred) @ held
            self._own_parts[name] = own if own @ own > MIN_OWN_SHARE * (centred @ centred) else centred
        return self._own_parts[name]

    @cached_property
    def _centred(self) -> Floats:
        return np.asarray(self._averager.block - self._averager.block.mean(axis=1, keepdims=True))

    @cached_property
    def _products(self) -> Floats:
        return self._centred @ self._centred.T

    def partners(self, name: str) -> list[Variable]:
        """The variables outside its set on which the model lets its link depend."""
        members = self.members(name)
        paired = {other for pair in self._pairs if not set(pair).isdisjoint(members) for other in pair}
        return [self.variables[other] for other in sorted(paired - set(members))]

    def plausible(self, name: str, *kinds: Mask, held: tuple[str, ...] = ()) -> Mask | None:
        """The rows whose partners, but for the `held` ones, are as in each kind of row. None stands for all."""
        # A follow-up is compared among those who were asked it.
        rows = ~self._missing[name] if name in self._gates else np.ones(self.rows, dtype=bool)
        for partner in self.partners(name):
            for kind in kinds if partner.name not in held else ():
                rows &= occurs_among(partner, kind, partner.values)
        return None if np.count_nonzero(rows) / len(rows) >= NEARLY_ALL else rows

    @cached_property
    def _missing(self) -> dict[str, Mask]:
        return missing_rows(self._averager.frame)

    def entangled_with(self, variable: Variable, first: float, second: float) -> Variable | None:
        """The variable in which rows with one value have nothing in common with rows with the other, if any."""
        kinds = [variable.values == value for value in (first, second)]
        sizes = [int(np.count_nonzero(kind)) for kind in kinds]
        if min(sizes) < RARE_BELOW or comb(sum(sizes), min([*sizes, 10])) < ENOUGH_ORDERS:
            return None
        for partner in self.partners(variable.name):
            shared = [occurs_among(partner, kind, partner.values[other]) for kind, other in (kinds, kinds[::-1])]
            if not partner.is_trend and max(each.sum() for each in shared) < RARE_BELOW:
                return partner
        # The hours of a day are compared with each other, though the weather differs between them.
        if not self._numbers or variable.is_season:
            return None
        (low, high), (other_low, other_high) = (self._range(variable, value) for value in (first, second))
        apart = (self._numbers[index] for index in np.flatnonzero((high < other_low) | (other_high < low)))
        return next((each for each in apart if each.name not in self.members(variable.name)), None)

    @cached_property
    def _table(self) -> Floats:
        return np.column_stack([each.values for each in self._numbers])

    def _range(self, variable: Variable, value: float) -> tuple[Floats, Floats]:
        if (key := f"{variable.name}={value}") not in self._ranges:
            rows = self._table[variable.values == value]
            self._ranges[key] = rows.min(axis=0), rows.max(axis=0)
        return self._ranges[key]


def occurs_among(variable: Variable, kind: Mask, values: Floats) -> Mask:
    """Which of these values of the variable occur, or lie within those that occur, in one kind of row."""
    seen = variable.values[kind]
    if not len(seen):
        return np.zeros(len(values), dtype=bool)
    if variable.levels:
        return np.asarray((np.bincount(seen, minlength=len(variable.levels)) > 0)[values.astype(np.intp)])
    tail = int(TAIL_SHARE * len(seen))
    low, high = np.partition(seen, [tail, len(seen) - 1 - tail])[[tail, len(seen) - 1 - tail]]
    return np.asarray((values >= low) & (values <= high))
