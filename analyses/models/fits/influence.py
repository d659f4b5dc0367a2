"""How much each row can pull a fit with one output.

Hoaglin and Welsch (1978), The American Statistician 32; MacKinnon and White (1985), Journal of Econometrics 29.
"""

from functools import cache

import numpy as np
from msgspec import Struct

from ...numerics.arrays import Floats
from ...numerics.parallel import in_parallel
from ..matrix.model_matrix import ModelMatrix

# Leverage this close to 1 means that the fit passes through the row whatever its value.
# It must be well above the slight ridge of a log link.
LEVERAGE_TOLERANCE = 1e-7


class Influence(Struct, frozen=True, eq=False):
    """Each case's leverage, and the middle of the HC3 sandwich in the coordinates that whiten the information."""

    leverage: Floats
    sandwich: Floats


def influence_of(matrix: ModelMatrix, inverse_root: Floats, residuals: Floats, variances: Floats) -> Influence:
    """Find both in one pass over the rows. The residuals and the variances include any prior weights."""
    leverage, blocks = np.empty(matrix.rows), matrix.in_basis(inverse_root)
    typical = cache(lambda: (residuals / np.sqrt(variances)).std())

    def sandwich_of(chosen: slice) -> Floats:
        sandwich = np.zeros((inverse_root.shape[1],) * 2)
        for rows, block in blocks(chosen):
            leverage[rows] = block.squared_lengths() * variances[rows]
            room, counts = 1 - leverage[rows], matrix.frame.weights
            left_out = residuals[rows] / np.maximum(room, LEVERAGE_TOLERANCE)
            # A row with a term to itself has no residual to go by. It gets the typical error in place of 0 / 0.
            if (is_alone := room < LEVERAGE_TOLERANCE).any():
                left_out = np.where(is_alone, typical() * np.sqrt(variances[rows]), left_out)
            sandwich += block.gram(left_out if counts is None else left_out * np.sqrt(counts[rows]))
        return sandwich

    return Influence(leverage, np.sum(in_parallel(sandwich_of, matrix.stretches, matrix.cells), axis=0))
