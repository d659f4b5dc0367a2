"""Whether some combination of the predictors splits the classes without error, decided by linear programming.

A margin is the logit of a row's own class minus that of another. The classes are separated when coefficients exist
that make no margin negative and some positive, and completely so when all are positive. Only the rows that bind are
handed to the solver, so the answer is exact at any size.
"""

import numpy as np

from .arrays import Floats, Integers
from .design import Design
from .findings import Check

TOLERANCE = 1e-8
ROWS_PER_ROUND = 400


def check_separation(design: Design, codes: Integers, classes: int) -> Check:
    direction = _widest(design, codes, classes, complete=False)
    if direction is None:
        return Check("separation")
    is_complete = _widest(design, codes, classes, complete=True) is not None
    alone = [p.name for p in design.predictors if _splits_alone(p.values, bool(p.levels), codes, classes)]
    involved = [name for name, span in design.spans.items() if np.abs(direction[:, span]).max() > 1e-6]
    return Check("separation", alone or involved, {"kind": "complete" if is_complete else "quasi"}, found=True)


def _splits_alone(values: Floats, categorical: bool, codes: Integers, classes: int) -> bool:
    groups = [values[codes == code] for code in range(classes)]
    if categorical:
        return any(len(np.unique(group)) < len(np.unique(values)) for group in groups)
    ranges = sorted((group.min(), group.max()) for group in groups)
    return any(max(high for _, high in ranges[:cut]) <= ranges[cut][0] for cut in range(1, classes))


def _widest(design: Design, codes: Integers, classes: int, *, complete: bool) -> Floats | None:
    """Coefficients that maximize the smallest margin if `complete`, else the sum; None if that maximum is zero."""
    from scipy.optimize import linprog

    size = len(design.terms)
    unknowns = (classes - 1) * size
    total = sum((classes * (codes[rows] == np.arange(1, classes)[:, None]) - 1) @ z for rows, z in design.blocks())
    objective = np.append(np.zeros(unknowns) if complete else np.ravel(total), float(complete))
    constraints = np.empty((0, unknowns))
    while True:
        answer = linprog(
            -objective / max(np.abs(objective).max(), 1.0),
            A_ub=np.column_stack([-constraints, np.ones(len(constraints))]),
            b_ub=np.zeros(len(constraints)),
            bounds=[(-1, 1)] * unknowns + [(0, int(complete))],
            options={"primal_feasibility_tolerance": TOLERANCE / 10},
        )
        if answer.x is None or objective @ answer.x <= 10 * TOLERANCE:
            return None
        direction = answer.x[:-1].reshape(classes - 1, size)
        violated = _worst_margins(design, codes, direction, answer.x[-1] - TOLERANCE)
        grown = np.unique(np.vstack([constraints, violated]), axis=0)
        if len(grown) == len(constraints):
            return direction
        constraints = grown


def _worst_margins(design: Design, codes: Integers, direction: Floats, floor: float) -> Floats:
    """The constraints of the margins that fall furthest below the floor."""
    weights = np.vstack([np.zeros(direction.shape[1]), direction])
    found, depths = [], []
    for rows, block in design.blocks():
        own, logits = codes[rows], block @ weights.T
        index = np.arange(len(own))
        margins = logits[index, own][:, None] - logits
        margins[index, own] = np.inf
        rival, depth = margins.argmin(axis=1), margins.min(axis=1)
        below = np.flatnonzero(depth < floor)
        # Equal depths are nearly always equal rows, and one of them is enough.
        worst = below[np.unique(depth[below], return_index=True)[1][:ROWS_PER_ROUND]]
        signs = np.eye(len(weights))[own[worst], 1:] - np.eye(len(weights))[rival[worst], 1:]
        found.append((signs[:, :, None] * block[worst, None, :]).reshape(len(worst), direction.size))
        depths.append(depth[worst])
    return np.vstack(found)[np.argsort(np.concatenate(depths))[:ROWS_PER_ROUND]]
