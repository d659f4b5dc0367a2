"""The shape, the values and the absences that a page tells agree with the rows."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fitting import codes, comparison, fit_model
from presenting import page
from scipy.special import expit

from kaiki.analyses.claims.reach import lies_within_data
from kaiki.analyses.models.comparisons.unadjusted import reversals_of


def claim_of(model, name):
    return next(claim for claim in model.claims if claim.id == name)


def test_a_plain_link_that_turns_is_told_as_a_curve():
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 300)
    shadows = {f"s{each}": random.normal(size=300) for each in range(2)}
    frame = pd.DataFrame({"x": x, **shadows, "y": -np.abs(x - 3) + random.normal(size=300)})
    # With its twin in the model, neither is clear, and each is looked at alone.
    frame["rest"] = x + frame.s0 * 4 - frame.s1 * 4 + random.normal(size=300) / 50
    claim = claim_of(fit_model(frame, search=False), "x")
    assert claim.clear and claim.kind == "plain" and claim.association.shape == "turns"


@pytest.mark.parametrize(("floor", "shape"), [(0, "steady"), (0.05, "levels_off")])
def test_a_curve_levels_off_only_if_its_rows_do(floor, shape):
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 300)
    y = 100 * np.maximum(np.exp(-0.8 * x), floor) * random.lognormal(0, 0.15, 300)
    assert claim_of(fit_model(pd.DataFrame({"x": x, "y": y})), "x").association.shape == shape


@pytest.mark.parametrize("seed", [1, 2])
def test_the_peak_of_a_broad_top_is_put_in_its_middle(seed):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 100, 800)
    y = np.minimum(50 - np.abs(x - 50), 25) + random.normal(0, 6, 800)
    assert claim_of(fit_model(pd.DataFrame({"x": x, "y": y})), "x").association.legs[0].end == pytest.approx(50, abs=7)


def test_a_curve_pieced_together_from_unlike_rows_does_not_overshoot_them():
    random, weak = np.random.default_rng(0), np.arange(400) % 2 == 0
    dose = np.where(weak, random.choice([0, 1, 3, 10, 30, 100], 400), random.choice([0, 0.1, 0.2, 0.5, 1], 400))
    y = np.where(weak, 1.2 / (1 + dose / 10), 2 / (1 + dose / 0.2)) + random.normal(0, 0.05, 400)
    claim = claim_of(fit_model(pd.DataFrame({"dose": dose, "kind": np.where(weak, "p", "q"), "y": y})), "dose")
    assert claim.comparison.before == pytest.approx(y[dose == 0].mean(), abs=0.25)


def test_a_curve_is_read_only_at_the_settings_that_were_tried():
    random = np.random.default_rng(0)
    dose = random.choice([0, 0.1, 0.2, 0.5, 1, 3, 10, 30, 100], 400)
    y = np.where(dose < 2, 2 / (1 + dose / 0.2), 1.2 / (1 + dose / 10)) + random.normal(0, 0.05, 400)
    profile = fit_model(pd.DataFrame({"dose": dose, "y": y})).associations[0].profile
    assert set(profile.values) == set(dose)


def test_no_chance_is_quoted_that_its_rows_are_far_from():
    random = np.random.default_rng(0)
    treated = random.random(3000) < 0.3
    risk = random.normal(3.2 * treated, 1)
    y = random.random(3000) < expit(-2.5 * risk + 3 * treated)
    model = fit_model(pd.DataFrame({"risk": risk, "care": np.where(treated, "p", "q"), "y": y}), search=False)
    comparison = claim_of(model, "care").comparison
    told = {comparison.reference: comparison.before, comparison.level: comparison.after}
    assert told["p"] == pytest.approx(y[treated].mean(), abs=0.4)


@pytest.mark.parametrize(("rows", "is_slight"), [(30, False), (1000, True)])
def test_a_link_is_absent_only_if_the_data_could_have_shown_it(rows, is_slight):
    x, idle, noise = np.random.default_rng(0).normal(size=(3, rows))
    model = fit_model(pd.DataFrame({"x": x, "idle": 100 * idle, "y": x / 2 + noise}), search=False)
    assert claim_of(model, "idle").is_slight == is_slight


def test_a_design_that_is_listed_cell_by_cell_is_no_series():
    frame = pd.MultiIndex.from_product([[0, 1], [5, 10], [1.5, 3], range(8)], names=[*"pqr", "copy"]).to_frame(False)
    y = 2.0 * (frame.p * (frame.q == 5)) + np.random.default_rng(0).normal(0, 0.3, len(frame))
    assert "autocorrelation" not in codes(fit_model(frame.drop(columns="copy").assign(y=y), search=False))


def test_neither_a_set_input_nor_one_giant_row_makes_a_leak():
    random = np.random.default_rng(0)
    volts, length = np.tile([0.8, 1.2, 1.6, 2, 2.4], 20), np.append(random.uniform(2, 10, 99), 300)
    for x, noise in ((volts, 0.05), (length, 1.5)):
        assert "leakage" not in codes(fit_model(pd.DataFrame({"x": x, "y": x + random.normal(0, noise, 100)})))


def test_a_link_that_could_double_a_rare_event_is_not_absent():
    x, idle, chance = np.random.default_rng(0).random((3, 400))
    model = fit_model(pd.DataFrame({"x": x, "idle": idle, "y": chance < 0.05 * x}), search=False)
    assert not claim_of(model, "idle").is_slight


def test_a_weak_hump_in_many_rows_is_not_told_as_a_rise():
    random = np.random.default_rng(0)
    age = random.uniform(6, 18, 10_000)
    y = random.random(len(age)) < expit(-1.1 - 0.011 * (age - 13.5) ** 2)
    assert claim_of(fit_model(pd.DataFrame({"x": age, "y": y})), "x").association.shape not in (None, "straight")


@pytest.mark.parametrize("people", [5, 7, 9])
def test_a_number_that_varies_within_a_few_people_has_its_claim(people):
    subject, dose = np.divmod(np.arange(people * 12), 12)
    y = dose + np.random.default_rng(0).normal(size=len(dose))
    frame = pd.DataFrame({"patient": [f"p{each}" for each in subject], "sex": subject % 2, "dose": dose, "y": y})
    model = fit_model(frame, group="patient")
    assert model.fit.frame.people and claim_of(model, "dose").clear


def rippled(slope):
    """A curve of several turns in x, under a column that goes with x and so tilts the plain rows by `slope`."""
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 1500)
    other = x + random.normal(0, 4, 1500)
    return pd.DataFrame({"x": x, "z": other, "y": x / 5 * np.cos(2 * x) + slope * other + random.normal(size=1500)})


@pytest.mark.parametrize(("slope", "kind"), [(0, "link"), (-2, "plain")])
def test_a_curve_of_many_turns_is_not_said_to_peak_where_the_rows_are_low(slope, kind):
    claim = claim_of(fit_model(rippled(slope)), "x")
    assert claim.kind == kind and (claim.association.shape == "waves") == (kind == "link")


def test_no_largest_difference_is_given_that_passes_over_a_column(monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=["a", "b", "y"])
    assert fit_model(frame).largest_allowed
    monkeypatch.setattr("kaiki.analyses.claims.page.lies_within_data", lambda claim, _: claim.id != "a")
    assert fit_model(frame).largest_allowed is None


def test_a_straight_line_under_a_log_link_is_not_told_as_one_percentage():
    random = np.random.default_rng(0)
    x, others = random.uniform(5, 200, 600), pd.DataFrame(random.normal(size=(600, 4)), columns=list("abcd"))
    english, _ = page(others.assign(x=x, y=x * np.exp(others.sum(axis=1) / 5 + random.normal(0, 0.1, 600))))
    first, second = (each.split("(95%")[0] for each in english["findings"][0].items[:2])
    assert " in x, " in first and "%" not in first and "%" in second


@pytest.mark.parametrize(("tilt", "shape"), [(0, "turns"), (3, "partly")])
def test_a_peak_is_told_only_if_the_rows_fall_after_it(tilt, shape):
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 1500)
    z = np.maximum(x - 5, 0) + random.normal(0, 2, 1500)
    frame = pd.DataFrame({"x": x, "z": z, "y": -3 * np.abs(x - 5) + tilt * z + random.normal(size=1500)})
    association = claim_of(fit_model(frame), "x").association
    assert association.shape == shape and association.legs[0].estimate > 0


@pytest.mark.parametrize("is_step", [True, False])
def test_a_slope_that_is_only_a_step_from_zero_says_so(is_step):
    random = np.random.default_rng(0)
    x = random.integers(1, 6, 400) * (random.random(400) < 0.5)
    english, japanese = page(
        pd.DataFrame({"x": x, "y": (3 * (x > 0) if is_step else x) + random.normal(size=400)}), search=False
    )
    assert ("mainly a gap between cases with x at 0" in english["findings"][0].items[0]) == is_step
    assert ("xが0の場合" in japanese["findings"][0].items[0]) == is_step
    assert ("for each" in english["conclusion"][1].items[0]) != is_step


def test_twins_move_as_they_do_where_the_other_columns_are_alike():
    random = np.random.default_rng(0)
    late, own, rest, noise = np.arange(600) % 2, *random.normal(size=(3, 600))
    tax = own + 2 * late
    price = tax + 4 * late + rest / 10
    frame = pd.DataFrame({"tax": tax, "price": price, "era": np.where(late, "late", "early")})
    model = fit_model(frame.assign(y=-price + 4 * late + noise / 4), search=False)
    assert set(model.comparer.support.members("tax")) == {"tax", "price"}
    step = comparison(model, "tax")
    assert step.estimate / step.step == pytest.approx(-1, abs=0.1)


def test_a_few_far_rows_do_not_make_a_slope_a_step():
    random = np.random.default_rng(0)
    x = random.integers(1, 4, 2000) * (random.random(2000) < 0.1)
    x[:4] = 15
    y = np.where(x < 15, 2 * x, 1) + random.normal(0, 3, 2000)
    text = page(pd.DataFrame({"x": x, "y": y}), search=False)[0]["findings"][0].items[0]
    assert "higher" in text and "no clear trend" not in text


@pytest.mark.parametrize(("bend", "shape"), [(0, "straight"), (0.12, "steady")])
def test_a_pace_is_uneven_only_if_the_curve_surely_bends(bend, shape):
    random = np.random.default_rng(0)
    x = random.uniform(-3, 3, 300)
    y = x + bend * x**2 + random.normal(0, 0.5 if bend else 3, 300)
    assert claim_of(fit_model(pd.DataFrame({"x": x, "y": y}), curve=["x"]), "x").association.shape == shape


def test_a_few_rows_that_lie_apart_make_no_turn():
    random = np.random.default_rng(0)
    x = np.r_[random.normal(4.4, 0.11, 44), 3.48, 3.49, 3.49, 3.5]
    y = np.r_[5 + 3 * (x[:44] - 4.4), 5.4, 5.5, 5.5, 5.6] + random.normal(0, 0.2, 48)
    (claim,) = fit_model(pd.DataFrame({"x": x, "y": y})).clear_claims
    assert not claim.association.turns and claim.estimate > 0


def test_a_curve_within_units_owes_nothing_to_the_gaps_between_them():
    random, unit = np.random.default_rng(0), np.repeat(np.arange(100), 12)
    level = random.uniform(5, 9, 100)[unit]
    x = level + random.normal(0, 0.25, 1200)
    model = fit_model(pd.DataFrame({"firm_id": unit, "x": np.exp(x), "y": x + 3 * level + random.normal(0, 0.3, 1200)}))
    leg = next(each for each in model.associations if each.variable == "x").legs[0]
    assert "x" in model.fit.frame.within and leg.estimate == pytest.approx(np.log(leg.end / leg.start), rel=0.3)


def test_a_dip_where_most_rows_lie_does_not_reverse_a_curve_that_rises():
    random = np.random.default_rng(0)
    x = random.lognormal(0, 1, 3000)
    other = np.log(x) + random.normal(size=3000)
    y = np.where(x < 1.5, -x, 0.3 * x - 1.95) + 2 * other + random.normal(0, 0.3, 3000)
    model = fit_model(pd.DataFrame({"x": x, "other": other, "y": y}))
    association = next(each for each in model.associations if each.variable == "x")
    rising = replace(association, shape="steady", legs=(replace(association.lead, estimate=1.0),))
    assert association.lead.estimate < 0 < association.lead.unadjusted
    assert not reversals_of(model.comparer, [rising])


def test_no_peak_is_named_where_other_rows_lie_clearly_higher():
    random = np.random.default_rng(0)
    x = random.uniform(0, 100, 300)
    y = np.sin(x / 5) * (1 + x / 200) + random.normal(0, 0.1, 300)
    model = fit_model(pd.DataFrame({"x": x, "y": y}))
    claim, data = claim_of(model, "x"), model.comparer.averager.data
    assert claim.association.shape == "waves" and lies_within_data(claim, model.comparer)
    data.y[np.abs(data.frame.cases["x"] - 39) < 5] += 0.6
    assert not lies_within_data(claim, model.comparer)


def test_a_curve_is_said_to_level_off_only_as_far_as_it_is_read():
    random = np.random.default_rng(0)
    x = random.uniform(0, 100, 900)
    english, _ = page(pd.DataFrame({"x": x, "y": np.minimum(x, 30) + random.normal(size=900)}))
    assert re.search(r"much less from there to 9\d", str(english["findings"]))
