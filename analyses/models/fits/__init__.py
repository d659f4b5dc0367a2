"""A fitted model, as checks, comparisons, predictions and the write-up see it."""

from .covariance import Covariance
from .fit import Fit
from .predictor import Prediction, Predictor

__all__ = ["Covariance", "Fit", "Prediction", "Predictor"]
