"""Experiments, and links that differ within and between units."""

import numpy as np
import pandas as pd
import pytest
from recognizing import having, noise, read, roles_of

from kaiki.analyses.roles import Groups
from kaiki.analyses.roles.within import find_within

ROWS = 120


def trial(heading="treatment", levels=("drug", "placebo")):
    arm = np.arange(ROWS) % len(levels)
    columns = {
        "pretest": noise(ROWS, 1),
        "age": 40 + 9 * noise(ROWS, 2),
        "mood": noise(ROWS, 3),
        "y": noise(ROWS, 4) + arm,
    }
    return pd.DataFrame({heading: np.array(levels)[arm], "block": np.arange(ROWS) // 30 + 1, **columns})


@pytest.mark.parametrize(
    ("heading", "levels", "control"),
    [
        ("treatment", ("drug", "placebo"), "placebo"),
        ("群", ("介入群", "対照群"), "対照群"),
        ("treat", (1, 0), "0"),
        ("group", ("phonics", "stories", "drill"), None),
    ],
)
def test_a_treatment_is_adjusted_for_baselines_and_blocks_only(heading, levels, control):
    roles = roles_of(trial(heading, levels))
    assert (roles.experiment.treatment, roles.experiment.control) == (heading, control)
    assert roles.predictors == (heading, "block", "pretest", "age") and having(roles, "unused") == {"mood"}


def test_the_targets_first_measurement_is_a_baseline():
    frame = trial().rename(columns={"y": "pain2", "pretest": "pain1", "mood": "pain3"})
    assert roles_of(frame, "pain2").predictors == ("treatment", "block", "pain1", "age")


def test_a_measure_that_the_treatment_changed_is_left_out():
    frame = trial()
    assert "mood" not in roles_of(frame.assign(mood=frame.mood + 3 * (frame.treatment == "drug"))).predictors


def test_another_factor_of_the_design_stays_though_a_row_is_lost():
    assert "dose" in roles_of(trial().assign(dose=2.0 ** (np.arange(ROWS) // 2 % 6))[:-1]).predictors


def test_uneven_arms_of_0_and_1_are_an_experiment_if_enough_columns_are_alike():
    frame = trial("trt", (1, 0, 0)).rename(columns={"y": "re78", "pretest": "re74"})
    assert roles_of(frame, "re78").predictors == ("trt", "block", "re74", "age")
    assert roles_of(frame[["trt", "age", "re78"]], "re78").experiment is None


def test_matched_sets_are_groups_and_no_quantity():
    frame = pd.DataFrame({"stratum": np.arange(ROWS) // 3 + 1, "dose": noise(ROWS), "y": np.arange(ROWS) % 3 == 0})
    assert having(roles_of(frame), "unit") == {"stratum"}


@pytest.mark.parametrize(
    ("heading", "count", "is_label"),
    [
        ("sex", 2, True),
        ("occupation", 7, True),
        ("職種", 5, True),
        ("worker", 4, True),
        ("floors", 2, False),
        ("grade", 5, False),
    ],
)
def test_codes_are_categories(heading, count, is_label):
    frame = pd.DataFrame({heading: np.arange(ROWS) % count + 1, "mood": noise(ROWS), "y": noise(ROWS, 2)})
    assert roles_of(frame).categorical == (heading,) * is_label


@pytest.mark.parametrize(
    ("means", "is_label"),
    [
        ((3, 0, 4, 1, 0, 4, 0, 3), True),
        ((0, 0, 0, 1, 4, 5, 5, 5), False),
        ((0, 3, 4, 5, 5, 4, 2, 0), False),
        ((0,) * 8, False),
    ],
)
def test_numbers_from_one_whose_means_jump_about_are_labels_under_any_heading(means, is_label):
    level = np.arange(ROWS) % 8
    frame = pd.DataFrame({"thing": level + 1, "mood": noise(ROWS), "y": np.take(means, level) + noise(ROWS, 2)})
    assert roles_of(frame).categorical == ("thing",) * is_label


def test_a_counter_headed_t_orders_a_series():
    frame = pd.DataFrame({"t": np.arange(ROWS) + 1, "mood": noise(ROWS), "y": noise(ROWS, 2).cumsum()})
    assert having(roles_of(frame), "time") == {"t"}


def test_a_counter_beside_the_date_is_no_predictor():
    dates = pd.date_range("2020-01-01", periods=ROWS)
    frame = pd.DataFrame({"date": dates, "t": 24 * np.arange(ROWS), "mood": noise(ROWS), "y": noise(ROWS, 2).cumsum()})
    assert roles_of(frame).predictors == ("date", "mood")


def test_many_numbered_places_are_groups():
    district = np.arange(ROWS) % 20
    frame = pd.DataFrame({"district": district + 1, "mood": noise(ROWS), "y": 2 * noise(20)[district] + noise(ROWS, 2)})
    assert having(roles_of(frame), "unit") == {"district"}


def test_a_code_of_three_values_with_many_gaps_is_no_unit():
    party = pd.Series(np.arange(ROWS) % 3)
    frame = pd.DataFrame({"pid": party.mask(party.index % 4 == 0), "y": 3 * (party == 1) + noise(ROWS)})
    assert not having(roles_of(frame), "unit")


NO_EXPERIMENTS = {
    "the treated are older": lambda: trial().assign(age=lambda f: f.age + 12 * (f.treatment == "drug")),
    "uneven, with no control": lambda: trial(levels=("surgery", "pills", "pills", "pills")),
    "unbalanced, with no control": lambda: trial(levels=("x", "z")).assign(mood=lambda f: f.mood + f.index % 2 * 2),
    "cases and controls": lambda: trial("group", ("case", "control")),
    "any groups": lambda: trial("group", ("north", "south")).drop(columns="pretest"),
    "two treatments": lambda: trial().assign(diet=np.where(np.arange(ROWS) % 4 < 2, "control", "rich")),
}


@pytest.mark.parametrize("kind", NO_EXPERIMENTS)
def test_a_heading_is_not_enough_for_an_experiment(kind):
    roles = roles_of(NO_EXPERIMENTS[kind]())
    assert roles.experiment is None and "mood" in roles.predictors


def test_named_predictors_make_no_experiment():
    assert roles_of(trial(), features=("treatment", "mood")).experiment is None


def stores(within, between, seed=0):
    random, store = np.random.default_rng(seed), np.repeat(np.arange(30), 8)
    usual, change = random.normal(20, 3, 30)[store], random.normal(size=len(store))
    errors = random.normal(0, 4, 30)[store] + random.normal(0, 2, len(store))
    columns = {"price": usual + change, "staff": random.normal(size=len(store))}
    return pd.DataFrame({"store": [f"S{n}" for n in store], **columns, "y": between * usual + within * change + errors})


def test_a_link_that_differs_within_units_is_found_with_both_slopes():
    (found,) = roles_of(stores(-3, 5)).within
    assert (found.column, found.within, found.between) == ("price", pytest.approx(-3, abs=0.4), pytest.approx(5, abs=1))


def test_one_link_is_seldom_taken_for_two():
    # Each table is one stretch of the rows, so that they are read once.
    data = read(pd.concat([stores(1, 1, seed) for seed in range(40)], ignore_index=True))
    groups, y = Groups.of(data.frame.store[:240]), data.frame.y.to_numpy()
    tables = np.arange(len(y)).reshape(40, 240)
    assert sum(bool(find_within(data, rows, y[rows], ["price", "staff"], groups, None)) for rows in tables) <= 1
    assert not roles_of(stores(50, 60)).within
