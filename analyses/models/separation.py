"""Whether some combination of the predictors splits the classes without error, so that the likelihood has no maximum.

A margin is the logit of a row's own class minus that of another. The classes are separated when coefficients exist
that make no margin negative and some positive, and completely so when all are positive. Each verdict rests on a
proof: a fit that settles, a fit that classifies every row, one column that splits the classes, or a linear programme.
"""

from typing import Literal

import numpy as np

from .arrays import Floats, Integers
from .design import Design, Predictor
from .findings import Check
from .likelihood import TIGHT, Fit, fit_newton
from .sample import Sample

TOLERANCE = 1e-8
ROWS_PER_ROUND = 400
ROUGH = 1e-2


def fit_or_separate(sample: Sample) -> tuple[Fit, Check]:
    """The maximum-likelihood fit, which means nothing if the check finds separation."""
    design, codes, classes = sample.design, sample.codes, sample.classes
    fit = fit_newton(Fit(sample, np.zeros((classes - 1, sample.size))), ROUGH)
    if not fit.settled and design.constant is not None:
        alone = {predictor.name: _separation_by(predictor, codes, classes) for predictor in design.predictors}
        kind = "complete" if fit.splits or "complete" in alone.values() else "quasi"
        if columns := [name for name in alone if alone[name] == kind]:
            return fit, Check("separation", columns, {"kind": kind}, found=True)
    fit = fit_newton(fit, TIGHT)
    direction = None if fit.settled else fit.coefficients if fit.splits else _widest(design, codes, classes)
    if direction is None:
        return fit, Check("separation")
    sizes = {name: np.abs(direction[:, span]).max() for name, span in design.spans.items()}
    columns = [name for name in sorted(sizes, key=lambda name: -sizes[name]) if sizes[name] > 1e-6]
    details = {"kind": "complete" if fit.splits else "quasi", "jointly": len(columns) > 1}
    return fit, Check("separation", columns, details, found=True)


def _separation_by(predictor: Predictor, codes: Integers, classes: int) -> Literal["complete", "quasi"] | None:
    groups = [predictor.values[codes == code] for code in range(classes)]
    if predictor.levels:
        seen = sum(np.bincount(group, minlength=len(predictor.levels)) > 0 for group in groups)
        classes_seen = np.asarray(seen)[predictor.counts > 0]
        return "complete" if classes_seen.max() == 1 else "quasi" if classes_seen.min() < classes else None
    ranges = sorted((group.min(), group.max()) for group in groups)
    gaps = [ranges[cut][0] - max(high for _, high in ranges[:cut]) for cut in range(1, classes)]
    return "complete" if min(gaps) > 0 else "quasi" if max(gaps) >= 0 else None


def _widest(design: Design, codes: Integers, classes: int) -> Floats | None:
    """Coefficients that maximize the sum of the margins with none negative; None if that maximum is zero.

    Only the rows that bind are handed to the solver, so the answer is exact at any size.
    """
    from scipy.optimize import linprog

    later = np.arange(1, classes)[:, None]
    objective = np.ravel(sum((classes * (codes[rows] == later) - 1) @ block for rows, block in design.blocks()))
    constraints = np.empty((0, len(objective)))
    while True:
        answer = linprog(
            -objective / max(np.abs(objective).max(), 1.0),
            A_ub=-constraints,
            b_ub=np.zeros(len(constraints)),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": TOLERANCE / 10},
        )
        if answer.x is None or objective @ answer.x <= 10 * TOLERANCE:
            return None
        direction = answer.x.reshape(classes - 1, -1)
        grown = np.unique(np.vstack([constraints, _worst_margins(design, codes, direction)]), axis=0)
        if len(grown) == len(constraints):
            return direction
        constraints = grown


def _worst_margins(design: Design, codes: Integers, direction: Floats) -> Floats:
    """The constraints of the margins that fall furthest below zero."""
    weights = np.vstack([np.zeros(direction.shape[1]), direction])
    found, depths = [], []
    for rows, block in design.blocks():
        own, logits = codes[rows], block @ weights.T
        index = np.arange(len(own))
        margins = logits[index, own][:, None] - logits
        margins[index, own] = np.inf
        rival, depth = margins.argmin(axis=1), margins.min(axis=1)
        below = np.flatnonzero(depth < -TOLERANCE)
        # Equal depths are nearly always equal rows, and one of them is enough.
        worst = below[np.unique(depth[below], return_index=True)[1][:ROWS_PER_ROUND]]
        signs = np.eye(len(weights))[own[worst], 1:] - np.eye(len(weights))[rival[worst], 1:]
        found.append((signs[:, :, None] * block[worst, None, :]).reshape(len(worst), direction.size))
        depths.append(depth[worst])
    return np.vstack(found)[np.argsort(np.concatenate(depths))[:ROWS_PER_ROUND]]
