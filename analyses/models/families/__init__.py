"""The kinds of target. Each family knows how to fit, how to predict, and each row's score and loss."""

from .family import Family, Fit
from .linear import Linear
from .logistic import Logistic
from .poisson import Poisson

__all__ = ["Family", "Fit", "Linear", "Logistic", "Poisson"]
