"""Curves, interactions and the log link: what is found, and that the numbers are those of statsmodels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from fitting import comparison, fit_model, folds_in_table_order, predict
from msgspec import structs
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline
from scipy.special import expit

from kaiki import InputError
from kaiki.analyses.models.search import choice
from kaiki.analyses.models.terms import Spline

ROWS = 400


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.uniform(-3, 3, ROWS), "b": random.normal(size=ROWS)})
    frame["g"] = random.choice(["p", "q", "r"], ROWS, p=[0.5, 0.25, 0.25])
    return frame.assign(y=frame.a + frame.b + (frame.g == "q") + random.normal(size=ROWS))


def delta_method(result, before, after):
    """The mean difference between the predictions for two matrices, and its standard error."""
    family = result.model.family
    slopes = [family.link.inverse_deriv(matrix @ result.params) @ matrix / len(matrix) for matrix in (before, after)]
    gradient = slopes[1] - slopes[0]
    change = family.fitted(after @ result.params) - family.fitted(before @ result.params)
    return change.mean(), np.sqrt(gradient @ result.cov_params() @ gradient)


def assert_same_comparison(model, found, result, matrix_of, frame):
    if found.level:
        ends = found.reference, found.level
    else:
        ends = frame[found.column] - found.step / 2, frame[found.column] + found.step / 2
    estimate, error = delta_method(result, *(matrix_of(frame.assign(**{found.column: end})) for end in ends))
    margin = model.fit.covariance.critical_value * error
    assert_allclose([found.estimate, found.ci_low, found.ci_high], estimate + np.array([0, -margin, margin]), rtol=1e-5)


def main_effects(rows):
    return np.column_stack([np.ones(len(rows)), rows.a, rows.b, rows.g == "q", rows.g == "r"])


def with_product(rows):
    return np.column_stack([main_effects(rows), rows.a * (rows.g == "q"), rows.a * (rows.g == "r")])


@pytest.mark.parametrize("two_classes", [False, True])
def test_a_forced_interaction_and_its_comparisons_agree_with_statsmodels(frame, two_classes):
    frame = frame.assign(y=(frame.y > 0).astype(int)) if two_classes else frame
    model = fit_model(frame, interact=("a:g",), search=False)
    family = sm.families.Binomial() if two_classes else sm.families.Gaussian()
    expected = sm.GLM(frame.y.to_numpy(), with_product(frame), family).fit(tol=1e-12)
    assert (model.interactions, model.curves, len(model.comparisons)) == ([["a", "g"]], [], 4)
    for found in model.comparisons:
        assert_same_comparison(model, found, expected, with_product, frame)


def test_a_forced_curve_and_its_comparisons_agree_with_a_natural_spline_on_the_same_knots(frame):
    frame = frame.assign(y=frame.y + np.sin(frame.a))
    model = fit_model(frame, curve=("a",), search=False)
    (spline,) = (term for term in model.fit.matrix.terms if isinstance(term, Spline))
    knots = np.sort([*spline.boundary, *spline.knots[: spline.width - 1]])
    basis = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")

    def matrix_of(rows):
        a = rows.a.clip(*spline.limits).to_numpy()
        inside = a.clip(knots[0], knots[-1])
        return np.column_stack([basis(inside) + (a - inside)[:, None] * basis(inside, 1), main_effects(rows)[:, 2:]])

    expected = sm.GLM(frame.y.to_numpy(), matrix_of(frame)).fit()
    assert (model.curves, model.covariance) == (["a"], "classical")
    assert_allclose(predict(model, frame, frame).prediction, expected.fittedvalues, atol=1e-8)
    for found in model.comparisons:
        assert_same_comparison(model, found, expected, matrix_of, frame)


def counts(frame):
    random = np.random.default_rng(1)
    return frame.assign(y=random.poisson(np.exp(0.5 + frame.a / 2 + frame.b / 3) * random.gamma(3, 1 / 3, ROWS)))


def test_poisson_has_the_estimates_of_statsmodels_and_hc3_errors(frame):
    frame = counts(frame)
    model, matrix = fit_model(frame, model="poisson", search=False), main_effects(frame)
    expected = sm.GLM(frame.y.to_numpy(), matrix, sm.families.Poisson()).fit(tol=1e-12)
    # For a GLM, statsmodels gives HC0 under the name HC3.
    left_out = expected.resid_response / (1 - expected.get_hat_matrix_diag())
    shifts = matrix * left_out[:, None] @ expected.normalized_cov_params
    expected._results.cov_params_default = shifts.T @ shifts
    assert (model.family, model.covariance) == ("poisson", "hc3")
    assert_allclose([term.estimate for term in model.terms], expected.params, rtol=1e-6)
    for found in model.comparisons:
        assert_same_comparison(model, found, expected, main_effects, frame)
    step = comparison(model, "a")
    assert step.ratio == pytest.approx(np.exp(step.step * expected.params[1]))


def test_counts_get_a_log_link_unless_told_otherwise(frame):
    assert fit_model(counts(frame)).family == "poisson"
    assert fit_model(counts(frame), model="linear").family == "linear"
    with pytest.raises(InputError, match='"y"'):
        fit_model(frame, model="poisson")


def test_a_straight_truth_stays_straight(frame):
    model, expected = fit_model(frame), smf.ols("y ~ a + b + g", frame).fit()
    assert (model.added, model.straight_line, model.family) == ([], None, "linear")
    found = comparison(model, "g", "q")
    assert_allclose([found.ci_low, found.ci_high], expected.conf_int().loc["g[T.q]"])
    assert found.unadjusted == pytest.approx(frame.y[frame.g == "q"].mean() - frame.y[frame.g == "p"].mean())


def test_the_search_finds_a_peak_and_an_interaction_and_can_be_turned_off(frame):
    frame = frame.assign(y=frame.y - frame.a**2 + 2 * frame.b * (frame.g == "q"))
    model = fit_model(frame)
    assert (model.curves, model.interactions) == (["a"], [["b", "g"]])
    peak = next(each for each in model.associations if each.column == "a")
    assert peak.shape == "turns" and peak.legs[0].end == pytest.approx(0.5, abs=0.4)
    assert model.cross_validation.rmse < 1.2 < model.straight_line.rmse
    assert fit_model(frame, search=False).added == []


def test_the_search_finds_a_curve_in_the_log_odds(frame):
    y = np.random.default_rng(1).random(ROWS) < expit(2 - frame.a**2)
    assert fit_model(frame.assign(y=y)).curves == ["a"]


def test_each_fold_is_searched_again_without_its_held_out_rows(frame, monkeypatch):
    searched, search = [], choice.search

    def spy(rows, family, plan):
        searched.append(frozenset(rows.frame.positions.tolist()))
        return search(rows, family, plan)

    monkeypatch.setattr(choice, "search", spy)
    folds = folds_in_table_order(fit_model(frame.assign(y=frame.y - frame.a**2)))
    assert {frozenset(np.flatnonzero(folds != fold).tolist()) for fold in range(5)} <= set(searched)


def test_a_curve_is_flat_far_beyond_the_data(frame):
    frame = frame.assign(y=frame.y - frame.a**2)
    far = predict(fit_model(frame), frame, pd.DataFrame({"a": [10, 1000], "b": 0.0, "g": "p"}))
    assert far.prediction[0] == pytest.approx(far.prediction[1]) and far.prediction[0] > frame.y.min() - 3


def test_a_comparison_that_another_column_reverses_names_that_column(frame):
    shift = 6.0 * (frame.g == "q")
    model = fit_model(frame.assign(b=frame.b + shift, y=frame.y - 2 * shift))
    found, step = model.finding("reversal"), comparison(model, "b")
    assert (found.columns, found.details["explained_by"], found.details["changes_sign"]) == (["b"], "g", True)
    assert step.unadjusted == pytest.approx(step.step * np.polyfit(frame.b + shift, frame.y - 2 * shift, 1)[0])
    assert fit_model(frame).finding("reversal") is None


@pytest.mark.parametrize(
    "options", [{"curve": ("g",)}, {"interact": ("a",)}, {"interact": ("a:a",)}, {"curve": ("a",), "exclude": ("a",)}]
)
def test_a_term_that_cannot_be_forced_is_refused(frame, options):
    with pytest.raises(InputError):
        fit_model(frame, **options)


def test_compare_takes_a_number_as_groups(frame):
    model = fit_model(frame.assign(dose=np.resize([0, 5, 10], ROWS)), compare="dose")
    assert [(each.reference, each.level) for each in model.comparisons if each.column == "dose"] == [
        ("0", "5"),
        ("0", "10"),
    ]


@pytest.mark.parametrize(("wild_rows", "miss", "is_kept"), [(3, 16, True), (3, 30, False), (60, 3.6, False)])
def test_a_few_wild_predictions_do_not_throw_the_whole_search_away(monkeypatch, wild_rows, miss, is_kept):
    validate = choice.cross_validate_afresh

    def with_wild_predictions(*arguments):
        held_out = validate(*arguments)
        if len(held_out) == 2:
            held_out[0].products[0, :wild_rows] += miss
            held_out[0] = structs.replace(held_out[0], family=replace(held_out[0].family, limits=(-np.inf, np.inf)))
        return held_out

    monkeypatch.setattr(choice, "cross_validate_afresh", with_wild_predictions)
    x, noise = np.random.default_rng(0).normal(size=(2, 2000))
    model = fit_model(pd.DataFrame({"x": x, "y": x + 0.4 * x**2 + noise}))
    assert model.search_rejected != is_kept
    assert not is_kept or model.straight_line.loss < model.cross_validation.loss


def test_a_score_that_fills_its_scale_is_not_taken_for_a_count(frame):
    scores = 50 * np.digitize(frame.y, np.quantile(frame.y, [0.36, 0.68]))
    assert fit_model(frame.assign(y=scores)).family == "linear"


def test_a_curve_follows_a_sharp_dip():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.uniform(0, 100, 3000), "b": random.normal(size=3000)})
    model = fit_model(frame.assign(y=frame.b - 8 * np.exp(-(((frame.a - 41) / 2.5) ** 2)) + random.normal(size=3000)))
    assert predict(model, frame, pd.DataFrame({"a": [41.0], "b": [0.0]})).prediction[0] < -6.5


def test_wide_products_of_strong_columns_leave_room_for_a_flag_that_only_reshapes_a_curve():
    random, rows = np.random.default_rng(0), 9000
    frame = pd.DataFrame(random.uniform(-3, 3, (rows, 7)), columns=list("abcdefg"))
    frame["open"] = random.choice(["yes", "no"], rows)
    curves = 3 * np.sin(5 * frame.a) + np.sin(3 * frame[list("bcdefg")]).sum(axis=1)
    model = fit_model(
        frame.assign(y=curves + np.where(frame.open == "yes", 1, -1) * np.cos(frame.a * 2) + random.normal(size=rows))
    )
    assert ["a", "open"] in model.interactions


def test_a_product_with_a_skewed_number_does_not_bend_the_group_that_lacks_it():
    random = np.random.default_rng(1)
    stays = np.round(random.lognormal(0.2, 0.9, 4000)) * (random.random(4000) < 0.1)
    idle = 1 * (random.random(4000) < 0.4)
    y = 10 + stays + 5 * idle * np.arcsinh(stays.clip(0, 2)) + random.normal(0, 5, 4000)
    model = fit_model(pd.DataFrame({"stays": stays, "idle": idle, "y": y}), model="linear")
    assert model.interactions == [["idle", "stays"]] and model.curves == ["stays"]
    assert model.moderations[0].subgroups[0].comparison.estimate == pytest.approx(1, abs=0.5)
