"""From values to places on the sheet, with round ticks whose labels never touch."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .text_layout import line_height, text_width
from .theme import SMALL_SIZE

LARGE_UNITS = {
    "en": ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")),
    "ja": ((1e12, "兆"), (1e8, "億"), (1e4, "万")),
}
PLAIN_RANGE = (1e-3, 1e15)
LARGE = 2e4
MAX_TICKS = 7


class Tick(NamedTuple):
    place: float
    label: str
    label_place: float
    """The middle of the label, which moves inwards if it would pass the end of the axis."""


@dataclass(frozen=True)
class Scale:
    limits: tuple[float, float]
    start: float
    """Where the lower limit is on the sheet."""
    end: float

    def __call__(self, values: ArrayLike) -> NDArray[Any]:
        low, high = self.limits
        shares = (np.asarray(values, dtype=float) - low) / (high - low)
        return np.asarray(self.start + shares * (self.end - self.start))

    def ticks(
        self,
        language: str,
        *,
        upright: bool = False,
        size: float = SMALL_SIZE,
        overhang: float = 0,
        whole: bool = False,
        percent: bool = False,
    ) -> list[Tick]:
        """As many as fit with ease.

        Labels may pass the ends by `overhang`. `whole` keeps to whole numbers, and `percent` writes 0.5 as 50%.
        """
        low, high = self.limits
        largest = max(-low, high)
        power = math.floor(math.log10((high - low) / MAX_TICKS))
        power = max(power, 0) if whole else power
        ticks: list[Tick] = []
        for exponent, multiple in itertools.product(range(power, power + 3), (1, 2, 5)):
            step = multiple * 10.0**exponent
            values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
            if len(values) > 3 * MAX_TICKS:
                continue
            if len(values) < 2 and ticks:
                # Two ticks of the finer step say more than a single one.
                return _widest_pair(ticks, upright, size)
            if percent:
                labels = [_label(100 * value, exponent + 2, 100 * largest, language) + "%" for value in values]
            else:
                labels = [_label(value, exponent, largest, language) for value in values]
            ticks = self._placed(list(zip(values, labels, strict=True)), upright, size, overhang)
            if len(ticks) <= MAX_TICKS and _apart(ticks, upright, size):
                break
        return ticks

    def chosen_ticks(
        self,
        labelled: Sequence[tuple[float, str]],
        *,
        upright: bool = False,
        size: float = SMALL_SIZE,
        overhang: float = 0,
    ) -> list[Tick]:
        """Ticks for these values and labels: all of them, or every second, third and so on until they fit."""
        inside = sorted(pair for pair in labelled if self.limits[0] <= pair[0] <= self.limits[1])
        ticks = self._placed(inside, upright, size, overhang)
        thinned = (ticks[::stride] for stride in itertools.count(1))
        return next(kept for kept in thinned if _apart(kept, upright, size))

    def _placed(self, labelled: Sequence[tuple[float, str]], upright: bool, size: float, overhang: float) -> list[Tick]:
        first, last = sorted((self.start, self.end))
        ticks = []
        for place, (_, label) in zip(self([value for value, _ in labelled]).tolist(), labelled, strict=True):
            inset = _extent(label, upright, size) / 2 - overhang
            ticks.append(Tick(place, label, min(max(place, first + inset), last - inset)))
        return ticks


def _widest_pair(ticks: list[Tick], upright: bool, size: float) -> list[Tick]:
    pairs = [list(pair) for pair in itertools.combinations(ticks, 2) if _apart(list(pair), upright, size)]
    return max(pairs, key=lambda pair: abs(pair[0].place - pair[1].place), default=ticks[:1])


def _extent(label: str, upright: bool, size: float) -> float:
    return line_height(size) if upright else text_width(label, size)


def _apart(ticks: list[Tick], upright: bool, size: float) -> bool:
    return all(
        abs(one.label_place - other.label_place)
        >= (_extent(one.label, upright, size) + _extent(other.label, upright, size)) / 2 + 0.7 * size
        for one, other in itertools.pairwise(ticks)
    )


def _label(value: float, exponent: int, largest: float, language: str) -> str:
    """`exponent` is the power of ten of the last digit in which the ticks of the axis differ."""
    if not value:
        return "0"
    unit, suffix = 1.0, ""
    if not PLAIN_RANGE[0] <= largest < PLAIN_RANGE[1]:
        power = math.floor(math.log10(abs(value)) + 1e-9)
        unit, suffix = 10.0**power, f"e{power}"
    elif largest >= LARGE:
        fitting = (pair for pair in LARGE_UNITS[language] if pair[0] <= min(abs(value), 10.0 ** (exponent + 2)))
        unit, suffix = next(fitting, (unit, suffix))
    # An axis of four digits takes no commas, so that years look like years.
    comma = "," if largest / unit >= 1e4 else ""
    digits = f"{value / unit:{comma}.{max(0, round(math.log10(unit)) - exponent)}f}"
    return (re.sub(r"\.0+$", "", digits) + suffix if suffix else digits).replace("-", "−")
