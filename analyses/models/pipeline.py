"""The steps that every model goes through: fit, check, choose the covariance, compare and validate."""

from collections.abc import Mapping
from dataclasses import replace

from kaiki import NotApplicable

from .checks import Check, run_checks
from .checks.collinearity import variance_inflation
from .coefficients import coefficient_table
from .comparisons.associations import associations_of
from .comparisons.comparison import Comparer
from .comparisons.interactions import interactions_of
from .comparisons.unadjusted import reversals_of, with_unadjusted
from .dependence import dependence_of
from .findings import Finding
from .fits import Fit
from .inference import fit_for_inference
from .model import Model
from .overall_test import passes_overall_test
from .validation import HeldOut, cross_validate


def build_model(
    fit: Fit,
    selection_findings: list[Finding],
    *,
    is_searched: bool = False,
    held_out: HeldOut | None = None,
    steps: Mapping[str, float] | None = None,
    remedied: Check | None = None,
) -> Model:
    """Take a fit through every step. The model that `is_searched` also tells interactions and reversals.

    A check that an earlier fit failed, and that this one has `remedied`, is told in place of its own.
    """
    frame, matrix = fit.frame, fit.matrix
    fit = replace(
        _converged(fit).with_sample(), covariance=dependence_of(frame).covariance(fit), is_searched=is_searched
    )
    verdicts = run_checks(fit)
    if remedied:
        verdicts = [*(check for check in verdicts if check.code != remedied.code), remedied]
    fit = _with_final_covariance(fit, verdicts)

    comparer = Comparer(_converged(fit_for_inference(fit)))
    associations = associations_of(
        comparer, variance_inflation(comparer.fit.matrix) if is_searched else {}, steps or {}
    )
    if is_searched:
        associations = with_unadjusted(comparer.fit, associations)
    reversals = reversals_of(comparer, associations) if is_searched else []
    held_out = held_out or cross_validate(fit)
    passes = passes_overall_test(fit, held_out)

    order = list(comparer.fit.frame.variables)
    in_table_order = sorted(associations, key=lambda association: order.index(association.variable))
    used = [frame.variables[name] for name in matrix.main_spans]
    found: list[Finding] = [check.record for check in verdicts if check.found]
    return Model(
        target=fit.response.name,
        rows_used=max(frame.size, held_out.data.frame.rows),
        predictors=list(dict.fromkeys(variable.column for variable in used)),
        references={each.name: each.reference for each in used if each.reference is not None and each.part is None},
        intercept=matrix.intercept,
        seed=frame.seed,
        family=fit.family.name,
        group=frame.groups.column if frame.groups else None,
        time=list(frame.timeline.columns) if frame.timeline else [],
        weights=frame.counted_by,
        covariance=fit.covariance.kind,
        terms=coefficient_table(comparer.fit),
        comparisons=[
            comparison
            for association in in_table_order
            for comparison in association.comparisons
            if comparison.part != "between"
        ],
        associations=associations,
        checks=[check.record for check in verdicts],
        findings=found + [reversal.finding for reversal in reversals] + selection_findings,
        selection_findings=selection_findings,
        cross_validation=held_out.metrics(passes_overall_test=passes),
        passes_overall_test=passes,
        fit=fit,
        held_out=held_out,
        verdicts=verdicts,
        comparer=comparer,
        memory={},
        moderations=interactions_of(comparer, associations),
        reversals=reversals,
    )


def _converged(fit: Fit) -> Fit:
    if not fit.converged:
        raise NotApplicable("not_converged", values={"target": fit.response.name, "terms": []}, source=__file__)
    return fit


def _with_final_covariance(fit: Fit, verdicts: list[Check]) -> Fit:
    """Filled rows have larger errors than the rest, and Poisson's variance is never taken on trust."""
    is_uneven = any(check.found and check.code == "heteroscedasticity" for check in verdicts)
    covariance = fit.covariance
    if covariance.clusters is None and (is_uneven or not fit.family.trusts_variances or fit.frame.gaps):
        covariance = dependence_of(fit.frame).covariance(fit, robust=True)
    return replace(fit, covariance=covariance)
