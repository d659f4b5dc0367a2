"""Second measures of the target, codes that pass for amounts, and tables that are too wide or hold frequencies."""

import itertools

import numpy as np
import pandas as pd
import pytest
from fitting import fit_logistic, fit_model
from recognizing import having, noise, plain_table, read, roles_of

from kaiki import NotApplicable
from kaiki.analyses.roles import counted_dimension, find_weights
from kaiki.analyses.roles.exposures import named_exposure
from kaiki.analyses.roles.sizes import shared_size

TABLE = plain_table()
ROWS = np.arange(len(TABLE))


@pytest.mark.parametrize(
    ("target", "heading", "leaves"),
    [
        ("speed", "estspeed", True),
        ("lscore", "addscore", True),
        ("sales", "Predicted Sales", True),
        ("売上", "売上予測", True),
        ("Y1", "Y3", True),
        ("speed", "lagspeed", False),
        ("weight", "height", False),
        ("price", "oil price", False),
        ("age", "mileage", False),
    ],
)
def test_a_close_column_leaves_only_under_the_targets_own_heading(target, heading, leaves):
    frame = TABLE.assign(**{heading: TABLE.y + 5 * noise()}).rename(columns={"y": target})
    assert having(roles_of(frame, target), "outcome") == ({heading} if leaves else set())


@pytest.mark.parametrize(("heading", "leaves"), [("mood 6m", True), ("mood 1m", False)])
def test_a_later_measurement_leaves_though_it_is_less_close(heading, leaves):
    frame = TABLE.assign(**{heading: TABLE.y + 14 * noise()}).rename(columns={"y": "mood 2m"})
    assert bool(having(roles_of(frame, "mood 2m"), "outcome")) == leaves


def test_a_column_that_shares_the_targets_word_leaves_only_beside_another_such_outcome():
    frame = TABLE.assign(road_range=TABLE.y + 5 * noise()).rename(columns={"y": "mixed_range"})
    assert not having(roles_of(frame, "mixed_range"), "outcome")
    frame = frame.assign(max_mixed_range=TABLE.y + 5 * noise(seed=2))
    assert having(roles_of(frame, "mixed_range"), "outcome") == {"road_range", "max_mixed_range"}


def test_a_class_that_is_a_cut_of_a_number_is_found_in_a_hundred_rows():
    frame = plain_table(120).assign(y=lambda f: np.where(f.alpha < 18, "light", "usual"))
    assert having(roles_of(frame), "outcome") == {"alpha"}


def test_a_population_is_not_told_per_resident():
    people = np.exp(9 + noise()).round()
    frame = pd.DataFrame(
        {name: (people * (1 + noise(seed=len(name)) / 20)).round() for name in ("shops", "cars", "population 2020")}
    )
    data = read(frame.assign(**{"population 1990": people}).iloc[:, ::-1])
    assert shared_size(data, "shops", data.columns) and not shared_size(data, "population 2020", data.columns)


def test_the_items_that_add_up_to_a_sibling_leave_but_the_causes_behind_an_estimate_stay():
    items = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (len(TABLE), 4)), columns=list("pqrs"))
    frame = items.assign(alpha=TABLE.alpha, addscore=items.sum(axis=1), score=items.sum(axis=1) + 0.4 * noise())
    assert roles_of(frame, "score").predictors == ("alpha",)
    frame = TABLE.assign(estspeed=0.9 * TABLE.alpha + 1.1 * TABLE.beta).rename(columns={"y": "speed"})
    assert having(roles_of(frame, "speed"), "outcome") == {"estspeed"}


@pytest.mark.parametrize(("part", "leaves"), [("pay", True), ("hours", False)])
def test_columns_that_give_a_close_part_of_the_target_leave_with_it(part, leaves):
    frame = TABLE.assign(pay=100 * TABLE.y, hours=(40 + noise()).round(1), others=(900 * np.exp(noise(seed=2))).round())
    frame = frame.assign(y=frame.pay / frame.hours, whole=frame.others + 52 * frame[part])
    assert having(roles_of(frame), "outcome") == {"pay", "hours", *(["whole", "others"] if leaves else [])}


def test_a_ratio_to_the_row_before_is_an_outcome():
    assert having(roles_of(TABLE.assign(index=(100 * TABLE.y / TABLE.y.shift()).round(1))), "outcome") == {"index"}


def test_the_share_that_reaches_a_life_tables_next_row_gives_its_deaths_away():
    deaths = np.random.default_rng(0).integers(3, 40, 60)
    alive = pd.Series(2000 - np.cumsum(deaths))
    frame = pd.DataFrame({"age": range(60), "deaths": deaths, "number": alive, "ratio": alive.shift(-1) / alive})
    assert named_exposure(read(frame), "deaths", "number", None).parts == ("ratio",)


@pytest.mark.parametrize(
    ("heading", "is_sorted", "role"),
    [
        ("bcode", False, "unused"),
        ("county", True, "unused"),
        ("teacher", False, "predictor"),
        ("paid", True, "predictor"),
    ],
)
def test_many_whole_numbers_are_codes_by_their_heading(heading, is_sorted, role):
    codes = np.random.default_rng(0).choice(np.arange(1, 9000), len(TABLE), replace=False)
    assert roles_of(TABLE.assign(**{heading: np.sort(codes) if is_sorted else codes})).columns[heading].role == role


@pytest.mark.parametrize(("heading", "scale"), [("hospital", 0.7), ("fcode", 37)])
@pytest.mark.parametrize("is_jagged", [True, False])
def test_odd_codes_are_units_if_their_means_jump_about(heading, scale, is_jagged):
    unit = ROWS % 25
    means = 20 * noise(25) if is_jagged else 3 * np.arange(25)
    roles = roles_of(TABLE.assign(**{heading: scale * (unit + 1), "y": TABLE.y + means[unit]}))
    assert having(roles, "unit") == ({heading} if is_jagged else set())


def test_products_with_dummies_are_an_interaction_with_their_category():
    marks = pd.get_dummies(TABLE.kind, dtype=int, drop_first=True).add_prefix("kind_")
    frame = pd.concat([TABLE, marks, marks.mul(TABLE.alpha, axis=0).add_suffix(" alpha")], axis=1)
    roles = roles_of(frame)
    assert set(roles.predictors) == {"alpha", "beta", "gamma", "kind"} and roles.interactions == [("alpha", "kind")]
    assert fit_model(frame, search=False).predictors == ["alpha", "beta", "gamma", "kind"]


@pytest.mark.parametrize(("sign", "is_set"), [(-1, False), (0, True)])
def test_twins_that_pull_against_each_other_are_told_apart(sign, is_set):
    first, second = noise(), 0.85 * noise() + 0.53 * noise(seed=2)
    frame = pd.DataFrame({"first": first, "second": second, "y": first + 0.5 * sign * second + noise(seed=3)})
    assert bool(roles_of(frame).sets) == is_set


def test_the_cells_of_a_design_are_the_interaction_of_its_factors_but_their_prices_are_not():
    frame = TABLE.assign(soil=np.where(ROWS % 2, "wet", "dry"))
    roles = roles_of(frame.assign(cell=frame.kind + " and " + frame.soil))
    assert roles.interactions == [("kind", "soil")] and not roles.sets
    assert "price" in roles_of(frame.assign(price=frame.kind.str.len() * (3 + 4 * (ROWS % 2)))).predictors


def test_factors_within_the_units_of_a_trial_stay():
    frame = pd.DataFrame(itertools.product(range(1, 21), ["early", "middle", "late"]), columns=["subject", "phase"])
    frame = frame.assign(treatment=np.where(frame.subject % 2, "control", "pill"), y=noise(60), mood=noise(60, 2))
    assert roles_of(frame).experiment.adjusters == ("phase",)


def cross_table(heading="Freq", third=("male", "female")):
    levels = itertools.product(["oak", "pine", "elm"], ["wet", "dry"], third)
    frame = pd.DataFrame(levels, columns=["tree", "soil", "sex"])
    return frame.assign(
        **{heading: 5 + np.arange(len(frame)) % 3 + 40 * ((frame.tree == "oak") == (frame.soil == "wet"))}
    )


def test_frequencies_give_way_to_the_dimension_that_the_others_tell_most_of():
    assert counted_dimension(read(cross_table()), "Freq") == "soil"
    assert counted_dimension(read(cross_table().rename(columns={"tree": "result"})), "Freq") == "result"
    assert counted_dimension(read(cross_table("count")), "count") is None
    assert counted_dimension(read(cross_table(third=range(2001, 2012))), "Freq") is None
    assert counted_dimension(read(pd.concat([cross_table()] * 2)), "Freq") is None


def test_an_error_beside_a_table_of_counts_hides_neither_the_counts_nor_the_cause():
    frame = pd.DataFrame(itertools.product(range(3, 16), range(-2, 3)), columns=["actual", "error"])
    frame = frame.assign(y=frame.actual + frame.error)
    assert find_weights(read(frame.assign(frequency=9 - frame.error**2)), "y") == "frequency"
    assert roles_of(frame).predictors == ("actual",)


def test_a_few_plots_of_every_variety_are_no_rare_levels():
    frame = pd.DataFrame({"variety": [f"v{row % 45:02}x" for row in range(180)], "y": noise(180)})
    assert not fit_model(frame, search=False).fit.frame.variables["variety"].pooled


def test_levels_are_pooled_until_many_classes_can_bear_them(monkeypatch):
    monkeypatch.setattr("kaiki.analyses.models.families.logistic.MAX_COEFFICIENTS", 60)
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"kind": random.choice(list("abcdefghijklmnopqrstuvwxyz"), 900), "y": list("pqrs") * 225})
    assert len(fit_model(frame, search=False).fit.frame.variables["kind"].levels) <= 9
    with pytest.raises(NotApplicable):
        fit_logistic(frame)


def test_twins_leave_a_table_that_is_too_short_for_all_its_columns():
    columns = {
        f"{name}{twin}": noise(24, seed) + 0.2 * noise(24, 10 * seed + twin)
        for seed, name in enumerate("pqrstuv", 1)
        for twin in (1, 2)
    }
    model = fit_model(pd.DataFrame(columns).assign(y=noise(24, 99)), search=False)
    assert len(model.predictors) == len(model.finding("twin").columns) == 7


@pytest.mark.parametrize(("weights", "leave"), [((0.3, 0.7), True), ((1, 0), False), ((0.6, 1.5), False)])
def test_two_namesakes_leave_if_the_target_is_their_weighted_mean(weights, leave):
    frame = pd.DataFrame({"hill rain": noise(), "coast rain": noise(seed=2), "wind": noise(seed=3)})
    frame["rain"] = frame[["hill rain", "coast rain"]] @ np.array(weights) + 0.02 * noise(seed=4)
    assert having(roles_of(frame, "rain"), "outcome") == ({"hill rain", "coast rain"} if leave else set())


@pytest.mark.parametrize(("other", "leaves"), [("age at entry", True), ("start", False), ("age of car", False)])
def test_an_age_beside_the_age_at_entry_is_where_the_watch_ended(other, leaves):
    frame = pd.DataFrame({other: 40 + 5 * noise(), "death": ROWS % 2})
    frame["age"] = frame[other] + np.abs(9 * noise(seed=2))
    assert having(roles_of(frame, "death"), "outcome") == ({"age"} if leaves else set())
