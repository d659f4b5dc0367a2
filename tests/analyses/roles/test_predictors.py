"""Predictors that follow from others, move together, or are labels."""

import numpy as np
import pandas as pd
import pytest
from recognizing import having, noise, plain_table, read, roles_of

from kaiki import InputError

TABLE = plain_table()
PLAIN = ("alpha", "beta", "gamma", "kind")
BENDS = {
    "log": lambda x: np.log(x).round(3),
    "log from zero": np.log1p,
    "square": lambda x: x**2 / 100,
    "centred square": lambda x: (x - 20) ** 2,
    "root": np.sqrt,
    "reciprocal": lambda x: 1 / x,
}


def test_an_ordinary_table_is_left_alone():
    for seed in range(20):
        roles = roles_of(plain_table(20 + 5 * seed, seed))
        assert (roles.predictors, roles.relations, roles.sets, roles.experiment) == (PLAIN, (), (), None)


@pytest.mark.parametrize("kind", BENDS)
def test_a_function_of_a_predictor_becomes_its_curve(kind):
    roles = roles_of(TABLE.assign(alpha_bent=BENDS[kind](TABLE.alpha)))
    assert (roles.predictors, roles.curves) == (PLAIN, ["alpha"])


@pytest.mark.parametrize("factor", ["alpha", "log_alpha"])
def test_a_product_becomes_an_interaction(factor):
    frame = TABLE.assign(member=(noise() > 0).astype(int), log_alpha=np.log(TABLE.alpha))
    roles = roles_of(frame.assign(both=frame.member * frame[factor]))
    assert (having(roles, "derived"), roles.interactions) == ({"both", "log_alpha"}, [("alpha", "member")])


def test_a_year_leaves_only_when_its_date_is_in_the_model():
    dates = pd.date_range("2001-01-01", periods=len(TABLE), freq="MS")
    frame = TABLE.assign(date=dates, built=dates.year, season=dates.strftime("%b"), law=dates.year > 2010)
    assert having(roles_of(frame.assign(y=frame.y + frame.index)), "derived") == {"built", "season"}
    assert not having(roles_of(frame), "derived")


def test_a_total_leads_its_parts_and_the_least_part_leaves():
    attic = TABLE.gamma * (TABLE.index % 50 == 0)
    roles = roles_of(TABLE.assign(beta=2 * TABLE.beta, attic=attic, whole=TABLE.alpha + 2 * TABLE.beta + attic))
    assert (having(roles, "derived"), roles.sets) == ({"attic"}, (("whole", "beta", "alpha"),))


def test_a_difference_leaves_and_forms_no_set():
    roles = roles_of(TABLE.assign(net=TABLE.alpha - TABLE.beta))
    assert (roles.predictors, roles.sets) == (PLAIN, ())


@pytest.mark.parametrize("dtype", [int, bool])
@pytest.mark.parametrize("drop_first", [False, True])
def test_dummies_become_their_category_in_new_rows_too(dtype, drop_first):
    frame = pd.get_dummies(TABLE, dtype=dtype, drop_first=drop_first)
    roles = roles_of(frame)
    expected = TABLE.kind.replace("blue", "none of these") if drop_first else TABLE.kind
    assert roles.predictors == PLAIN and list(roles.prepare(read(frame[:9])).frame.kind) == list(expected[:9])
    with pytest.raises(InputError, match="kind_red"):
        roles.prepare(read(frame.drop(columns="kind_red")))


def test_dummies_beside_their_category_only_leave():
    roles = roles_of(TABLE.join(pd.get_dummies(TABLE.kind, dtype=int)))
    assert (roles.predictors, roles.dummies) == (PLAIN, ())


def test_flags_that_overlap_in_one_row_of_a_long_table_are_no_category():
    frame = pd.get_dummies(plain_table(30_000), dtype=int, drop_first=True)
    frame.loc[7, ["kind_red", "kind_green"]] = 1
    assert not roles_of(frame).dummies


def test_twins_form_a_set_and_a_loose_link_does_not():
    frame = TABLE.assign(twin=TABLE.alpha + noise(), cousin=TABLE.beta + 14 * noise(seed=2))
    assert [set(members) for members in roles_of(frame).sets] == [{"alpha", "twin"}]


def test_a_chain_of_twins_is_no_single_set():
    links = {"link a": noise(2000)}
    for seed, letter in enumerate("bcdefg", 2):
        links[f"link {letter}"] = 0.85 * [*links.values()][-1] + 0.527 * noise(2000, seed)
    frame = plain_table(2000).assign(**links)
    sets = roles_of(frame).sets
    assert sets and all(frame[list(members)].corr().iloc[0].min() >= 0.8 for members in sets)


def test_a_category_that_all_but_fixes_another_follows_it_in_a_set():
    station = TABLE.index % 12
    city = np.where(TABLE.index % 70 == 3, 0, station // 4)
    frame = TABLE.assign(stop=[f"stop {n}" for n in station], side=np.array(["east", "west", "north"])[city])
    assert roles_of(frame.assign(rare=np.where(TABLE.index == 5, "odd", "usual"))).sets == (("side", "stop"),)


def test_a_wide_table_of_twins_is_reduced_without_the_target():
    random = np.random.default_rng(1)
    waves = random.normal(size=(60, 4)) @ np.cos(np.outer(range(4), np.linspace(0, 3, 90)))
    frame = pd.DataFrame(waves + random.normal(0, 0.01, waves.shape)).add_prefix("band ")
    first, second = (roles_of(frame.assign(y=noise(60, seed))).predictors for seed in (1, 2))
    assert first == second and len(first) == 6
    assert np.linalg.lstsq(frame[list(first)], waves)[1].max() < 0.01 * 60
    unrelated = pd.DataFrame(random.normal(size=(60, 90))).add_prefix("band ")
    assert len(roles_of(unrelated.assign(y=noise(60))).predictors) == 90


@pytest.mark.parametrize(("heading", "is_label"), [("block", True), ("地区", True), ("reps", False), ("rooms", False)])
def test_whole_numbers_are_labels_under_some_headings(heading, is_label):
    assert roles_of(TABLE.assign(**{heading: TABLE.index % 5 + 1})).categorical == (heading,) * is_label


def test_a_shirt_number_is_no_unit():
    number = np.tile(np.arange(1, 61), 5)
    frame = TABLE.assign(背番号=number, y=TABLE.y - number)
    assert roles_of(frame).structure.groups is None
    assert roles_of(frame.assign(y=TABLE.y + 20 * noise(61)[number])).structure.groups.column == "背番号"


def test_the_order_of_rows_and_columns_changes_nothing():
    frame = plain_table(6000)
    # So near the limit, another sample of rows would often decide otherwise.
    twins = {f"twin {name}": frame[name] + 0.75 * frame[name].std() * noise(6000, len(name)) for name in PLAIN[:3]}
    frame = frame.assign(**twins, square=frame.beta**2)
    first = roles_of(frame)
    for seed in range(5):
        other = roles_of(frame.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed))
        assert (other.columns, other.sets) == (first.columns, first.sets)


@pytest.mark.parametrize("carrier", ["alpha", "twin"])
def test_a_set_is_led_by_the_member_that_plainly_carries_the_link(carrier):
    frame = plain_table().assign(twin=lambda f: f.alpha + 4 * noise())
    assert roles_of(frame.assign(y=frame[carrier] + 4 * noise(seed=2))).sets[0][0] == carrier


@pytest.mark.parametrize("carrier", ["alpha", "twin"])
def test_the_member_with_the_strongest_plain_link_leads_though_its_own_slope_is_unclear(carrier):
    random = np.random.default_rng(0)
    shared, *own, error = np.linalg.qr(random.normal(size=(100, 4)))[0].T * 10
    frame = pd.DataFrame({"alpha": shared + own[0] / 6, "twin": shared + own[1] / 6})
    assert roles_of(frame.assign(y=frame[carrier] + error)).sets[0][0] == carrier


@pytest.mark.parametrize(("own", "is_set"), [(0.6, False), (0.3, True)])
def test_twins_that_each_have_a_link_are_told_apart_unless_they_are_too_close(own, is_set):
    first, second, error = np.random.default_rng(0).normal(size=(3, 1000))
    frame = pd.DataFrame({"alpha": first, "twin": first + own * second})
    assert bool(roles_of(frame.assign(y=frame.alpha + frame.twin + error)).sets) == is_set


def test_a_copy_in_other_units_goes_though_it_was_stored_in_single_precision():
    roles = roles_of(TABLE.assign(packs=(TABLE.alpha / 20).astype("float32").astype("float64")))
    assert roles.columns["packs"].reason == "redundant" and "alpha" in roles.predictors


def test_a_target_with_no_link_has_no_say_in_which_twin_leads():
    frame = plain_table().assign(twin=lambda f: f.alpha + 4 * noise())
    assert len({roles_of(frame.assign(y=noise(seed=seed))).sets for seed in range(2, 12)}) == 1


def test_a_coarser_copy_does_not_take_the_lead_by_a_hair():
    frame = TABLE.assign(twin=(TABLE.alpha + 0.6 * noise(seed=2)).round())
    assert roles_of(frame.assign(y=frame.twin + 2 * noise())).sets[0][0] == "alpha"


def test_a_stronger_twin_leads_a_total_but_a_part_does_not():
    frame = TABLE.assign(whole=TABLE.alpha + TABLE.beta + TABLE.gamma).assign(twin=lambda f: f.whole + 4 * noise())
    assert roles_of(frame.assign(y=frame.twin + 4 * noise(seed=2))).sets[0][0] == "twin"
    for part in ("alpha", "beta", "gamma"):
        assert roles_of(frame.assign(y=frame[part] + 4 * noise(seed=2))).sets[0][0] in ("whole", "twin")


def test_a_serial_number_leads_no_set():
    frame = plain_table().assign(order=lambda f: f.alpha.rank(method="first") // 2, alpha=lambda f: f.alpha.round())
    assert roles_of(frame.assign(y=noise())).sets == (("alpha", "order"),)


def test_a_member_on_which_the_target_peaks_leads_its_set():
    random, age = np.random.default_rng(0), np.arange(10.0, 70)
    workers = 300 * np.exp(-age / 25) + random.normal(0, 5, 60)
    wage = 300 - (age - 45) ** 2 / 4 + random.normal(0, 10, 60)
    assert roles_of(pd.DataFrame({"workers": workers, "age": age, "y": wage})).sets == (("age", "workers"),)
