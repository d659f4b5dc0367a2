"""Seeded division of the rows for validation."""

import numpy as np

from kaiki import InputError

from .arrays import Floats, Integers, Mask
from .design import Design, Predictor, stack_factors

FOLDS = 5
# Noise wins on held-out rows about one time in seven, so a win counts only if the model as a whole has this p-value.
BEYOND_LUCK = 0.05


def assign_folds(design: Design, outcome: Floats | Integers, seed: int) -> Integers:
    """A fold for each row, whatever the rows' order and the columns' names. Each fold gets its share of each class."""
    order = np.argsort(_fingerprints(design, outcome))
    np.random.default_rng(seed).shuffle(order)
    if outcome.dtype.kind == "i":
        order = order[np.argsort(outcome[order], kind="stable")]
    folds = np.empty(design.rows, dtype=np.int8)
    for fold in range(FOLDS):
        folds[order[fold::FOLDS]] = fold
    return folds


def _fingerprints(design: Design, outcome: Floats | Integers) -> Floats:
    """A number that differs between rows that differ, and that does not depend on the units."""
    generator = np.random.default_rng(0)
    prints: Floats = (outcome - outcome.mean()) / outcome.std()
    for predictor in sorted(design.predictors, key=lambda predictor: _shape(design, predictor)):
        if predictor.levels:
            prints += generator.random(len(predictor.levels))[predictor.values]
        else:
            low, high = predictor.bounds
            prints += (predictor.values - low) * (generator.uniform(1, 2) / (high - low))
    return prints


def _shape(design: Design, predictor: Predictor) -> tuple[list[float], str]:
    """Orders the columns by where their mean and spread lie in their range. Names only settle ties."""
    terms = design.terms[design.spans[predictor.name]]
    places = [
        round(size / (term.bounds[1] - term.bounds[0]), 6)
        for term in terms
        for size in (term.mean - term.bounds[0], term.deviation)
    ]
    return places, predictor.name


def training_factors(design: Design, folds: Integers, y: Floats | None = None) -> list[Floats]:
    """For each fold, the R of the other folds' rows, with y as a last column if it is given. One pass serves all."""
    own = []
    for fold in range(folds.max() + 1):
        blocks = design.blocks(np.flatnonzero(folds == fold))
        own.append(stack_factors(block if y is None else np.vstack([block.T, y[rows]]).T for rows, block in blocks))
    return [stack_factors([np.vstack(own[:fold] + own[fold + 1 :])]) for fold in range(len(own))]


def training_rows(classes: Integers, test_size: float | None, seed: int) -> Mask:
    """All rows, or those that scikit-learn's unstratified split trains on."""
    training = np.ones(len(classes), dtype=bool)
    if test_size is None:
        return training
    from sklearn.model_selection import train_test_split

    if len(classes) * (1 - test_size) >= 2:
        training[train_test_split(np.arange(len(classes)), test_size=test_size, random_state=seed)[1]] = False
    if training.all() or len(np.unique(classes[training])) < len(np.unique(classes)):
        raise InputError(f"With test_size = {test_size}, a class has no rows left to train on. Make it smaller.")
    return training
