"""Wald intervals and p-values, for any quantity whose standard error is known."""

from msgspec import Struct
from scipy.special import ndtri, stdtr, stdtrit

Z_95 = float(ndtri(0.975))
# With this many degrees of freedom, t is normal and F is chi-squared.
LARGE_SAMPLE = 1e12


class Estimate(Struct, frozen=True):
    value: float
    error: float
    low: float
    high: float
    p_value: float | None
    """None where there is no error to test against."""


def critical_value(degrees_of_freedom: float) -> float:
    return Z_95 if degrees_of_freedom >= LARGE_SAMPLE else float(stdtrit(degrees_of_freedom, 0.975))


def wald(value: float, error: float, degrees_of_freedom: float) -> Estimate:
    value, error = float(value), float(error)
    margin = critical_value(degrees_of_freedom) * error
    p_value = float(2 * stdtr(degrees_of_freedom, -abs(value) / error)) if error else None
    return Estimate(value, error, value - margin, value + margin, p_value)
