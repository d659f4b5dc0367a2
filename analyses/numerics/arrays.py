"""Names for the arrays that the models pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Rows = slice | Integers | Mask
EPSILON = float(np.finfo(np.float64).eps)


def differ_by_rounding(low: float, high: float) -> bool:
    return high - low <= 4 * EPSILON * max(abs(low), abs(high))


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """In order. For many different integers, `np.unique` hashes, and takes twenty times as long."""
    ordered = np.sort(values)
    return ordered.compress(np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)])


def correlation(x: Floats, y: Floats) -> float:
    """Pearson's r, or zero if either is constant."""
    x, y = x - x.mean(), y - y.mean()
    return float(np.clip(x @ y / (np.linalg.norm(x) * np.linalg.norm(y) or 1.0), -1, 1))


def exponential(value: float) -> float:
    return float(np.exp(value)) if value < 700 else np.inf
