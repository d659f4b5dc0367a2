"""What a figure needs of many rows: the points themselves when they are few, their counts on a grid when not."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from .arrays import Floats, Integers

MAX_POINTS = 1200
GRID = 72
TREND_GROUPS = 12
QUANTILES = 250
Limits = tuple[float, float]


@dataclass(frozen=True)
class Cloud:
    x_limits: Limits
    y_limits: Limits
    points: Floats | None
    counts: Integers | None


def padded(low: float, high: float, margin: float = 0.05) -> Limits:
    room = (high - low) * margin or abs(high) * margin or 1.0
    return float(low - room), float(high + room)


def to_cells(values: Floats, limits: Limits, cells: int) -> Integers:
    scaled = (values - limits[0]) * (cells / (limits[1] - limits[0]))
    return np.clip(scaled, 0, cells - 1).astype(np.uint16)


def make_cloud(x: Floats, y: Floats, *, same_limits: bool = False) -> Cloud:
    x_limits, y_limits = padded(x.min(), x.max()), padded(y.min(), y.max())
    if same_limits:
        x_limits = y_limits = padded(min(x.min(), y.min()), max(x.max(), y.max()))
    if len(x) <= MAX_POINTS:
        return Cloud(x_limits, y_limits, np.column_stack([x, y]), None)
    cells = to_cells(y, y_limits, GRID) * GRID + to_cells(x, x_limits, GRID)
    return Cloud(x_limits, y_limits, None, np.bincount(cells, minlength=GRID**2).reshape(GRID, GRID))


def trend(x: Floats, y: Floats) -> Floats:
    """The means of x and y in groups of about equal size along x, one row for each group."""
    count = int(np.clip(len(x) // 15, 1, TREND_GROUPS))
    groups = np.searchsorted(np.quantile(x, np.arange(1, count) / count), x)
    sizes = np.bincount(groups)
    return np.column_stack([np.bincount(groups, values)[sizes > 0] / sizes[sizes > 0] for values in (x, y)])


def normal_quantiles(values: Floats) -> Cloud:
    """Sorted values against what a normal distribution would give, thinned evenly along the horizontal axis."""
    rows = len(values)
    ranks = np.arange(rows)
    if rows > QUANTILES:
        reach = -ndtri(0.5 / rows)
        ranks = np.unique(np.clip(np.round(ndtr(np.linspace(-reach, reach, QUANTILES)) * rows - 0.5), 0, rows - 1))
    return make_cloud(ndtri((ranks + 0.5) / rows), np.sort(values)[ranks.astype(int)])
