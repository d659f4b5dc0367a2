"""Whether some combination of the predictors splits the classes without error, so that the likelihood has no maximum.

A margin is the logit of a row's own class minus that of another. The classes are separated when coefficients exist
that make no margin negative and some positive, and completely so when all are positive. Each verdict rests on a
proof: a fit that settles, a fit that classifies every row, one column that splits the classes, or a linear programme.

Albert and Anderson (1984), Biometrika 71.
"""

from typing import Literal

import numpy as np
from msgspec import Struct

from ...numerics.arrays import Floats, Integers
from ..frame.variables import Variable
from ..matrix.model_matrix import ModelMatrix
from ..matrix.training_rows import TrainingRows
from .logits import TIGHT, Logits, fit_logits
from .newton import Likelihood

TOLERANCE = 1e-8
ROWS_PER_ROUND = 400
ROUGH = 1e-5
# A first fit has steps enough to settle or to classify every row. Where steps are slow, it soon looks for a column.
FIRST_STEPS, FEW_STEPS, MANY_CELLS = 40, 8, 1_000_000
LAST_STEPS, FAR_LOGIT = 60, 100


class Separation(Struct, frozen=True):
    """The variables that split the classes, each alone or only `jointly`."""

    kind: Literal["complete", "quasi"]
    variables: list[str]
    jointly: bool = False


def fit_or_separate(training: TrainingRows, likelihood: Likelihood, start: Floats) -> tuple[Logits, Separation | None]:
    """The maximum-likelihood fit, which means nothing if the classes prove to be separated."""
    matrix, classes = training.matrix, len(start) + 1
    steps = FEW_STEPS if matrix.cells * len(start) > MANY_CELLS else FIRST_STEPS
    fit = fit_logits(training, likelihood, start, TIGHT if training.is_long else ROUGH, iterations=steps)
    if not fit.optimum.settled:
        alone = separations_alone(training, classes)
        kind: Literal["complete", "quasi"] = "complete" if fit.splits or "complete" in alone.values() else "quasi"
        if names := [name for name in alone if alone[name] == kind]:
            return fit, Separation(kind, names)
    if not (training.is_long and fit.optimum.settled):
        fit = fit_logits(fit.training, likelihood, fit.optimum.parameters, TIGHT, iterations=LAST_STEPS)
    if fit.optimum.settled:
        return fit, None
    # A maximum that lies too far out to be reached is no more use than none.
    runs_away = not fit.optimum.converged and (np.abs(fit.coefficients) @ matrix.reach).max() > FAR_LOGIT
    direction = fit.coefficients if fit.splits or runs_away else _widest(matrix, training.y, classes)
    if direction is None:
        return fit, None
    sizes: dict[str, float] = {}
    for heading, size in zip(matrix.headings, np.abs(direction).max(axis=0), strict=True):
        sizes |= {name: max(size, sizes.get(name, 0)) for name in heading.variables}
    names = [name for name in sorted(sizes, key=lambda name: -sizes[name]) if sizes[name] > 1e-6]
    return fit, Separation("complete" if fit.splits else "quasi", names, jointly=len(names) > 1)


def separations_alone(training: TrainingRows, classes: int) -> dict[str, Literal["complete", "quasi"] | None]:
    """How each variable splits the classes by itself, in all the matrix's rows. That takes an intercept."""
    matrix = training.matrix
    names = matrix.main_spans if matrix.constant is not None else ()
    return {name: _separation_by(matrix.frame.variables[name], training.y, classes) for name in names}


def _separation_by(variable: Variable, codes: Integers, classes: int) -> Literal["complete", "quasi"] | None:
    groups = [variable.values[codes == code] for code in range(classes)]
    if variable.levels:
        seen = sum(np.bincount(group, minlength=len(variable.levels)) > 0 for group in groups)
        classes_seen = np.asarray(seen)[variable.counts > 0]
        return "complete" if classes_seen.max() == 1 else "quasi" if classes_seen.min() < classes else None
    if not all(map(len, groups)):
        # A class can be absent from the rows in which one column is known, and then the constant splits it off.
        return "quasi"
    ranges = sorted((group.min(), group.max()) for group in groups)
    gaps = [ranges[cut][0] - max(high for _, high in ranges[:cut]) for cut in range(1, classes)]
    return "complete" if min(gaps) > 0 else "quasi" if max(gaps) >= 0 else None


def _widest(matrix: ModelMatrix, codes: Integers, classes: int) -> Floats | None:
    """Coefficients that maximize the sum of the margins with none negative; None if that maximum is zero.

    Only the rows that bind are handed to the solver, so the answer is exact at any size.
    """
    from scipy.optimize import linprog

    later = np.arange(1, classes)[:, None]
    objective = np.ravel(sum((classes * (codes[rows] == later) - 1) @ block.T for rows, block in matrix.arrays()))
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
        grown = np.unique(np.vstack([constraints, _worst_margins(matrix, codes, direction)]), axis=0)
        if len(grown) == len(constraints):
            return direction
        constraints = grown


def _worst_margins(matrix: ModelMatrix, codes: Integers, direction: Floats) -> Floats:
    """The constraints of the margins that fall furthest below zero."""
    slopes = np.vstack([np.zeros(direction.shape[1]), direction])
    found, depths = [], []
    for rows, block in matrix.arrays():
        own, logits = codes[rows], (slopes @ block).T
        index = np.arange(len(own))
        margins = logits[index, own][:, None] - logits
        margins[index, own] = np.inf
        rival, depth = margins.argmin(axis=1), margins.min(axis=1)
        below = np.flatnonzero(depth < -TOLERANCE)
        # Equal depths are nearly always equal rows, and one of them is enough.
        worst = below[np.unique(depth[below], return_index=True)[1][:ROWS_PER_ROUND]]
        signs = np.eye(len(slopes))[own[worst], 1:] - np.eye(len(slopes))[rival[worst], 1:]
        found.append((signs[:, :, None] * block.T[worst, None, :]).reshape(len(worst), direction.size))
        depths.append(depth[worst])
    return np.vstack(found)[np.argsort(np.concatenate(depths))[:ROWS_PER_ROUND]]
