"""The Kaplan-Meier curve, and how well risks put the times of events in order."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from ...numerics.arrays import Floats, Mask, coded, weighted

PAIRED_ROWS = 2000


class KaplanMeier(Struct, frozen=True, eq=False):
    """The share whose event has happened (Kaplan and Meier 1958)."""

    times: Floats
    """The distinct times, in order, with or without an event."""
    at_risk: Floats
    events: Floats

    @classmethod
    def of(cls, times: Floats, happened: Mask, weights: Floats | None = None) -> KaplanMeier:
        distinct, index = coded(times)
        leaving, events = (
            np.bincount(index, weighted(each, weights)) for each in (np.ones(len(times)), 1.0 * happened)
        )
        return cls(distinct, np.cumsum(leaving[::-1], dtype=np.float64)[::-1], events.astype(np.float64))

    @property
    def shares(self) -> Floats:
        """At each of its times."""
        return np.asarray(1 - np.cumprod(1 - self.events / self.at_risk))

    def share_by(self, time: Floats | float) -> Floats:
        return np.asarray(np.append(0, self.shares)[np.searchsorted(self.times, time, side="right")])

    @property
    def median(self) -> float | None:
        """None if under half have had the event when the curve ends."""
        reached = self.shares >= 0.5 - 1e-12
        return float(self.times[reached.argmax()]) if reached.any() else None

    def pseudo_values(self, times: Floats, happened: Mask, horizon: float) -> Floats:
        """What each of its rows adds to the share by the horizon, with that share as their mean.

        Andersen, Klein and Rosthøj (2003), Biometrika 90, by the infinitesimal jackknife.
        """
        index = np.searchsorted(self.times, times)
        pulls = (self.times <= horizon) * self.at_risk[0] / np.maximum(self.at_risk - self.events, 1e-9)
        surprise = happened * pulls[index] - np.cumsum(pulls * self.events / self.at_risk)[index]
        share = self.share_by(horizon)
        return np.asarray(share + (1 - share) * surprise)


def ordered_pairs(times: Floats, happened: Mask, risks: Floats, weights: Floats) -> Floats:
    """The pairs in which the row with the earlier event has the higher risk, and all pairs whose order is known.

    Harrell et al. (1982), JAMA 247. Equal risks count a half, and a long table is thinned.
    """
    some = slice(None, None, len(times) // PAIRED_ROWS + 1)
    happened, weights = happened[some], weights[some]
    # Ranks are quick to compare. At the same time, an event comes before the end of watching.
    places, ranks = (coded(each)[1].astype(np.int16) for each in (times[some], risks[some].round(12)))
    places = 2 * places + ~happened
    is_known = places[happened, None] < places
    halves = is_known * (1 + np.sign(ranks[happened, None] - ranks))
    right, known = (np.einsum("ij,j->i", pairs, weights) @ weights[happened] for pairs in (halves, is_known))
    return np.array([right / 2, known])


def partial_loss(times: Floats, happened: Mask, risks: Floats, weights: Floats) -> float:
    """Minus Cox's partial log-likelihood of these relative hazards, with Breslow's rule for ties."""
    index = coded(times)[1]
    at_risk = np.cumsum(np.bincount(index, weights * risks)[::-1])[::-1]
    return float((weights * happened) @ np.log(at_risk[index] / risks))
