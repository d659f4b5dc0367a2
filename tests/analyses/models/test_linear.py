from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fitting import fit_ols, folds_in_table_order, linear_table, values
from numpy.testing import assert_allclose
from statsmodels.stats.outliers_influence import variance_inflation_factor

from kaiki import InputError
from kaiki.analyses import sklearn_comparison
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table


@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_statsmodels(seed):
    frame, matrix = linear_table(seed)
    model, expected = fit_ols(frame), sm.OLS(frame.y.to_numpy(), matrix).fit()
    assert model.intervals == "classical"
    fields = {
        "estimate": expected.params,
        "std_error": expected.bse,
        "robust_std_error": expected.HC3_se,
        "statistic": expected.tvalues,
        "p_value": expected.pvalues,
        "ci_low": expected.conf_int()[:, 0],
        "ci_high": expected.conf_int()[:, 1],
        "standardized": expected.params * matrix.std(axis=0, ddof=1) / frame.y.std(),
    }
    for name, value in fields.items():
        assert_allclose(values(model, name), value, rtol=1e-7, err_msg=name)
    assert_allclose(
        [model.r_squared, model.adjusted_r_squared, model.f_statistic, model.f_p_value, model.rmse**2],
        [expected.rsquared, expected.rsquared_adj, expected.fvalue, expected.f_pvalue, expected.ssr / len(frame)],
        rtol=1e-7,
    )
    assert model.terms[1].vif == pytest.approx(variance_inflation_factor(matrix, 1))


def test_unequal_variance_switches_the_intervals_to_hc3():
    random = np.random.default_rng(0)
    x = random.uniform(1, 10, 400)
    y = x + x * random.normal(size=400)
    model = fit_ols(pd.DataFrame({"x": x, "y": y}))
    expected = sm.OLS(y, sm.add_constant(x)).fit(cov_type="HC3", use_t=True)
    assert model.intervals == "hc3"
    assert_allclose(values(model, "ci_low"), expected.conf_int()[:, 0])
    assert_allclose(values(model, "p_value"), expected.pvalues)


def test_no_intercept_log_and_reference_agree_with_statsmodels():
    frame, _ = linear_table(0)
    frame = frame.assign(size=np.exp(frame.x0 / frame.x0.std()), y=np.exp(frame.y))
    plain = fit_ols(frame, features=("x0", "x1"), intercept=False)
    expected = sm.OLS(frame.y, frame[["x0", "x1"]]).fit()
    assert_allclose([*values(plain, "estimate"), plain.r_squared], [*expected.params, expected.rsquared])

    logged = fit_ols(frame, features=("size", "g"), log=("y", "size"), reference={"g": "b"})
    matrix = np.column_stack([np.ones(len(frame)), np.log(frame["size"]), frame.g == "a", frame.g == "c"])
    assert [term.term for term in logged.terms] == ["(Intercept)", "size", "g=a", "g=c"]
    assert_allclose(values(logged, "estimate"), sm.OLS(np.log(frame.y), matrix).fit().params)


def test_a_reference_level_is_never_ignored_for_want_of_an_intercept():
    frame, _ = linear_table(0)
    frame = frame.assign(h=np.resize(["p", "q"], len(frame)))
    model = fit_ols(frame, features=("g", "h"), intercept=False, reference={"g": "b"})
    assert [term.term for term in model.terms] == ["g=a", "g=c", "h=p", "h=q"]
    with pytest.raises(InputError, match="without an intercept"):
        fit_ols(frame, features=("g",), intercept=False, reference={"g": "b"})


def solve_exactly(matrix, y):
    rows = np.array([[Fraction(value) for value in row] for row in np.column_stack([matrix, y])])
    system = (rows.T @ rows)[:-1]
    for index in range(len(system)):
        pivot = system[index] / system[index, index]
        system = system - np.outer(system[:, index], pivot)
        system[index] = pivot
    return system[:, -1].astype(float)


def polynomial(x, degree, noise):
    frame = pd.DataFrame({f"x{power}": x**power for power in range(1, degree + 1)})
    return frame.assign(y=1 + frame.sum(axis=1) + np.random.default_rng(0).normal(0, noise, len(x)))


ILL_CONDITIONED = {
    "degree 5 under heavy noise": polynomial(np.arange(21.0) + 0.5, 5, 2e7),
    "degree 10": polynomial(np.linspace(-8.8, -3.1, 82), 10, 0.003),
    "far from zero": polynomial(1e4 + np.linspace(0.1, 1, 30), 2, 0.1),
}


@pytest.mark.parametrize("name", ILL_CONDITIONED)
def test_an_ill_conditioned_fit_matches_exact_arithmetic(name):
    frame = ILL_CONDITIONED[name]
    exact = solve_exactly(sm.add_constant(frame.drop(columns="y")), frame.y)
    assert_allclose(values(fit_ols(frame), "estimate"), exact, rtol=1e-13)


def compare(frame):
    return sklearn_comparison.compute(read_table(frame, ReadOptions(), {}), sklearn_comparison.Options(target="y"))


def test_scikit_learn_keeps_a_dummy_beside_a_huge_column():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"yen": random.normal(5e7, 2e7, 200), "dummy": random.integers(0, 2, 200)})
    dummy = compare(frame.assign(y=frame.yen / 1e7 + 3 * frame.dummy + random.normal(size=200))).terms[2].raw
    assert dummy.scikit_learn == pytest.approx(dummy.kaiki, rel=1e-10) and abs(dummy.kaiki - 3) < 0.5


def test_the_comparison_notices_when_the_normal_equations_lose_digits():
    assert compare(ILL_CONDITIONED["degree 10"]).normal_equations_digits < 4
    assert compare(linear_table(0)[0]).normal_equations_digits > 9


def test_cross_validation_equals_refitting_without_each_fold():
    frame, matrix = linear_table(3)
    y, folds = frame.y.to_numpy(), folds_in_table_order(fit_ols(frame))
    errors, baseline = np.empty((2, len(y)))
    for held in (folds == fold for fold in range(5)):
        errors[held] = y[held] - matrix[held] @ np.linalg.lstsq(matrix[~held], y[~held])[0]
        baseline[held] = y[held] - y[~held].mean()
    validation = fit_ols(frame).cross_validation
    assert_allclose([validation.rmse, validation.baseline_rmse], np.sqrt(np.mean([errors**2, baseline**2], axis=1)))


def test_noise_does_not_beat_the_mean():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 9))).add_prefix("x")
    assert not fit_ols(frame, "x0").cross_validation.beats_baseline
