"""The threshold that keeps a single person out of sight, and the counting that it rests on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

SMALLEST_GROUP = 5
"""Where the rows are people, no output describes fewer of them than this."""


def count_people(
    codes: NDArray[Any], levels: int, persons: NDArray[Any] | None = None, weights: NDArray[Any] | None = None
) -> NDArray[Any]:
    """How many people have each of so many levels, given each row's level from 0.

    `persons` says whose each row is, where a person can have several. `weights` says how many people a row counts.
    """
    import numpy as np

    if persons is None:
        return np.bincount(codes, weights, minlength=levels).astype(np.int64)
    return np.bincount(np.unique(persons.astype(np.int64) * levels + codes) % levels, minlength=levels)
