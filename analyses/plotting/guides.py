"""The lines that a scatter plot is read against."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..numerics.arrays import Floats
from .ranges import Limits


class Guide(NamedTuple):
    curves: Sequence[Floats]
    label: str = ""
    """For the legend."""
    prominent: bool = False


def diagonal(limits: Limits, label: str) -> Guide:
    return Guide([np.column_stack([limits, limits])], label)
