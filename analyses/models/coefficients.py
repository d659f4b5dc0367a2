"""The table of coefficients that every model gives."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from kaiki import internal

from ..numerics.arrays import exponential, standard_deviation
from ..numerics.intervals import wald
from .checks.collinearity import variance_inflation
from .dependence import hc3
from .fits import Fit
from .matrix.model_matrix import ModelMatrix


@dataclass(frozen=True, kw_only=True)
class Coefficient:
    """One row of the table of coefficients."""

    term: str
    column: str | None
    level: str | None
    estimate: float
    standardized: float
    std_error: float | None = None
    """As if the rows were independent and their errors even. The interval and the test may use another."""
    statistic: float | None = None
    p_value: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    vif: float | None = None
    logged: bool = False
    interval_std_error: float | None = None
    """Under the model's covariance."""
    spread: float = internal(1.0)
    """A typical change in the term: one standard deviation, or 1 for a level or a 0/1 column."""
    variables: tuple[str, ...] = internal(())


@dataclass(frozen=True, kw_only=True)
class NumericCoefficient(Coefficient):
    """A coefficient of a model of a number."""

    robust_std_error: float
    """HC3."""


@dataclass(frozen=True, kw_only=True)
class ClassCoefficient(Coefficient):
    """A coefficient of one class's log odds."""

    class_: str
    odds_ratio: float
    odds_ratio_low: float | None
    odds_ratio_high: float | None
    interval: Literal["wald", "profile"] | None = None


def coefficient_table(fit: Fit) -> list[Coefficient]:
    """Describe every coefficient, with those of each later class after one another."""
    matrix, target = fit.matrix, fit.response
    plain = _described(matrix)
    rows = [_with_inference(fit, output, plain) for output in range(len(fit.estimates))]
    if not target.classes:
        errors = np.linalg.norm(matrix.to_raw @ hc3(fit).root, axis=1).tolist()
        pairs = zip(rows[0], errors, strict=True)
        return [NumericCoefficient(**vars(row), robust_std_error=error) for row, error in pairs]
    return [
        ClassCoefficient(
            **vars(row),
            class_=name,
            odds_ratio=exponential(row.estimate),
            odds_ratio_low=None if row.ci_low is None else exponential(row.ci_low),
            odds_ratio_high=None if row.ci_high is None else exponential(row.ci_high),
            interval=None if row.ci_low is None else "wald" if row.statistic is not None else "profile",
        )
        for name, output in zip(target.class_names[1:], rows, strict=True)
        for row in output
    ]


def _described(matrix: ModelMatrix) -> list[Coefficient]:
    """The fields that come from the matrix alone."""
    inflation, rows = variance_inflation(matrix), []
    for heading, deviation in zip(matrix.headings, matrix.deviations.tolist(), strict=True):
        row = Coefficient(term=heading.name, column=None, level=heading.level, estimate=0, standardized=0)
        if heading.variables:
            variable = matrix.frame.variables[heading.variables[0]]
            row = replace(
                row,
                column=variable.column,
                vif=inflation.get(variable.name) if len(heading.variables) == 1 else None,
                logged=variable.logged,
                spread=1.0 if variable.levels or variable.is_switch else deviation,
                variables=heading.variables,
            )
        rows.append(row)
    return rows


def _with_inference(fit: Fit, output: int, described: list[Coefficient]) -> list[Coefficient]:
    matrix, covariance = fit.matrix, fit.covariance
    span = slice(output * matrix.size, (output + 1) * matrix.size)
    gradients = np.zeros((matrix.size, len(covariance.root)))
    gradients[:, span] = matrix.to_raw
    plain, chosen = (
        np.linalg.norm(matrix.to_raw @ root[span], axis=1)
        for root in (np.sqrt(fit.dispersion) * fit.inverse_root, covariance.root)
    )
    unit = standard_deviation(fit.data.y, fit.frame.weights) if fit.family.is_least_squares else 1.0
    rows = []
    for index, (row, estimate) in enumerate(zip(described, fit.estimates[output].tolist(), strict=True)):
        row = replace(row, estimate=estimate, standardized=estimate * float(matrix.deviations[index]) / unit + 0.0)
        # A ridge estimate is shrunk by a penalty that the author chose, so no interval about it would be honest.
        if fit.method != "ridge":
            result = wald(estimate, chosen[index], covariance.degrees_along(gradients[index]))
            statistic = estimate / result.error if result.error and not fit.is_exact else None
            if index in fit.profiles and covariance.clusters is None:
                result, statistic = fit.profiles[index](), None
            row = replace(
                row,
                std_error=float(plain[index]),
                interval_std_error=float(chosen[index]),
                statistic=statistic,
                p_value=None if fit.is_exact else result.p_value,
                ci_low=result.low,
                ci_high=result.high,
            )
        rows.append(row)
    return rows
