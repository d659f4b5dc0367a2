"""Responses whose values are stretches of one scale: the steps of an answer, or the times between events."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ...numerics.arrays import Floats
from .response import Response


@dataclass(frozen=True, eq=False)
class Scale:
    """A place on it is the link of the share of all rows that lie before that place."""

    places: Floats
    """For each value of the response, where its stretch begins and ends. An open end is infinite."""
    knots: Floats
    """The places whose cuts a model learns. They include the first and the last."""
    anchor: float
    """The knot before which the outcome has happened."""

    def ending_at_anchor(self) -> Scale:
        """With all that lies beyond the anchor as one stretch."""
        lower, upper = self.places
        places = np.array([np.minimum(lower, self.anchor), np.where(upper > self.anchor, np.inf, upper)])
        return Scale(places, self.knots[self.knots <= self.anchor], self.anchor)


@dataclass(frozen=True, eq=False)
class Staged(Response):
    """Holds indexes into its scale's places. Any of its rows keep the scale of the whole table."""

    scale: Scale = field(kw_only=True)
    is_share = True

    @property
    def possible_range(self) -> tuple[float, float]:
        return 0.0, 1.0

    def narrowed(self) -> Self:
        """With no more of the scale than its outcome needs, so that the links need not hold along the rest."""
        return replace(self, scale=self.scale.ending_at_anchor())
