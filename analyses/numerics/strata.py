"""The error that the rows of a plot share, beyond that of single rows."""

from collections.abc import Iterable
from typing import NamedTuple

from .arrays import Floats

# Fewer would leave no effect clear, however large.
MIN_DEGREES = 3


class Stratum(NamedTuple):
    """A part of a covariance that rests on few plots."""

    root: Floats
    degrees_of_freedom: float


def excess_of_plots(squares: float, degrees: float, variance: float) -> float:
    """By how much the mean of the plots' `squares` exceeds the `variance` of all residuals, if at all.

    No test comes first: with few plots it would often miss their error, and then false claims follow.
    """
    return max(squares / degrees - variance, 0.0) if round(degrees) > 0 else 0.0


def degrees_of_sum(variance: float, degrees: float, parts: Iterable[tuple[float, float]]) -> float:
    """Those of a variance with these degrees of freedom, of which some parts have fewer. Each counts by its share."""
    lost = sum(part * max(1 / max(own, MIN_DEGREES) - 1 / degrees, 0) for part, own in parts)
    return 1 / (1 / degrees + lost / variance) if lost else degrees
