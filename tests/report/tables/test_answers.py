"""Codes for no answer, ticks, bounds and the order of levels."""

import numpy as np
import pandas as pd
import pytest

from kaiki.tables import retype

AGES = [23, 35, 41, 58, 62, 79]
SCALE = [1, 2, 3, 4, 5, 3]


@pytest.mark.parametrize(
    ("name", "real", "codes"),
    [
        ("age", AGES, [999]),
        ("age", AGES, [9999, 999, 998]),
        ("q1", SCALE, [99, 98, 97]),
        ("bmi", [18.5, 21.2, 23.0, 19.9, 24.4], [99.9]),
        ("income", [*range(200, 3000, 100)], [9999] * 3),
        ("満足度（1：不満 5：満足 9：無回答）", SCALE, [9]),
        ("age (88/99 = don't know)", AGES, [88, 99]),
        ("年齢（無回答=0）", AGES, [0]),
        ("回数 ※-1は不明", SCALE, [-1]),
    ],
)
def test_codes_for_no_answer(column, values, name, real, codes):
    assert values(column(real + codes, name=name, separator="\t"))[name] == real + [None] * len(codes)


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("age", [*AGES, 99]),
        ("v", [780, 1200, 450, 999, 880, 640]),
        ("v", [49, 99, 149, 199, 99, 999]),
        ("price", [0, 10, 20, 10, 0, 99]),
        ("share (%)", [2, 5, 11, 8, 3, 99]),
        ("v", [3, 999]),
        ("v(1:低い 5:高い 99:その他)", [*SCALE, 99]),
    ],
)
def test_nines_that_are_real(column, values, name, numbers):
    assert values(column(numbers, name=name))[name] == numbers


def test_the_author_can_keep_a_code(column, values):
    assert values(column([*AGES, 999], not_missing=("999",)))["v"][-1] == 999
    assert values(column([*AGES, 999], type="number"))["v"][-1] == 999


@pytest.mark.parametrize(
    ("name", "tick"),
    [("v", "1"), ("v", "x"), ("v", "Yes"), ("v", "TRUE"), ("利用_通勤", "通勤"), ("Use [Bus]", "Bus"), ("Q3_2", "2")],
)
def test_a_tick_or_a_blank_is_one_or_zero(column, values, name, tick):
    assert values(column([tick, "", "", tick] * 2, name=name))[name] == [1, 0, 0, 1] * 2


def test_ticks_in_a_data_frame_and_under_numbered_headings(read, values):
    frame = pd.DataFrame({"a": [1, np.nan] * 4, "Q3_1": ["Bus", None] * 4, "Q3_2": [None, "Tram", "Tram", None] * 2})
    assert values(read(frame)) == {"a": [1, 0] * 4, "Q3_1": [1, 0] * 4, "Q3_2": [0, 1, 1, 0] * 2}


@pytest.mark.parametrize(
    ("name", "cell", "value"), [("country", "Japan", "Japan"), ("v", "5", 5), ("人数（人）", "1", 1)]
)
def test_a_constant_with_gaps_is_no_tick(column, values, name, cell, value):
    assert values(column([cell, ""] * 4, name=name))[name] == [value, None] * 4


MEASURED = [f"{12 + step * 1.5}" for step in range(12)]


@pytest.mark.parametrize(
    ("name", "cell", "value"),
    [
        ("v", "<0.5", 0.5),
        ("v", "＜ ０．５", 0.5),
        ("v", ">=100", 100),
        ("v", "5未満", 5),
        ("v", "90+", 90),
        ("v", "under 10", 10),
        ("v", "20-30", 25),
        ("面積（㎡）", "2,000㎡以上", 2000),
        ("距離（分）", "30分～60分", 45),
        ("距離（分）", "30分?60分", 45),
        ("距離（分）", "1H～1H30", 75),
        ("距離（分）", "2H～", 120),
        ("距離（分）", "2H?", 120),
        ("価格（万円）", "1億円以上", 10_000),
    ],
)
def test_a_bound_is_its_limit_and_a_range_its_midpoint(column, values, notes, name, cell, value):
    data = column([*MEASURED, *[cell] * 20], name=name)
    assert values(data)[name] == [*map(float, MEASURED), *[value] * 20]
    assert data.columns[name].censored == notes(data)["bounded_values"]["count"] == 20


def test_what_was_not_detected_is_missing_and_censored(column, values):
    data = column([*MEASURED, "ND", "不検出", "<LOQ", "<0.5"])
    assert (values(data)["v"][-4:], data.columns["v"].censored) == ([None, None, None, 0.5], 4)
    assert retype(data, data.frame, {}).columns["v"].censored == 4


def test_points_beside_commas_that_cannot_group_thousands(column, values):
    assert values(column(["2.5", "1,5", "10", "0,75"]))["v"] == [2.5, 1.5, 10, 0.75]


@pytest.mark.parametrize(
    "levels",
    [
        ["1月", "2月", "10月", "12月"],
        ["Jan", "February", "Sept", "Dec"],
        ["Mon", "Tues", "Thursday", "Sun"],
        ["月", "火", "土", "日"],
        ["月曜日", "水曜日", "日曜日"],
        ["10代以下", "20代", "30代", "70歳以上", "無回答"],
        ["20代前半", "20代後半", "30代前半"],
        ["Under 18", "18-24", "25 to 34", "65+", "Prefer not to say"],
        ["300万円未満", "300～500万円", "500万円以上1000万円未満", "1000万円以上", "1億円以上"],
        ["Less than $25,000", "$25,000 - $99,999", "$100,000 or more"],
        ["<50k", "50k-100k", ">100k"],
        ["なし", "30分未満", "30分～1時間", "2時間以上"],
        ["0", "1", "2", "3-5", "6-10", "11+"],
        ["1. Low", "2. Mid", "10. Top"],
        ["1. <=Good", "2. >=Very Good"],
        ["①よい", "②普通", "⑩わるい"],
        ["1st", "2nd", "3rd", "11th"],
        ["Q1", "Q2", "Q4"],
        ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree", "Don't know"],
        ["全くそう思わない", "あまりそう思わない", "どちらともいえない", "ややそう思う", "とてもそう思う"],
        ["不満", "やや不満", "普通", "やや満足", "満足"],
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["low", "medium", "high"],
        ["初めて", "2〜3回目", "4回以上"],
    ],
)
def test_natural_orders(column, levels):
    data = column(sorted(levels) * 5)
    assert list(data.frame["v"].cat.categories) == levels
    assert (data.columns["v"].ordered, data.columns["v"].plain_order) == (True, tuple(sorted(levels)))


@pytest.mark.parametrize(
    "levels", [["1K", "2DK", "3LDK"], ["F", "M"], ["May", "Rose"], ["Store 10", "Store 2"], ["01", "02"]]
)
def test_other_levels_are_sorted(column, levels):
    data = column(levels * 5)
    assert (list(data.frame["v"].cat.categories), data.columns["v"].ordered) == (levels, False)


def test_a_stated_order_has_no_plain_one_and_outlasts_a_filter(read):
    grades = pd.Categorical(["pass", "fail", "top"] * 4, ["top", "pass", "fail"], ordered=True)
    data = read(pd.DataFrame({"grade": grades, "x": 1.5}))
    filtered = retype(data, data.frame[data.frame["grade"] != "pass"], {})
    assert list(filtered.frame["grade"].cat.categories) == ["top", "fail"]
    assert {(each.columns["grade"].ordered, each.columns["grade"].plain_order) for each in (data, filtered)} == {
        (True, ())
    }


@pytest.mark.parametrize(
    ("name", "codes", "is_code"),
    [
        ("業種コード", [3, 1, 2], True),
        ("sic", ["D", "E", "F"], True),
        ("業種区分", [30, 10, 20], True),
        ("area", [120, 85, 300], False),
        ("業種コード", [1, 1, 2], False),
    ],
)
def test_a_code_column_knows_its_names(read, name, codes, is_code):
    data = read(pd.DataFrame({name: codes * 5, "業種": ["小売業", "建設業", "製造業"] * 5}))
    assert [column.code_for for column in data.columns.values()] == ["業種" if is_code else None, None]
