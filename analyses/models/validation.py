"""How well a model predicts rows that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats
from ..numerics.limits import LIMITS
from ..numerics.parallel import in_parallel
from .dataset import Dataset
from .dependence import with_folds
from .families import Family
from .fits import Fit, Predictor
from .frame.split import Split
from .gaps.filling import Filling
from .matrix.factors import stack_factors
from .matrix.training_rows import TrainingRows
from .responses import Metrics

Fold = tuple[Dataset, Dataset]
"""The training rows and the held-out rows."""
TYPICAL_COLUMNS = 50


class Learner(NamedTuple):
    """A family, and how to choose its terms and fit them to some training rows."""

    family: Family
    learn: Callable[[Dataset], Predictor]


class HeldOut(Struct, frozen=True, eq=False):
    """Each row's prediction from a fit that has not seen it."""

    data: Dataset
    family: Family
    products: Floats
    """The linear predictors before the family's limits. The rows before the first forward fold have none."""

    @property
    def split(self) -> Split:
        assert self.data.frame.split
        return self.data.frame.split

    @property
    def linear_predictor(self) -> Floats:
        return np.asarray(np.clip(self.products, *self.family.limits))

    @property
    def means(self) -> Floats:
        """The predictions for the rows that were held out, on the scale that is fitted."""
        return self.family.means(self.linear_predictor[:, self.split.predicted])

    def metrics(self, *, passes_overall_test: bool = True) -> Metrics:
        """Judge the predictions beside the response's baseline."""
        return self.data.response.judge(self.means, self.data.frame, passes_overall_test)


def cross_validate(fit: Fit) -> HeldOut:
    """Refit the same terms in each fold. The parts' factors give each fold's almost for free."""
    data, matrix = fit.data, fit.matrix
    if data.frame.split is None:
        data = with_folds(data.sample(LIMITS.screened_rows))
        matrix = data.matrix(matrix.terms)
    split, products = data.frame.split, np.zeros((data.response.outputs, data.frame.rows))
    assert split

    def refit(parts: list[int]) -> Floats:
        factor = stack_factors([np.vstack([matrix.part_factors[part] for part in parts])])
        # Least squares needs the factor alone.
        training = TrainingRows.of(
            matrix, data.y, None if fit.family.is_least_squares else split.rows_of(parts), factor
        )
        return fit.family.refit(training, fit if matrix is fit.matrix else None)

    coefficients = np.zeros((len(split.rows_of_parts), len(products), matrix.size))
    coefficients[[part for _, part in split.folds]] = in_parallel(
        refit, [parts for parts, _ in split.folds], matrix.cells
    )

    def predict(stretch: slice) -> None:
        # Every fold's prediction of rows in a run takes less time than picking out each fold's rows.
        for rows, block in matrix.blocks(stretch):
            every = block.matvec(coefficients.reshape(-1, matrix.size)).reshape(len(coefficients), len(products), -1)
            products[:, rows] = np.take_along_axis(every, split.parts[None, None, rows], axis=0)[0]

    in_parallel(predict, matrix.stretches, matrix.cells)
    return HeldOut(data, fit.family, products)


def folds_of(data: Dataset) -> list[Fold]:
    """Cut the rows into folds, whose gaps are filled by what their training rows alone show."""
    frame = data.frame
    assert frame.split
    folds = [(data.take(training), data.take(held_out)) for training, held_out in frame.split]
    if not frame.gaps:
        return folds

    def filled(fold: Fold) -> Fold:
        filling = Filling.learn(fold[0].frame, frame.gaps)
        training, held_out = (replace(part, frame=filling.apply(part.frame)) for part in fold)
        return training, held_out

    return in_parallel(filled, folds, frame.rows * len(frame.variables))


def cross_validate_afresh(data: Dataset, folds: list[Fold], learners: Sequence[Learner]) -> list[HeldOut]:
    """Learn everything again in each fold, the choice of terms included. Give the slowest learner first."""
    split, rows = data.frame.split, data.frame.rows
    assert split

    def predict(task: tuple[Learner, Fold]) -> Floats:
        learner, (training, held_out) = task
        return learner.learn(training).linear_predictor_of(held_out.frame.cases)

    predictions = iter(in_parallel(predict, list(product(learners, folds)), rows * TYPICAL_COLUMNS))
    products = np.zeros((len(learners), data.response.outputs, rows))
    for own, (_, part) in product(products, split.folds):
        own[:, split.rows_of_parts[part]] = next(predictions)
    return [HeldOut(data, learner.family, own) for learner, own in zip(learners, products, strict=True)]
