"""When a formula counts as exact: in nine rows of ten, it misses by no more than rounding explains."""

import numpy as np

from ..numerics.arrays import Floats, Mask

MIN_ROWS = 12
MIN_EXACT_SHARE = 0.9
# As shares of the spread: what a formula may always miss by, and the most that rounding may excuse.
SLACK, MAX_ROUNDING = 0.002, 0.25
# Where rounding excuses no more than this share of the spread, so many exact rows can be no chance either.
FINE_ROUNDING, MOST_ROWS = 0.1, 0.75
DECIMALS = range(-3, 7)


def rounding_error(values: Floats) -> float:
    """Half of the last digit that the values are written to."""
    values = values[~np.isnan(values)]
    for decimals in DECIMALS:
        if np.allclose(values, values.round(decimals), rtol=2e-7, atol=0):
            return 0.5 / 10.0**decimals
    return 0.0


def is_exact(
    values: Floats, errors: Floats, rounding: Floats | float = 0.0, slack: float = SLACK, *, mostly: bool = False
) -> bool:
    """`errors` are what the formula misses the `values` by, give or take a constant.

    Rows at the median are left aside, since columns that are mostly zero agree there whatever they hold.
    `mostly` lets a quarter of the rows be wrong, as in figures that were typed or adjusted by hand.
    """
    telling, spread = _spread(values)
    if len(values) < MIN_ROWS or telling.sum() < MIN_ROWS // 2:
        return False
    misses = np.abs(errors - np.median(errors)) - slack * spread

    def share_within(most_rounding: float) -> float:
        is_close = misses <= np.minimum(rounding, most_rounding * spread)
        return float(min(is_close.mean(), is_close[telling].mean()))

    return share_within(MAX_ROUNDING) >= MIN_EXACT_SHARE or (mostly and share_within(FINE_ROUNDING) >= MOST_ROWS)


def rows_held(values: Floats, errors: Floats, rounding: Floats) -> tuple[int, int] | None:
    """How many rows follow a formula that counts as exact, and of how many. None if they all do."""
    # The constant is taken from a row, and so has been rounded too.
    allowed = rounding + np.median(rounding) * (np.median(errors) != 0) + SLACK * _spread(values)[1]
    held = int((np.abs(errors - np.median(errors)) <= allowed).sum())
    return (held, len(values)) if held < len(values) else None


def _spread(values: Floats) -> tuple[Mask, float]:
    """The rows that are off the median, and how far off they usually are."""
    distances = np.abs(values - np.median(values))
    telling = distances > 1e-9 * distances.max()
    return telling, float(np.median(distances[telling])) if telling.any() else 0.0
