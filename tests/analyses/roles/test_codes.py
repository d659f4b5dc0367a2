"""Numbers and names that label units or kinds, and amounts that only look as if they did."""

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from recognizing import having, noise, plain_table, read, roles_of

from kaiki.analyses.roles.codes import is_shared_name

TABLE = plain_table()


def assays(heading):
    runs, dose = np.repeat(np.arange(1, 6), 12), np.tile([0, 1, 3, 9], 15)
    y = np.array([5, 3, 4, 6, 4])[runs - 1] - 0.2 * dose + 0.2 * noise(60)
    return pd.DataFrame({heading: runs, "solvent": np.where(runs < 4, "salt", "acid"), "dose": dose, "y": y})


def test_a_few_assays_of_each_solvent_are_its_replicates():
    roles = roles_of(assays("assay"))
    assert roles.structure.groups.is_sample and set(roles.predictors) == {"solvent", "dose"}


def test_numbers_that_lie_within_a_category_are_labels_under_any_heading():
    steady = assays("rig").assign(y=lambda frame: frame.rig + noise(60))
    assert roles_of(steady).categorical == ("rig",)
    assert not roles_of(steady.drop(columns="solvent")).categorical


def test_a_few_numbers_whose_link_turns_are_labels_though_a_strong_column_hides_it():
    frame = assays("rig").drop(columns="solvent")
    assert roles_of(frame.assign(y=frame.y + 5 * frame.dose)).categorical == ("rig",)


def test_codes_that_were_measured_at_the_same_ages_are_units():
    codes, age = np.repeat(np.arange(12), 5), np.tile([2, 4, 8, 12, 20], 12)
    frame = pd.DataFrame({"source": 401 + 2 * codes, "age": age, "y": 3 * age + noise(12)[codes] + 0.2 * noise(60)})
    assert having(roles_of(frame), "unit") == {"source"}


def test_kinds_of_which_some_are_common_are_no_units():
    codes = np.repeat(np.arange(13), [14, 12, 6, 5, 4, 4, 3, 3, 2, 2, 2, 2, 1])
    frame = plain_table(60).assign(kind=[f"kind {chr(97 + code)}" for code in codes], acute=codes % 2)
    assert not having(roles_of(frame), "unit")


def test_the_size_of_a_family_names_no_family():
    size = np.random.default_rng(0).geometric(0.35, 6000).clip(max=13)
    frame = plain_table(6000).assign(family=size)
    assert roles_of(frame.assign(y=frame.y + 9 * (size % 2))).structure.groups is None


def test_dummies_of_the_repeated_unit_are_no_predictor():
    frame = TABLE.assign(subject=1 + TABLE.index % 15, y=TABLE.y + 5 * (TABLE.index % 15 % 4))
    roles = roles_of(frame.join(pd.get_dummies(frame.subject, prefix="c", dtype=int)))
    assert roles.structure.groups.column == "subject" and set(roles.predictors) == {"alpha", "beta", "gamma", "kind"}


def test_a_sequence_number_with_gaps_is_no_predictor():
    assert "seqno" not in roles_of(TABLE.assign(seqno=np.cumsum(1 + (TABLE.index % 50 == 7)))).predictors


def test_a_given_name_that_several_people_share_is_no_unit():
    frame = pd.DataFrame({"first name": np.repeat([f"n{each}" for each in range(30)], 4)})
    assert is_shared_name(read(frame.assign(last_initial=np.resize(list("ABC"), 120))), "first name")
    assert not is_shared_name(read(frame.assign(last_initial=np.repeat(list("ABC"), 40))), "first name")
    assert not is_shared_name(read(frame.assign(last_initial=np.resize(list("AB"), 120))), "first name")


def test_a_runners_number_is_no_predictor():
    assert (
        "bib" not in roles_of(TABLE.assign(bib=np.random.default_rng(0).permutation(5000)[: len(TABLE)] + 1)).predictors
    )


@pytest.mark.parametrize(("fellows", "is_label"), [(0, True), (2, False)])
def test_one_of_several_ratings_is_no_label_however_uneven_its_means(fellows, is_label):
    random = np.random.default_rng(0)
    rating = random.integers(1, 9, 300)
    frame = pd.DataFrame({name: np.clip(rating + random.integers(-2, 3, 300), 1, 8) for name in "uv"[:fellows]})
    frame = frame.assign(w=rating, y=rating % 2 + noise())
    assert (roles_of(frame).columns["w"].reason == "label") == is_label


def test_years_of_school_that_peoples_rows_repeat_are_no_schools():
    years = np.repeat(np.repeat(np.arange(6, 17), [2, 3, 5, 8, 12, 25, 70, 20, 12, 8, 5]), 6)
    person = np.arange(len(years)) // 6
    frame = pd.DataFrame({"person": person, "year": 2010 + np.arange(len(years)) % 6, "school": years})
    model = fit_model(frame.assign(y=years / 10 + 2 * noise(len(years))[person] + noise(len(years)) / 2))
    assert model.group == "person" and "school" in model.predictors


def test_numbered_communes_are_groups():
    commune = np.random.default_rng(0).integers(1, 80, 1500)
    frame = plain_table(1500).assign(commune=commune)
    assert fit_model(frame.assign(y=frame.y + 5 * noise(80)[commune])).group == "commune"


@pytest.mark.parametrize(("start", "is_used"), [(30_001, False), (3, True)])
def test_long_numbers_under_a_heading_that_ends_in_num_are_codes(start, is_used):
    frame = TABLE[["alpha", "y"]].assign(provnum=start + np.random.default_rng(0).integers(0, 50, len(TABLE)))
    assert ("provnum" in roles_of(frame, "y").predictors) == is_used


def test_a_few_numbered_animals_are_no_amount():
    rabbit, dose = np.repeat(np.arange(1, 6), 12), np.tile(np.arange(12), 5)
    frame = pd.DataFrame(
        {"rabbit": rabbit, "dose": dose, "y": dose - rabbit + np.random.default_rng(0).normal(size=60)}
    )
    assert fit_model(frame).fit.frame.variables["rabbit"].levels


@pytest.mark.parametrize(("starts", "is_code"), [((501, 601, 701), True), ((1901, 1961, 2021), False)])
def test_numbers_handed_out_in_batches_are_codes_unless_they_are_years(starts, is_code):
    numbers = np.concatenate([start + np.delete(np.arange(52 if is_code else 38), np.s_[3::4]) for start in starts])
    frame = pd.DataFrame({"brood": numbers, "height": noise(len(numbers)), "y": noise(len(numbers), 2)})
    assert (roles_of(frame).columns["brood"].reason == "identifier") == is_code


def test_a_few_numbered_subjects_are_no_amount_though_two_rows_were_lost():
    frame = pd.DataFrame({"subject": np.repeat(np.arange(1, 7), 60), "x": noise(360), "y": noise(360, 2)})[2:]
    roles = roles_of(frame)
    assert roles.columns["subject"].role == "unit" or roles.categorical == ("subject",)


@pytest.mark.parametrize("shape", ["schools", "wave", "spike"])
def test_scattered_numbers_under_an_odd_heading_are_groups_only_if_neighbours_share_nothing(shape):
    random = np.random.default_rng(0)
    numbers, steps = random.integers(1, 61, 3000), np.arange(61)
    means = {"schools": random.normal(size=61), "wave": np.sin(steps / 2), "spike": 5.0 * (steps == 40)}[shape]
    frame = pd.DataFrame({"skn": numbers, "x": noise(3000), "y": means[numbers] + noise(3000, 2)})
    assert roles_of(frame).columns["skn"].role == ("unit" if shape == "schools" else "predictor")
