"""The words that a write-up chooses for a table, and the shape of its article."""

import re

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from presenting import page_of

from kaiki.analyses import model as analysis
from kaiki.analyses import pairplot
from kaiki.analyses.plan import write_outline
from kaiki.analyses.writeup.figures.plain_means import binned_means, means_at
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table

ROWS = 420
X, OTHER, NOISE = np.random.default_rng(0).normal(size=(3, ROWS))
WEEK = np.resize(list("月火水木金土日"), ROWS)


def linked(column, target, sign=1):
    return pd.DataFrame({column: np.round(20 + 2 * X), target: np.round(300 + sign * 40 * X + 20 * NOISE)})


@pytest.mark.parametrize(
    ("column", "target", "sign", "heading", "step"),
    [
        ("交通量", "交通事故死者数", 1, "交通量が多いほど、交通事故死者数は多い", "1増えるごとに.*人多く"),
        ("築年数", "家賃（円）", -1, "築年数が古いほど、家賃は安い", "1年増えるごとに.*円安く"),
        ("専有（㎡）", "販売台数", 1, "専有が広いほど、販売台数は多い", "1㎡広くなるごとに.*台多く"),
        ("年齢", "契約月数", -1, "年齢が高いほど、契約月数は短い", "1歳上がるごとに.*か月短く"),
        ("甲", "乙", -1, "甲の値が大きいほど、乙の値は小さい", "1大きくなるごとに"),
    ],
)
def test_the_adjective_verb_and_counter_follow_the_heading_and_unit(column, target, sign, heading, step):
    (findings,) = page_of(linked(column, target, sign))["findings"]
    assert findings.headings == (heading,) and re.search(step, findings.items[0])


def test_the_author_can_choose_the_adjectives():
    shown = page_of(linked("甲", "乙", -1), 甲={"more": "深い"}, 乙={"more": "明るい", "less": "暗い"})
    assert shown["headline"][0].text == "甲が深いほど、乙は暗い"
    assert re.search("1深くなるごとに.*暗くなります", shown["findings"][0].items[0])


@pytest.mark.parametrize(
    ("column", "opening"),
    [
        ("Rooms", "For each extra room,"),
        ("total_day_minutes", "For each extra total day minute,"),
        ("徒歩（分）", "For each extra minute of 徒歩,"),
    ],
)
def test_an_english_step_names_what_is_counted(column, opening):
    assert page_of(linked(column, "y"), "en")["findings"][0].items[0].startswith(opening)


@pytest.mark.parametrize(
    ("language", "heading", "rest"),
    [
        ("ja", "土曜と日曜は売上が多い", "それ以外は"),
        ("en", "売上 is highest on Saturdays and Sundays", "for the rest"),
    ],
)
def test_the_whole_pattern_of_a_week_is_told_with_its_days_spelled_out(language, heading, rest):
    frame = pd.DataFrame({"曜日": WEEK, "売上": 100 + 30 * (WEEK == "土") + 34 * (WEEK == "日") + 5 * NOISE})
    (findings,) = page_of(frame, language)["findings"]
    assert findings.headings[0] == heading and rest in findings.items[0]


@pytest.mark.parametrize(
    ("levels", "heading"),
    [(["晴れ", "曇り", "雨"], "雨のときは売上が少ない"), (["A", "B", "C"], "天気が「C」の場合は、売上が少ない")],
)
def test_only_a_level_that_explains_itself_goes_without_its_column(levels, heading):
    weather = np.resize(levels, ROWS)
    frame = pd.DataFrame({"天気": weather, "売上": 100 - 30 * (weather == levels[2]) + 5 * NOISE})
    assert page_of(frame)["findings"][0].headings[0] == heading


@pytest.mark.parametrize(("column", "side"), [("在宅勤務", "在宅勤務ありの人"), ("性別", "性別が「1」の人")])
def test_a_one_is_a_yes_unless_it_is_a_code(column, side):
    frame = pd.DataFrame({column: 1 * (X > 0), "残業時間": 30 - 5 * (X > 0) + NOISE})
    assert page_of(frame)["headline"][0].text == f"{side}は、残業時間が短い"


def test_a_question_is_quoted_once_and_a_long_title_gives_way():
    question = "Q1. 受付スタッフの対応はいかがでしたか？"
    shown = page_of(linked(question, "総合満足度"))
    texts = [shown[name][0].text for name in ("headline", "summary", "example")] + list(shown["findings"][0].items)
    assert "".join(texts).count(question) == 1 and texts[0].startswith("受付スタッフの対応の評価が高いほど")
    assert len(page_of(linked("とても" * 9 + "長い名前", "同じく" * 9 + "長い名前"))["headline"][0].text) <= 40


def test_the_lead_has_the_rows_the_typical_value_and_the_answer_and_a_frame_is_full_only_once():
    frame = pd.DataFrame({"年式": np.round(2015 + 3 * X), "走行距離": OTHER, "色": np.resize(["白", "黒"], ROWS)})
    shown = page_of(frame.assign(**{"価格（円）": np.round(2e6 + 3e5 * X - 1e5 * OTHER + 1e5 * NOISE)}))
    assert re.match(
        r"420台のデータ.*平均は約\d{3}万円です。最も関係が強かったのは年式で、[^。]*。[^。]*そろえて[^。]*。$",
        shown["summary"][0].text,
    )
    (findings,) = shown["findings"]
    assert ["信頼区間" in figure.caption for figure in findings.figures] == [True, False]
    assert findings.note.startswith("色については、ほかの条件をそろえると、はっきりした関係は見られません")
    assert [line.split("（")[0] for line in shown["conclusion"][1].items] == list(findings.headings)
    assert "年式が2015年" in shown["example"][0].text


def test_a_year_has_no_comma_whatever_its_heading():
    shown = page_of(pd.DataFrame({"入居（年）": np.round(2010 + 3 * X), "y": 1 * (X + NOISE > 0)}))
    assert re.search(r"入居が20\d\d年から20\d\d年", shown["findings"][0].items[0])


def test_a_pair_plot_of_short_scales_counts_its_rows():
    answers = pd.DataFrame({"a": X, "b": OTHER, "c": NOISE})
    for frame, is_counted in ((answers, False), ((answers + 3).round().clip(1, 5), True)):
        data = read_table(frame, ReadOptions(people=False), {})
        assert bool(pairplot.compute(data, pairplot.Options()).pairs.counts) == is_counted


def test_the_missed_cases_of_a_rare_event_are_counted():
    frame = pd.DataFrame({"x": X, "退職": 1 * (X + NOISE > 1.5)})
    (_, _), (missed, found) = fit_model(frame, "退職").cross_validation.confusion
    expected = f"退職した{missed + found}件のうち、言い当てられたのは{found}件で、{missed}件は見逃し"
    assert missed > found > 0 and expected in page_of(frame)["performance"][0].text


def test_a_plot_shows_the_plain_means_but_none_of_under_five_people():
    frame = pd.DataFrame({"x": np.append(np.resize([0.0, 1, 2], ROWS - 3), [3] * 3), "y": X})
    for people, hidden in ((False, []), (True, [3])):
        data = analysis.compute(
            read_table(frame, ReadOptions(people=people), {}), analysis.Options(target="y")
        ).fit.data
        expected, variable = frame.groupby("x").y.mean(), data.frame.variables["x"]
        expected.iloc[hidden] = np.nan
        for means in (means_at(data, variable, np.arange(4.0))[0], binned_means(data, variable, (0, 3))[1][0]):
            assert means == pytest.approx(expected.to_numpy(), nan_ok=True)


def test_the_details_are_folded_after_the_conclusion_unless_they_were_asked_for():
    names = ["model", "ols", "describe", "pairplot", "sklearn_comparison"]
    text = write_outline(names, lambda name: {}, "model", "en", asked=names[-1:], has_file=True)
    article, appendix = text.split("<details>")
    assert set(re.findall(r"\{\{ (\w+)", article)) == {"model", "sklearn_comparison"}
    assert article.index("model.findings") < article.index("model.cautions") < article.index("model.conclusion")
    assert all(f"{{{{ {name}" in appendix for name in ("describe", "ols", "model.checks", "model.comparison_table"))
    assert "<details>" not in write_outline(names[2:4], lambda name: {}, "describe", "en", asked=(), has_file=True)


def test_the_english_example_is_prose_and_names_each_input_that_matters():
    teams, kinds = np.resize(["Sales", "Sales", "Finance"], ROWS), np.resize(list("aaabb"), ROWS)
    frame = pd.DataFrame({"Wait time (minutes)": np.round(20 + 2 * X), "Department": teams, "kind": kinds})
    shown = page_of(frame.assign(y=3 * X + 2 * (teams == "Sales") + 2 * (kinds == "a") + NOISE), "en")
    assert shown["example"][0].text.startswith(
        "Take a case where wait time is 20 minutes, kind is “a” and department is Sales."
    )
