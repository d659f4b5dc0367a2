import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fitting import binary_table, codes, fit_logistic, folds_in_table_order, random_design, values
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_expit
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from kaiki.analyses.models.responses.class_metrics import class_metrics
from kaiki.analyses.numerics.limits import LIMITS


@pytest.mark.parametrize("seed", range(8))
def test_two_classes_agree_with_statsmodels(seed):
    frame, matrix = binary_table(seed)
    model, expected = fit_logistic(frame), sm.Logit(frame.y.to_numpy(), matrix).fit(disp=False)
    assert (model.method, model.positive) == ("maximum_likelihood", ["1"])
    fields = {"estimate": expected.params, "std_error": expected.bse, "p_value": expected.pvalues}
    for name, value in (fields | {"odds_ratio_low": np.exp(expected.conf_int()[:, 0])}).items():
        assert_allclose(values(model, name), value, rtol=1e-5, err_msg=name)
    assert_allclose([model.log_likelihood, model.pseudo_r_squared], [expected.llf, expected.prsquared])


@pytest.mark.parametrize("seed", range(4))
def test_three_classes_agree_with_statsmodels(seed):
    frame, matrix, logit = random_design(seed)
    y = (np.outer(logit, [0, 1, -1]) + np.random.default_rng(seed).gumbel(size=(len(logit), 3))).argmax(axis=1)
    model = fit_logistic(frame.assign(y=np.array(["p", "q", "r"])[y]))
    expected = sm.MNLogit(y, matrix).fit(disp=False)
    assert_allclose(values(model, "estimate"), expected.params.T.ravel(), rtol=1e-5)
    assert_allclose(values(model, "std_error"), expected.bse.T.ravel(), rtol=1e-5)


def test_the_ridge_option_is_scikit_learns_default():
    frame = binary_table(1)[0].drop(columns="g")
    model = fit_logistic(frame, penalty="ridge", standardize=False)
    expected = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(frame.drop(columns="y"), frame.y)
    assert_allclose(values(model, "estimate"), [*expected.intercept_, *expected.coef_[0]], rtol=1e-5)


def test_the_change_in_probability_is_the_mean_over_rows():
    frame, matrix = binary_table(2)
    model = fit_logistic(frame)
    effect = next(effect for effect in model.effects if effect.kind == "step")
    logits = matrix @ values(model, "estimate")
    assert effect.probability_change == pytest.approx((expit(logits + effect.estimate) - expit(logits)).mean())


def test_scores_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    chances = random.uniform(0.05, 0.95, 300).round(1).clip(0.1, 0.9)
    y = (random.random(300) < chances).astype(int)
    scores = class_metrics(y, np.array([1 - chances, chances]), np.bincount(y))
    assert_allclose([scores.auc, scores.log_loss], [roc_auc_score(y, chances), log_loss(y, chances)])
    assert scores.confusion == pd.crosstab(y, chances >= 0.5).to_numpy().tolist()


@pytest.mark.parametrize(
    ("common", "rare", "event"),
    [("yes", "no", "yes"), ("はい", "いいえ", "はい"), ("あり", "なし", "あり"), (1, 0, "1"), ("cat", "dog", "dog")],
)
def test_the_default_event(common, rare, event):
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=40), "y": [common] * 30 + [rare] * 10})
    assert fit_logistic(frame).positive == [event]


def separation(frame):
    model = fit_logistic(frame)
    found = model.finding("separation")
    return model.method, found and found.details["kind"], found and sorted(found.columns)


def test_each_kind_of_separation_is_told_apart_and_names_its_columns():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(size=80), "b": random.normal(size=80), "g": list("pqrs") * 20})
    coin = random.random(80) < 0.5
    assert separation(frame.assign(y=coin)) == ("maximum_likelihood", None, None)
    assert separation(frame.assign(y=frame.a > 0)) == ("firth", "complete", ["a"])
    assert separation(frame.assign(y=coin & (frame.g != "s"))) == ("firth", "quasi", ["g"])
    assert separation(frame[["a", "b"]].assign(y=frame.a > frame.b)) == ("firth", "complete", ["a", "b"])
    # One class never has g = s, but that alone does not split the classes.
    method, kind, columns = separation(frame.assign(y=(frame.a > 0) & (frame.g != "s")))
    assert (method, kind) == ("firth", "complete") and {"a", "g"} <= set(columns)


def test_one_overlapping_row_is_not_separation():
    x = np.linspace(0.1, 9.9, 200)
    y = x > 5
    y[98] = True
    assert "separation" not in codes(fit_logistic(pd.DataFrame({"x": x, "y": y})))


def test_separation_among_three_classes_gives_a_ridge_fit_without_p_values():
    x = np.random.default_rng(0).normal(size=90)
    model = fit_logistic(pd.DataFrame({"x": x, "y": pd.cut(x, [-9, -0.5, 0.5, 9], labels=list("pqr"))}))
    assert model.method == "ridge" and all(term.p_value is None and term.ci_low is None for term in model.terms)


def test_firth_and_its_profile_agree_with_a_direct_optimization():
    x = np.array([-2.1, -1.4, -1.1, -0.6, -0.2, 0.3, 0.5, 1.2, 1.3, 1.9, 2.4, 0.8])
    matrix, y = sm.add_constant(x), x > 0

    def penalized(*weights):
        logits = matrix @ weights
        information = matrix.T * (expit(logits) * expit(-logits)) @ matrix
        return log_expit(np.where(y, logits, -logits)).sum() + np.linalg.slogdet(information)[1] / 2

    model = fit_logistic(pd.DataFrame({"x": x, "y": y}))
    best = minimize(lambda weights: -penalized(*weights), [0, 1], method="Nelder-Mead", options={"xatol": 1e-9})
    assert_allclose(values(model, "estimate"), best.x, rtol=1e-5)
    for bound in (model.terms[1].ci_low, model.terms[1].ci_high):
        profile = minimize_scalar(lambda bias, slope=bound: -penalized(bias, slope), bounds=(-5, 5))
        assert 2 * (profile.fun - best.fun) == pytest.approx(3.8415, abs=0.01)


def test_a_separated_table_too_large_for_firth_gets_ridge_and_says_why(monkeypatch):
    x = np.random.default_rng(0).normal(size=60)
    monkeypatch.setattr(LIMITS, "profile_work", 100)
    model = fit_logistic(pd.DataFrame({"x": x, "y": x > 0}))
    assert model.method == "ridge" and model.finding("separation").details["too_large_for_firth"]
    assert model.terms[1].estimate > 0 and model.terms[1].ci_low is None


def test_cross_validation_equals_refitting_without_each_fold():
    frame, matrix = binary_table(3)
    model, y, chances = fit_logistic(frame), frame.y.to_numpy(), np.empty(len(frame))
    for held in (folds_in_table_order(model) == fold for fold in range(5)):
        chances[held] = sm.Logit(y[~held], matrix[~held]).fit(disp=False).predict(matrix[held])
        assert abs(y[held].sum() - y.sum() / 5) < 1
    scores = model.cross_validation
    assert_allclose([scores.log_loss, scores.auc], [log_loss(y, chances), roc_auc_score(y, chances)], rtol=1e-4)


def test_calibration_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    chances = random.random(500)
    y = (random.random(500) < chances**2).astype(int)
    groups = class_metrics(y, np.array([1 - chances, chances]), np.bincount(y)).calibration
    expected = calibration_curve(y, chances, n_bins=10, strategy="quantile")
    assert_allclose([[each.observed for each in groups], [each.predicted for each in groups]], expected)


def test_for_people_no_step_of_a_curve_is_one_person():
    random = np.random.default_rng(0)
    chances = random.random(90)
    y = (random.random(90) < chances).astype(int)
    scores = class_metrics(y, np.array([1 - chances, chances]), np.bincount(y), people=True)
    curves = scores.curves
    on_roc = np.array([curves.false_positive_rate, curves.true_positive_rate]).T @ np.bincount(y)
    for called in (np.add(curves.true_positives, curves.false_positives), on_roc.round()):
        steps = np.diff(np.unique([0, *called, 90]))
        assert len(steps) > 10 and steps.min() >= 5
    assert curves.true_positives[50] == scores.confusion[1][1]


def test_the_check_for_a_curve_is_the_score_test_of_the_square():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 1000))
    y = (random.random(1000) < expit(b + 0.4 * a**2)).astype(int)
    straight = sm.GLM(y, sm.add_constant(np.column_stack([a, b])), sm.families.Binomial()).fit(tol=1e-12)
    statistic = np.ravel(straight.score_test(exog_extra=a[:, None] ** 2)[0])[0]
    found = fit_logistic(pd.DataFrame({"a": a, "b": b, "y": y})).finding("nonlinearity")
    assert (found.columns, found.details["upwards"]) == (["a"], {"a": True})
    assert found.details["share"] == pytest.approx(statistic / straight.deviance, rel=1e-5)
    assert found.details["p_value"] == pytest.approx(4 * stats.chi2.sf(statistic, 1), rel=1e-3, abs=0)


def test_a_wild_row_is_named_with_the_cooks_distance_of_statsmodels():
    random = np.random.default_rng(0)
    x = random.normal(size=300)
    y = (random.random(300) < expit(2 * x)).astype(int)
    x[6], y[6] = 15, 0
    influence = sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit(tol=1e-12).get_influence()
    details = fit_logistic(pd.DataFrame({"x": x, "y": y})).finding("influential").details
    assert details["rows"] == [7]
    assert details["shift"] == pytest.approx(np.sqrt(2 * influence.cooks_distance[0][6]), rel=1e-4)
