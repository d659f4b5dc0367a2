"""One column that nearly restates the target, or many that give it together."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from kaiki import Translator

from ...numerics.arrays import Floats, Integers, correlation, rank_correlation
from ...numerics.limits import LIMITS
from ..dataset import Dataset
from ..fits import Fit
from ..frame.variables import Variable
from .check import Check

LEAK_SHARE = 0.98
SAME_ORDER = 0.998
# A law of nature has few parts. So close a fit to so many is the formula of an index.
INDEX_SHARE, INDEX_PARTS, ROWS_PER_PART, PART_ERRORS = 0.998, 6, 3, 4
MIN_ROWS = 10
MIN_CLASS_ROWS = 3
ROWS_PER_LEVEL = 5
# Ranking a column is slow, so a column is ranked in full only when some of its rows come this near the limit.
NEAR_SHARE = 0.95
# Of a large table, only columns that come this near the best or the limit in a sample are looked at in full.
SAMPLE_MARGIN = 0.05


@dataclass(frozen=True, kw_only=True)
class Leakage(Check):
    """Measures how much of the target each column gives alone."""

    code = "leakage"
    r_squared: float | None = None
    """Of the best single column, for a numeric target."""
    of_ranks: bool | None = None
    together: float | None = None
    """The whole model's R², if the target seems to be an index of its columns."""

    @classmethod
    def run(cls, fit: Fit) -> Self | None:
        data = fit.by_case.data
        frame, classes = data.frame, data.response.classes
        # A series may follow its own clock closely, and a group its own level, without either restating it.
        structure = (*(frame.timeline.columns if frame.timeline else ()), frame.groups and frame.groups.column)
        variables = [each for each in frame.variables.values() if each.part is None and each.name not in structure]
        if frame.rows < MIN_ROWS or not variables:
            return None
        if classes:
            members: list[Integers] = [np.flatnonzero(data.response.codes == code) for code in range(len(classes))]
            if min(map(len, members)) < MIN_CLASS_ROWS:
                return None
            leaks = [variable.name for variable in variables if _tells_class(variable, members)]
            return cls(found=bool(leaks), columns=leaks)
        centred = data.y - data.y.mean()
        shares = {variable.name: _share_explained(variable, centred) for variable in _contenders(data, variables)}
        close = sorted((name for name in shares if shares[name][0] >= LEAK_SHARE), key=lambda name: -shares[name][0])
        leaks = [name for name in close if _could_be_worked_out(frame.variables[name], centred)]
        share, of_ranks = max(shares.values())
        together = fit.explained if not leaks and _is_index(fit) else None
        return cls(found=bool(leaks or together), columns=leaks, r_squared=share, of_ranks=of_ranks, together=together)

    def say(self, t: Translator, key: str, **values: object) -> str:
        is_own = self.together and key in ("title", "warning", "explanation", "remedy", "evidence", "evidence_ranks")
        return super().say(t, f"index_{key.removesuffix('_ranks')}" if is_own else key, **values)

    def evidence(self, t: Translator, fit: Fit) -> str:
        if self.r_squared is None:
            return self.say(t, "evidence_classes", count=len(self.columns))
        return self.say(t, "evidence_ranks" if self.of_ranks else "evidence")

    def remedy(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "remedy", option=t.option("exclude", self.columns))

    def urgency(self, fit: Fit) -> int:
        return 9


def _is_index(fit: Fit) -> bool:
    """Whether many numbers, which each plainly count, leave next to nothing of the target."""
    is_ample = fit.frame.rows >= ROWS_PER_PART * fit.matrix.size and not fit.frame.timeline
    if not (is_ample and fit.family.is_least_squares and fit.explained >= INDEX_SHARE):
        return False
    errors = np.linalg.norm(fit.covariance.root, axis=1)
    spans = (span for name, span in fit.matrix.main_spans.items() if not fit.frame.variables[name].levels)
    return sum(bool((np.abs(fit.parameters[span]) > PART_ERRORS * errors[span]).any()) for span in spans) >= INDEX_PARTS


def _contenders(data: Dataset, variables: list[Variable]) -> list[Variable]:
    if data.frame.rows <= 4 * LIMITS.leakage_rows or not (sample := data.sample(LIMITS.leakage_rows)).y.std():
        return variables
    shares = [_share_explained(sample.frame.variables[each.name], sample.y - sample.y.mean())[0] for each in variables]
    least = min(max(shares), LEAK_SHARE) * (1 - SAMPLE_MARGIN) if max(shares) > 0 else -np.inf
    return [variable for variable, share in zip(variables, shares, strict=True) if share >= least]


def _share_explained(variable: Variable, centred: Floats) -> tuple[float, bool]:
    """With whether it is the share for the ranks."""
    rows, x = len(centred), variable.values
    if variable.levels:
        between = (np.bincount(x, centred, len(variable.levels)) ** 2 / np.maximum(variable.counts, 1)).sum()
        unexplained = 1 - between / (centred @ centred)
        return float(1 - unexplained * (rows - 1) / max(rows - len(variable.levels), 1)), False
    share = correlation(x, centred) ** 2
    # A logarithm, a square or a ranking of the target restates it too, and keeps its order.
    some = slice(None, None, max(1, rows // LIMITS.ranked_rows))
    if rows >= 3 * MIN_ROWS and share < LEAK_SHARE and _shared_order(x[some], centred[some]) >= NEAR_SHARE:
        order = _shared_order(x, centred)
        if order >= SAME_ORDER:
            return order, True
    return share, False


def _could_be_worked_out(variable: Variable, y: Floats) -> bool:
    """Not if a few giant rows make the fit, or if the number was set, to a few doses or to even steps."""
    if variable.levels:
        return True
    values, counts = np.unique(variable.values, return_counts=True)
    # Even steps from 1 may be the target's ranks.
    is_grid = values[0] != 1 and len(values) > MIN_ROWS and np.allclose(np.diff(values), values[1] - values[0])
    is_set = not np.ptp(counts) and (is_grid or len(np.unique(y)) >= ROWS_PER_LEVEL * len(counts))
    some = slice(None, None, max(1, len(y) // LIMITS.ranked_rows))
    return not is_set and (len(counts) <= MIN_ROWS or _shared_order(variable.values[some], y[some]) >= NEAR_SHARE)


def _shared_order(x: Floats, y: Floats) -> float:
    """Rows at the lowest target are left aside, since columns that are mostly zero agree there whatever they hold."""
    above = y > y.min()
    if above.sum() >= MIN_ROWS:
        x, y = x[above], y[above]
    return rank_correlation(x, y) ** 2


def _tells_class(variable: Variable, members: list[Integers]) -> bool:
    groups = [variable.values[rows] for rows in members]
    if variable.levels:
        table = np.array([np.bincount(group, minlength=len(variable.levels)) for group in groups])
        is_commonest = table.argmax(axis=0) == np.arange(len(groups))[:, None]
        recalled = (table * is_commonest).sum(axis=1) / table.sum(axis=1)
        return bool(recalled.min() >= LEAK_SHARE and table.sum() >= ROWS_PER_LEVEL * len(variable.levels))
    ranges = []
    for group in groups:
        strays = int((1 - LEAK_SHARE) * len(group))
        group.partition([strays, len(group) - 1 - strays])
        ranges.append((group[strays], group[-1 - strays]))
    return all(lower[1] < upper[0] for lower, upper in pairwise(sorted(ranges)))
