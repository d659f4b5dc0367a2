"""The threshold that keeps a single person out of sight, and the counting that it rests on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

SMALLEST_GROUP = 5
"""Where the rows are people, no output describes fewer of them than this."""
GLANCE = 1000
# Up to this size, a mark for each person and level is quicker than sorting the rows.
MARKS_PER_ROW = 100


def count_people(
    codes: NDArray[Any], levels: int, persons: NDArray[Any] | None = None, weights: NDArray[Any] | None = None
) -> NDArray[Any]:
    """How many people have each of so many levels, given each row's level from 0.

    `persons` says whose each row is, where a person can have several. `weights` says how many people a row counts.
    """
    import numpy as np

    if persons is None:
        return np.bincount(codes, weights, minlength=levels).astype(np.int64)
    count = int(persons.max(initial=0)) + 1
    pairs = codes.astype(np.int64) * count + persons
    if count * levels <= MARKS_PER_ROW * len(pairs):
        marks = np.zeros(count * levels, bool)
        marks[pairs] = True
        return np.array([np.count_nonzero(row) for row in marks.reshape(levels, count)], np.int64)
    # Sorting is many times faster than `np.unique`, which hashes.
    pairs.sort()
    return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // count, minlength=levels)


def singles_out(values: pd.Series[Any], persons: NDArray[Any] | None, weights: NDArray[Any] | None) -> bool:
    """Whether all that a column says is about one to four people: only they have a value, or only theirs differs."""
    # More rows only add people, so the first rows clear nearly every column.
    for rows in (slice(GLANCE), slice(None)):
        some = (None if each is None else each[rows] for each in (persons, weights))
        with_value, differing = _count_differing(values.iloc[rows], *some)
        if min(with_value, differing) >= SMALLEST_GROUP:
            return False
    return 0 < with_value < SMALLEST_GROUP or 0 < differing < SMALLEST_GROUP


def _count_differing(
    values: pd.Series[Any], persons: NDArray[Any] | None, weights: NDArray[Any] | None
) -> tuple[int, int]:
    """How many people have a value, and how many do not always have the commonest. Among levels, a gap is one too."""
    import numpy as np
    import pandas as pd

    present = values.notna().to_numpy()
    with_value = int(count_people(present.astype(np.intp), 2, persons, weights)[1])
    codes, levels = pd.factorize(values, use_na_sentinel=not isinstance(values.dtype, pd.CategoricalDtype))
    known = codes >= 0 if weights is None else (codes >= 0) & (weights > 0)
    if persons is None:
        counts = count_people(codes[known], len(levels), None, None if weights is None else weights[known])
        return with_value, int(counts.sum() - counts.max(initial=0))
    own = pd.Series(codes[known]).groupby(persons[known]).agg(["min", "max"])
    steady = np.bincount(own["min"][own["min"] == own["max"]])
    return with_value, len(own) - int(steady.max(initial=0))
