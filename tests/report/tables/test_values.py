import random
import unicodedata

import pandas as pd
import pytest

from kaiki.core.errors import InputError
from kaiki.tables import read_like


@pytest.mark.parametrize(
    ("cells", "numbers", "unit"),
    [
        (["1,200", "12,345,678.5", "980"], [1200, 12345678.5, 980], None),
        (["1.200,5", "3,25", "1.000"], [1200.5, 3.25, 1000], None),
        (["0,125", "1,250"], [0.125, 1.25], None),
        (["1\xa0234,5", "2 000"], [1234.5, 2000], None),
        (["１２．５", "１，２００", "－３"], [12.5, 1200, -3], None),
        (["▲30", "△ 2.5", "−1", "(4)", "5-", "+6"], [-30, -2.5, -1, -4, -5, 6], None),
        (["$1,200", "-$5", "($2.50)", "7"], [1200, -5, -2.5, 7], "$"),
        (["\\1,200", "￥300"], [1200, 300], "¥"),
        (["12%", "8.5 ％"], [12, 8.5], "%"),
        (["8.5万円", "▲1万円"], [8.5, -1], "万円"),
        (["41.5m2", "50m2"], [41.5, 50], "m2"),
        (["35", "41歳", "28", "52才", "9", "60"], [35, 41, 28, 52, 9, 60], "歳"),
        (["165", "170.5cm", "158"], [165, 170.5, 158], "cm"),
        (["築12年", "新築", "築3年"], [12, 0, 3], "年"),
        (["27:30", "8:15", "0:00"], [27.5, 8.25, 0], None),
        (["8:15", "27:30:00", "0"], [8.25, 27.5, 0], None),
        (["45:00", "1:30:00"], [0.75, 1.5], "h"),
        (["1m 30s", "15s"], [1.5, 0.25], "min"),
        (["築5年3ヶ月", "新築"], [5.25, 0], "年"),
        (["41:30:00", "０:００:３６"], [41.5, 0.01], "h"),
        (["8時間30分", "6時間", "45分"], [8.5, 6, 0.75], "時間"),
        (["3分30秒", "15秒"], [3.5, 0.25], "分"),
        (["5年3ヶ月", "6か月", "2年"], [5.25, 0.5, 2], "年"),
        ([" 1e3 ", "2.5E-2", ".5"], [1000, 0.025, 0.5], None),
    ],
)
def test_spellings_of_numbers(column, values, cells, numbers, unit):
    data = column(cells)
    assert (values(data)["v"], data.columns["v"].unit) == (numbers, unit)


@pytest.mark.parametrize("suffix", ["", " kg"])
def test_floats_are_rounded_correctly(column, values, suffix):
    draw = random.Random(0)
    cells = [f"{draw.randrange(10**6)}.{draw.randrange(10**19)}" for _ in range(500)] + ["9007199254740993.0001"]
    assert values(column([cell + suffix for cell in cells]))["v"] == [float(cell) for cell in cells]


def test_the_rest_of_the_file_settles_a_lone_mark(read, values):
    assert values(read("a;b\n1.200;2,5\n980;3\n"))["a"] == [1200, 980]
    assert values(read("a;b\n1.200;2.5\n980;3\n"))["a"] == [1.2, 980]
    assert values(read("a\tb\n1,200\t2,5\n980\t3\n"))["a"] == [1.2, 980]


def test_an_unsettled_mark_needs_the_option(column, values):
    with pytest.raises(InputError, match=r"1\.200 on line 2.*decimal = "):
        column(["1.200", "980"], separator=";")
    assert values(column(["1.200", "980"], separator=";", options={"decimal": "."}))["v"] == [1.2, 980]
    assert values(column(["1.200", "980"], options={"decimal": "."}, decimal=","))["v"] == [1200, 980]
    with pytest.raises(InputError, match="point on line 2 and a decimal comma on line 3"):
        column(["1.5", "2,5", "1,250"])


@pytest.mark.parametrize("word", ["", "NA", "n/a", "#N/A", "#DIV/0!", "-", "－", "…", "***", "X", "inf", "-Infinity"])
def test_missing_numbers(column, values, notes, word):
    data = column(["1", word, "3"])
    assert values(data)["v"] == [1, None, 3]
    assert "stray_cells" not in notes(data)


def test_stray_words_are_reported_with_their_lines(column, values, notes):
    data = column(["1", "about 2", "3", "50%", "5", "6"])
    assert values(data)["v"] == [1, None, 3, None, 5, 6]
    assert notes(data)["stray_cells"]["lines"] == [3, 5]


def test_a_small_duration_needs_a_heading_to_tell_it_from_a_time_of_day(column, values, notes):
    cells = ["1:30", "", "0:45", "-"] * 5 + ["有給"]
    data = column(cells, name="残業時間")
    assert values(data)["残業時間"] == [1.5, None, 0.75, None] * 5 + [None]
    assert notes(data)["stray_cells"]["lines"] == [22]
    assert column(cells, name="出勤").columns["出勤"].type == "category"


def test_a_duration_takes_the_unit_of_its_heading(column, values):
    assert values(column(["1時間30分", "45分"], name="通勤（分）"))["通勤（分）"] == [90, 45]


@pytest.mark.parametrize("code", ["-999", "-9999", "-999.9"])
def test_an_error_code_far_below_the_values_is_missing(column, values, notes, code):
    data = column(["-3.5", code, "21"])
    assert (values(data)["v"], notes(data)["missing_codes"]["words"]) == ([-3.5, None, 21], [code])
    assert values(column(["-3.5", code], not_missing=(code,)))["v"] == [-3.5, float(code)]
    assert values(column([str(float(code) / 2), code, "21"]))["v"][1] == float(code)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["-9999", "-999", "40"], [None, None, 40]),
        (["-99", "1", "5"], [None, 1, 5]),
        (["-99", "-4", "5"], [-99, -4, 5]),
        (["-999.00", "999.00", "20"], [-999, 999, 20]),
        (["3", "8 months", "5", "7"], [3, None, 5, 7]),
    ],
)
def test_odd_values_are_judged_by_their_neighbours(column, values, cells, numbers):
    assert values(column(cells))["v"] == numbers


def test_repeated_numbers_with_letters_are_codes_and_single_ones_are_slips(column, values):
    numbers = [str(number) for number in range(100, 160)]
    visits = values(column([*numbers, "207a", "207b"] * 3, name="plot"))["plot"]
    assert visits[-3:] == ["159", "207a", "207b"]
    assert values(column([*sorted(numbers * 3), "136A", "136A"], name="plot"))["plot"][-1] == "136A"
    assert values(column([*numbers, "207a", "208b"]))["v"][-3:] == [159, None, None]


def test_ditto_marks_repeat_the_value_above(column, values):
    assert values(column(["東京", "〃", "大阪", "同上", "", "大阪"]))["v"] == ["東京"] * 2 + ["大阪"] * 2 + [
        None,
        "大阪",
    ]
    assert values(column(["120", "〃", "〃", "80"]))["v"] == [120, 120, 120, 80]


def test_blanks_beside_ticks_alone_mean_no(column, values):
    assert values(column(["○", "", "〇"]))["v"] == ["○", "×", "○"]
    assert values(column(["○", "", "×"]))["v"] == ["○", None, "×"]
    assert values(column(["○", "", "○"], missing=("",)))["v"] == ["○", None, "○"]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("職業(1:会社員 2:自営 3:学生)", "category"),
        ("job (1=clerk, 2=farmer, 3=student)", "category"),
        ("評価(1:不満 2:普通 3:満足)", "number"),
        ("車種(1:軽 2:普通車 3:トラック)", "category"),
        ("Rating (1=worst, 2=ok, 3=best)", "number"),
        ("痛み(1:なし 3:最大)", "number"),
    ],
)
def test_a_legend_in_the_heading_makes_codes_of_the_numbers(column, name, kind):
    assert column(["1", "2", "3"] * 3, name=name, separator="\t").columns[name].type == kind


def test_a_common_word_leaves_a_measurement_numeric(column):
    assert column([str(age) for age in range(20, 50)] + ["未回答"] * 12).columns["v"].type == "number"


@pytest.mark.parametrize(
    "cells",
    [["007", "010", "102"], ["1K", "2K", "3LDK"], ["20代", "30代"], ["1", "2", "3", "4", "5+"], ["1kg", "300g"]],
)
def test_digits_that_are_no_quantities(column, values, cells):
    assert values(column(cells * 10))["v"] == cells * 10


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["EU", "NA", "AP"], ["AP", "EU", "NA"]),
        (["male", "NA", "female"], ["female", "male"]),
        (["M", "NA", "F"], ["F", "M"]),
        (["YES", "NA", "NO"], ["NO", "YES"]),
        (["None", "Small", "#N/A", "-"], ["None", "Small"]),
        (["+", "-", "X"], ["+", "-", "X"]),
        (["-", "1+", "2+"], ["-", "1+", "2+"]),
        (["-", "18-64", "65+"], ["18-64", "65+"]),
        (["TRUE", "False", "true"], ["false", "true"]),
        (["Tea", " Tea ", "TEA", "Tea.", "Ｔｅａ", "ｺｰﾋｰ", "コーヒー"], ["Tea", "コーヒー"]),
        (["café", unicodedata.normalize("NFD", "café")], ["café"]),
    ],
)
def test_levels(column, cells, levels):
    assert list(column(cells * 3).frame["v"].cat.categories) == levels


def test_none_is_missing_when_the_numbers_use_it(read, values):
    assert values(read("n,g\n1,None\nNone,A\n3,A\n4,A\n"))["g"] == [None, "A", "A", "A"]


def test_overrides(column, values):
    assert values(column(["1", "-999", "-999.0", "4"], missing=("-999",)))["v"] == [1, None, None, 4]
    assert values(column(["EU", "NA", "EU"], options={"missing": ("NA",)}))["v"] == ["EU", None, "EU"]
    assert values(column(["Ok", "NA", "Ok"], not_missing=("NA",)))["v"] == ["Ok", "NA", "Ok"]
    assert values(column(["a", "A", "a"], merge_levels=False))["v"] == ["a", "A", "a"]
    assert values(column(["007", "010"], type="number"))["v"] == [7, 10]
    assert values(column(["1.50", "2"], type="text"))["v"] == ["1.50", "2"]
    assert list(column(["10", "2.0", "1", "2", ""], type="category").frame["v"].cat.categories) == ["1", "2", "10"]
    with pytest.raises(InputError, match="no cell"):
        column(["a", "b"], type="number")


def test_option_keys_match_loosely_and_unknown_ones_are_ignored(read):
    data = read("Rank,y\n1,5\n2,7\n", columns={" ＲＡＮＫ": {"type": "category"}, "later": {"type": "text"}})
    assert data.names("category") == ["Rank"]


@pytest.mark.parametrize(
    ("cell", "date"),
    [
        ("2024-01-31", "2024-01-31"),
        ("2024/1/31 9:05", "2024-01-31 09:05"),
        ("２０２４年１月３１日（水）", "2024-01-31"),
        ("2024年2月", "2024-02-01"),
        ("令和6年1月31日", "2024-01-31"),
        ("令和元年5月1日 午後3時", "2019-05-01 15:00"),
        ("令和6年", "2024-01-01"),
        ("R6.1.31", "2024-01-31"),
        ("S49/9/24", "1974-09-24"),
        ("31.01.2024", "2024-01-31"),
        ("1/31/2024 12:30 AM", "2024-01-31 00:30"),
        ("31-Jan-24", "2024-01-31"),
        ("January 31, 2024", "2024-01-31"),
        ("2024-01-31T09:00:00+09:00", "2024-01-31 09:00"),
    ],
)
def test_dates(column, values, cell, date):
    assert values(column([cell, "", cell]))["v"] == [pd.Timestamp(date), None, pd.Timestamp(date)]


@pytest.mark.parametrize(
    "form", ["{year}Q{number}", "{year}-q{number}", "Q{number} {year}", "{year}年第{number}四半期"]
)
def test_many_quarters_are_dates_and_a_few_are_levels(column, values, form):
    cells = [form.format(year=year, number=number) for year in range(2020, 2024) for number in range(1, 5)]
    assert values(column(cells))["v"] == list(pd.date_range("2020-01-01", periods=16, freq="QS"))
    assert column(cells[:8] * 3).columns["v"].type == "category"


def test_day_and_month_are_never_guessed(column, values):
    with pytest.raises(InputError, match='date_order = "dmy" / date_order = "mdy"'):
        column(["01/02/2024", "03/04/2024"])
    assert values(column(["01/02/2024", "03/04/2024"], date_order="mdy"))["v"][0] == pd.Timestamp("2024-01-02")
    assert values(column(["01/02/2024", "13/04/2024"]))["v"][0] == pd.Timestamp("2024-02-01")


def test_impossible_dates_are_reported(column, notes):
    assert notes(column(["2024/2/28", "2024/2/30", "2024/3/1"]))["stray_dates"]["lines"] == [3]


def test_differing_offsets_become_utc(column):
    assert column(["2024-03-01T00:00Z", "2024-03-01T09:00+09:00"]).frame["v"].nunique() == 1


@pytest.mark.parametrize("cell", ["20240131", "45322"])
def test_numbers_are_dates_only_under_such_a_heading(column, values, cell):
    assert values(column([cell] * 2, name="order_date"))["order_date"][0] == pd.Timestamp("2024-01-31")
    assert column([cell] * 2, name="sales").columns["sales"].type == "number"


@pytest.mark.parametrize(
    ("name", "label", "unit"),
    [
        ("走行距離（万km）", "走行距離", "万km"),
        ("家賃（万円）", "家賃", "万円"),
        ("駅徒歩（分）", "駅徒歩", "分"),
        ("築年数（年）", "築年数", "年"),
        ("湿度(％)", "湿度", "%"),
        ("総生産【10億円】", "総生産", "10億円"),
        ("weight (kg)", "weight", "kg"),
        ("x [m]", "x", "m"),
        ("speed (m/s)", "speed", "m/s"),
        ("bill_length_mm", "bill_length", "mm"),
        ("body_mass_g", "body_mass", "g"),
        ("ad_yen", "ad", "yen"),
        *[(name, name, None) for name in ("食料（合計）", "かき（貝）", "score (math)", "temp_min", "price_per_kg")],
    ],
)
def test_units_in_names(column, name, label, unit):
    found = column(["1.5", "2"], name=name).columns[name]
    assert (found.label, found.unit) == (label, unit)


def test_labels_stay_distinct(read):
    assert [each.label for each in read("size (cm),size (in)\n5,2\n9,4\n").columns.values()] == [
        "size (cm)",
        "size (in)",
    ]


@pytest.mark.parametrize(
    ("dates", "form"),
    [
        (pd.date_range("2023-12-01", periods=70), "%y%m%d"),
        (pd.date_range("2021-01-01", periods=40, freq="MS")[::-1], "%y%m%d"),
        (pd.DatetimeIndex(["1987-05-21", "1980-01-02", "1984-11-30"]), "%y%m%d"),
        (pd.date_range("2009-01-01", periods=40, freq="MS"), "%Y%m"),
    ],
)
def test_six_digits_under_a_date_heading_are_days_or_months(column, values, dates, form):
    assert list(values(column(list(dates.strftime(form)), name="date"))["date"]) == list(dates)


def test_six_digits_that_may_start_with_the_day_stay_numbers(column):
    dates = pd.date_range("2024-01-10", "2024-12-31")
    cells = list(dates[dates.day >= 10].strftime("%d%m%y"))
    assert column(cells, name="date").columns["date"].type == "number"
    assert column([f"20{each:02}01" for each in range(1, 13)], name="date").columns["date"].type == "number"


def test_new_rows_of_six_digits_are_read_in_the_order_of_the_table(column):
    data = column(list(pd.date_range("2024-01-01", periods=70).strftime("%y%m%d")), name="date")
    assert read_like(pd.DataFrame({"date": [240401]}), data).frame["date"][0] == pd.Timestamp("2024-04-01")


@pytest.mark.parametrize(
    ("heading", "least", "is_missing"),
    [
        ("BloodPressure", 50, True),
        ("血糖値", 50, True),
        ("cholesterol", 1, False),
        ("wage", 50, False),
        ("bp change", 50, False),
    ],
)
def test_a_zero_that_no_body_has_means_not_measured(read, heading, least, is_missing):
    data = read("\n".join([f"{heading},x", *(f"{0 if row < 5 else least + row},{row % 7}" for row in range(60))]))
    assert data.frame[heading].isna().sum() == 5 * is_missing
