"""Columns that are the target again, and those that only look so."""

import numpy as np
import pandas as pd
import pytest
from recognizing import having, noise, plain_table, roles_of

from kaiki.analyses.roles import Relation

TABLE = plain_table()
FEES = TABLE.kind.map({"red": 1.0, "green": 1.3, "blue": 0.8})
FORMULAS = {
    "sum": (lambda f: f.alpha + f.beta, Relation("sum", ("alpha", "beta"))),
    "difference": (lambda f: f.alpha - f.beta, Relation("sum", ("alpha", "beta"), ("beta",))),
    "product": (lambda f: (f.alpha * f.beta).round(), Relation("product", ("alpha", "beta"))),
    "ratio": (lambda f: (f.alpha / f.beta).round(2), Relation("product", ("alpha", "beta"), ("beta",))),
    "growth": (lambda f: (100 * (f.alpha / f.beta - 1)).round(1), Relation("formula", ("alpha", "beta"))),
    "margin": (lambda f: (1 - f.alpha / f.beta / 9).round(3), Relation("formula", ("alpha", "beta"))),
    "share": (lambda f: (f.alpha / (f.alpha + f.beta)).round(2), Relation("formula", ("alpha", "beta"))),
    "body mass": (lambda f: (1e4 * f.alpha / f.beta**2).round(1), Relation("formula", ("alpha", "beta"))),
    "log of a ratio": (lambda f: np.log(f.alpha / f.beta), Relation("formula", ("alpha", "beta"))),
    "weighted": (lambda f: (0.3 * f.alpha + 0.7 * f.beta).round(), Relation("formula", ("alpha", "beta"))),
    "by level": (lambda f: (f.alpha * f.beta * FEES).round(), Relation("formula", ("alpha", "beta"), given="kind")),
}


@pytest.mark.parametrize("kind", FORMULAS)
def test_the_parts_of_a_formula_leave_and_it_is_recorded(kind):
    formula, expected = FORMULAS[kind]
    roles = roles_of(TABLE.assign(y=formula(TABLE)))
    (found,) = roles.relations
    assert (found.kind, set(found.columns), found.inverse) == (expected.kind, set(expected.columns), expected.inverse)
    assert found.given == expected.given and roles.predictors == ("gamma", "kind")
    assert found.holds_in is None


@pytest.mark.parametrize("whole", [1, 100])
def test_a_discount_is_part_of_a_product(whole):
    discount = np.random.default_rng(1).choice([0, 0.1, 0.2, 0.5], len(TABLE))
    frame = TABLE.assign(discount=whole * discount, y=(TABLE.alpha * TABLE.beta * (1 - discount)).round())
    assert having(roles_of(frame), "outcome") == {"alpha", "beta", "discount"}


def test_typos_and_gaps_do_not_hide_a_formula():
    frame = TABLE.assign(y=TABLE.alpha + TABLE.beta + 40 * (TABLE.index % 40 == 0))
    assert having(roles_of(frame.assign(beta=frame.beta.mask(frame.index % 7 == 1))), "outcome") == {"alpha", "beta"}


@pytest.mark.parametrize("scatter", [0.1, 0.05])
def test_a_close_link_is_no_formula(scatter):
    added, multiplied = TABLE.alpha + TABLE.beta, TABLE.alpha * TABLE.beta
    for y in (added + scatter * added.std() * noise(), multiplied * np.exp(scatter * noise())):
        assert not roles_of(TABLE.assign(y=y.round(1))).relations


def test_rounded_shares_have_a_fixed_total():
    shares = (100 * np.random.default_rng(1).dirichlet([9, 7, 3], len(TABLE))).round()
    roles = roles_of(TABLE.assign(y=shares[:, 0], against=shares[:, 1], unsure=shares[:, 2]))
    assert having(roles, "outcome") == {"against", "unsure"} and roles.relations[0].total == 100


def test_a_column_that_the_parts_fix_leaves_with_them():
    games = np.random.default_rng(1).multinomial(30, [0.45, 0.4, 0.15], len(TABLE))
    frame = TABLE.assign(won=games[:, 0], lost=games[:, 1], drawn=games[:, 2], y=3.0 * games[:, 0] + games[:, 2])
    assert having(roles_of(frame.assign(log_won=np.log(frame.won))), "outcome") == {"won", "lost", "drawn", "log_won"}


def test_a_rate_leaves_and_what_it_is_divided_by_stays():
    roles = roles_of(TABLE.assign(坪単価=(TABLE.y / TABLE.alpha).round(2)))
    assert having(roles, "outcome") == {"坪単価"} and "alpha" in roles.predictors


def test_a_share_that_was_worked_out_from_the_target_leaves():
    assert having(roles_of(TABLE.assign(share=(100 * TABLE.y / (TABLE.y + TABLE.gamma)).round(2))), "outcome") == {
        "share"
    }


def test_a_formula_in_every_column_is_recorded_and_keeps_them():
    roles = roles_of(TABLE[["alpha", "beta"]].assign(y=TABLE.alpha * TABLE.beta))
    assert roles.predictors == ("alpha", "beta") and roles.relations[0].kind == "product"


def test_the_logarithm_within_levels_is_the_target_again():
    (found,) = roles_of(TABLE.assign(nominal=np.log(TABLE.y * FEES))).relations
    assert found == Relation("formula", ("nominal",), given="kind")


def test_an_indicator_leaves_but_shared_zeros_are_no_evidence():
    gave = TABLE.index % 16 == 0
    frame = TABLE.assign(y=TABLE.y * gave, gave=gave, visits=(TABLE.gamma + 60 + noise()).round() * gave)
    assert roles_of(frame).relations == (Relation("indicator", ("gave",)),)


def test_classes_that_are_cut_from_a_number_leave_it_out():
    assert having(roles_of(TABLE.assign(score=TABLE.y, y=TABLE.y >= 80)), "outcome") == {"score"}


def test_two_bands_leave_but_a_cause_that_splits_the_target_stays():
    assert having(roles_of(TABLE.assign(high=TABLE.y > 95)), "outcome") == {"high"}
    method = TABLE.index % 2
    assert not roles_of(TABLE.assign(method=method, y=6 * method + noise())).relations


def test_a_class_too_rare_for_the_sample_is_restated_by_nothing():
    frame = plain_table(20_000)
    assert not roles_of(frame.assign(y=frame.index == 5)).relations


def test_two_series_that_both_grow_are_not_each_other():
    steps = np.random.default_rng(1).gamma(2, size=(2, len(TABLE))).cumsum(axis=1) ** [[1], [1.5]]
    frame = TABLE.assign(y=steps[0] + 50 * np.sqrt(TABLE.index), other=steps[1])
    assert not roles_of(frame).relations


@pytest.mark.parametrize(
    ("target", "other", "is_sibling"),
    [
        ("SATM", "SATV", True),
        ("math score", "reading score", True),
        ("最高気温", "最低気温", True),
        ("sales 2022", "sales 2023", True),
        ("sales 2023", "sales 2022", False),
        ("weight", "initial weight", False),
        ("petal length", "petal width", False),
        ("x1", "x2", False),
        ("time", "timef", True),
    ],
)
def test_a_sibling_needs_both_its_heading_and_its_values(target, other, is_sibling):
    frame = TABLE.rename(columns={"y": target})
    close, loose = (frame.assign(**{other: TABLE.y + scatter * noise()}) for scatter in (4, 30))
    assert having(roles_of(close, target), "outcome") == ({other} if is_sibling else set())
    assert not roles_of(loose, target).relations


def test_other_post_tests_leave_whatever_their_values_but_posts_that_are_published_do_not():
    tests = TABLE.set_axis(["pretest", "post test 2", "gamma", "kind", "post test 1"], axis=1)
    posts = TABLE.set_axis(["alpha", "post length", "gamma", "kind", "post likes"], axis=1)
    assert having(roles_of(tests, "post test 1"), "outcome") == {"post test 2"}
    assert not roles_of(posts, "post likes").relations


@pytest.mark.parametrize(
    ("before", "after"), [("Prewt", "Postwt"), ("体重（前）", "体重（後）"), ("initial score", "score")]
)
def test_a_baseline_stays_and_its_mean_change_is_recorded(before, after):
    gain = (3 + 2 * noise()).round(1)
    frame = pd.DataFrame({before: TABLE.y, "gain": gain, "kind": TABLE.kind, after: TABLE.y + gain})
    roles = roles_of(frame, after)
    assert roles.predictors == (before, "kind")
    assert roles.baseline.after - roles.baseline.before == pytest.approx(gain.mean())


def test_named_columns_stay():
    frame = TABLE.assign(y=TABLE.alpha + TABLE.beta)
    assert roles_of(frame, features=("alpha", "beta", "kind")).predictors == ("alpha", "beta", "kind")
    assert having(roles_of(frame, required=["alpha"]), "outcome") == {"beta"}


def arrests():
    random = np.random.default_rng(2)
    grave, petty = random.poisson(0.8, (2, len(TABLE)))
    return TABLE.assign(y=grave + petty, felonies=grave, warnings=random.binomial(grave + petty + 1, 0.7))


def test_a_count_that_is_part_of_the_target_leaves_and_one_that_only_follows_it_stays():
    assert having(roles_of(arrests()), "outcome") == {"felonies"}


def test_a_whole_that_holds_the_target_leaves_but_trials_and_asking_prices_stay():
    is_shared = TABLE.index % 3 > 0
    assert having(roles_of(TABLE.assign(family=TABLE.y + is_shared * (90 + 20 * noise()))), "outcome") == {"family"}
    assert not roles_of(TABLE.assign(asked=TABLE.y + is_shared * np.abs(3 * noise()))).relations
    assert not roles_of(arrests(), "felonies").relations


def test_whole_numbers_that_tie_by_the_way_are_no_parts():
    miles = np.random.default_rng(2).integers(1, 9, len(TABLE))
    assert not roles_of(TABLE.assign(miles=miles, y=miles + np.random.default_rng(3).poisson(2, len(TABLE)))).relations


def test_replicates_leave_but_a_single_estimate_stays():
    frame = TABLE.assign(guess=TABLE.y + noise())
    assert not roles_of(frame).relations
    assert having(roles_of(frame.assign(again=TABLE.y + noise(seed=2))), "outcome") == {"guess", "again"}


@pytest.mark.parametrize(("scatter", "count"), [(0.15, 3), (3, 0)])
def test_columns_that_share_the_targets_word_leave_if_they_give_it(scatter, count):
    frame = TABLE.set_axis(["north rain", "south rain", "west rain", "kind", "rain"], axis=1)
    frame["rain"] = 0.4 * TABLE.alpha + 0.6 * TABLE.beta + scatter * noise()
    assert len(having(roles_of(frame, "rain"), "outcome")) == count


SHIFTED = {
    "lag": lambda y: y.shift(),
    "lead": lambda y: y.shift(-2),
    "lagged logarithm": lambda y: np.log(y).shift(),
    "change": lambda y: y.diff(),
    "growth on the year": lambda y: (100 * y.pct_change(12)).round(1),
}


@pytest.mark.parametrize("kind", SHIFTED)
def test_a_lag_or_a_change_of_the_target_leaves(kind):
    assert having(roles_of(TABLE.assign(other=SHIFTED[kind](TABLE.y))), "outcome") == {"other"}
    assert not roles_of(TABLE.assign(other=SHIFTED[kind](TABLE.gamma))).relations


def test_a_lag_that_is_headed_as_one_stays():
    assert not roles_of(TABLE.assign(previous=TABLE.y.shift())).relations


def test_the_scores_that_decide_a_win_leave_with_their_margin():
    ours, theirs = TABLE.alpha.round()[:80], TABLE.beta.round()[:80]
    result = np.select([ours > theirs, ours < theirs], ["won", "lost"], "drawn")
    frame = TABLE[:80].assign(alpha=ours, beta=theirs, y=result)
    assert having(roles_of(frame), "outcome") == {"alpha", "beta"}
    assert having(roles_of(frame.assign(margin=ours - theirs)), "outcome") == {"alpha", "beta", "margin"}


def test_a_number_that_splits_the_classes_alone_has_no_contest_with_what_lies_between():
    is_large = TABLE.index % 2
    assert not roles_of(TABLE.assign(alpha=TABLE.alpha + 300 * is_large, beta=TABLE.beta + 150, y=is_large)).relations


def test_a_class_that_is_the_sign_of_a_number_needs_fewer_rows():
    profit = noise(80)
    assert having(roles_of(TABLE[:80].assign(profit=profit, y=profit > 0)), "outcome") == {"profit"}


def test_grades_that_define_a_pass_leave():
    grade = np.random.default_rng(1).choice(["A+", "A", "A-", "B+", "B", "B-", "C", "D", "F"], len(TABLE))
    assert having(roles_of(TABLE.assign(grade=grade, y=grade < "C")), "outcome") == {"grade"}


def test_the_targets_logarithm_restates_it_and_is_no_formula():
    assert roles_of(TABLE[:40].assign(logged=np.log(TABLE.y))).relations == (Relation("restated", ("logged",)),)


def test_sparse_columns_do_not_hide_a_formula_in_a_small_table():
    extras = pd.DataFrame(np.random.default_rng(3).lognormal(size=(22, 4))).add_prefix("extra")
    frame = TABLE[:22].assign(y=TABLE.alpha / TABLE.beta * TABLE.gamma).join(extras)
    frame = pd.concat([frame, TABLE[22:40].assign(y=TABLE.alpha / TABLE.beta * TABLE.gamma)])
    assert having(roles_of(frame), "outcome") == {"alpha", "beta", "gamma"}


def test_the_lags_of_a_change_leave_with_it():
    frame = TABLE.assign(change=TABLE.y.diff(), earlier=TABLE.y.diff().shift(2))
    assert having(roles_of(frame), "outcome") == {"change", "earlier"}


def test_a_few_losses_do_not_hide_a_ratio():
    beta = TABLE.beta * np.where(TABLE.index % 50, 1, -1)
    assert having(roles_of(TABLE.assign(beta=beta, y=TABLE.alpha / beta)), "outcome") == {"alpha", "beta"}


def test_the_tables_own_league_order_leaves_but_a_rank_from_elsewhere_stays():
    order = (TABLE.y + TABLE.gamma).rank(ascending=False, method="first")
    assert having(roles_of(TABLE.assign(rank=order)), "outcome") == {"rank"}
    assert not roles_of(TABLE.assign(rank=order // 20)).relations


def test_the_time_to_the_target_event_leaves():
    frame = TABLE.drop(columns="y").assign(relapse=TABLE.y > 85)
    assert having(roles_of(frame.rename(columns={"gamma": "days to relapse"}), "relapse"), "outcome") == {
        "days to relapse"
    }


def test_of_nothing_but_parts_and_their_total_the_total_leaves():
    parts = TABLE[["alpha", "beta", "gamma"]]
    assert roles_of(parts.assign(total=parts.sum(axis=1)), "gamma").predictors == ("alpha", "beta")
