"""Tables as forms, watches, analytics tools and statistical offices write them."""

import numpy as np
import pandas as pd
import pytest

from kaiki.core.errors import InputError
from kaiki.tables import drop_columns, read_like, retype

SPORTS = ["Tennis", "Golf", "Running, with friends", "Chess"]


def ticked(options, separator, ending=""):
    """Each combination of the options three times, and two typed answers."""
    chosen = [[each for place, each in enumerate(options) if bits >> place & 1] for bits in range(16)] * 3
    chosen += [[options[0], "fencing with Ada"], ["falconry"]]
    return [separator.join(each) + ending * bool(each) for each in chosen]


@pytest.mark.parametrize(
    ("options", "separator", "ending"),
    [(SPORTS, ", ", ""), (SPORTS, ";", ";"), (["朝", "昼", "夕方", "深夜"], "、", "")],
)
def test_joined_options_become_ticks(column, options, separator, ending):
    data = column(ticked(options, separator, ending))
    assert data.frame[data.names("number")[1:]].sum().to_dict() == {
        f"v: {option}": 24 + (option == options[0]) for option in options
    }
    assert data.columns["v"].private
    assert "falconry" not in repr((data.columns, data.notes))
    new = read_like(pd.DataFrame({"v": [f"{options[3]}{separator}other", None]}), data).frame
    assert (new[f"v: {options[3]}"].tolist(), new[f"v: {options[0]}"].tolist()) == ([1, 0], [0, 0])
    assert list(drop_columns(retype(data, data.frame, {}), ["v"]).columns) == ["w"]


@pytest.mark.parametrize(
    "cells",
    [
        ["Yes, always", "Yes, sometimes", "No", "No, never"] * 10,
        ["Salem, OR", "Bend, OR", "Salem, MA", "Boston, MA"] * 10,
        ticked(["John Smith", "Mary Jones", "Linda Brown", "James Miller"], ", "),
    ],
)
def test_other_commas_and_names_are_not_split(column, cells):
    assert list(column(cells).columns) == ["w", "v"]


MINUTES = range(0, 60, 6)


@pytest.mark.parametrize(
    ("name", "form", "start", "unit"),
    [
        ("v", "19:{:02}", 19, "h"),
        ("v", "7:{:02} PM", 19, "h"),
        ("v", "午後7時{}分", 19, "h"),
        ("受付時刻", "8:{:02}:00", 8, "h"),
        ("Time", "00:{:02}:00", 0, "h"),
        ("Avg Pace", "5:{:02}", 5, "min"),
        ("ペース", "5'{:02}''", 5, "min"),
    ],
)
def test_times_are_numbers(column, name, form, start, unit):
    data = column([form.format(minute) for minute in MINUTES], name)
    assert data.frame[name].tolist() == pytest.approx([start + minute / 60 for minute in MINUTES])
    assert data.columns[name].unit == unit
    assert read_like(pd.DataFrame({name: [form.format(15)]}), data).frame[name][0] == pytest.approx(start + 0.25)


def test_a_night_runs_past_midnight(column):
    data = column([f"{hour}:{minute}" for hour in (22, 23, 0, 1) for minute in (15, 30, 45)], "Bedtime")
    assert (data.frame["Bedtime"].min(), data.frame["Bedtime"].max()) == (22.25, 25.75)
    assert read_like(pd.DataFrame({"Bedtime": ["2:30", "9 PM"]}), data).frame["Bedtime"].tolist() == [26.5, 21]


def test_a_few_slots_stay_a_category(column):
    assert column(["9:00", "13:00", "18:00"] * 5, "Start").columns["Start"].type == "category"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("timestamp", [1704067200, 1706745600]),
        ("created_at", [1704067200000, 1706745600000]),
        ("v", ["2024 Jan", "2024 Feb"]),
        ("v", ["2024M01", "2024M02"]),
    ],
)
def test_unix_time_and_months_are_dates(column, name, cells):
    data, dates = column(cells, name), list(pd.to_datetime(["2024-01-01", "2024-02-01"]))
    assert data.frame[name].tolist() == read_like(pd.DataFrame({name: cells}), data).frame[name].tolist() == dates


@pytest.mark.parametrize("name", ["revenue", "Time (ms)"])
def test_other_large_numbers_are_no_dates(column, name):
    assert column([1704067200, 1706745600], name).columns[name].type == "number"


@pytest.mark.parametrize(("bill", "largest"), [(990, 99), (60, 12), (130, 12)])
def test_a_99_that_another_column_bears_out_is_real(read, notes, bill, largest):
    rows = [(row % 12 + 1, row % 12 * 10 + row % 7 + 8) for row in range(40)] + [(99, bill)] * 3
    data = read(pd.DataFrame(rows, columns=["Items", "Bill"]))
    assert data.frame["Items"].max() == largest
    assert ("missing_codes" in notes(data)) == (largest < 99)


def measured(rows=40):
    return pd.DataFrame(np.random.default_rng(3).normal(50, 10, (rows, 3)).round(1), columns=list("abc"))


@pytest.mark.parametrize(
    "text",
    [
        pd.concat([measured()] * 3).to_csv(index=False),
        pd.concat([measured()] * 2).sort_values("a").to_csv(index=False),
        pd.concat([measured()[:30], measured()[20:]]).to_csv(index=False),
        pd.concat([measured()] * 2, ignore_index=True).to_csv(),
    ],
    ids=["three times", "sorted", "overlap", "numbered anew"],
)
def test_appended_rows_are_counted_once(read, notes, text):
    data = read(text)
    assert sorted(data.frame["a"]) == sorted(measured()["a"])
    assert notes(data)["duplicate_rows"]["count"] == text.count("\n") - 41
    assert len(read(text, keep_duplicates=True).frame) == text.count("\n") - 1


@pytest.mark.parametrize(
    "frame",
    [pd.concat([measured() // 15] * 2), measured().sample(200, replace=True, random_state=1)],
    ids=["coarse answers", "sales of forty products"],
)
def test_rows_that_repeat_by_nature_stay(read, frame):
    assert len(read(frame.to_csv(index=False)).frame) == len(frame)


def test_groups_of_countries_are_totals(read):
    names = ["Chile", "High income", "Kenya", "Nepal", "South Africa", "Sub-Saharan Africa", "World"]
    assert read(pd.DataFrame({"Country Name": names, "v": [3, 9, 4, 1, 5, 8, 20]})).proven_totals == (1, 5, 6)
    assert not read(pd.DataFrame({"Section": ["World", "Europe", "Asia", "Arts"], "v": [3, 9, 4, 1]})).total_rows


STOPS = [f"{first}{second}台" for first in "あかさたなはまやらわが" for second in "いきしちにひみりぎじび"]
CROPS = ["rice", "maize", "lentil", "mango", "cotton", "jute", "papaya", "coconut", "chickpea", "banana"]


@pytest.mark.parametrize(("name", "levels"), [("v", STOPS), ("Name", CROPS), ("crop name", CROPS)])
def test_labels_that_repeat_often_are_a_category_unless_the_rows_are_people(column, name, levels):
    assert len(column(levels * 6, name).frame[name].cat.categories) == len(levels)
    assert column(levels * 2, name).columns[name].private
    assert column(levels * 6, name, options={"people": True}).columns[name].private


def test_stations_stay_in_a_table_of_people(column):
    assert not column(STOPS * 6, "最寄駅", options={"people": True}).columns["最寄駅"].private
    assert column(STOPS * 6, "最寄駅", options={"max_levels": 60}).columns["最寄駅"].private


@pytest.mark.parametrize(
    ("name", "levels", "area", "blank"),
    [
        ("Coupon", ["spring", "winter"], 5, "none"),
        ("割引の種類", ["学割", "早割"], 5, "なし"),
        ("Garage", ["attached", "detached"], 0, "none"),
        ("Garage", ["attached", "detached"], 5, None),
        ("Coupon", ["spring", "none"], 5, None),
    ],
)
def test_blanks_that_mean_none(read, values, name, levels, area, blank):
    rows = [(levels[row % 2], 10 + row) if row % 3 else ("", area) for row in range(30)]
    text = pd.DataFrame(rows, columns=[name, "area"]).to_csv(index=False)
    data = read(text)
    assert values(data)[name][0] == values(read_like(pd.DataFrame({name: [None], "area": [1]}), data))[name][0] == blank
    assert values(read(text, columns={name: {"missing": [""]}}))[name][0] is None


def test_a_grand_total_with_one_more_cell(read, values):
    data = read("Page,Sessions,Events\n,60,9,Grand total\n/a,10,2\n/b,20,3\n/c,30,4\n")
    assert values(data)["Sessions"] == [10, 20, 30]
    with pytest.raises(InputError, match="more values"):
        read("Page,Sessions,Events\n/a,10,2\n/b,20,3,7\n/c,30,4\n/d,35,4\n")


def test_headings_that_are_spread_with_spaces(read, tmp_path):
    text = "年\u3000度,収\u3000穫\u3000量 (t),前年 比較\n2020,5,3\n2021,8,1\n"
    data = read(text, columns={"年\u3000度": {"type": "category"}})
    assert data.columns["年度"].type == "category"
    assert (
        list(data.columns)
        == list(read_like(tmp_path / "table.csv", data).columns)
        == ["年度", "収穫量 (t)", "前年 比較"]
    )


@pytest.mark.parametrize("corner", ["", "地区"])
def test_units_below_headings_that_are_merged_down(read, corner):
    data = read("地区,世帯数,面積\n" * 2 + f",,\n{corner},世帯,ha\n,,\n北,5,3\n南,8,1\n東,6,2\n")
    assert (len(data.frame), [column.unit for column in data.columns.values()]) == (3, [None, "世帯", "ha"])
