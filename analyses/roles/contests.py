"""A target that is a place in a contest, such as a horse's in its race."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from kaiki import Data

from ..numerics.arrays import Integers, Mask
from ..numerics.columns import GLANCE

MIN_CONTESTS, MIN_PLACES = 8, 3
# Ties and gaps in the record break the rest.
MIN_ORDERLY = 0.8
MAX_PAIRED = 12


def contest_columns(data: Data, rows: Mask, target: str, names: Sequence[str]) -> list[str]:
    """Those of the columns that are the same for all in a contest.

    The mean place there follows from the number who took part, so they could tell nothing else. Where that number is
    always the same, they have no link to misread.
    """
    contests = _contests(data, rows, target) if names else None
    if contests is None or not np.ptp(np.bincount(contests)):
        return []
    return [name for name in names if data.frame[name][rows].groupby(contests).nunique().max() <= 1]


def _contests(data: Data, rows: Mask, target: str) -> Integers | None:
    """Each row's contest, by the one or two columns within which the target counts 1, 2, 3."""
    if not rows.any() or data.columns[target].type != "number":
        return None
    places = data.frame[target].to_numpy()[rows]
    if (places[:GLANCE] % 1).any() or places.min() != 1 or places.max() < MIN_PLACES:
        return None
    firsts, seconds = np.count_nonzero(places == 1), np.count_nonzero(places == 2)
    if firsts < MIN_CONTESTS or min(firsts, seconds) < MIN_ORDERLY * max(firsts, seconds):
        return None
    table = data.frame[rows].drop(columns=target)
    leaders = table[places <= 2]
    levels = {name: count for name, count in leaders.nunique().items() if 1 < count <= firsts / MIN_ORDERLY}
    finest = sorted(levels, key=lambda name: (-levels[name], name))[:MAX_PAIRED]
    for key in (*([name] for name in levels), *map(list, combinations(finest, 2))):
        if _count_from_one(_codes(leaders[key]), places[places <= 2]):
            contests = _codes(table[key])
            if _count_from_one(contests, places):
                return contests
    return None


def _codes(key: pd.DataFrame) -> Integers:
    return np.asarray(key.groupby(list(key), observed=True, dropna=False, sort=False).ngroup())


def _count_from_one(contests: Integers, places: Integers) -> bool:
    """Whether nearly every contest has several rows, whose places add up as 1, 2, 3 and so on would."""
    sizes = np.bincount(contests)
    is_orderly = (sizes > 1) & (np.bincount(contests, places) == sizes * (sizes + 1) / 2)
    return bool(len(sizes) >= MIN_CONTESTS and is_orderly.mean() >= MIN_ORDERLY)
