"""The score test of columns that a model lacks, allowing for errors that are uneven or linked.

Wooldridge (1990), Econometric Theory 6, with each residual as if its row had been left out.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from ...numerics.arrays import Floats
from .dependence import Dependence

MAX_LEVERAGE = 0.99
# A column whose variance rests on k rows is tested with this many times k degrees of freedom.
DEGREES_PER_ROW = 3


class ScoreTest(NamedTuple):
    """What some new columns would add to a fit."""

    slopes: Floats
    gain: float
    p_value: float
    support: float
    """The number of rows that the columns rest on."""
    left_out: Floats
    """Each row's residual with the columns added, from a fit to the other rows."""


def left_out_residuals(residuals: Floats, leverage: Floats) -> Floats:
    """Each row's residual from a fit to the other rows. A row with a term to itself keeps its zero."""
    return np.asarray(residuals / (1 - np.minimum(leverage, MAX_LEVERAGE)))


def score_test(
    dependence: Dependence, directions: Floats, residuals: Floats, leverage: Floats, size: int, deviance: float | None
) -> ScoreTest:
    """Test orthonormal `directions` that are orthogonal to a model of `size` columns, against its Pearson residuals.

    `deviance` is the sum of their squares, or None for a family with no dispersion.
    """
    count, spare = len(directions), len(residuals) - size - len(directions)
    slopes, own = directions @ residuals, np.einsum("ij,ij->j", directions, directions)
    gain, after = float(slopes @ slopes), residuals - slopes @ directions
    left_out, support = left_out_residuals(after, leverage + own), float(own.sum() ** 2 / (own @ own))
    # The robust variance keeps uneven errors from passing for a term, and the plain one keeps small samples honest.
    plain = 1.0 if deviance is None else (deviance - gain) / max(spare, 1)
    variance, degrees = dependence.score_variance(directions, after, left_out, max(own @ left_out**2 / count, plain))
    degrees = min(degrees, DEGREES_PER_ROW * support, spare)
    return ScoreTest(
        slopes, gain, float(fdtrc(count, degrees, gain / count / max(variance, plain, 1e-300))), support, left_out
    )
