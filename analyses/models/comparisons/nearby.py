"""The rows that stand for one value of a variable."""

import numpy as np

from ...numerics.arrays import Mask
from ..frame.variables import RARE_BELOW, Variable

NEAR_ROWS = 4 * RARE_BELOW


def rows_near(variable: Variable, value: float, share: float = 0.0) -> Mask:
    """The rows that have this level or value or, for a number, the few or the `share` that come nearest to it."""
    distances = np.abs(variable.values - value)
    if not variable.can_bend:
        return np.asarray(distances == 0)
    wanted = NEAR_ROWS if variable.is_whole else max(NEAR_ROWS, int(share * len(distances)))
    rank = min(wanted, len(distances) // 3)
    return np.asarray(distances <= np.partition(distances, rank)[rank])
