import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import kaiki
from kaiki.analyses import by_group
from kaiki.core.messages import catalog_beside


def summary(result, language="en"):
    return by_group.present(result, kaiki.Translator(language, catalog_beside(by_group.__file__)))["summary"].text


def interval(estimate):
    return pytest.approx((estimate.ci_low, estimate.ci_high), rel=1e-9, abs=1e-12)


def trial(events):
    """`events` gives each arm's count of yes and of no."""
    rows = [(arm, answer) for arm, counts in events.items() for answer in np.repeat(["yes", "no"], counts)]
    return pd.DataFrame(rows, columns=["arm", "cured"])


def test_means_have_t_intervals_and_differences_have_welchs(run):
    random = np.random.default_rng(0)
    a, b = random.normal(10, 1, 12), random.normal(13, 4, 30)
    frame = pd.DataFrame({"arm": ["a"] * 13 + ["b"] * 30, "y": [np.nan, *a, *b]})
    result = run(by_group, frame, target="y", by="arm")
    assert (result.reference, result.rows_used, result.groups["a"].rows) == ("b", 42, 12)
    assert tuple(stats.ttest_1samp(a, 0).confidence_interval()) == interval(result.groups["a"])
    assert tuple(stats.ttest_ind(a, b, equal_var=False).confidence_interval()) == interval(result.differences["a"])
    assert result.differences["a"].estimate == pytest.approx(a.mean() - b.mean())


@pytest.mark.parametrize("cured", [0, 7, 20])
def test_rates_have_wilsons_intervals_and_differences_have_newcombes(run, cured):
    result = run(by_group, trial({"new": (cured, 20 - cured), "old": (9, 31)}), target="cured", by="arm")
    assert (result.positive, result.groups["new"].mean) == (["yes"], cured / 20)
    assert proportion_confint(cured, 20, method="wilson") == interval(result.groups["new"])
    assert confint_proportions_2indep(cured, 20, 9, 40, method="newcomb") == interval(result.differences["new"])


def test_the_positive_class_and_the_reference_can_be_chosen(run):
    frame = trial({"new": (15, 5), "old": (10, 30)})
    result = run(by_group, frame, target="cured", by="arm", positive="no", reference={"arm": "new"})
    assert result.differences["old"].estimate == 0.5


def test_codes_one_and_two_are_classes_as_in_the_model_and_the_level_is_named(run):
    frame = trial({"new": (15, 5), "old": (10, 30)}).replace({"yes": 2, "no": 1}).astype({"cured": float})
    result = run(by_group, frame, target="cured", by="arm", positive=1)
    assert summary(result).startswith("The share of “1” in cured is 75.0%")
    assert run(by_group, frame, target="cured", by="arm").groups == result.groups
    assert run(by_group, frame, target="cured", by="arm", model="linear").groups["new"].mean == 1.75


def test_the_summary_leads_with_the_groups_and_then_their_difference(run):
    result = run(by_group, trial({"new": (15, 5), "old": (10, 30)}), target="cured", by="arm")
    assert summary(result) == (
        "The share of “yes” in cured is 75.0% where arm is “new” (20 cases), and 25.0% where it is “old” (40 cases). "
        "It is 50.0 percentage points higher for “new” than for “old” (95% interval: 23.4 to 67.5)."
    )
    assert "「new」は「old」より50.0ポイント高く" in summary(result, "ja")


@pytest.mark.parametrize(
    ("target", "scale", "people", "words"),
    [
        ("来店客数", 1, False, ["「あり」のグループ（20件）で120人", "「あり」は「なし」より100人多く"]),
        ("勤続月数", 1, True, ["（20人）", "100か月長く"]),
        ("販売台数", 10_000, False, ["120万台", "100万台多く", "99万〜101万台"]),
    ],
)
def test_the_words_suit_the_columns(run, target, scale, people, words):
    values = scale * np.tile([18, 118, 22, 122], 10)
    result = run(
        by_group, pd.DataFrame({"チラシ": [0, 1] * 20, target: values}), people=people, target=target, by="チラシ"
    )
    assert [each for each in words if each not in summary(result, "ja")] == []


def test_a_group_of_one_has_no_interval_and_is_no_finding(run):
    frame = pd.DataFrame({"arm": ["a", "b"] * 10 + ["odd"], "y": [*np.arange(20.0), 900]})
    result = run(by_group, frame, target="y", by="arm")
    assert (result.groups["odd"].ci_low, result.differences["odd"].ci_low) == (None, None)
    assert "odd" not in summary(result)


@pytest.mark.parametrize(
    ("small", "sizes"),
    [
        (["Legal"], {"Sales": 13, "Support": 8}),
        (["Legal"] * 3 + ["Audit"] * 2, {"Sales": 12, "Support": 8, "(other)": 5}),
    ],
)
def test_small_groups_of_people_are_pooled_and_never_left_out(run, small, sizes):
    frame = pd.DataFrame({"dept": ["Sales"] * 12 + ["Support"] * 8 + small})
    result = run(by_group, frame.assign(y=frame.index**1.5), people=True, target="y", by="dept")
    assert {level: group.rows for level, group in result.groups.items()} == sizes


def test_withheld_values_cannot_name_the_groups(run):
    frame = pd.DataFrame({"email": ["a@example.com", "b@example.com"] * 6, "y": np.arange(12) / 2})
    with pytest.raises(kaiki.InputError, match="withheld"):
        run(by_group, frame, target="y", by="email")


def test_repeated_units_are_recognized_and_compared_with_themselves(run):
    random = np.random.default_rng(1)
    before = random.normal(50, 10, 24)
    after = before + random.normal(2, 1, 24)
    frame = pd.DataFrame({"patient_id": [*range(101, 125)] * 2, "arm": ["a"] * 24 + ["b"] * 24, "y": [*before, *after]})
    result = run(by_group, frame, target="y", by="arm")
    assert result.group == "patient_id"
    paired = result.differences["b"]
    assert (paired.ci_low, paired.ci_high) == pytest.approx(tuple(stats.ttest_rel(after, before).confidence_interval()))
    independent = run(by_group, frame, target="y", by="arm", group=False)
    assert (result.differences["b"].clear, independent.differences["b"].clear) == (True, False)


def test_units_within_one_group_count_once_each(run):
    random = np.random.default_rng(2)
    schools = np.repeat(np.arange(20), 6)
    y = random.normal(size=20)[schools] + random.normal(size=120)
    frame = pd.DataFrame({"school": schools + 101, "arm": np.where(schools < 8, "a", "b"), "y": y})
    means = y.reshape(20, 6).mean(axis=1)
    result = run(by_group, frame, target="y", by="arm", group="school")
    without_each = np.array([np.delete(means[:8], school).mean() for school in range(8)])
    error = np.sqrt(19 / 20 * np.square(without_each - means[:8].mean()).sum())
    assert (result.groups["a"].ci_low, result.groups["a"].ci_high) == pytest.approx(
        stats.t.interval(0.95, 7, means[:8].mean(), error)
    )
    rates = frame.assign(y=(y > 0).astype(int))
    clustered, plain = (
        run(by_group, rates, target="y", by="arm", group=each).groups["b"] for each in ("school", False)
    )
    assert clustered.ci_low < plain.ci_low < plain.ci_high < clustered.ci_high


def test_a_table_of_counts_gives_what_its_cases_give(run):
    cases = trial({"new": (15, 5), "old": (10, 30)})
    counted = run(by_group, cases.value_counts().reset_index(), target="cured", by="arm")
    plain = run(by_group, cases, target="cured", by="arm")
    assert (counted.weights, counted.groups, counted.differences) == ("count", plain.groups, plain.differences)


@pytest.mark.parametrize(("counts", "rarer"), [([5, 30, 9, 40], "blue"), ([30, 5, 40, 9], "red")])
def test_the_rarer_class_of_a_table_of_counts_is_the_one_with_fewer_cases(run, counts, rarer):
    frame = pd.DataFrame({"arm": list("aabb"), "choice": ["blue", "red"] * 2, "n": counts})
    assert run(by_group, frame, target="choice", by="arm", weights="n").positive == [rarer]
