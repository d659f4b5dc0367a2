"""Regression with AR(1) errors, and a test that allows for not knowing how persistent they are."""

from __future__ import annotations

import numpy as np
from msgspec import Struct
from scipy.special import fdtrc

from ..numerics.arrays import Floats, Integers
from ..numerics.intervals import critical_value

PERSISTENCES = (0.0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.9, 0.96, 0.999)
# A persistence stays plausible while its deviance is within this of the best one's.
PLAUSIBLE_DEVIANCE = 2.7


class SerialFit(Struct, frozen=True, eq=False):
    """Generalized least squares at one persistence. The tested columns come last."""

    coefficients: Floats
    last_error: float
    """The standard error of the last coefficient."""
    degrees_of_freedom: int
    p_value: float
    deviance: float
    """Minus twice the log-likelihood."""
    restricted_deviance: float
    """The same for the residuals alone (REML), which does not understate the persistence."""

    @property
    def margin(self) -> float:
        return critical_value(self.degrees_of_freedom) * self.last_error


def serial_fits(times: Integers, y: Floats, kept: Floats, tested: Floats) -> list[SerialFit]:
    """Fit y on both sets of columns at each plausible persistence, the likeliest first. `times` may skip."""
    columns = np.column_stack([kept, tested, y - y.mean()])
    fits = sorted(
        (_fit(times, columns, tested.shape[1], persistence) for persistence in PERSISTENCES),
        key=lambda fit: fit.restricted_deviance,
    )
    return [fit for fit in fits if fit.restricted_deviance <= fits[0].restricted_deviance + PLAUSIBLE_DEVIANCE]


def cautious_p_value(fits: list[SerialFit]) -> float:
    """The largest p-value at any plausible persistence, after Berger and Boos (1994)."""
    return max(fit.p_value for fit in fits)


def _fit(times: Integers, columns: Floats, tested: int, persistence: float) -> SerialFit:
    carried = np.append(0, persistence ** np.diff(times))[:, None]
    deviations = np.sqrt(1 - carried**2)
    factor = np.asarray(np.linalg.qr((columns - carried * np.roll(columns, 1, axis=0)) / deviations, mode="r"))
    rows, size = len(times), columns.shape[1] - 1
    degrees, squares = rows - size, max(factor[-1, -1] ** 2, 1e-24 * np.square(factor[:, -1]).sum(), 1e-300)
    ratio = np.square(factor[size - tested : size, -1]).sum() / max(tested, 1) / (squares / degrees)
    determinant = 2 * np.log(deviations).sum()
    diagonal = np.maximum(np.abs(np.diag(factor)[:size]), 1e-100)
    return SerialFit(
        coefficients=np.linalg.lstsq(factor[:size, :size], factor[:size, -1], rcond=1e-10)[0],
        last_error=float(np.sqrt(squares / degrees) / diagonal[-1]),
        degrees_of_freedom=degrees,
        p_value=float(fdtrc(tested, degrees, ratio)) if tested else 1.0,
        deviance=float(rows * np.log(squares) + determinant),
        restricted_deviance=float(degrees * np.log(squares) + determinant + 2 * np.log(diagonal).sum()),
    )
