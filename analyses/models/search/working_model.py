"""A quick fit to a sample, as weighted least squares, against which many added columns can be scored at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from ...numerics.arrays import Floats
from ...numerics.parallel import cached_property
from ..families import Family
from ..frame.frame import Frame
from ..solvers.blocks import DenseBlock
from ..solvers.irls import fit_irls

RIDGE, SINGULAR, TOLERANCE = 1e-2, 1e-8, 1e-4
MAX_LEVERAGE, MAX_GROUP_SHARE = 0.99, 0.9
# A column whose variance rests on k rows is tested with this many times k degrees of freedom, and not at all below 3.
DEGREES_PER_ROW, MIN_SUPPORT = 3, 3
MAX_CARRY_OVER = 0.95


@dataclass(frozen=True, eq=False)
class Addition:
    directions: Floats
    """Orthonormal, and orthogonal to the model."""
    slopes: Floats
    """Of the residuals on the directions."""
    gain: float
    p_value: float


class WorkingModel:
    def __init__(self, frame: Frame, family: Family, columns: Sequence[Floats], near: Floats | None = None) -> None:
        """`columns` are standardized, and `near` are the scores of an earlier fit to start from."""
        self.frame, self.family = frame, family
        matrix, null = np.vstack([np.ones(frame.rows), *columns]), family.null_score(frame.y)
        self.scores = np.full((1, frame.rows), null)
        if not family.has_even_variance:
            start = np.eye(1, len(matrix))[0] * null
            if near is not None:
                start = np.linalg.solve(matrix @ matrix.T + RIDGE * np.eye(len(matrix)), matrix @ near[0])
            ridge = np.full(len(matrix), RIDGE * family.variances(self.scores[:, :1]).item())
            self.scores = (
                fit_irls(lambda sums: sums([(DenseBlock(matrix), frame.y)]), family, start, ridge, TOLERANCE)[0][None]
                @ matrix
            )
        variances = family.variances(self.scores)[0, 0]
        self.roots = np.sqrt(np.maximum(variances, 1e-8 * variances.mean()))
        weighted = np.multiply(matrix, self.roots, out=matrix)
        values, vectors = np.linalg.eigh(weighted @ weighted.T)
        is_kept = values > SINGULAR * values[-1]
        # A direction that the rows cannot estimate gets a huge variance, and no place in the basis.
        self.whitening = (vectors / np.sqrt(np.maximum(values, SINGULAR * values[-1]))).T
        self.kept_whitening = self.whitening[is_kept]
        self.weighted, self.size = weighted, int(is_kept.sum())
        self.added: Floats = np.empty((0, frame.rows))
        self.response = self.scores[0] * self.roots + family.residuals(frame.y, self.scores)[0] / self.roots
        pearson = self.response - self.scores[0] * self.roots
        self.residuals = pearson - self._coefficients(pearson) @ weighted
        self.coefficients = self._coefficients(self.response)
        deviance = self.residuals @ self.residuals if family.has_dispersion else family.deviances(frame.y, self.scores)
        self.deviance = float(np.sum(deviance))

    def _coefficients(self, values: Floats) -> Floats:
        return np.asarray(self.kept_whitening.T @ (self.kept_whitening @ (self.weighted @ values)))

    @cached_property
    def basis(self) -> Floats:
        """Orthonormal. A model that is only pruned never needs it."""
        basis: Floats = self.kept_whitening @ self.weighted
        del self.weighted  # It is as large as the basis, and has no other use left.
        return basis

    @cached_property
    def leverage(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->j", self.basis, self.basis))

    @property
    def dispersion(self) -> float:
        return self.deviance / max(self.frame.rows - self.size, 1) if self.family.has_dispersion else 1.0

    def left_out_means(self) -> Floats:
        """Each row's prediction from the other rows, by one Newton step."""
        scores = (self.response - self.residuals / (1 - np.minimum(self.leverage, MAX_LEVERAGE))) / self.roots
        return np.asarray(self.family.means(scores[None])[0])

    def losses_without(self, spans: Sequence[slice]) -> list[float]:
        """How much deviance leaving out each run of columns would cost."""
        coefficients, losses = self.coefficients, []
        for span in spans:
            root = self.whitening[:, span]
            losses.append(float(coefficients[span] @ np.linalg.solve(root.T @ root, coefficients[span])))
        return losses

    def examine(self, columns: Floats, overlap: Floats) -> Addition | None:
        """A test of weighted columns that allows for uneven and linked errors. None if a few rows carry the gain."""
        # Unlike @, dot lets other threads run even when its result is small.
        rest = columns - overlap @ self.basis - np.dot(columns, self.added.T) @ self.added
        values, vectors = np.linalg.eigh(rest @ rest.T)
        is_new = values > 1e-6 * np.einsum("ij,ij->", columns, columns) / len(columns)
        if not (count := int(is_new.sum())):
            return None
        directions = (vectors[:, is_new] / np.sqrt(values[is_new])).T @ rest
        slopes, own = directions @ self.residuals, np.einsum("ij,ij->j", directions, directions)
        gain, after = float(slopes @ slopes), self.residuals - slopes @ directions
        # A row with a term to itself has a residual of zero either way.
        before, left_out = (
            residuals / (1 - np.minimum(leverage, MAX_LEVERAGE))
            for residuals, leverage in ((self.residuals, self.leverage), (after, self.leverage + own))
        )
        support = own.sum() ** 2 / (own @ own)
        if support < MIN_SUPPORT or (self.family.has_dispersion and left_out @ left_out >= before @ before):
            return None
        plain = (self.deviance - gain) / (self.frame.rows - self.size - count) if self.family.has_dispersion else 1.0
        variance, degrees = max(float(own @ left_out**2) / count, plain), DEGREES_PER_ROW * support
        if groups := self.frame.clusters:
            sums = np.array([np.bincount(groups.codes, direction * left_out) for direction in directions])
            # A column that is constant within groups rests on those groups, however many rows they have.
            shares = np.bincount(groups.codes, own)
            sums = sums / (1 - np.minimum(shares / count, MAX_GROUP_SHARE))
            degrees = min(degrees, DEGREES_PER_ROW * shares.sum() ** 2 / (shares @ shares) / 2)
            variance = max(float(np.square(sums).sum()) / count * groups.count / max(groups.count - count, 1), plain)
            degrees = min(degrees, groups.count - 1)
        elif self.frame.timeline:
            variance *= self._time_inflation(after, directions)
        p_value = fdtrc(count, min(degrees, self.frame.rows - self.size - count), gain / count / max(variance, 1e-300))
        return Addition(directions, slopes, gain, float(p_value))

    def _time_inflation(self, residuals: Floats, directions: Floats) -> float:
        """How much errors that carry over inflate the variance of columns that change slowly too."""
        assert self.frame.timeline
        order = np.argsort(self.frame.timeline.slots)
        errors, columns = residuals[order], directions[:, order]
        carry_over = np.clip(errors[1:] @ errors[:-1] / (errors @ errors or 1.0), 0, MAX_CARRY_OVER)
        shared = carry_over * max(np.einsum("ij,ij->", columns[:, 1:], columns[:, :-1]) / len(columns), 0)
        return float((1 + shared) / (1 - shared))

    def add(self, addition: Addition) -> None:
        """The weights stay as they are, until the next fit."""
        directions = addition.directions
        self.added, self.size = np.vstack([self.added, directions]), self.size + len(directions)
        self.leverage = self.leverage + np.einsum("ij,ij->j", directions, directions)
        self.residuals = self.residuals - addition.slopes @ directions
        self.deviance = max(self.deviance - addition.gain, 1e-12 * self.deviance)
