"""The inputs of the what-if panel: where each starts, how far it goes, and which others it follows."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from msgspec import Struct
from numpy.typing import NDArray
from propcache import cached_property

from ...models.comparisons.steps import quantiles
from ...models.frame.variables import Variable
from ...numerics.arrays import Floats
from ...plotting.explainers import compact
from ...plotting.ranges import shown_range
from ...roles.timeline import EPOCH
from ..voice import Voice

STOPS, FOLLOWING_DIGITS = 60, 4


@dataclass(frozen=True, eq=False)
class Input:
    variable: Variable
    typical: float
    low: float
    high: float
    """These are in the table's units, in days since the first date, or the indexes of levels."""

    @classmethod
    def of(cls, variable: Variable, sampled: Variable, people: bool) -> Input:
        if variable.levels:
            return cls(variable, int(variable.counts.argmax()), 0, len(variable.levels) - 1)
        if variable.is_two_valued and not variable.logged:
            low, high = variable.bounds
            return cls(variable, high if variable.mean > (low + high) / 2 else low, low, high)
        sampled = variable if sampled.is_constant else sampled
        middle = variable.bounds[1] if variable.is_trend else variable.in_units(quantiles(sampled, [0.5]))[0]
        low, high = variable.in_units(np.array(variable.bounds))
        if people and not variable.is_trend:
            low, high = shown_range(variable.in_units(sampled.observed), people, sampled.observed_persons)
        return cls(variable, *(float(f"{value:.12g}") for value in (middle, low, high)))

    @property
    def day_zero(self) -> float:
        """What the script adds to a date's values, as it counts days from 1970."""
        origin = self.variable.origin
        return 0.0 if origin is None else (origin.tz_localize(None) - EPOCH) / pd.Timedelta(days=1)

    @property
    def start(self) -> float:
        """The typical value as the panel shows it, where a date has no time of day."""
        return math.floor(self.typical + self.day_zero) - self.day_zero if self.variable.origin else self.typical

    @property
    def is_choice(self) -> bool:
        """Whether the reader picks it from a list."""
        return bool(self.variable.levels) or (self.variable.is_switch and self.variable.is_whole)

    def as_values(self, places: Floats) -> Floats:
        return np.log(places) if self.variable.logged else places

    @cached_property
    def stops(self) -> list[float]:
        """Round values across the data's range, with the typical one. Beyond it may lie a 25th hour or 110%."""
        low, high, variable = self.low, self.high, self.variable
        if variable.logged:
            digits = max(2, 3 - math.ceil(math.log10(high / low - 1)))
            stops = [float(f"{value:.{digits}g}") for value in np.geomspace(low, high, STOPS)]
        else:
            power = math.floor(math.log10((high - low) / STOPS))
            step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= (high - low) / STOPS)
            step = max(step, 1) if variable.is_whole or variable.origin else step
            stops = [round(count * step, -power) for count in range(math.floor(low / step), math.ceil(high / step))]
        return sorted({low, high, self.typical, *(stop for stop in stops if low < stop < high)})

    def control(self, voice: Voice, *, folded: bool = False) -> dict[str, Any]:
        """Its field, for the script."""
        variable, field = self.variable, {"label": voice.title(self.variable), "folded": folded}
        if self.is_choice:
            levels = [voice.level(variable, level) for level in variable.levels or ("0", "1")]
            return {**field, "kind": "level", "typical": int(self.typical), "levels": levels}
        numbers: dict[str, Any] = {"typical": self.typical, "low": self.low, "high": self.high, "stops": self.stops}
        if variable.origin is None:
            return numbers | {**field, "kind": "number", "positive": variable.logged}
        days = {key: np.floor(np.add(value, self.day_zero)).astype(int).tolist() for key, value in numbers.items()}
        return days | {**field, "kind": "date", "stops": sorted(set(days["stops"]))}


class Following(Struct, frozen=True, eq=False, dict=True):
    """How an input moves with another of its set: by its regression on a number, or to a level's commonest partner.

    The typical values stay together, so that the panel starts from them.
    """

    twin: Input
    leader: Input
    slope: float = 0.0
    levels: NDArray[Any] | None = None

    @classmethod
    def of(cls, twin: Input, leader: Input, sample: Mapping[str, Variable]) -> Following | None:
        y, x = sample[twin.variable.name], sample[leader.variable.name]
        if x.levels and y.levels:
            together = np.zeros((len(x.levels), len(y.levels)))
            np.add.at(together, (x.values, y.values), 1)
            return cls(twin, leader, levels=together.argmax(axis=1))
        if x.levels or y.levels or x.is_constant or x.origin or y.origin:
            return None
        centred = x.values - x.values.mean()
        return cls(twin, leader, compact(centred @ y.values / (centred @ centred), 4))

    @property
    def has_steps(self) -> bool:
        """Whether the twin's few whole values show as steps in the line."""
        return self.levels is None and self.twin.variable.is_whole and self.twin.high - self.twin.low < STOPS

    @cached_property
    def _decimals(self) -> int:
        if self.twin.variable.is_whole:
            return 0
        size = self.twin.low if self.twin.variable.logged else self.twin.high - self.twin.low
        return max(0, FOLLOWING_DIGITS - 1 - math.floor(math.log10(size)))

    def values(self, leading: NDArray[Any]) -> NDArray[Any]:
        """The twin's values for these of the leader, both as the model has them."""
        if self.levels is not None:
            return np.asarray(self.levels[leading.astype(np.intp)])
        twin = self.twin
        start, origin = (each.as_values(np.array(each.typical)) for each in (twin, self.leader))
        moved = twin.variable.in_units(start + self.slope * (leading - origin))
        return twin.as_values(moved.round(self._decimals).clip(twin.low, twin.high))

    def for_script(self) -> dict[str, Any]:
        if self.levels is not None:
            return {"levels": self.levels.tolist()}
        return {"slope": self.slope, "decimals": self._decimals}
