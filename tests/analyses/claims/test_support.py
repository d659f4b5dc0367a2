"""A comparison stays among rows that could occur, and within what the target can be."""

import numpy as np
import pandas as pd
import pytest
from fitting import comparison, fit_model
from presenting import page

import kaiki
from kaiki.analyses.models.comparisons.unadjusted import plain_comparer

RANDOM = np.random.default_rng(0)
X, Z, NOISE = RANDOM.normal(size=(3, 600))


def test_twins_move_together_and_have_one_claim():
    frame = pd.DataFrame({"steps": X, "distance": X + Z / 8, "y": 3 * (X + Z / 8) - 2 * X + NOISE / 4})
    (claim,) = fit_model(frame).claims
    assert sorted(claim.columns) == ["distance", "steps"] and claim.estimate == pytest.approx(1, abs=0.1)


def test_a_level_takes_the_category_that_it_fixes_along():
    station = np.arange(600) % 6
    city = np.where(np.arange(600) < 6, 1 - station // 3, station // 3)
    frame = pd.DataFrame({"city": np.array(["east", "west"])[city], "station": np.array(list("pqrstu"))[station]})
    model = fit_model(frame.assign(y=NOISE + 20 * (np.arange(600) < 3) + 2 * (station > 2)))
    plain = (
        model.fit.data.y[model.fit.frame.cases["city"] == 1].mean()
        - model.fit.data.y[model.fit.frame.cases["city"] == 0].mean()
    )
    assert abs(comparison(model, "city").estimate) == pytest.approx(abs(plain), rel=0.02)


def test_levels_are_compared_where_both_occur():
    size = np.where(Z > 0, 2 + 8 * RANDOM.random(600), 4 * RANDOM.random(600))
    frame = pd.DataFrame({"kind": np.where(Z > 0, "large", "small"), "size": size, "y": size * (Z > 0) + NOISE / 10})
    model = fit_model(frame, search=False, interact=("kind:size",), reference={"kind": "small"})
    assert comparison(model, "kind").estimate == pytest.approx(3, abs=0.2)


def test_levels_that_share_no_values_give_their_plain_difference():
    size = np.where(Z > 0, 10, 0) + RANDOM.random(600)
    frame = pd.DataFrame({"kind": np.where(Z > 0, "large", "small"), "size": size, "y": size + NOISE})
    model = fit_model(frame, reference={"kind": "small"})
    claim = next(each for each in model.claims if each.id == "kind")
    assert np.isnan(comparison(model, "kind").estimate)
    assert (claim.kind, claim.columns) == ("entangled", ["kind", "size"])
    assert claim.estimate == pytest.approx(frame.y[Z > 0].mean() - frame.y[Z <= 0].mean())


def test_a_profile_takes_no_row_far_from_its_own_value():
    """The product is small wherever rows occur, and would be huge for a cold row in a hot month."""
    month = X + Z * 0.85
    frame = pd.DataFrame({"heat": X, "month": month, "y": X * month + NOISE / 10})
    model = fit_model(frame, search=False, curve=("heat",), interact=("heat:month",))
    assert next(each for each in model.associations if each.column == "heat").shape == "turns"


def test_no_prediction_or_interval_leaves_a_rating_scale():
    rating = np.clip(np.round(4 + 2 * X + NOISE / 3), 1, 5)
    model = fit_model(pd.DataFrame({"x": X, "y": rating}), model="linear", curve=("x",))
    band = model.claims[0].association.profile.band
    assert 1 <= band.min() < band.max() <= 5


def test_a_gap_between_chances_stays_under_one():
    frame = pd.DataFrame({"kind": ["a"] * 6 + ["b"] * 6, "y": [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1]})
    assert -1 <= comparison(fit_model(frame), "kind").ci_low < comparison(fit_model(frame), "kind").ci_high <= 1


def test_a_flag_with_a_few_fractions_gets_no_curve():
    flag = np.where(np.arange(600) < 40, RANDOM.random(600) / 20, Z > 0.5)
    model = fit_model(pd.DataFrame({"flag": flag, "y": 3 * (flag > 0) + NOISE}))
    assert not model.curves and comparison(model, "flag").kind == "switch"


def test_a_pooled_level_is_no_claim():
    kind = np.where(np.arange(600) < 30, [f"rare {each // 3}" for each in range(600)], np.where(Z > 0, "a", "b"))
    model = fit_model(pd.DataFrame({"kind": kind, "y": NOISE + 5 * (np.arange(600) < 30)}))
    assert not comparison(model, "kind", "(other)").spans_zero and not model.clear_claims


def test_a_reversal_is_found_for_a_curve_and_behind_twins():
    size = X + Z
    frame = pd.DataFrame({"size": size, "age": X, "wear": X + NOISE / 10})
    model = fit_model(frame.assign(y=6 * X - np.logaddexp(0, size) - size / 2 + RANDOM.normal(size=600) / 2))
    reversal = next(each for each in model.findings if each.code == "reversal")
    assert "size" in model.curves
    assert reversal.columns == ["size"] and reversal.details["explained_by"] in ("age", "wear")


def test_a_step_that_takes_rows_past_zero_keeps_the_lines_slope():
    random = np.random.default_rng(0)
    x = random.lognormal(5, 1.2, 2000).clip(0, 3000)
    frame = pd.DataFrame({"x": x, "y": (x * (1 + 0.2 * random.normal(size=2000))).clip(0)})
    own = fit_model(frame, search=False, step={"x": 1000}).comparisons[0]
    assert [own.estimate, own.unadjusted] == pytest.approx([1000 * np.polyfit(x, frame.y, 1)[0]] * 2)


def test_a_slope_is_not_quoted_for_a_level_in_which_the_number_never_varies():
    random = np.random.default_rng(0)
    body = random.choice(["coupe", "sedan", "wagon"], 900)
    size = np.where(body == "wagon", 4, random.uniform(4, 8, 900))
    y = (size - 6) * np.where(body == "coupe", 3, 1) + random.normal(size=900)
    (interaction,) = fit_model(pd.DataFrame({"body": body, "size": size, "y": y})).moderations
    assert [each.at for each in interaction.subgroups] == ["coupe", "sedan"]


def test_a_category_too_fine_to_tell_does_not_hide_the_number_that_describes_it():
    random = np.random.default_rng(0)
    blend = np.repeat(np.arange(12), 3)
    frame = pd.DataFrame({"oil": [f"type {each}" for each in blend], "density": random.normal(size=12)[blend]})
    model = fit_model(frame.assign(y=3 * frame.density + random.normal(size=36)))
    assert (model.group, [claim.id for claim in model.clear_claims]) == ("oil", ["density"])


def test_nothing_reverses_beside_a_column_that_all_but_gives_the_target():
    random = np.random.default_rng(0)
    cause = random.normal(size=300)
    frame = pd.DataFrame({"cause": cause, "near": cause + random.normal(size=300)})
    assert fit_model(frame.assign(y=frame.near + random.normal(size=300))).reversals
    assert not fit_model(frame.assign(y=frame.near + 0.05 * random.normal(size=300))).reversals


def test_a_bound_beyond_the_targets_whole_range_is_not_told():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(14, 5))).add_prefix("x")
    frame["x5"] = frame.sum(axis=1) + 0.2 * random.normal(size=14)
    model = fit_model(frame.assign(y=random.normal(size=14)), features=list(frame))
    assert (model.clear_claims, model.largest_allowed) == ([], None)


def test_the_means_of_twins_move_together_between_units():
    random, firm = np.random.default_rng(0), np.arange(1200) // 6
    size, gap = 3 * random.normal(size=200)[firm], 0.4 * random.normal(size=200)[firm]
    step, wobble, error = random.normal(size=(3, 1200))
    frame = pd.DataFrame({"firm": firm, "sales": size + step, "inputs": size + gap + step + wobble / 5})
    model = fit_model(frame.assign(y=2 * size - 3 * gap + step / 2 + error / 2), group="firm")
    assert [claim.estimate > 0 for claim in model.claims if claim.kind == "between"] == [True]


def test_a_plain_fit_to_rows_of_one_class_is_separated():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=400), "y": random.choice(["yes", "no"], 400)})
    fit = fit_model(frame).comparer.fit
    comparer = plain_comparer(fit.family, fit.data.take(fit.data.y == 0), "x")
    assert comparer.fit.is_penalized


def test_a_column_that_one_class_never_has_stops_only_the_model_of_complete_rows(tmp_path):
    is_yes = X + NOISE > 1
    frame = pd.DataFrame({"x": X, "z": np.where(is_yes, np.nan, Z), "y": np.where(is_yes, "yes", "no")})
    results = kaiki.report(frame, target="y", out=tmp_path).results["analyses"]
    assert results["model"]["claims"][0]["clear"] and "not_applicable" in results["logistic"]


def test_a_twin_that_a_category_holds_still_is_not_said_to_move():
    random, route = np.random.default_rng(0), np.arange(900) % 9
    distance, wind, late = 100.0 * (1 + route * 7 % 9), random.normal(0, 20, 900), random.normal(0, 30, 900)
    frame = pd.DataFrame({"route": np.array([*"pqrstuvwx"])[route], "distance": distance + random.normal(0, 1, 900)})
    frame = frame.assign(flown=distance + wind, late=late, y=wind + late + random.normal(0, 5, 900))
    model = fit_model(frame, search=False)
    assert "distance" in model.comparer.support.members("flown") and not model.comparer.support.followers("flown")


def test_the_largest_difference_allowed_may_lie_between_two_levels_that_are_not_the_reference():
    noise = np.random.default_rng(0).normal(size=120)
    level = np.repeat([*"pqrs"], [60, 10, 10, 40])
    y = noise - pd.Series(noise).groupby(level).transform("mean") + 0.05 * (level == "q") - 0.05 * (level == "r")
    y -= 0.2 * (level == "s")
    largest = fit_model(pd.DataFrame({"level": level, "y": y})).largest_allowed
    assert {largest.level, largest.reference} == {"q", "r"}


def test_a_lesser_link_that_is_entangled_says_so():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(600, 5)), columns=list("abcde")).assign(size=random.uniform(0, 10, 600))
    frame["y"] = frame.sum(axis=1) + random.normal(size=600)
    frame["kind"] = np.where(frame["size"] > 5, "large", "small")
    english, japanese = (shown["findings"][0].note for shown in page(frame, features=tuple(frame.columns.drop("y"))))
    assert "cannot be told apart from size" in english and "sizeによる差とは区別できません" in japanese
