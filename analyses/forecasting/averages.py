"""Means of a series in which NaN marks a period with no value."""

import numpy as np

from ..numerics.arrays import Floats, Integers


def group_means(groups: Integers, values: Floats, size: int = 0) -> Floats:
    """The mean in each group, or NaN if it has no value."""
    known = np.isfinite(values)
    counts = np.bincount(groups[known], minlength=size or int(groups.max()) + 1)
    return np.asarray(np.bincount(groups[known], values[known], len(counts)) / np.where(counts, counts, np.nan))


def block_means(values: Floats, length: int) -> Floats:
    """The mean of each whole block of periods. The last block ends with the series."""
    count = len(values) // length
    return group_means(np.arange(count * length) // length, values[len(values) - count * length :])


def moving_average(values: Floats, length: int) -> Floats:
    """A centred average, whose window shortens at the ends. It follows a straight line there too."""
    known, times = np.isfinite(values), np.arange(len(values))
    line = slope(times[known], values[known]) * times

    def window_sums(terms: Floats) -> Floats:
        totals = np.append(0, np.cumsum(terms))
        ends = [(times + half + 1, times - half) for half in (length // 2, (length - 1) // 2)]
        return np.asarray(sum(totals[np.minimum(to, len(terms))] - totals[np.maximum(at, 0)] for to, at in ends))

    centre = (values - line)[known].mean()
    counts = window_sums(known.astype(np.float64))
    sums = window_sums(np.where(known, values - line - centre, 0))
    return np.asarray(sums / np.where(counts, counts, np.nan) + line + centre)


def slope(times: Integers, values: Floats) -> float:
    """That of the least-squares line."""
    centred = times - times.mean()
    return float(centred @ (values - values.mean()) / (centred @ centred or 1.0))


def column_means(values: Floats) -> Floats:
    """The mean of each column, or NaN if it has no value."""
    counts = np.isfinite(values).sum(axis=0)
    return np.asarray(np.nansum(values, axis=0) / np.where(counts, counts, np.nan))
