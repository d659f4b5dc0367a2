"""The check for a curve that a straight line misses: would a squared term improve the fit?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtr

from .arrays import Floats
from .design import Design
from .findings import ALPHA, Check

MIN_SHARE = {"linear": 0.02, "logistic": 0.005}
MIN_DEGREES_OF_FREEDOM = 5


@dataclass(frozen=True)
class Weighting:
    """What turns the check into a score test for a logistic model, whose residuals are Pearson's."""

    roots: Floats
    deviance: float


def check_curvature(
    design: Design, score: Floats, residuals: Floats, inverse_factor: Floats, weighting: Weighting | None = None
) -> Check | None:
    """Try each numeric column's square, and the square and cube of the linear predictor `score`."""
    freedom = design.rows - len(design.terms) - 1
    if freedom < MIN_DEGREES_OF_FREEDOM or score.std() <= 1e-9 * residuals.std():
        return None
    names = [p.name for p in design.predictors if not p.levels and not p.is_two_valued]
    indexes = [design.spans[name].start for name in names]
    centre, spread = score.mean(), score.std()

    def blocks() -> Iterator[tuple[Floats, Floats, Floats]]:
        for rows, block in design.blocks():
            part = (score[rows] - centre) / spread
            added, basis = block.T[[*indexes, 0, 0]], inverse_factor.T @ block.T
            added *= added
            added[-2:] = part * part, part * part * part
            if weighting:
                added *= weighting.roots[rows]
                basis *= weighting.roots[rows]
            yield added, basis, residuals[rows]

    overlap = np.zeros((len(names) + 2, len(design.terms)))
    length, alignment = np.zeros(len(overlap)), np.zeros(len(overlap))
    for added, basis, residual in blocks():
        overlap += added @ basis.T
        length += np.einsum("ij,ij->i", added, added)
        alignment += added @ residual
    novel = length - (overlap**2).sum(axis=1)
    usable = novel > 1e-8 * length
    if not usable.any():
        return None
    novel = np.where(usable, novel, np.inf)
    gain = alignment**2 / novel

    if weighting:
        shares, p_values = np.minimum(gain / weighting.deviance, 1), 2 * ndtr(-np.sqrt(gain))
        large = shares >= MIN_SHARE["logistic"]
    else:
        total = float(residuals @ residuals)
        shares, variance = gain / total, np.maximum(total - gain, 1e-12 * total) / freedom
        large = shares >= MIN_SHARE["linear"]
        if large.any():
            # HC3 keeps unequal variance from passing for a curve; the classical variance keeps small samples honest.
            variance = np.maximum(variance, _robust_variance(blocks(), overlap, alignment / novel, novel))
        p_values = 2 * stdtr(freedom, -np.sqrt(gain / variance))
    found = large & (p_values < ALPHA / usable.sum())
    curved = [names[index] for index in np.argsort(-shares[: len(names)]) if found[index]]
    p_value = min(1.0, float(p_values.min() * usable.sum()))
    # Which way each curve bends says which logarithm could straighten it.
    upwards = {name: bool(alignment[names.index(name)] > 0) for name in curved}
    details = {
        "share": float(shares.max()),
        "p_value": p_value,
        "upwards": upwards,
        "upwards_overall": bool(alignment[-2] > 0),
    }
    return Check("nonlinearity", curved, details, found=bool(found.any()))


def _robust_variance(
    blocks: Iterator[tuple[Floats, Floats, Floats]], overlap: Floats, slopes: Floats, novel: Floats
) -> Floats:
    variance = np.zeros(len(overlap))
    for added, basis, residual in blocks:
        added -= overlap @ basis
        own_leverage = added**2 / novel[:, None]
        slack = np.maximum(1 - np.einsum("ij,ij->j", basis, basis) - own_leverage, 1e-3)
        variance += (own_leverage * ((residual - slopes[:, None] * added) / slack) ** 2).sum(axis=1)
    return variance
