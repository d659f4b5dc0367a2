"""A family's solution with its rows and its covariance: all that checks, comparisons and predictions start from."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from propcache import cached_property

from ...numerics.arrays import Floats, weighted
from ...numerics.intervals import LARGE_SAMPLE
from ...numerics.limits import LIMITS
from ..dataset import Dataset
from ..families import Family, Solution
from ..matrix.model_matrix import ModelMatrix
from ..matrix.training_rows import TrainingRows
from ..responses.scale import Staged
from .covariance import Covariance
from .influence import LEVERAGE_TOLERANCE, Influence, influence_of
from .predictor import Predictor


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit(Predictor, Solution):
    """A fitted model. Its covariance is the classical one until a `Dependence` gives it another."""

    dispersion: float
    covariance: Covariance
    influence: Influence | None
    """For a fit with one output."""
    on_sample: Fit | None = None
    is_searched: bool = False
    """Whether the analysis can fit curves, seasons and a log link, or is a straight line by definition."""
    rejected_curves: tuple[str, ...] = ()
    """The variables in which a search found a curve that did not predict better."""

    @staticmethod
    def of(family: Family, data: Dataset, matrix: ModelMatrix, guess: Floats | None = None) -> Fit:
        """Fit the family to all rows. The linear predictors of a like fit, as a `guess`, only save steps."""
        solution = family.solve(TrainingRows.of(matrix, data.y, guess=guess))
        family, prior = family.with_cuts(solution.cuts), data.frame.prior_weights
        dispersion, degrees, influence = 1.0, LARGE_SAMPLE, None
        if len(solution.coefficients) == 1:
            residuals = weighted(solution.residuals[0], prior)
            variances = weighted(family.curvatures(data.y, solution.linear_predictor), prior)
            influence = influence_of(matrix, solution.inverse_root, residuals, variances)
            if family.has_dispersion:
                degrees = data.frame.size - matrix.size
                dispersion = data.frame.total(np.square(residuals) / variances) / degrees
        covariance = Covariance("classical", np.sqrt(dispersion) * solution.inverse_root, degrees)
        return Fit(
            **vars(solution),
            data=data,
            matrix=matrix,
            family=family,
            dispersion=dispersion,
            covariance=covariance,
            influence=influence,
        )

    def with_sample(self) -> Fit:
        """Add the same model on a seeded sample of cases, which is enough for a check of shape or spread."""
        size = min(LIMITS.screened_rows, max(LIMITS.screened_cells // self.matrix.size, LIMITS.min_screened_rows))
        if not self.has_residuals or (self.frame.rows <= size and self.frame.weights is None):
            return self
        sample = self.data.sample(size)
        guess = None if (rows := self.frame.draw(size)) is None else self.linear_predictor[:, rows]
        fit = Fit.of(self.family, sample, sample.matrix(self.matrix.terms), guess) if np.ptp(sample.y) else None
        return replace(self, on_sample=fit if fit and fit.has_residuals else None)

    @property
    def screened(self) -> Fit:
        """The fit itself or, for a large table or one of counts, the same model on a sample."""
        return self.on_sample or self

    @property
    def by_case(self) -> Fit:
        """The fit itself or, for a table of counts, the same model with one case in each row."""
        return self if self.frame.weights is None else self.screened

    @property
    def names(self) -> list[tuple[str, str | None]]:
        """Each parameter's column of the matrix, and its class if the response has classes."""
        classes: list[str | None] = [*self.response.class_names[1:]] or [None]
        return [(heading.name, name) for name in classes for heading in self.matrix.headings]

    @property
    def is_penalized(self) -> bool:
        return self.method in ("firth", "ridge")

    @property
    def has_residuals(self) -> bool:
        """Whether the theory of residuals applies: one output, no cuts, no penalty, and some error left."""
        is_whole = self.influence is not None and not isinstance(self.response, Staged)
        return is_whole and not self.is_penalized and not self.is_exact

    @property
    def residual_degrees_of_freedom(self) -> int:
        return self.frame.size - self.matrix.size

    @cached_property
    def explained(self) -> float:
        """For a number, R²: against the mean, or against zero where nothing acts as an intercept."""
        y, weights = self.data.y, self.frame.fit_weights
        centred = y - np.average(y, weights=weights) * (self.matrix.constant is not None)
        left, total = (weighted(np.square(each), weights).sum() for each in (self.residuals[0], centred))
        return max(0.0, float(1 - left / total))

    @cached_property
    def variances(self) -> Floats:
        """For a fit with one output, each row's variance up to the dispersion, times its prior weight."""
        return weighted(self.family.curvatures(self.data.y, self.linear_predictor), self.frame.prior_weights)

    @cached_property
    def pearson(self) -> Floats:
        return np.asarray(weighted(self.residuals[0], self.frame.prior_weights) / np.sqrt(self.variances))

    @property
    def leverage(self) -> Floats:
        assert self.influence
        return self.influence.leverage

    @cached_property
    def studentized(self) -> Floats:
        """A sampling weight makes no row's error larger."""
        room = weighted(np.maximum(1 - self.leverage, LEVERAGE_TOLERANCE), self.frame.sampling_weights)
        return np.asarray(self.pearson / np.sqrt(self.dispersion * room))
