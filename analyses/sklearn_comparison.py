"""One linear model solved three ways: the normal equations, Kaiki's QR solver and scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from kaiki import Blocks, Cell, Data, Table, Text, Translator

from .models.matrix.model_matrix import ModelMatrix
from .models.solvers.least_squares import solve
from .models.straight import select_linear
from .numerics.arrays import Floats
from .options import ModelOptions
from .teaching.explainer_parts import source_code
from .teaching.solvers import with_kaiki, with_normal_equations, with_scikit_learn
from .writeup.term_labels import folded_if_long, four_decimals_if_enough, term_label

BLOCKS = ("verdict", "table", "code")
# It checks solvers against each other, which needs no more of a large table than this.
MAX_ROWS, MAX_CELLS, MIN_ROWS = 50_000, 1_000_000, 5000
SOLVERS = ("normal_equations", "kaiki", "scikit_learn")
FLOAT_DIGITS = 15
ENOUGH_DIGITS = 8


class Options(ModelOptions):
    same_options_as: str | None = None
    """Set by the engine when `options_from` gave it exactly the options of that analysis."""


class Estimates(Struct, frozen=True):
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
    rows: int
    sampled: bool
    same_options_as: str | None


def compute(data: Data, options: Options) -> Result:
    selection = select_linear(data, options)
    cases, columns = selection.data.frame.size, selection.matrix
    sample = selection.data.sample(max(min(MAX_ROWS, MAX_CELLS // columns.size), MIN_ROWS))
    columns = columns if sample is selection.data else sample.matrix(columns.terms)
    y, own = sample.y, solve(columns, sample.y).estimates
    centre, spread = float(y.mean()) * columns.intercept, float(y.std(ddof=1))
    deviations = np.where(columns.deviations > 0, columns.deviations, 1.0)
    raw_columns = columns.encode(sample.frame.cases, raw=True).T
    scaled, standard_y = (raw_columns - columns.centre) / deviations, (y - centre) / spread
    library = np.asarray(with_scikit_learn(scaled[:, int(columns.intercept) :], standard_y, columns.intercept))

    # On raw columns of very different sizes, scikit-learn takes the small ones for zero.
    library_raw = library * spread / deviations
    library_raw[0] += centre - library_raw @ columns.centre
    raw = np.array([_unless_singular(raw_columns, y), own, library_raw])
    standardized = np.array([_unless_singular(scaled, standard_y), own * columns.deviations / spread + 0.0, library])
    terms = []
    for heading, first, second in zip(columns.headings, raw.T.tolist(), standardized.T.tolist(), strict=True):
        column = heading.variables[0] if heading.variables else None
        logged = column is not None and columns.frame.variables[column].logged
        terms.append(Term(heading.name, column, heading.level, logged, Estimates(*first), Estimates(*second)))
    return Result(
        terms=terms,
        largest_difference=float(np.ptp(raw, axis=0).max()),
        largest_standardized_difference=float(np.ptp(standardized, axis=0).max()),
        normal_equations_digits=_digits(raw[0] * deviations, own * deviations, columns),
        scikit_learn_digits=_digits(library_raw * deviations, own * deviations, columns),
        rows=columns.rows,
        sampled=columns.rows < cases,
        same_options_as=options.same_options_as,
    )


def _unless_singular(matrix: Floats, y: Floats) -> Floats:
    try:
        with np.errstate(all="ignore"):
            estimates = np.asarray(with_normal_equations(matrix, y))
    except np.linalg.LinAlgError:
        return np.full(matrix.shape[1], np.nan)
    return np.where(np.isfinite(estimates), estimates, np.nan)


def _digits(other: Floats, own: Floats, matrix: ModelMatrix) -> int:
    """Measured against the largest slope, so that a slope which is truly zero does not count as all error."""
    slopes = slice(int(matrix.intercept), None)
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
    shown: list[Callable[..., object]] = [with_normal_equations, with_kaiki, with_scikit_learn]
    functions = zip(shown, SOLVERS, strict=True)
    return {
        "verdict": Text(_verdict(result, t)),
        "table": folded_if_long(Table(t("caption"), header, rows, formats, note), t),
        "code": [source_code(function, caption=t(f"{solver}_code")) for function, solver in functions],
    }


def _verdict(result: Result, t: Translator) -> str:
    normal, library = result.normal_equations_digits, result.scikit_learn_digits
    introduction = t("same_model" if result.same_options_as else "a_model", terms=len(result.terms))
    introduction = t.paragraph(introduction, t("sampled", rows=result.rows) if result.sampled else "")
    if min(normal, library) >= ENOUGH_DIGITS:
        return t.paragraph(introduction, t("agree", digits=min(normal, library)))
    key = "normal_agrees" if normal >= ENOUGH_DIGITS else "normal_loses" if normal else "normal_fails"
    return t.paragraph(introduction, t(key, digits=normal), t("library_agrees", digits=library))
