"""A share of trials, whose log odds are the linear predictor."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit, logit, xlogy

from ...numerics.arrays import Floats
from ..responses import Response
from .family import Family
from .links import LOGIT, Link
from .shrinkable import Shrinkable

TINY = 1e-12


@dataclass(frozen=True)
class Binomial(Shrinkable):
    """Uses the binomial likelihood for the mean alone, so the trials of a row need not be independent.

    Wedderburn (1974), Biometrika 61; Papke and Wooldridge (1996), Journal of Applied Econometrics 11.
    """

    trusts_variances = False

    @classmethod
    def for_response(cls, response: Response) -> Family:
        return cls()

    @property
    def link(self) -> Link:
        return LOGIT

    def null_predictor(self, y: NDArray[Any]) -> float:
        return float(logit(np.clip(y.mean(), TINY, 1 - TINY)))

    def means(self, linear: Floats) -> Floats:
        return np.asarray(expit(linear))

    def variances(self, linear: Floats) -> Floats:
        return np.asarray(np.maximum(expit(linear) * expit(-linear), 1e-100))[None]

    def deviances(self, y: NDArray[Any], linear: Floats) -> Floats:
        saturated = xlogy(y, y) + xlogy(1 - y, 1 - y)
        return np.asarray(2 * (saturated - y * log_expit(linear[0]) - (1 - y) * log_expit(-linear[0])))
