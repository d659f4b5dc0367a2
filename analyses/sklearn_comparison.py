"""One linear model solved three ways: the normal equations, Kaiki's QR solver and scikit-learn."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kaiki import Blocks, Cell, Code, Data, Table, Text, Translator

from .models.arrays import Floats
from .models.design import Design
from .models.least_squares import solve, standardize
from .models.linear_model import numeric_target
from .models.options import ModelOptions
from .models.selection import select
from .writeup.term_labels import folded_if_long, four_decimals_if_enough, term_label

BLOCKS = ("verdict", "table", "code")
Options = ModelOptions
SOLVERS = ("normal_equations", "kaiki", "scikit_learn")
FLOAT_DIGITS = 15
ENOUGH_DIGITS = 8


@dataclass(frozen=True)
class Estimates:
    normal_equations: float
    kaiki: float
    scikit_learn: float


@dataclass(frozen=True)
class Term:
    term: str
    column: str | None
    level: str | None
    logged: bool
    raw: Estimates
    standardized: Estimates


@dataclass(frozen=True)
class Result:
    terms: list[Term]
    largest_difference: float
    largest_standardized_difference: float
    normal_equations_digits: int
    """How many digits agree with Kaiki's solver, for the raw data."""
    scikit_learn_digits: int


def with_normal_equations(X: Floats, y: Floats) -> Floats:
    return np.linalg.solve(X.T @ X, X.T @ y)


def with_kaiki(design: Design, y: Floats) -> Floats:
    return solve(design, y).estimates


def with_scikit_learn(X: Floats, y: Floats, intercept: bool) -> Floats:
    from sklearn.linear_model import LinearRegression

    model = LinearRegression(fit_intercept=intercept, tol=0, copy_X=False)
    model.fit(X, y)
    return np.append([model.intercept_] if intercept else [], model.coef_)


def compute(data: Data, options: Options) -> Result:
    selection = select(data, options)
    design, y = selection.design, numeric_target(selection)
    centre, spread = float(y.mean()) * design.intercept, float(y.std(ddof=1))
    deviations = np.array([term.deviation or 1.0 for term in design.terms])
    own = with_kaiki(design, y)

    # One matrix is rescaled in place, because a copy of ten million rows is a gigabyte.
    matrix = np.empty((design.rows, len(design.terms)), order="F")
    for rows, block in design.blocks(raw=True):
        matrix[rows] = block
    normal_raw = _unless_singular(matrix, y)
    matrix -= design.centre
    matrix /= deviations
    scores = (y - centre) / spread
    normal = _unless_singular(matrix, scores)
    library = with_scikit_learn(matrix[:, int(design.intercept) :], scores, design.intercept)

    # On raw columns of very different sizes, scikit-learn takes the small ones for zero.
    library_raw = library * spread / deviations
    library_raw[0] += centre - library_raw @ design.centre
    raw, standardized = (
        np.array([normal_raw, own, library_raw]),
        np.array([normal, standardize(design, own, spread), library]),
    )
    logged = {predictor.name for predictor in design.predictors if predictor.logged}
    return Result(
        terms=[
            Term(term.name, term.column, term.level, term.column in logged, Estimates(*first), Estimates(*second))
            for term, first, second in zip(design.terms, raw.T.tolist(), standardized.T.tolist(), strict=True)
        ],
        largest_difference=float(np.ptp(raw, axis=0).max()),
        largest_standardized_difference=float(np.ptp(standardized, axis=0).max()),
        normal_equations_digits=_digits(normal_raw * deviations, own * deviations, design),
        scikit_learn_digits=_digits(library_raw * deviations, own * deviations, design),
    )


def _unless_singular(matrix: Floats, y: Floats) -> Floats:
    try:
        with np.errstate(all="ignore"):
            estimates = with_normal_equations(matrix, y)
    except np.linalg.LinAlgError:
        return np.full(matrix.shape[1], np.nan)
    return np.where(np.isfinite(estimates), estimates, np.nan)


def _digits(other: Floats, own: Floats, design: Design) -> int:
    """Measured against the largest slope, so that a slope which is truly zero does not count as all error."""
    slopes = slice(int(design.intercept), None)
    error = np.abs(other - own)[slopes].max() / (np.abs(own[slopes]).max() or 1.0)
    return 0 if np.isnan(error) else int(np.clip(-np.log10(max(error, 1e-300)), 0, FLOAT_DIGITS))


def present(result: Result, t: Translator) -> Blocks:
    rows: list[list[Cell]] = [
        [term_label(term.column, term.level, term.logged, t)]
        + [getattr(estimates, solver) for estimates in (term.raw, term.standardized) for solver in SOLVERS]
        for term in result.terms
    ]
    header = [t("term"), *(t(scale, solver=t(solver)) for scale in ("raw", "standardized") for solver in SOLVERS)]
    raw_format = four_decimals_if_enough(term.raw.kaiki for term in result.terms)
    formats = {index: raw_format if index <= len(SOLVERS) else ".4f" for index in range(1, len(header))}
    note = t("differences", raw=result.largest_difference, standardized=result.largest_standardized_difference)
    functions: list[Callable[..., Floats]] = [with_normal_equations, with_kaiki, with_scikit_learn]
    sources = zip(map(inspect.getsource, functions), SOLVERS, strict=True)
    return {
        "verdict": Text(_verdict(result, t)),
        "table": folded_if_long(Table(t("caption"), header, rows, formats, note), t),
        "code": [Code(source, caption=t(f"{solver}_code")) for source, solver in sources],
    }


def _verdict(result: Result, t: Translator) -> str:
    normal, library = result.normal_equations_digits, result.scikit_learn_digits
    if min(normal, library) >= ENOUGH_DIGITS:
        return t.paragraph(t("introduction"), t("agree", digits=min(normal, library)))
    key = "normal_agrees" if normal >= ENOUGH_DIGITS else "normal_loses" if normal else "normal_fails"
    return t.paragraph(t("introduction"), t(key, digits=normal), t("library_agrees", digits=library))
