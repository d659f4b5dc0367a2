"""A logistic model from a table: the fit, its inference, its checks and its validation."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from scipy.special import chdtrc, expit, ndtr

from kaiki import Data, InputError, internal

from ..plotting.clouds import MAX_POINTS, Limits, padded
from . import design_checks, residual_checks
from .arrays import Floats, Integers, Mask
from .autocorrelation import check_autocorrelation
from .classifier import Classifier, Method, Ridge, cross_validate, fit_classifier
from .columns import Classes, as_classes
from .curvature import Weighting, check_curvature
from .design import MIN_BLOCK_ROWS, Design
from .effects import Effect, Uncertainty, rank_effects
from .findings import ALPHA, Check, Finding
from .firth import Z_95, Profile
from .folds import BEYOND_LUCK, assign_folds, training_rows
from .leakage import check_class_leakage
from .least_squares import NO_SLACK, standardize
from .likelihood import probabilities
from .model import Model, loggable_columns
from .options import ClassOptions
from .scenario import make_scenario
from .scores import Scores, score
from .selection import Selection, select
from .terms import Coefficient, describe_terms

EFFECTS_WITH_PROBABILITY = 5
MAX_LOGIT = 60
# Nobody can picture a larger factor on the odds.
MAX_ODDS_RATIO = 50


@dataclass(frozen=True, kw_only=True)
class LogisticCoefficient(Coefficient):
    class_: str
    odds_ratio: float
    odds_ratio_low: float | None
    odds_ratio_high: float | None
    interval: Literal["wald", "profile"] | None = None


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
    logits = design.predict(model.fit.coefficients)
    inflation, counts = design_checks.variance_inflation(design), np.bincount(codes, minlength=count)
    fitted_rows = selection.rows.copy()
    fitted_rows[selection.rows] = training
    checks = [
        *check_class_leakage(whole, classes.codes, count),
        separation,
        design_checks.check_events(design, counts),
        design_checks.check_balance(selection.target.name, classes),
        *_residual_checks(data, model, codes, logits, fitted_rows),
        design_checks.check_collinearity(inflation),
    ]
    estimates = model.fit.coefficients @ design.to_raw.T
    by_class = _coefficients(model, estimates, inflation, classes.names)
    effects = rank_effects(design, by_class, _uncertainty(model), largest=np.log(MAX_ODDS_RATIO))
    for index, effect in enumerate(effects[:EFFECTS_WITH_PROBABILITY]):
        effects[index] = replace(effect, probability_change=_probability_change(design, logits, estimates, effect))
    del logits

    folds = assign_folds(whole, classes.codes, options.seed)
    null_likelihood = float(counts @ np.log(counts / design.rows))
    tested = design.tested * (count - 1)
    beyond_luck = bool(chdtrc(tested, max(0.0, 2 * (model.log_likelihood - null_likelihood))) < BEYOND_LUCK)
    holdout = None
    if not training.all():
        held_logits = design.applied_to(whole, ~training).predict(model.fit.coefficients)
        holdout = score(classes.codes[~training], probabilities(held_logits), counts, beyond_luck=beyond_luck)
    findings: list[Finding] = [check for check in checks if check.found]
    return LogisticModel(
        target=selection.target.name,
        rows_used=whole.rows,
        predictors=list(design.spans),
        references=design.references,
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
        log_likelihood=model.log_likelihood,
        pseudo_r_squared=1 - model.log_likelihood / null_likelihood,
        rows_fitted=design.rows,
        folds=int(folds.max()) + 1,
        cross_validation=score(
            classes.codes, cross_validate(model, whole, classes.codes, folds), classes.counts, beyond_luck=beyond_luck
        ),
        holdout=holdout,
        plane=make_plane(whole, classes.codes, options.seed) if design.spans == whole.spans else None,
        estimates=estimates,
    )


def make_plane(design: Design, codes: Integers, seed: int) -> Plane | None:
    if not design.is_plane:
        return None
    rows = np.sort(np.random.default_rng(seed).choice(design.rows, min(design.rows, MAX_POINTS), replace=False))
    points = np.column_stack([predictor.values[rows] for predictor in design.predictors])
    limits = [padded(*predictor.bounds) for predictor in design.predictors]
    return Plane(list(design.spans), limits, points, codes[rows], design.rows)


def _coefficients(
    model: Classifier, estimates: Floats, inflation: dict[str, float], names: list[str]
) -> list[list[LogisticCoefficient]]:
    design, size = model.design, len(model.design.terms)
    profile = Profile(model.fit) if model.profiled else None
    by_class = []
    for row, name in enumerate(names[1:]):
        standardized, span, terms = standardize(design, estimates[row]), slice(row * size, (row + 1) * size), []
        for index, described in enumerate(describe_terms(design, inflation)):
            fields: dict[str, Any] = described | {"odds_ratio_low": None, "odds_ratio_high": None}
            estimate = float(estimates[row, index])
            if model.method != "ridge":
                error = float(np.linalg.norm(design.to_raw[index] @ model.covariance_root[span]))
                statistic: float | None = estimate / error
                low, high = estimate - Z_95 * error, estimate + Z_95 * error
                p_value, interval = float(2 * ndtr(-abs(estimate / error))), "wald"
                if profile and index in model.profiled:
                    (low, high), p_value = profile.interval(index), profile.p_value(index)
                    statistic, interval = None, "profile"
                fields |= {
                    "std_error": error,
                    "statistic": statistic,
                    "p_value": p_value,
                    "interval": interval,
                    "ci_low": low,
                    "ci_high": high,
                    "odds_ratio_low": exponential(low),
                    "odds_ratio_high": exponential(high),
                }
            fields |= {"estimate": estimate, "odds_ratio": exponential(estimate), "class_": name}
            terms.append(LogisticCoefficient(**fields, standardized=float(standardized[index])))
        by_class.append(terms)
    return by_class


def _uncertainty(model: Classifier) -> Uncertainty | None:
    if model.method == "ridge":
        return None
    roots = model.covariance_root.reshape(-1, len(model.design.terms), model.covariance_root.shape[1])
    return Uncertainty(model.design.to_raw @ roots, is_wald=model.method == "maximum_likelihood")


def exponential(value: float) -> float:
    return float(np.exp(value)) if value < 700 else np.inf


def _probability_change(design: Design, logits: Floats, estimates: Floats, effect: Effect) -> float:
    """The effect's step taken by every row, and the mean change in the probability of its class."""
    predictor = next(predictor for predictor in design.predictors if predictor.name == effect.column)
    slopes = estimates[:, design.spans[predictor.name]]
    by_level = np.zeros((len(logits), len(predictor.levels)))
    if predictor.levels:
        by_level[:, predictor.coded] = slopes
        by_level -= by_level[:, [predictor.levels.index(str(effect.reference))]]
        slopes = by_level[:, [predictor.levels.index(str(effect.level))]]
    total = 0.0
    for start in range(0, design.rows, MIN_BLOCK_ROWS):
        before, values = logits[:, start : start + MIN_BLOCK_ROWS], predictor.values[start : start + MIN_BLOCK_ROWS]
        # Between levels, or the two values of a column, the step starts from the first, not from the row's own.
        if predictor.levels:
            before = before - by_level[:, values]
        elif predictor.is_two_valued and not predictor.logged:
            before = before - slopes * (values - predictor.bounds[0])
        change = probabilities(before + slopes * effect.step) - probabilities(before)
        total += float(change[effect.class_index + 1].sum())
    return total / design.rows


def _residual_checks(data: Data, model: Classifier, codes: Integers, logits: Floats, used: Mask) -> list[Check]:
    """These rest on the theory of a binary maximum-likelihood fit."""
    if model.method != "maximum_likelihood" or len(logits) > 1:
        return []
    design, root, score = model.design, model.covariance_root, np.clip(logits[0], -MAX_LOGIT, MAX_LOGIT)
    signs = 2 * codes - 1
    pearson, roots = signs * np.exp(-signs * score / 2), 0.5 / np.cosh(score / 2)
    roots[np.abs(score) == MAX_LOGIT] = 0
    checks = [check_curvature(design, score, pearson, root, Weighting(roots, -2 * model.log_likelihood))]

    variances = np.concatenate([((root.T @ block.T) ** 2).sum(axis=0) for _, block in design.blocks()])
    slack = np.maximum(1 - variances * roots**2, NO_SLACK)
    shifts = np.abs(pearson) * roots * np.sqrt(variances) / slack
    suspects = np.flatnonzero(shifts >= 1)
    # A wild row drags the fit towards itself, so its surprise is judged with its own pull taken out.
    pull = (variances[suspects] * pearson[suspects] * roots[suspects]) / slack[suspects]
    chance = expit(signs[suspects] * (score[suspects] - pull))
    checks.append(residual_checks.check_influence(shifts, suspects[chance < ALPHA / design.rows], used))
    if serial := check_autocorrelation(data, used, pearson * roots):
        checks.append(serial[0])
    return list(filter(None, checks))
