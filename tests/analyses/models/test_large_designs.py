"""The short cuts for large tables give the numbers of the plain way."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fitting import fit_logistic, fit_model, fit_ols, folds_in_table_order, values
from numpy.testing import assert_allclose
from scipy.special import expit

from kaiki.analyses.numerics.arrays import distinct
from kaiki.analyses.numerics.limits import LIMITS

ROWS = 3000


@pytest.fixture
def large(monkeypatch):
    """A small table counts as large."""
    for name in ("compact", "cross_product", "centred_in_sums", "whitened_in_sums", "cached"):
        monkeypatch.setattr(LIMITS, f"{name}_cells", 0)
    for name, rows in {"strip": 3, "compact_block": 500, "min_block": 100, "max_block": 400}.items():
        monkeypatch.setattr(LIMITS, f"{name}_rows", rows)


def count_as_long(monkeypatch):
    for name, rows in {"starting": 500, "reordered": 0, "factored": 600}.items():
        monkeypatch.setattr(LIMITS, f"{name}_rows", rows)


def dummies(frame, model):
    matrix = sm.add_constant(pd.get_dummies(frame.drop(columns="y"), prefix_sep="=", dtype=float))
    return matrix.rename(columns={"const": "(Intercept)"})[[term.term for term in model.terms]].to_numpy()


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
    assert (model.fit.matrix.is_compact) == is_compact
    matrix = dummies(frame, model)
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
    assert model.fit.matrix.is_compact and model.fit.matrix.dropped
    expected = sm.OLS(frame.y, pd.get_dummies(frame.drop(columns="y"), dtype=float)).fit()
    assert model.r_squared == pytest.approx(expected.rsquared)


def with_rare_level(frame):
    """Six rows with far larger counts than the rest, which a sample is apt to miss."""
    is_rare = np.arange(ROWS) % 500 == 7
    means = np.exp(1 + np.sin(2 * frame.z) / 2 + 2 * is_rare)
    return frame.assign(kind=frame.kind.mask(is_rare, "kind rare"), y=np.random.default_rng(1).poisson(means))


@pytest.mark.parametrize("levels", [20, 3])
def test_a_long_logistic_fit_agrees_with_statsmodels(large, monkeypatch, levels):
    count_as_long(monkeypatch)
    frame = table(levels)
    frame["y"] = (np.random.default_rng(1).random(ROWS) < expit(frame.z + (frame.x - 50) / 5)).astype(int)
    model = fit_logistic(frame)
    expected = sm.Logit(frame.y.to_numpy(), dummies(frame, model)).fit(disp=False)
    assert_allclose(values(model, "estimate"), expected.params, atol=1e-7)
    assert_allclose(values(model, "std_error"), expected.bse, rtol=1e-4)
    assert model.log_likelihood == pytest.approx(expected.llf, abs=1e-7)


def test_three_classes_with_many_levels_agree_with_statsmodels(large):
    frame = table(20)
    frame["y"] = np.array(["a", "b", "c"])[np.digitize(frame.z + np.random.default_rng(1).logistic(size=ROWS), [-1, 1])]
    model = fit_logistic(frame)
    matrix = sm.add_constant(pd.get_dummies(frame.drop(columns="y"), drop_first=True, dtype=float))
    assert model.fit.matrix.is_compact
    assert model.log_likelihood == pytest.approx(sm.MNLogit(frame.y, matrix).fit(disp=False).llf)


@pytest.mark.parametrize("levels", [20, 3])
def test_a_long_poisson_fit_reaches_a_rare_levels_estimate(large, monkeypatch, levels):
    count_as_long(monkeypatch)
    frame = with_rare_level(table(levels))
    model = fit_model(frame, model="poisson", search=False, pool_levels=False)
    expected = sm.GLM(frame.y.to_numpy(), dummies(frame, model), sm.families.Poisson()).fit()
    assert_allclose(values(model, "estimate"), expected.params, atol=3e-4)


@pytest.mark.parametrize("rare", [False, True])
def test_a_long_curved_fit_gives_the_comparisons_of_the_plain_way(request, monkeypatch, rare):
    frame = with_rare_level(table(3))
    frame = frame if rare else frame.drop(columns="kind")
    options = {"model": "poisson", "search": False, "curve": ("z",), "interact": ("x:z",), "pool_levels": False}
    plain = fit_model(frame, **options)
    request.getfixturevalue("large")
    count_as_long(monkeypatch)
    quick = fit_model(frame, **options)
    assert quick.fit.matrix.size == plain.fit.matrix.size
    assert rare or quick.fit.matrix.is_factor_sampled
    for one, other in zip(plain.comparisons, quick.comparisons, strict=True):
        width = one.ci_high - one.ci_low
        assert other.estimate == pytest.approx(one.estimate, abs=width / 1000)
        assert other.ci_high - other.ci_low == pytest.approx(width, rel=0.02)


@pytest.mark.parametrize("numbers", [[], [3], [5, 1, 5, 2, 1]])
def test_distinct_values_come_in_order(numbers):
    assert distinct(np.array(numbers, dtype=int)).tolist() == sorted(set(numbers))
