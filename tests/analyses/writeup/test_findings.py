"""What the findings say about a model."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from fitting import fit_logistic, fit_ols
from presenting import DOSE, GROUP, IS_B, NOISE, OTHER, SHAPES, X, assert_says, blocks, findings, page, said

from kaiki.analyses import logistic, ols


def test_only_a_clear_claim_is_a_finding_and_an_unclear_one_says_so_where_it_is_placed():
    shown = blocks(ols, fit_ols(pd.DataFrame({"idle": OTHER, "x": X, "y": 2 * X + NOISE})))
    (finding,), (idle,) = shown["findings"][0].items, shown["claims[idle]"][0].items
    assert finding.startswith("For each increase of 1 in x, y is about 2.0")
    assert "unclear" in idle and "idle" in idle
    assert not re.search(r"no effect|cause|significant", finding + idle)


def test_the_step_suits_the_column():
    model = fit_ols(pd.DataFrame({"年収": (5e6 + 1.5e6 * X).round(), "y": X + NOISE}))
    assert "年収が100万円上がるごとに" in findings(ols, model, "ja", 年収="円")[0]


def test_logarithms_are_worded_as_percentages():
    model = fit_ols(pd.DataFrame({"x": np.exp(X), "y": np.exp(0.5 * X + NOISE / 10)}), log=("x", "y"))
    assert re.search(r"For each increase of 10% in x, y is about 4\.\d+% higher", findings(ols, model)[0])


def test_classes_are_told_in_probabilities():
    first = findings(logistic, fit_logistic(pd.DataFrame({"x": X, "y": np.where(X + NOISE > 0, "yes", "no")})))[0]
    assert re.search(r"As x goes from −1\.\d to 1\.\d, the chance that y is “yes” rises from \d+% to \d+%", first)
    assert "odds" not in first


def test_a_huge_odds_ratio_gets_a_smaller_step():
    model = fit_logistic(pd.DataFrame({"x": 1000 * X, "y": X + NOISE / 4 > 0}))
    assert model.effects[0].step == 100 and model.effects[0].estimate == pytest.approx(100 * model.terms[1].estimate)


def levels(count, seed, rows=1000):
    random = np.random.default_rng(seed)
    group = random.choice([f"第{number}区" for number in range(count)], rows)
    return pd.DataFrame({"group": group, "y": random.normal(size=rows)})


def test_the_most_extreme_of_many_idle_levels_is_not_a_finding():
    models = [fit_ols(levels(47, seed)) for seed in range(20)]
    assert sum(model.associations[0].stands_out for model in models) <= 2
    lucky = next(
        model for model in models if model.associations[0].by_chance and not model.associations[0].lead.spans_zero
    )
    assert "46 comparisons could be chance" in blocks(ols, lucky)["claims[group]"][0].items[0]


@pytest.mark.parametrize("intercept", [True, False])
def test_a_rare_or_absent_reference_level_does_not_hide_a_difference(intercept):
    frame = pd.DataFrame({"group": ["a"] * 2 + ["b"] * 250 + ["c"] * 148, "x": X + 50, "y": NOISE})
    frame["y"] += frame.group.map({"a": 0.5 - NOISE[:2].mean(), "b": 0, "c": 1})
    model = fit_ols(frame, intercept=intercept)
    expected = smf.ols("y ~ x + C(group, Treatment('b'))", frame).fit().conf_int().iloc[2]
    effect = model.effects[0]
    assert (effect.level, effect.reference, model.associations[0].stands_out) == ("c", "b", True)
    assert [effect.low, effect.high] == pytest.approx(expected.tolist())
    assert not model.finding("collinearity")


@pytest.mark.parametrize(("gap", "high"), [(25, "35"), (0.15, "10.15"), (12_345, "12,355")])
def test_a_column_with_two_values_is_told_by_those_values(gap, high):
    x = np.resize([10, 10 + gap], len(NOISE))
    model = fit_ols(pd.DataFrame({"x": x, "y": 3 * x / gap + NOISE}))
    assert f"xが10円から{high}円になると、yの値が約3.0" in findings(ols, model, "ja", x="円")[0]
    assert f"As x goes from ¥10 to ¥{high}" in findings(ols, model, x="円")[0]
    assert model.effects[0].step == gap


def test_levels_that_fit_exactly_are_not_put_down_to_chance():
    model = fit_ols(pd.DataFrame({"group": list("abcd") * 8, "y": [0.0, 1.0, 2.0, 4.0] * 8}))
    assert model.exact and "y is 4.000 higher when group is “d” than when it is “a”" in findings(ols, model)[0]


def test_a_table_of_very_many_terms_starts_folded_and_loses_none():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 80))).add_prefix("x").assign(y=NOISE)
    (folded,) = blocks(ols, fit_ols(frame))["coefficients"]
    assert "81 terms" in folded.summary and len(folded.blocks[0].rows) == 81


@pytest.mark.parametrize("shape", SHAPES)
def test_a_curve_is_told_by_its_shape(shape):
    curve, *patterns = SHAPES[shape]
    assert_says(page(pd.DataFrame({"x": DOSE, "y": curve + NOISE / 3})), "finding", *patterns)


def test_two_levels_of_a_class_are_told_as_two_chances():
    y = np.where(IS_B, np.arange(400) % 4 > 0, np.arange(400) % 4 == 0)
    pages = page(pd.DataFrame({"kind": GROUP, "won": y.astype(int)}), "won")
    assert_says(pages, "headline", "^The chance of “won” is higher when kind is “b”$", "^kindが「b」の場合は、")
    assert_says(pages, "finding", "is 75% when kind is “b”, against 25% when it is “a”", "「b」の場合が75%")


@pytest.mark.parametrize(
    ("ratio", "english", "japanese"),
    [
        (1.5, r"about 50(\.0)?% higher .* difference of about 10\b", r"約50(\.0)?%大きく"),
        (4, r"about 4\.0+ times as high", r"約4\.0+倍に"),
        (0.07, r"about 93(\.0+)?% lower", r"約93(\.0+)?%小さく"),
        (1e-4, r"about 20(\.0+)? lower", r"約20(\.0+)?小さく"),
        (2000, r"about 40,0\d\d higher", r"約4万大きく"),
    ],
)
def test_a_log_link_speaks_in_percent_or_in_a_multiple_that_can_be_pictured(ratio, english, japanese):
    spread = 1 + (NOISE - pd.Series(NOISE).groupby(GROUP).transform("mean")) / 10
    frame = pd.DataFrame({"kind": GROUP, "y": 20 * np.where(IS_B, ratio, 1) * spread})
    assert_says(page(frame, model="poisson"), "finding", english, japanese)


def test_an_interaction_is_the_difference_in_each_group_and_the_table_has_its_numbers():
    pages = page(pd.DataFrame({"x": X, "kind": GROUP, "y": np.where(IS_B, -2, 5) * X + NOISE / 10}))
    english, japanese = (" ".join(shown["findings"][0].items) for shown in pages)
    assert "The link between y and x depends on kind" in pages[0]["findings"][0].headings
    assert "is +5.0 when kind is “a” and −2.0 when it is “b”." in english
    assert "xが1大きくなるときのyの差を見ると、kindが「a」の場合は+5.0、「b」は−2.0です。" in japanese
    differences = {row[0]: round(row[1], 1) for row in pages[0]["comparison_table"][0].rows}
    assert (differences["x: +1, where kind is “a”"], differences["x: +1, where kind is “b”"]) == (5, -2)


def test_the_table_has_the_numbers_of_a_curve():
    english, _ = page(pd.DataFrame({"x": DOSE, "y": 100 + SHAPES["peak"][0] + NOISE}))
    table = english["comparison_table"][0]
    heights = {round(row[table.header.index(name)]) for row in table.rows if "→" in row[0] for name in ("From", "To")}
    assert set(map(int, re.findall(r"(\d+) (?:when|at) ", said(english, "finding")))) == heights


def monthly(trend, december):
    dates = pd.date_range("2010-01-01", periods=120, freq="MS")
    return pd.DataFrame({"date": dates, "y": trend + december * (dates.month == 12) + NOISE[:120]})


def test_a_season_is_told_by_its_months():
    pages = page(monthly(0, 30))
    assert_says(pages, "headline", "^y is highest in December$", "^12月はyの値が大きい$")
    assert_says(pages, "finding", r"^y is about 3[\d.]+ higher in December than in", r"^12月は、\d+月よりyの値が約3")
    assert_says(pages, "summary", "the time of year", "季節")


def test_a_trend_is_told_by_the_year_and_as_the_past():
    pages = page(monthly(np.arange(120) / 2, 0))
    assert_says(pages, "headline", "^y rose over time$", "^yの値は長期的に大きくなっている$")
    assert_says(pages, "finding", r"^With each passing year, y is about (6\.0|5\.9)", "^1年たつごとに、")
    assert_says(
        pages, "summary", "from January 2010 to December 2019, .* time series", "2010年1月から2019年12月までの時系列"
    )
    assert pages[0]["cautions"][-1].title == "Past patterns may not continue"
    turning = page(monthly(-((np.arange(120) - 66) ** 2) / 50, 0))
    assert_says(turning, "headline", r"^y was highest around \w+ 2015$", r"^yの値が最も大きいのは2015年\d+月ごろ$")


def test_a_currency_sign_stands_before_both_ends_of_an_interval():
    model = fit_ols(pd.DataFrame({"x": X, "y": 50 * X + 20 * NOISE}))
    assert re.search(r"about \$5[\d.]+ higher \(95% interval: \$[\d.]+ to \$[\d.]+\)", findings(ols, model, y="$")[0])


def test_a_link_that_differs_between_groups_has_a_panel_without_their_mean():
    shop = np.arange(400) % 40
    frame = pd.DataFrame({"shop": [f"s{each}" for each in shop], "x": 3 * OTHER[shop] + X})
    english, _ = page(frame.assign(y=15 * OTHER[shop] - 3 * X + NOISE), group="shop")
    assert english["what_if"][0].explainer.data["inputs"][0]["label"] == "x"
    assert any("compares one shop with another" in item for item in english["findings"][0].items)
