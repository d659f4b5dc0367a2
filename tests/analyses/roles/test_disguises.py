"""Columns that are something else in disguise: bands, keys, and outcomes under plain headings."""

import numpy as np
import pandas as pd
import pytest
from presenting import page
from recognizing import having, noise, plain_table, roles_of

TABLE = plain_table()


@pytest.mark.parametrize("as_words", [False, True])
def test_the_number_that_a_short_table_cuts_into_its_target_is_an_outcome(as_words):
    frame = plain_table(70).assign(score=np.random.default_rng(0).permutation(70) + noise(70) / 10)
    grades = frame.score.rank().astype(int) // 18
    frame["y"] = np.array(["oak", "elm", "ash", "fir"])[grades] if as_words else grades + 1
    assert having(roles_of(frame), "outcome") == {"score"}


@pytest.mark.parametrize(
    ("heading", "levels", "leaves"),
    [("AlphaGroup", ["low", "high"], True), ("range", ["0-20", "21+"], True), ("eligible", ["no", "yes"], False)],
)
def test_a_predictors_bands_leave_but_a_rule_at_a_threshold_stays(heading, levels, leaves):
    roles = roles_of(TABLE.assign(**{heading: np.take(levels, 1 * (TABLE.alpha > 20))}))
    assert having(roles, "derived") == ({heading} if leaves else set())


@pytest.mark.parametrize(("share", "leaves"), [(0.06, True), (0.4, False)])
def test_a_grade_that_all_but_is_a_rare_event_gives_it_away(share, leaves):
    frame, random = plain_table(1500), np.random.default_rng(0)
    event = random.random(1500) < share
    frame["harm"] = np.where(event & (random.random(1500) < 0.92), "worst", random.choice(["none", "slight"], 1500))
    assert having(roles_of(frame.assign(y=1 * event)), "outcome") == ({"harm"} if leaves else set())


@pytest.mark.parametrize("is_key", [True, False])
def test_numbers_that_each_have_their_own_value_of_another_column_are_units(is_key):
    quake = np.random.default_rng(0).integers(1, 25, len(TABLE))
    size = noise(25)[quake] if is_key else np.sqrt(quake + 7).round(1)
    assert having(roles_of(TABLE.assign(quake=quake, size=size)), "unit") == ({"quake"} if is_key else set())


def test_dummies_that_restate_the_target_are_told_as_left_out():
    side = np.where(noise() > 0, "left", "right")
    frame = TABLE.assign(y=side).join(pd.get_dummies(pd.Series(side), dtype=int))
    assert "leaves out left and right" in page(frame)[0]["summary"][0].text


def test_two_prices_leave_beside_their_mean_whose_weights_change():
    first, second = TABLE.y + noise() * 3, TABLE.y + noise(seed=2) * 3
    weight = np.random.default_rng(0).random(len(TABLE))
    frame = TABLE.assign(east=first, west=second)
    assert having(roles_of(frame.assign(y=weight * first + (1 - weight) * second)), "outcome") == {"east", "west"}
    assert not having(roles_of(frame), "outcome")


def test_spending_that_only_most_holders_have_leaves_with_its_twin():
    holds = TABLE.index % 4 > 0
    spent = TABLE.gamma * holds * (TABLE.index % 14 != 1)
    frame = TABLE.assign(y=1 * holds, spent=spent, burden=(spent + 1) / (50 + TABLE.alpha))
    assert having(roles_of(frame), "outcome") == {"spent", "burden"}


def test_the_time_watched_leaves_with_a_status_that_restates_the_target():
    cause = np.random.default_rng(0).integers(0, 3, len(TABLE))
    frame = TABLE.assign(y=np.take(["free", "oak", "elm"], cause), status=cause).rename(columns={"gamma": "time"})
    assert having(roles_of(frame), "outcome") == {"status", "time"}


def test_a_few_subjects_who_each_tried_everything_are_units():
    frame = pd.DataFrame({"Subject": np.repeat(np.arange(1, 10), 4), "kind": np.resize(list("abcd"), 36)})
    assert having(roles_of(frame.assign(y=noise(36))), "unit") == {"Subject"}


def test_bands_that_share_one_word_with_their_number_leave():
    frame = TABLE.rename(columns={"alpha": "alpha level"})
    assert having(roles_of(frame.assign(alpha_group=np.where(TABLE.alpha > 20, "high", "low"))), "derived") == {
        "alpha_group"
    }


def test_a_level_that_is_exactly_one_of_several_classes_gives_it_away():
    random = np.random.default_rng(0)
    y = random.choice(["oak", "elm", "ash"], len(TABLE))
    bark = np.where(y == "oak", "rough", random.choice(["pale", "dark"], len(TABLE)))
    assert having(roles_of(TABLE.assign(y=y, bark=bark)), "outcome") == {"bark"}


def test_waves_that_end_at_the_event_give_it_away():
    random = np.random.default_rng(0)
    end = np.where(random.random(600) < 0.3, random.integers(1, 7, 600), 9)
    waves = {f"job{wave}": pd.Series(random.choice(["full", "part"], 600)).mask(end <= wave) for wave in range(7)}
    frame = plain_table(600).assign(**waves, y=1 * (end < 9))
    frame.loc[np.flatnonzero(frame.y)[:3], "job6"] = "full"
    assert having(roles_of(frame), "outcome") == set(waves) - {"job0"}


def test_a_rare_event_in_a_long_table_is_given_away_as_a_common_one_is():
    frame = plain_table(30_000)
    event = np.random.default_rng(0).random(len(frame)) < 0.003
    assert having(roles_of(frame.assign(y=1 * event, refund=event * frame.alpha**1.5)), "outcome") == {"refund"}


@pytest.mark.parametrize(("target", "other", "leaves"), [("goutput", "noutput", True), ("weight", "height", False)])
def test_a_net_amount_is_the_sibling_of_the_gross_one(target, other, leaves):
    frame = TABLE.assign(**{other: 0.7 * TABLE.y + 4 * noise(seed=2)}).rename(columns={"y": target})
    assert having(roles_of(frame, target), "outcome") == ({other} if leaves else set())


def test_codes_for_being_married_are_a_category():
    assert "married" in roles_of(TABLE.assign(married=np.resize([1, 1, 1, 2, 4, 6], len(TABLE)))).categorical


def test_a_flag_that_cuts_a_coarse_scale_in_two_is_an_outcome():
    stars = np.clip(np.round(2 * (2.4 + 0.7 * noise())) / 2, 1, 4)
    assert having(roles_of(TABLE.assign(y=stars, good=1 * (stars >= 3))), "outcome") == {"good"}


def test_a_few_lots_under_a_numbered_source_are_units():
    lot = np.repeat(np.arange(1, 9), 9)
    frame = pd.DataFrame({"source": 1 + (lot > 4), "lot": lot, "y": 5 * noise(9, seed=3)[lot] + noise(72)})
    assert having(roles_of(frame), "unit") == {"lot"}
