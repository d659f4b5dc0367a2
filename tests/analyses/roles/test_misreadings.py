"""Tables that look plainer than they are: sums with slips, hidden outcomes and shares, and split or stacked rows."""

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from recognizing import having, noise, plain_table, read, roles_of
from scipy.special import expit

import kaiki
from kaiki.analyses.roles.events import find_event
from kaiki.analyses.roles.experiments import find_experiment
from kaiki.analyses.roles.exposures import find_exposure
from kaiki.analyses.roles.sample import Sample
from kaiki.analyses.roles.unmodelled import are_intervals, are_stacked, is_undated_series

TABLE = plain_table()
SLIPS = (TABLE.index % 6 == 0) * noise() * 4


@pytest.mark.parametrize("weights", [(1, 1), (0.48, 0.52)])
def test_a_formula_with_a_slip_in_one_row_of_six_is_found(weights):
    frame = TABLE.assign(y=(TABLE[["alpha", "beta"]] @ weights + SLIPS).round(1))
    assert having(roles_of(frame), "outcome") == {"alpha", "beta"}


def test_one_column_that_mostly_equals_the_target_stays():
    assert not having(roles_of(TABLE.assign(y=(TABLE.alpha + SLIPS).round(1))), "outcome")


def test_a_total_per_day_leaves_with_the_total_and_the_days():
    frame = TABLE.assign(days=25 + TABLE.index % 11, whole=TABLE.y + TABLE.gamma)
    frame = frame.assign(own=frame.y / frame.days, both=(frame.whole / frame.days).round(3))
    assert set(roles_of(frame).predictors) == {"alpha", "beta", "kind"}


@pytest.mark.parametrize(("rows", "count"), [(30, 1), (300, 3)])
def test_a_total_stands_alone_where_rows_are_few(rows, count):
    frame = plain_table(rows).assign(whole=lambda f: f.alpha + f.beta + f.gamma, y=noise(rows))
    roles = roles_of(frame)
    assert "whole" in roles.predictors and len(set(roles.predictors) - {"kind"}) == count


def test_what_two_scores_have_in_common_is_an_outcome():
    first, second = np.random.default_rng(0).random((2, len(TABLE), 25)) < 0.88
    frame = TABLE.assign(y=first.sum(axis=1), again=second.sum(axis=1), shared=(first & second).sum(axis=1))
    assert having(roles_of(frame.assign(gain=frame.again - frame.y)), "outcome") == {"again", "gain", "shared"}


def test_a_cause_that_sets_a_tight_group_apart_is_no_band_of_the_target():
    random, fast = np.random.default_rng(0), np.arange(80) % 2
    y = np.where(fast, random.uniform(700, 2500, 80), random.uniform(380, 520, 80))
    assert not having(roles_of(pd.DataFrame({"fast": fast, "alpha": noise(80), "y": y})), "outcome")


def test_a_skewed_amount_and_its_deciles_form_a_set():
    amount = np.exp(1.5 * noise())
    roles = roles_of(TABLE.assign(amount=amount, decile=pd.qcut(amount, 10, labels=False)))
    assert {"amount", "decile"} in map(set, roles.sets)


def test_the_visit_of_one_row_does_not_unbalance_a_trial():
    unit, visit = np.repeat(np.arange(40), 4), np.tile([1, 2, 3, 4], 40)
    frame = pd.DataFrame({"subject": unit, "visit": visit, "treatment": np.where(unit % 2, "drug", "placebo")})
    sample = Sample(read(frame), np.arange(160)[np.argsort(np.where(unit % 2, visit, -visit), kind="stable")])
    assert find_experiment(sample, "y", ["treatment"], ["treatment", "visit"], [], unit[sample.positions])


def test_the_day_on_which_a_monthly_reading_was_taken_is_no_part_of_the_time():
    month = np.arange(60)
    frame = pd.DataFrame(
        {"year": 2000 + month // 12, "month": month % 12 + 1, "day": np.where(month == 7, 2, 26 + month % 2)}
    )
    assert roles_of(frame.assign(y=month + noise(60))).structure.timeline.columns == ("year", "month")


def intervals():
    first, more = np.random.default_rng(0).integers(1, 400, (2, 40))
    before = pd.DataFrame({"start": 0, "stop": first, "event": 0, "treated": 0})
    after = pd.DataFrame({"start": first, "stop": first + more, "event": more % 2, "treated": 1})
    return pd.concat([before, after], ignore_index=True)


def walks():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(200, 4)).cumsum(axis=0), columns=["y", "a", "b", "c"])


def paired_times():
    """Two events, each timed until it came or the watching ended."""
    rash, fever, end = np.random.default_rng(0).exponential(30, (3, 150)).round(1) + 5
    frame = pd.DataFrame({"dose": noise(150)})
    for name, time in {"rash": rash, "fever": fever}.items():
        frame[f"{name}.time"], frame[f"{name}.stat"] = np.minimum(time, end), (time <= end).astype(int)
    return frame


def late_entries():
    return paired_times().assign(entry=np.arange(150) % 4)


def stacked(heading="indicator"):
    return TABLE.rename(columns={"kind": heading, "y": "value"}).head(40)


@pytest.mark.parametrize(
    ("make", "target", "words"),
    [
        (intervals, "event", "one stretch"),
        (late_entries, "rash.time", "Late entry"),
        (walks, "y", "says when"),
        (stacked, "value", "different quantities"),
    ],
)
def test_split_rows_undated_series_and_stacked_quantities_get_no_model(make, target, words, tmp_path):
    kaiki.report(make(), target=target, languages=["en"], out=tmp_path / "site")
    page = (tmp_path / "site/en/index.html").read_text(encoding="utf-8")
    assert words in page and "Main findings" not in page


def test_times_that_each_have_a_status_are_durations_and_explain_nothing():
    roles = fit_model(paired_times(), target="rash.time", search=False).recognized
    assert roles.predictors == ("dose",) and roles.columns["rash.stat"].role == "event"
    assert roles_of(paired_times(), "rash.stat").predictors == ("dose",)
    untied = paired_times().assign(**{"fever.time": noise(150, 2) + 9})
    assert find_event(read(untied), "rash.time", ["rash.stat"]) is None


def test_an_author_who_names_the_event_gets_a_model_despite_late_entry():
    assert "dose" in fit_model(late_entries(), target="rash.time", event="rash.stat", search=False).predictors


def test_a_formula_that_some_rows_break_is_told_with_their_count(tmp_path):
    frame = TABLE[["alpha", "beta", "gamma"]].assign(y=TABLE.alpha - TABLE.beta + 9 * (TABLE.index % 10 == 0))[:100]
    kaiki.report(frame.assign(gamma=noise(100, 7)), target="y", languages=["en"], out=tmp_path / "site")
    page = (tmp_path / "site/en/index.html").read_text(encoding="utf-8")
    assert "In most rows, y" in page and "holds in 90 of the 100 rows" in page


def test_rows_that_only_resemble_those_are_modelled():
    assert not are_stacked(read(stacked("variable")), "value", np.ones(40, dtype=bool))
    assert not are_stacked(read(stacked()), "value", (stacked().indicator == "red").to_numpy())
    assert not are_intervals(read(intervals().assign(start=lambda f: f.start / 1.37)), "event")
    assert not is_undated_series(read(walks().sample(frac=1, random_state=0)), "y")
    assert not is_undated_series(read(walks().assign(depth=0.5 * np.arange(200))), "y")
    twins = pd.DataFrame({name: TABLE.y + noise(seed=seed) for seed, name in enumerate("yabc")})
    assert not is_undated_series(read(twins.sort_values("a")), "y")


@pytest.mark.parametrize(("sales", "is_likely"), [(60, False), (900, True)])
def test_a_firm_called_total_is_no_total_unless_it_is_the_largest(sales, is_likely):
    firms = [f"Firm {chr(65 + index)}" for index in range(20)]
    frame = pd.DataFrame({"company": firms, "sales": np.geomspace(100, 2, 20).round(1)})
    frame.loc[6] = ["Total", sales]
    assert bool(read(frame).likely_totals) == is_likely


@pytest.mark.parametrize(("target", "custom"), [("売上（円）", "客数"), ("Revenue", "Number of orders")])
def test_the_custom_that_makes_the_sales_is_an_outcome_too(target, custom):
    random = np.random.default_rng(0)
    rain, count = random.random(200) < 0.3, random.normal(200, 30, 200).round()
    count -= 40 * rain
    frame = pd.DataFrame({"rain": 1 * rain, custom: count, target: (count * random.normal(900, 60, 200)).round()})
    assert fit_model(frame, target, search=False).predictors == ["rain"]
    assert custom in fit_model(frame, target, search=False, features=("rain", custom)).predictors
    assert custom in fit_model(frame.assign(**{custom: count[::-1]}), target, search=False).predictors


def test_a_sum_with_a_constant_loses_its_last_column_despite_a_slip():
    frame = TABLE.assign(span=TABLE.alpha + TABLE.beta + 6 + 4 * (TABLE.index == 7))
    assert having(roles_of(frame), "unused") == {"span"}


def test_items_that_are_crossed_by_design_do_not_tie_their_factors_together():
    item = TABLE.index % 12
    design = {"mode": item % 2, "tone": item // 2 % 3, "item": item}
    roles = roles_of(TABLE.assign(**{name: [f"{name} {each}" for each in codes] for name, codes in design.items()}))
    assert having(roles, "derived") == {"item"} and not roles.sets


def test_the_parts_of_a_rounded_harmonic_mean_are_outcomes():
    city = (TABLE.alpha).round()
    road = (1.2 * city + 2 * noise() + 5).round()
    frame = TABLE.drop(columns=["alpha", "y"]).assign(city_mpg=city, road_mpg=road)
    frame["mean_mpg"] = (1 / (0.55 / city + 0.45 / road) + noise(seed=2) / 3).round()
    assert having(roles_of(frame, "mean_mpg"), "outcome") == {"city_mpg", "road_mpg"}


def test_a_rounded_mean_leads_its_parts_and_one_of_them_leaves():
    frame = TABLE.assign(overall=TABLE[["alpha", "beta", "gamma"]].mean(axis=1).round(3))
    predictors = set(roles_of(frame).predictors)
    assert "overall" in predictors and len(predictors & {"alpha", "beta", "gamma"}) == 2


def test_wins_are_out_of_the_decided_games_and_not_of_a_far_larger_count():
    random = np.random.default_rng(0)
    games = random.integers(60, 160, 80)
    wins = random.binomial(games, 0.5)
    frame = pd.DataFrame({"wins": wins, "losses": games - wins, "at bats": random.poisson(34 * games)})
    assert find_exposure(read(frame), "wins", ["losses", "at bats"]).column == "losses"
    assert find_exposure(read(frame.assign(attempts=games)), "wins", ["losses", "attempts"]).column == "attempts"


@pytest.mark.parametrize(("steepness", "is_share"), [(8, True), (1, False)])
def test_a_count_that_runs_from_none_to_all_of_a_total_is_a_share_of_it(steepness, is_share):
    random = np.random.default_rng(0)
    total = random.integers(40, 400, 40)
    frame = pd.DataFrame(
        {"total": total, "bloomed": random.binomial(total, expit(steepness * random.uniform(-1, 1, 40)))}
    )
    assert bool(find_exposure(read(frame), "bloomed", ["total"])) == is_share


def test_a_clipped_heading_can_name_the_target_adjusted():
    frame = TABLE[["alpha", "beta"]].assign(depression=TABLE.y, adjdep=TABLE.y + TABLE.y.std() / 2 * noise(seed=9))
    assert roles_of(frame, "depression").columns["adjdep"].reason == "sibling"


@pytest.mark.parametrize("is_even", [True, False])
def test_a_plain_time_orders_the_rows_only_if_it_runs_in_even_steps(is_even):
    times = np.arange(60) / 7 if is_even else np.sort(np.random.default_rng(0).random(60))
    assert bool(fit_model(pd.DataFrame({"time": times, "y": noise(60, 1).cumsum()}), search=False).time) == is_even


def test_a_sum_is_found_among_columns_that_move_together_in_a_small_table():
    found = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(40 + random.normal(0, 8, (22, 1)) + random.normal(0, 2, (22, 8))).round(1).add_prefix("v")
        frame["y"] = (frame.v0 + frame.v1 - frame.v2 + frame.v3).round(1)
        found += any(each.kind == "sum" for each in roles_of(frame).relations)
    assert found == 20


@pytest.mark.parametrize(("gaps", "merged"), [(1, {"junior", "middle", "senior"}), (40, set())])
def test_a_stray_gap_does_not_keep_dummies_apart(gaps, merged):
    ranks = np.random.default_rng(0).choice(["junior", "middle", "senior", "other"], 400)
    frame = pd.get_dummies(ranks, dtype=float).drop(columns="other").assign(y=noise(400))
    frame.loc[: gaps - 1, "senior"] = np.nan
    assert having(roles_of(frame), "derived") == merged


def test_a_sum_is_found_where_its_constant_differs_between_two_surveys():
    random = np.random.default_rng(0)
    school, work, later = random.integers(8, 17, 600), random.integers(0, 40, 600), np.arange(600) < 280
    frame = pd.DataFrame({"educ": school, "exper": work, "age": school + work + 5 + later, "year": 78 + 7 * later})
    frame.loc[0, "age"] -= 4
    assert set(roles_of(frame.assign(y=noise(600))).predictors) == {"educ", "exper", "year"}


def test_the_time_of_entry_does_not_explain_an_event():
    assert roles_of(late_entries(), "rash.stat").predictors == ("dose",)
