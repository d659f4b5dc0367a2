"""Errors that carry over in time."""

import numpy as np

from ...numerics.arrays import Floats, Integers
from ...roles import Timeline
from ..fits import Covariance, Fit
from ..frame.frame import Frame
from ..frame.split import Split
from .dependence import FOLDS, Dependence
from .jackknife import jackknife

MIN_BLOCKS, MAX_BLOCKS = 6, 100
MAX_CARRY_OVER = 0.95


class Serial(Dependence):
    """Gives the block jackknife (Künsch 1989, Annals of Statistics 17), and folds that go forward in time."""

    @classmethod
    def applies_to(cls, frame: Frame) -> bool:
        return frame.timeline is not None and frame.timeline.can_forecast

    @property
    def timeline(self) -> Timeline:
        assert self.frame.timeline
        return self.frame.timeline

    def covariance(self, fit: Fit, *, robust: bool = False) -> Covariance:
        """The blocks are unbroken stretches of time, long enough to be independent."""
        steps = np.unique(self.timeline.ticks, return_inverse=True)[1]
        times = int(steps.max()) + 1
        carry_over = min(max(self.timeline.autocorrelation(fit.residuals[0], 1)[0], 0), 0.99)
        # Blocks miss the share memory / length of the variance, so they lengthen with the series as well as multiply.
        memory = 2 * carry_over / (1 - carry_over**2)
        length = max(2.5 * times ** (1 / 3), np.sqrt(memory * times))
        count = min(int(np.clip(times // length, MIN_BLOCKS, MAX_BLOCKS)), times)
        return jackknife(fit, steps * count // times, "hac")

    def split(self, strata: Integers | None) -> Split:
        """The later half of the times is cut into folds, and each is predicted from all that came before it."""
        times, steps = np.unique(self.timeline.ticks, return_inverse=True)
        start = (len(times) + 1) // 2
        later = len(times) - start
        parts = np.where(steps < start, 0, 1 + (steps - start) * min(FOLDS, later) // later)
        return Split("forward", parts.astype(np.int8))

    def score_variance(
        self, directions: Floats, residuals: Floats, left_out: Floats, variance: float
    ) -> tuple[float, float]:
        """Errors that carry over inflate the variance of columns that change slowly too."""
        order = np.argsort(self.timeline.slots)
        errors, columns = residuals[order], directions[:, order]
        slow = max(np.einsum("ij,ij->", columns[:, 1:], columns[:, :-1]), 0)
        carry_over = errors[1:] @ errors[:-1] / (errors @ errors or 1.0)
        # Each slow column takes up a part of the carry-over, which the residuals then lack.
        carry_over = np.clip(carry_over + (1 + carry_over) * slow / len(errors), 0, MAX_CARRY_OVER)
        shared = carry_over * slow / len(columns)
        inflation = (1 + shared) / (1 - shared)
        # The columns also take up more than their share of the variance, and leave fewer independent stretches.
        spare = max(len(errors) - len(columns) * inflation, len(errors) / inflation)
        return float(variance * inflation * (len(errors) - len(columns)) / spare), float(spare / inflation)
