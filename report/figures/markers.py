"""The shapes that mark points, under matplotlib's names for them."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*")
CIRCLE = "o"


@functools.cache
def outline(marker: str) -> NDArray[np.float64]:
    """The corners of a marker of size 1 around (0, 0), with y downwards. The shapes look equally heavy."""
    triangle = np.array([(0, -0.55), (0.55, 0.55), (-0.55, 0.55)])
    shapes = {
        CIRCLE: _around_centre([0.5] * 32),
        "^": triangle,
        "v": -triangle,
        "s": _turned(_around_centre([0.61] * 4), 45),
        "D": _around_centre([0.57] * 4),
        "P": _cross(),
        "X": _turned(_cross(), 45),
        "*": _around_centre([0.73, 0.28] * 5),
    }
    return shapes[marker]


def _around_centre(radii: list[float]) -> NDArray[np.float64]:
    """Corners at equal angles, starting from the top."""
    angles = np.linspace(0, 2 * math.pi, len(radii), endpoint=False)
    return np.column_stack([np.sin(angles) * radii, -np.cos(angles) * radii])


def _cross() -> NDArray[np.float64]:
    arm = np.array([(-0.19, -0.58), (0.19, -0.58), (0.19, -0.19)])
    return np.vstack([_turned(arm, degrees) for degrees in (0, 90, 180, 270)])


def _turned(corners: NDArray[np.float64], degrees: float) -> NDArray[np.float64]:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.asarray(corners @ [(cosine, sine), (-sine, cosine)])
