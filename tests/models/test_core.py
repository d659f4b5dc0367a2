"""The parts of the core that no table reaches alone: offsets, convergence, folds and the interface of a fit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fitting import binary_table, fit_logistic, fit_model, fit_ols, folds_in_table_order, linear_table
from numpy.testing import assert_allclose

from kaiki import NotApplicable
from kaiki.analyses.models.families import family_for
from kaiki.analyses.models.fits import Fit
from kaiki.analyses.models.solvers import newton


@pytest.mark.parametrize(("name", "oracle"), [("poisson", sm.families.Poisson), ("logistic", sm.families.Binomial)])
def test_an_offset_agrees_with_statsmodels(name, oracle):
    frame, matrix = binary_table(0)
    plain = (fit_ols if name == "poisson" else fit_logistic)(frame).fit
    offset = np.random.default_rng(0).normal(size=len(frame)) / 2
    data = plain.data.with_frame(offset=offset[plain.frame.positions])
    fit = Fit.of(family_for(name, data.response), data, data.matrix(plain.matrix.terms))
    assert_allclose(fit.estimates[0], sm.GLM(frame.y, matrix, oracle(), offset=offset).fit().params, rtol=1e-5)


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
