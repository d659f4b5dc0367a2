"""Checks on the predictors and the amount of data, which every model shares."""

from itertools import pairwise

import numpy as np

from .arrays import Floats, Integers
from .columns import Classes
from .design import Design, Predictor
from .findings import Check

VIF_LIMIT = 10.0
LEAK_SHARE = 0.98
LEAK_MIN_ROWS = 10
ROWS_PER_TERM = 10
EVENTS_PER_TERM = 5
MIN_EVENTS = 10
RARE_SHARE_OF_EVEN = 0.2


def variance_inflation(design: Design) -> dict[str, float]:
    """Each column's VIF. A categorical column gets the generalized VIF per term, which ignores the reference level."""
    factor, inverse = design.factor, np.linalg.inv(design.factor)
    inflation = {}
    for name, span in design.spans.items():
        roots = [np.linalg.svd(part, compute_uv=False) for part in (factor[:, span], inverse[span])]
        inflation[name] = float(np.exp(2 * np.log(roots).sum() / (span.stop - span.start)))
    return inflation


def check_collinearity(inflation: dict[str, float]) -> Check:
    high = sorted((name for name in inflation if inflation[name] >= VIF_LIMIT), key=lambda name: -inflation[name])
    return Check("collinearity", high, {"vif": max(inflation.values())}, found=bool(high))


def check_rows(design: Design) -> Check:
    details = {"rows": design.rows, "terms": design.slopes}
    return Check("few_rows", [], details, found=design.rows < ROWS_PER_TERM * design.slopes)


def check_events(design: Design, counts: Integers) -> Check:
    details = {"events": int(counts.min()), "terms": design.slopes}
    return Check("few_rows", [], details, found=details["events"] < max(MIN_EVENTS, EVENTS_PER_TERM * design.slopes))


def check_balance(target: str, classes: Classes) -> Check:
    counts = classes.counts
    share = float(counts.min() / counts.sum())
    details = {"levels": classes.groups[counts.argmin()], "share": share}
    return Check("imbalance", [target], details, found=share < RARE_SHARE_OF_EVEN / len(counts))


def check_numeric_leakage(design: Design, y: Floats, logged: bool) -> Check:
    # A copy of the target is still a copy when only one of the two is logged.
    targets = [values - values.mean() for values in ([y, np.exp(y)] if logged else [y])]
    shares = {p.name: max(_share_explained(p, target) for target in targets) for p in design.predictors}
    leaks = [name for name, share in shares.items() if share >= LEAK_SHARE and design.rows >= LEAK_MIN_ROWS]
    return Check("leakage", leaks, {"r_squared": max(shares.values())}, found=bool(leaks))


def check_class_leakage(design: Design, codes: Integers, classes: int) -> Check:
    members = [np.flatnonzero(codes == code) for code in range(classes)]
    enough = design.rows >= LEAK_MIN_ROWS and min(map(len, members)) >= 3
    leaks = [predictor.name for predictor in design.predictors if enough and _tells_class(predictor, members)]
    return Check("leakage", leaks, found=bool(leaks))


def _share_explained(predictor: Predictor, centred: Floats) -> float:
    total, rows = centred @ centred, len(centred)
    if predictor.levels:
        between = (np.bincount(predictor.values, centred) ** 2 / predictor.counts).sum()
        return float(1 - (1 - between / total) * (rows - 1) / max(rows - len(predictor.levels), 1))
    forms = [predictor.values, np.exp(predictor.values)] if predictor.logged else [predictor.values]
    return max(float((x @ centred / np.linalg.norm(x)) ** 2 / total) for x in (form - form.mean() for form in forms))


def _tells_class(predictor: Predictor, members: list[Integers]) -> bool:
    groups = [predictor.values[rows] for rows in members]
    if predictor.levels:
        table = np.array([np.bincount(group, minlength=len(predictor.levels)) for group in groups])
        recalled = (table * (table.argmax(axis=0) == np.arange(len(groups))[:, None])).sum(axis=1) / table.sum(axis=1)
        return bool(recalled.min() >= LEAK_SHARE and table.sum() >= 5 * len(predictor.levels))
    ranges = sorted(np.quantile(group, [1 - LEAK_SHARE, LEAK_SHARE], method="nearest").tolist() for group in groups)
    return all(lower[1] < upper[0] for lower, upper in pairwise(ranges))
