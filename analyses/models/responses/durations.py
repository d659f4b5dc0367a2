"""A target that is the time until an event, which some rows have not had yet."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from msgspec import Struct
from propcache import cached_property

from ...numerics.arrays import Floats, Integers, Mask, weighted
from ..frame.frame import Frame
from .scale import Scale, Staged
from .survival import KaplanMeier, ordered_pairs, partial_loss

MAX_PIECES, EVENTS_PER_PIECE = 8, 25
# About five standard errors of a guess's concordance, times the root of the events.
PLAIN_ORDER = 1.5


class DurationMetrics(Struct, frozen=True):
    """How well the held-out risks put the events in order."""

    rows: int
    events: int
    concordance: float
    """Of the pairs whose order is known, the share that the model gets right. A guess gets half."""
    partial_loss: float
    baseline_partial_loss: float
    """These are for each event. The baseline gives every row the same risk."""
    beats_baseline: bool
    split: str

    @property
    def loss(self) -> float:
        return self.partial_loss

    @property
    def is_useful(self) -> bool:
        return self.beats_baseline


@dataclass(frozen=True, eq=False)
class Durations(Staged):
    """Holds twice the index of each row's time, plus one for an event. Its outcome is an event by the horizon."""

    is_censored = True
    distinct_times: Floats = field(kw_only=True)
    horizon: float = field(kw_only=True)

    @classmethod
    def of(cls, name: str, times: Floats, happened: Mask, horizon: float, weights: Floats | None) -> Durations:
        """Some event must come by the horizon, and some row must outlast that event."""
        curve = KaplanMeier.of(times, happened, weights)
        with np.errstate(divide="ignore"):
            after = np.log(-np.log1p(-curve.shares))
        places = np.empty((2, 2 * len(after)))
        places[:, 0::2] = after, np.full(len(after), np.inf)
        places[:, 1::2] = np.append(-np.inf, after[:-1]), after
        values = 2 * np.searchsorted(curve.times, times) + happened
        anchor = float(after[np.isfinite(after) & (curve.times <= horizon)][-1])
        of_events = places[1, values[happened]]
        pieces = int(np.clip(curve.events.sum() // EVENTS_PER_PIECE, 1, MAX_PIECES))
        knots = np.quantile(of_events[np.isfinite(of_events)], np.linspace(0, 1, pieces + 1), method="nearest")
        scale = Scale(places, np.union1d(knots, anchor), anchor)
        return cls(name, values, weights=weights, scale=scale, distinct_times=curve.times, horizon=horizon)

    @cached_property
    def times(self) -> Floats:
        return np.asarray(self.distinct_times[self.values // 2])

    @cached_property
    def happened(self) -> Mask:
        return np.asarray(self.values % 2 == 1)

    @property
    def strata(self) -> Integers:
        return self.happened.astype(np.int8)

    @property
    def events(self) -> int:
        return int(weighted(1.0 * self.happened, self.weights).sum())

    @cached_property
    def outcomes(self) -> Floats:
        curve = KaplanMeier.of(self.times, self.happened, self.weights)
        return curve.pseudo_values(self.times, self.happened, self.horizon)[None]

    @property
    def summaries(self) -> Floats:
        """The event and the cumulative hazard (White and Royston 2009, Statistics in Medicine 28)."""
        curve = KaplanMeier.of(self.times, self.happened, self.weights)
        hazards = np.cumsum(curve.events / curve.at_risk)[np.searchsorted(curve.times, self.times)]
        return np.vstack([self.happened, hazards])

    def means_by(self, codes: Integers, weights: Floats | None) -> Floats:
        """By each group's own curve, since one group may have been watched for longer than another."""
        weights, shares = weighted(np.ones(len(codes)), weights), np.zeros((1, codes.max() + 1))
        for code in np.flatnonzero(np.bincount(codes)):
            rows = np.flatnonzero(codes == code)
            curve = KaplanMeier.of(self.times[rows], self.happened[rows], weights[rows])
            shares[0, code] = curve.share_by(self.horizon)
        return shares

    def judge(self, means: Floats, frame: Frame, passes_overall_test: bool) -> DurationMetrics:
        """Rows are compared within their fold, where one fit predicted them all."""
        split, weights = frame.split, weighted(np.ones(frame.rows), frame.prior_weights)
        assert split
        risks = np.ones(frame.rows)
        risks[split.predicted] = -np.log(np.clip(means[0], 1e-300, 1 - 1e-15))
        pairs, losses = np.zeros(2), np.zeros(2)
        for rows in (split.rows_of_parts[part] for _, part in split.folds):
            seen = self.times[rows], self.happened[rows]
            pairs += ordered_pairs(*seen, risks[rows], weights[rows])
            losses += [partial_loss(*seen, each, weights[rows]) for each in (risks[rows], np.ones(len(rows)))]
        events = int(self.happened[split.predicted].sum())
        loss, baseline = (losses / max(events, 1)).tolist()
        concordance = float(pairs[0] / pairs[1]) if pairs[1] else 0.5
        # One wild risk can spoil the loss of a model whose order is plainly right.
        is_plain = (concordance - 0.5) * np.sqrt(events) > PLAIN_ORDER
        beats = bool(passes_overall_test and concordance > 0.5 and (loss < baseline or is_plain))
        return DurationMetrics(len(means[0]), events, concordance, loss, baseline, beats, split.kind)
