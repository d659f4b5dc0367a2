"""Rows that lie far from the rest and can move a coefficient alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, stdtr

from kaiki import Translator

from ...numerics.arrays import Floats, Integers
from ..fits import Fit
from ..fits.influence import LEVERAGE_TOLERANCE
from .check import ALPHA, Check

ROWS_NAMED, LEAST_LEFT = 10, 1e-12
LONE_LEVERAGE, MAX_MEAN_LEVERAGE = 0.9, 0.25
URGENT_SHIFT, URGENT_CHANGE = 3, 0.05


@dataclass(frozen=True, kw_only=True)
class Influential(Check):
    """Tests the outliers among the rows with a large Cook's distance (Cook 1977)."""

    code = "influential"
    rows: list[int] | None = None
    """Counted from 1, as in the table."""
    count: int | None = None
    shift: float | None = None
    """How many standard errors leaving out the worst can move a coefficient: the root of p times Cook's distance."""
    r_squared_without: float | None = None

    @classmethod
    def run(cls, fit: Fit) -> Self | None:
        fit = fit.by_case
        if not fit.has_residuals or fit.residual_degrees_of_freedom < 2:
            return None
        room = np.maximum(1 - fit.leverage, LEVERAGE_TOLERANCE)
        shifts = np.abs(fit.studentized) * np.sqrt(fit.leverage / room)
        suspects = np.flatnonzero(shifts >= 1)
        if fit.family.has_dispersion:
            rows = np.union1d(_outliers(fit, suspects), _lone_rows(fit))
        else:
            rows = _surprises(fit, suspects, room)
        if not len(rows):
            return cls(found=False)
        worst = rows[np.argsort(-shifts[rows])][:ROWS_NAMED]
        numbers = np.unique(fit.frame.positions[worst] + 1).tolist()
        without = (
            _explained_without(fit, rows) if fit.family.is_least_squares and fit.frame.prior_weights is None else None
        )
        return cls(found=True, rows=numbers, count=len(rows), shift=float(shifts[worst[0]]), r_squared_without=without)

    def evidence(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "evidence", count=self.count or 0)

    def explanation(self, t: Translator, fit: Fit) -> str:
        key = "explanation" if self.count == len(self.rows or ()) else "explanation_some"
        names = self._names(t, fit)
        key = f"{key}_named" if names else key
        return t.paragraph(self.say(t, key, target=t.label(fit.response.name), names=names), self._change(t, fit))

    def _names(self, t: Translator, fit: Fit) -> list[str]:
        return fit.frame.named((row - 1 for row in self.rows or ()), t)

    def remedy(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "remedy_named" if self._names(t, fit) else "remedy", option=t.option("skip_rows", self.rows))

    def changes_the_fit(self, fit: Fit) -> bool:
        """Whether the model explains much more or less without them."""
        return self.r_squared_without is not None and abs(self.r_squared_without - fit.explained) >= URGENT_CHANGE

    def _change(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "change", r_squared=fit.explained) if self.changes_the_fit(fit) else ""

    def urgency(self, fit: Fit) -> int:
        return (
            8
            if self.changes_the_fit(fit)
            else 4
            if self.columns or (not fit.is_searched and (self.shift or 0) >= URGENT_SHIFT)
            else 0
        )

    def warning(self, t: Translator, fit: Fit) -> str:
        names = self._names(t, fit)
        return t.paragraph(self.say(t, "warning_named" if names else "warning", names=names), self._change(t, fit))


def _outliers(fit: Fit, suspects: Integers) -> Integers:
    """By the outlier test, with Bonferroni's correction."""
    squares, degrees = fit.studentized[suspects] ** 2, fit.residual_degrees_of_freedom
    outlying = np.sqrt(squares * (degrees - 1) / np.maximum(degrees - squares, 1e-12))
    outliers: Integers = suspects[2 * stdtr(degrees - 1, -outlying) < 2 * ALPHA / fit.matrix.rows]
    return outliers


def _surprises(fit: Fit, suspects: Integers, room: Floats) -> Integers:
    """Classes that the model finds all but impossible. A wild row drags the fit, so its own pull is taken out."""
    pull = fit.leverage[suspects] / fit.variances[suspects] * fit.residuals[0, suspects] / room[suspects]
    chance = expit((2 * fit.data.y[suspects] - 1) * (fit.linear_predictor[0, suspects] - pull))
    surprises: Integers = suspects[chance < ALPHA / fit.matrix.rows]
    return surprises


def _lone_rows(fit: Fit) -> Integers:
    """Rows so far out that the fit passes through them, and no test of their residual can tell anything."""
    if fit.leverage.mean() > MAX_MEAN_LEVERAGE:
        return np.empty(0, dtype=int)
    rows = np.flatnonzero(fit.leverage >= LONE_LEVERAGE)
    # A level with one row sets its own term, and moves no other.
    for variable in fit.frame.variables.values():
        if variable.levels or variable.is_switch:
            rows = np.array([row for row in rows if (variable.values == variable.values[row]).sum() > 1], dtype=int)
    # So does a rare mix of levels, unless the row is also the furthest in some number.
    numbers = [each for each in fit.frame.variables.values() if each.can_bend and len(rows)]
    ends = (np.flatnonzero(each.values == bound) for each in numbers for bound in each.bounds)
    return rows[
        np.isin(rows, [end[0] for end in ends if len(end) == 1]) | (1 - fit.leverage[rows] >= LEVERAGE_TOLERANCE)
    ]


def _explained_without(fit: Fit, rows: Integers) -> float | None:
    """R² of the least-squares fit to the other rows, by the deletion formula."""
    matrix, residuals = fit.matrix, fit.residuals[0]
    whitened = np.hstack([fit.inverse_root.T @ block for _, block in matrix.arrays(rows)])
    removed = residuals[rows] @ np.linalg.lstsq(np.eye(len(rows)) - whitened.T @ whitened, residuals[rows], 1e-10)[0]
    others = np.delete(fit.data.y, rows)
    total = np.square(others - others.mean() * (matrix.constant is not None)).sum()
    # Beside rows that are this much larger, nothing of the others survives the subtraction.
    is_lost = total <= LEAST_LEFT * (residuals @ residuals)
    return None if is_lost else float(np.clip(1 - (residuals @ residuals - removed) / total, 0, 1))
