"""The tables and options for which no model can be fitted."""

from __future__ import annotations

from typing import Any

import pandas as pd

from kaiki import (
    SMALLEST_GROUP,
    Column,
    Data,
    InputError,
    NotApplicable,
    TerminalMessages,
    Translator,
    written_option,
)

from ...numerics.arrays import Mask
from ...options import ModelOptions
from ...roles import Structure
from ...roles.events import enters_late
from ...roles.unmodelled import are_intervals, are_stacked, is_undated_series, repeats_with_visits
from ..findings import Finding
from ..frame.seasons import SEASONS
from ..frame.variables import Variable
from ..terms import main_effect
from .columns import Handling
from .findings import merged

message = TerminalMessages(__file__)

MIN_ROWS = 4


def check_counts(counted_by: str, options: ModelOptions, handling: Handling) -> None:
    """Refuse a column of counts that an option gives another part."""
    if counted_by in (*handling.required, options.group, *(options.time if isinstance(options.time, tuple) else ())):
        raise InputError(message("counts_in_option", column=counted_by, option=written_option("weights", False)))


def _rows_needed(options: ModelOptions) -> int:
    return MIN_ROWS - 1 if options.features else MIN_ROWS


def check_target(target: Column, values: pd.Series[Any], count: int, options: ModelOptions) -> None:
    """Refuse a target that is withheld, a date, constant or all but empty."""
    if target.private or target.type == "date":
        raise InputError(message("target_private" if target.private else "target_date", column=target.name))
    if count < _rows_needed(options):
        raise InputError(message("few_targets", column=target.name, rows=count, needed=_rows_needed(options)))
    if (values == values.iloc[0]).all():
        raise InputError(message("target_constant", column=target.name))


def check_rows(
    count: int, targets: pd.Series[Any], dropped: list[Finding], found: list[Finding], options: ModelOptions
) -> None:
    """Refuse a table whose complete rows are too few, or all have one target."""
    if count >= (needed := _rows_needed(options)):
        if dropped and (targets == targets.iloc[0]).all():
            raise _does_not_apply("one_complete_target", options, found + dropped)
        return
    if not options.features:
        raise _does_not_apply("few_complete_rows", options, found + dropped, rows=count)
    raise InputError(message("few_complete", rows=count, needed=needed, columns=dropped[0].columns))


def check_dependence(data: Data, rows: Mask, structure: Structure, options: ModelOptions, *, has_event: bool) -> None:
    """An author who names the predictors gets the model anyway."""
    if options.features:
        return
    if are_intervals(data, options.target):
        raise NotApplicable("intervals", {}, values=_no_results(options, []), source=__file__)
    if not has_event and enters_late(data, options.target):
        raise NotApplicable("late_entry", {}, values=_no_results(options, []), source=__file__)
    if has_event and structure.groups and repeats_with_visits(data, options.target, rows, structure.groups):
        raise NotApplicable("visits", {}, values=_no_results(options, []), source=__file__)
    # In time, each quantity is a series of its own.
    if not structure.timeline and are_stacked(data, options.target, rows):
        raise NotApplicable("stacked", {}, values=_no_results(options, []), source=__file__)
    if options.time is True and not (structure.columns or structure.stamps) and is_undated_series(data, options.target):
        raise NotApplicable("undated_series", {}, values=_no_results(options, []), source=__file__)


def slopes_of(variables: list[Variable]) -> int:
    """How many coefficients a straight line in these variables has, seasons aside."""
    return sum(main_effect(variable).width for variable in variables if variable.part not in SEASONS)


def check_size(
    variables: list[Variable], rows: int, limit: int, options: ModelOptions, findings: list[Finding]
) -> None:
    """Refuse a model with no predictors, or with more terms than its rows or the limit allow."""
    if not variables:
        is_contest = any(finding.code == "contest" for finding in findings)
        raise _does_not_apply("contest" if is_contest else "no_predictors", options, findings)
    slopes = slopes_of(variables)
    if rows <= slopes + options.intercept or (not options.features and rows < 2 * slopes):
        few_rows = Finding("few_rows", details={"rows": rows, "terms": slopes})
        raise _does_not_apply("too_many_terms", options, [*findings, few_rows], **few_rows.details)
    if slopes > limit:
        raise _does_not_apply("over_limit", options, findings, terms=slopes, limit=limit)


def few_people(options: ModelOptions) -> NotApplicable:
    """The refusal of a target that says something of under five people."""
    return NotApplicable("few_people", {"rows": SMALLEST_GROUP}, values=_no_results(options, []), source=__file__)


def _does_not_apply(reason: str, options: ModelOptions, findings: list[Finding], **details: int) -> NotApplicable:
    def advice(t: Translator) -> str:
        return t("choose_columns", option=t.option("features", ["COLUMN"]))

    return NotApplicable(reason, details, values=_no_results(options, findings), source=__file__, advice=advice)


def _no_results(options: ModelOptions, findings: list[Finding]) -> dict[str, object]:
    return {"target": options.target, "terms": [], "findings": merged(findings)}
