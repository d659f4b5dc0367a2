"""The uncertainty of a model's coefficients, in a form that gives no row away.

The inverse of their covariance holds the sums of products of the inputs. For a row that has a term to itself, such as
the only row of a level, those sums are the row's own values, and the prediction there is its target. Such a row has
leverage 1.
"""

from typing import Any

import numpy as np

from ...models.fits import Fit
from ...numerics.arrays import Floats
from ...plotting.explainers import compact

MIN_ROWS_TO_SHARE, MAX_LEVERAGE_TO_SHARE = 10, 0.95
OWN_TERM_LEVERAGE = 1 - 1e-7
PRECISION, MIN_PRECISION, NOISE = 30_000, 10, 1e-6


def lone_directions(fit: Fit) -> Floats | None:
    """An orthonormal basis of the changes in the coefficients that move only rows with a term to themselves.

    Across those directions, the covariance is that of the other rows. None if no part of it can be shown, because the
    rows are few, or because one nearly has a term to itself and so cannot be taken out cleanly.
    """
    rows = np.flatnonzero(fit.leverage >= MAX_LEVERAGE_TO_SHARE)
    if fit.frame.size - len(rows) < MIN_ROWS_TO_SHARE or (fit.leverage[rows] < OWN_TERM_LEVERAGE).any():
        return None
    if not len(rows):
        return np.empty((fit.matrix.size, 0))
    if _precision_beside_lone_rows(fit) < MIN_PRECISION:
        return None
    columns = fit.matrix.encode({name: values[rows] for name, values in fit.frame.cases.items()})
    return np.asarray(np.linalg.qr(fit.inverse_root @ (fit.inverse_root.T @ columns))[0])


def uncertainty(fit: Fit, lone: Floats, to_script: Floats) -> dict[str, Any]:
    """A root of the covariance without the `lone` directions, and those, so that the script knows what it lacks."""
    root = fit.covariance.root
    if not lone.size:
        return {"root": _triangle(to_script @ root)}
    shared = {"root": _triangle(to_script @ (root - lone @ (lone.T @ root)), _precision_beside_lone_rows(fit))}
    directions = to_script @ lone
    directions[np.abs(directions).max(axis=1) < NOISE * np.abs(directions).max()] = 0
    return shared | {"lone": _triangle(directions)}


def average_uncertainty(fit: Fit, columns: Floats) -> dict[str, Any]:
    """In place of the covariance: the median standard error of the scores of some rows, for every case alike."""
    error = np.median(np.linalg.norm(fit.covariance.root.T @ columns, axis=0))
    return {"root": [[compact(error, 2), 1]]}


def _precision_beside_lone_rows(fit: Fit) -> float:
    """Plain least squares tells the other rows' means, and the page those of all rows. Rounding must hide the gap."""
    tells_means = fit.family.is_least_squares and fit.covariance.kind == "classical"
    return min(fit.frame.size / 4, PRECISION) if tells_means else PRECISION


def _triangle(root: Floats, precision: float = PRECISION) -> list[list[float]]:
    """A triangular root of the same product. Each row is a unit and then whole multiples of it, which are short."""
    rows = []
    for index, row in enumerate(np.asarray(np.linalg.qr(root.T, mode="r")).T):
        unit = compact(np.abs(row).max() / precision, 2)
        rows.append([unit, *np.round(row[: index + 1] / unit).astype(int).tolist()] if unit else [0])
    return rows
