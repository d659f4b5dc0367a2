"""A quick fit to a sample, as weighted least squares, against which many added columns can be scored at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import Floats, weighted
from ..dataset import Dataset
from ..dependence import dependence_of
from ..dependence.score_test import ScoreTest, left_out_residuals, score_test
from ..families import Family
from ..matrix.blocks import DenseBlock
from ..matrix.training_rows import Batch
from ..solvers.newton import Objective, newton

RIDGE, SINGULAR, TOLERANCE = 1e-2, 1e-8, 1e-4
MIN_SUPPORT = 3


class WorkingModel:
    """The least-squares problem of a fit's last Newton step."""

    def __init__(self, data: Dataset, family: Family, columns: Sequence[Floats], near: Floats | None = None) -> None:
        """`columns` are standardized, and `near` is the linear predictor of an earlier fit to start from."""
        self.data, self.family, self.rows = data, family, data.frame.rows
        matrix, null = np.vstack([np.ones(self.rows), *columns]), family.null_predictor(data.y)
        weights, self.linear_predictor = data.frame.prior_weights, np.full((1, self.rows), null)
        if not family.is_least_squares:
            start = np.eye(1, len(matrix))[0] * null
            # An earlier predictor is on the scale of its own cuts, which start afresh.
            if near is not None and not len(family.cuts):
                start = np.linalg.solve(matrix @ matrix.T + RIDGE * np.eye(len(matrix)), matrix @ near[0])
            start, batch = np.append(start, family.cuts)[None], Batch(DenseBlock(matrix), data.y, weights)
            typical = family.variances(self.linear_predictor[:, :1]).item() * (1 if weights is None else weights.mean())
            objective = Objective(lambda sums: sums([batch]), family, RIDGE * typical * np.eye(start.size), start)
            coefficients, cuts = np.split(newton(objective, start, TOLERANCE).parameters, [len(matrix)], axis=1)
            self.linear_predictor, family = coefficients @ matrix, family.with_cuts(cuts[0])
        variances = weighted(family.curvatures(data.y, self.linear_predictor), weights)
        self.roots = np.sqrt(np.maximum(variances, 1e-8 * variances.mean()))
        self.weighted = np.multiply(matrix, self.roots, out=matrix)
        values, vectors = np.linalg.eigh(self.weighted @ self.weighted.T)
        is_kept = values > SINGULAR * values[-1]
        # A direction that the rows cannot estimate gets a huge variance, and no place in the basis.
        self.whitening = (vectors / np.sqrt(np.maximum(values, SINGULAR * values[-1]))).T
        self.kept_whitening, self.size = self.whitening[is_kept], int(is_kept.sum())
        pearson = weighted(family.residuals(data.y, self.linear_predictor)[0], weights) / self.roots
        self.working_response = self.linear_predictor[0] * self.roots + pearson
        self.residuals = pearson - self._coefficients(pearson) @ self.weighted
        self.coefficients = self._coefficients(self.working_response)
        losses = np.square(self.residuals) if family.has_dispersion else family.deviances(data.y, self.linear_predictor)
        self.deviance = float(weighted(losses, None if family.has_dispersion else weights).sum())

    def _coefficients(self, values: Floats) -> Floats:
        return np.asarray(self.kept_whitening.T @ (self.kept_whitening @ (self.weighted @ values)))

    @property
    def dispersion(self) -> float:
        return self.dispersion_of(self.deviance, self.size)

    def dispersion_of(self, deviance: float, size: int) -> float:
        """The dispersion of a model of these rows with this deviance and so many columns."""
        return deviance / max(self.rows - size, 1) if self.family.has_dispersion else 1.0

    def left_out_means(self) -> Floats:
        """Each row's prediction from the other rows, by one Newton step."""
        left_out = left_out_residuals(self.residuals, Growth(self).leverage)
        return np.asarray(self.family.means(((self.working_response - left_out) / self.roots)[None])[0])

    def losses_without(self, spans: Sequence[slice]) -> list[float]:
        """How much deviance leaving out each run of columns would cost."""
        coefficients, losses = self.coefficients, []
        for span in spans:
            root = self.whitening[:, span]
            losses.append(float(coefficients[span] @ np.linalg.solve(root.T @ root, coefficients[span])))
        return losses


@dataclass(frozen=True, eq=False)
class Addition:
    """Orthonormal directions that a model lacks, with their test."""

    directions: Floats
    test: ScoreTest


class Growth:
    """A working model as it gains columns. Its rows keep their variances until the next fit."""

    def __init__(self, model: WorkingModel) -> None:
        self.model, self.basis = model, model.kept_whitening @ model.weighted
        self.leverage: Floats = np.einsum("ij,ij->j", self.basis, self.basis)
        self.residuals, self.deviance, self.size = model.residuals, model.deviance, model.size
        self.added: Floats = np.empty((0, model.rows))

    @property
    def dispersion(self) -> float:
        return self.model.dispersion_of(self.deviance, self.size)

    def examine(self, columns: Floats, overlap: Floats) -> Addition | None:
        """Test weighted columns, whose products with the basis are given. None if a few rows carry the gain."""
        # Unlike @, dot lets other threads run even when its result is small.
        rest = columns - overlap @ self.basis - np.dot(columns, self.added.T) @ self.added
        values, vectors = np.linalg.eigh(rest @ rest.T)
        is_new = values > 1e-6 * np.einsum("ij,ij->", columns, columns) / len(columns)
        if not is_new.any():
            return None
        directions = (vectors[:, is_new] / np.sqrt(values[is_new])).T @ rest
        deviance = self.deviance if self.model.family.has_dispersion else None
        dependence = dependence_of(self.model.data.frame)
        test = score_test(dependence, directions, self.residuals, self.leverage, self.size, deviance)
        before = left_out_residuals(self.residuals, self.leverage)
        predicts_worse = deviance is not None and test.left_out @ test.left_out >= before @ before
        return None if test.support < MIN_SUPPORT or predicts_worse else Addition(directions, test)

    def add(self, addition: Addition) -> None:
        """Take the directions into the model."""
        directions = addition.directions
        self.added, self.size = np.vstack([self.added, directions]), self.size + len(directions)
        self.leverage = self.leverage + np.einsum("ij,ij->j", directions, directions)
        self.residuals = self.residuals - addition.test.slopes @ directions
        self.deviance = max(self.deviance - addition.test.gain, 1e-12 * self.deviance)
