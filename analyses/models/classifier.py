"""Choosing the logistic method that the data allows, and predicting rows that the fit has not seen."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from kaiki import InputError

from .arrays import Floats, Integers
from .design import Design
from .findings import Check
from .firth import Z_95, fit_firth
from .folds import training_factors
from .likelihood import Fit, fit_newton, fit_ridge, probabilities, summarize
from .sample import Sample
from .separation import fit_or_separate

Method = Literal["maximum_likelihood", "firth", "ridge"]
MAX_COEFFICIENTS = 1000
MAX_CLASS_WORK = 3e10
# Rows times terms squared times the intervals to profile. At the limit, that takes about a quarter of a minute.
MAX_PROFILE_WORK = 1e9
# If crossing a coefficient's Wald interval moves no logit by this much, its profile gives nearly the same interval.
STRAIGHT_BELOW = 0.5
FOLD_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Ridge:
    c: float = 1.0
    standardize: bool = True
    always: bool = False


@dataclass(frozen=True)
class Classifier:
    method: Method
    fit: Fit
    ridge: Ridge
    log_likelihood: float
    covariance_root: Floats
    profiled: tuple[int, ...] = ()
    """The terms whose intervals come from the profile likelihood."""

    @property
    def design(self) -> Design:
        return self.fit.sample.design


def fit_classifier(design: Design, codes: Integers, classes: int, ridge: Ridge) -> tuple[Classifier, Check]:
    _check_size(design, classes)
    sample = Sample.of(design, codes, classes, design.factor)
    fit, separation = fit_or_separate(sample)
    if not separation.found and not ridge.always:
        return Classifier("maximum_likelihood", fit, ridge, *summarize(fit)), separation
    if classes == 2 and not ridge.always:
        if firth := _firth(sample, ridge, complete=fit.splits):
            return firth, separation
        separation = replace(separation, details=separation.details | {"too_large_for_firth": True})
    fit = fit_ridge(sample, ridge.c, ridge.standardize)
    return Classifier("ridge", fit, ridge, *summarize(fit)), separation


def _check_size(design: Design, classes: int) -> None:
    count = (classes - 1) * len(design.terms)
    limit = MAX_COEFFICIENTS if classes == 2 else min(MAX_COEFFICIENTS, int(np.sqrt(MAX_CLASS_WORK / design.rows)))
    if count > limit:
        raise InputError(
            f"{classes} classes and {len(design.terms)} terms make {count:,} coefficients, and with {design.rows:,} "
            f"rows the limit is {limit:,}. Choose fewer columns with -x, or group the classes with --positive."
        )


def _firth(sample: Sample, ridge: Ridge, *, complete: bool) -> Classifier | None:
    """None when the intervals would take too long."""
    affordable = MAX_PROFILE_WORK / (sample.design.rows * sample.size**2)
    if complete and affordable < sample.size:
        return None
    fit = fit_firth(sample)
    log_likelihood, root = summarize(fit)
    profiled = np.arange(sample.size)
    if affordable < sample.size:
        contrasts = sample.design.to_raw @ root
        paths = Z_95 * (contrasts / np.linalg.norm(contrasts, axis=1, keepdims=True)) @ root.T
        moves = np.max([np.abs(block @ paths.T).max(axis=0) for _, block in sample.design.blocks()], axis=0)
        profiled = profiled[moves >= STRAIGHT_BELOW]
    if len(profiled) > affordable:
        return None
    return Classifier("firth", fit, ridge, log_likelihood, root, tuple(profiled.tolist()))


def cross_validate(model: Classifier, design: Design, codes: Integers, folds: Integers) -> Floats:
    """Each row's class probabilities, from a fit whose scaling and coefficients come from the other folds alone."""
    classes = model.fit.sample.classes
    chances = np.empty((classes, design.rows))
    for fold, factor in enumerate(training_factors(design, folds)):
        coefficients = _refit(model, Sample.of(design, codes, classes, factor, np.flatnonzero(folds != fold)))
        for rows, block in design.blocks(np.flatnonzero(folds == fold)):
            chances[:, rows] = probabilities(coefficients @ block.T)
    return chances


def _refit(model: Classifier, sample: Sample) -> Floats:
    if model.method == "maximum_likelihood":
        start: Floats = np.zeros((sample.classes - 1, sample.size))
        # The start only saves iterations: there is one maximum.
        if sample.design is model.design and sample.size == len(sample.basis):
            start = np.linalg.solve(sample.basis, model.fit.coefficients.T).T
        fit = fit_newton(Fit(sample, start), FOLD_TOLERANCE)
        if not fit.settled:
            fit = fit_newton(fit, FOLD_TOLERANCE**2)
        if fit.settled:
            return fit.coefficients
    if sample.classes == 2 and model.method != "ridge":
        return fit_firth(sample, FOLD_TOLERANCE**2).coefficients
    return fit_ridge(sample, model.ridge.c, model.ridge.standardize).coefficients
