"""The check for one column that nearly restates the target."""

from itertools import pairwise

import numpy as np
import pandas as pd

from .arrays import Floats, Integers
from .design import Design, Predictor
from .findings import Check

LEAK_SHARE = 0.98
SAME_ORDER = 0.998
MIN_ROWS = 10
MIN_CLASS_ROWS = 3
ROWS_PER_LEVEL = 5
# Ranking a column is slow, so a column is ranked in full only when this many rows come near the limit.
SCREENED_ROWS = 2000
NEAR_SHARE = 0.95


def check_numeric_leakage(design: Design, y: Floats) -> list[Check]:
    """No check where the rows are too few to tell."""
    if design.rows < MIN_ROWS:
        return []
    centred = y - y.mean()
    shares = {predictor.name: _share_explained(predictor, centred) for predictor in design.predictors}
    leaks = sorted((name for name in shares if shares[name][0] >= LEAK_SHARE), key=lambda name: -shares[name][0])
    share, of_ranks = max(shares.values())
    return [Check("leakage", leaks, {"r_squared": share, "of_ranks": of_ranks}, found=bool(leaks))]


def check_class_leakage(design: Design, codes: Integers, classes: int) -> list[Check]:
    members: list[Integers] = [np.flatnonzero(codes == code) for code in range(classes)]
    if design.rows < MIN_ROWS or min(map(len, members)) < MIN_CLASS_ROWS:
        return []
    leaks = [predictor.name for predictor in design.predictors if _tells_class(predictor, members)]
    return [Check("leakage", leaks, found=bool(leaks))]


def _share_explained(predictor: Predictor, centred: Floats) -> tuple[float, bool]:
    """With whether it is the share for the ranks."""
    rows, x = len(centred), predictor.values
    if predictor.levels:
        between = (np.bincount(x, centred) ** 2 / predictor.counts).sum() / (centred @ centred)
        return float(1 - (1 - between) * (rows - 1) / max(rows - len(predictor.levels), 1)), False
    share = _shared_variance(x, centred)
    # A logarithm, a square or a ranking of the target restates it too, and keeps its order.
    some = np.random.default_rng(0).choice(rows, min(rows, SCREENED_ROWS), replace=False)
    if rows >= 3 * MIN_ROWS and share < LEAK_SHARE and _shared_order(x[some], centred[some]) >= NEAR_SHARE:
        order = _shared_order(x, centred)
        if order >= SAME_ORDER:
            return order, True
    return share, False


def _shared_variance(x: Floats, y: Floats) -> float:
    x, y = x - x.mean(), y - y.mean()
    return min(1.0, float(x @ y / (np.linalg.norm(x) * np.linalg.norm(y) or 1.0)) ** 2)


def _shared_order(x: Floats, y: Floats) -> float:
    return _shared_variance(*(pd.Series(values, copy=False).rank().to_numpy() for values in (x, y)))


def _tells_class(predictor: Predictor, members: list[Integers]) -> bool:
    groups = [predictor.values[rows] for rows in members]
    if predictor.levels:
        table = np.array([np.bincount(group, minlength=len(predictor.levels)) for group in groups])
        recalled = (table * (table.argmax(axis=0) == np.arange(len(groups))[:, None])).sum(axis=1) / table.sum(axis=1)
        return bool(recalled.min() >= LEAK_SHARE and table.sum() >= ROWS_PER_LEVEL * len(predictor.levels))
    ranges = []
    for group in groups:
        strays = int((1 - LEAK_SHARE) * len(group))
        group.partition(strays)
        low = group[strays]
        group.partition(len(group) - 1 - strays)
        ranges.append((low, group[-1 - strays]))
    return all(lower[1] < upper[0] for lower, upper in pairwise(sorted(ranges)))
