"""From a table and options to the matrix of a straight-line model, with a finding for all that is left out."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import msgspec
import numpy as np

from kaiki import (
    Data,
    InputError,
    TerminalMessages,
)

from ...options import ModelOptions
from ...roles import Roles, find_roles, find_weights
from ...roles.counts import without_counts
from ...roles.measure import PLAIN, Measure
from ...roles.namesakes import columns_meant
from ...roles.unfinished import unfinished_rows
from ..dataset import Dataset
from ..families.logistic import Logistic
from ..findings import Finding
from ..frame.frame import Frame
from ..frame.variables import Variable
from ..gaps.filling import filled_finding
from ..matrix.model_matrix import ModelMatrix
from ..responses import Classes, Response
from ..terms import straight_terms
from .categories import in_plain_order
from .choices import is_about_few, redundant_before_filling, with_levels, with_references
from .columns import ChosenRows, Handling, make_variables, take
from .findings import left_out, merged, rare_levels_finding, redundant_levels
from .refusals import check_counts, check_dependence, check_rows, check_size, slopes_of
from .rows import response_in, rows_available, rows_dropped, shuffled_and_filled
from .target import TargetReader

message = TerminalMessages(__file__)

AnyOptions = TypeVar("AnyOptions", bound=ModelOptions)
MAX_TERMS = 500
LEVELS_IF_TOO_WIDE = (60, 30, 15, 8, 4)
TOTALS_LISTED = 20
TEXTBOOK = Handling()


@dataclass(frozen=True, eq=False)
class Selection:
    """The rows and columns that a model uses, with a main effect for each."""

    data: Dataset
    matrix: ModelMatrix
    roles: Roles
    findings: list[Finding]
    """What was left out, filled in or pooled on the way."""


def with_exact_names(data: Data, options: AnyOptions) -> AnyOptions:
    """Replace the names that the user typed with the table's own."""

    def exact(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(data.column(name).name for name in names))

    named = msgspec.structs.replace(
        options,
        target=data.column(options.target).name,
        features=exact(options.features),
        exclude=tuple(dict.fromkeys(each for name in options.exclude for each in columns_meant(data, name))),
        categorical=exact(options.categorical),
        log=exact(options.log),
        reference={data.column(name).name: level for name, level in options.reference.items()},
    )
    if named.target in named.features:
        raise InputError(message("target_is_feature", column=named.target))
    for name in named.log:
        if data.columns[name].type != "number" or name in named.categorical:
            raise InputError(message("log_not_numeric", column=name))
    return named


def select(
    data: Data,
    options: ModelOptions,
    read_target: TargetReader,
    handling: Handling = TEXTBOOK,
    measure: Measure = PLAIN,
) -> Selection:
    """Choose the rows and columns. `options` must have exact names."""
    available, notes = rows_available(data, options, handling.required)
    counted_by = find_weights(data, options.target, options.weights, (*options.features, *measure.needed))
    counts = np.nan_to_num(data.frame[counted_by].to_numpy()) if counted_by else None
    table = data.protected(counted_by)
    data = measure.prepare(table, options.target)
    if counted_by and counts is not None:
        check_counts(counted_by, options, handling)
        data, available = (
            without_counts(
                data, counted_by, keep=(*options.features, *handling.required, options.target, *measure.needed)
            ),
            available & (counts > 0),
        )
    column = data.columns[options.target]
    outcome = data.frame[column.name] if handling.adapts else in_plain_order(data.frame[column.name], column)
    needed = [column.name, *measure.needed]
    with_target = ChosenRows.of(data, available & data.frame[needed].notna().all(axis=1).to_numpy(), counts)
    response = response_in(data, outcome, with_target, read_target, options)
    if measure.exposure and not measure.exposure.stored_per:
        # A column that gives the count away is no function of the rate, so the rules look at the count first.
        counted = replace(data, frame=data.frame.assign(**{column.name: table.frame[column.name]}))
        of_count = _roles(measure.without_columns(counted), with_target, response, options, handling).columns
        measure = replace(measure, outcomes=tuple(role for role in of_count.values() if role.role == "outcome"))
    roles = _roles(measure.without_columns(data), with_target, response, options, handling)
    check_dependence(table, with_target.mask, roles.structure, options, has_event=bool(measure.event))
    roles = roles.with_counts(table, counted_by) if counted_by else roles
    roles = roles.with_measured(table, measure.roles)
    data, options = roles.prepare(data), with_levels(options, roles)
    structure, names, findings = roles.structure, list(roles.predictors), left_out(roles)
    if handling.adapts and structure.timeline and not (response.classes or counted_by or measure.kind):
        unfinished = unfinished_rows(structure.timeline, response.in_units(response.values), column)
        if unfinished is not None:
            available[np.flatnonzero(with_target.mask)[unfinished]] = False
            notes.append(Finding("unfinished_period", list(structure.timeline.columns)))

    # Leaving a column out can bring back the rows that only it was missing, so choose again until nothing changes.
    made: dict[tuple[str, int], list[Variable]] = {}
    while True:
        complete = [] if handling.fill_gaps else names
        is_complete = [data.frame[name].notna().to_numpy() for name in complete]
        rows = ChosenRows.of(data, np.logical_and.reduce([available, with_target.mask, *is_complete]), counts)
        dropped = rows_dropped(data, [*needed, *complete], ChosenRows.of(data, available, counts), rows)
        # Rows only ever come back, so the same count means the same rows.
        count, is_linear = rows.count(), not (response.classes or measure.family)
        check_rows(count, take(outcome, rows.mask), dropped, findings, options)
        made = {
            (name, count): made.get((name, count))
            or make_variables(data, name, rows, options, structure, handling, is_linear)
            for name in names
        }
        variables = [variable for of_column in made.values() for variable in of_column]
        limit = MAX_TERMS if options.features else _most_slopes(response, count, handling)
        is_too_wide = slopes_of(variables) > (limit if options.features else min(limit, count // 2))
        fewer = [most for most in LEVELS_IF_TOO_WIDE if most < (handling.most_levels or MAX_TERMS)]
        if is_too_wide and handling.pool_levels and fewer:
            handling, made = replace(handling, most_levels=fewer[0]), {}
            continue
        useless = [Finding("constant", [each.name]) for each in variables if each.part is None and each.is_constant]
        if is_too_wide and not (useless or options.features):
            twins = (name for members in roles.sets for name in members[1:] if name not in handling.required)
            useless = [Finding("twin", [name]) for name in twins]
        if data.people and not useless:
            useless = [Finding("few_people", [each.name]) for each in variables if is_about_few(each, rows)]
        if not useless:
            kept = rows.mask[with_target.mask]
            variables = with_references(variables, options)
            check_size(variables, count, limit, options, findings)
            frame = Frame(
                variables={variable.name: variable for variable in variables},
                positions=np.flatnonzero(rows.mask),
                weights=rows.weights,
                counted_by=counted_by,
                exposure=measure.exposure_in(data, rows.mask),
                sampling_weights=measure.sampling_weights_in(data, rows.mask, rows.weights),
                seed=options.seed,
                intercept=options.intercept,
                groups=structure.groups and structure.groups.take(kept),
                blocks=structure.blocks and structure.blocks.take(kept),
                timeline=structure.timeline and structure.timeline.take(kept),
                # The cells of a table of counts have no order.
                stamps=() if counted_by else tuple(stamp.take(kept) for stamp in structure.stamps),
                sets=roles.sets,
                within=tuple(each.column for each in roles.within),
                people=data.people,
                persons=rows.persons,
                names=table.frame[table.name_column] if table.name_column else None,
            )
            if not (redundant := redundant_before_filling(frame)):
                chosen = Dataset(
                    frame, response if kept.all() else response_in(data, outcome, rows, read_target, options)
                )
                chosen = shuffled_and_filled(chosen, table, rows.mask)
                # Each fold fills its own gaps, and so cannot use its part of this matrix.
                matrix = (chosen.with_frame(split=None) if frame.gaps else chosen).matrix(straight_terms(variables))
                redundant = [name for name in names if name not in matrix.main_spans]
            useless = [Finding("redundant", [name]) for name in names if name in redundant]
        if not useless:
            break
        findings += useless
        roles = roles.without({finding.columns[0]: finding.code for finding in useless})
        names = list(roles.predictors)

    if totals := np.intersect1d(table.likely_totals, frame.positions).tolist() if table.likely_totals else []:
        numbers = [position + 1 for position in totals[:TOTALS_LISTED]]
        notes.append(Finding("total_rows", details={"count": len(totals), "rows": numbers}))
    if column.censored:
        notes.append(Finding("censored", [column.name], {"count": column.censored}))
    findings += redundant_levels(matrix)
    return Selection(
        chosen, matrix, roles, merged(findings) + notes + dropped + filled_finding(chosen) + rare_levels_finding(frame)
    )


def _most_slopes(response: Response, rows: int, handling: Handling) -> int:
    """Many classes multiply the coefficients. A model that searches leaves half of what they allow to the search."""
    if not isinstance(response, Classes):
        return MAX_TERMS
    allowed = Logistic(classes=len(response.classes)).most_columns(rows)
    return min(MAX_TERMS, allowed // 2 if handling.adapts else allowed - 1)


def _roles(data: Data, rows: ChosenRows, response: Response, options: ModelOptions, handling: Handling) -> Roles:
    return find_roles(
        data,
        rows.mask,
        response.outcomes[response.main_outcome],
        options,
        handling.required,
        classes=response.values if response.classes else None,
        weights=rows.weights,
        adapts=handling.adapts,
        fills_gaps=handling.fill_gaps,
        seeks_treatment=handling.seeks_treatment,
    )
