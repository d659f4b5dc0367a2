"""Columns that were filled in once a row's class was known, and so give it away."""

import re
from collections.abc import Sequence
from itertools import compress, takewhile

import numpy as np

from ..numerics.arrays import Floats, Mask
from .sample import Sample, correlations

MIN_CASES, MIN_VALUES, COMPARED_ROWS = 20, 10, 200
# As a share of the smaller side: the class, or the rest.
MAX_MISMATCH = 0.05
NEARLY_ALL, TWIN_CORRELATION = 0.9, 0.8
# No cause comes as near as this to a class that has under this share of the rows.
RARE_MISMATCH, RARE_SHARE = 0.15, 0.1


def find_giveaways(sample: Sample, classes: Floats, names: Sequence[str]) -> list[str]:
    members = [classes == code for code in np.unique(classes)]
    members = [rows for rows in members if MIN_CASES <= rows.sum() <= len(rows) - MIN_CASES]
    if not members:
        return []
    amounts = [name for name in sample.numeric(names) if len(np.unique(sample.numbers[name])) >= MIN_VALUES]
    found = _chosen(sample, members, amounts, sample.numeric(names)) + _cut_off(sample, members, names)
    for rows in members:
        found += _measured_in(sample, rows, amounts) + _graded_by(sample, rows, names)
    if classes.max() == 1:
        found += _ways_into(sample, classes == 1, names)
    return [name for name in names if name in found]


def _match(marked: Mask, rows: Mask, mismatch: float = MAX_MISMATCH) -> bool:
    fewer = min(rows.sum(), (~rows).sum())
    return bool(fewer >= MIN_CASES and (marked != rows).sum() <= mismatch * fewer)


def _measured_in(sample: Sample, rows: Mask, names: list[str]) -> list[str]:
    """Amounts that only this class has, as only those in work have hours. The rest have a gap, a zero or a limit."""
    exact, partial = [], []
    for name in names:
        x = sample.numbers[name]
        known = ~np.isnan(x)
        for marked in (known, x > np.nanmin(x), x < np.nanmax(x)):
            is_theirs_alone = not marked[~rows].any() and marked[rows].mean() >= NEARLY_ALL
            if is_theirs_alone or _match(marked, rows) or _match(marked[known], rows[known]):
                exact.append(name)
            elif (marked & ~rows).sum() <= MAX_MISMATCH * (~rows).sum() and marked[rows].mean() > 0.5:
                partial.append(name)
    # An amount that only part of the class has may be a strong cause, unless such an outcome stands beside it.
    if not exact:
        return []
    is_twin = np.abs(correlations(sample.matrix(names), sample.matrix(exact))).max(axis=1) >= TWIN_CORRELATION
    return exact + partial + list(compress(names, is_twin))


def _cut_off(sample: Sample, members: list[Mask], names: Sequence[str]) -> list[str]:
    """Categories that are blank just for one class, and the earlier waves of each, as records end at an event."""
    stems = {name: re.sub(r"\d+", "#", name) for name in names if sample.data.columns[name].type == "category"}
    gaps = {name: sample.data.frame[name].cat.codes.to_numpy()[sample.positions] < 0 for name in stems}
    cut = {stems[name] for name in stems if any(_match(gaps[name], rows) for rows in members)}
    return [name for name in stems if stems[name] in cut and gaps[name].any()]


def _ways_into(sample: Sample, rows: Mask, names: Sequence[str]) -> list[str]:
    """Flags of which any one puts a row in the class, and without which none is, as death or relapse is a failure."""
    flags = (name for name in names if name in sample.codes and sample.level_count(name) == 2)
    sides = ((name, sample.codes[name] == code) for name in flags for code in (0, 1))
    ways = {name: marked for name, marked in sides if marked.sum() >= MIN_CASES and rows[marked].all()}
    return list(ways) if len(ways) > 1 and _match(np.any(list(ways.values()), axis=0), rows) else []


def _graded_by(sample: Sample, rows: Mask, names: Sequence[str]) -> list[str]:
    """Columns of several levels, of which one all but is the class, as the worst grade of injury is death."""
    allowed = RARE_MISMATCH if rows.mean() <= RARE_SHARE else 0
    grades = {name: sample.codes[name] for name in names if name in sample.codes and sample.level_count(name) > 2}
    return [name for name, codes in grades.items() if _match(codes == np.bincount(codes[rows]).argmax(), rows, allowed)]


def _chosen(sample: Sample, members: list[Mask], amounts: list[str], names: list[str]) -> list[str]:
    """Amounts that copy a different column in each class, as the price paid copies that of the brand chosen."""
    x = sample.matrix(names)

    def sources(name: str, rows: Mask) -> set[str]:
        own = sample.numbers[name]
        # A zero that both mostly hold is no evidence.
        unusual = np.flatnonzero(rows & ~np.isnan(own) & (own != 0))
        if len(np.unique(own[unusual])) < 2:
            return set()
        some = unusual[:COMPARED_ROWS]
        is_same = (x[some] == own[some, None]).mean(axis=0) >= 1 - MAX_MISMATCH
        return {names[index] for index in np.flatnonzero(is_same)} - {name}

    def is_chosen(name: str) -> bool:
        copied = list(takewhile(bool, (sources(name, rows) for rows in members)))
        return len(copied) == len(members) and not set.intersection(*copied)

    return [name for name in amounts if is_chosen(name)]
