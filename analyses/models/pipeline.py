"""The steps that every model goes through: fit, check, choose the covariance, compare and validate."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtrc, stdtr

from ..numerics.arrays import Floats
from .checks import run_checks
from .checks.collinearity import variance_inflation
from .coefficients import coefficient_table
from .comparisons.associations import associations_of
from .comparisons.averages import Averager
from .comparisons.comparison import Comparer
from .comparisons.interactions import interactions_of
from .comparisons.unadjusted import reversals_of, with_unadjusted
from .covariance import classical, for_dependent_rows, hc3, with_filling_error
from .design import Design
from .families import Family, Fit
from .findings import Finding
from .fitted import Fitted
from .frame.gaps import gaps_of
from .model import Model
from .validation import HeldOut, cross_validate

QUICK_ROWS = 1500
# Noise wins on held-out rows about one time in seven, so a win counts only if the model as a whole has this p-value.
BEYOND_LUCK = 0.05


def build_model(
    design: Design,
    family: Family,
    seed: int,
    selection_findings: list[Finding],
    *,
    adapts: bool = False,
    held_out: HeldOut | None = None,
) -> Model:
    """`adapts` is set for the model that was searched for, which also tells interactions and reversals."""
    frame, fit = design.frame, family.shared_fit(design)
    fitted = Fitted(fit, for_dependent_rows(fit) or classical(fit), adapts)
    verdicts = run_checks(fitted)
    is_uneven = any(check.found and check.code == "heteroscedasticity" for check in verdicts)
    fitted = _with_final_covariance(fitted, is_uneven)

    comparer = Comparer(Averager(design, family, fit.coefficients), fitted.covariance, fit.is_penalized)
    quick = replace(comparer, averager=Averager(design, family, fit.coefficients, QUICK_ROWS))
    associations = associations_of(comparer, quick, variance_inflation(design) if adapts else {})
    if adapts:
        associations = with_unadjusted(fitted, associations)
    reversals = reversals_of(fitted, associations) if adapts else []
    held_out = held_out or cross_validate(fit)

    order = list(frame.variables)
    in_table_order = sorted(associations, key=lambda association: order.index(association.variable))
    used = [frame.variables[name] for name in design.main_spans]
    found: list[Finding] = [check.record for check in verdicts if check.found]
    return Model(
        target=frame.target.name,
        rows_used=max(frame.rows, held_out.frame.rows),
        predictors=list(dict.fromkeys(variable.column for variable in used)),
        references={each.name: each.reference for each in used if each.reference is not None and each.part is None},
        intercept=design.intercept,
        seed=seed,
        family=family.name,
        group=frame.groups.column if frame.groups else None,
        time=list(frame.timeline.columns) if frame.timeline else [],
        weights=frame.weights,
        covariance=fitted.covariance.kind,
        terms=coefficient_table(fitted),
        comparisons=[comparison for association in in_table_order for comparison in association.comparisons],
        associations=associations,
        checks=[check.record for check in verdicts],
        findings=found + [reversal.finding for reversal in reversals] + selection_findings,
        selection_findings=selection_findings,
        cross_validation=held_out.summarize(beyond_luck=is_beyond_luck(fitted, held_out)),
        fitted=fitted,
        held_out=held_out,
        verdicts=verdicts,
        comparer=comparer,
        quick_comparer=quick,
        memory={},
        moderations=interactions_of(comparer, quick, associations),
        reversals=reversals,
    )


def _with_final_covariance(fitted: Fitted, is_uneven: bool) -> Fitted:
    """Filled rows have larger errors than the rest, and Poisson's variance is never taken on trust."""
    fit, covariance = fitted.fit, fitted.covariance
    needs_robust = is_uneven or not fit.family.trusts_variances or bool(gaps_of(fitted.frame))
    if needs_robust and covariance.clusters is None and not fit.is_penalized:
        covariance = hc3(fit)
    return replace(fitted, covariance=with_filling_error(covariance, fit))


def overall_test(fitted: Fitted) -> tuple[float, float] | None:
    """F and its p-value for the model being only a constant, under the same covariance as the intervals."""
    fit, constant = fitted.fit, fitted.design.constant
    if fit.is_exact:
        return None
    contrasts: Floats = np.eye(fitted.design.size)
    if constant is not None:
        contrasts = np.linalg.qr(constant[:, None], mode="complete")[0].T[1:]
    contrasts = np.kron(np.eye(len(fit.coefficients)), contrasts)
    return fitted.covariance.joint_test(contrasts @ fit.coefficients.ravel(), contrasts)


def null_log_likelihood(fit: Fit) -> float:
    counts = fit.design.frame.target.counts
    return float(counts @ np.log(counts / counts.sum()))


def is_beyond_luck(fitted: Fitted, held_out: HeldOut) -> bool:
    fit = fitted.fit
    if fit.is_exact or held_out.split.kind == "forward":
        return True
    if fit.log_likelihood is not None and fitted.covariance.clusters is None:
        statistic = max(0.0, 2 * (fit.log_likelihood - null_log_likelihood(fit)))
        return bool(chdtrc(fitted.design.tested * len(fit.coefficients), statistic) < BEYOND_LUCK)
    if test := overall_test(fitted):
        return test[1] < BEYOND_LUCK
    return _wins_in_most_groups(held_out)


def _wins_in_most_groups(held_out: HeldOut) -> bool:
    """With too few groups to test all the terms at once: a t-test of each group's held-out gain over a constant."""
    frame, family = held_out.frame, held_out.family
    if frame.target.classes:
        baseline = -2 * np.log(frame.target.counts / frame.rows)[frame.y]
    else:
        baseline = family.deviances(frame.y, np.full_like(held_out.scores, family.null_score(frame.y)))
    codes = frame.clusters.codes if frame.clusters else np.arange(frame.rows)
    gains = np.bincount(codes, baseline - family.deviances(frame.y, held_out.scores))
    statistic = gains.mean() / (gains.std(ddof=1) or 1e-300) * np.sqrt(len(gains))
    return bool(stdtr(len(gains) - 1, -statistic) < BEYOND_LUCK)
