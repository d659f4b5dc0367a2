"""A target that is a number."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from msgspec import Struct

from ...numerics.arrays import Floats, weighted
from ...roles import Timeline
from ..frame.frame import Frame
from ..frame.split import Split
from .response import Response

Baseline = Literal["mean", "last_value", "last_season"]
# A target with at most so many values, all whole, is a rating with a top as well as a bottom.
SCALE_POINTS = 11
# Values that reach this far and never pass 1 are shares. So are percentages, if this many of them are 100.
FULL_SHARE, PILED_SHARE = 0.9, 0.05


class NumberMetrics(Struct, frozen=True):
    """The held-out errors of a numeric target."""

    folds: int
    rmse: float
    baseline_rmse: float
    r_squared: float
    """The share of the baseline's squared error that the model removes."""
    beats_baseline: bool
    rows: int
    split: str
    baseline: Baseline

    @property
    def loss(self) -> float:
        return self.rmse

    @property
    def is_useful(self) -> bool:
        return self.beats_baseline


@dataclass(frozen=True, eq=False)
class Numbers(Response):
    """Holds the column's numbers, or their logarithms."""

    is_number = True

    @property
    def outcomes(self) -> Floats:
        return self.values[None]

    @property
    def possible_range(self) -> tuple[float, float]:
        low, high = self.values.min(), self.values.max()
        if self.logged or low < 0:
            return 0.0 if self.logged else -np.inf, np.inf
        if (FULL_SHARE <= high <= 1) or (high == 100 and (self.values == 100).mean() > PILED_SHARE):
            return 0.0, float(np.ceil(high))
        is_rating = high < SCALE_POINTS and low <= 1 and not (self.values % 1).any()
        return (float(low), float(high)) if is_rating else (0.0, np.inf)

    def judge(self, means: Floats, frame: Frame, passes_overall_test: bool) -> NumberMetrics:
        split = frame.split
        assert split
        y, guesses = self.values[split.predicted], _baselines(self.values, frame, split)
        weights = None if frame.prior_weights is None else frame.prior_weights[split.predicted]
        errors = {name: _rmse(y - guess[split.predicted], weights) for name, guess in guesses.items()}
        baseline, rmse = min(errors, key=lambda name: errors[name]), _rmse(y - means[0], weights)
        beats = rmse < errors[baseline] and passes_overall_test
        r_squared = 1 - (rmse / errors[baseline]) ** 2 if errors[baseline] else 0.0
        return NumberMetrics(len(split.folds), rmse, errors[baseline], r_squared, beats, len(y), split.kind, baseline)


def _rmse(errors: Floats, weights: Floats | None) -> float:
    return float(np.sqrt(np.average(np.square(errors), weights=weights)))


def _baselines(y: Floats, frame: Frame, split: Split) -> dict[Baseline, Floats]:
    centre, weights = y.mean(), frame.prior_weights
    sums, counts = np.bincount(split.parts, weighted(y - centre, weights)), np.bincount(split.parts, weights)
    means = np.full(len(counts), centre)
    for parts, held_out in split.folds:
        means[held_out] += sums[parts].sum() / counts[parts].sum()
    baselines: dict[Baseline, Floats] = {"mean": means[split.parts]}
    if split.kind == "forward" and frame.timeline:
        timeline = _with_crossed_series(frame.timeline, frame)
        cycles: dict[Baseline, int | None] = {"last_value": 1, "last_season": timeline.period}
        for name, cycle in cycles.items():
            if cycle:
                naive = _naive_forecast(y, timeline, split, cycle)
                baselines[name] = np.where(np.isnan(naive), baselines["mean"], naive)
    return baselines


def _with_crossed_series(timeline: Timeline, frame: Frame) -> Timeline:
    """Where several categories together mark each series, as state and sex may, each repeats its own last value."""
    categories = {name: each.values for name, each in frame.variables.items() if not (each.can_bend or each.part)}
    if timeline.has_one_row_each or not categories:
        return timeline
    crossed = replace(timeline, series=pd.DataFrame(categories).groupby(list(categories)).ngroup().to_numpy())
    return crossed if crossed.has_one_row_each else timeline


def _naive_forecast(y: Floats, timeline: Timeline, split: Split, cycle: int) -> Floats:
    """The last value that the training rows have for the same series and the same place in the cycle."""
    rows = pd.DataFrame({"place": timeline.series * cycle + timeline.ticks % cycle, "tick": timeline.ticks, "y": y})
    forecast = np.full(len(y), np.nan)
    for training, held_out in split:
        last = rows.iloc[training].groupby(["place", "tick"])["y"].mean().groupby("place").last()
        forecast[held_out] = last.reindex(rows["place"].iloc[held_out]).to_numpy()
    return forecast
