"""Reads a rate, a share, an ordered scale or a duration as a response."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from kaiki import SMALLEST_GROUP, Column, Data, InputError, TerminalMessages, count_people, written_option

from ...numerics.arrays import Floats, Integers, Mask
from ...numerics.columns import POOLED_LEVEL, level_codes
from ...roles.measure import Measure
from ...roles.scales import Steps
from ..responses import Durations, Ordered, Rates, Response, Shares
from .target import TargetReader, numeric_target

message = TerminalMessages(__file__)

BASES = (1, 100, 1000, 10_000, 100_000, 1_000_000)
# The horizons that people use, by a word of the column's heading or unit.
HORIZONS = {
    ("month", "月"): (1, 3, 6, 12, 24, 36, 60, 120, 240),
    ("day", "日"): (1, 3, 7, 14, 30, 60, 90, 180, 365, 730, 1095, 1825, 3650),
    ("week", "週"): (1, 2, 4, 8, 12, 26, 52, 104, 260),
}


def measured_reader(data: Data, measure: Measure, horizon: float | None) -> TargetReader:
    """For a measure that has a family of its own. The series that it reads must keep the table's index."""
    if measure.exposure:
        return partial(_rates, measure=measure)
    if measure.steps:
        return partial(_ordered, data=data, steps=measure.steps)
    assert measure.event
    happened = pd.Series(measure.event.happened(data), data.frame.index)
    return partial(_durations, data=data, events=happened, horizon=horizon)


def _rates(series: pd.Series[Any], column: Column, weights: Floats | None, *, measure: Measure) -> Response:
    values = numeric_target(series, column, weights, logged=False).values
    if measure.family == "binomial":
        return Shares(column.name, values, weights=weights)
    assert measure.exposure
    is_stored = measure.exposure.stored_per is not None
    base = next((base for base in BASES if base * values.mean() >= 1), BASES[-1])
    return Rates(
        column.name, values, weights=weights, base=int(measure.exposure.stored_per or 1) if is_stored else base
    )


def _persons(data: Data, series: pd.Series[Any]) -> Integers | None:
    return None if data.persons is None else data.persons[series.index].to_numpy()


def _ordered(
    series: pd.Series[Any], column: Column, weights: Floats | None, *, data: Data, steps: Steps
) -> Response | None:
    """For people, a rare step joins its neighbour on the way to the middle, and goes unnamed."""
    codes, levels = level_codes(series)
    names = [level for level in steps.levels if level in levels]
    ranks = np.array([names.index(level) for level in levels], dtype=np.int8)[codes]
    first_upper = sum(name not in steps.upper for name in names)
    if not 0 < first_upper < len(names):
        raise InputError(message("one_side", column=column.name, option=written_option("model", "logistic")))
    persons, least = _persons(data, series), SMALLEST_GROUP if data.people else 1
    holders = count_people(ranks, len(names), persons, weights)
    pooled = [[name if count >= least else POOLED_LEVEL] for name, count in zip(names, holders, strict=True)]
    while (is_rare := count_people(ranks, len(pooled), persons, weights) < least).any():
        rare = int(is_rare.argmax())
        side = range(first_upper) if rare < first_upper else range(first_upper, len(pooled))
        neighbours = [index for index in (rare + 1, rare - 1)[:: 1 if rare < first_upper else -1] if index in side]
        if not neighbours:
            return None
        lower = min(rare, neighbours[0])
        pooled[lower : lower + 2] = [list(dict.fromkeys(pooled[lower] + pooled[lower + 1]))]
        ranks, first_upper = ranks - (ranks > lower), first_upper - (lower < first_upper)
    return Ordered.of(column.name, ranks, pooled, first_upper, weights)


def _durations(
    series: pd.Series[Any],
    column: Column,
    weights: Floats | None,
    *,
    data: Data,
    events: pd.Series[bool],
    horizon: float | None,
) -> Response | None:
    times, happened = numeric_target(series, column, weights, logged=False).values, events[series.index].to_numpy()
    if not (happened & (times < times.max())).any():
        raise InputError(message("no_events", column=column.name, option=written_option("event", False)))
    first, last = float(times[happened].min()), float(times.max())
    if horizon is not None and not first <= horizon <= last:
        # The times themselves may be single people's.
        key = "horizon_early" if horizon < first else "horizon_late"
        raise InputError(message(key, option=written_option("horizon", horizon), column=column.name))
    horizon = horizon or _round_horizon(times, happened, weights, f"{column.name} {column.unit}".casefold())
    if data.people:
        sides = np.where(times > horizon, 2, happened) if horizon < last else np.where(happened, 1, 2)
        if count_people(sides, 3, _persons(data, series), weights)[1:].min() < SMALLEST_GROUP:
            return None
    return Durations.of(column.name, times, happened, horizon, weights)


def _round_horizon(times: Floats, happened: Mask, weights: Floats | None, heading: str) -> float:
    """The round time nearest the median of the watching, with some events before it and some rows still running."""
    first, last = times[happened].min(), times.max()
    early = np.quantile(times[happened], 0.25)
    middle = max(np.quantile(times, 0.5, weights=weights, method="inverted_cdf"), early) or last / 2
    power = 10.0 ** math.floor(math.log10(middle))
    plain = [float(f"{power * factor:.1g}") for factor in (0.5, 1, 2, 3, 5, 10)]
    usual = next((steps for marks, steps in HORIZONS.items() if any(mark in heading for mark in marks)), ())
    latest = max(np.quantile(times, 0.75), middle)
    for offered in (usual, plain):
        if fitting := [each for each in offered if max(first, early) <= each <= latest]:
            return float(min(fitting, key=lambda each: abs(math.log(each / middle))))
    return float(np.clip(float(f"{middle:.2g}"), first, last))
