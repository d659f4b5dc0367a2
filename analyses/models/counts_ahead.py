"""Turns a predicted rate or share into the target's own units, for a new row whose denominator is known."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv, gammaincinv

from kaiki import Data, InputError, TerminalMessages

from ..numerics.arrays import Floats, weighted
from ..numerics.intervals import Z_95
from ..roles.exposures import Exposure
from .fits import Fit

message = TerminalMessages(__file__)

ENDS = np.array([[0.025], [0.975]])
TINY = 1e-12


def in_target_units(fit: Fit, exposure: Exposure, rows: Data, rates: pd.DataFrame) -> pd.DataFrame:
    """`rates` has the prediction for one unit with its interval, and keeps the former as the column "rate".

    A new row's failures cannot be known before its successes, so there the share is the prediction.
    """
    per = exposure.stored_per
    if exposure.is_failures or (per and exposure.column not in rows.columns):
        return rates.assign(**{name: rates[name] * (per or 1) for name in ("prediction", "low", "high")})
    if exposure.column not in rows.columns:
        raise InputError(message("columns_absent", columns=[exposure.column]))
    sizes, means = rows.frame[exposure.column].to_numpy(np.float64), rates["prediction"].to_numpy()
    sizes, errors = np.where(sizes >= 0, sizes, np.nan), (rates["high"] - rates["low"]).to_numpy() / (2 * Z_95)
    ends = _ends(fit, means, errors, np.maximum(sizes, TINY))
    if per:
        return rates.assign(prediction=means * per, low=ends[0] * per, high=ends[1] * per)
    ends = ends * sizes
    if has_whole_counts(fit):
        ends = np.array([np.floor(ends[0]), np.round(ends[1])])
    notes = rates["note"].mask(np.isnan(sizes), message("note_no_exposure", column=exposure.column))
    return rates.assign(
        prediction=means * sizes, low=ends[0], high=np.maximum(ends[1], means * sizes), note=notes, rate=means
    )


def has_whole_counts(fit: Fit) -> bool:
    """Whether each rate times its exposure is a whole number of events."""
    counts = fit.data.y * np.asarray(fit.frame.exposure)
    return np.allclose(counts, counts.round())


def _ends(fit: Fit, means: Floats, errors: Floats, sizes: Floats) -> Floats:
    """The 95% range of one row's rate, from the beta or the gamma distribution with its mean and variance."""
    is_share = fit.response.is_share
    unit = means * (1 - means) if is_share else means
    sampling, between = row_spread(fit)
    variances = np.maximum(sampling * unit / sizes + between * np.square(unit) + np.square(errors), TINY * unit)
    if is_share:
        total = np.maximum(unit / variances - 1, 1e-3)
        return np.asarray(betaincinv(means * total, (1 - means) * total, ENDS))
    return np.asarray(gammaincinv(np.square(means) / variances, ENDS) * variances / means)


def row_spread(fit: Fit) -> tuple[float, float]:
    """How much of a row's variance shrinks with its denominator, and how much is the row's own, by moments."""
    from scipy.optimize import nnls

    frame, unit = fit.frame, fit.family.variances(fit.linear_predictor)[0, 0]
    parts = np.column_stack([unit / frame.exposure, np.square(unit)])
    squares = np.square(fit.residuals[0]) * frame.size / fit.residual_degrees_of_freedom
    sizes = np.array([fit.dispersion, 0.0])
    for _ in range(3):
        roots = weighted(
            1 / np.maximum(parts @ sizes, 1e-300), None if frame.weights is None else np.sqrt(frame.weights)
        )
        sizes = nnls(parts * roots[:, None], squares * roots)[0] + TINY
    return float(sizes[0]), float(sizes[1])
