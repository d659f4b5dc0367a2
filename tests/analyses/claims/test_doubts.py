"""A claim neither goes beyond what the rows bear out, nor denies what is plain in them."""

import re

import numpy as np
import pandas as pd
import pytest
from fitting import comparison, fit_model
from presenting import blocks, said
from scipy.signal import lfilter

from kaiki.analyses import model as searched


def clear(model):
    return [claim.id for claim in model.clear_claims]


def test_a_link_that_four_rows_make_together_is_in_doubt():
    x, y = np.random.default_rng(0).normal(size=(2, 50))
    x[:4], y[:4] = x[:4] / 4 - 6, y[:4] / 4 - 5
    model = fit_model(pd.DataFrame({"x": x, "y": y}), search=False)
    assert model.hint.p_value < 0.001 and model.hint.doubt == "few_rows" and not clear(model)


def test_a_link_that_four_rows_make_does_not_come_back_as_a_plain_one():
    x, idle, y = np.random.default_rng(0).normal(size=(3, 50))
    x[:4], y[:4] = x[:4] / 4 - 6, y[:4] / 4 - 5
    model = fit_model(pd.DataFrame({"x": x, "idle": idle, "y": y}))
    assert model.hint.doubt == "few_rows" and not clear(model)


def test_a_link_that_holds_without_its_far_rows_stays_clear():
    x, noise = np.random.default_rng(0).normal(size=(2, 50))
    x[:4] -= 6
    assert clear(fit_model(pd.DataFrame({"x": x, "y": x + noise}), search=False)) == ["x"]


def test_a_link_along_the_long_tail_of_an_amount_stays_clear():
    x, noise = np.linspace(2, 6, 50), np.random.default_rng(1).normal(size=50)
    x[:4] = 10, 10.5, 11, 11.5
    assert clear(fit_model(pd.DataFrame({"x": x, "y": 4 * (x > 9) + noise}), search=False)) == ["x"]


def test_rows_sorted_by_the_target_within_groups_are_no_series():
    y = np.sort(np.random.default_rng(0).normal(size=(25, 7)), axis=1).ravel()
    assert not fit_model(pd.DataFrame({"x": np.repeat(np.arange(25) % 4, 7), "y": y})).finding("autocorrelation")


def test_a_plain_step_is_not_given_against_the_course_of_its_curve():
    random = np.random.default_rng(0)
    x = np.append(random.uniform(0, 1, 300), random.uniform(1, 8, 40))
    frame = pd.DataFrame({"x": x, "z": random.normal(size=340)})
    model = fit_model(frame.assign(y=np.where(x < 1, -3 * x, 2 * x - 5) + frame.z + random.normal(size=340) / 9))
    assert comparison(model, "x").unadjusted is None and comparison(model, "z").unadjusted > 0


def test_one_giant_row_does_not_hide_a_plain_link():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(1, 2, size=(40, 2)), columns=["size", "idle"])
    frame["y"] = 3 * frame["size"] + random.normal(size=40) / 2
    frame.loc[0, ["size", "y"]] = 60, 30
    (claim,) = fit_model(frame, search=False).clear_claims
    assert claim.kind == "plain" and claim.is_capped and claim.estimate > 0


def test_a_few_huge_targets_do_not_hide_a_plain_link():
    size, idle, noise = np.random.default_rng(0).normal(size=(3, 90))
    frame = pd.DataFrame({"size": np.exp(2 * size), "idle": idle, "y": np.exp(2 * size + 1.5 * noise)})
    assert clear(fit_model(frame, search=False)) == ["size"]


def test_overlapping_columns_of_a_series_are_told_plainly_if_their_changes_agree():
    random = np.random.default_rng(0)
    common, errors = lfilter([1], [1, -0.8], random.normal(size=(2, 300)))
    frame = pd.DataFrame({f"run {name}": common + 1.2 * random.normal(size=300) for name in "abcdefghijkl"})
    model = fit_model(frame.assign(y=common + 2 * errors), search=False)
    assert model.finding("autocorrelation") and {claim.kind for claim in model.clear_claims} == {"plain"}


def test_a_design_with_four_plots_in_each_level_has_its_claim():
    site = np.repeat(np.arange(8), 4)
    frame = pd.DataFrame({"variety": np.array(list("pqrstuvw"))[site]})
    assert clear(fit_model(frame.assign(y=site + np.random.default_rng(0).normal(size=32)))) == ["variety"]


def test_series_that_only_drift_together_are_a_hint():
    walks = np.random.default_rng(0).normal(0.5, size=(200, 2)).cumsum(axis=0)
    model = fit_model(pd.DataFrame(walks, columns=["x", "y"]), search=False)
    assert model.hint.doubt == "drift" and not clear(model)


def test_a_curve_in_a_drifting_column_is_the_time_under_another_name():
    steps, errors = np.random.default_rng(0).normal(size=(2, 200))
    drifting, path = (steps / 2 + 1).cumsum(), 10 * np.sin(np.arange(200) / 30)
    model = fit_model(pd.DataFrame({"x": drifting, "y": path + lfilter([0.1], [1, -0.4], errors)}))
    assert model.claims[0].doubt == "drift" and not clear(model)


def test_a_series_that_follows_the_target_a_step_late_shares_more_than_a_trend():
    close, other = np.random.default_rng(0).normal(0.3, size=(2, 301)).cumsum(axis=1)
    frame = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=300), "y": close[1:]})
    model = fit_model(frame.assign(late=close[:-1] + np.cos(np.arange(300) ** 2), other=other[1:]), search=False)
    assert model.finding("shared_trend").columns == ["other"]


@pytest.mark.parametrize("own", [0, 1])
def test_an_entangled_difference_must_not_belong_to_a_third_column(own):
    years, pay, noise = np.random.default_rng(0).normal(size=(3, 400))
    frame = pd.DataFrame({"years": years, "finished": np.where(years > 0, "yes", "no"), "pay": pay + years})
    model = fit_model(frame.assign(y=frame.pay + own * years + noise), search=False)
    claim = next(each for each in model.claims if each.id == "finished")
    assert claim.kind == "entangled" and claim.clear == own


def test_a_number_that_a_category_fixes_has_no_link_or_interaction_of_its_own():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"body": random.choice(["coupe", "open", "van", "wagon"], 400)})
    frame["make"], frame["doors"] = random.choice(["p", "q"], 400), np.where(frame.body < "p", 2, 4)
    frame["y"] = 6 * (frame.body == "open") * (frame.make == "p") + random.normal(size=400)
    model = fit_model(frame[["doors", "body", "make", "y"]], search=False, interact=("doors:make",))
    assert [claim.kind for claim in model.claims if claim.id.count("doors")] == ["entangled"]


def test_a_category_is_told_by_its_ends_where_the_reference_lies_between_them():
    kind = np.repeat(["p", "q", "r"], [100, 100, 200])
    y = 1.0 * (kind == "p") - (kind == "q") + np.random.default_rng(0).normal(size=400)
    model = fit_model(pd.DataFrame({"kind": kind, "y": y}))
    assert comparison(model, "kind").reference == "r"
    assert model.claims[0].estimate == pytest.approx(y[:100].mean() - y[100:200].mean())


def growing_apart():
    random, unit, week = np.random.default_rng(0), np.repeat(np.arange(60), 5), np.tile(np.arange(5), 60)
    frame = pd.DataFrame({"tree": [f"t{each}" for each in unit], "air": np.where(unit % 2, "p", "q"), "week": week})
    return frame.assign(y=3 * random.normal(size=60)[unit] + week * (1 + unit % 2 / 10) + random.normal(size=300) / 5)


def test_a_comparison_claims_that_its_arms_grow_apart():
    model = fit_model(growing_apart(), compare="air", group="tree")
    assert [sorted(claim.columns) for claim in model.clear_claims] == [["air", "week"]]


@pytest.mark.parametrize("drifts", [False, True])
def test_zeros_that_were_listed_first_are_no_series(drifts):
    random = np.random.default_rng(0)
    rest = 9 + random.normal(size=100) + drifts * 4 * np.sin(np.arange(100) / 5)
    frame = pd.DataFrame({"x": random.normal(size=300), "y": np.append(np.zeros(200), rest)})
    assert bool(fit_model(frame).finding("autocorrelation")) == drifts


def test_a_line_through_rows_that_fall_and_rise_gives_no_direction():
    random = np.random.default_rng(0)
    x = random.uniform(-2, 3, 200)
    model = fit_model(pd.DataFrame({"x": x, "y": x**2 + random.normal(size=200)}), search=False)
    assert model.hint.doubt == "turns" and model.hint.p_value < 1e-6 and not clear(model)
    assert said(blocks(searched, model), "headline") == "The link between y and x seems to change direction"
    assert "途中で向きが変わる" in said(blocks(searched, model, "ja"), "headline")


def test_a_line_through_rows_that_only_bend_keeps_its_direction():
    random = np.random.default_rng(0)
    x = random.uniform(-2, 3, 200)
    model = fit_model(pd.DataFrame({"x": x, "y": np.exp(1.5 * x) + random.normal(0, 0.1, 200)}), search=False)
    assert model.finding("nonlinearity") and clear(model) == ["x"]


def test_brief_jumps_under_a_flat_line_are_not_told_as_no_link():
    random = np.random.default_rng(0)
    x, idle = random.uniform(0, 10, (2, 4000))
    y = 0.35 * (abs(abs(x - 5) - 2.5) < 0.5) + random.normal(size=4000)
    model = fit_model(pd.DataFrame({"x": x, "idle": idle, "y": y}), search=False)
    assert {claim.id: claim.is_slight for claim in model.claims} == {"x": False, "idle": True}
    assert model.hint.id == "x"


def test_a_level_that_is_exactly_one_class_of_a_small_table_is_not_denied():
    others = np.resize(["b", "c", "d", "e"], 14)
    frame = pd.DataFrame({"kind": ["p"] * 6 + ["q", "r"] * 7, "y": ["a"] * 6 + sorted(others)})
    frame["soil"], frame["use"] = np.resize(list("klm"), 20), np.resize(list("uuvvw"), 20)
    kind = next(claim for claim in fit_model(frame).claims if claim.id == "kind")
    assert kind.clear or kind.evident_in


@pytest.mark.parametrize("interact", [(), ("minutes:plan",)])
def test_an_interaction_is_sure_where_a_subgroup_all_has_the_event(interact):
    random = np.random.default_rng(3)
    minutes, plan = random.normal(10, 2.8, 2000).round(1), random.random(2000) < 0.1
    y = (plan & (minutes > 13)) | (random.random(2000) < np.where(plan, 0.2, 0.11))
    model = fit_model(pd.DataFrame({"minutes": minutes, "plan": plan, "y": y}), curve=["minutes"], interact=interact)
    assert next(claim for claim in model.claims if claim.kind == "interaction").p_value < 1e-4


def test_a_small_level_that_lies_lower_keeps_another_from_being_called_the_lowest():
    group = np.repeat(list("abcd"), [4, 12, 12, 12])
    y = np.repeat([0.0, 1, 3, 5], [4, 12, 12, 12]) + np.random.default_rng(0).normal(0, 0.5, 40)
    shown = blocks(searched, fit_model(pd.DataFrame({"kind": group, "y": y})))
    assert "lowest" not in said(shown, "headline") and shown["conclusion"][1].items[0].count("“b”") == 1
    assert "lowest" in said(blocks(searched, fit_model(pd.DataFrame({"kind": group, "y": y})[4:])), "headline")


def test_a_page_with_nothing_clear_names_what_it_looked_at():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=["size", "speed", "y"])
    assert re.search("looked at (speed and size|size and speed)", str(blocks(searched, fit_model(frame))["findings"]))
