"""Coefficients that predict, with or without the rest of a fit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...numerics.arrays import Floats, Rows, weighted
from ..dataset import Dataset
from ..families import Family
from ..frame.frame import Frame
from ..frame.variables import Cases
from ..matrix.blocks import DenseBlock
from ..matrix.model_matrix import ModelMatrix
from ..matrix.training_rows import Batch, TrainingRows
from ..responses import Response
from ..terms import Term


class Prediction(NamedTuple):
    """What a model predicts for some cases, with a row for each outcome and a column for each case."""

    values: Floats
    linear_predictor: Floats
    slopes: Floats
    """Of the values in the linear predictors: outcomes by outputs by cases."""
    columns: Floats

    def jacobian(self, outcomes: Rows | int = 0) -> Floats:
        """The derivatives of each case's chosen outcome in the parameters: parameters by cases."""
        cases = np.arange(self.values.shape[1])
        return np.asarray(self.slopes[outcomes, :, cases].T[:, None] * self.columns).reshape(-1, len(cases))


@dataclass(frozen=True, eq=False, kw_only=True)
class Predictor:
    """Predicts any cases, for one unit of any exposure."""

    data: Dataset
    matrix: ModelMatrix
    family: Family
    coefficients: Floats
    """For the matrix's centred and scaled columns, a row for each output."""

    @staticmethod
    def learn(family: Family, data: Dataset, terms: Sequence[Term], guess: Floats | None = None) -> Predictor:
        """Fit the terms for their predictions alone."""
        matrix = data.matrix(terms, rough=True)
        coefficients = family.refit(TrainingRows.of(matrix, data.y, guess=guess))
        return Predictor(data=data, matrix=matrix, family=family, coefficients=coefficients)

    @property
    def frame(self) -> Frame:
        return self.data.frame

    @property
    def response(self) -> Response:
        return self.data.response

    @property
    def parameters(self) -> Floats:
        """The coefficients in one vector, as gradients and covariances have them."""
        return self.coefficients.ravel()

    def for_every_output(self, contrasts: Floats) -> Floats:
        """Changes in the columns, as gradients in the parameters of each output in turn."""
        outputs = len(self.coefficients)
        return contrasts if outputs == 1 else np.kron(np.eye(outputs), contrasts)

    def predict(self, cases: Cases) -> Prediction:
        """Predict a block of cases."""
        return self._from_columns(self.matrix.encode(cases))

    def predict_blocks(self, cases: Cases) -> Iterator[tuple[Rows, Prediction]]:
        """Predict any number of cases, a block at a time."""
        return ((rows, self._from_columns(columns)) for rows, columns in self.matrix.encode_blocks(cases))

    def linear_predictor_of(self, cases: Cases) -> Floats:
        """The linear predictors of any number of cases."""
        return np.hstack([self.coefficients @ columns for _, columns in self.matrix.encode_blocks(cases)])

    def score_of(self, cases: Cases, data: Dataset) -> Floats:
        """The gradient of the log-likelihood of some rows' response, were these their predictors."""
        score, weights = np.zeros(self.parameters.size + len(self.family.cuts)), data.frame.fit_weights
        for rows, columns in self.matrix.encode_blocks(cases):
            y, linear, own = data.y[rows], self.coefficients @ columns, None if weights is None else weights[rows]
            of_cuts = weighted(self.family.cut_scores(y, linear), own).sum(axis=1)
            score += np.append(weighted(self.family.residuals(y, linear), own) @ columns.T, of_cuts)
        return score

    def information_of(self, cases: Cases, data: Dataset) -> Floats:
        """Minus the Hessian that goes with `score_of`."""
        parameters = np.append(self.coefficients, self.family.cuts).reshape(len(self.coefficients), -1)
        information, weights = np.zeros((parameters.size,) * 2), data.frame.fit_weights
        for rows, columns in self.matrix.encode_blocks(cases):
            batch = Batch(DenseBlock(columns), data.y[rows], None if weights is None else weights[rows])
            information += self.family.derivatives(batch, parameters, True).information
        return information

    def _from_columns(self, columns: Floats) -> Prediction:
        linear = self.coefficients @ columns
        values = self.family.outcomes(linear)
        return Prediction(values, linear, self.family.slopes(linear, values), columns)
