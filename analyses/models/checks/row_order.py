"""Errors that carry over from one row to the next, in a table that has no time."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ...numerics.arrays import Floats, correlation
from ...numerics.columns import GLANCE
from ...roles import Timeline
from ..fits import Fit
from ..frame.frame import Frame
from .autocorrelation import MIN_CORRELATION, MIN_TIMES, timelines
from .check import ALPHA, Check

# If this share of the target's steps go one way, the rows were sorted by it, and so their errors are in order too.
SORTED_SHARE, FEW_VALUES = 0.9, 4
# Sorted within groups, fewer do, and the jumps back undo most of their way.
SORTED_IN_GROUPS, UNDONE = 0.75, 0.75


@dataclass(frozen=True, kw_only=True)
class RowOrder(Check):
    """Tests the correlation of each residual with the next (Durbin and Watson 1950)."""

    code = "autocorrelation"
    correlation: float
    p_value: float
    lag: int = 1

    @classmethod
    def run(cls, fit: Fit) -> Self | None:
        """Only a fault is recorded, since the order of most tables means nothing."""
        if (timeline := order_of_rows(fit)) is None:
            return None
        residuals = np.empty(fit.frame.rows)
        residuals[timeline.ticks] = fit.residuals[0]
        size = correlation(residuals[:-1], residuals[1:])
        p_value = float(ndtr(-size * np.sqrt(len(residuals) - 1)))
        return (
            cls(found=True, correlation=size, p_value=p_value) if p_value < ALPHA and size >= MIN_CORRELATION else None
        )

    def urgency(self, fit: Fit) -> int:
        return 5


def order_of_rows(fit: Fit) -> Timeline | None:
    """The rows' places in the table as a time, if nothing else orders or groups them."""
    frame = fit.frame
    if not (fit.is_searched and fit.has_residuals) or frame.rows < 2 * MIN_TIMES:
        return None
    if frame.timeline or timelines(fit) or frame.clusters or frame.weights is not None:
        return None
    is_used = np.bincount(frame.positions) > 0
    places, y = (np.cumsum(is_used) - 1)[frame.positions], np.empty(frame.rows)
    y[places] = fit.data.y
    if _is_sorted(y) or _has_lowest_apart(y) or _is_grid(frame):
        return None
    return Timeline((), 1.0 * places, False, places, period=None, is_regular=True, series=np.zeros_like(places))


def _is_sorted(y: Floats) -> bool:
    steps = np.diff(y)
    # Runs of one answer are a sign of sorting, and runs of one price are not.
    is_answer = all(len(pd.unique(y[:rows])) <= FEW_VALUES for rows in (GLANCE, len(y)))
    steps = steps if is_answer else steps[steps != 0]
    fewer, more = sorted((steps[steps > 0], -steps[steps < 0]), key=len)
    is_sawtooth = len(more) >= SORTED_IN_GROUPS * (len(more) + len(fewer)) and fewer.sum() >= UNDONE * more.sum()
    return bool(is_sawtooth or 1 - len(fewer) / len(steps) >= SORTED_SHARE)


def _has_lowest_apart(y: Floats) -> bool:
    """Whether the zeros were listed first or last, and the other rows are in no order."""
    is_above = y > y.min()
    if np.count_nonzero(np.diff(is_above)) != 1 or min(is_above.sum(), (~is_above).sum()) < MIN_TIMES:
        return False
    return correlation(y[is_above][1:], y[is_above][:-1]) < MIN_CORRELATION


def _is_grid(frame: Frame) -> bool:
    """Whether the rows list every combination of the predictors in turn, as those of a designed experiment do."""
    columns = [each.values for each in frame.variables.values() if each.part is None]
    for rows in (GLANCE, frame.rows):
        if (cells := math.prod(len(pd.unique(values[:rows])) for values in columns)) > frame.rows:
            return False
    table = np.column_stack(columns)[np.argsort(frame.positions)]
    runs = 1 + np.count_nonzero(np.diff(table, axis=0).any(axis=1))
    return len(columns) > 1 and runs == cells == len(np.unique(table, axis=0))
