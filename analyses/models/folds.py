"""Seeded division of the rows for validation."""

import numpy as np

from kaiki import InputError

from .arrays import Integers, Mask

FOLDS = 5


def assign_folds(rows: int, seed: int, classes: Integers | None = None) -> Integers:
    """A fold for each row. With classes, each fold gets its share of each."""
    order = np.random.default_rng(seed).permutation(rows)
    if classes is not None:
        order = order[np.argsort(classes[order], kind="stable")]
    folds = np.empty(rows, dtype=np.int8)
    for fold in range(FOLDS):
        folds[order[fold::FOLDS]] = fold
    return folds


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
