"""Whether the rows form kinds. Clustering cuts any cloud into pieces, so they count only if they pass two tests.

They must be stable: rows that were held out fall into the same pieces. And they must be apart: between every two,
the held-out rows thin out, as they do nowhere in a single cloud, however skewed or stretched it is.
"""

import warnings
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.special import bdtr
from threadpoolctl import threadpool_limits

from kaiki import SMALLEST_GROUP

from ..numerics.arrays import Floats, Integers, Mask
from .measurements import standard_scores

MOST_KINDS, FOLDS, STARTS, REFINEMENTS = 8, 5, 6, 20
LEAST_VARIANCE = 0.01
# For each pair of kinds. All pairs must pass, and the other demands too, so false kinds are far rarer than this.
ALPHA = 0.05
# The space between two kinds may be at most this dense, beside the thinner of the two.
DEEPEST_RIDGE = 2 / 3
MIN_AGREEMENT = 0.8
FEW_VALUES, FAR_SCORE = 15, 4


@dataclass(frozen=True, eq=False)
class Pieces:
    centres: Floats
    whitening: Floats
    """Measures a distance against the spread within the pieces, so that a column of mere noise counts for little."""

    @classmethod
    def fit(cls, points: Floats, count: int, seed: int) -> "Pieces":
        """By k-means, and then a Gaussian mixture whose parts share one shape."""
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        start = KMeans(count, n_init=STARTS, random_state=seed).fit(points).cluster_centers_
        rows, columns = points.shape
        mixture = GaussianMixture(
            count,
            covariance_type="tied",
            reg_covar=LEAST_VARIANCE + columns / rows,
            max_iter=REFINEMENTS,
            means_init=start,
            weights_init=np.full(count, 1 / count),
            precisions_init=np.eye(columns) * 4,
            init_params="random_from_data",
            random_state=seed,
        )
        # The tests judge the pieces, whether or not they have settled.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            mixture.fit(points)
        return cls(mixture.means_, mixture.precisions_cholesky_)

    def distances(self, points: Floats) -> Floats:
        """Squared, from each point to each centre."""
        return np.asarray(np.square((points @ self.whitening)[:, None] - self.centres @ self.whitening).sum(axis=2))

    def places(self, points: Floats) -> Floats:
        """For each point and each two centres, where it lies on the way from the first, at 0, to the second, at 1."""
        own, lengths = self.distances(points), self.distances(self.centres)
        return np.asarray(0.5 + (own[:, :, None] - own[:, None, :]) / np.where(lengths, 2 * lengths, np.inf))


def find_kinds(values: Floats, gaps: Mask, seed: int) -> Integers:
    """Each row's kind from 0, the largest first, for the most kinds that pass. The rows must be in random order."""
    import sklearn.cluster  # noqa: F401  (only a library that is loaded can be limited)

    random = np.random.default_rng(seed)
    columns = [_without_steps(own, missing, random) for own, missing in zip(values.T, gaps.T, strict=True)]
    points = standard_scores(np.column_stack(columns)).clip(-FAR_SCORE, FAR_SCORE)
    most = min(MOST_KINDS, len(np.unique(points, axis=0)) // (2 * SMALLEST_GROUP))
    # Threads would add in an order of their own.
    with threadpool_limits(1, user_api="openmp"):
        for count in range(most, 1, -1):
            pieces = Pieces.fit(points, count, seed)
            kinds: Integers = pieces.distances(points).argmin(axis=1)
            # What fails on the rows that it was fitted to needs no refitting.
            if _are_apart(pieces.places(points), kinds) and _hold_up(points, kinds, count, seed):
                return np.take(np.argsort(np.argsort(-np.bincount(kinds), kind="stable")), kinds)
    return np.zeros(len(points), dtype=np.intp)


def _without_steps(values: Floats, gaps: Mask, random: np.random.Generator) -> Floats:
    """The steps of a rating or a count are no kinds.

    A column of few values becomes ranks, with ties broken at random. In any other, ties fill their step.
    """
    if len(np.unique(values[~gaps])) <= min(FEW_VALUES, 0.75 * np.count_nonzero(~gaps)):
        return np.argsort(np.lexsort((random.random(len(values)), values))).astype(np.float64)
    levels, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    padded = np.pad(levels, 1, "reflect", reflect_type="odd")
    edges = (padded[:-1] + padded[1:]) / 2
    return np.where(counts[codes] > 1, random.uniform(edges[codes], edges[codes + 1]), values)


def _are_apart(places: Floats, kinds: Integers) -> bool:
    """Compares three stretches of equal length: one around each centre, and the one between them.

    Unclustered rows are at least as many in the middle as at the thinner end, which a binomial test can refute.
    """
    for first, second in combinations(range(places.shape[1]), 2):
        along = places[(kinds == first) | (kinds == second), first, second]
        near, between, far = np.histogram(along, [-0.25, 0.25, 0.75, 1.25])[0]
        thinner = min(near, far)
        if between >= DEEPEST_RIDGE * thinner or bdtr(between, between + thinner, 0.5) > ALPHA:
            return False
    return True


def _hold_up(points: Floats, kinds: Integers, count: int, seed: int) -> bool:
    """Whether the kinds are stable and apart when each row is judged by centres that were found without it."""
    from scipy.optimize import linear_sum_assignment

    means = np.array([points[kinds == kind].mean(axis=0) for kind in range(count)])
    places, again = np.empty((len(points), count, count)), np.empty_like(kinds)
    for fold in range(FOLDS):
        held_out = np.arange(len(points)) % FOLDS == fold
        pieces = Pieces.fit(points[~held_out], count, seed)
        pieces = replace(pieces, centres=pieces.centres[linear_sum_assignment(pieces.distances(means))[1]])
        places[held_out] = pieces.places(points[held_out])
        again[held_out] = pieces.distances(points[held_out]).argmin(axis=1)
    agreement = np.bincount(kinds, again == kinds) / np.bincount(kinds)
    return bool(agreement.min() >= MIN_AGREEMENT) and _are_apart(places, again)
