"""Rates, shares, surveys, ordered scales and durations, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fitting import codes, comparison, fit_model, predict, values
from measured import ANSWERS, design, duration_table, rate_table, scale_table, share_table, survey_table
from numpy.testing import assert_allclose
from scipy.special import expit
from statsmodels.duration.survfunc import SurvfuncRight
from statsmodels.miscmodels.ordinal_model import OrderedModel

from kaiki import InputError
from kaiki.analyses.models.families.cumulative import Cumulative

PLAIN = {"search": False, "reference": {"plan": "a"}}


def poisson(frame):
    return sm.GLM(frame.deaths, design(frame), sm.families.Poisson(), exposure=frame.population).fit(tol=1e-12)


def binomial(frame):
    pairs = np.column_stack([frame.hits, frame.trials - frame.hits])
    return sm.GLM(pairs, design(frame), sm.families.Binomial()).fit(tol=1e-12)


def weighted_line(frame):
    return sm.WLS(frame.spend, design(frame), frame.sample_weight).fit()


def ordinal(frame):
    ranks = frame.opinion.map(ANSWERS.index).to_numpy()
    return OrderedModel(ranks, design(frame)[:, 1:], distr="logit").fit(method="bfgs", gtol=1e-8, disp=False)


def cox(frame):
    return sm.PHReg(frame.months, design(frame)[:, 1:], frame.churned).fit()


def slopes(result):
    params = np.asarray(result.params)
    return params[:2] if len(params) != 3 else params[1:]


KINDS = [
    pytest.param(rate_table, "deaths", poisson, 1e-6, id="rate"),
    pytest.param(share_table, "hits", binomial, 1e-6, id="share"),
    pytest.param(survey_table, "spend", weighted_line, 1e-6, id="survey"),
    pytest.param(scale_table, "opinion", ordinal, 1e-4, id="scale"),
    pytest.param(duration_table, "months", cox, 0.01, id="duration"),
]


@pytest.mark.parametrize(("table", "target", "oracle", "tolerance"), KINDS)
def test_slopes_are_those_of_statsmodels(table, target, oracle, tolerance):
    frame = table()
    assert_allclose(values(fit_model(frame, target, **PLAIN), "estimate")[1:], slopes(oracle(frame)), atol=tolerance)


@pytest.mark.parametrize(("table", "target", "oracle", "tolerance"), KINDS)
def test_errors_with_groups_are_those_of_leaving_each_out(table, target, oracle, tolerance):
    frame = table(1, 480).sort_values("x").assign(site=np.arange(480) % 24 * 7 % 24)
    frame["site"] = "s" + frame.site.astype(str)
    fitted = fit_model(frame, target, group="site", **PLAIN)
    whole = slopes(oracle(frame))
    shifts = np.array([slopes(oracle(frame[frame.site != site])) - whole for site in frame.site.unique()])
    assert fitted.covariance == "cluster"
    expected = np.sqrt(np.square(shifts).sum(axis=0) * 23 / 24)
    assert_allclose(values(fitted, "interval_std_error")[1:], expected, rtol=0.04)


@pytest.mark.parametrize(("table", "target", "oracle", "tolerance"), KINDS)
def test_imputed_gaps_give_about_the_slopes_of_the_whole_table(table, target, oracle, tolerance):
    frame = table(2, 3000)
    fitted = fit_model(frame.assign(x=frame.x.mask(np.arange(3000) % 4 == 0)), target, **PLAIN)
    assert fitted.rows_used == 3000
    assert_allclose(values(fitted, "estimate")[1:], slopes(oracle(frame)), atol=0.06)


@pytest.mark.parametrize(("table", "target", "oracle", "tolerance"), KINDS)
def test_counted_rows_are_the_same_as_repeated_ones(table, target, oracle, tolerance):
    frame = table(3, 150).assign(copies=np.arange(150) % 3 + 1)
    counted = fit_model(frame, target, weights="copies", **PLAIN)
    cases = frame.loc[frame.index.repeat(frame.copies)].drop(columns="copies")
    repeated = fit_model(cases, target, **PLAIN | {"group": False})
    for field in ("estimate", "interval_std_error"):
        assert_allclose(values(counted, field)[1:], values(repeated, field)[1:], rtol=0.02)


@pytest.mark.parametrize(
    ("table", "target", "oracle"), [(scale_table, "opinion", ordinal), (duration_table, "months", cox)]
)
def test_errors_allow_for_the_cuts(table, target, oracle):
    frame = table()
    assert_allclose(
        values(fit_model(frame, target, **PLAIN), "std_error")[1:], np.asarray(oracle(frame).bse)[:2], rtol=0.01
    )


def test_survey_errors_are_the_weighted_sandwich():
    frame = survey_table()
    fitted = fit_model(frame, "spend", **PLAIN)
    assert (fitted.sampling_weights, fitted.rows_used) == ("sample_weight", 500)
    assert_allclose(values(fitted, "interval_std_error"), weighted_line(frame).HC3_se, rtol=1e-6)


def test_a_weighted_class_is_averaged_over_the_population():
    frame = survey_table().assign(spend=lambda rows: (rows.spend > 10.5).astype(int))
    result = sm.GLM(frame.spend, design(frame), sm.families.Binomial(), var_weights=frame.sample_weight).fit()
    before, after = (result.predict(design(frame.assign(plan=plan))) for plan in "ab")
    fitted = fit_model(frame, "spend", **PLAIN)
    assert fitted.covariance == "hc3"
    assert comparison(fitted, "plan").estimate == pytest.approx(np.average(after - before, weights=frame.sample_weight))


def test_a_rate_is_compared_for_one_unit_of_all_the_exposure():
    frame = rate_table()
    result, found = poisson(frame), comparison(fit_model(frame, "deaths", **PLAIN), "plan")
    before, after = (np.exp(design(frame.assign(plan=plan)) @ result.params) for plan in "ab")
    totals = frame.groupby("plan")[["deaths", "population"]].sum()
    assert found.estimate == pytest.approx(np.average(after - before, weights=frame.population))
    assert found.ratio == pytest.approx(np.exp(result.params.iloc[2]))
    assert found.unadjusted == pytest.approx((totals.deaths / totals.population).diff().iloc[1])


def test_overdispersion_widens_the_interval_of_a_share():
    frame = share_table()
    assert (values(fit_model(frame, "hits", **PLAIN), "interval_std_error") > 1.5 * binomial(frame).bse).all()


def test_every_form_of_a_share_gives_one_answer():
    frame = share_table()
    forms = {
        "hits": frame,
        "successes": frame.assign(successes=frame.hits, failures=frame.trials - frame.hits)[
            ["x", "plan", "successes", "failures"]
        ],
        "hit rate": frame.assign(**{"hit rate": frame.hits / frame.trials}),
        "score (%)": frame.assign(**{"score (%)": (100 * frame.hits / frame.trials).round(2)}).drop(columns="hits"),
    }
    fits = [fit_model(table, target, **PLAIN) for target, table in forms.items()]
    assert {(each.family, *each.predictors) for each in fits} == {("binomial", "x", "plan")}
    assert_allclose(
        [comparison(each, "plan").estimate for each in fits], comparison(fits[0], "plan").estimate, rtol=1e-3
    )


@pytest.mark.parametrize(
    ("table", "target", "nothing"),
    [
        (rate_table, "deaths", {"population": 20, "deaths": 0}),
        (share_table, "hits", {"trials": 1, "hits": 0}),
        (duration_table, "months", {"months": 4, "churned": 0}),
    ],
)
def test_a_small_group_with_no_events_is_not_clearly_different(table, target, nothing):
    frame = table()
    found = comparison(
        fit_model(pd.concat([frame, frame.head(6).assign(plan="c", **nothing)]), target, **PLAIN), "plan", "c"
    )
    assert found.spans_zero and found.ratio_high > 1


def test_a_scale_is_told_as_the_share_of_upper_answers():
    frame = scale_table()
    result, fitted = ordinal(frame), fit_model(frame, "opinion", **PLAIN)
    before, after = (result.predict(design(frame.assign(plan=plan))[:, 1:])[:, 3:].sum(axis=1) for plan in "ab")
    assert fitted.positive == ["satisfied", "very satisfied"]
    assert comparison(fitted, "plan").estimate == pytest.approx((after - before).mean(), abs=1e-4)
    assert "not_proportional" not in codes(fitted)


def test_a_step_with_one_row_survives_the_folds():
    frame = scale_table(rows=120)
    frame = pd.concat([frame[frame.opinion != "dissatisfied"], frame[frame.opinion == "dissatisfied"].head(1)])
    assert np.abs(fit_model(frame, "opinion").held_out.products).max() < 4


def test_answers_that_spread_to_both_ends_are_fitted_at_the_upper_cut_alone():
    frame = scale_table(rows=1500, spread=3)
    fitted = fit_model(frame, "opinion", **PLAIN)
    logit = sm.Logit(frame.opinion.isin(ANSWERS[3:]), design(frame)).fit(disp=False)
    assert (fitted.family, fitted.finding("not_proportional").columns[-1]) == ("logistic", "plan")
    assert_allclose(values(fitted, "estimate"), logit.params, atol=1e-5)
    assert fit_model(frame, "opinion", model="ordinal", **PLAIN).family == "ordinal"


def test_a_few_large_overdispersed_groups_leave_few_degrees_of_freedom():
    def degrees(largest, overdispersion):
        random, site = np.random.default_rng(0), np.arange(200) % 40
        population = np.where(site < 8, largest, 10_000)
        deaths = random.poisson(0.01 * population * random.lognormal(0, overdispersion, 200))
        frame = pd.DataFrame({"site": site + 101, "x": random.normal(size=200), "n": population, "deaths": deaths})
        return fit_model(frame, "deaths", exposure="n", group="site", search=False).fit.covariance.degrees_of_freedom

    assert degrees(10_000, 0.5) == degrees(40_000, 0) == 39
    assert degrees(40_000, 0.5) < 25


def test_each_step_of_a_scale_gets_its_probability():
    frame = scale_table()
    predicted = predict(fit_model(frame, "opinion", **PLAIN), frame, frame)
    assert_allclose(predicted[[f"probability_{answer}" for answer in ANSWERS]], ordinal(frame).predict(), atol=1e-4)


def test_a_duration_is_told_by_its_horizon_and_its_hazard_ratio():
    frame = duration_table(rows=2000)
    fitted = fit_model(frame, "months", horizon=12, **PLAIN)
    found, curves = (
        comparison(fitted, "plan"),
        [SurvfuncRight(own.months, own.churned) for _, own in frame.groupby("plan")],
    )
    running = [curve.surv_prob[curve.surv_times <= 12][-1] for curve in curves]
    assert found.ratio == pytest.approx(np.exp(cox(frame).params[1]), rel=0.01)
    assert found.before == pytest.approx(np.mean(1 - np.exp(-(0.6**1.25) * np.exp(0.4 * frame.x))), abs=0.05)
    assert found.unadjusted == pytest.approx(running[0] - running[1])
    assert fitted.cross_validation.beats_baseline and "not_proportional" not in codes(fitted)


def test_coarse_times_do_not_shrink_the_hazard_ratio():
    random, plan = np.random.default_rng(0), np.tile(["a", "b"], 3000)
    years = np.ceil(random.exponential(size=6000) / np.where(plan == "b", 1.2, 0.4))
    frame = pd.DataFrame({"plan": plan, "years": np.minimum(years, 4), "event": (years <= 4).astype(int)})
    assert comparison(fit_model(frame, "years", reference={"plan": "a"}), "plan").ratio == pytest.approx(3, rel=0.06)


def test_hazards_that_cross_are_fitted_only_up_to_the_horizon():
    frame = duration_table(rows=2000, shape=0.4).drop(columns="x")
    fitted = fit_model(frame, "months", horizon=3, **PLAIN)
    found = comparison(fitted, "plan")
    assert fitted.finding("not_proportional").columns == ["plan"]
    assert found.estimate == pytest.approx(found.unadjusted, abs=0.01)


@pytest.mark.parametrize("horizon", [1, 500])
def test_a_horizon_outside_the_data_is_refused(horizon):
    frame = duration_table()
    with pytest.raises(InputError, match="horizon"):
        fit_model(frame.assign(months=frame.months + 2), "months", horizon=horizon)


def test_the_search_finds_a_curve_for_each_kind():
    random = np.random.default_rng(0)
    x, size = random.uniform(-2, 2, 800), random.integers(20, 200, 800)
    score, times = 0.5 * x**2 - 1, random.exponential(size=800) / np.exp(0.5 * x**2)
    tables = {
        "deaths": {"population": size, "deaths": random.poisson(size * np.exp(score) / 10)},
        "hits": {"trials": size, "hits": random.binomial(size, expit(score))},
        "opinion": {"opinion": np.array(ANSWERS)[np.searchsorted([-2, -1, 0, 1], score + random.logistic(size=800))]},
        "time": {"time": np.minimum(times, 1), "event": (times < 1).astype(int)},
    }
    for target, columns in tables.items():
        fitted = fit_model(pd.DataFrame({"x": x, **columns}), target)
        assert fitted.measured_as and fitted.curves == ["x"], target


@pytest.mark.parametrize(("table", "target"), [(rate_table, "deaths"), (share_table, "hits")])
def test_new_rows_get_a_count_whose_range_holds(table, target):
    frame, new = table(rows=400), table(1, 2000)
    predicted = predict(fit_model(frame, target), frame, new.drop(columns=target))
    assert_allclose(predicted.prediction, predicted.rate * new.iloc[:, 2])
    assert 0.93 <= new[target].between(predicted.low, predicted.high).mean() <= 0.985


def test_each_of_several_classes_gets_its_probability():
    frame = scale_table()
    predicted = predict(fit_model(frame, "opinion", model="logistic"), frame, frame.head(5))
    chances = predicted[[f"probability_{answer}" for answer in ANSWERS]]
    assert_allclose(chances.sum(axis=1), 1)
    assert list(chances.idxmax(axis=1).str.removeprefix("probability_")) == list(predicted.prediction)


def test_steps_that_the_columns_nearly_decide_take_few_iterations(monkeypatch):
    calls, derivatives = [], Cumulative.derivatives
    monkeypatch.setattr(Cumulative, "derivatives", lambda *given: calls.append(1) or derivatives(*given))
    x, z = np.random.default_rng(0).normal(size=(2, 300))
    frame = pd.DataFrame({"x": x, "z": z, "opinion": np.array(ANSWERS)[np.searchsorted([-1, 0, 1, 2], x + z**2)]})
    assert fit_model(frame, "opinion").cross_validation.accuracy > 0.9
    assert len(calls) < 1500


def test_one_wild_risk_does_not_deny_an_order_that_is_plainly_right():
    random = np.random.default_rng(0)
    x = random.normal(size=600)
    frame = pd.DataFrame({"x": x, "months": random.exponential(np.exp(-x)), "event": 1 * (random.random(600) < 0.8)})
    held_out = fit_model(frame, "months", event="event", search=False).held_out
    means = held_out.means.copy()
    means[0, np.argsort(held_out.data.response.times)[-10:]] = 1e-300
    metrics = held_out.data.response.judge(means, held_out.data.frame, True)
    assert metrics.partial_loss > metrics.baseline_partial_loss and metrics.beats_baseline
