"""Each row's score in all that a fit has learned, which for a cumulative family includes its cuts."""

import numpy as np

from ...numerics.arrays import Floats, Rows, weighted
from ..fits import Fit


def row_scores(fit: Fit, rows: Rows, block: Floats) -> Floats:
    """For one case of each of these rows, whose columns are the `block`: parameters by rows."""
    scores = (fit.residuals[:, None, rows] * block).reshape(len(fit.inverse_root), -1)
    if fit.cut_root is not None:
        scores = np.vstack([scores, fit.family.cut_scores(fit.data.y[rows], fit.linear_predictor[:, rows])])
    prior = fit.frame.prior_weights
    return weighted(scores, None if prior is None else prior[rows])
