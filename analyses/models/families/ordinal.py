"""An ordered scale, by proportional odds."""

import numpy as np
from scipy.special import expit

from ...numerics.arrays import Floats
from .cumulative import Cumulative
from .links import LOGIT, Link


class Ordinal(Cumulative):
    """A column multiplies the odds of a higher answer by the same factor at every step."""

    peak = 1 / 4

    @property
    def name(self) -> str:
        return "ordinal" if len(self.cuts) else "logistic"

    @property
    def link(self) -> Link:
        return LOGIT

    def step_chances(self, linear: Floats) -> Floats:
        """The chance of each step of the scale, by steps and cases."""
        return np.array([self.ends(np.array([step]), linear).chance for step in range(self.scale.places.shape[1])])

    @staticmethod
    def distribution(z: Floats) -> tuple[Floats, Floats, Floats]:
        before, after = expit(z), expit(-z)
        density = before * after
        # As a product, the difference of two chances near 1 keeps its digits.
        return -before[1] * after[0] * np.expm1(z[0] - z[1]), density, density * (after - before)
