"""Checks on the predictors and the amount of data, which every model shares."""

from dataclasses import replace

import numpy as np

from .arrays import Integers
from .columns import Classes
from .design import Design
from .findings import Check

VIF_LIMIT = 10.0
ROWS_PER_TERM = 10
EVENTS_PER_TERM = 5
MIN_EVENTS = 10
RARE_SHARE_OF_EVEN = 0.2


def variance_inflation(design: Design) -> dict[str, float]:
    """Each column's VIF. A categorical column gets the generalized VIF per term, which ignores the reference level."""
    design = design if design.intercept else _centred(design)
    factor, inverse = design.factor, np.linalg.inv(design.factor)
    inflation = {}
    for name, span in design.spans.items():
        roots = [np.linalg.svd(part, compute_uv=False) for part in (factor[:, span], inverse[span])]
        inflation[name] = float(np.exp(2 * np.log(roots).sum() / (span.stop - span.start)))
    return inflation


def _centred(design: Design) -> Design:
    """The same columns with an intercept. Without one, any two columns far from zero seem to move together."""
    predictors = [replace(p, coded=p.coded[1:]) if len(p.coded) == len(p.levels) else p for p in design.predictors]
    centred = Design.of(predictors, True, design.rows)
    return design if centred.redundant_terms() else centred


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
