"""Which rows are alike in a comparison of groups: those of one unit, or those of neighbouring times."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats, Integers, distinct
from ..numerics.ranks import Ranked
from ..options import ModelOptions
from ..roles import Groups, Timeline, find_structure
from ..roles.blocks import rows_in_a_plot
from .cases import Cases
from .group_errors import Error, Errors, RowErrors, UnitErrors
from .plot_errors import PlotErrors
from .series_errors import SeriesErrors

ROWS_IN_PERIOD = 5
MIN_SHARE_BY_TIME = 0.5


@dataclass(frozen=True)
class Dependence:
    units: Groups | None
    timeline: Timeline | None
    blocks: Groups | None = None
    """Where there are neither, the blocks that each gave each group a plot of several rows."""

    def are_independent(self, cases: Cases) -> bool:
        return not (self.units or self.timeline or self.blocks or cases.survey)

    def errors(self, cases: Cases, y: Floats, codes: Integers, groups: Sequence[Ranked]) -> Errors:
        if self.are_independent(cases):
            return RowErrors.of(groups)
        residuals = y - np.array([each.mean() for each in groups])[codes]
        sources: list[Errors] = []
        if self.blocks:
            sources.append(PlotErrors.of(RowErrors.of(groups), residuals, codes, self.blocks))
        if self.units or cases.survey:
            sources.append(UnitErrors.of(cases, residuals, codes, self.units))
        if self.timeline:
            sources.append(SeriesErrors.of(residuals, codes, self.timeline.ticks, cases.population.weights))
        return Widest(sources)


class Widest(Struct, frozen=True):
    """Where rows are alike in two ways, the error that gives the wider interval."""

    sources: list[Errors]

    def of_mean(self, group: int) -> Error | None:
        return _widest([each.of_mean(group) for each in self.sources])

    def of_difference(self, group: int, other: int) -> Error | None:
        return _widest([each.of_difference(group, other) for each in self.sources])


def _widest(errors: list[Error | None]) -> Error | None:
    return None if None in errors else max(filter(None, errors), key=lambda error: error.cautious_margin(0.05))


def find_dependence(cases: Cases, y: Floats, by: str, codes: Integers, options: ModelOptions) -> Dependence:
    """`codes` gives each row's group in the column `by`."""
    structure = find_structure(cases.data, np.ones(len(y), dtype=bool), y, options, [by])
    units, count = structure.groups, int(codes.max()) + 1
    if units:
        is_nested = units.lies_within(codes)
        # The groups themselves are no sample. A few units that are each in every group cannot stand for others.
        are_groups = units.column == by or (is_nested and units.count == count and options.group is True)
        units = units if not are_groups and (units.is_sample or is_nested) else None
    timelines = [structure.timeline] if structure.timeline else [] if options.time is False else structure.stamps
    for timeline in timelines:
        # With only a time or two in each group, the times are what is compared.
        is_long = timeline.can_forecast and timeline.times > 2 * count
        if is_long and ((structure.timeline and not units) or _follow_time(codes, timeline.ticks, units)):
            return Dependence(units, timeline)
    blocks = None if units or cases.survey or cases.weights is not None else structure.blocks
    return Dependence(units, None, blocks if blocks and rows_in_a_plot(blocks.codes, codes) > 1 else None)


def _follow_time(codes: Integers, ticks: Integers, units: Groups | None) -> bool:
    """Whether the time mostly decides a row's group, as in a before and an after (Goodman and Kruskal's tau)."""
    span, count = int(ticks.max()) + 1, int(codes.max()) + 1
    if units:
        # A unit's own date, such as the day of joining, counts once however many rows repeat it.
        cells = distinct((units.codes.astype(np.int64) * span + ticks) * count + codes)
        ticks, codes = np.divmod(cells % (span * count), count)
    periods = min(span, max(len(codes) // ROWS_IN_PERIOD, 2))
    table = np.bincount(ticks * periods // span * count + codes, minlength=periods * count).reshape(periods, count)
    return bool(_mixing(table) < (1 - MIN_SHARE_BY_TIME) * _mixing(table.sum(axis=0, keepdims=True)))


def _mixing(table: Integers) -> float:
    """The chance that another row of a row's period is in another group, given the rows by period and group."""
    table = table[table.sum(axis=1) > 1]
    rows = table.sum(axis=1)
    return float(((rows**2 - (table**2).sum(axis=1)) / (rows - 1)).sum() / rows.sum())
