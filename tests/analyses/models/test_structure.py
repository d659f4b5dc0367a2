"""Groups, time and tables of counts: when they are assumed, and the intervals and folds that follow."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fitting import codes, comparison, fit_logistic, fit_model, fit_ols, folds_in_table_order, values
from numpy.testing import assert_allclose
from scipy import stats
from scipy.signal import lfilter

import kaiki
from kaiki import InputError
from kaiki.posts.results import export


def grouped(groups=20, heading="Subject"):
    random = np.random.default_rng(0)
    unit = np.repeat(np.arange(groups), random.integers(4, 12, groups))
    x = random.normal(size=len(unit)) + random.normal(size=groups)[unit]
    y = x + random.normal(size=len(unit)) + random.normal(size=groups)[unit]
    return pd.DataFrame({heading: 300 + 3 * unit, "x": x, "y": y})


def series(rows=240):
    random = np.random.default_rng(0)
    x, errors = lfilter([1], [1, -0.6], random.normal(size=(2, rows)))
    dates = pd.date_range("2001-01-01", periods=rows, freq="MS")
    return pd.DataFrame({"date": dates, "x": x, "y": x + errors + np.arange(rows) / 24})


def count_table():
    index = pd.MultiIndex.from_product([["A", "B", "C"], ["men", "women"], ["no", "yes"]], names=["dept", "sex", "y"])
    return index.to_frame(index=False).assign(Freq=[31, 51, 2, 9, 20, 35, 8, 17, 21, 12, 39, 0])


def jackknife_errors(y, matrix, clusters):
    whole, labels = sm.OLS(y, matrix).fit().params, np.unique(clusters)
    shifts = np.array([sm.OLS(y[clusters != k], matrix[clusters != k]).fit().params - whole for k in labels])
    return np.sqrt((shifts**2).sum(axis=0) * (len(labels) - 1) / len(labels))


def clusters_in_table_order(model):
    return model.fit.covariance.clusters[np.argsort(model.fit.frame.positions)]


def test_cluster_errors_are_the_jackknife_over_groups():
    frame = grouped()
    model, y, matrix = fit_ols(frame), frame.y.to_numpy(), sm.add_constant(frame.x.to_numpy())
    errors, plain = jackknife_errors(y, matrix, frame.Subject.to_numpy()), sm.OLS(y, matrix).fit()
    assert (model.group, model.predictors, model.covariance) == ("Subject", ["x"], "cluster")
    assert_allclose(values(model, "ci_high"), plain.params + stats.t.ppf(0.975, 19) * errors, rtol=1e-6)
    assert_allclose(values(model, "std_error"), plain.bse)


def test_logistic_cluster_errors_are_near_the_jackknife_of_full_refits():
    frame = grouped(40)
    y, matrix, units = (frame.y > 0).to_numpy(), sm.add_constant(frame.x.to_numpy()), frame.Subject.to_numpy()
    whole = sm.Logit(y, matrix).fit(disp=False).params
    shifts = [sm.Logit(y[units != k], matrix[units != k]).fit(disp=False).params - whole for k in np.unique(units)]
    expected = np.sqrt(np.square(shifts).sum(axis=0) * 39 / 40)
    assert_allclose(values(fit_logistic(frame.assign(y=y)), "interval_std_error"), expected, rtol=0.03)


def test_very_many_groups_get_the_sandwich_of_statsmodels():
    frame = grouped(1100)
    expected = sm.OLS(frame.y, sm.add_constant(frame.x)).fit(cov_type="cluster", cov_kwds={"groups": frame.Subject})
    assert_allclose(values(fit_ols(frame), "interval_std_error"), expected.bse)


def test_folds_hold_out_whole_groups():
    frame = grouped()
    model = fit_model(frame)
    assert model.cross_validation.split == "group"
    assert frame.assign(fold=folds_in_table_order(model)).groupby("Subject").fold.nunique().max() == 1


def test_naming_the_group_as_a_feature_compares_within_groups():
    frame = grouped()
    within = frame - frame.groupby("Subject").transform("mean")
    model = fit_model(frame, features=("x", "Subject"), group="Subject")
    found = comparison(model, "x")
    assert found.estimate / found.step == pytest.approx(np.polyfit(within.x, within.y, 1)[0])
    assert [each.column for each in model.comparisons] == ["x"]


def test_units_that_the_author_compares_are_no_group():
    model = fit_model(grouped(heading="store"), compare="store")
    assert model.group is None and any(each.column == "store" for each in model.comparisons)


def test_a_few_numbered_groups_are_a_category_and_no_slope():
    model = fit_ols(grouped(6, heading="Mouse"))
    assert (model.group, model.covariance) == ("Mouse", "classical")
    assert sum(term.column == "Mouse" for term in model.terms) == 5


def test_a_few_people_get_no_term_each():
    model = fit_ols(grouped(6))
    assert (model.group, model.covariance) == ("Subject", "cluster")
    assert not any(term.column == "Subject" for term in model.terms)


def test_a_group_can_be_named_or_turned_off():
    frame = grouped(heading="k")
    assert (fit_model(frame).group, fit_model(frame, group="k").group) == (None, "k")
    assert fit_model(grouped(), group=False).group is None
    with pytest.raises(InputError, match="cannot be the group"):
        fit_model(frame, group="y")


@pytest.mark.parametrize(
    "heading", ["PatientID", "store code", "primary school", "hhid", "被験者番号", "学籍番号", "店舗"]
)
def test_units_are_recognized_under_many_headings(heading):
    assert fit_ols(grouped(heading=heading)).group == heading


@pytest.mark.parametrize(
    "heading", ["YearsAtCompany", "sales per customer", "age of patient", "lot", "従業員（人）", "会員", "cylinders"]
)
def test_an_amount_is_no_group_even_if_its_heading_ends_like_one(heading):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({heading: random.gamma(4, 3, 300).round(), "x": random.normal(size=300)})
    model = fit_ols(frame.assign(y=frame.x + random.normal(size=300)))
    assert model.group is None and heading in model.predictors


def test_subjects_numbered_arm_by_arm_are_still_a_group():
    subject = np.repeat(np.arange(40), 5)
    frame = pd.DataFrame({"subject": subject, "treated": subject // 20})
    model = fit_ols(frame.assign(y=2 * frame.treated + np.random.default_rng(0).normal(size=200)))
    assert (model.group, model.predictors) == ("subject", ["treated"])


def test_a_short_scale_is_no_group():
    scale = np.resize(np.arange(7), 700)
    model = fit_ols(pd.DataFrame({"PID": scale, "y": scale + np.random.default_rng(0).normal(size=700)}))
    assert model.group is None and len(model.terms) == 2


def test_errors_in_time_are_the_jackknife_over_unbroken_stretches_and_near_newey_west():
    frame = series().assign(y=lambda f: f.y - np.arange(len(f)) / 24)
    model, y, matrix = fit_ols(frame), frame.y.to_numpy(), sm.add_constant(frame.x.to_numpy())
    blocks, errors = clusters_in_table_order(model), values(model, "interval_std_error")
    assert (model.time, model.covariance) == (["date"], "hac") and (np.diff(blocks) >= 0).all()
    assert_allclose(errors, jackknife_errors(y, matrix, blocks), rtol=1e-6)
    assert_allclose(errors, sm.OLS(y, matrix).fit(cov_type="HAC", cov_kwds={"maxlags": 15}).bse, rtol=0.3)


def test_folds_run_forward_and_each_is_predicted_from_the_past_alone():
    frame = series()
    model, y, matrix = fit_ols(frame), frame.y.to_numpy(), sm.add_constant(frame.x.to_numpy())
    folds, errors = folds_in_table_order(model), []
    for fold in range(1, 6):
        weights = sm.OLS(y[folds < fold], matrix[folds < fold]).fit().params
        errors.extend(y[folds == fold] - matrix[folds == fold] @ weights)
    assert (np.diff(folds) >= 0).all() and (model.cross_validation.split, len(errors)) == ("forward", 120)
    assert model.cross_validation.rmse == pytest.approx(np.sqrt(np.mean(np.square(errors))))


def test_the_trend_is_told_per_year_and_a_season_is_added():
    frame = series()
    model = fit_model(frame.assign(y=frame.y + 4 * (frame.date.dt.month == 12)))
    trend = comparison(model, "date")
    assert trend.step == 365.25 and trend.ci_low < 0.5 < trend.ci_high
    assert [(term.kind, term.variables) for term in model.added] == [("season", ["date (month)"])]


def test_the_calendar_orders_the_rows_and_a_withheld_description_is_no_group():
    frame, random = series(), np.random.default_rng(1)
    peak = frame.date + pd.to_timedelta(random.integers(0, 27, 240), "D")
    skies = (frame.y.rank() // 3).map("晴時々曇{:.0f}".format)
    model = fit_ols(frame.assign(at_peak=peak, 天気=skies))
    assert (model.time, model.group, model.finding("identifier").columns) == (["date"], None, ["天気"])


def test_a_fiscal_year_runs_from_april():
    frame = series()
    dates = frame.pop("date").dt
    model = fit_ols(frame.assign(年度=dates.year - (dates.month < 4), 月=dates.month))
    ticks = model.fit.frame.timeline.ticks[np.argsort(model.fit.frame.positions)]
    assert model.time == ["年度", "月"] and ticks.tolist() == list(range(240))


def test_dates_that_stamp_independent_rows_change_nothing():
    x, errors = np.random.default_rng(1).normal(size=(2, 240))
    frame = series().assign(x=x, y=x + errors)
    stamped, plain = fit_model(frame), fit_model(frame.drop(columns="date"))
    assert stamped.time == [] and export(stamped.comparisons) == export(plain.comparisons)


def test_time_can_be_named_or_turned_off():
    frame = series().assign(date=np.arange(240) ** 1.01).rename(columns={"date": "k"})
    assert (fit_model(frame).time, fit_model(frame, time=("k",)).covariance) == ([], "hac")
    off = fit_model(series(), time=False)
    assert (off.time, off.predictors) == ([], ["x"]) and "autocorrelation" in codes(off)
    with pytest.raises(InputError, match="time order"):
        fit_model(frame, time=("y",))


def test_two_series_that_only_share_a_trend_are_told_from_related_ones():
    frame, drift = series(), np.arange(240) / 10
    assert "shared_trend" not in codes(fit_model(frame.assign(x=frame.x + drift, y=frame.y + drift)))
    assert "shared_trend" in codes(fit_model(frame.assign(x=frame.x + drift, y=frame.y - frame.x + drift)))


@pytest.mark.parametrize("fit", [fit_logistic, fit_model])
def test_a_table_of_counts_gives_every_result_of_its_expanded_table(fit):
    table = count_table()
    cases = table.loc[table.index.repeat(table.Freq)].drop(columns="Freq").sample(frac=1, random_state=0)
    counted, expanded = (export(fit(each)) for each in (table, cases))
    assert (counted["weights"], counted["rows_used"]) == ("Freq", 245)
    for field in ("terms", "comparisons"):
        assert counted[field] == [pytest.approx(each) for each in expanded[field]]
    assert [each["code"] for each in counted["findings"]] == [each["code"] for each in expanded["findings"]]
    assert counted["cross_validation"]["log_loss"] == pytest.approx(expanded["cross_validation"]["log_loss"], rel=0.05)


@pytest.mark.parametrize("options", [{}, {"model": "poisson"}, {"group": "dept"}, {"log": ("y",)}])
def test_counts_of_a_number_give_the_fit_of_the_cases(options):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"dept": np.repeat(list("abcdefghijkl"), 5), "x": random.normal(size=60)})
    table = table.assign(y=np.exp(table.x / 2 + random.normal(size=60) / 2), n=random.integers(0, 9, 60))
    cases = table.loc[table.index.repeat(table.n)].drop(columns="n")
    given = {"search": False, "pool_levels": False} | options
    counted, expanded = fit_model(table, weights="n", **given), fit_model(cases, **{"group": False} | given)
    assert counted.covariance == expanded.covariance
    for field in ("estimate", "standardized", "interval_std_error"):
        assert_allclose(values(counted, field), values(expanded, field), rtol=1e-3, atol=1e-9)
    assert counted.r_squared == pytest.approx(expanded.r_squared)


def test_a_census_is_fitted_from_its_counts():
    table = count_table()
    few, many = fit_model(table, search=False), fit_model(table.assign(Freq=table.Freq * 1_000_000), search=False)
    assert many.rows_used == 245_000_000
    assert_allclose(values(many, "estimate"), values(few, "estimate"), atol=1e-6)
    for one, other in zip(few.comparisons, many.comparisons, strict=True):
        assert other.estimate == pytest.approx(one.estimate, abs=1e-4)
        assert other.ci_high - other.ci_low == pytest.approx((one.ci_high - one.ci_low) / 1000, rel=0.1)


def test_counts_agree_with_frequency_weights_in_statsmodels():
    table = count_table()
    matrix = sm.add_constant(pd.get_dummies(table[["dept", "sex"]], drop_first=True).astype(float))
    expected = sm.GLM(table.y == "yes", matrix, sm.families.Binomial(), freq_weights=table.Freq).fit(tol=1e-12)
    assert_allclose(values(fit_logistic(table), "std_error"), expected.bse, rtol=1e-5)


def test_weights_can_be_named_or_turned_off():
    table = count_table()
    assert fit_model(table.rename(columns={"Freq": "k"}), weights="k").rows_used == 245
    assert "Freq" in fit_model(table, weights=False).predictors
    with pytest.raises(InputError, match="cannot be the weights"):
        fit_model(table.assign(Freq=table.Freq / 2), weights="Freq")


def test_a_few_cases_that_happen_to_differ_are_no_table_of_counts():
    frame = pd.DataFrame({"曜日": list("月火水木金") * 4, "人数": np.resize([2, 4, 3], 20), "y": np.arange(20) % 9})
    assert fit_ols(frame).weights is None


@pytest.mark.parametrize("table", [grouped, series])
def test_with_every_structure_turned_off_the_fit_is_the_textbook_one(table):
    frame = table()
    model = fit_ols(frame, features=("x",), group=False, time=False, weights=False)
    expected = sm.OLS(frame.y, sm.add_constant(frame.x)).fit()
    assert model.cross_validation.split == "random"
    assert_allclose([*values(model, "ci_low"), model.f_statistic], [*expected.conf_int()[0], expected.fvalue])


@pytest.mark.parametrize("table", [grouped, series, count_table])
def test_no_result_depends_on_the_order_of_the_rows(table):
    frame = table()
    if "x" in frame:
        frame = frame.assign(z=frame.x.shift(3).mask(frame.index % 9 == 0), y=frame.y + frame.x**2)
    before, after = fit_model(frame), fit_model(frame.sample(frac=1, random_state=0))
    assert export([after.comparisons, after.added]) == export([before.comparisons, before.added])
    assert after.cross_validation == before.cross_validation


def test_small_stores_that_open_late_do_not_turn_the_trend_of_all():
    random, store, year = np.random.default_rng(0), np.repeat(np.arange(60), 10), np.tile(np.arange(10), 60)
    opened = random.integers(0, 8, 60)[store]
    frame = pd.DataFrame({"store": [f"S{each}" for each in store], "year": 2015 + year})
    frame["y"] = 800 - 60 * opened + 10 * year + random.normal(0, 20, 600)
    (claim,) = fit_model(frame[year >= opened], search=False).clear_claims
    assert claim.id == "year" and claim.ci_low < 10 < claim.ci_high


def stores(count, times):
    store, time = np.repeat(np.arange(count), times), np.tile(np.arange(times), count)
    noise = np.random.default_rng(0).normal(0, 10, len(store)) + np.random.default_rng(1).normal(0, 10, count)[store]
    return pd.DataFrame({"store": [f"S{each}" for each in store]}), store < count / 2, time, noise


def test_a_scheme_in_the_weaker_stores_is_judged_within_each():
    frame, is_weak, time, noise = stores(30, 12)
    is_on = is_weak & (time >= 6)
    frame = frame.assign(year=2010 + time, scheme=np.where(is_on, "on", "off"), y=30 * is_on - 150 * is_weak + noise)
    claim = next(each for each in fit_model(frame, search=False).claims if each.id == "scheme")
    assert claim.clear and claim.estimate == pytest.approx(30, abs=6)


def test_groups_that_began_apart_are_compared_by_how_they_moved(tmp_path):
    frame, is_treated, time, noise = stores(80, 2)
    frame = frame.assign(group=np.where(is_treated, "Treatment", "Control"), period=np.where(time, "After", "Before"))
    frame["y"] = 200 - 40 * is_treated + 20 * is_treated * time + noise
    kaiki.report(frame, target="y", languages=["en"], out=tmp_path / "site")
    assert re.search("<h1.*depends on.*</h1>", (tmp_path / "site/en/index.html").read_text(encoding="utf-8"))


def test_an_arm_that_grew_over_the_weeks_is_compared_on_like_dates():
    random = np.random.default_rng(0)
    day = np.sort(random.integers(0, 28, 3000))
    is_treated = random.random(3000) < 0.05 + day / 33
    frame = pd.DataFrame({"variant": np.where(is_treated, "treatment", "control"), "y": random.normal(day / 10)})
    model = fit_model(frame.assign(date=pd.Timestamp("2024-03-01") + pd.to_timedelta(day, "D")), search=False)
    assert [claim.id for claim in model.clear_claims] == ["date"]


@pytest.mark.parametrize("decimals", [2, -1])
def test_rows_that_a_join_copied_count_once_and_coarse_ones_that_match_do_not(decimals):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(50, 10, (100, 3)).round(decimals), columns=["a", "b", "y"])
    joined = frame.loc[frame.index.repeat(random.integers(1, 9, 100))].reset_index(drop=True)
    assert fit_model(joined, search=False).rows_used == (100 if decimals > 0 else len(joined))


def test_the_hours_of_a_day_are_compared_though_the_weather_follows_them():
    random, cycle = np.random.default_rng(0), np.sin(np.arange(960) * np.pi / 12)
    frame = pd.DataFrame({"at": pd.date_range("2024-05-01", periods=960, freq="h")})
    frame = frame.assign(humidity=random.normal(60 - 15 * cycle, 2), y=random.normal(3 * cycle, 0.4))
    assert abs(fit_model(frame).clear_claims[0].estimate) == pytest.approx(6, abs=0.5)
