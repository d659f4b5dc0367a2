"""Whether a model as a whole says more than a constant."""

import numpy as np
from scipy.special import chdtrc, stdtr

from ..numerics.arrays import Floats, weighted
from .families import Family
from .fits import Fit
from .responses import Classes
from .validation import HeldOut

# Noise wins on held-out rows about one time in seven, so a win counts only if the model as a whole has this p-value.
ALPHA = 0.05


def overall_f_test(fit: Fit) -> tuple[float, float] | None:
    """Wald's F and its p-value, under the same covariance as the intervals."""
    if fit.is_exact:
        return None
    contrasts: Floats = np.eye(fit.matrix.size)
    if (constant := fit.matrix.constant) is not None:
        contrasts = np.linalg.qr(constant[:, None], mode="complete")[0].T[1:]
    contrasts = fit.for_every_output(contrasts)
    return fit.covariance.joint_test(contrasts @ fit.parameters, contrasts)


def null_log_likelihood(fit: Fit) -> float:
    """The log-likelihood of the classes' plain shares."""
    counts = fit.response.counts
    return float(counts @ np.log(counts / counts.sum()))


def passes_overall_test(fit: Fit, held_out: HeldOut) -> bool:
    """Test by the likelihood ratio where there is one, by F, or else on held-out groups. A forecast needs no test."""
    if fit.is_exact or held_out.split.kind == "forward":
        return True
    if fit.log_likelihood is not None and fit.covariance.clusters is None and fit.frame.prior_weights is None:
        statistic = max(0.0, 2 * (fit.log_likelihood - null_log_likelihood(fit)))
        tested = fit.matrix.size - (fit.matrix.constant is not None)
        return bool(chdtrc(tested * len(fit.coefficients), statistic) < ALPHA)
    if test := overall_f_test(fit):
        return test[1] < ALPHA
    return _wins_in_most_groups(held_out, fit.family)


def _wins_in_most_groups(held_out: HeldOut, family: Family) -> bool:
    """With too few groups to test all the terms at once: a t-test of each group's held-out gain over a constant.

    Each gain is a share of the group's losses, or one giant group would leave the test no power.
    """
    data, linear = held_out.data, held_out.linear_predictor
    if isinstance(data.response, Classes):
        baseline = -2 * np.log(data.response.counts / data.frame.rows)[data.y]
    else:
        baseline = family.null_deviances(data.y)
    codes = data.frame.clusters.codes if data.frame.clusters else np.arange(data.frame.rows)
    before, after = (
        np.bincount(codes, weighted(losses, data.frame.prior_weights))
        for losses in (baseline, family.deviances(data.y, linear))
    )
    gains = (before - after) / np.maximum(before + after, 1e-300)
    statistic = gains.mean() / (gains.std(ddof=1) or 1e-300) * np.sqrt(len(gains))
    return bool(stdtr(len(gains) - 1, -statistic) < ALPHA)
