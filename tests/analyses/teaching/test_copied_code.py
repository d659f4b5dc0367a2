"""The code that a page shows runs when a reader copies it."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from kaiki import Code, Translator
from kaiki.analyses import cross_entropy, gradient_descent, sigmoid, sklearn_comparison
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table

X, _, NOISE = np.random.default_rng(0).normal(size=(3, 400))


def copied(module, frame=None):
    """What the analysis's code blocks define, as a reader would paste them in turn."""
    if frame is None:
        result = module.compute(None, module.Options())
    else:
        result = module.compute(read_table(frame, ReadOptions(), {}), module.Options(target="y"))
    shown, defined = module.present(result, Translator("en").beside(module.__file__)), {}
    for blocks in shown.values():
        for block in blocks if isinstance(blocks, list) else [blocks]:
            if isinstance(block, Code):
                exec(block.source, defined)
    return defined


def test_the_three_solvers_run_when_copied_and_agree(tmp_path):
    frame = pd.DataFrame({"x": X, "y": 1 + 2 * X + NOISE})
    frame.to_csv(tmp_path / "table.csv", index=False)
    code, expected = copied(sklearn_comparison, frame), pytest.approx(np.polyfit(X, frame.y, 1)[::-1])
    assert code["with_normal_equations"](np.column_stack([np.ones(400), X]), frame.y) == expected
    assert code["with_scikit_learn"](frame[["x"]], frame.y) == expected
    assert code["with_kaiki"](str(tmp_path / "table.csv"), "y") == expected


def test_the_lessons_run_when_copied():
    assert copied(sigmoid)["sigmoid"](np.log(3)) == pytest.approx(0.75)
    assert copied(cross_entropy)["cross_entropy"](np.zeros(2), np.array([0, 1])) == pytest.approx(np.log(2))
    frame = pd.DataFrame({"x": X, "y": (X + NOISE > 0).astype(int)})
    code, problem = copied(gradient_descent, frame), (X[:, None], frame.y.to_numpy(), np.zeros((1, 1)))
    weights = code["gradient_descent"](np.zeros(1), *problem, 2.0, 500)[-1]
    expected = smf.logit("y ~ x - 1", frame).fit(disp=False)
    assert weights == pytest.approx(expected.params.to_numpy())
    assert code["objective"](weights, *problem) == pytest.approx(-expected.llf / 400)
