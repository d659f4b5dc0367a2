"""The jackknife over clusters of rows (CR3), by one Newton step from the fit.

MacKinnon, Nielsen and Webb (2023), Journal of Applied Econometrics 38.
"""

import numpy as np

from ...numerics.arrays import Floats, Integers, stable_order, weighted
from ...numerics.limits import LIMITS
from ...numerics.parallel import in_parallel
from ..fits import Covariance, Fit
from ..fits.covariance import Kind
from ..matrix.blocks import DenseBlock
from ..matrix.factors import square_root
from ..matrix.training_rows import Batch


def jackknife(fit: Fit, clusters: Integers, kind: Kind) -> Covariance:
    """The covariance from leaving out each cluster in turn, with t on the clusters less one."""
    count, size = int(clusters.max()) + 1, fit.inverse_root.shape[1]
    root = fit.whole_root
    scores = _score_sums(fit, clusters, count, root)
    if count <= LIMITS.jackknife_groups and count * size**3 <= LIMITS.jackknife_work and not fit.is_penalized:
        members = np.split(stable_order(clusters), np.cumsum(np.bincount(clusters))[:-1])
        shifts = np.array([_shift_without(fit, root, *cluster) for cluster in zip(members, scores, strict=True)])
    else:
        # Each cluster is taken to hold an even share of the information.
        shifts = scores
        shifts *= count / (count - 1) * np.sqrt((fit.frame.size - 1) / fit.residual_degrees_of_freedom)
    shifts *= np.sqrt((count - 1) / count)
    middle = shifts.T if count <= size else square_root(shifts.T @ shifts)
    covariance = Covariance(kind, fit.inverse_root @ middle, count - 1, clusters)
    # Separated classes leave residuals near zero, which say nothing of the uncertainty.
    return covariance.widened(fit.inverse_root) if fit.is_penalized else covariance


def _score_sums(fit: Fit, clusters: Integers, count: int, root: Floats) -> Floats:
    """Each cluster's score, in the coordinates that the `root` whitens."""
    matrix, weights, sums = fit.matrix, fit.frame.fit_weights, np.zeros((count, root.shape[1]))

    def add(members: Integers) -> None:
        for rows, block in matrix.blocks(members):
            own, codes = None if weights is None else weights[rows], clusters[rows]
            starts = np.flatnonzero(np.diff(codes, prepend=-1))
            parts = [block.run_sums(residuals, starts) for residuals in weighted(fit.residuals[:, rows], own)]
            if len(fit.cuts):
                of_cuts = fit.family.cut_scores(fit.data.y[rows], fit.linear_predictor[:, rows])
                parts.append(np.add.reduceat(weighted(of_cuts, own), starts, axis=1).T)
            sums[codes[starts]] += np.hstack(parts) @ root

    # Each thread gets whole clusters, so that no two write to one sum.
    order = stable_order(clusters)
    ordered = clusters[order]
    cuts = np.searchsorted(ordered, [ordered[stretch.start] for stretch in matrix.stretches[1:]])
    in_parallel(add, np.split(order, cuts), matrix.cells)
    return sums


def _shift_without(fit: Fit, root: Floats, members: Integers, score: Floats) -> Floats:
    """How far the whitened parameters move when these rows are left out."""
    parameters = np.append(fit.coefficients, fit.cuts).reshape(len(fit.coefficients), -1)
    share, weights = np.zeros((len(score),) * 2), fit.frame.fit_weights
    for rows, block in fit.matrix.arrays(members):
        batch = Batch(DenseBlock(block), fit.data.y[rows], None if weights is None else weights[rows])
        share += root.T @ fit.family.derivatives(batch, parameters, True).information @ root
    # A term that only this cluster informs has a share of 1 and a score of 0, and stays where it is.
    return np.asarray(np.linalg.solve((1 + 1e-8) * np.eye(len(score)) - share, score))
