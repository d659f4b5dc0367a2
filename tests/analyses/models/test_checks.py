"""Each planted fault is found, and columns that cannot be used are left out by name."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fitting import codes, fit_logistic, fit_model, fit_ols, linear_table
from scipy.signal import lfilter

from kaiki.analyses.models.checks.influential import Influential
from kaiki.analyses.models.checks.nonlinearity import Nonlinearity
from kaiki.analyses.models.search import choice

ROWS = 300


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(size=ROWS), "b": random.normal(size=ROWS)})
    return frame.assign(y=frame.a + frame.b + random.normal(size=ROWS))


def noise():
    return np.random.default_rng(1).normal(size=ROWS)


def with_wild_row(frame):
    frame.loc[6] = [7, 0, -12]
    return frame


FAULTS = {
    "heteroscedasticity": lambda f: f.assign(y=f.a + f.b + noise() * np.exp(f.a / 2)),
    "nonlinearity": lambda f: f.assign(y=f.y + f.a**2 / 2),
    "non_normal": lambda f: f.assign(y=f.a + f.b + np.exp(noise())),
    "influential": with_wild_row,
    "collinearity": lambda f: f.assign(c=f.a + noise() / 10),
    "leakage": lambda f: f.assign(c=f.y * 1.1 + noise() / 50),
    "few_rows": lambda f: f.head(12),
    "autocorrelation": lambda f: f.assign(
        day=pd.date_range("2020-01-01", periods=ROWS), y=f.a + f.b + lfilter([1], [1, -0.6], noise())
    ).sample(frac=1, random_state=0),
    "identifier": lambda f: f.assign(no=np.arange(1, ROWS + 1)),
    "constant": lambda f: f.assign(c=3.0),
    "redundant": lambda f: f.assign(c=f.a - 2 * f.b),
    "rows_dropped": lambda f: f.assign(a=f.a.mask(f.index < 7)),
    "mostly_missing": lambda f: f.assign(c=pd.Series(noise()).mask(f.index > 50)),
}


def test_a_correct_model_raises_no_alarm(frame):
    assert codes(fit_ols(frame)) == set()


@pytest.mark.parametrize("code", FAULTS)
def test_a_planted_fault_is_found(frame, code):
    assert code in codes(fit_ols(FAULTS[code](frame)))


def test_findings_name_what_is_to_blame(frame):
    assert fit_ols(FAULTS["redundant"](frame)).finding("redundant").columns == ["c"]
    assert fit_ols(FAULTS["nonlinearity"](frame)).finding("nonlinearity").columns == ["a"]
    dropped = fit_ols(FAULTS["rows_dropped"](frame))
    assert (dropped.rows_used, dropped.finding("rows_dropped").details["missing"]) == (ROWS - 7, {"a": 7})
    assert "c" in fit_ols(FAULTS["leakage"](frame)).predictors


def test_the_suggested_next_step_mends_an_influential_row(frame):
    rows = fit_ols(with_wild_row(frame)).finding("influential").details["rows"]
    assert rows == [7] and "influential" not in codes(fit_ols(frame, skip_rows=tuple(rows)))


def test_naming_a_column_overrides_all_but_constants_and_redundancy(frame):
    frame = frame.assign(no=np.arange(1, ROWS + 1), c=3.0, twice=frame.a * 2)
    assert fit_ols(frame, features=("a", "no", "c", "twice")).predictors == ["a", "no"]


def test_slight_faults_in_many_rows_raise_no_alarm():
    random = np.random.default_rng(0)
    a = random.normal(size=200_000)
    y = a + 0.02 * a**2 + random.standard_t(20, len(a)) * np.exp(a / 50)
    assert codes(fit_ols(pd.DataFrame({"a": a, "y": y}))) == set()


def test_a_rare_class_and_a_giveaway_column_are_found(frame):
    rare = frame.assign(y=frame.y > frame.y.quantile(0.95))
    assert "imbalance" in codes(fit_logistic(rare))
    leaky = frame.assign(y=frame.y > 0, result=np.where(frame.y > 0, "won", "lost"))
    assert fit_logistic(leaky).finding("leakage").columns == ["result"]


def test_a_row_that_sets_a_slope_alone_is_found_although_it_lies_on_the_line(frame):
    frame.loc[6] = [500, 0, 500]
    assert fit_ols(frame).finding("influential").details["rows"] == [7]


def test_a_level_with_one_row_is_not_called_influential(frame):
    assert "influential" not in codes(fit_ols(frame.assign(group=["rare"] + ["p", "q"] * 149 + ["p"])))


def test_consecutive_years_order_the_rows(frame):
    series = frame.head(60).assign(year=range(1960, 2020), y=noise()[:60].cumsum())
    assert fit_ols(series).finding("autocorrelation").columns == ["year"]


def test_a_line_is_doubted_sooner_where_the_search_had_found_a_curve():
    x = np.linspace(-2, 2, 40)
    fit = fit_model(
        pd.DataFrame({"x": x, "y": x + 0.3 * x**2 + np.random.default_rng(1).normal(size=40)}), search=False
    ).fit
    assert not Nonlinearity.run(fit).found
    assert Nonlinearity.run(replace(fit, rejected_curves=("x",))).columns == ["x"]


def test_a_curve_that_the_folds_reject_is_remembered(monkeypatch):
    monkeypatch.setattr(choice, "_loss", lambda each: len(each.added))
    monkeypatch.setattr(choice, "_loses_by_outliers", lambda *_: False)
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    assert fit_model(pd.DataFrame({"x": x, "y": x + x**2 + noise})).fit.rejected_curves == ("x",)


def test_no_share_is_quoted_for_rows_that_rounding_has_swamped():
    frame = linear_table(0)[0]
    frame.loc[3, "y"] = 1e12
    assert Influential.run(fit_ols(frame).fit).r_squared_without is None
