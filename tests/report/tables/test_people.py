"""Whether the rows are people, and which rows are one person's."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from kaiki.tables import drop_columns, retype

ROWS = 60


def table(*headings, **given):
    """Random measurements under the headings, beside columns that repeat the given cells."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame({heading: random.integers(200, 900, ROWS) / 10 for heading in headings})
    for heading, cells in given.items():
        frame[heading.replace("_", " ")] = np.resize(cells, ROWS)
    return frame.to_csv(index=False)


UNLISTED = [f"Zyx{a} Qor{b}" for a, b in product("abcdefgh", repeat=2)]


@pytest.mark.parametrize(
    "text",
    [
        table("Age", "x", Gender=["M", "F"]),
        table("x", "Age", v=["male", "female"]),
        table("年齢", "x", 性別=[1, 2]),
        table("Tenure", "Wage"),
        table("x", "Salary"),
        table("x", "y", Sex=["M", "F"]),
        table("勤続年数", "基本給（万円）"),
        table("x", Diagnosis=["flu", "cold"]),
        table("年齢", "収縮期血圧"),
        table("GPA", "x", Name=UNLISTED),
        table("x", IP_Address=["10.0.0.1", "10.0.0.2"]),
        table("x", Subject_ID=range(101, 161)),
        table("x", 症例番号=range(1, 61)),
        table("x", ResponseId=[f"R_{n}kQz" for n in range(60)]),
        table("Age", "Income", Dog=["yes", "no"]),
    ],
    ids=lambda text: text.partition("\n")[0],
)
def test_what_is_measured_shows_people(read, notes, text):
    data = read(text)
    assert data.people
    assert notes(data)["signs_of_people"]["columns"]
    assert not read(text, people=False).people


def crossed(measures, **levels):
    frame = pd.DataFrame(product(*levels.values()), columns=list(levels))
    random = np.random.default_rng(2)
    return frame.assign(**{name: random.integers(20, 90, len(frame)) for name in measures}).to_csv(index=False)


@pytest.mark.parametrize(
    "text",
    [
        table("age", "weight", "mpg", name=UNLISTED),
        table("age", "price", "grade", id=range(1, 61)),
        table("age", "body mass", species=["a", "b", "c"], sex=["male", "female"]),
        table("年齢", "体重", 性別=["オス", "メス"]),
        table("平均年齢", "平均給与"),
        table("x", Subject=["History", "Art", "Music"]),
        crossed(["Freq"], sex=["M", "F"], age=range(20, 30)),
        crossed(["給与"], 性別=["男", "女"], 年齢=["20代", "30代", "40代"], 年=[2020, 2021]),
        crossed(["年齢", "給与"], 都道府県=["青森県", "岩手県", "宮城県", "秋田県"]),
        crossed(["wage", "education"], year=range(1990, 2020)),
    ],
    ids=lambda text: text.partition("\n")[0],
)
def test_things_animals_and_groups_are_not_people(read, text):
    assert not read(text).people


@pytest.mark.parametrize(
    ("given", "count"),
    [
        ({"Employee_ID": ["E1001", "E1002", "E1003", "E1004"]}, 4),
        ({"Subject": ["S1", "S2", "S3"]}, 3),
        ({"ID": [7, 8, 9, 10, 11]}, 5),
        ({"氏名": ["青木 一郎", "青木一郎", "赤井 花子"], "ID": range(60)}, 2),
        ({"email": ["a@example.com", "b@example.com", ""]}, 22),
        ({"姓": ["青木", "赤井"], "名": ["一郎", "花子", "次郎"]}, 6),
        ({"社員番号": range(100, 160), "氏名": ["青木 一郎", "赤井 花子"]}, None),
        ({"主治医": ["青木", "赤井"]}, None),
        ({}, None),
    ],
)
def test_persons_are_counted(read, given, count):
    persons = read(table("x", "y", **given), people=True).persons
    assert (None if persons is None else persons.nunique()) == count


@pytest.mark.parametrize(
    "prepare",
    [
        lambda frame: frame,
        lambda frame: frame.drop(columns="Employee ID").sort_values("Pay")[10:],
        lambda frame: (
            frame.drop(columns="Employee ID").sort_values("Pay")[10:].reset_index(drop=True).eval("x = x * 2")
        ),
    ],
)
def test_persons_survive_preparing_and_hiding(read, prepare):
    data = read(table("Pay", "x", "y", Employee_ID=["E1001", "E1002", "E1003"], Site=["a", "b", "c"]))
    changed = drop_columns(retype(data, prepare(data.frame.copy()), {}), ["y"])
    assert changed.persons.index.equals(changed.frame.index)
    assert changed.persons.groupby(changed.frame["Site"], observed=True).nunique().tolist() == [1, 1, 1]
    assert changed.persons.nunique() == 3


def test_a_role_under_the_heading_person_is_no_one_person(read):
    born = pd.date_range("1960-01-01", periods=ROWS, freq="97D")
    data = read(pd.DataFrame({"person": ["Groom", "Bride"] * (ROWS // 2), "dob": born, "delay": range(ROWS)}))
    assert data.people and data.persons is None
