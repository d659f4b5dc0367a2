"""What a figure needs of many rows: the points themselves when they are few, their counts on a grid when not."""

from dataclasses import dataclass, replace

import numpy as np
from msgspec import Struct
from scipy.special import ndtr, ndtri

from kaiki import SMALLEST_GROUP, count_people

from ..numerics.arrays import Floats, Integers
from ..numerics.ranks import Ranked
from .bins import MAX_POINTS as MAX_POINTS
from .bins import blurred_counts, coarse_bin_count, make_bins
from .ranges import Limits, padded, shown_range, usual_range

GRID, COARSE_GRID = 72, 30
PLACES = 1 << 16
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
    people: bool = False
    """The rows are people: the counts are coarse, and a point is the mean of several rows."""


class CloseUp(Struct, frozen=True, eq=False):
    cloud: Cloud
    far_rows: int
    far_points: Floats
    """The distinct places on the edge of the close-up that are nearest to the rows outside it."""


def to_cells(values: Floats, limits: Limits, cells: int) -> Integers:
    scaled = (values - limits[0]) * (cells / (limits[1] - limits[0]))
    return np.clip(scaled, 0, cells - 1).astype(np.uint16)


def make_cloud(
    x: Floats, y: Floats, *, same_limits: bool = False, people: bool = False, persons: Integers | None = None
) -> Cloud:
    """No value may be missing. The order of the rows leaves no trace in the result.

    Here and below, `persons` says whose each row is, where people have several rows.
    """
    if people:
        return _coarse_cloud(x, y, same_limits, persons)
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
        # Sorted by their places in the figure, which rounding noise in the values does not change.
        order = np.lexsort([to_cells(y, y_limits, PLACES), to_cells(x, x_limits, PLACES)])
        return Cloud(x_limits, y_limits, np.column_stack([x, y])[order], None)
    cells = to_cells(y, y_limits, GRID) * GRID + to_cells(x, x_limits, GRID)
    return Cloud(x_limits, y_limits, None, np.bincount(cells, minlength=GRID**2).reshape(GRID, GRID))


def _coarse_cloud(x: Floats, y: Floats, same_limits: bool, persons: Integers | None) -> Cloud:
    heights = Ranked.of(y, persons=persons)
    most = coarse_bin_count(len(heights.by_person), COARSE_GRID)
    up = make_bins(heights, most, people=True)
    across = up if same_limits else make_bins(Ranked.of(x, persons=persons), most, people=True)
    counts = blurred_counts(up.index(y) * across.count + across.index(x), up.count * across.count, persons)
    return Cloud(across.limits, up.limits, None, counts.reshape(up.count, -1), people=True)


def trend(x: Floats, y: Floats, persons: Integers | None = None) -> Floats:
    """The means of x and y in groups of about equal size along x, one row each. Far values are pulled in first."""
    count = int(np.clip(len(x) ** 0.5 / 3, 1, TREND_GROUPS))
    x, y = (np.clip(values, *usual_range(values)[0]) for values in (x, y))
    groups = np.searchsorted(np.quantile(x, np.arange(1, count) / count), x)
    sizes = np.bincount(groups)
    shown = count_people(groups, len(sizes), persons) >= SMALLEST_GROUP
    return np.column_stack([np.bincount(groups, values)[shown] / sizes[shown] for values in (x, y)])


def normal_quantiles(values: Floats, *, people: bool = False, persons: Integers | None = None) -> Cloud:
    """Sorted values against what a normal distribution would give, thinned evenly along the horizontal axis."""
    if people and persons is not None:
        values = np.clip(values, *shown_range(values, people, persons))
    rows, ordered = len(values), np.sort(values)
    ranks = np.arange(rows)
    if rows > MAX_POINTS:
        reach = -ndtri(0.5 / rows)
        places = ndtr(np.linspace(-reach, reach, QUANTILES)) * rows - 0.5
        ranks = np.unique(np.clip(np.round(places), 0, rows - 1)).astype(np.intp)
    if people:
        return _pooled_quantiles(ordered, ranks)
    return make_cloud(ndtri((ranks + 0.5) / rows), ordered[ranks])


def _pooled_quantiles(ordered: Floats, ranks: Integers) -> Cloud:
    """Each point is the mean of at least five neighbouring rows, and the outermost rows count as the fifth."""
    rows = len(ordered)
    groups = max(rows // SMALLEST_GROUP, 1)
    starts = np.unique(np.minimum(ranks // SMALLEST_GROUP, groups - 1)) * SMALLEST_GROUP
    sizes = np.diff(starts, append=rows)
    outermost = min(SMALLEST_GROUP - 1, rows // 4)
    pulled_in = np.clip(np.arange(rows), outermost, rows - 1 - outermost)
    x, y = (np.add.reduceat(each, starts) / sizes for each in (ndtri((pulled_in + 0.5) / rows), ordered[pulled_in]))
    return replace(_cloud(x, y, padded(x[0], x[-1]), padded(y[0], y[-1])), people=True)
