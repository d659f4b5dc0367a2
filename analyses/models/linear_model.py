"""A linear model from a table: the fit, its inference, its checks and the data for its figures."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from kaiki import Data, InputError, internal

from ..plotting.clouds import Cloud, make_cloud, normal_quantiles, trend
from . import design_checks, residual_checks
from .arrays import Floats
from .autocorrelation import check_autocorrelation
from .columns import as_numbers
from .curvature import check_curvature
from .design import differ_by_rounding
from .effects import Uncertainty, rank_effects
from .findings import Check, Finding
from .folds import BEYOND_LUCK
from .leakage import check_numeric_leakage
from .least_squares import LinearFit, fit_least_squares, standardize
from .model import Model, loggable_columns
from .options import ModelOptions
from .scenario import make_scenario
from .selection import Selection, select
from .terms import Coefficient, describe_terms
from .variance import check_variance


@dataclass(frozen=True, kw_only=True)
class LinearCoefficient(Coefficient):
    robust_std_error: float


@dataclass(frozen=True)
class CrossValidation:
    folds: int
    rmse: float
    baseline_rmse: float
    r_squared: float
    beats_baseline: bool


@dataclass(frozen=True)
class ResidualPlots:
    residuals: Cloud
    residual_trend: Floats
    quantiles: Cloud
    influence: Cloud
    lagged: Cloud | None


@dataclass(frozen=True, kw_only=True)
class LinearModel(Model):
    terms: list[LinearCoefficient]
    target_logged: bool
    target_mean: float
    target_deviation: float
    r: float
    r_squared: float
    adjusted_r_squared: float
    centred: bool
    """Whether R² and F compare the model with the mean. With nothing to act as an intercept, they compare with zero."""
    f_statistic: float | None
    f_p_value: float | None
    degrees_of_freedom: int
    rmse: float
    residual_std_error: float
    intervals: str
    """Either "classical" or, under unequal variance, "hc3"."""
    exact: bool
    cross_validation: CrossValidation
    critical_t: float = internal()
    predicted: Cloud = internal()
    plots: ResidualPlots | None = internal()


def numeric_target(selection: Selection) -> Floats:
    if selection.target.type != "number":
        raise InputError(
            f'"{selection.target.name}" is not numeric, so it cannot be the target of a linear model. '
            "Use the logistic model."
        )
    y = as_numbers(selection.outcome, selection.target_logged)
    if differ_by_rounding(y.min(), y.max()):
        raise InputError(f'"{selection.target.name}" cannot be the target: its values differ only by rounding error.')
    return y


def fit_linear_model(data: Data, options: ModelOptions) -> LinearModel:
    selection = select(data, options)
    design, y = selection.design, numeric_target(selection)
    fit = fit_least_squares(design, y, options.seed)
    inflation = design_checks.variance_inflation(design)
    residual_results, plots = _examine_residuals(data, selection, fit)
    checks = [
        *check_numeric_leakage(design, y),
        design_checks.check_rows(design),
        *residual_results,
        design_checks.check_collinearity(inflation),
    ]
    robust = any(check.found and check.code == "heteroscedasticity" for check in checks)
    freedom, root = fit.degrees_of_freedom, fit.covariance_root(robust=robust)
    critical_t = float(stdtrit(freedom, 0.975))
    terms = _coefficients(fit, inflation, robust, critical_t)
    effects = rank_effects(design, [terms], Uncertainty((design.to_raw @ root)[None], freedom))
    unexplained = float(fit.residuals @ fit.residuals)
    centred = design.constant is not None
    r_squared = max(0.0, 1 - unexplained / float(((y - y.mean() * centred) ** 2).sum()))
    f_statistic = None if fit.is_exact else _wald_statistic(fit, root) / design.tested
    f_p_value = None if f_statistic is None else float(fdtrc(design.tested, freedom, f_statistic))
    findings: list[Finding] = [check for check in checks if check.found]
    return LinearModel(
        target=selection.target.name,
        rows_used=design.rows,
        predictors=list(design.spans),
        references=design.references,
        intercept=design.intercept,
        seed=options.seed,
        terms=terms,
        effects=effects,
        checks=checks,
        findings=findings + selection.findings,
        loggable=loggable_columns(selection, y),
        scenario=make_scenario(design, fit.solution.scaled[None], [effect.column for effect in effects], root),
        target_logged=selection.target_logged,
        target_mean=float(selection.outcome.mean()),
        target_deviation=float(selection.outcome.std()),
        r=float(np.sqrt(r_squared)),
        r_squared=r_squared,
        adjusted_r_squared=1 - (1 - r_squared) * (design.rows - centred) / freedom,
        centred=centred,
        f_statistic=f_statistic,
        f_p_value=f_p_value,
        degrees_of_freedom=freedom,
        rmse=float(np.sqrt(unexplained / design.rows)),
        residual_std_error=fit.sigma,
        intervals="hc3" if robust else "classical",
        exact=fit.is_exact,
        cross_validation=CrossValidation(
            folds=fit.folds,
            rmse=fit.held_out_error,
            baseline_rmse=fit.baseline_error,
            r_squared=1 - (fit.held_out_error / fit.baseline_error) ** 2,
            beats_baseline=fit.held_out_error < fit.baseline_error and (f_p_value or 0) < BEYOND_LUCK,
        ),
        critical_t=critical_t,
        predicted=make_cloud(fit.fitted, y, same_limits=True),
        plots=plots,
    )


def _coefficients(
    fit: LinearFit, inflation: dict[str, float], robust: bool, critical: float
) -> list[LinearCoefficient]:
    estimates = fit.solution.estimates
    classical, hc3 = fit.std_errors(robust=False), fit.std_errors(robust=True)
    standardized = standardize(fit.design, estimates, float(fit.y.std(ddof=1)))
    terms = []
    for index, described in enumerate(describe_terms(fit.design, inflation)):
        fields: dict[str, Any] = described
        estimate, error = float(estimates[index]), float((hc3 if robust else classical)[index])
        term = LinearCoefficient(
            **fields,
            estimate=estimate,
            standardized=float(standardized[index]),
            std_error=float(classical[index]),
            robust_std_error=float(hc3[index]),
            ci_low=estimate - critical * error,
            ci_high=estimate + critical * error,
        )
        if error and not fit.is_exact:
            p_value = float(2 * stdtr(fit.degrees_of_freedom, -abs(estimate / error)))
            term = replace(term, statistic=estimate / error, p_value=p_value)
        terms.append(term)
    return terms


def _wald_statistic(fit: LinearFit, root: Floats) -> float:
    """For the hypothesis that the model is only a constant, under the same covariance as the intervals."""
    scaled, constant = fit.solution.scaled, fit.design.constant
    if constant is not None:
        contrasts = np.linalg.qr(constant[:, None], mode="complete")[0].T[1:]
        root, scaled = contrasts @ root, contrasts @ scaled
    whitened = np.linalg.lstsq(root, scaled, rcond=1e-15)[0]
    return float(whitened @ whitened)


def _examine_residuals(data: Data, selection: Selection, fit: LinearFit) -> tuple[list[Check], ResidualPlots | None]:
    if fit.is_exact:
        return [], None
    fitted, studentized = fit.fitted, fit.studentized
    checks, lagged = [], None
    if fit.degrees_of_freedom >= residual_checks.MIN_DEGREES_OF_FREEDOM:
        checks += [
            check_curvature(fit.design, fitted, fit.residuals, fit.solution.inverse_factor),
            check_variance(fit),
            residual_checks.check_normality(studentized),
        ]
    if fit.degrees_of_freedom >= 2:
        checks.append(residual_checks.check_linear_influence(fit, selection.rows))
    if serial := check_autocorrelation(data, selection.rows, fit.residuals):
        check, by_date = serial
        checks.append(check)
        lagged = make_cloud(by_date[:-1], by_date[1:], same_limits=True)
    return list(filter(None, checks)), ResidualPlots(
        residuals=make_cloud(fitted, fit.residuals),
        residual_trend=trend(fitted, fit.residuals),
        quantiles=normal_quantiles(studentized),
        influence=make_cloud(fit.leverage, studentized),
        lagged=lagged,
    )
