"""What a figure needs of many rows: the points themselves when they are few, their counts on a grid when not."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr, ndtri

from ..models.arrays import Floats, Integers
from .bins import Limits as Limits
from .bins import is_flat, sorted_sample, usual_range

MAX_POINTS = 1200
GRID = 72
TREND_GROUPS = 12
QUANTILES = 250


@dataclass(frozen=True, eq=False)
class Cloud:
    x_limits: Limits
    y_limits: Limits
    points: Floats | None
    counts: Integers | None
    close_up: "CloseUp | None" = None
    """Set when a few rows lie so far out that they flatten the rest."""


@dataclass(frozen=True, eq=False)
class CloseUp:
    cloud: Cloud
    far_rows: int
    far_points: Floats
    """The distinct places on the edge of the close-up that are nearest to the rows outside it."""


def padded(low: float, high: float, margin: float = 0.05) -> Limits:
    room = (abs(high) * margin or 1.0) if is_flat(low, high) else (high - low) * margin
    return float(low - room), float(high + room)


def to_cells(values: Floats, limits: Limits, cells: int) -> Integers:
    scaled = (values - limits[0]) * (cells / (limits[1] - limits[0]))
    return np.clip(scaled, 0, cells - 1).astype(np.uint16)


def make_cloud(x: Floats, y: Floats, *, same_limits: bool = False) -> Cloud:
    (x_range, x_far), (y_range, y_far) = usual_range(x), usual_range(y)
    limits = _limits(x_range, y_range, same_limits)
    if not x_far and not y_far:
        return _cloud(x, y, *limits)
    low, high = np.transpose(limits)
    far = (x < low[0]) | (x > high[0]) | (y < low[1]) | (y > high[1])
    if not far.any():
        return _cloud(x, y, *limits)
    places = np.clip((np.column_stack([x[far], y[far]]) - low) / (high - low), 0, 1)
    pinned = low + np.unique(np.round(places * GRID), axis=0) / GRID * (high - low)
    whole = _cloud(x, y, *_limits((x.min(), x.max()), (y.min(), y.max()), same_limits))
    return replace(whole, close_up=CloseUp(_cloud(x[~far], y[~far], *limits), int(far.sum()), pinned))


def _limits(x_range: Limits, y_range: Limits, same: bool) -> tuple[Limits, Limits]:
    if same:
        x_range = y_range = min(x_range[0], y_range[0]), max(x_range[1], y_range[1])
    return padded(*x_range), padded(*y_range)


def _cloud(x: Floats, y: Floats, x_limits: Limits, y_limits: Limits) -> Cloud:
    if len(x) <= MAX_POINTS:
        return Cloud(x_limits, y_limits, np.column_stack([x, y]), None)
    cells = to_cells(y, y_limits, GRID) * GRID + to_cells(x, x_limits, GRID)
    return Cloud(x_limits, y_limits, None, np.bincount(cells, minlength=GRID**2).reshape(GRID, GRID))


def trend(x: Floats, y: Floats) -> Floats:
    """The means of x and y in groups of about equal size along x, one row each. Far values are pulled in first."""
    count = int(np.clip(len(x) ** 0.5 / 3, 1, TREND_GROUPS))
    x, y = (np.clip(values, *usual_range(values)[0]) for values in (x, y))
    groups = np.searchsorted(np.quantile(sorted_sample(x), np.arange(1, count) / count), x)
    sizes = np.bincount(groups)
    return np.column_stack([np.bincount(groups, values)[sizes > 0] / sizes[sizes > 0] for values in (x, y)])


def normal_quantiles(values: Floats) -> Cloud:
    """Sorted values against what a normal distribution would give, thinned evenly along the horizontal axis."""
    rows = len(values)
    ranks = np.arange(rows)
    if rows > MAX_POINTS:
        reach = -ndtri(0.5 / rows)
        ranks = np.unique(np.clip(np.round(ndtr(np.linspace(-reach, reach, QUANTILES)) * rows - 0.5), 0, rows - 1))
    return make_cloud(ndtri((ranks + 0.5) / rows), np.sort(values)[ranks.astype(int)])
