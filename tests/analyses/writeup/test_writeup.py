"""What the sentences say about a model."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from fitting import fit_logistic, fit_model, fit_ols

from kaiki import Translator
from kaiki.analyses import by_group, logistic, ols
from kaiki.analyses import model as searched
from kaiki.core.messages import ColumnWords
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table

RANDOM = np.random.default_rng(0)
X, OTHER, NOISE = RANDOM.normal(size=(3, 400))


def blocks(module, model, language="en", **units):
    columns = {name: ColumnWords(name, name, unit) for name, unit in units.items()}
    return module.present(model, Translator(language, columns=columns).beside(module.__file__))


def findings(module, model, language="en", **units):
    return blocks(module, model, language, **units)["findings"][0].items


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
    assert re.search(r"As x goes from −1\.\d to 1\.\d, the chance of “y” rises from \d+% to \d+%", first)
    assert "odds" not in first


def test_a_huge_odds_ratio_gets_a_smaller_step():
    model = fit_logistic(pd.DataFrame({"x": 1000 * X, "y": X + NOISE / 4 > 0}))
    assert model.effects[0].step == 100 and model.effects[0].estimate == pytest.approx(100 * model.terms[1].estimate)


def test_robust_intervals_leaks_and_a_useless_model_are_said_plainly():
    uneven = blocks(ols, fit_ols(pd.DataFrame({"x": X, "y": X + NOISE * np.exp(X)})))
    assert "HC3" not in uneven["findings"][0].note and "HC3" in uneven["coefficients"][0].note
    leaky = blocks(ols, fit_ols(pd.DataFrame({"x": X, "y": X + NOISE / 100})))
    assert 'exclude = ["x"]' in leaky["alert"][0].next_step
    useless = blocks(ols, fit_ols(pd.DataFrame({"x": OTHER[:40], "z": X[:40], "y": NOISE[:40]})))
    assert useless["performance"][-1].kind == "caution"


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


@pytest.mark.parametrize(
    ("curve", "advice"),
    [(np.log, 'log = ["x"]'), (lambda x: np.exp(x / 4), 'log = ["y"]'), (lambda x: -(x**2), "analysis model")],
)
def test_a_logarithm_is_advised_only_where_it_straightens_the_curve(curve, advice):
    x = np.linspace(1, 12, len(NOISE))
    notes = blocks(ols, fit_ols(pd.DataFrame({"x": x, "y": curve(x) * np.exp(NOISE / 20)})))["cautions"]
    assert advice in next(note.next_step for note in notes if "curve" in note.title)


def test_totals_that_stay_in_the_model_are_the_first_thing_said():
    frame = pd.DataFrame({"shop": [f"shop {row}" for row in range(30)], "x": X[:30], "y": NOISE[:30]})
    frame.loc[[9, 19], "shop"] = ["North Total", "South Total"]
    frame.loc[[9, 19], ["x", "y"]] = 0.1
    assert not any("totals" in note.title for note in blocks(ols, fit_ols(frame))["alert"])
    frame.loc[[9, 19], "x"] = 9
    assert "skip_rows = [10, 20]" in blocks(ols, fit_ols(frame))["alert"][0].next_step
    assert not any("totals" in note.title for note in blocks(ols, fit_ols(frame, skip_rows=(10, 20)))["alert"])


@pytest.mark.parametrize(("gap", "high"), [(25, "35"), (0.15, "10.15"), (12_345, "12,355")])
def test_a_column_with_two_values_is_told_by_those_values(gap, high):
    x = np.resize([10, 10 + gap], len(NOISE))
    model = fit_ols(pd.DataFrame({"x": x, "y": 3 * x / gap + NOISE}))
    assert f"xが10円から{high}円になると、yの値が約3.0" in findings(ols, model, "ja", x="円")[0]
    assert f"As x goes from ¥10 to ¥{high}" in findings(ols, model, x="円")[0]
    assert model.effects[0].step == gap


def test_a_coin_flip_is_seldom_said_to_beat_the_baseline():
    flips = (np.random.default_rng(seed).integers(0, 2, len(X)) for seed in range(30))
    models = [fit_logistic(pd.DataFrame({"x": X, "z": OTHER, "y": flip})) for flip in flips]
    assert sum(model.cross_validation.beats_baseline for model in models) <= 5


def test_a_win_over_the_mean_that_may_be_luck_is_called_so():
    tables = (np.random.default_rng(seed).normal(size=(60, 2)) for seed in range(100))
    models = [fit_ols(pd.DataFrame(table, columns=["x", "y"])) for table in tables]
    winners = [model for model in models if model.cross_validation.rmse < model.cross_validation.baseline_rmse]
    lucky = [model for model in winners if model.f_p_value > 0.05]
    assert lucky
    assert not any(model.cross_validation.beats_baseline for model in lucky)
    text, note = blocks(ols, lucky[0])["performance"]
    assert ("may be luck" in text.text, note.kind) == (True, "caution")


def test_levels_that_fit_exactly_are_not_put_down_to_chance():
    model = fit_ols(pd.DataFrame({"group": list("abcd") * 8, "y": [0.0, 1.0, 2.0, 4.0] * 8}))
    assert model.exact and "group is “d” rather than “a”, y is 4.000 higher" in findings(ols, model)[0]


def test_a_table_of_very_many_terms_starts_folded_and_loses_none():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 80))).add_prefix("x").assign(y=NOISE)
    (folded,) = blocks(ols, fit_ols(frame))["coefficients"]
    assert "81 terms" in folded.summary and len(folded.blocks[0].rows) == 81


def page(frame, target="y", **options):
    """The blocks of `model`, in English and in Japanese."""
    model = fit_model(frame, target, **options)
    return blocks(searched, model), blocks(searched, model, "ja")


def said(shown, name):
    return shown["findings"][0].items[0] if name == "finding" else shown[name][0].text


def assert_says(pages, name, *patterns):
    for shown, pattern in zip(pages, patterns, strict=True):
        assert re.search(pattern, said(shown, name)), said(shown, name)


DOSE = np.resize(np.arange(21.0), 400)
# Exactly unrelated to the dose, so that chance cannot make a finding of it.
IDLE = NOISE - pd.Series(NOISE).groupby(DOSE).transform("mean")
SHAPES = {
    "steady": ((DOSE + 8) ** 2 / 20, "rises with higher x, though not at an even pace", "ペースは一定ではありません"),
    "levels off": (-20 * np.exp(-DOSE / 2), r"up to about \d, and then levels off", "大きくなり、その先はほぼ横ばい"),
    "takes off": (-np.exp(DOSE / 2) / 900, r"little with x up to about 1\d, and then falls", "その先で小さくなります"),
    "peak": (-((DOSE - 10) ** 2) / 4, "peaks near 10 and then falls", "10あたりをピークに小さくなります"),
    "trough": ((DOSE - 10) ** 2 / 4, "bottoms out near 10 and then rises", "10あたりを底に大きくなります"),
    "waves": (9 * np.sin(DOSE * np.pi / 6), r"peaking near 3 and 15\.", "3、15のあたりに山"),
    "high at an end": (9 * np.cos(DOSE * np.pi / 7), r"peaking near 14\.", "、14のあたりに山"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_curve_is_told_by_its_shape(shape):
    curve, *patterns = SHAPES[shape]
    assert_says(page(pd.DataFrame({"x": DOSE, "y": curve + NOISE / 3})), "finding", *patterns)


@pytest.mark.parametrize(
    ("y", "english", "japanese"),
    [
        (DOSE, "^Rent rises with higher x$", "^xの値が大きいほど、rentは高い$"),
        (-DOSE, "^Rent falls with higher x$", "^xの値が大きいほど、rentは安い$"),
        (SHAPES["peak"][0], "^Rent is highest when x is near 10$", "xの値が10のあたりで最も高い$"),
        (SHAPES["trough"][0], "^Rent is lowest when x is near 10$", "xの値が10のあたりで最も安い$"),
        (0, "^No clear link with rent was found$", "見つからなかった$"),
    ],
)
def test_the_headline_gives_the_answer(y, english, japanese):
    assert_says(page(pd.DataFrame({"x": DOSE, "rent": y + IDLE}), "rent"), "headline", english, japanese)


@pytest.mark.parametrize(
    ("target", "opening"),
    [
        ("sales", "Sales rise "),
        ("days of leave", "Days of leave rise "),
        ("number of visits", "Number of visits rises "),
        ("status", "Status rises "),
        ("lifeExp", "lifeExp rises "),
    ],
)
def test_an_english_verb_agrees_with_the_target(target, opening):
    assert said(page(pd.DataFrame({"x": X, target: X + NOISE}), target)[0], "headline").startswith(opening)


GROUP = np.resize(["a", "a", "b"], 400)
IS_B = GROUP == "b"


def test_two_levels_of_a_class_are_told_as_two_chances():
    y = np.where(IS_B, np.arange(400) % 4 > 0, np.arange(400) % 4 == 0)
    pages = page(pd.DataFrame({"kind": GROUP, "won": y.astype(int)}), "won")
    assert_says(pages, "headline", "^The chance of “won” is higher when kind is “b”$", "^kindが「b」だと、")
    assert_says(pages, "finding", "is 75% when kind is “b”, against 25% when it is “a”", "「b」なら75%")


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
    assert "The link with x depends on kind." in english
    assert "is +5.0 where kind is “a” and −2.0 where it is “b”." in english
    assert "xが1大きくなるときのyの差は、kindが「a」なら+5.0、「b」なら−2.0です。" in japanese
    differences = {row[0]: round(row[1], 1) for row in pages[0]["comparison_table"][0].rows}
    assert (differences["x: +1, where kind is “a”"], differences["x: +1, where kind is “b”"]) == (5, -2)


def test_the_table_has_the_numbers_of_a_curve():
    english, _ = page(pd.DataFrame({"x": DOSE, "y": 100 + SHAPES["peak"][0] + NOISE}))
    table = english["comparison_table"][0]
    heights = {round(row[table.header.index(name)]) for row in table.rows if "→" in row[0] for name in ("From", "To")}
    assert set(map(int, re.findall(r"(\d+) \(", said(english, "finding")))) == heights


def monthly(trend, december):
    dates = pd.date_range("2010-01-01", periods=120, freq="MS")
    return pd.DataFrame({"date": dates, "y": trend + december * (dates.month == 12) + NOISE[:120]})


def test_a_season_is_told_by_its_months():
    pages = page(monthly(0, 30))
    assert_says(pages, "headline", "^y is higher in December$", "^12月はyの値が大きい$")
    assert_says(pages, "finding", r"^In December, compared with \w+, y is about 3", r"^12月は\d+月と比べて、yの値が約3")
    assert_says(pages, "summary", "the time of year", "季節")


def test_a_trend_is_told_by_the_year_and_as_the_past():
    pages = page(monthly(np.arange(120) / 2, 0))
    assert_says(pages, "headline", "^y rose over time$", "^yの値は長期的に大きくなっている$")
    assert_says(pages, "finding", r"^With each passing year, y is about (6\.0|5\.9)", "^1年たつごとに、")
    assert_says(pages, "summary", "a time series, ordered by date", "dateの順に並ぶ時系列")
    assert pages[0]["cautions"][-1].title == "Past patterns may not continue"
    turning = page(monthly(-((np.arange(120) - 66) ** 2) / 50, 0))
    assert_says(turning, "headline", r"^y was highest around \w+ 2015$", r"^yの値が最も大きいのは2015年\d+月ごろ$")


def test_a_question_is_quoted_and_it_is_the_answer_that_is_high():
    frame = pd.DataFrame(
        {"何回来ましたか？": DOSE, "また来たいですか？": np.where(DOSE / 5 + NOISE > 2, "はい", "いいえ")}
    )
    shown = page(frame, "また来たいですか？")[1]
    assert said(shown, "headline") == "「また来たいですか？」と「何回来ましたか？」の関係"
    assert (
        shown["findings"][0].headings[0]
        == "「何回来ましたか？」の回答が大きいほど、「また来たいですか？」に「はい」と答える確率は高い"
    )


def repeated(count):
    unit = np.arange(400) % count
    return pd.DataFrame({"shop": [f"s{each}" for each in unit], "x": X, "y": X + 2 * OTHER[unit] + NOISE})


@pytest.mark.parametrize(
    ("frame", "options", "english", "japanese"),
    [
        (
            repeated(40),
            {"group": "shop"},
            "treated as related, in 40 groups",
            "40グループとして",
        ),
        (repeated(40), {"group": "shop", "features": ("shop", "x")}, "made within each shop", "同じshopの中で"),
        (repeated(4), {"group": "shop"}, "only 4 of them it is treated as an ordinary category", "4グループしかない"),
        (
            repeated(40).assign(year=2000 + np.arange(400) // 40),
            {"group": "shop", "time": ("year",)},
            r"following each shop \(40 in all\) over time, by year",
            "shopごと（40グループ）の推移",
        ),
        (
            pd.DataFrame({"kind": list("aabb"), "y": ["no", "yes"] * 2, "count": [30, 10, 15, 45]}),
            {"weights": "count"},
            "100 cases.*count gives the number of cases",
            "集計表とみなし、countを件数として",
        ),
    ],
)
def test_the_summary_says_what_was_assumed(frame, options, english, japanese):
    assert_says(page(frame, **options), "summary", english, japanese)


def mistyped():
    frame = pd.DataFrame({"x": X, "y": 10 + 3 * X + NOISE})[:160]
    frame.loc[40, "y"] = 110
    return frame


def titles(shown):
    return [block.title for block in shown["cautions"]]


def test_a_mistyped_value_is_the_first_caution_and_is_told_once():
    pages = page(mistyped())
    assert_says(pages, "alert", r"mistyped.* explains \d+% .* with it, and (89|9\d)% without", "これを除くと")
    assert titles(pages[0]) == ["Unusual data sway the results", "A link need not be a cause"]
    assert_says(pages, "cautions", "^Row 41,", "^41行目")


def test_dropped_rows_are_the_alert_or_else_in_the_summary():
    frame = pd.DataFrame({"x": X, "y": (X + NOISE)})
    frame.loc[300:, "y"] = np.nan
    pages = page(frame)
    assert_says(pages, "alert", "^Of the 400 rows, 100 were left out", "^400行のうち100行は")
    assert "left out" not in said(pages[0], "summary")
    frame = mistyped()
    frame.loc[120:, "y"] = np.nan
    english, _ = page(frame)
    assert "mistyped" in said(english, "alert") and "Of the 160 rows, 40 were left out" in said(english, "summary")


@pytest.mark.parametrize(("as_classes", "pattern"), [(False, "of the variation.*but only"), (True, "right.*but only")])
def test_a_much_worse_held_out_score_is_the_first_caution(as_classes, pattern):
    frame = pd.DataFrame(np.random.default_rng(3).normal(size=(120, 40))).add_prefix("x")
    score = 1.5 * frame.x0 + NOISE[:120]
    english, _ = page(frame.assign(y=score > 0 if as_classes else score), search=False)
    assert english["alert"][0].title == "The model does worse on new data"
    assert re.search(pattern, said(english, "alert"))


@pytest.mark.parametrize(
    ("effect", "english", "japanese"),
    [(-2, "goes the other way", "向きが逆に"), (0, "no clear difference remains", "はっきりした差はなくなります")],
)
def test_a_reversal_is_the_first_caution_and_names_its_cause(effect, english, japanese):
    size = X + 2 * IS_B
    pages = page(pd.DataFrame({"kind": GROUP, "size": size, "y": 4 * size + effect * IS_B + NOISE}))
    assert_says(pages, "alert", f"y looks .* higher.*{english}.*differences in size", f"{japanese}.*主にsize")


def test_the_alert_links_to_a_section_that_has_its_caution():
    english, _ = page(pd.DataFrame({"x": X, "y": X + NOISE}))
    assert (english["alert"], [note.kind for note in english["cautions"]]) == ([], ["note"])
    english, _ = page(mistyped())
    assert (english["alert"][0].link, titles(english)[0]) == ("cautions", english["alert"][0].title)
    english, _ = page(pd.DataFrame({"x": DOSE, "y": IDLE}))
    assert english["alert"][0].link == "prediction" and english["performance"][-1].title == english["alert"][0].title
    assert titles(english) == ["No clear link does not mean no link"]


def test_a_currency_sign_stands_before_both_ends_of_an_interval():
    model = fit_ols(pd.DataFrame({"x": X, "y": 50 * X + 20 * NOISE}))
    assert re.search(r"about \$5[\d.]+ higher \(95% interval: \$[\d.]+ to \$[\d.]+\)", findings(ols, model, y="$")[0])


@pytest.mark.parametrize(
    ("arms", "gain", "english", "japanese"),
    [
        ("ab", 1, "^The mean y is higher where arm is “b”$", "^armが「b」のほうが、yの平均は高い$"),
        ("abcd", 1, "^By arm, the mean y is highest for “b”$", "「b」が最も高い$"),
        ("ab", 0, "^The mean y shows no clear difference by arm$", "はっきりした差は見られない$"),
    ],
)
def test_a_comparison_of_groups_is_titled_with_its_answer(arms, gain, english, japanese):
    arm = np.repeat(list(arms), 100)
    frame = pd.DataFrame({"arm": arm, "y": np.tile(NOISE[:100], len(arms)) + gain * (arm == "b")})
    result = by_group.compute(read_table(frame, ReadOptions(), {}), by_group.Options(target="y", by="arm"))
    assert re.search(english, blocks(by_group, result)["headline"].text)
    assert re.search(japanese, blocks(by_group, result, "ja")["headline"].text)
