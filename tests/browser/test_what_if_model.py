"""What the what-if panel works out from a fitted model, and what it is given to do so."""

import json

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model, fit_ols, predict
from measured import duration_table, rate_table, scale_table, share_table, survey_table
from numpy.testing import assert_allclose
from scripting import in_panel, script_data

RANGE = ["prediction", "low", "high"]


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def in_percent(table):
    return table.assign(**{"hit rate (%)": 100 * table.pop("hits") / table.trials})


def rentals(rows=1500, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"hour": random.integers(0, 24, rows), "age": random.lognormal(2, 1, rows).round(2)})
    table["stand"] = random.choice([f"stand {letter}" for letter in "abcdefghijklmnopqrst"], rows)
    table["year"] = random.uniform(1990, 2020, rows).round(1)
    score = np.sin(table.hour / 2) + np.log(table.age) / 3 + table.stand.map(lambda name: ord(name[-1]) % 3) / 4
    return table.assign(y=random.poisson(np.exp(2 + score)))


@pytest.mark.parametrize("options", [{"model": "poisson"}, {"model": "linear", "log": ("age",)}])
def test_a_wide_model_with_sharp_curves_equals_predict_between_and_beyond_its_values(page, options):
    table, new = rentals(), rentals(40, 1).drop(columns="y")
    model = fit_model(table, curve=("hour", "age"), interact=("stand:year", "stand:age"), **options)
    new = new.assign(hour=new.hour * 1.13, age=new.age * np.geomspace(0.01, 30, 40))
    assert model.fit.matrix.size > 60
    assert_allclose(in_panel(page, model, new)[RANGE], predict(model, table, new)[RANGE], rtol=1e-4, atol=5e-3)


@pytest.mark.parametrize(
    ("family", "target", "table"),
    [
        ("poisson", "deaths", rate_table()),
        ("binomial", "hits", share_table()),
        ("binomial", "hit rate (%)", in_percent(share_table())),
        ("ordinal", "opinion", scale_table()),
        ("duration", "months", duration_table()),
        ("linear", "spend", survey_table()),
    ],
)
def test_every_kind_of_target_equals_predict(page, family, target, table):
    model, new = fit_model(table, target, search=False), table.head(12).drop(columns=target)
    if model.exposure:
        new[model.exposure] = np.geomspace(1, 1e5, 12).round()
    assert model.family == family
    assert_allclose(in_panel(page, model, new)[RANGE], predict(model, table, new)[RANGE], rtol=3e-4, atol=1e-4)


def test_a_row_with_a_level_to_itself_is_flagged_and_the_other_cases_keep_their_interval(page):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"a": random.normal(size=60), "g": ["alone", *random.choice(["p", "q"], 59)]})
    table["y"] = 2 * table.a + random.normal(size=60)
    new = pd.DataFrame({"a": [0.5, 2.0, 0.5], "g": ["p", "q", "alone"]})
    model = fit_model(table, search=False, pool_levels=False)
    found = in_panel(page, model, new)
    assert_allclose(found[RANGE][:2], predict(model, table, new)[RANGE][:2], atol=0.01)
    assert found.isLone.tolist() == [False, False, True]


def test_such_a_row_cannot_be_worked_out_from_the_covariance_and_the_mean_of_all_rows():
    def error(seed):
        a, noise = np.random.default_rng(seed).normal(size=(2, 200))
        table = pd.DataFrame({"a": a, "g": ["alone", *["p"] * 199], "y": 9 * a + noise})
        data = script_data(fit_ols(table))
        (unit, constant), (slope_unit, *slope) = data["interval"]["root"][:2]
        narrowest = data["inputs"][0]["typical"] - unit * constant * slope[0] / (slope_unit * np.square(slope).sum())
        return a.sum() - 199 * narrowest - a[0]

    assert 0.5 < np.std([error(seed) for seed in range(8)]) < 3


def test_the_interval_holds_real_cases_when_few_inputs_are_set(page):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(2000, 30)) + 0.5 * random.normal(size=(2000, 1))).add_prefix("x")
    table["y"] = table @ np.linspace(2, 1, 30) + random.normal(size=2000)
    model, new = fit_ols(table[:1500]), table[1500:].reset_index(drop=True)
    labels = [each["label"] for each in script_data(model)["inputs"]]
    assert labels[:6] == [claim.id for claim in model.clear_claims[:6]]
    for count in (6, 15, 24):
        found = in_panel(page, model, new[labels[:count]])
        assert 0.92 < new.y.between(found.low, found.high).mean() < 0.995


def days(rows=600):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"temp": random.uniform(0, 30, rows).round(1), "hour": random.integers(0, 24, rows)})
    table["feels"] = (1.2 * table.temp + random.normal(0, 2, rows)).round(1)
    kind = random.choice(3, rows)
    table = table.assign(holiday=(kind == 0).astype(int), sale=(kind == 1).astype(int))
    return table.assign(y=table.temp + table.feels + 5 * table.holiday + table.hour + random.normal(size=rows))


def test_a_set_moves_together_and_combinations_that_never_occur_are_named(page):
    model = fit_model(days(), search=False)
    rows = pd.DataFrame([{"temp": 28}, {"temp": 28, "feels": 2}, {"holiday": 1, "sale": 1}, {"holiday": 1, "sale": 0}])
    found, inputs = in_panel(page, model, rows), {each["label"]: each for each in script_data(model)["inputs"]}
    assert found["values"][0][list(inputs).index("feels")] == pytest.approx(1.2 * 28, abs=1.5)
    assert found.unseen.tolist() == [[], [["feels", "temp"]], [["holiday", "sale"]], []]
    assert inputs["hour"]["stops"] == list(range(24)) and inputs["sale"]["kind"] == "level"


def test_among_people_no_knot_and_no_combination_points_at_one_of_them():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"age": random.uniform(20, 60, 36).round(3), "sex": ["female", "male"] * 18})
    table["salary"] = 300 + (table.age - 40) ** 2 + random.normal(0, 10, 36)

    def data(women):
        is_member = np.where(table.sex == "male", table.index > 6 + 2 * women, table.index < 2 * women)
        union = np.where(is_member, "yes", "no")
        return script_data(fit_model(table.assign(union=union), "salary", curve=("age",)))

    assert data(0)["usualRanges"] and data(0)["unseen"] and data(0)["unseen"] == data(1)["unseen"]
    assert not any(str(age) in json.dumps(data(0)) for age in np.sort(table.age)[[0, 1, 2, 3, -4, -3, -2, -1]])


def test_the_cap_does_not_tell_the_highest_pay():
    def limits(highest):
        random = np.random.default_rng(0)
        table = pd.DataFrame({"age": random.uniform(20, 60, 300), "sex": ["female", "male"] * 150})
        table["salary"] = 300 + (table.age - 40) ** 2 + random.normal(0, 10, 300)
        model = fit_model(table.assign(salary=table.salary.mask(table.salary == table.salary.max(), highest)), "salary")
        assert np.isfinite(model.fit.family.limits[1])
        return script_data(model)["limits"]

    assert limits(750) == limits(800)


def test_the_panel_starts_from_a_combination_that_occurs():
    random = np.random.default_rng(0)
    day = random.uniform(0, 100, 900)
    table = pd.DataFrame({"depth": day, "layer": np.array(["sand", "clay", "rock"])[np.searchsorted([40, 70], day)]})
    table["y"] = day + 30 * (table.layer == "clay") + random.normal(size=900)
    layer = next(each for each in script_data(fit_ols(table))["inputs"] if each["label"] == "layer")
    assert layer["levels"][layer["typical"]] == "clay"
