"""Which rows and columns go into a model, and why the others do not."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from kaiki import Column, Data, InputError, NotApplicable

from .arrays import Mask
from .columns import as_predictor
from .design import Design, Predictor
from .findings import Finding
from .options import ModelOptions

MIN_ROWS = 4
MAX_TERMS = 500
MOSTLY_MISSING = 0.5
MOSTLY_UNIQUE = 0.5
TOTALS_LISTED = 20


@dataclass(frozen=True)
class Selection:
    target: Column
    outcome: pd.Series[Any]
    target_logged: bool
    design: Design
    rows: Mask
    findings: list[Finding]


def select(data: Data, options: ModelOptions) -> Selection:
    options = _with_exact_names(data, options)
    target = data.columns[options.target]
    available = _rows_available(data, options)
    skipped, subtotals = int((~available).sum()), np.array(data.proven_totals, dtype=np.intp)
    subtotals = subtotals[available[subtotals]]
    available[subtotals] = False
    with_target = available & data.frame[target.name].notna().to_numpy()
    _check_target(target, _take(data.frame[target.name], with_target))
    names, findings = _candidates(data, options, with_target)

    # Leaving a column out can bring back the rows that only it was missing, so choose again until nothing changes.
    while True:
        rows = with_target.copy()
        for name in names:
            rows &= data.frame[name].notna().to_numpy()
        dropped = _rows_dropped(data, [target.name, *names], available, rows)
        _check_rows(rows, dropped, target.name, findings, options)
        predictors = [_predictor(data, name, rows, options) for name in names]
        useless = [Finding("constant", [predictor.name]) for predictor in predictors if predictor.is_constant]
        if not useless:
            design = _design(predictors, int(rows.sum()), options, findings)
            redundant = design.redundant_terms()
            reduced = design.without(redundant)
            useless = [Finding("redundant", [name]) for name in names if name not in reduced.spans]
        if not useless:
            break
        findings += useless
        names = [name for name in names if not any(name in finding.columns for finding in useless)]

    if redundant:
        terms = [design.terms[index] for index in redundant]
        columns = list(dict.fromkeys(str(term.column) for term in terms))
        findings.append(Finding("redundant", columns, {"terms": [term.name for term in terms]}))
    outcome = _take(data.frame[target.name], rows)
    _check_target(target, outcome)
    if len(subtotals):
        findings.append(Finding("subtotals", details={"count": len(subtotals)}))
    if skipped:
        findings.append(Finding("rows_skipped", details={"count": skipped}))
    if totals := [position + 1 for position in data.likely_totals if rows[position]]:
        findings.append(Finding("total_rows", details={"count": len(totals), "rows": totals[:TOTALS_LISTED]}))
    return Selection(target, outcome, target.name in options.log, reduced, rows, _merged(findings) + dropped)


def _take(series: pd.Series[Any], rows: Mask) -> pd.Series[Any]:
    return series if rows.all() else series[rows]


def _with_exact_names(data: Data, options: ModelOptions) -> ModelOptions:
    def exact(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(data.column(name).name for name in names))

    named = ModelOptions(
        target=data.column(options.target).name,
        features=exact(options.features),
        exclude=exact(options.exclude),
        categorical=exact(options.categorical),
        log=exact(options.log),
        reference={data.column(name).name: level for name, level in options.reference.items()},
        intercept=options.intercept,
        skip_rows=options.skip_rows,
    )
    if named.target in named.features:
        raise InputError(f'"{named.target}" is the target, so it cannot be a feature too.')
    for name in named.log:
        if data.columns[name].type != "number" or name in named.categorical:
            raise InputError(f'"{name}" cannot be logged: it is not a numeric column.')
    for name in named.reference:
        if name != named.target and data.columns[name].type != "category" and name not in named.categorical:
            raise InputError(f'"{name}" cannot have a reference level: it is not categorical. Add --categorical.')
    return named


def _rows_available(data: Data, options: ModelOptions) -> Mask:
    available = np.ones(len(data.frame), dtype=bool)
    for number in options.skip_rows:
        if number > len(available):
            raise InputError(f"Row {number} cannot be skipped: the table has {len(available):,} rows.")
        available[number - 1] = False
    return available


def _check_target(target: Column, values: pd.Series[Any]) -> None:
    if target.private or target.type == "date":
        kind = {"identifier": "identifiers", "email": "e-mail addresses", "phone": "phone numbers", None: "dates"}
        raise InputError(
            f'"{target.name}" cannot be the target: it holds {kind.get(target.private, "free text")}. '
            "Choose a numeric or categorical column."
        )
    if len(values) < MIN_ROWS:
        raise InputError(f'Too few rows: {len(values)} have a value for "{target.name}", and a model needs {MIN_ROWS}.')
    if (values == values.iloc[0]).all():
        raise InputError(f'"{target.name}" cannot be the target: it has the same value in every usable row.')


def _candidates(data: Data, options: ModelOptions, rows: Mask) -> tuple[list[str], list[Finding]]:
    names, findings = [], []
    for name in options.features or data.columns:
        if name == options.target or name in options.exclude:
            continue
        values = _take(data.frame[name], rows)
        if reason := _reason_to_leave_out(data.columns[name], values, chosen=bool(options.features)):
            findings.append(Finding(reason, [name]))
        else:
            names.append(name)
    return names, findings


def _reason_to_leave_out(column: Column, values: pd.Series[Any], *, chosen: bool) -> str | None:
    filled = int(values.count())
    if not filled or (not chosen and 1 - filled / len(values) > MOSTLY_MISSING):
        return "mostly_missing"
    if not chosen:
        if column.private:
            return "free_text" if column.private == "free_text" else "identifier"
        if column.type == "date":
            return "date"
        # Prefectures or products with a row each name the rows; their terms would only repeat the target.
        if column.type == "category" and values.nunique() > max(MOSTLY_UNIQUE * filled, 2):
            return "identifier"
    # Found later, a constant with gaps would first have cost the other columns those rows.
    return "constant" if filled < len(values) and values.nunique() == 1 else None


def _predictor(data: Data, name: str, rows: Mask, options: ModelOptions) -> Predictor:
    return as_predictor(
        _take(data.frame[name], rows),
        data.columns[name],
        categorical=name in options.categorical,
        logged=name in options.log,
        reference=options.reference.get(name),
    )


def _rows_dropped(data: Data, names: list[str], available: Mask, rows: Mask) -> list[Finding]:
    count = int(available.sum() - rows.sum())
    if not count:
        return []
    counts = {name: int(_take(data.frame[name], available).isna().sum()) for name in names}
    missing = {name: counts[name] for name in sorted(counts, key=lambda name: -counts[name]) if counts[name]}
    return [Finding("rows_dropped", list(missing), {"count": count, "of": int(available.sum()), "missing": missing})]


def _check_rows(rows: Mask, dropped: list[Finding], target: str, found: list[Finding], options: ModelOptions) -> None:
    if rows.sum() >= MIN_ROWS:
        return
    if not options.features:
        raise _does_not_apply("few_complete_rows", options, found + dropped, rows=int(rows.sum()))
    raise InputError(
        f"Too few rows: {rows.sum()} are complete, and a model of {target} needs {MIN_ROWS}. "
        f"Values are missing in {', '.join(dropped[0].columns)}."
    )


def _design(predictors: list[Predictor], rows: int, options: ModelOptions, findings: list[Finding]) -> Design:
    if not predictors:
        raise _does_not_apply("no_predictors", options, findings)
    if not options.intercept:
        predictors = _with_every_level(predictors, options)
    slopes = sum(predictor.width for predictor in predictors)
    if rows <= slopes + options.intercept or (not options.features and rows < 2 * slopes):
        few_rows = Finding("few_rows", details={"rows": rows, "terms": slopes})
        raise _does_not_apply("too_many_terms", options, [*findings, few_rows], **few_rows.details)
    if slopes > MAX_TERMS:
        raise _does_not_apply("over_limit", options, findings, terms=slopes, limit=MAX_TERMS)
    return Design.of(predictors, options.intercept, rows)


def _with_every_level(predictors: list[Predictor], options: ModelOptions) -> list[Predictor]:
    """With no intercept to stand for its reference level, one categorical column needs a term for each level."""
    categories = [predictor.name for predictor in predictors if predictor.levels]
    chosen = next((name for name in categories if name not in options.reference), None)
    if categories and chosen is None:
        raise InputError(
            f'"{categories[0]}" cannot have a reference level: without an intercept, each of its levels has a term. '
            "Leave out --reference or --no-intercept."
        )
    return [
        replace(each, coded=tuple(range(len(each.levels))), reference=None) if each.name == chosen else each
        for each in predictors
    ]


def _does_not_apply(reason: str, options: ModelOptions, findings: list[Finding], **details: int) -> NotApplicable:
    values = {"target": options.target, "terms": [], "findings": _merged(findings)}
    return NotApplicable(reason, details, values=values, source=__file__)


def _merged(findings: list[Finding]) -> list[Finding]:
    """One finding for each reason, with all of its columns."""
    columns: dict[str, list[str]] = {}
    for finding in findings:
        if not finding.details:
            columns.setdefault(finding.code, []).extend(finding.columns)
    return [Finding(code, names) for code, names in columns.items()] + [f for f in findings if f.details]
