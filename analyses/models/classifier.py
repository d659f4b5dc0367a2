"""Choosing the logistic method that the data allows, and predicting rows that the fit has not seen."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kaiki import InputError

from .arrays import Floats, Integers, Mask
from .design import Design
from .findings import Check
from .firth import fit_firth
from .likelihood import NewtonFit, fit_newton, log_probabilities, predict_logits, ridge_penalty
from .separation import check_separation

Method = Literal["maximum_likelihood", "firth", "ridge"]
MAX_COEFFICIENTS = 2000


@dataclass(frozen=True)
class Ridge:
    c: float = 1.0
    standardize: bool = True
    always: bool = False


@dataclass(frozen=True)
class Classifier:
    design: Design
    method: Method
    fit: NewtonFit
    classes: int
    ridge: Ridge

    def probabilities(self, source: Design, rows: Mask) -> Floats:
        """One row for each class."""
        logits = predict_logits(self.design.applied_to(source, rows), self.fit.coefficients)
        return np.exp(log_probabilities(logits))


def fit_classifier(design: Design, codes: Integers, classes: int, ridge: Ridge) -> tuple[Classifier, Check]:
    if (count := (classes - 1) * len(design.terms)) > MAX_COEFFICIENTS:
        raise InputError(
            f"{classes} classes and {len(design.terms)} terms make {count:,} coefficients, and the limit is "
            f"{MAX_COEFFICIENTS:,}. Choose fewer columns with -x, or group the classes with --positive."
        )
    fit = fit_newton(design, codes, classes)
    separation = Check("separation") if fit.settled else check_separation(design, codes, classes)
    if separation.found or ridge.always:
        return _penalized(design, codes, classes, ridge), separation
    return Classifier(design, "maximum_likelihood", fit, classes, ridge), separation


def cross_validate(model: Classifier, design: Design, codes: Integers, folds: Integers) -> Floats:
    """Each row's class probabilities, from a fit whose scaling and coefficients come from the other folds alone."""
    probabilities = np.empty((model.classes, design.rows))
    for fold in range(folds.max() + 1):
        training = folds != fold
        refitted = _refit(model, design.subset(training), codes[training])
        probabilities[:, ~training] = refitted.probabilities(design, ~training)
    return probabilities


def _refit(model: Classifier, design: Design, codes: Integers) -> Classifier:
    # The start only saves iterations: the optimum does not depend on it.
    start = model.fit.coefficients if len(design.terms) == len(model.design.terms) else None
    if model.method == "maximum_likelihood":
        fit = fit_newton(design, codes, model.classes, start=start)
        if fit.settled:
            return Classifier(design, model.method, fit, model.classes, model.ridge)
    return _penalized(design, codes, model.classes, model.ridge)


def _penalized(design: Design, codes: Integers, classes: int, ridge: Ridge) -> Classifier:
    if classes == 2 and not ridge.always:
        return Classifier(design, "firth", fit_firth(design, codes), classes, ridge)
    penalty = ridge_penalty(design, classes, ridge.c, ridge.standardize)
    return Classifier(design, "ridge", fit_newton(design, codes, classes, penalty), classes, ridge)
