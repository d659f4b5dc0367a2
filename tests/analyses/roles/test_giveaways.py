"""Columns that follow from the target, and numbers that only name things."""

import numpy as np
import pandas as pd
import pytest
from recognizing import having, noise, plain_table, read, roles_of

from kaiki.analyses.options import family_name

TABLE = plain_table()
EVENT = TABLE.y > TABLE.y.median() + 12 * noise()
CLASSES = TABLE.assign(y=np.where(EVENT, "yes", "no"))
AMOUNT = np.exp(3 + noise(seed=2) / 3).round(1)


def outcomes(frame, target="y"):
    return having(roles_of(frame, target), "outcome")


@pytest.mark.parametrize("otherwise", [0, 99, np.nan])
def test_an_amount_that_only_one_class_has_gives_it_away(otherwise):
    frame = CLASSES.assign(spent=np.where(EVENT, AMOUNT, otherwise)).sort_values("y").iloc[40:]
    assert outcomes(frame) == {"spent"}


def test_an_amount_that_much_of_the_class_lacks_leaves_only_beside_one_that_all_have():
    frame = CLASSES.assign(tip=EVENT * (noise(seed=3) > -0.7) * AMOUNT[::-1])
    assert not outcomes(frame)
    assert outcomes(frame.assign(spent=EVENT * AMOUNT)) == {"spent", "tip"}


def test_a_measurement_that_parts_the_classes_stays():
    assert not outcomes(CLASSES.assign(petal=(noise(seed=4) + 12 * EVENT).round(2)))


def test_flags_of_which_any_makes_the_event_leave():
    flags = {"fire": noise(seed=5) > 0.6, "flood": noise(seed=6) > 0.6}
    frame = TABLE.assign(**flags, y=np.where(flags["fire"] | flags["flood"], "yes", "no"))
    assert outcomes(frame.astype(dict.fromkeys(flags, int))) == set(flags)


def test_the_chosen_alternatives_own_value_leaves_and_the_alternatives_stay():
    choice = np.random.default_rng(7).integers(3, size=len(TABLE))
    paid = TABLE[["alpha", "beta", "gamma"]].to_numpy()[np.arange(len(TABLE)), choice]
    assert outcomes(TABLE.assign(y=np.array(["bus", "car", "rail"])[choice], paid=paid)) == {"paid"}


def test_events_and_times_that_share_a_suffix_leave():
    frame = TABLE.drop(columns="y").assign(d1=(noise(seed=8) > 0) * 1, t1=AMOUNT, d2=EVENT * 1, t2=AMOUNT[::-1])
    assert outcomes(frame, "d2") == {"d1", "t1", "t2"}


def test_the_target_taken_again_leaves_at_a_looser_link():
    again = (TABLE.y + TABLE.y.std() * noise(seed=9)).round(1)
    frame = TABLE.rename(columns={"y": "pulse"})
    assert outcomes(frame.assign(pulse2=again), "pulse") == {"pulse2"}
    assert not outcomes(frame.assign(pulse0=again), "pulse")


def test_a_flag_for_having_any_is_folded_into_the_amount():
    role = roles_of(TABLE.assign(bonus=EVENT * AMOUNT, rewarded=EVENT * 1)).columns["rewarded"]
    assert (role.role, role.related) == ("derived", ("bonus",))


def visits():
    random = np.random.default_rng(11)
    owner = np.repeat(np.arange(1, 81), random.integers(1, 13, 80))
    frame = plain_table(len(owner))
    return frame.assign(y=(frame.y + random.normal(0, 15, 81)[owner]).round(1)), owner


def test_serial_numbers_are_units_in_runs_or_under_a_glued_suffix():
    frame, owner = visits()
    assert having(roles_of(frame.assign(hamlet=owner)), "unit") == {"hamlet"}
    assert having(roles_of(frame.assign(hamnum=owner).sample(frac=1, random_state=0)), "unit") == {"hamnum"}


def test_a_sorted_amount_with_a_smooth_link_is_no_unit():
    load = np.repeat(np.arange(1, 51), 6)
    assert "load" in roles_of(TABLE.assign(load=load, y=TABLE.y + load)).predictors


def test_a_counter_within_a_unit_is_not_the_unit():
    frame, owner = visits()
    frame = frame.assign(hamlet=owner, id=pd.Series(owner).groupby(owner).cumcount() + 1)
    assert having(roles_of(frame), "unit") == {"hamlet"}


def test_a_first_name_that_many_people_share_is_no_unit():
    random = np.random.default_rng(12)
    person = np.append(np.arange(260), np.arange(40))
    frame = TABLE.assign(first_name=[f"Ann{chr(97 + each % 20)}" for each in person])
    frame["y"] = (frame.y + random.normal(0, 10, 20)[person % 20]).round(1)
    assert having(roles_of(frame), "unit") == {"first_name"}
    assert not having(roles_of(frame.assign(patient_id=person + 5000)), "unit")


def test_the_codes_of_a_classification_are_no_amount_but_a_sorted_amount_is():
    random = np.random.default_rng(13)
    codes = np.add.outer(np.arange(1100, 9200, 900), random.choice(99, 12, replace=False)).ravel()
    frame = plain_table(len(codes))
    assert roles_of(frame.assign(isco=np.sort(codes))).columns["isco"].reason == "identifier"
    assert "rent" in roles_of(frame.assign(rent=np.sort(random.integers(1000, 9999, len(codes))))).predictors


def test_single_digits_under_a_heading_such_as_status_are_classes():
    data = read(TABLE.assign(status=np.arange(len(TABLE)) % 3 + 1, grade=np.arange(len(TABLE)) % 3 + 1))
    assert [family_name(data, name, None, False) for name in ("status", "grade")] == ["logistic", "linear"]


@pytest.mark.parametrize("has_own_pay", [True, False])
def test_a_household_income_that_is_the_others_alone_in_one_class_gives_it_away(has_own_pay):
    others = np.exp(9 + noise(seed=3) / 2).round()
    household = others + 300 * AMOUNT * (EVENT if has_own_pay else noise(seed=4) > 0)
    roles = roles_of(CLASSES.assign(others=others / 1000, household=household))
    assert having(roles, "outcome") == ({"household"} if has_own_pay else set())
