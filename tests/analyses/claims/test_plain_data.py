"""A page quotes nothing that leaves the rows, and denies nothing that they show plainly."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from msgspec import structs
from presenting import page
from scipy.signal import lfilter

from kaiki.analyses.claims import page as claims_page
from kaiki.analyses.claims.page import _with_sole_link
from kaiki.analyses.claims.plain import PlainLinks
from kaiki.analyses.claims.reach import lies_within_data
from kaiki.analyses.models.checks.changes import changes_p_value


def claim_of(model, name):
    return next(claim for claim in model.claims if claim.id == name)


def daily(**columns):
    frame = pd.DataFrame(columns)
    return frame.assign(date=pd.date_range("2020-01-01", periods=len(frame)))


def test_a_series_that_leads_the_target_by_some_steps_is_linked_to_it():
    walk, other = np.random.default_rng(0).normal(0.1, size=(2, 404)).cumsum(axis=1)
    model = fit_model(daily(x=walk[:-4], y=walk[4:] + other[4:] / 3), search=False)
    assert claim_of(model, "x").clear and not model.finding("shared_trend")


def test_series_that_keep_a_steady_gap_share_more_than_a_trend():
    steps, shocks = np.random.default_rng(0).normal(size=(2, 2000))
    walk = lfilter([0.02], [1, -0.98], steps).cumsum()
    assert not fit_model(daily(x=walk, y=walk + lfilter([3], [1, -0.7], shocks)), search=False).finding("shared_trend")


def test_an_outbreak_keeps_its_link_and_is_told_in_its_own_values():
    quiet, wave = np.zeros(12), 150 * np.exp(-np.arange(32) / 2.5)
    means = 1 + np.array([np.r_[quiet, wave, 0], np.r_[quiet, 4, 0.8 * wave[1:], 0]])
    cases, y = np.random.default_rng(5).poisson(means)
    claim = claim_of(fit_model(daily(cases=cases, y=y), search=False), "cases")
    assert claim.clear and not claim.is_capped
    assert claim.ci_low < 0.8 * (claim.comparison.end - claim.comparison.start) < claim.ci_high


def test_changes_that_go_against_the_trend_raise_no_shared_trend():
    steps, own = np.random.default_rng(0).normal(size=(2, 100))
    assert not fit_model(daily(x=(1 + steps).cumsum(), y=(1 - steps + own).cumsum())).finding("shared_trend")


def test_the_changes_of_unrelated_series_seldom_agree_at_any_lead():
    timeline = fit_model(daily(y=np.arange(120) % 7 + np.arange(120) / 9), search=False).fit.frame.timeline
    pairs = np.random.default_rng(0).standard_t(3, size=(300, 2, 120)).cumsum(axis=2)
    assert np.mean([changes_p_value(x, y, timeline) < 0.05 for x, y in pairs[:, :, timeline.ticks]]) < 0.07


@pytest.mark.parametrize("growth", [0, 0.04])
def test_a_trend_that_most_units_share_is_not_hidden_by_a_giant(growth):
    random, unit, year = np.random.default_rng(0), np.repeat(np.arange(40), 15), np.tile(np.arange(15), 40)
    size, pace = np.exp(random.normal(4, 1, 40)), random.normal(growth, 0.02, 40)
    size[0], pace[0] = 30_000, -0.01
    frame = pd.DataFrame({"plant": [f"p{each}" for each in unit], "year": 2000 + year})
    model = fit_model(
        frame.assign(y=random.poisson(size[unit] * np.exp(pace[unit] * year))), group="plant", model="poisson"
    )
    claim = claim_of(model, "year")
    assert claim.clear == claim.is_within == bool(growth)
    assert not growth or claim.comparison.ratio == pytest.approx(1 + growth, abs=0.01)


def test_a_rise_and_fall_that_is_no_trend_is_still_told():
    day, noise = np.arange(200), np.random.default_rng(0).normal(size=200)
    model = fit_model(daily(y=50 * np.exp(-(((day - 100) / 20) ** 2)) + noise), search=False)
    assert not model.clear_claims and model.hint.course.peak == pytest.approx(100, abs=5)


def test_a_year_with_one_winter_month_is_no_peak():
    month = np.arange(11, 300)
    y = 50 * np.cos(month * np.pi / 6) + np.random.default_rng(0).normal(size=len(month))
    model = fit_model(pd.DataFrame({"year": 1990 + month // 12, "month": month % 12 + 1, "y": y}))
    assert claim_of(model, "year").course is None


def test_a_link_that_only_adjusting_makes_unclear_is_marked_as_evident():
    cause, own, idle, noise = np.random.default_rng(0).normal(size=(4, 300))
    frame = pd.DataFrame({"cause": cause, "follower": cause + 1.5 * own, "idle": idle, "y": cause + noise})
    marks = {claim.id: claim.evident_in for claim in fit_model(frame, search=False).claims}
    assert marks == {"cause": None, "follower": "follower", "idle": None}


def test_a_curve_that_leaves_its_rows_gives_way_to_the_plain_one():
    random = np.random.default_rng(0)
    time = random.uniform(0, 10, 600)
    dose = np.where(time < 4, random.uniform(0, 10, 600), random.uniform(0, 0.1, 600))
    frame = pd.DataFrame({"wait": time, "dose": dose})
    model = fit_model(frame.assign(y=20 * np.exp(-time / 2) + 5 * dose + random.normal(size=600) / 10 + 1))
    claim = claim_of(model, "wait")
    assert claim.clear and claim.kind == "plain" and claim.association.legs[-1].after < 3


@pytest.mark.parametrize("main_leg", [1, -1])
def test_a_plain_rise_stands_in_for_a_turn_only_if_its_main_leg_rises(main_leg):
    x, other, noise = np.random.default_rng(0).normal(size=(3, 300))
    model = fit_model(pd.DataFrame({"x": x, "other": other, "y": x + noise}), search=False)
    claim = claim_of(model, "x")
    turning = replace(claim, estimate=main_leg, source=replace(claim.association, shape="turns"))
    assert (PlainLinks(model, is_serial=False).in_place_of(turning).p_value < 0.05) == (main_leg > 0)


def test_no_difference_exceeds_the_range_of_the_target():
    shared, own, noise = np.random.default_rng(0).normal(size=(3, 200))
    frame = pd.DataFrame({"p": shared, "q": own, "r": shared + own + noise / 300, "y": noise})
    model = fit_model(frame.assign(y=noise + np.random.default_rng(1).normal(size=200)), search=False)
    assert model.claims and all(abs(claim.estimate) < np.ptp(model.fit.data.y) for claim in model.claims)


def test_a_level_is_not_given_a_mean_that_none_of_its_dozen_rows_comes_near():
    random = np.random.default_rng(0)
    size = np.r_[random.uniform(4, 6, 12), 4 + random.exponential(12, 60)]
    frame = pd.DataFrame({"size": size, "kind": ["dwarf"] * 12 + ["oak", "elm"] * 30})
    model = fit_model(frame.assign(y=10 * size + 25 * (frame.kind == "dwarf") + random.normal(0, 2, 72)), search=False)
    assert not (claim_of(model, "kind").clear and claim_of(model, "kind").is_adjusted)


def test_amounts_that_span_orders_of_magnitude_together_are_compared_as_ratios():
    logs, noise = np.random.default_rng(0).normal(size=(2, 60))
    frame = pd.DataFrame({"body": np.exp(3 * logs), "y": np.exp(2.25 * logs + 0.7 * noise)})
    claim = claim_of(fit_model(frame), "body")
    assert claim.clear and claim.comparison.ratio == pytest.approx(1.1**0.75, abs=0.01)
    assert not fit_model(frame, model="linear").fit.response.logged
    assert not fit_model(frame.assign(body=frame.body.to_numpy()[::-1])).fit.response.logged


def test_a_wide_column_that_restates_the_target_is_not_kept_for_its_logarithm():
    logs, noise = np.random.default_rng(0).normal(size=(2, 60))
    frame = pd.DataFrame({"body": np.exp(3 * logs), "y": np.exp(2.25 * logs + 0.7 * noise)})
    model = fit_model(frame.assign(copy=1000 * frame.y))
    assert model.fit.response.logged and model.predictors == ["body"]


@pytest.mark.parametrize(("target", "family"), [("wage", "poisson"), ("log wage", "linear"), ("lwage", "linear")])
def test_a_logarithm_is_not_told_in_percent(target, family):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    frame = pd.DataFrame({"a": a, "b": b, target: np.exp(0.4 * (a + b) + noise / 10)})
    assert fit_model(frame, target).family == family


def test_one_giant_group_does_not_make_a_good_model_seem_lucky():
    random = np.random.default_rng(0)
    unit = np.r_[np.zeros(900, int), np.repeat(np.arange(1, 12), 10)]
    frame = pd.DataFrame(random.normal(size=(len(unit), 8))).add_prefix("x")
    frame = frame.assign(firm=[f"f{each}" for each in unit], y=2 * frame.x0 + random.normal(size=len(unit)))
    assert fit_model(frame, group="firm", search=False).cross_validation.beats_baseline


def test_a_curve_that_turns_is_given_no_slope_in_an_interaction():
    random = np.random.default_rng(0)
    mix, ratio = random.uniform(-1, 1, 300), random.choice([7.5, 9, 12, 15, 18], 300)
    y = 10 - 6 * mix**2 - 0.2 * (ratio - 12) * mix + random.normal(size=300) / 3
    (interaction,) = fit_model(pd.DataFrame({"mix": mix, "ratio": ratio, "y": y})).moderations
    assert (interaction.column, interaction.moderator) == ("ratio", "mix")


@pytest.mark.parametrize(("told", "is_kept"), [(1, True), (3, False)])
def test_slopes_of_a_curve_may_not_differ_far_more_than_their_rows_do(told, is_kept):
    random = np.random.default_rng(0)
    x, kind = random.uniform(0, 10, 600), random.choice(["a", "b"], 600)
    y = (x + 2) ** 2 / 5 + 2 * x * (kind == "b") + random.normal(size=600) - 50
    model = fit_model(pd.DataFrame({"x": x, "kind": kind, "y": y}))
    claim = claim_of(model, "x:kind")
    difference = structs.replace(claim.source.difference, value=told * claim.estimate)
    stretched = replace(claim, source=replace(claim.source, difference=difference))
    assert lies_within_data(stretched, model.comparer) == is_kept


def test_a_clock_of_even_steps_does_not_restate_the_target():
    time = np.arange(60) * 0.02
    model = fit_model(pd.DataFrame({"elapsed": time, "y": 9 * np.exp(-2 * time)}).round(4), time=False)
    assert not model.finding("leakage")


def test_a_plain_line_is_no_claim_where_a_series_turns_along_it():
    steps, noise = np.random.default_rng(0).normal(size=(2, 600))
    x = lfilter([1], [1, -0.7], steps)
    y = 30 - np.abs(x - 0.7) + noise / 5
    model = fit_model(daily(x=x, y=y), search=False)
    plain = PlainLinks(model, is_serial=True).of(replace(claim_of(model, "x"), kind="link"))
    assert plain.p_value < 0.05 and plain.doubt == "drift"


def test_a_plain_peak_is_no_claim_if_its_fall_is_another_columns_doing():
    x, own, noise = np.random.default_rng(0).normal(size=(3, 2000))
    other = own / 2 - np.square(x)
    model = fit_model(pd.DataFrame({"x": x, "other": other, "y": x / 2 + other + noise / 2}), curve=("x",))
    plain = PlainLinks(model, is_serial=False).in_place_of(claim_of(model, "x"))
    assert plain.association.turns and plain.p_value == 1


def test_the_course_of_people_over_time_is_evident_though_it_is_not_quoted():
    year = np.arange(1960, 2020)
    y = np.sin((year - 1960) / 6) + np.random.default_rng(0).normal(0, 0.2, 60)
    frame = pd.DataFrame({"year": year, "email": [f"p{each}@example.com" for each in year], "y": y})
    claim = claim_of(fit_model(frame, search=False), "year")
    assert claim.evident_in == "year" and claim.course is None


def test_the_only_column_of_a_model_that_predicts_well_is_not_denied():
    x = np.random.default_rng(0).normal(size=200)
    model = fit_model(pd.DataFrame({"x": x, "y": 3 * x + np.random.default_rng(1).normal(size=200)}))
    (claim,) = _with_sole_link([replace(model.claims[0], clear=False)], model)
    assert claim.evident_in == "x"


def test_a_sure_link_that_cannot_be_quoted_is_not_put_down_to_other_columns(monkeypatch):
    x, other, noise = np.random.default_rng(0).normal(size=(3, 400))
    monkeypatch.setattr(claims_page, "_can_be_quoted", lambda claim, model: claim.id != "x")
    monkeypatch.setattr(PlainLinks, "in_place_of", lambda self, claim: replace(claim, p_value=1.0))
    english, _ = page(pd.DataFrame({"x": x, "other": other, "y": x + 2 * other + noise}), search=False)
    assert "remains with the other factors held equal" in english["findings"][0].note


def test_a_series_tells_the_plain_link_that_its_season_hides():
    random, months = np.random.default_rng(0), pd.date_range("2010-01-01", periods=120, freq="MS")
    gas = 100 + 80 * np.cos(np.arange(120) * np.pi / 6) + random.normal(0, 5, 120)
    power, wander = random.normal(500, 100, 120), lfilter([1], [1, -0.5], random.normal(0, 12, 120))
    frame = pd.DataFrame({"year": months.year, "month": months.month, "gas": gas, "power": power})
    frame["y"] = gas + 0.2 * power + wander
    assert {"gas", "power"} <= {claim.id for claim in fit_model(frame).claims if claim.clear}


def test_a_forecast_is_not_said_to_explain_what_an_old_average_misses():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"year": np.arange(1900, 2020), "y": 0.3 * np.arange(120) + random.normal(0, 15, 120)})
    model = fit_model(frame)
    assert (model.cross_validation.split, model.cross_validation.baseline) == ("forward", "mean")
    assert "explains" not in page(frame)[0]["performance"][0].text
