"""Headings that are no plain nouns, and the settings and sizes that a page must not hide."""

import numpy as np
import pandas as pd
import pytest
from presenting import NOISE, OTHER, X, page_of

from kaiki.analyses.writeup.prose import Prose
from kaiki.core.messages import ColumnWords

ROWS = len(X)
SCORE = np.clip(np.round(3 + X), 1, 5)
YES_NO = np.where(X > 0, "Yes", "No")


@pytest.mark.parametrize(
    ("heading", "unit", "in_prose"),
    [
        ("The room was clean", "", "“The room was clean”"),
        ("Meals came quickly", "", "“Meals came quickly”"),
        ("Plot borders woodland", "", "“Plot borders woodland”"),
        ("Customer lifetime value", "", "customer lifetime value"),
        ("Sold by", "", "“Sold by”"),
        ("No. of doors", "", "doors"),
        ("# staff", "", "the number of staff"),
        ("Avg. temp", "°C", "average temperature"),
        ("Aged 75+", "%", "the share aged 75+"),
        ("Empty shops", "%", "the share of empty shops"),
        ("Walk to school", "%", "the share who walk to school"),
        ("Humidity", "%", "humidity"),
        ("Monthly returns", "%", "monthly returns"),
    ],
)
def test_a_heading_is_spelled_out_or_quoted(heading, unit, in_prose):
    assert Prose("en", columns={heading: ColumnWords(heading, heading, unit)}).label(heading) == in_prose


@pytest.mark.parametrize(
    ("column", "values", "language", "start"),
    [
        ("I feel valued", SCORE, "en", "Employees with a higher score for “I feel valued” are"),
        ("I feel valued", np.where(X > 0, "Agree", "Disagree"), "en", "Employees who answered “"),
        ("Badge issued?", YES_NO, "en", "Employees marked “Badge issued” are"),
        ("Num projects", np.where(OTHER > 1.5, np.nan, SCORE), "en", "Employees with more projects are"),
        ("上司を信頼している", SCORE, "ja", "「上司を信頼している」の点数が高いほど"),
        ("性別", np.where(X > 0, "男", "女"), "ja", "性は"),
    ],
)
def test_any_heading_makes_a_sentence(column, values, language, start):
    frame = pd.DataFrame({"Overtime": OTHER, column: values, "Left": 1 * (X + NOISE > 1)})
    assert start in page_of(frame, language)["findings"][0].headings[0].replace(" not marked", " marked")


def test_an_average_count_takes_the_counter_of_its_heading():
    shown = page_of(pd.DataFrame({"x": X, "1世帯あたり台数": 2 + X / 5 + NOISE / 20}))
    assert "台多くなります" in shown["findings"][0].items[0]


def test_the_example_names_a_category_whose_commonest_level_is_not_average():
    columns = pd.DataFrame(np.random.default_rng(1).normal(size=(ROWS, 4))).add_prefix("x")
    site = np.resize(["North", "North", "South", "East", "West"], ROWS)
    frame = columns.assign(site=site, y=columns @ [3, 3, 3, 3] + 3 * (site == "North") + NOISE)
    assert "site is North" in page_of(frame, "en")["example"][0].text


@pytest.mark.parametrize(("slope", "is_tiny"), [(0.5, True), (3, False)])
def test_a_clear_but_tiny_link_has_no_heading(slope, is_tiny):
    shown = page_of(pd.DataFrame({"x": X, "z": OTHER, "y": 200 + 30 * X + slope * OTHER + NOISE}), "en")
    (findings,) = shown["findings"]
    assert len(findings.headings) == len(shown["conclusion"][1].items) == 2 - is_tiny
    assert ("the link with z is clear, but very small." in findings.note) == is_tiny


def test_a_heading_that_the_plain_data_contradict_says_that_it_is_adjusted():
    z = 0.6 * X + 0.8 * OTHER
    (findings,) = page_of(pd.DataFrame({"x": X, "z": z, "y": 5 * X - z + NOISE}), "en")["findings"]
    assert list(findings.headings) == ["y rises with higher x", "With x and the rest held equal, y falls with higher z"]


def test_a_nested_pair_is_told_by_the_member_that_carries_the_difference():
    item = np.resize(["Alder", "Birch", "Cedar", "Maple"], ROWS)
    frame = pd.DataFrame({"maker": np.where(np.isin(item, ["Alder", "Birch"]), "North", "South"), "item": item})
    for y, named in ((item == "Alder", "item is Alder"), (frame.maker == "North", "maker is ")):
        assert named in page_of(frame.assign(y=9 * y + NOISE), "en")["headline"][0].text


def test_the_gap_that_is_told_lies_between_the_ends_of_the_list():
    site = np.resize(["Mid", "Mid", "Top", "Low"], ROWS)
    y = 9 * (site == "Top") - 0.2 * (site == "Low") + 2 * (NOISE - pd.Series(NOISE).groupby(site).transform("mean"))
    y = np.where(site == "Mid", y * 3, y)
    assert "than when it is “Low”" in page_of(pd.DataFrame({"site": site, "y": y}), "en")["findings"][0].items[0]


def test_a_share_is_high_whatever_it_is_a_share_of():
    shown = page_of(pd.DataFrame({"Long distance (%)": 50 + 5 * X, "y": X + NOISE}), "en")
    assert "higher" in shown["findings"][0].headings[0]


def test_thousands_of_money_are_written_out():
    shown = page_of(pd.DataFrame({"Income (¥ thousand)": 3000 + 300 * X, "y": X + NOISE}), "en")
    assert "¥100,000" in shown["findings"][0].items[0]


def test_scales_beside_a_rating_are_ratings():
    frame = pd.DataFrame({"接客": SCORE, "味": np.clip(np.round(3 + OTHER), 1, 5), "満足度": 50 + 5 * X + NOISE})
    assert "接客の評価が高いほど" in page_of(frame)["findings"][0].headings[0]


def test_a_level_that_leads_only_once_adjusted_says_so():
    site = np.resize(["Alder", "Birch", "Cedar"], ROWS)
    z = X + 1.0 * (site == "Birch")
    (findings,) = page_of(pd.DataFrame({"site": site, "z": z, "y": 5 * z + 3 * (site == "Alder") + NOISE}), "en")[
        "findings"
    ]
    assert any(" equal, " in each and "Alder" in each for each in findings.headings)


@pytest.mark.parametrize(("apart", "is_shown"), [(0, True), (30, False)])
def test_no_example_is_made_of_typical_values_that_never_go_together(apart, is_shown):
    # Every row is high in one column, but each column's median is low.
    kind = np.resize([0, 1, 2], ROWS)
    frame = pd.DataFrame(np.random.default_rng(3).normal(size=(ROWS, 3)) + apart * np.eye(3)[kind]).add_prefix("x")
    shown = page_of(frame.assign(y=frame.sum(axis=1) + NOISE / 5), "en")
    assert bool(shown.get("what_if")) == bool(shown.get("example")) == is_shown
