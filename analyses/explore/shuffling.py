"""Parallel analysis: how many principal components hold more variance than those of shuffled data (Horn 1965)."""

import numpy as np

from ..numerics.arrays import Floats, Mask, weighted
from .measurements import standard_scores

SHUFFLES = 199
# With the clusters' false alarms, a page stays well under 5%.
ALPHA = 0.015


def variance_shares(values: Floats, weights: Floats | None) -> Floats:
    """Each principal component's share of the variance of the standardized columns, largest first."""
    scores = standard_scores(values, weights)
    total = scores.size * (1.0 if weights is None else weights.mean())
    return np.linalg.eigvalsh(weighted(scores.T, weights) @ scores)[::-1] / total


def count_clear(values: Floats, gaps: Mask, weights: Floats | None, seed: int) -> int:
    """How many components in a row beat shuffled data.

    A filled value would bring the other columns' pattern with it, so here a gap is the mean, and stays in its place.
    """
    known = [own[~missing] - own[~missing].mean() for own, missing in zip(values.T, gaps.T, strict=True)]
    random, table = np.random.default_rng(seed), np.zeros(values.T.shape)

    def shares(columns: list[Floats]) -> Floats:
        table[~gaps.T] = np.concatenate(columns)
        return variance_shares(table.T, weights)

    observed = shares(known)
    shuffled = np.array([shares([random.permutation(own) for own in known]) for _ in range(SHUFFLES)])
    p_values = (1 + (shuffled >= observed - 1e-12).sum(axis=0)) / (1 + SHUFFLES)
    return int(np.logical_and.accumulate(p_values <= ALPHA).sum())


def share_errors(values: Floats, weights: Floats | None, seed: int) -> Floats:
    """The standard error of each share, by the bootstrap."""
    random = np.random.default_rng(seed)
    resampled = (random.integers(len(values), size=len(values)) for _ in range(SHUFFLES // 2))
    shares = [variance_shares(values[rows], None if weights is None else weights[rows]) for rows in resampled]
    return np.asarray(np.std(shares, axis=0, ddof=1))
