"""Train a two-class logistic model by gradient descent in plain numpy, and check it against scikit-learn."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from kaiki import Blocks, Data, Formula, NotApplicable, Table, Translator, internal

from .models.straight import select_classes, training_rows, training_selection
from .options import ClassOptions
from .teaching.descent import (
    MAX_STEPS,
    SAFE_RATE,
    Descent,
    Tally,
    descend,
    sample_rows,
    scikit_learn_weights,
    tally_plane,
)
from .teaching.descent_figure import descent_figure
from .teaching.explainer_parts import source_code
from .teaching.learning import cross_entropy, gradient_descent, objective, sigmoid
from .writeup.class_labels import class_label
from .writeup.term_labels import term_label

BLOCKS = ("formula", "parts", "code", "descent", "weights")
# Every step reads every row, so a larger table is sampled.
MAX_ROWS = 10_000


class Options(ClassOptions):
    steps: Annotated[int, Meta(ge=1, le=MAX_STEPS)] | None = None
    """The most steps to take. The descent stops sooner once the gradient has vanished."""
    learning_rate: Annotated[float, Meta(gt=0)] = SAFE_RATE


class Weight(Struct, frozen=True):
    term: str
    column: str | None
    level: str | None
    gradient_descent: float
    scikit_learn: float
    logged: bool


@dataclass(frozen=True)
class Result:
    target: str
    classes: list[list[str]]
    rows_fitted: int
    sampled: bool
    c: float
    standardize: bool
    steps: int
    learning_rate: float
    converged: bool
    initial_loss: float
    final_loss: float
    largest_difference: float
    weights: list[Weight]
    descent: Descent = internal()
    tally: Tally | None = internal()


def compute(data: Data, options: Options) -> Result:
    whole = select_classes(data, options)
    target = whole.data.response
    if len(target.classes) > 2:
        raise NotApplicable("many_classes", {"count": len(target.classes)})
    if target.weights is not None:
        cases = whole.data.sample(MAX_ROWS + 1)
        whole, target = replace(whole, data=cases, matrix=cases.matrix(whole.matrix.terms)), cases.response
    training = training_rows(whole.data, options.test_size, options.seed)
    rows = sample_rows(training, target.values, MAX_ROWS, options.seed)
    matrix = (whole if rows.all() else training_selection(whole, rows, options.test_size)).matrix
    codes = target.values[rows]
    c, standardize, rate = options.c, options.standardize, options.learning_rate
    descent = descend(matrix, codes, c=c, standardize=standardize, learning_rate=rate, steps=options.steps)
    ours, theirs = descent.weights[-1], scikit_learn_weights(matrix, codes, c=c, standardize=standardize)
    logged = {name for name, variable in matrix.frame.variables.items() if variable.logged}
    columns = [heading.variables[0] if heading.variables else None for heading in matrix.headings]
    return Result(
        target=target.name,
        classes=target.classes,
        rows_fitted=matrix.rows,
        sampled=matrix.rows < int(training.sum()),
        c=c,
        standardize=standardize,
        steps=descent.steps[-1],
        learning_rate=rate,
        converged=descent.converged,
        initial_loss=descent.losses[0],
        final_loss=descent.losses[-1],
        largest_difference=float(np.abs(ours - theirs).max()),
        weights=[
            Weight(heading.name, column, heading.level, float(our), float(their), column in logged)
            for heading, column, our, their in zip(matrix.headings, columns, ours, theirs, strict=True)
        ],
        descent=descent,
        tally=tally_plane(matrix, codes),
    )


def present(result: Result, t: Translator) -> Blocks:
    names = [class_label(result.target, result.classes, index, t) for index in (0, 1)]
    return {
        "formula": [
            Formula(r"J(w) = E(w) + \frac{1}{2Cn} \sum_{j \ge 1} w_j^2"),
            Formula(r"\nabla E(w) = \frac{1}{n} X^\top \left( \sigma(Xw) - y \right)"),
            Formula(r"w \leftarrow w - \eta \nabla J(w)"),
        ],
        "parts": source_code(sigmoid, cross_entropy, caption=t("parts")),
        "code": source_code(objective, gradient_descent, caption=t("code")),
        "descent": descent_figure(result.descent, result.tally, names, t),
        "weights": _weights(result, names[1], t),
    }


def _weights(result: Result, positive: str, t: Translator) -> Table:
    return Table(
        t("weights", positive=positive),
        [t("term"), t("descent"), "scikit-learn", t("difference")],
        [
            (_term(row, t), row.gradient_descent, row.scikit_learn, abs(row.gradient_descent - row.scikit_learn))
            for row in result.weights
        ],
        formats={1: "#.6g", 2: "#.6g", 3: ".1e"},
        note=t.paragraph(
            t("sampled" if result.sampled else "rows", rows=result.rows_fitted),
            t("penalty_standardized" if result.standardize else "penalty_raw", c=result.c),
            t(
                "converged" if result.converged else "unfinished",
                steps=result.steps,
                rate=result.learning_rate,
                difference=result.largest_difference,
            ),
        ),
    )


def _term(weight: Weight, t: Translator) -> str:
    if weight.column is None:
        return t("intercept")
    return term_label(weight.column, weight.level, weight.logged, t, bare=True)
