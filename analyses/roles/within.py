"""Numbers whose link with the target within units differs from that between them.

Mundlak, "On the Pooling of Time Series and Cross Section Data", Econometrica 46 (1978).
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from scipy.special import stdtr

from kaiki import Data

from ..numerics.arrays import Floats, Integers
from .groups import MIN_GROUPS, Groups
from .sample import Sample, sampled_rows, standardized
from .timeline import Timeline

P_VALUE = 0.005
MAX_GROUPS, MAX_ROWS = 1000, 20_000
GROUPS_PER_COLUMN = 4
# A column needs this share of its variance within the groups, and as much between them.
MIN_SHARE = 0.02
# The slopes must differ by this share of the larger, and by this many of the target's standard deviations
# for one of the column's between the groups.
MIN_OF_LARGER, MIN_SIZE = 0.5, 0.2


class Slopes(Struct, frozen=True):
    column: str
    within: float
    between: float


def find_within(
    data: Data, rows: Integers, y: Floats, names: Sequence[str], groups: Groups, timeline: Timeline | None
) -> list[Slopes]:
    """`y`, the groups and the timeline cover the `rows`. The trend is tested too, as units may come and go."""
    some = np.flatnonzero(groups.codes % -(-groups.count // MAX_GROUPS) == 0)
    if len(some) > MAX_ROWS:
        some = some[sampled_rows(data, rows[some], MAX_ROWS)]
    sample = Sample(data, rows[some])
    columns = {name: sample.numbers[name] for name in sample.numeric(names)}
    columns |= {name: 1.0 * sample.codes[name] for name in sorted(names) if _is_either_or(data, name)}
    columns = {name: values for name, values in columns.items() if np.isnan(values).mean() < 0.2}
    columns |= {timeline.columns[0]: timeline.clock[some]} if timeline else {}
    names, table = list(columns), np.column_stack([*columns.values(), y[some]])
    complete = ~np.isnan(table).any(axis=1)
    codes, table = np.unique(groups.codes[some][complete], return_inverse=True)[1], table[complete]
    if not names or len(sizes := np.bincount(codes)) < MIN_GROUPS:
        return []
    scores = standardized(table) * np.sqrt(len(table))
    means = _sums(scores, codes) / sizes[:, None]
    deviations = scores - means[codes]
    shares = np.square(deviations).mean(axis=0)[:-1]
    varying, differing = np.flatnonzero(shares > 1e-9), np.flatnonzero(shares < 1 - MIN_SHARE)
    # Few groups bear only the columns that are most closely linked with the target.
    links = np.abs(standardized(means[:, differing]).T @ means[:, -1])
    differing = differing[np.argsort(-links, kind="stable")[: len(sizes) // GROUPS_PER_COLUMN]]
    within, within_variance = _slopes(deviations, varying, codes)
    between, between_variance = _slopes(means - means.mean(axis=0), differing, np.arange(len(sizes)))
    found = []
    for index in sorted(index for index in differing if shares[index] >= MIN_SHARE):
        gap = abs(within[index] - between[index])
        statistic = gap / max(np.sqrt(within_variance[index] + between_variance[index]), 1e-12)
        is_clear = 2 * stdtr(len(sizes) - len(differing) - 1, -statistic) < P_VALUE
        is_large = gap >= MIN_OF_LARGER * max(abs(within[index]), abs(between[index]))
        if is_clear and is_large and gap * means[:, index].std() >= MIN_SIZE:
            unit = table[:, -1].std() / table[:, index].std()
            found.append(Slopes(names[index], float(within[index] * unit), float(between[index] * unit)))
    return found


def _is_either_or(data: Data, name: str) -> bool:
    return data.columns[name].type == "category" and data.frame[name].nunique() == 2 and not data.frame[name].hasnans


def _sums(values: Floats, codes: Integers) -> Floats:
    return np.array([np.bincount(codes, column) for column in values.T], np.float64).reshape(-1, codes.max() + 1).T


def _slopes(table: Floats, columns: Integers, codes: Integers) -> tuple[Floats, Floats]:
    """Of the last column on the chosen ones, with variances that allow for the groups and for their leverage."""
    x, y = table[:, columns], table[:, -1]
    pulls = x @ np.linalg.pinv(x.T @ x, rcond=1e-10, hermitian=True)
    slopes, variances = np.zeros((2, table.shape[1]))
    slopes[columns] = y @ pulls
    leverage = np.minimum(np.bincount(codes, (pulls * x).sum(axis=1)), 0.9)
    influence = _sums(pulls * (y - x @ slopes[columns])[:, None], codes) / (1 - leverage[:, None])
    variances[columns] = np.square(influence).sum(axis=0)
    return slopes, variances
