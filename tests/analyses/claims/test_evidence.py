"""What is clear is decided for the whole page, by tests that are valid for the rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from fitting import comparison, fit_model
from scipy.signal import lfilter
from statsmodels.stats.multitest import multipletests

from kaiki.analyses.claims.page import holm
from kaiki.posts.results import export


def clear(model):
    return [claim.id for claim in model.clear_claims]


def claim_on(model, name):
    return next(claim for claim in model.claims if claim.id == name)


@pytest.mark.parametrize("seed", range(5))
def test_holm_agrees_with_statsmodels(seed):
    p_values = np.random.default_rng(seed).random(12) ** 5
    assert holm(p_values.tolist(), 0.05) == multipletests(p_values, 0.05, "holm")[0].tolist()


def test_noise_in_many_columns_seldom_has_a_clear_claim_or_a_hint():
    tables = (pd.DataFrame(np.random.default_rng(seed).normal(size=(80, 16))).add_prefix("x") for seed in range(30))
    models = [fit_model(table, "x0", search=False) for table in tables]
    assert sum(any(claim.falls_short for claim in model.claims) for model in models) >= 10
    assert sum(bool(clear(model)) for model in models) <= 3
    assert sum(model.hint is not None for model in models) <= 3


def test_the_results_list_every_claim_in_the_pages_order():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(300, 3)), columns=["idle", "weak", "strong"])
    claims = export(fit_model(frame.assign(y=frame.weak / 2 - 2 * frame.strong + random.normal(size=300))))["claims"]
    assert [(each["id"], each["columns"], each["clear"]) for each in claims] == [
        ("strong", ["strong"], True),
        ("weak", ["weak"], True),
        ("idle", ["idle"], False),
    ]
    assert claims[0]["ci_low"] < -2 < claims[0]["ci_high"]


def test_a_small_level_whose_rows_happen_to_agree_is_not_clear():
    y = np.random.default_rng(0).exponential(size=200) * (np.arange(200) % 2)
    kind = np.where((np.arange(200) < 12) & (y == 0), "few", "most")
    model = fit_model(pd.DataFrame({"kind": kind, "y": y}), model="poisson")
    assert not comparison(model, "kind").spans_zero and not clear(model)


def test_a_small_level_with_one_huge_value_is_not_clear():
    y = np.random.default_rng(0).normal(size=300)
    y[0] = 14
    frame = pd.DataFrame({"kind": np.where(np.arange(300) < 6, "few", "most"), "y": y})
    assert smf.ols("y ~ kind", frame).fit().f_pvalue < 0.001
    assert not clear(fit_model(frame))


def shops(changed):
    random, shop = np.random.default_rng(0), np.repeat(np.arange(20), 15)
    y = random.normal(size=20)[shop] + 3 * (shop < changed) + random.normal(size=300) / 2
    return pd.DataFrame({"shop": [f"s{each}" for each in shop], "sign": np.where(shop < changed, "new", "old"), "y": y})


def test_a_level_in_one_group_has_no_interval_and_one_in_several_has():
    alone, several = (fit_model(shops(count), group="shop") for count in (1, 7))
    assert export(comparison(alone, "sign"))["ci_low"] is None and not clear(alone)
    assert comparison(several, "sign").ci_low > 0 and clear(several) == ["sign"]


def series(y, **columns):
    return pd.DataFrame({"date": pd.date_range("2020-01-05", periods=len(y), freq="7D"), **columns, "y": y})


def test_a_level_in_one_stretch_of_time_has_no_interval():
    y, week = lfilter([1], [1, -0.6], np.random.default_rng(0).normal(size=200)), np.arange(200)
    model = fit_model(series(y, sale=np.where((week > 101) & (week < 112), "on", "off")), time=("date",))
    assert not comparison(model, "sale").has_interval


def test_series_that_wander_are_linked_only_if_their_changes_are():
    found = {0: 0, 1: 0}
    for seed in range(20):
        *others, own = np.random.default_rng(seed).normal(size=(4, 100)).cumsum(axis=1)
        for slope in (0, 1) if seed < 8 else (0,):
            frame = series(own + 2 * slope * others[0], a=others[0], b=others[1], c=others[2])
            model = fit_model(frame, search=False)
            found[slope] += any(set(claim.columns) & set("abc") for claim in model.clear_claims)
    assert found[0] <= 1 and found[1] >= 4


def test_gaps_that_depend_on_the_target_bias_no_column():
    random = np.random.default_rng(0)
    a, b, noise = random.normal(size=(3, 6000))
    frame = pd.DataFrame({"a": a + b / 2, "b": b, "y": a + b / 2 + noise})
    model = fit_model(frame.assign(a=frame.a.mask(frame.y + random.normal(size=6000) > 0.5)))
    assert comparison(model, "a").estimate == pytest.approx(1, abs=0.05)
    assert clear(model) == ["a"]


def test_an_interaction_is_a_difference_in_differences():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 2, size=(400, 2)), columns=["near", "later"])
    frame["y"] = frame.near - 2 * frame.near * frame.later + random.normal(size=400)
    claim = next(each for each in fit_model(frame, interact=("near:later",)).claims if each.kind == "interaction")
    expected = smf.ols("y ~ near * later", frame).fit()
    assert claim.clear and claim.estimate == pytest.approx(expected.params["near:later"])
    assert [claim.ci_low, claim.ci_high] == pytest.approx(expected.conf_int().loc["near:later"].tolist())


def test_a_link_within_groups_leads_the_one_between_them():
    random, shop = np.random.default_rng(0), np.repeat(np.arange(30), 10)
    usual, offer = random.normal(20, 4, 30)[shop], random.normal(size=300)
    frame = pd.DataFrame({"shop": [f"s{each}" for each in shop], "price": usual + offer})
    within, between = fit_model(frame.assign(y=5 * usual - 3 * offer + random.normal(size=300))).clear_claims[:2]
    assert (within.columns, between.columns) == (["price"], ["price", "shop"])
    assert within.estimate < 0 < between.estimate


@pytest.mark.parametrize(("place", "sways"), [(0, False), (1, True)])
def test_an_unusual_row_is_a_caution_only_if_it_changes_a_claim(place, sways):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(400, 2)), columns=["strong", "weak"])
    frame["y"] = 10 * frame.strong + 0.3 * frame.weak + random.normal(size=400)
    frame.iloc[0, place] = 12
    frame.loc[0, "y"] = 10 * frame.strong[0] - 14
    model = fit_model(frame, search=False)
    assert bool(model.finding("influential")) == sways == any(claim.is_swayed for claim in model.claims)


def test_columns_that_overlap_are_told_plainly_where_none_is_clear_alone():
    random = np.random.default_rng(2)
    size = random.uniform(-2, 2, 60)
    frame = pd.DataFrame({f"measure {name}": size + 0.7 * random.normal(size=60) for name in "abcdefgh"})
    frame["y"] = size + 0.7 * random.normal(size=60)
    claims = fit_model(frame).clear_claims
    assert claims
    for claim in claims:
        assert claim.kind == "plain"
        slope = np.polyfit(frame[claim.id], frame.y, 1)[0]
        assert claim.estimate == pytest.approx(slope * claim.comparison.step)


def test_series_with_no_time_column_that_wander_alike_are_seldom_linked():
    tables = (np.random.default_rng(seed).normal(size=(200, 2)).cumsum(axis=0) for seed in range(12))
    assert sum(bool(clear(fit_model(pd.DataFrame(table, columns=["x", "y"])))) for table in tables) <= 2


def test_the_steady_gap_between_two_wandering_series_is_clear():
    random = np.random.default_rng(0)
    common = np.tile(random.normal(size=80).cumsum(), 2)
    frame = pd.DataFrame({"year": np.tile(np.arange(1930, 2010), 2), "race": np.repeat(["men", "women"], 80)})
    frame["y"] = common + 8 * (frame.race == "women") + 0.2 * random.normal(size=160)
    assert "race" in clear(fit_model(frame, search=False))


def test_a_link_against_its_plain_direction_needs_more_evidence():
    random = np.random.default_rng(0)
    main, own, noise = random.normal(size=(3, 200))
    frame = pd.DataFrame({"main": main, "side": main + 1.2 * own})
    noise = smf.ols("noise ~ main + side", frame.assign(noise=noise)).fit().resid
    claim = claim_on(fit_model(frame.assign(y=2 * main - 0.14 * frame.side + noise)), "side")
    assert 0.005 < claim.p_value < 0.05
    assert not claim.clear


def test_a_curve_with_many_knots_is_not_held_to_scheffe_alone():
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 3000)
    model = fit_model(pd.DataFrame({"x": x, "y": np.sin(3 * x) + random.normal(size=3000)}))
    (association,), width = model.associations, model.fit.matrix.terms[0].width
    by_scheffe = min(model.comparer.p_value(leg, picked_from=width) for leg in association.legs)
    assert min(map(model.comparer.p_value, association.legs)) < association.p_value < by_scheffe
