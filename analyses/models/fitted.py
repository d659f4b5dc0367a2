"""A fit together with its covariance: all that checks, comparisons and predictions start from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .covariance import Covariance
from .design import Design
from .families import Fit
from .frame.frame import Frame

LOGGABLE_RATIO = 2


@dataclass(frozen=True, eq=False)
class Fitted:
    fit: Fit
    covariance: Covariance
    adapts: bool = False
    """Whether the analysis can fit curves, seasons and a log link, or is a straight line by definition."""

    @property
    def design(self) -> Design:
        return self.fit.design

    @property
    def frame(self) -> Frame:
        return self.fit.design.frame

    @property
    def has_residuals(self) -> bool:
        """Whether the theory of residuals applies: one output, no penalty, and some error left."""
        return len(self.fit.coefficients) == 1 and not self.fit.is_penalized and not self.fit.is_exact

    @cached_property
    def explained(self) -> float:
        """For a numeric target, R²: against the mean, or against zero where nothing acts as an intercept."""
        y, residuals = self.frame.y, self.fit.residuals[0]
        total = np.square(y - y.mean() * (self.design.constant is not None)).sum()
        return max(0.0, 1 - float(residuals @ residuals / total))

    @property
    def loggable(self) -> list[str]:
        """The columns that are not logged yet, and that range widely enough for a logarithm to change their shape."""
        plain = (each for each in self.frame.variables.values() if not (each.levels or each.logged or each.origin))
        bounds = {variable.name: variable.bounds for variable in plain}
        if self.fit.family.link == "identity":
            bounds[self.frame.target.name] = self.frame.y.min(), self.frame.y.max()
        return [name for name, (low, high) in bounds.items() if 0 < LOGGABLE_RATIO * low <= high]
