"""Columns that were filled in once a row's class was known, and so give it away."""

from collections.abc import Sequence

import numpy as np

from ..numerics.arrays import Floats, Mask
from .sample import Sample

MIN_CASES, MIN_VALUES, SCREENED_ROWS = 20, 10, 16
# As a share of the smaller side: the class, or the rest.
MAX_MISMATCH = 0.05


def find_giveaways(sample: Sample, classes: Floats, names: Sequence[str]) -> list[str]:
    members = [classes == code for code in np.unique(classes)]
    members = [rows for rows in members if MIN_CASES <= rows.sum() <= len(rows) - MIN_CASES]
    if not members:
        return []
    amounts = [name for name in sample.numeric(names) if len(np.unique(sample.numbers[name])) >= MIN_VALUES]
    found = [name for name in _chosen(sample, members, sample.numeric(names)) if name in amounts]
    for rows in members:
        found += _measured_in(sample, rows, amounts)
    if classes.max() == 1:
        found += _ways_into(sample, classes == 1, names)
    return [name for name in names if name in found]


def _match(marked: Mask, rows: Mask) -> bool:
    fewer = min(rows.sum(), (~rows).sum())
    return bool(fewer >= MIN_CASES and (marked != rows).sum() <= MAX_MISMATCH * fewer)


def _measured_in(sample: Sample, rows: Mask, names: list[str]) -> list[str]:
    """Amounts that only this class has, as only those in work have hours. The rest have a gap, a zero or a limit."""
    exact, partial = [], []
    for name in names:
        x = sample.numbers[name]
        known = ~np.isnan(x)
        for marked in (known, x > np.nanmin(x), x < np.nanmax(x)):
            if _match(marked, rows) or _match(marked[known], rows[known]):
                exact.append(name)
            elif (marked & ~rows).sum() <= MAX_MISMATCH * (~rows).sum() and marked[rows].mean() > 0.5:
                partial.append(name)
    # Alone, an amount that much of the class lacks may be a strong cause.
    return exact + partial if exact else []


def _ways_into(sample: Sample, rows: Mask, names: Sequence[str]) -> list[str]:
    """Flags of which any one puts a row in the class, and without which none is, as death or relapse is a failure."""
    flags = (name for name in names if name in sample.codes and sample.level_count(name) == 2)
    sides = ((name, sample.codes[name] == code) for name in flags for code in (0, 1))
    ways = {name: marked for name, marked in sides if marked.sum() >= MIN_CASES and rows[marked].all()}
    return list(ways) if len(ways) > 1 and _match(np.any(list(ways.values()), axis=0), rows) else []


def _chosen(sample: Sample, members: list[Mask], names: list[str]) -> list[str]:
    """Columns that copy a different column in each class, as the price paid copies that of the brand chosen."""
    x = sample.matrix(names)

    def copies(rows: Mask) -> Mask:
        some = x[rows][:SCREENED_ROWS]
        is_same = ((some[:, :, None] == some[:, None]).mean(axis=0) > 0.5) & ~np.eye(len(names), dtype=bool)
        for first, second in np.argwhere(is_same):
            own = x[rows, first]
            # A zero that both mostly hold is no evidence.
            unusual = own != np.median(own)
            is_same[first, second] = (own == x[rows, second])[unusual].sum() > (1 - MAX_MISMATCH) * unusual.sum()
        return np.asarray(is_same)

    sources = np.array([copies(rows) for rows in members])
    is_chosen = sources.any(axis=2).all(axis=0) & ~sources.all(axis=0).any(axis=1)
    return [names[index] for index in np.flatnonzero(is_chosen)] if len(members) > 1 else []
