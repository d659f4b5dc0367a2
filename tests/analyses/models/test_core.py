"""The parts of the core that no table reaches alone: convergence, folds and the interface of a fit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fitting import binary_table, fit_logistic, fit_model, fit_ols, folds_in_table_order, linear_table
from numpy.testing import assert_allclose

from kaiki import NotApplicable
from kaiki.analyses.models.solvers import newton


@pytest.mark.parametrize("family", ["poisson", "logistic"])
def test_a_fit_that_did_not_converge_is_not_published(monkeypatch, family):
    monkeypatch.setattr(newton, "MAX_ITERATIONS", 1)
    with pytest.raises(NotApplicable, match="not_converged"):
        fit_model(binary_table(0)[0], model=family, search=False)


@pytest.mark.parametrize("table", [linear_table, binary_table])
def test_folds_do_not_depend_on_the_predictors(table):
    frame, _ = table(0)
    first, second = (folds_in_table_order(fit_model(frame, features=names)) for names in (("x0",), ("x1", "g")))
    assert first.tolist() == second.tolist()


def test_folds_of_groups_do_not_depend_on_the_order_of_the_rows():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"shop": np.arange(300) % 30, "x": random.integers(0, 3, 300), "y": random.integers(0, 4, 300)}
    )
    scores = [
        fit_ols(each, group="shop").cross_validation.rmse for each in (frame, frame.sample(frac=1, random_state=1))
    ]
    assert scores[0] == pytest.approx(scores[1])


def test_the_jacobian_of_a_prediction_is_its_slope_in_the_parameters():
    frame, _ = linear_table(0)
    fit = fit_logistic(frame.assign(y=pd.qcut(frame.y, 3, labels=list("abc")))).fit
    step = 1e-6 * np.random.default_rng(0).normal(size=fit.coefficients.shape)
    before, after = (
        each.predict(fit.frame.cases) for each in (fit, replace(fit, coefficients=fit.coefficients + step))
    )
    assert len(fit.names) == len(fit.parameters)
    assert_allclose(step.ravel() @ before.jacobian(2), after.values[2] - before.values[2], atol=1e-10)


def test_a_maximum_too_far_out_to_reach_is_taken_for_separation(monkeypatch):
    monkeypatch.setattr(newton, "MAX_ITERATIONS", 6)
    x = np.append(np.linspace(-1, 1, 200), [-1e-5, 1e-5])
    fitted = fit_model(pd.DataFrame({"x": x, "y": np.append(x[:200] > 0, [True, False])}), search=False)
    assert fitted.fit.method == "firth" and fitted.finding("separation").columns == ["x"]
