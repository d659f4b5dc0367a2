"""Cumulative link models: a row lies between two cuts of a scale, and the linear predictor shifts it along.

McCullagh (1980), Journal of the Royal Statistical Society B 42.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from propcache import cached_property

from ...numerics.arrays import Floats, weighted
from ..matrix.training_rows import Batch
from ..responses import Response
from ..responses.scale import Scale, Staged
from ..solvers.newton import Point
from .family import Family
from .shrinkable import Shrinkable

# The weight of an imagined row between each two cuts, which keeps them in order where a fold lacks a step.
BARRIER = 1e-4
TINY = 1e-200


class Ends(NamedTuple):
    """For each row, the chance of its stretch of the scale, and derivatives at its lower and its upper end."""

    chance: Floats
    slopes: Floats
    """Of the logarithm of the chance."""
    bends: Floats
    """The second derivatives of the chance, as a share of it."""


@dataclass(frozen=True, eq=False)
class Cumulative(Shrinkable):
    """Its outcome is the chance of lying before the scale's anchor. The cuts are counted from there."""

    scale: Scale
    levels: Floats = field(repr=False)
    """The cut at each of the scale's knots. Between them, cuts are interpolated."""
    has_dispersion = False
    peak: ClassVar[float]
    """The largest density of the link's distribution."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    __hash__ = object.__hash__

    @classmethod
    def for_response(cls, response: Response) -> Family:
        assert isinstance(response, Staged)
        return cls(response.scale, response.scale.knots - response.scale.anchor)

    @staticmethod
    @abstractmethod
    def distribution(z: Floats) -> tuple[Floats, Floats, Floats]:
        """The chance of lying between the two rows of `z`, and the density at each with its derivative."""

    @property
    def cuts(self) -> Floats:
        return self.levels[self._is_free]

    def with_cuts(self, cuts: Floats) -> Cumulative:
        levels = np.zeros(len(self.levels))
        levels[self._is_free] = cuts
        return replace(self, levels=levels)

    @cached_property
    def _is_free(self) -> NDArray[np.bool_]:
        return np.asarray(self.scale.knots != self.scale.anchor)

    def ends(self, y: NDArray[Any], linear: Floats) -> Ends:
        """The terms of each row's likelihood."""
        chance, density, change = self.distribution(self._cuts_around(y) + linear)
        chance = np.maximum(chance, TINY)
        scales = np.array([[-1.0], [1.0]]) / chance
        return Ends(chance, scales * density, scales * change)

    def _at_ends(self, y: NDArray[Any], function: Callable[[Floats], Floats]) -> Floats:
        """A function of the places where each row's stretch begins and ends. Most scales have few stretches."""
        places = self.scale.places
        return function(places).take(y, axis=-1) if places.shape[1] < len(y) else function(places.take(y, axis=-1))

    def _cuts_around(self, y: NDArray[Any]) -> Floats:
        knots = self.scale.knots
        return self._at_ends(y, lambda at: np.where(np.isfinite(at), np.interp(at, knots, self.levels), at))

    def _shares_of_cuts(self, y: NDArray[Any]) -> Floats:
        """How much of each free cut goes into each row's two ends: ends by cuts by rows."""
        cuts = np.arange(len(self.levels), dtype=np.float64)

        def shares(places: Floats) -> Floats:
            between = np.interp(places, self.scale.knots, cuts)
            return np.asarray(np.maximum(1 - np.abs(between[:, None] - cuts[self._is_free, None]), 0))

        return self._at_ends(y, shares)

    def cut_scores(self, y: NDArray[Any], linear: Floats) -> Floats:
        return np.asarray(np.einsum("ecn,en->cn", self._shares_of_cuts(y), self.ends(y, linear).slopes))

    def drift(self, y: NDArray[Any], linear: Floats) -> tuple[Floats, Floats]:
        """Each row's score for stretching the scale, and the information that shares with its shift and the cuts."""
        (_, slopes, bends), places = self.ends(y, linear), np.nan_to_num(self.scale.places[:, y], posinf=0, neginf=0)
        moves = np.concatenate([np.ones((2, 1, len(y))), self._shares_of_cuts(y)], axis=1)
        score = (slopes * places).sum(axis=0)
        return score, np.einsum("ecn,en->cn", moves, slopes * score - bends * places)

    def derivatives(self, batch: Batch, parameters: Floats, with_information: bool) -> Point:
        (block, y, weights), size = batch, parameters.size - len(self.cuts)
        family, count = self.with_cuts(parameters[0, size:]), parameters.size
        if ((gaps := np.diff(family.levels)) <= 0).any():
            return Point(np.inf, np.zeros(count), np.eye(count))
        (chance, slopes, bends), shares = family.ends(y, block.matvec(parameters[:, :size])), self._shares_of_cuts(y)
        residuals, cut_scores = slopes.sum(axis=0), np.einsum("ecn,en->cn", shares, slopes)
        bent = shares * weighted(bends, weights)[:, None]
        spreading = np.diff(np.eye(len(gaps) + 1)[:, self._is_free], axis=0)
        pushes = np.exp(-gaps) / -np.expm1(-gaps)
        own = block.gram(np.sqrt(weighted(np.maximum(residuals**2 - bends.sum(axis=0), 0), weights)))
        mixed = block.rmatvec(cut_scores * weighted(residuals, weights) - bent[0] - bent[1])
        of_cuts = (
            weighted(cut_scores, weights) @ cut_scores.T + BARRIER * (spreading.T * pushes * (1 + pushes)) @ spreading
        )
        of_cuts -= sum(end @ share.T for end, share in zip(bent, shares, strict=True))
        cut_score = weighted(cut_scores, weights).sum(axis=1) + BARRIER * pushes @ spreading
        return Point(
            -2 * float(weighted(np.log(chance), weights).sum() + BARRIER * np.log(-np.expm1(-gaps)).sum()),
            np.append(block.rmatvec(weighted(residuals, weights)), cut_score),
            np.block([[own, mixed.T], [mixed, of_cuts]]),
        )

    def null_predictor(self, y: NDArray[Any]) -> float:
        return self.scale.anchor

    def null_deviances(self, y: NDArray[Any]) -> Floats:
        plain = replace(self, levels=self.scale.knots - self.scale.anchor)
        chances = plain.ends(y, np.full((1, len(y)), self.scale.anchor)).chance
        return np.asarray(-2 * np.log(chances) - self._least_deviances(y))

    def means(self, linear: Floats) -> Floats:
        chances = self.link.inverse(linear)
        return np.vstack([1 - chances, chances])

    def residuals(self, y: NDArray[Any], linear: Floats) -> Floats:
        return np.asarray(self.ends(y, linear).slopes.sum(axis=0, keepdims=True))

    def variances(self, linear: Floats) -> Floats:
        return np.asarray(self.means(linear).prod(axis=0))[None, None]

    def curvatures(self, y: NDArray[Any], linear: Floats) -> Floats:
        _, slopes, bends = self.ends(y, linear)
        return np.asarray(np.maximum(slopes.sum(axis=0) ** 2 - bends.sum(axis=0), 1e-12))

    def deviances(self, y: NDArray[Any], linear: Floats) -> Floats:
        return np.asarray(-2 * np.log(self.ends(y, linear).chance) - self._least_deviances(y))

    def _least_deviances(self, y: NDArray[Any]) -> Floats:
        """No linear predictor makes a narrow stretch likely. This is exact for the logit, and close for the other."""
        return np.asarray(-2 * np.log(np.maximum(np.tanh(self.peak * np.diff(self._cuts_around(y), axis=0)[0]), TINY)))
