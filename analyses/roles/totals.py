"""Predictors that add up or average to another. One of them is needless, and the rest can only be told together."""

from collections.abc import Sequence

import numpy as np

from ..numerics.arrays import Floats
from .exactness import MIN_ROWS, is_exact, rounding_error
from .role import Role
from .sample import Sample, standardized
from .subsets import sweep

# The shares of a part's variance that are left by an exact sum, and at most by a rounded one.
NOTHING_LEFT, MAX_LEFT = 1e-8, 0.02
ROWS_PER_COLUMN = 2


def find_totals(sample: Sample, names: Sequence[str]) -> tuple[list[Role], list[tuple[str, ...]]]:
    """The columns that leave, and each total with its remaining parts.

    Exact sums are sought first, since a sum is nearly exact without a part that is mostly zero.
    """
    roles, sets = _totals(sample, names, NOTHING_LEFT)
    rest = [name for name in names if all(name not in (role.column, *role.related) for role in roles)]
    rounded_roles, rounded_sets = _totals(sample, rest, MAX_LEFT)
    return roles + rounded_roles, sets + rounded_sets


def _totals(sample: Sample, names: Sequence[str], most_left: float) -> tuple[list[Role], list[tuple[str, ...]]]:
    """Columns are taken from the widest spread down, so the one that follows from others is the least part."""
    names = [name for name in sample.numeric(names) if np.isnan(sample.numbers[name]).mean() < 0.1]
    x = sample.matrix(names)
    x = x[~np.isnan(x).any(axis=1)]
    if len(x) < max(MIN_ROWS, ROWS_PER_COLUMN * len(names)):
        return [], []
    spreads, scores = x.std(axis=0), standardized(x)
    products: Floats = scores.T @ scores
    left = products
    roles: list[Role] = []
    sets: list[tuple[str, ...]] = []
    kept: list[int] = []
    for index in np.argsort(-spreads, kind="stable")[: np.count_nonzero(products.diagonal())]:
        if left[index, index] < most_left:
            weights = np.zeros(len(names))
            weights[kept] = np.linalg.solve(products[np.ix_(kept, kept)], products[kept, index])
            weights[kept] *= spreads[index] / spreads[kept]
            if found := _as_sum(x, weights, index) or _as_mean(x, weights, index):
                role, members = _folded(*found, names, list(sample.data.columns))
                if not any(each.column in (role.column, *role.related) for each in roles):
                    roles.append(role)
                    sets += [members] if members else []
                continue
        if left[index, index] > NOTHING_LEFT:
            kept.append(index)
            left = sweep(left, index)
    return roles, sets


def _as_sum(x: Floats, weights: Floats, least: int) -> tuple[Floats, Floats, int] | None:
    """The columns, the signs with which they cancel and the least of them, if the `weights` of the others give it."""
    signs = np.round(weights)
    signs[least] = -1
    used = np.flatnonzero(signs)
    if np.abs(signs).max() > 1 or len(used) < 3:
        return None
    rounding = sum(rounding_error(x[:, index]) for index in used)
    # The constant may differ between two surveys, which a column with two values tells apart.
    is_flag = (signs == 0) & ((x == x.min(axis=0)) | (x == x.max(axis=0))).all(axis=0)
    is_sum = any(is_exact(x[:, least], x @ each, rounding) for each in (signs, signs + weights * is_flag))
    return (x, signs, least) if is_sum else None


def _as_mean(x: Floats, weights: Floats, mean: int) -> tuple[Floats, Floats, int] | None:
    """The same for a mean, which stands for its total. Left in, its rounding errors would get a huge slope."""
    parts = np.flatnonzero(weights > weights.max() / 2)
    if len(parts) < 2:
        return None
    rounding = rounding_error(x[:, mean]) + max(rounding_error(x[:, index]) for index in parts)
    if not is_exact(x[:, mean], x[:, mean] - x[:, parts].mean(axis=1), rounding):
        return None
    x, signs = x.copy(), np.zeros(len(weights))
    x[:, mean] *= len(parts)
    signs[parts], signs[mean] = -1, 1
    return x, signs, int(parts[x[:, parts].std(axis=0).argmin()])


def _folded(x: Floats, signs: Floats, least: int, names: list[str], order: list[str]) -> tuple[Role, tuple[str, ...]]:
    """The column that leaves, and the set that remains. `order` is that of the table."""
    used: list[int] = sorted(np.flatnonzero(signs).tolist(), key=lambda index: -x[:, index].std())

    def leaving(index: int, reason: str) -> Role:
        return Role(names[index], "derived", reason, tuple(names[other] for other in used if other != index))

    added = [index for index in used if signs[index] > 0]
    if not added:
        return leaving(least, "remainder"), ()
    # With a constant, as in age = schooling + experience + 6, nothing shows which was worked out. The last goes.
    if abs(np.median(x @ signs)) > 0.1 * x[:, least].std():
        return Role(max((names[index] for index in used), key=order.index), "unused", "redundant"), ()
    if len(signed := [index for index in used if x[:, index].min() < 0]) == 1:
        return leaving(signed[0], "difference"), ()
    if len(added) > 1:
        return leaving(least, "difference"), ()
    return leaving(least, "part"), tuple(names[index] for index in dict.fromkeys([*added, *used]) if index != least)
