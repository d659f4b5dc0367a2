"""How a write-up names levels, events and headings, and what it must not leave unsaid."""

import re

import numpy as np
import pandas as pd
import pytest
from presenting import NOISE, OTHER, X, page, page_of, said

from kaiki.analyses.writeup.figures import effects
from kaiki.analyses.writeup.prose import Prose
from kaiki.core.prefectures import PREFECTURES

ROWS = len(X)
YES_NO = np.where(OTHER > 0.3, "Yes", "No")


@pytest.mark.parametrize(
    ("heading", "in_prose"),
    [
        ("Annual Salary", "annual salary"),
        ("Distance to Paris", "distance to Paris"),
        ("Tokyo sales", "Tokyo sales"),
        ("Sunday visits", "Sunday visits"),
        ("GDP", "GDP"),
        ("LotArea", "LotArea"),
    ],
)
def test_a_heading_loses_its_capitals_in_a_sentence_but_not_on_an_axis(heading, in_prose):
    t = Prose("en", {"starts": {"en": "{column} matters."}})
    assert (t.label(heading), t.axis(heading)) == (in_prose, heading)
    assert t("starts", column=t.label(heading))[0].isupper()


@pytest.mark.parametrize(
    ("column", "levels", "side"),
    [
        ("Promotion", YES_NO, "in cases with a promotion"),
        ("Trained last year", YES_NO, "in cases trained last year"),
        ("Parking (hours)", 1 * (OTHER > 0.3), "when parking is “1 hour”"),
        ("Was your issue resolved?", YES_NO, "for people whose issue was resolved"),
        ("Smoker", YES_NO, "for those who are smokers"),
        ("Organic", YES_NO, "when organic is “Yes”"),
        ("Weather", np.select([OTHER > 0.3, X > 0], ["Rain", "Sunny"], "Cloudy"), "in rainy weather"),
        ("Department", np.select([OTHER > 0.3, X > 0], ["Legal", "HR"], "Finance"), "in Legal"),
        ("Body", np.select([OTHER > 0.3, X > 0], ["SUV", "Sedan"], "Coupe"), "for SUVs"),
    ],
)
def test_a_level_is_a_phrase_where_its_column_and_name_allow(column, levels, side):
    shown = page_of(pd.DataFrame({column: levels, "Cost": 9 * (OTHER > 0.3) + NOISE}), "en")
    assert shown["headline"][0].text in (f"Cost is higher {side}", f"Cost is highest {side}")


@pytest.mark.parametrize(
    ("target", "levels", "language", "subject"),
    [
        ("Left company", ("No", "Yes"), "en", "The chance of leaving"),
        ("Churn", ("No", "Yes"), "en", "the chance of churning"),
        ("在籍状況", ("在籍", "退職"), "ja", "退職する確率"),
        ("Hand", ("Right", "Left"), "en", "the chance that hand is “Left”"),
    ],
)
def test_a_familiar_event_is_a_verb(target, levels, language, subject):
    shown = page_of(pd.DataFrame({"x": X, target: np.take(levels, X + NOISE > 1)}), language)
    assert subject in shown["findings"][0].items[0]


def test_a_scale_defines_its_upper_answers_once_and_its_summary_says_what_the_percentages_are():
    answers = np.take(
        ["不満", "やや不満", "普通", "やや満足", "満足"], np.clip(np.round(2 + X + NOISE), 0, 4).astype(int)
    )
    shown = page_of(pd.DataFrame({"x": X, "総合満足度": answers}))
    assert "「やや満足」または「満足」と答えた人（以下、満足した人）" in shown["summary"][0].text
    assert all("満足した人の割合" in text for text in (shown["findings"][0].items[0], shown["conclusion"][0].text))


@pytest.mark.parametrize(
    ("column", "values", "heading"),
    [
        ("Years at company", np.round(10 - 2 * X), "Longer-serving employees are less likely to leave"),
        ("Workload", X, "Employees with higher workload are more likely to leave"),
        ("Works remotely", 1 * (X < 0), "Employees who work remotely are less likely to leave"),
        ("Promoted in last year", 1 * (X < 0), "Employees who were promoted in the last year are less likely to leave"),
    ],
)
def test_an_english_heading_is_about_the_cases_where_they_have_a_name(column, values, heading):
    frame = pd.DataFrame({"Overtime": OTHER, column: values, "Left": 1 * (X + NOISE > 1)})
    assert page_of(frame, "en")["findings"][0].headings[0] == heading


def test_a_heading_names_the_leader_of_a_set_and_a_sentence_its_twin():
    frame = pd.DataFrame({"Mileage": 8e4 + 2e4 * X, "Model year": np.round(2015 - 4 * X + OTHER / 3)})
    shown = page_of(frame.assign(Price=50 - 5 * X + NOISE), "en")
    assert shown["findings"][0].headings[0] == "Higher-mileage cars cost less"
    assert "includes that with model year." in shown["summary"][0].text
    assert shown["conclusion"][1].items[0].endswith(". This also reflects differences in model year.")


def test_a_level_that_cannot_be_compared_is_named_with_its_plain_mean():
    make = np.resize(["Alder", "Alder", "Birch", "Cedar", "Maple"], ROWS)
    power = np.where(make == "Maple", 300 + X, 100 + 20 * X)
    price = (power + 30 * (make == "Birch") + 5 * NOISE).round()
    (findings,) = page_of(pd.DataFrame({"make": make, "power": power, "price": price}), "en")["findings"]
    assert "Price varies with make" in findings.headings
    told = re.search(r"Maple \(plain average (\d+)\)", " ".join(findings.items))
    assert int(told[1]) == pytest.approx(price[make == "Maple"].mean(), abs=1)


def test_a_day_between_the_high_and_the_low_is_told_too():
    day = np.resize(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"], ROWS)
    frame = pd.DataFrame({"day": day, "sales": 100 + 40 * (day == "Sat") + 20 * (day == "Sun") + NOISE})
    assert "140 on Saturdays, 120 on Sundays and 100 for the rest" in page_of(frame, "en")["findings"][0].items[0]


def test_a_link_without_a_finding_of_its_own_has_its_direction():
    columns = pd.DataFrame(np.random.default_rng(1).normal(size=(ROWS, 6))).add_prefix("x")
    (findings,) = page_of(columns.assign(y=columns @ [3, 3, 3, 3, 3, -1] + NOISE), "en")["findings"]
    assert "y falls with higher x5" in findings.note


def test_a_model_that_barely_beats_its_baseline_says_so():
    for slope, is_slight in ((0.25, True), (2, False)):
        shown = page_of(pd.DataFrame({"x": X, "y": slope * X + NOISE}), "en")
        assert ("of little use" in shown["performance"][0].text) == is_slight


def test_prefectures_are_counted_as_such_and_a_rate_has_its_name_and_base():
    people, young = np.round(2e6 * np.exp(X[:47])), 0.12 + 0.01 * OTHER[:47]
    births = np.round(people * (0.06 * young + 1e-4 * NOISE[:47]))
    names = [each.english for each in PREFECTURES]
    frame = pd.DataFrame({"都道府県": names, "人口": people, "年少人口": np.round(people * young), "出生数": births})
    shown = page_of(frame)
    assert shown["headline"][0].text == "年少人口の割合が高いほど、出生率は高い"
    assert shown["summary"][0].text.startswith("47都道府県") and not shown["observed"]
    assert "なかば当然" in shown["findings"][0].items[0]
    assert re.search(r"1ポイント上がる.*人（人口1,000人あたり）", shown["findings"][0].items[0])


@pytest.mark.parametrize("as_classes", [False, True])
def test_each_line_of_a_plot_has_its_own_plain_means(as_classes, monkeypatch):
    x, kind = np.resize(np.arange(5.0), ROWS), np.where(OTHER > 0, "a", "b")
    y = np.take(list("pqr"), np.digitize(x + NOISE, [1.5, 2.5])) if as_classes else x * (1 + 3 * (kind == "a")) + NOISE
    (findings,) = page_of(frame := pd.DataFrame({"x": x, "kind": kind, "y": y}), "en")["findings"]
    drawn = []
    monkeypatch.setattr(effects, "draw_lines", lambda _x, _y, _values, traces, *_, **__: drawn.append(traces))
    for figure in findings.figures:
        figure.draw()
    traces = next(each for each in drawn if len(each) > 1)
    expected = pd.crosstab(x, y, normalize="index").T if as_classes else frame.pivot_table("y", "kind", "x")
    assert np.array([trace.plain.means for trace in traces]) == pytest.approx(expected.to_numpy())


def test_cars_are_not_said_to_have_a_car():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"car": np.resize(["Porsche", "Jaguar"], 120), "mileage": random.uniform(5, 90, 120)})
    frame["price"] = 40 + 15 * (frame.car == "Porsche") + random.normal(0, 3, 120)
    assert "cars listed as “Porsche”" in said(page(frame, "price")[0], "finding")
