"""Deciding on the groups and the time order together, since a panel is recognized by both."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from kaiki import Data, InputError, TerminalMessages

from ..numerics.arrays import Floats, Integers, Mask, coded, correlation
from ..numerics.columns import GLANCE
from ..options import ModelOptions
from . import headings
from .blocks import find_blocks
from .groups import Groups
from .timeline import Timeline, partial_time_columns, period_numbers, successive_years, time_columns
from .units import repeated_units

message = TerminalMessages(__file__)

# In standard errors. Together they take independent rows for a series in about one table of 200.
NEIGHBOUR_EVIDENCE, OTHER_EVIDENCE = 2.9, 3.5
MIN_CORRELATION = 0.05
DRIFT_P_VALUE = 0.001
MAX_SERIES = 60


@dataclass(frozen=True)
class Structure:
    groups: Groups | None
    timeline: Timeline | None
    other_units: tuple[str, ...] = ()
    """More columns that name units, such as the pupils within schools. None of them is a predictor."""
    stamps: tuple[Timeline, ...] = ()
    """Where there is no timeline, the columns that could have given one."""
    trend: str | None = None
    """Where there is no timeline, a date along which the target drifts. It is an ordinary predictor."""
    blocks: Groups | None = None
    """Where there is no timeline, the few units in which an experiment may have been repeated."""

    @property
    def columns(self) -> tuple[str, ...]:
        return (*([self.groups.column] if self.groups else []), *(self.timeline.columns if self.timeline else ()))


def find_structure(data: Data, rows: Mask, y: Floats, options: ModelOptions, studied: Sequence[str] = ()) -> Structure:
    """`y` is the target, as a number or as 0 and 1. It, the groups and the timeline cover the chosen `rows`.

    The `studied` columns are ones whose own comparisons the author asked for, so they are not taken for groups.
    """
    timelines = _timelines(data, rows, options.target, options.time)
    units = _units(data, rows, y, options.target, options.group, timelines)
    if options.group is True:
        units = [each for each in units if each.column not in (*studied, *options.log)]
    groups = _outermost(units)
    others = tuple(
        each.column for each in units if each is not groups and (each.is_sample or data.columns[each.column].private)
    )
    if options.time is False:
        timelines = []
    for timeline in timelines:
        in_series = _with_series(data, rows, timeline, units, options.target)
        if options.time is not True:
            return Structure(groups, in_series or timeline, others)
        if in_series and _follows_time(data, rows, y, in_series, groups, options):
            return Structure(groups, in_series, others)
    stamps, dates = _stamps(data, rows, options.target), data.names("date")
    blocks = find_blocks(data, rows, groups, (options.target, *studied)) if options.group else None
    # A later date, such as that of delivery or cancellation, may be a result of the target.
    dated = next((each for each in timelines if list(each.columns) == dates[:1] and each.can_forecast), None)
    if dated is None or dates[0] in options.exclude:
        return Structure(groups, None, others, stamps, blocks=blocks)
    drifts, carries_over = _drift(dated, _residuals(data, rows, y, dated, options))
    if drifts and carries_over and not groups:
        return Structure(groups, dated, others)
    return Structure(groups, None, others, stamps, dates[0] if drifts else None, blocks)


def without_terms_for_persons(structure: Structure, data: Data, rows: Mask) -> Structure:
    """A few groups get a term each, unless they are single people, whose own levels those would publish."""
    groups = structure.groups
    if not groups or groups.is_sample or data.persons is None or not groups.lies_within(data.persons.to_numpy()[rows]):
        return structure
    return replace(structure, groups=replace(groups, is_sample=True))


def _stamps(data: Data, rows: Mask, target: str) -> tuple[Timeline, ...]:
    """Dates, successive years or periods, and times with no year. Successive ones are neighbours."""
    names = [*data.names("date"), *successive_years(data, target), *period_numbers(data, target)]
    candidates = [*((name,) for name in sorted(names)), *partial_time_columns(data, target)]
    timelines = filter(None, (Timeline.of(data, columns, rows) for columns in candidates))
    return tuple(replace(each, ticks=coded(each.ticks)[1], period=None) for each in timelines)


def _timelines(data: Data, rows: Mask, target: str, option: tuple[str, ...] | bool) -> list[Timeline]:
    if isinstance(option, bool) or not option:
        found = filter(None, (Timeline.of(data, columns, rows) for columns in time_columns(data, target)))
        # Beside the calendar there may be other dates, such as the moment of each day's peak. Those are less even.
        return sorted(found, key=lambda each: (not each.is_regular, int(each.series.max())))
    columns = tuple(data.column(name).name for name in option)
    is_usable = target not in columns and not any(data.columns[name].private for name in columns)
    timeline = Timeline.of(data, columns, rows) if is_usable else None
    if timeline is None:
        raise InputError(message("not_time", columns=list(columns)))
    return [timeline]


def _units(
    data: Data, rows: Mask, y: Floats, target: str, option: str | bool, timelines: list[Timeline]
) -> list[Groups]:
    if isinstance(option, str):
        groups = Groups.of(data.frame[data.column(option).name][rows])
        if groups.column == target or groups.count < 2:
            raise InputError(message("not_group", column=groups.column))
        return [groups]
    if not option:
        return []
    occasions = [name for name in data.columns if name != target and headings.OCCASION.fullmatch(headings.words(name))]
    clocks: list[Integers] = [each.ticks for each in timelines if not each.has_one_row_each]
    clocks += [pd.factorize(data.frame[name][rows])[0] for name in occasions]
    # Units that were all measured at the same few ages make a panel too.
    ages = (
        Groups.of(data.frame[name][rows])
        for name in data.columns
        if name != target and headings.AGE.fullmatch(headings.words(name))
        if data.frame[name][rows].iloc[:GLANCE].nunique() <= MAX_SERIES
    )
    clocks += [each.codes for each in ages if each.is_balanced and 2 < each.count <= MAX_SERIES]
    ignored = [target, *occasions, *(name for each in timelines for name in each.columns)]
    if any(each.is_regular and each.has_one_row_each for each in timelines):
        # In a single series, a value that comes back, such as the weather, is no unit unless its heading says so.
        ignored += [name for name in data.columns if not headings.names_a_unit(name)]
    return repeated_units(data, rows, y, clocks, ignored)


def _outermost(units: list[Groups]) -> Groups | None:
    """The finest units, or larger ones that hold them whole, as schools hold pupils, if those are many enough."""
    ranked = sorted(units, key=lambda each: (not each.is_sample, -each.count, each.column))
    chosen = ranked[0] if ranked else None
    for outer in ranked[1:]:
        if chosen and outer.is_sample and outer.count < chosen.count and chosen.lies_within(outer.codes):
            chosen = outer
    return chosen


def _with_series(data: Data, rows: Mask, timeline: Timeline, units: list[Groups], target: str) -> Timeline | None:
    """The timeline, if it has one row for each time, or for each time and level of some column."""
    if timeline.has_one_row_each:
        return timeline
    names = [name for name in sorted(data.names("category")) if name != target and name not in timeline.columns]
    few = (Groups.of(data.frame[name][rows]) for name in names if data.frame[name].nunique() <= MAX_SERIES)
    for groups in (*units, *(each for each in few if each.rows_in_each_cell(timeline.ticks) == 1)):
        if (in_series := timeline.in_series(groups.column, groups.codes)).has_one_row_each:
            return in_series
    return None


def _follows_time(
    data: Data, rows: Mask, y: Floats, timeline: Timeline, groups: Groups | None, options: ModelOptions
) -> bool:
    """Whether time matters to the target, or the dates merely stamp independent rows."""
    if groups and groups.is_sample and groups.rows_in_each_cell(timeline.ticks):
        return True
    if not timeline.can_forecast:
        return False
    if not _other_columns(data, timeline, options) and timeline.is_regular:
        return True
    within = y - (np.bincount(timeline.series, y) / np.maximum(np.bincount(timeline.series), 1))[timeline.series]
    residuals = _residuals(data, rows, within, timeline, options)
    return any(_shows_time(timeline, values) for values in (within, residuals) if values.std() > 1e-9 * y.std())


def _other_columns(data: Data, timeline: Timeline, options: ModelOptions) -> list[str]:
    public = [name for name in options.features or data.columns if not data.columns[name].private]
    return [name for name in public if name not in (options.target, *timeline.columns, *options.exclude)]


def _residuals(data: Data, rows: Mask, y: Floats, timeline: Timeline, options: ModelOptions) -> Floats:
    """What a straight line in the other numbers leaves of the target."""
    names = [name for name in _other_columns(data, timeline, options) if data.columns[name].type == "number"]
    numbers, centred = data.frame[names][rows], y - y.mean()
    scores = ((numbers - numbers.mean()) / numbers.std()).fillna(0).to_numpy()
    return np.asarray(centred - scores @ np.linalg.lstsq(scores.T @ scores, centred @ scores, rcond=1e-10)[0])


def _drift(timeline: Timeline, values: Floats) -> tuple[bool, bool]:
    """Whether the dates' means follow a smooth trend, and whether the rest carries over from one date to the next."""
    at = coded(timeline.clock)[1]
    counts = np.bincount(at)
    times, means, weights = np.bincount(at, timeline.clock) / counts, np.bincount(at, values) / counts, np.sqrt(counts)
    flat, curve = (means - np.polynomial.Polynomial.fit(times, means, degree, w=weights)(times) for degree in (0, 2))
    before, after = (np.square(weights * each).sum() for each in (flat, curve))
    ratio = (before - after) / 2 / (after / (len(times) - 3) or np.inf)
    drifts = fdtrc(2, len(times) - 3, ratio) < DRIFT_P_VALUE and before - after > MIN_CORRELATION**2 * values @ values
    carry_over = correlation((weights * curve)[:-1], (weights * curve)[1:])
    return bool(drifts), carry_over * np.sqrt(len(times)) > NEIGHBOUR_EVIDENCE


def _shows_time(timeline: Timeline, values: Floats) -> bool:
    tests = [(*timeline.autocorrelation(values, 1), NEIGHBOUR_EVIDENCE)]
    if timeline.is_regular:
        trend = min(abs(correlation(timeline.clock, values)), 0.999)
        tests.append((float(np.arctanh(trend)), len(values) - 3, OTHER_EVIDENCE))
        if timeline.period:
            tests.append((*timeline.autocorrelation(values, timeline.period), OTHER_EVIDENCE))
    return any(size >= MIN_CORRELATION and size * np.sqrt(pairs) > needed for size, pairs, needed in tests)
