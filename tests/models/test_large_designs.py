"""The short cuts for large tables give the numbers of the plain way."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fitting import fit_ols, folds_in_table_order, values
from numpy.testing import assert_allclose

from kaiki.analyses.models import design
from kaiki.analyses.models.solvers import compact

ROWS = 3000


@pytest.fixture
def large(monkeypatch):
    """A small table counts as large."""
    monkeypatch.setattr(compact, "MIN_CELLS", 0)
    monkeypatch.setattr(compact, "BLOCK_ROWS", 500)
    monkeypatch.setattr(design, "CROSS_PRODUCT_CELLS", 0)
    monkeypatch.setattr(design, "MIN_BLOCK_ROWS", 100)


def table(levels):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(50, 5, ROWS)})
    for name in ("kind", "type"):
        frame[name] = random.choice([f"{name} {chr(97 + number)}" for number in range(levels)], ROWS)
    frame["z"] = random.normal(size=ROWS)
    return frame.assign(y=frame.x + frame.kind.str[-1].map(ord) + random.normal(size=ROWS) * np.exp(frame.z / 2))


@pytest.mark.parametrize(("levels", "is_compact"), [(20, True), (3, False)])
def test_cross_products_agree_with_statsmodels(large, levels, is_compact):
    frame = table(levels)
    model = fit_ols(frame)
    assert (model.fitted.design.compact is not None) == is_compact
    matrix = sm.add_constant(pd.get_dummies(frame.drop(columns="y"), prefix_sep="=", drop_first=True, dtype=float))
    matrix = matrix.rename(columns={"const": "(Intercept)"})[[term.term for term in model.terms]].to_numpy()
    expected = sm.OLS(frame.y.to_numpy(), matrix).fit()
    assert_allclose(values(model, "estimate"), expected.params, rtol=1e-7)
    assert_allclose(values(model, "robust_std_error"), expected.HC3_se, rtol=1e-7)
    folds, errors = folds_in_table_order(model), np.empty(ROWS)
    for held in (folds == fold for fold in range(5)):
        errors[held] = frame.y[held] - matrix[held] @ np.linalg.lstsq(matrix[~held], frame.y[~held])[0]
    assert model.cross_validation.rmse == pytest.approx(np.sqrt(np.mean(errors**2)))


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
def test_categories_alone_and_a_redundant_level(large):
    frame = table(20).drop(columns=["x", "z"])
    frame["twin"] = np.where(frame.kind == "kind b", "same", np.resize(["p", "q"], ROWS))
    model = fit_ols(frame)
    assert model.fitted.design.compact and model.fitted.design.dropped
    expected = sm.OLS(frame.y, pd.get_dummies(frame.drop(columns="y"), dtype=float)).fit()
    assert model.r_squared == pytest.approx(expected.rsquared)
