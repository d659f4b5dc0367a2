"""A quick fit to a sample, as weighted least squares, against which many added columns can be scored at once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ...numerics.arrays import Floats, Integers, weighted
from ..dataset import Dataset
from ..dependence import dependence_of
from ..dependence.score_test import ScoreTest, left_out_residuals, score_test
from ..families import Family
from ..matrix.blocks import DenseBlock
from ..matrix.factors import inverse_triangle
from ..matrix.training_rows import Batch
from ..solvers.newton import Objective, newton
from ..terms import Term

RIDGE, SINGULAR, TOLERANCE = 1e-2, 1e-8, 1e-4
MIN_SUPPORT, STRIP = 3, 64
# A column is new if the model leaves this share of its sum of squares unexplained.
NEW_SHARE = 1e-4


class Start(NamedTuple):
    """What a fit leaves to the next one, which has mostly the same terms."""

    linear_predictor: Floats
    products: Floats
    """The weighted cross-products there."""
    places: Mapping[Term, Integers]
    """Where each term's columns lie in them."""


class WorkingModel:
    """The least-squares problem of a fit's last Newton step."""

    def __init__(self, data: Dataset, family: Family, columns: Mapping[Term, Floats], start: Start | None) -> None:
        """`columns` are standardized."""
        self.data, self.family, self.rows = data, family, data.frame.rows
        matrix, weights = np.vstack([np.ones(self.rows), *columns.values()]), data.frame.prior_weights
        ends = np.cumsum([term.width for term in columns], dtype=int)
        places = dict(zip(columns, np.split(np.arange(1, len(matrix)), ends), strict=False))
        # An earlier predictor is on the scale of its own cuts, which start afresh.
        start = None if len(family.cuts) else start
        self.linear_predictor = start.linear_predictor if start else family.starting_predictor(data.y)
        self.roots = _roots(data, family, self.linear_predictor)
        products = _products_after(start, matrix, places, self.roots) if start else DenseBlock(matrix).gram(self.roots)
        if not family.is_least_squares:
            family, self.linear_predictor, products = self._maximize(matrix, products)
            self.roots = _roots(data, family, self.linear_predictor)
        self.as_start = Start(self.linear_predictor, products, places)
        self.weighted = np.multiply(matrix, self.roots, out=matrix)
        # A direction that the rows cannot estimate gets a huge variance, and all but no length in the basis.
        damping = SINGULAR * products.diagonal().max()
        self.whitening = inverse_triangle(np.linalg.cholesky(products + damping * np.eye(len(matrix))).T).T
        self.size = round(len(matrix) - damping * np.square(self.whitening).sum())
        pearson = weighted(family.residuals(data.y, self.linear_predictor)[0], weights) / self.roots
        self.working_response = self.linear_predictor[0] * self.roots + pearson
        self.residuals = pearson - self._coefficients(pearson) @ self.weighted
        self.coefficients = self._coefficients(self.working_response)
        losses = np.square(self.residuals) if family.has_dispersion else family.deviances(data.y, self.linear_predictor)
        self.deviance = float(weighted(losses, None if family.has_dispersion else weights).sum())

    def _maximize(self, matrix: Floats, products: Floats) -> tuple[Family, Floats, Floats]:
        """The family with its cuts, the linear predictor and the weighted cross-products, before the last step."""
        family, y, weights, size = self.family, self.data.y, self.data.frame.prior_weights, len(matrix)
        null = family.null_predictor(y)
        typical = family.variances(np.full((1, 1), null)).item() * (1 if weights is None else weights.mean())
        penalty = RIDGE * typical * np.eye(size + len(family.cuts))
        products = products + penalty[:size, :size]
        nearest = np.linalg.solve(products, matrix @ (self.roots**2 * (self.linear_predictor[0] - null)))
        nearest[0] += null
        start, batch = np.append(nearest, family.cuts)[None], Batch(DenseBlock(matrix), y, weights)
        objective = Objective(lambda sums: sums([batch]), family, penalty, start)
        optimum = newton(objective, start, TOLERANCE, rough_information=None if len(family.cuts) else products)
        coefficients, cuts = np.split(optimum.parameters - optimum.last_step, [size], axis=1)
        return family.with_cuts(cuts[0]), coefficients @ matrix, (optimum.point.information - penalty)[:size, :size]

    def _coefficients(self, values: Floats) -> Floats:
        return np.asarray(self.whitening.T @ (self.whitening @ (self.weighted @ values)))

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
            own, covariance = coefficients[span], self.whitening[:, span].T @ self.whitening[:, span]
            losses.append(float(own @ (own / covariance[0] if len(own) == 1 else np.linalg.solve(covariance, own))))
        return losses


def _products_after(start: Start, matrix: Floats, places: Mapping[Term, Integers], roots: Floats) -> Floats:
    """The weighted cross-products, of which only those of new terms take a pass over the rows."""
    earlier = np.concatenate([[0], *(start.places.get(term, -own) for term, own in places.items())])
    new = np.flatnonzero(earlier < 0)
    kept = np.maximum(earlier, 0)
    products: Floats = start.products.take(kept, axis=0).take(kept, axis=1)
    products[new] = (matrix[new] * roots**2) @ matrix.T
    products[:, new] = products[new].T
    return products


def _roots(data: Dataset, family: Family, linear: Floats) -> Floats:
    """The square roots of the working weights."""
    variances = weighted(family.curvatures(data.y, linear), data.frame.prior_weights)
    return np.asarray(np.sqrt(np.maximum(variances, 1e-8 * variances.mean())))


class Addition(Struct, frozen=True, eq=False):
    """Orthonormal directions that a model lacks, with their test."""

    directions: Floats
    test: ScoreTest


class Growth:
    """A working model as it gains columns. Its rows keep their variances until the next fit."""

    def __init__(self, model: WorkingModel) -> None:
        self.model = model
        # Single precision halves the work. Its errors lie far below the share by which a column counts as new.
        whitening, columns = model.whitening.astype(np.float32), model.weighted.astype(np.float32)
        self.basis = np.empty_like(columns)
        # Strips of the triangle skip its zeros.
        for end in range(STRIP, len(whitening) + STRIP, STRIP):
            np.matmul(whitening[end - STRIP : end, :end], columns[:end], out=self.basis[end - STRIP : end])
        self.leverage: Floats = np.einsum("ij,ij->j", self.basis, self.basis).astype(np.float64)
        self.residuals, self.deviance, self.size = model.residuals, model.deviance, model.size
        self.added: Floats = np.empty((0, model.rows))

    @property
    def dispersion(self) -> float:
        return self.model.dispersion_of(self.deviance, self.size)

    def examine(self, columns: Floats, overlap: Floats) -> Addition | None:
        """Test weighted columns, whose products with the basis are given. None if a few rows carry the gain."""
        columns = columns.astype(np.float64)
        # Unlike @, dot lets other threads run even when its result is small.
        rest = columns - overlap @ self.basis - np.dot(columns, self.added.T) @ self.added
        values, vectors = np.linalg.eigh(rest @ rest.T)
        is_new = values > NEW_SHARE * np.einsum("ij,ij->", columns, columns) / len(columns)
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
