"""The rows that a model can use, and the target in them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from kaiki import (
    Data,
    InputError,
    TerminalMessages,
)

from ...numerics.arrays import Mask
from ...numerics.limits import LIMITS
from ...options import ModelOptions
from ...roles.mixed_units import find_other_units
from ..dataset import Dataset
from ..dependence import with_folds
from ..findings import Finding
from ..frame.shuffle import shuffled_order
from ..gaps.filling import Filling
from ..responses import Classes, Response
from .columns import ChosenRows, take
from .refusals import check_target, few_people
from .target import TargetReader, without_rare_classes

message = TerminalMessages(__file__)

MIN_COPIES, MIN_FINE_VALUES = 0.25, 30


def rows_available(data: Data, options: ModelOptions, required: Sequence[str]) -> tuple[Mask, list[Finding]]:
    """The rows that are neither skipped, totals, copies nor in another unit, with a finding for each of those kinds."""
    available = np.ones(len(data.frame), dtype=bool)
    for number in options.skip_rows:
        if number > len(available):
            raise InputError(message("no_such_row", number=number, rows=len(available)))
        available[number - 1] = False
    totals = [position for position in data.proven_totals if available[position]]
    counts = {"subtotals": len(totals), "rows_skipped": int((~available).sum())}
    available[totals] = False
    if options.group is True:
        copies = available & _copies(data, options.target)
        counts["copies"], available = int(copies.sum()), available & ~copies
    findings = [Finding(code, details={"count": count}) for code, count in counts.items() if count]
    units = find_other_units(data, options.target)
    if units and units.column not in (*options.features, *options.exclude, *required):
        count = int((available & units.rows & data.frame[options.target].notna().to_numpy()).sum())
        findings.append(Finding("other_units", [units.column], {"count": count, "usual": units.usual}))
        available &= ~units.rows
    return available, findings


def _copies(data: Data, target: str) -> Mask:
    """The rows that repeat another's fine measurements, as a join makes them. Each would count as new evidence."""
    table, none = data.frame, np.zeros(len(data.frame), dtype=bool)
    if data.columns[target].type != "number" or len(table) > LIMITS.copied_rows:
        return none
    if not MIN_FINE_VALUES <= table[target].nunique() <= (1 - MIN_COPIES) * len(table):
        return none
    shown = [name for name, column in data.columns.items() if not column.private]
    is_copy = table.duplicated(shown).to_numpy()
    if is_copy.mean() < MIN_COPIES:
        return none
    # Coarse answers repeat by chance.
    numbers = (name for name in data.names("number") if name in shown)
    fine = [name for name in numbers if 2 * table[name].nunique() >= np.count_nonzero(~is_copy)]
    return is_copy if target in fine and len(fine) > 1 else none


def rows_dropped(data: Data, names: list[str], available: ChosenRows, rows: ChosenRows) -> list[Finding]:
    """A finding that counts the available rows which were lost to gaps in these columns."""
    count = available.count() - rows.count()
    if not count:
        return []
    counts = {name: available.count(take(data.frame[name], available.mask).isna().to_numpy()) for name in names}
    missing = {name: counts[name] for name in sorted(counts, key=lambda name: -counts[name]) if counts[name]}
    return [Finding("rows_dropped", list(missing), {"count": count, "of": available.count(), "missing": missing})]


def response_in(
    data: Data, outcome: pd.Series[Any], rows: ChosenRows, read_target: TargetReader, options: ModelOptions
) -> Response:
    """Read the target in these rows, without any class of too few people."""
    column, values = data.columns[options.target], take(outcome, rows.mask)
    response: Response | None = None
    if column.private != "few_people":
        check_target(column, values, rows.count(), options)
        response = read_target(values, column, rows.weights)
    if response and data.people and isinstance(response, Classes):
        response = without_rare_classes(response, values, rows.persons)
    if response is None:
        raise few_people(options)
    return response


def shuffled_and_filled(data: Dataset, table: Data, rows: Mask) -> Dataset:
    """Give the rows their seeded order, fill their gaps and cut them into folds."""
    groups = data.frame.groups
    # The textbook model of a report mostly has the same rows as the searched one.
    key = ("order", data.frame.seed, groups and groups.column, crc32(rows.tobytes()), crc32(data.y.tobytes()))
    if key not in table.memory:
        table.memory[key] = shuffled_order(table, rows, data.y, groups.codes if groups else None, data.frame.seed)
    order = table.memory[key]
    data = data.take(order) if data.frame.rows <= LIMITS.reordered_rows else data.with_frame(order=order)
    if gaps := data.frame.gaps:
        data = replace(data, frame=Filling.learn(data.frame, gaps).apply(data.frame))
    # The cases of one row of counts must fall in different folds, so only a sample of cases gets them.
    return with_folds(data) if data.frame.weights is None else data
