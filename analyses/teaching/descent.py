"""Gradient descent on a matrix: the preparation that lets one learning rate suit any table, and the check on it."""

import warnings

import numpy as np
from msgspec import Struct

from kaiki import InputError

from ..models.matrix.model_matrix import ModelMatrix
from ..numerics.arrays import Floats, Integers, Mask
from ..plotting.clouds import to_cells
from ..plotting.planes import plane_of
from ..plotting.ranges import Limits, padded
from . import message
from .learning import gradient_descent, objective

MAX_STEPS = 50_000
# Rows times the cost of a row, over all steps: a few seconds.
WORK_BUDGET = 3e9
SIGMOID_COST = 30
# After whitening, the curvature of the objective is at most 1/4, so every step at a rate below 8 lowers it.
SAFE_RATE = 4.0
START_LENGTH = 4.0
FRAMES = 60
CLOSING_STEPS = 8
TALLY_CELLS = (36, 20)


class Descent(Struct, frozen=True):
    """Some steps of the descent, from the start to the last. Early ones, where most happens, are all kept."""

    steps: list[int]
    losses: list[float]
    weights: Floats
    """One row for each kept step, in the data's units."""
    converged: bool


class Tally(Struct, frozen=True):
    """Where the rows of each class lie in the plane of two columns, as counts on a coarse grid."""

    columns: list[str]
    limits: list[Limits]
    cells: list[Floats]
    """For each class, the x, y and count of its occupied cells."""


def sample_rows(available: Mask, codes: Integers, size: int, seed: int) -> Mask:
    """About `size` of the available rows. Each class keeps its share, rounded up so that a rare one is not lost."""
    share, random = size / available.sum(), np.random.default_rng(seed)
    if share >= 1:
        return available
    chosen = np.zeros_like(available)
    for code in (0, 1):
        rows = np.flatnonzero(available & (codes == code))
        chosen[random.choice(rows, int(np.ceil(share * len(rows))), replace=False)] = True
    return chosen


def descend(
    matrix: ModelMatrix, codes: Integers, *, c: float, standardize: bool, learning_rate: float, steps: int | None
) -> Descent:
    scaled, y = _matrix(matrix), codes.astype(float)
    ridge = np.diag(matrix.is_slope / _stretch(matrix, standardize) ** 2) / (c * matrix.rows)
    whitening = _whitening(scaled.T @ scaled / matrix.rows + 4 * ridge)
    x, penalty = scaled @ whitening, whitening.T @ ridge @ whitening
    limit = steps or min(MAX_STEPS, int(WORK_BUDGET / (matrix.rows * (matrix.size + SIGMOID_COST))))
    with np.errstate(over="ignore", invalid="ignore"):
        path = gradient_descent(_start(matrix), x, y, penalty, learning_rate, limit)
        closing = [objective(w, x, y, penalty) for w in (path[0], *path[1:][-CLOSING_STEPS:])]
    if not np.isfinite(closing).all() or np.diff(closing).max(initial=0) > 1e-10:
        raise InputError(message("overshoots", rate=f"{learning_rate:g}", safe=f"{SAFE_RATE:g}"))
    kept = np.unique(np.geomspace(1, len(path), FRAMES).round().astype(int) - 1).tolist()
    return Descent(
        steps=kept,
        losses=[objective(path[step], x, y, penalty) for step in kept],
        weights=np.array([path[step] for step in kept]) @ (matrix.to_raw @ whitening).T,
        converged=len(path) <= limit,
    )


def scikit_learn_weights(matrix: ModelMatrix, codes: Integers, *, c: float, standardize: bool) -> Floats:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    # Centring moves only the intercept, which is not penalized, and spares the solver large offsets.
    slopes = slice(int(matrix.intercept), None)
    # scikit-learn 1.10 renames C. Columns stretched by its root get the same penalty from the default.
    stretch = _stretch(matrix, standardize)[slopes] * np.sqrt(c)
    model = LogisticRegression(fit_intercept=matrix.intercept, solver="newton-cholesky", tol=1e-12, max_iter=200)
    with warnings.catch_warnings():
        # It warns on changing solver, which rounding can cause at this tolerance. The comparison shows how it fared.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.simplefilter("ignore", RuntimeWarning)
        model.fit(_matrix(matrix)[:, slopes] * stretch, codes)
    weights: Floats = matrix.to_raw @ np.append(model.intercept_[: slopes.start], model.coef_[0] * stretch)
    return weights


def tally_plane(matrix: ModelMatrix, codes: Integers) -> Tally | None:
    variables = plane_of(matrix)
    if not variables or matrix.frame.people:
        return None
    limits = [padded(*variable.bounds) for variable in variables]
    axes = zip(variables, limits, TALLY_CELLS, strict=True)
    places = np.column_stack([to_cells(variable.values, span, cells) for variable, span, cells in axes])
    low, high = np.array(limits).T
    cells = []
    for code in (0, 1):
        occupied, counts = np.unique(places[codes == code], axis=0, return_counts=True)
        cells.append(np.column_stack([low + (occupied + 0.5) / TALLY_CELLS * (high - low), counts]))
    return Tally(list(matrix.main_spans), limits, cells)


def _matrix(matrix: ModelMatrix) -> Floats:
    return matrix.encode(matrix.frame.cases).T


def _stretch(matrix: ModelMatrix, standardize: bool) -> Floats:
    """What turns the matrix's columns into those whose weights are penalized: standardized, or in the data's units."""
    deviations = np.where(matrix.deviations > 0, matrix.deviations, 1.0)
    return np.asarray(matrix.scale / deviations) if standardize else matrix.scale


def _whitening(moments: Floats) -> Floats:
    """A change of coordinates that turns these second moments into the identity. The optimum stays where it is."""
    sizes = np.sqrt(np.diag(moments))
    values, vectors = np.linalg.eigh(moments / np.outer(sizes, sizes))
    matrix: Floats = (vectors / np.sqrt(np.maximum(values, 1e-14))) @ vectors.T / sizes[:, None]
    return matrix


def _start(matrix: ModelMatrix) -> Floats:
    """Arbitrary weights. Zeros would do as well, but they have no boundary to watch."""
    start = np.zeros(matrix.size)
    start[int(matrix.intercept) :] = -((-1.0) ** np.arange(matrix.slopes)) * START_LENGTH / np.sqrt(matrix.slopes)
    return start
