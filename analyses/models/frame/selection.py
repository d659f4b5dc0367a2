"""From a table and options to the design of a straight-line model, with a finding for all that is left out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import msgspec
import numpy as np
import pandas as pd

from kaiki import Column, Data, InputError, NotApplicable, TerminalMessages, Translator, written_option

from ...numerics.arrays import Integers, Mask
from ...options import ModelOptions
from ...roles import expand, find_structure, find_weights
from ...roles.restatement import restating_columns
from ..design import Design
from ..findings import Finding
from ..splitters import shuffled_order
from ..terms import Number, main_effect
from ..variables import RARE_BELOW, Variable
from .categories import in_plain_order, rare_levels
from .columns import Handling, choose_columns, make_variables, take
from .frame import Frame
from .gaps import Filling, filled_finding, gaps_of
from .seasons import SEASONS
from .sharing import shared_design
from .target import Target, without_rare_classes

message = TerminalMessages(__file__)

AnyOptions = TypeVar("AnyOptions", bound=ModelOptions)
TargetReader = Callable[["pd.Series[Any]", Column], Target]
MIN_ROWS = 4
MAX_TERMS = 500
TOTALS_LISTED = 20
# Up to this size the rows are put in their shuffled order, so that not even rounding depends on the table's order.
REORDERED_ROWS = 200_000
TEXTBOOK = Handling()


@dataclass(frozen=True, eq=False)
class Selection:
    design: Design
    findings: list[Finding]
    """What was left out, filled in or pooled on the way."""


def with_exact_names(data: Data, options: AnyOptions) -> AnyOptions:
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


def select(data: Data, options: ModelOptions, read_target: TargetReader, handling: Handling = TEXTBOOK) -> Selection:
    """`options` must have exact names."""
    available, notes = _rows_available(data, options)
    weights = find_weights(data, options.target, options.weights, options.features)
    positions: Integers = np.arange(len(available))
    table = data
    if weights:
        data, positions = expand(data, weights, available, keep=options.features)
        available = np.ones(len(positions), dtype=bool)
    column = data.columns[options.target]
    outcome = data.frame[column.name] if handling.adapts else in_plain_order(data.frame[column.name], column)
    with_target = available & outcome.notna().to_numpy()
    target = _target(data, take(outcome, with_target), read_target, options)
    y = (target.values == target.counts.argmax()).astype(np.float64) if target.classes else target.values
    structure = find_structure(data, with_target, y, options, handling.required)
    names, findings = choose_columns(data, options, with_target, structure, handling)
    if handling.adapts and not options.features:
        suspects = [name for name in names if name not in (*handling.required, *structure.columns)]
        restating = restating_columns(
            data, suspects, np.flatnonzero(with_target), np.exp(y) if target.logged else target.values
        )
        if 0 < len(restating) < len(names):
            names = [name for name in names if name not in restating]
            findings.append(Finding("leakage", restating, {"left_out": True}))

    # Leaving a column out can bring back the rows that only it was missing, so choose again until nothing changes.
    made: dict[tuple[str, int], list[Variable]] = {}
    while True:
        rows = with_target.copy()
        for name in [] if handling.fill_gaps else names:
            rows &= data.frame[name].notna().to_numpy()
        dropped = _rows_dropped(data, [column.name, *([] if handling.fill_gaps else names)], available, rows)
        _check_rows(rows, dropped, findings, options)
        # Rows only ever come back, so the same count means the same rows.
        count, is_linear = int(rows.sum()), not target.classes
        made = {
            (name, count): made.get((name, count))
            or make_variables(data, name, rows, options, structure, handling, is_linear)
            for name in names
        }
        variables = [variable for of_column in made.values() for variable in of_column]
        useless = [Finding("constant", [each.name]) for each in variables if each.part is None and each.is_constant]
        if not useless:
            kept = rows[with_target]
            kept_target = target if kept.all() else _target(data, take(outcome, rows), read_target, options)
            variables = _with_references(variables, options)
            _check_size(variables, count, options, findings)
            frame = Frame(
                target=kept_target,
                variables={variable.name: variable for variable in variables},
                positions=positions[rows],
                intercept=options.intercept,
                groups=structure.groups and structure.groups.take(kept),
                timeline=structure.timeline and structure.timeline.take(kept),
                stamps=tuple(stamp.take(kept) for stamp in structure.stamps),
                weights=weights,
                people=data.people,
            )
            if not (redundant := _redundant_before_filling(frame)):
                design = shared_design(table, _straight_design, frame, options.seed)
                redundant = [name for name in names if name not in design.main_spans]
            useless = [Finding("redundant", [name]) for name in names if name in redundant]
        if not useless:
            break
        findings += useless
        names = [name for name in names if not any(name in finding.columns for finding in useless)]

    frame = design.frame
    if totals := np.intersect1d(table.likely_totals, frame.positions).tolist() if table.likely_totals else []:
        numbers = [position + 1 for position in totals[:TOTALS_LISTED]]
        notes.append(Finding("total_rows", details={"count": len(totals), "rows": numbers}))
    if column.censored:
        notes.append(Finding("censored", [column.name], {"count": column.censored}))
    findings += _redundant_levels(design)
    return Selection(design, _merged(findings) + notes + dropped + filled_finding(frame) + _rare_levels(frame))


def _straight_design(frame: Frame, seed: int) -> Design:
    main = [variable for variable in frame.variables.values() if variable.part not in SEASONS]
    order = shuffled_order(main, frame.y, seed)
    frame = frame.take(order) if frame.rows <= REORDERED_ROWS else replace(frame, order=order)
    if gaps := gaps_of(frame):
        frame = Filling.learn(frame, gaps).apply(frame)
    # A flag for gaps often repeats a level for gaps, and then it is the flag that goes.
    main.sort(key=lambda variable: variable.part == "gap")
    return Design.of(frame.with_split(), [main_effect(variable) for variable in main])


def _redundant_before_filling(frame: Frame) -> list[str]:
    """Numbers that others determine wherever all are known. Filled values would hide that by a hair."""
    if not (gaps := gaps_of(frame)):
        return []
    complete = frame.take(np.flatnonzero(~np.logical_or.reduce(list(gaps.values()))))
    numbers = [each for each in complete.variables.values() if not each.levels and each.part is None]
    if complete.rows < 3 * len(numbers):
        return []
    names = [each.name for each in numbers if not each.is_constant]
    kept = Design.of(complete, [Number(name) for name in names]).main_spans if names else {}
    return [name for name in names if name not in kept]


def _redundant_levels(design: Design) -> list[Finding]:
    headings = [design.whole.headings[index] for index in design.dropped] if design.whole else []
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


def _target(data: Data, outcome: pd.Series[Any], read_target: TargetReader, options: ModelOptions) -> Target:
    column = data.columns[options.target]
    _check_target(column, outcome, options)
    target = read_target(outcome, column)
    if not (data.people and target.classes):
        return target
    if pooled := without_rare_classes(target, outcome):
        return pooled
    raise NotApplicable("few_people", {"rows": RARE_BELOW}, values=_no_results(options, []), source=__file__)


def _check_target(target: Column, values: pd.Series[Any], options: ModelOptions) -> None:
    if target.private or target.type == "date":
        raise InputError(message("target_private" if target.private else "target_date", column=target.name))
    if len(values) < _rows_needed(options):
        raise InputError(message("few_targets", column=target.name, rows=len(values), needed=_rows_needed(options)))
    if (values == values.iloc[0]).all():
        raise InputError(message("target_constant", column=target.name))


def _rows_dropped(data: Data, names: list[str], available: Mask, rows: Mask) -> list[Finding]:
    count = int(available.sum() - rows.sum())
    if not count:
        return []
    counts = {name: int(take(data.frame[name], available).isna().sum()) for name in names}
    missing = {name: counts[name] for name in sorted(counts, key=lambda name: -counts[name]) if counts[name]}
    return [Finding("rows_dropped", list(missing), {"count": count, "of": int(available.sum()), "missing": missing})]


def _check_rows(rows: Mask, dropped: list[Finding], found: list[Finding], options: ModelOptions) -> None:
    count, needed = int(rows.sum()), _rows_needed(options)
    if count >= needed:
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
