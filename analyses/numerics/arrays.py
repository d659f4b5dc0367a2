"""Names for the arrays that the models pass around."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Rows = slice | Integers | Mask
EPSILON = float(np.finfo(np.float64).eps)
VALUES_SAMPLED = 5000
# So many values, with what is made of them, stay in the processor's cache. A whole long column takes twice as long.
PIECE = 1 << 15


def pieces(length: int) -> list[slice]:
    return [slice(start, start + PIECE) for start in range(0, length, PIECE)]


def sum_of_squares(values: Floats, centre: float) -> float:
    return float(sum((part := values[rows] - centre) @ part for rows in pieces(len(values))))


def differ_by_rounding(low: float, high: float) -> bool:
    return high - low <= 4 * EPSILON * max(abs(low), abs(high))


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """In order. For many different integers, `np.unique` hashes, and takes twenty times as long."""
    ordered = np.sort(values)
    return ordered.compress(np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)])


def coded(values: NDArray[Any]) -> tuple[NDArray[Any], Integers]:
    """The distinct values in order, and each one's index among them. Where many repeat, hashing beats a sort."""
    some = values[:: len(values) // VALUES_SAMPLED + 1]
    if len(values) <= VALUES_SAMPLED or len(pd.unique(some)) > 0.99 * len(some):
        return np.unique(values, return_inverse=True)
    codes, found = pd.factorize(values, sort=True, use_na_sentinel=False)
    return found, codes


def stable_order(codes: Integers) -> Integers:
    """The stable argsort of codes from 0. With each one's index in its low bits, a much faster plain sort does it."""
    bits = len(codes).bit_length()
    keys = codes.astype(np.uint64) << np.uint64(bits) | np.arange(len(codes), dtype=np.uint64)
    return np.asarray(np.sort(keys) & np.uint64(2**bits - 1), dtype=np.intp)


def correlation(x: Floats, y: Floats) -> float:
    """Pearson's r, or zero if either is constant."""
    centres, sums = (x.mean(), y.mean()), np.zeros(3)
    for rows in pieces(len(x)):
        first, second = x[rows] - centres[0], y[rows] - centres[1]
        sums += first @ second, first @ first, second @ second
    return float(min(max(sums[0] / (np.sqrt(sums[1]) * np.sqrt(sums[2]) or 1.0), -1), 1))


def ranks(values: NDArray[Any]) -> Floats:
    """From 1. Values that tie share their mean rank, and NaN has none. pandas takes four times as long."""
    order = np.argsort(values)
    ordered, found = values[order], np.empty(len(values))
    edges = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))[: len(values) + 1]
    found[order] = np.repeat((edges[:-1] + edges[1:] + 1) / 2, np.diff(edges))
    return np.where(values == values, found, np.nan)


def rank_correlation(x: Floats, y: Floats) -> float:
    """Spearman's rho, or zero if either is constant."""
    return correlation(ranks(x), ranks(y))


def exponential(value: float) -> float:
    return float(np.exp(value)) if value < 700 else np.inf


def weighted(values: Floats, weights: Floats | None) -> Floats:
    """Each row's values times its weight, if the rows have weights."""
    return values if weights is None else values * weights


def row_means(values: Floats, weights: Floats | None) -> Floats:
    """Along the last axis. `np.average` spends longer on its checks than on the sum of a few thousand numbers."""
    means: Floats = values.sum(axis=-1) / values.shape[-1] if weights is None else values @ weights / weights.sum()
    return means


def standard_deviation(values: Floats, weights: Floats | None = None) -> float:
    """The sample standard deviation of the cases, of which each row counts as many as its weight."""
    if weights is None:
        return float(np.sqrt(sum_of_squares(values, values.mean()) / np.float64(len(values) - 1)))
    return float(np.sqrt(np.square(values - np.average(values, weights=weights)) @ weights / (weights.sum() - 1)))
