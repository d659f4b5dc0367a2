"""What a fit's parameters inherit from the uncertainty of the regressions that filled the gaps."""

import numpy as np

from ...numerics.arrays import weighted
from ..fits import Covariance, Fit
from ..matrix.factors import square_root
from .filling import Filling

FILLED_ROWS_USED = 5000


def with_filling_error(covariance: Covariance, fit: Fit) -> Covariance:
    """Widen the covariance by that uncertainty (Murphy and Topel 1985)."""
    matrix, frame = fit.matrix, fit.frame
    if not (gaps := frame.gaps):
        return covariance
    middle, filling = np.zeros((fit.inverse_root.shape[1],) * 2), Filling.learn(frame, gaps)
    for name, missing in gaps.items():
        rows = np.flatnonzero(missing)
        some = rows[:: max(1, len(rows) // FILLED_ROWS_USED)]
        cases, flags = ({key: values[some] for key, values in each.items()} for each in (frame.cases, gaps))
        block, nudge = matrix.encode(cases), 1e-3 * frame.variables[name].deviation
        slopes = fit.coefficients @ (matrix.encode({**cases, name: cases[name] + nudge}) - block) / nudge
        changes = np.einsum("abn,bn->an", fit.family.variances(fit.linear_predictor[:, some]), slopes)
        pulls = (weighted(changes, matrix.weights_of(some))[:, None] * block).reshape(-1, len(some)) * (
            len(rows) / len(some)
        )
        features, root = filling.features(cases, flags), filling.regressions[name].root
        added = np.linalg.multi_dot([fit.inverse_root.T, pulls, features.T, root])
        middle += added @ added.T
    return covariance.widened(fit.inverse_root @ square_root(middle))
