"""A logistic model from a table: the fit, its inference, its checks and its validation."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit, ndtr

from kaiki import Data, InputError, internal

from . import design_checks, residual_checks
from .arrays import Floats, Integers, Mask
from .classifier import Classifier, Method, Ridge, cross_validate, fit_classifier
from .clouds import MAX_POINTS, Limits, padded
from .columns import Classes, as_classes
from .curvature import check_curvature
from .design import Design
from .findings import ALPHA, Check, Finding
from .firth import Z_95, Profile
from .folds import assign_folds, training_rows
from .least_squares import standardize
from .likelihood import log_probabilities, predict_logits
from .model import Model, loggable_columns
from .options import ClassOptions
from .scenario import make_scenario
from .scores import Scores, score
from .selection import Selection, select
from .terms import Coefficient, Effect, describe_terms, rank_effects

EFFECTS_WITH_PROBABILITY = 5


@dataclass(frozen=True, kw_only=True)
class LogisticCoefficient(Coefficient):
    class_: str
    odds_ratio: float
    odds_ratio_low: float | None
    odds_ratio_high: float | None


@dataclass(frozen=True)
class Plane:
    """The rows of a model with two numeric predictors, or a sample of them."""

    columns: list[str]
    limits: list[Limits]
    points: Floats
    codes: Integers
    rows: int


@dataclass(frozen=True, kw_only=True)
class LogisticModel(Model):
    terms: list[LogisticCoefficient]
    positive: list[str]
    classes: list[list[str]]
    """The levels in each class. The first class is the reference."""
    class_counts: list[int]
    method: Method
    c: float | None
    standardize: bool = internal()
    log_likelihood: float
    pseudo_r_squared: float
    rows_fitted: int
    folds: int
    cross_validation: Scores
    holdout: Scores | None
    plane: Plane | None = internal()
    estimates: Floats = internal()


def class_target(data: Data, selection: Selection, options: ClassOptions) -> Classes:
    target = selection.target
    if selection.target_logged:
        raise InputError(f'"{target.name}" cannot be logged: it is the target of a logistic model.')
    references = {data.column(name).name: level for name, level in options.reference.items()}
    return as_classes(selection.outcome, target, options.positive, references.get(target.name))


def fit_logistic_model(data: Data, options: ClassOptions, *, ridge: bool) -> LogisticModel:
    selection = select(data, options)
    classes, whole = class_target(data, selection, options), selection.design
    count = len(classes.groups)
    training = training_rows(classes.codes, options.test_size, options.seed)
    design, codes = whole if training.all() else whole.subset(training), classes.codes[training]
    if not design.predictors or design.rows <= len(design.terms):
        raise InputError(f"With test_size = {options.test_size}, too few rows are left to train on. Make it smaller.")
    model, separation = fit_classifier(design, codes, count, Ridge(options.c, options.standardize, ridge))
    logits = predict_logits(design, model.fit.coefficients)
    inflation, counts = design_checks.variance_inflation(design), np.bincount(codes, minlength=count)
    fitted_rows = selection.rows.copy()
    fitted_rows[selection.rows] = training
    checks = [
        design_checks.check_class_leakage(whole, classes.codes, count),
        separation,
        design_checks.check_events(design, counts),
        design_checks.check_balance(selection.target.name, classes),
        *_residual_checks(data, model, codes, logits, fitted_rows),
        design_checks.check_collinearity(inflation),
    ]
    estimates = model.fit.coefficients @ design.to_raw.T
    by_class = _coefficients(model, codes, estimates, inflation, classes.names)
    effects = rank_effects(design, by_class)
    for index, effect in enumerate(effects[:EFFECTS_WITH_PROBABILITY]):
        effects[index] = replace(effect, probability_change=_probability_change(design, logits, estimates, effect))
    del logits

    folds = assign_folds(whole.rows, options.seed, classes.codes)
    outside = np.array([np.bincount(classes.codes[folds != fold], minlength=count) for fold in range(folds.max() + 1)])
    holdout = None
    if not training.all():
        held = classes.codes[~training]
        holdout = score(held, model.probabilities(whole, ~training), np.zeros_like(held), counts[None])
    findings: list[Finding] = [check for check in checks if check.found]
    return LogisticModel(
        target=selection.target.name,
        rows_used=whole.rows,
        predictors=list(design.spans),
        references={p.name: p.reference for p in design.predictors if p.reference is not None},
        intercept=design.intercept,
        seed=options.seed,
        terms=[term for terms in by_class for term in terms],
        effects=effects,
        checks=checks,
        findings=findings + selection.findings,
        loggable=loggable_columns(selection),
        scenario=make_scenario(design, model.fit.coefficients, [effect.column for effect in effects]),
        positive=[level for group in classes.groups[1:] for level in group],
        classes=classes.groups,
        class_counts=classes.counts.tolist(),
        method=model.method,
        c=options.c if model.method == "ridge" else None,
        standardize=options.standardize,
        log_likelihood=model.fit.log_likelihood,
        pseudo_r_squared=1 - model.fit.log_likelihood / float(counts @ np.log(counts / design.rows)),
        rows_fitted=design.rows,
        folds=len(outside),
        cross_validation=score(classes.codes, cross_validate(model, whole, classes.codes, folds), folds, outside),
        holdout=holdout,
        plane=make_plane(whole, classes.codes, options.seed) if design.spans == whole.spans else None,
        estimates=estimates,
    )


def make_plane(design: Design, codes: Integers, seed: int) -> Plane | None:
    if len(design.predictors) != 2 or any(p.levels or p.logged or p.in_days for p in design.predictors):
        return None
    rows = np.sort(np.random.default_rng(seed).choice(design.rows, min(design.rows, MAX_POINTS), replace=False))
    points = np.column_stack([predictor.values[rows] for predictor in design.predictors])
    limits = [padded(*predictor.bounds) for predictor in design.predictors]
    return Plane(list(design.spans), limits, points, codes[rows], design.rows)


def _coefficients(
    model: Classifier, codes: Integers, estimates: Floats, inflation: dict[str, float], names: list[str]
) -> list[list[LogisticCoefficient]]:
    design, size = model.design, len(model.design.terms)
    covariance = None if model.method == "ridge" else np.linalg.pinv(model.fit.information, rcond=0, hermitian=True)
    profile = Profile(design, codes, model.fit) if model.method == "firth" else None
    by_class = []
    for row, name in enumerate(names[1:]):
        standardized, span, terms = standardize(design, estimates[row]), slice(row * size, (row + 1) * size), []
        for index, described in enumerate(describe_terms(design, inflation)):
            fields: dict[str, Any] = described | {"odds_ratio_low": None, "odds_ratio_high": None}
            estimate = float(estimates[row, index])
            if covariance is not None:
                error = float(np.sqrt(abs(design.to_raw[index] @ covariance[span, span] @ design.to_raw[index])))
                low, high = profile.interval(index) if profile else (estimate - Z_95 * error, estimate + Z_95 * error)
                fields |= {
                    "std_error": error,
                    "statistic": None if profile else estimate / error,
                    "p_value": profile.p_value(index) if profile else float(2 * ndtr(-abs(estimate / error))),
                    "ci_low": low,
                    "ci_high": high,
                    "odds_ratio_low": exponential(low),
                    "odds_ratio_high": exponential(high),
                }
            fields |= {"estimate": estimate, "odds_ratio": exponential(estimate), "class_": name}
            terms.append(LogisticCoefficient(**fields, standardized=float(standardized[index])))
        by_class.append(terms)
    return by_class


def exponential(value: float) -> float:
    return float(np.exp(value)) if value < 700 else np.inf


def _probability_change(design: Design, logits: Floats, estimates: Floats, effect: Effect) -> float:
    """The effect's step taken by every row, and the mean change in the probability of its class."""
    predictor = next(predictor for predictor in design.predictors if predictor.name == effect.column)
    before = logits
    if predictor.levels:
        by_level = np.zeros((len(logits), len(predictor.levels)))
        by_level[:, predictor.coded] = estimates[:, design.spans[predictor.name]]
        before = logits - by_level[:, predictor.values]
    elif effect.kind == "switch":
        before = logits - estimates[:, [effect.term_index]] * predictor.values
    after = before + estimates[:, [effect.term_index]] * effect.step
    start, end = (float(np.exp(log_probabilities(x)[effect.class_index + 1]).mean()) for x in (before, after))
    return end - start


def _residual_checks(data: Data, model: Classifier, codes: Integers, logits: Floats, used: Mask) -> list[Check]:
    """These rest on the theory of a binary maximum-likelihood fit."""
    if model.method != "maximum_likelihood" or model.classes > 2:
        return []
    design, score = model.design, np.clip(logits[0], -60, 60)
    signs = 2.0 * codes - 1
    pearson, root_weights = signs * np.exp(-signs * score / 2), np.sqrt(expit(score) * expit(-score))
    values, vectors = np.linalg.eigh(model.fit.information)
    inverse = vectors / np.sqrt(np.maximum(values, 1e-14 * values.max()))
    leverage = np.concatenate([((block @ inverse) ** 2).sum(axis=1) for _, block in design.blocks()]) * root_weights**2
    shifts = residual_checks.coefficient_shifts(pearson / np.sqrt(np.maximum(1 - leverage, 1e-10)), leverage)
    suspects = np.flatnonzero(shifts >= 1)
    # A wild row drags the fit towards itself, so its surprise is judged with its own pull taken out.
    pull = leverage[suspects] / np.maximum(1 - leverage[suspects], 1e-10) * pearson[suspects] / root_weights[suspects]
    chance = expit(signs[suspects] * (score[suspects] - pull))
    checks = [
        check_curvature(design, score, pearson, inverse, root_weights),
        residual_checks.check_influence(shifts, suspects[chance < ALPHA / design.rows], used),
    ]
    if ordering := residual_checks.time_order(data, used):
        checks.append(residual_checks.check_autocorrelation(ordering[0], (codes - expit(score))[ordering[1]]))
    return list(filter(None, checks))
