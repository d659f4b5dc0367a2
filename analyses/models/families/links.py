"""The links, which turn linear predictors into predictions in the target's units."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from scipy.special import expit, logit

from ...numerics.arrays import Floats

LARGEST_EXPONENT = 300


class Link(ABC):
    """Linear predictors have a row for each output, and predictions a row for each outcome."""

    name: ClassVar[str]
    """Its key among the inverse links of the what-if script."""

    @abstractmethod
    def inverse(self, linear: Floats) -> Floats:
        """The predictions."""

    @abstractmethod
    def derivative(self, predictions: Floats) -> Floats:
        """The slopes of these predictions in the linear predictors: outcomes by outputs by rows."""

    @abstractmethod
    def move(self, predictions: Floats, margins: Floats) -> Floats:
        """Add the margins on the link's scale, so that an interval stays within what the target can be."""


class Identity(Link):
    """Predicts the linear predictor itself."""

    name = "identity"

    def inverse(self, linear: Floats) -> Floats:
        return linear

    def derivative(self, predictions: Floats) -> Floats:
        return np.broadcast_to(1.0, (1, *predictions.shape))

    def move(self, predictions: Floats, margins: Floats) -> Floats:
        return predictions + margins


class Log(Link):
    """Predicts the exponential, so that columns multiply the prediction."""

    name = "log"

    def inverse(self, linear: Floats) -> Floats:
        return np.exp(np.clip(linear, -LARGEST_EXPONENT, LARGEST_EXPONENT))

    def derivative(self, predictions: Floats) -> Floats:
        return predictions[None]

    def move(self, predictions: Floats, margins: Floats) -> Floats:
        return np.asarray(predictions * np.exp(np.clip(margins / np.maximum(predictions, 1e-300), -30, 30)))


class Logit(Link):
    """Predicts the probability of the second of two classes, or of each of more."""

    name = "logit"

    def inverse(self, linear: Floats) -> Floats:
        return softmax(linear)[0][int(len(linear) == 1) :]

    def derivative(self, predictions: Floats) -> Floats:
        if len(predictions) == 1:
            return np.asarray(predictions * np.maximum(1 - predictions, 1e-17))[None]
        return np.asarray(predictions[:, None] * (np.eye(len(predictions))[:, 1:, None] - predictions[1:]))

    def move(self, predictions: Floats, margins: Floats) -> Floats:
        chances = np.clip(predictions, 1e-12, 1 - 1e-12)
        return np.asarray(expit(logit(chances) + margins / (chances * (1 - chances))))


class Cloglog(Link):
    """Predicts the chance of an event whose cumulative hazard is the exponential."""

    name = "cloglog"

    def inverse(self, linear: Floats) -> Floats:
        return np.asarray(-np.expm1(-LOG.inverse(linear)))

    def derivative(self, predictions: Floats) -> Floats:
        chances = np.minimum(predictions, 1 - 1e-15)
        return np.asarray((chances - 1) * np.log1p(-chances))[None]

    def move(self, predictions: Floats, margins: Floats) -> Floats:
        chances = np.clip(predictions, 1e-12, 1 - 1e-12)
        return self.inverse(np.log(-np.log1p(-chances)) + margins / self.derivative(chances)[0])


def softmax(logits: Floats) -> tuple[Floats, Floats, Floats]:
    """All classes' probabilities, the logits less their largest, and the sums of their exponentials."""
    shifted = np.zeros((len(logits) + 1, logits.shape[1]))
    shifted[1:] = logits
    shifted -= shifted.max(axis=0)
    # Far below this, products underflow and the processor slows down.
    chances = np.exp(np.maximum(shifted, -200))
    totals = chances.sum(axis=0)
    chances /= totals
    return chances, shifted, totals


IDENTITY, LOG, LOGIT, CLOGLOG = Identity(), Log(), Logit(), Cloglog()
