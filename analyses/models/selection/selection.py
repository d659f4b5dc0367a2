"""From a table and options to the matrix of a straight-line model, with a finding for all that is left out."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from zlib import crc32

import msgspec
import numpy as np
import pandas as pd

from kaiki import (
    SMALLEST_GROUP,
    Column,
    Data,
    InputError,
    NotApplicable,
    TerminalMessages,
    Translator,
    singles_out,
    written_option,
)

from ...numerics.arrays import Mask
from ...numerics.limits import LIMITS
from ...options import ModelOptions
from ...roles import Roles, find_roles, find_weights
from ...roles.counts import without_counts
from ...roles.measure import PLAIN, Measure
from ...roles.unfinished import unfinished_rows
from ..dataset import Dataset
from ..dependence import with_folds
from ..findings import Finding
from ..frame.frame import Frame
from ..frame.seasons import SEASONS
from ..frame.shuffle import shuffled_order
from ..frame.variables import Variable
from ..gaps.filling import Filling, filled_finding
from ..matrix.model_matrix import ModelMatrix
from ..responses import Classes, Response
from ..terms import Number, main_effect, straight_terms
from .categories import in_plain_order, rare_levels
from .columns import ChosenRows, Handling, make_variables, take
from .target import TargetReader, without_rare_classes

message = TerminalMessages(__file__)

AnyOptions = TypeVar("AnyOptions", bound=ModelOptions)
MIN_ROWS = 4
MAX_TERMS = 500
LEVELS_IF_TOO_WIDE = 60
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
        exclude=exact(options.exclude),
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
    available, notes = _rows_available(data, options)
    counted_by = find_weights(data, options.target, options.weights, (*options.features, *measure.needed))
    counts = np.nan_to_num(data.frame[counted_by].to_numpy()) if counted_by else None
    table = data.protected(counted_by)
    data = measure.prepare(table, options.target)
    if counted_by and counts is not None:
        _check_counts(counted_by, options, handling)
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
    response = _response(data, outcome, with_target, read_target, options)
    if measure.exposure and not measure.exposure.stored_per:
        # A column that gives the count away is no function of the rate, so the rules look at the count first.
        counted = replace(data, frame=data.frame.assign(**{column.name: table.frame[column.name]}))
        of_count = _roles(measure.without_columns(counted), with_target, response, options, handling).columns
        measure = replace(measure, outcomes=tuple(role for role in of_count.values() if role.role == "outcome"))
    roles = _roles(measure.without_columns(data), with_target, response, options, handling)
    roles = roles.with_counts(table, counted_by) if counted_by else roles
    roles = roles.with_measured(table, measure.roles)
    data, options = roles.prepare(data), _with_levels(options, roles)
    structure, names, findings = roles.structure, list(roles.predictors), _left_out(roles)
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
        dropped = _rows_dropped(data, [*needed, *complete], ChosenRows.of(data, available, counts), rows)
        # Rows only ever come back, so the same count means the same rows.
        count, is_linear = rows.count(), not (response.classes or measure.family)
        _check_rows(count, dropped, findings, options)
        made = {
            (name, count): made.get((name, count))
            or make_variables(data, name, rows, options, structure, handling, is_linear)
            for name in names
        }
        variables = [variable for of_column in made.values() for variable in of_column]
        is_too_wide = sum(len(each.coded) or 1 for each in variables) > MAX_TERMS
        if is_too_wide and handling.pool_levels and not handling.most_levels:
            handling, made = replace(handling, most_levels=LEVELS_IF_TOO_WIDE), {}
            continue
        useless = [Finding("constant", [each.name]) for each in variables if each.part is None and each.is_constant]
        if data.people and not useless:
            useless = [Finding("few_people", [each.name]) for each in variables if _singles_out(each, rows)]
        if not useless:
            kept = rows.mask[with_target.mask]
            variables = _with_references(variables, options)
            _check_size(variables, count, options, findings)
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
                timeline=structure.timeline and structure.timeline.take(kept),
                # The cells of a table of counts have no order.
                stamps=() if counted_by else tuple(stamp.take(kept) for stamp in structure.stamps),
                sets=roles.sets,
                within=tuple(each.column for each in roles.within),
                people=data.people,
                persons=rows.persons,
                names=table.frame[table.name_column] if table.name_column else None,
            )
            if not (redundant := _redundant_before_filling(frame)):
                chosen = Dataset(
                    frame, response if kept.all() else _response(data, outcome, rows, read_target, options)
                )
                chosen = _shuffled_and_filled(chosen, table, rows.mask)
                matrix = chosen.matrix(straight_terms(variables))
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
    findings += _redundant_levels(matrix)
    return Selection(
        chosen, matrix, roles, _merged(findings) + notes + dropped + filled_finding(chosen) + _rare_levels(frame)
    )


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


def _with_levels(options: ModelOptions, roles: Roles) -> ModelOptions:
    """Labels and treatments are categories, and a control is the reference."""
    experiment = roles.experiment
    control = {experiment.treatment: experiment.control} if experiment and experiment.control else {}
    categorical = (*options.categorical, *roles.categorical)
    return msgspec.structs.replace(options, categorical=categorical, reference=control | options.reference)


def _left_out(roles: Roles) -> list[Finding]:
    outcomes = [name for name, each in roles.columns.items() if each.role == "outcome" and each.reason != "sibling"]
    others = [each for each in roles.columns.values() if each.role == "unused" or each.reason == "sibling"]
    findings = [Finding(each.reason, [each.column]) for each in others if each.reason != "excluded"]
    return findings + [Finding("leakage", outcomes, {"left_out": True})] * bool(outcomes)


def _shuffled_and_filled(data: Dataset, table: Data, rows: Mask) -> Dataset:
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


def _singles_out(variable: Variable, rows: ChosenRows) -> bool:
    """Whether under five people have a number of their own in these rows, as can be once others are dropped."""
    if variable.levels or variable.part or variable.private:
        return False
    values = variable.values if variable.gaps is None else np.where(variable.gaps, np.nan, variable.values)
    return singles_out(pd.Series(values), rows.persons, rows.weights)


def _check_counts(counted_by: str, options: ModelOptions, handling: Handling) -> None:
    if counted_by in (*handling.required, options.group, *(options.time if isinstance(options.time, tuple) else ())):
        raise InputError(message("counts_in_option", column=counted_by, option=written_option("weights", False)))


def _redundant_before_filling(frame: Frame) -> list[str]:
    """Numbers that others determine wherever all are known. Filled values would hide that by a hair."""
    if not (gaps := frame.gaps):
        return []
    complete = frame.take(np.flatnonzero(~np.logical_or.reduce(list(gaps.values()))))
    numbers = [each for each in complete.variables.values() if not each.levels and each.part is None]
    if complete.rows < 3 * len(numbers):
        return []
    names = [each.name for each in numbers if not each.is_constant]
    kept = ModelMatrix(complete, [Number(name) for name in names]).main_spans if names else {}
    return [name for name in names if name not in kept]


def _redundant_levels(matrix: ModelMatrix) -> list[Finding]:
    headings = [matrix.all_headings[index] for index in matrix.dropped]
    if not (levels := [heading for heading in headings if heading.level is not None]):
        return []
    columns = list(dict.fromkeys(heading.variables[0] for heading in levels))
    return [Finding("redundant", columns, {"terms": [heading.name for heading in levels]})]


def _rare_levels(frame: Frame) -> list[Finding]:
    group = frame.groups and frame.groups.column
    categories = [each for each in frame.variables.values() if each.levels and each.part is None and each.name != group]
    rare = {each.name: list(each.pooled) or rare_levels(each) for each in categories}
    if not (rare := {name: levels for name, levels in rare.items() if levels}):
        return []
    details = {
        # Naming a level of one person would single that person out.
        "levels": {} if frame.people else rare,
        "pooled_into": {each.name: each.pooled_into for each in categories if each.pooled},
    }
    return [Finding("rare_levels", list(rare), details)]


def _rows_available(data: Data, options: ModelOptions) -> tuple[Mask, list[Finding]]:
    available = np.ones(len(data.frame), dtype=bool)
    for number in options.skip_rows:
        if number > len(available):
            raise InputError(message("no_such_row", number=number, rows=len(available)))
        available[number - 1] = False
    totals = [position for position in data.proven_totals if available[position]]
    counts = {"subtotals": len(totals), "rows_skipped": int((~available).sum())}
    available[totals] = False
    return available, [Finding(code, details={"count": count}) for code, count in counts.items() if count]


def _rows_needed(options: ModelOptions) -> int:
    return MIN_ROWS - 1 if options.features else MIN_ROWS


def _response(
    data: Data, outcome: pd.Series[Any], rows: ChosenRows, read_target: TargetReader, options: ModelOptions
) -> Response:
    column, values = data.columns[options.target], take(outcome, rows.mask)
    response: Response | None = None
    if column.private != "few_people":
        _check_target(column, values, rows.count(), options)
        response = read_target(values, column, rows.weights)
    if response and data.people and isinstance(response, Classes):
        response = without_rare_classes(response, values, rows.persons)
    if response is None:
        raise NotApplicable("few_people", {"rows": SMALLEST_GROUP}, values=_no_results(options, []), source=__file__)
    return response


def _check_target(target: Column, values: pd.Series[Any], count: int, options: ModelOptions) -> None:
    if target.private or target.type == "date":
        raise InputError(message("target_private" if target.private else "target_date", column=target.name))
    if count < _rows_needed(options):
        raise InputError(message("few_targets", column=target.name, rows=count, needed=_rows_needed(options)))
    if (values == values.iloc[0]).all():
        raise InputError(message("target_constant", column=target.name))


def _rows_dropped(data: Data, names: list[str], available: ChosenRows, rows: ChosenRows) -> list[Finding]:
    count = available.count() - rows.count()
    if not count:
        return []
    counts = {name: available.count(take(data.frame[name], available.mask).isna().to_numpy()) for name in names}
    missing = {name: counts[name] for name in sorted(counts, key=lambda name: -counts[name]) if counts[name]}
    return [Finding("rows_dropped", list(missing), {"count": count, "of": available.count(), "missing": missing})]


def _check_rows(count: int, dropped: list[Finding], found: list[Finding], options: ModelOptions) -> None:
    if count >= (needed := _rows_needed(options)):
        return
    if not options.features:
        raise _does_not_apply("few_complete_rows", options, found + dropped, rows=count)
    raise InputError(message("few_complete", rows=count, needed=needed, columns=dropped[0].columns))


def _check_size(variables: list[Variable], rows: int, options: ModelOptions, findings: list[Finding]) -> None:
    if not variables:
        raise _does_not_apply("no_predictors", options, findings)
    slopes = sum(main_effect(variable).width for variable in variables if variable.part not in SEASONS)
    if rows <= slopes + options.intercept or (not options.features and rows < 2 * slopes):
        few_rows = Finding("few_rows", details={"rows": rows, "terms": slopes})
        raise _does_not_apply("too_many_terms", options, [*findings, few_rows], **few_rows.details)
    if slopes > MAX_TERMS:
        raise _does_not_apply("over_limit", options, findings, terms=slopes, limit=MAX_TERMS)


def _with_references(variables: list[Variable], options: ModelOptions) -> list[Variable]:
    """With no intercept to stand for its reference level, one category needs a term for each level."""
    for variable in variables:
        if variable.name in options.reference and not variable.levels:
            option = written_option("categorical", [variable.name])
            raise InputError(message("reference_of_number", column=variable.name, option=option))
    categories = [variable.name for variable in variables if variable.levels and variable.part is None]
    if options.intercept or not categories:
        return variables
    chosen = next((name for name in categories if name not in options.reference), None)
    if chosen is None:
        option = written_option("intercept", False)
        raise InputError(message("reference_without_intercept", column=categories[0], option=option))
    return [replace(variable, reference=None) if variable.name == chosen else variable for variable in variables]


def _does_not_apply(reason: str, options: ModelOptions, findings: list[Finding], **details: int) -> NotApplicable:
    def advice(t: Translator) -> str:
        return t("choose_columns", option=t.option("features", ["COLUMN"]))

    return NotApplicable(reason, details, values=_no_results(options, findings), source=__file__, advice=advice)


def _no_results(options: ModelOptions, findings: list[Finding]) -> dict[str, object]:
    return {"target": options.target, "terms": [], "findings": _merged(findings)}


def _merged(findings: list[Finding]) -> list[Finding]:
    """One finding for each reason, with all of its columns."""
    columns: dict[str, list[str]] = {}
    for finding in findings:
        if not finding.details:
            columns.setdefault(finding.code, []).extend(finding.columns)
    return [Finding(code, names) for code, names in columns.items()] + [f for f in findings if f.details]
