import numpy as np
import pandas as pd
import pytest

import kaiki
from kaiki.analyses import describe
from kaiki.core.messages import catalog_beside
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table


def blocks(result):
    return describe.present(result, kaiki.Translator("en", catalog_beside(describe.__file__)))


@pytest.mark.parametrize("rows", [2, 7, 500])
def test_numbers_match_pandas(run, rows):
    values = pd.Series([*np.random.default_rng(rows).lognormal(3, 1, rows), np.nan])
    summary = run(describe, pd.DataFrame({"x": values, "y": 1.5})).numbers["x"]
    expected = values.describe()
    got = [summary.count, summary.mean, summary.std, summary.min, summary.q1, summary.median, summary.q3, summary.max]
    assert got == pytest.approx(expected.tolist(), rel=1e-12)
    assert (summary.missing, sum(summary.histogram)) == (1, rows)


def test_a_constant_column_has_no_deviation_and_a_cap_is_counted(run):
    result = run(describe, pd.DataFrame({"flat": [0.1] * 7, "capped": [1, 2, 3, 4, 50, 50, 50]}))
    assert (result.numbers["flat"].mean, result.numbers["flat"].std) == (0.1, 0)
    assert result.numbers["capped"].at_max == 3


def test_whole_numbers_get_a_bar_each(run):
    assert run(describe, pd.DataFrame({"x": [1, 2, 2, 4, 4, 4]})).numbers["x"].histogram == (1, 2, 0, 3)


def test_levels_dates_and_gaps(run):
    dates = pd.to_datetime(["2024-03-01", "2023-12-31", None, "2024-01-05", "2024-01-06", "2024-01-07"])
    result = run(describe, pd.DataFrame({"kind": ["b", "a", "b", None, "c", "b"], "day": dates}))
    kind, day = result.categories["kind"], result.dates["day"]
    assert (kind.count, kind.missing, kind.levels) == (5, 1, 3)
    assert list(kind.commonest.items()) == [("b", 3), ("a", 1), ("c", 1)]
    assert (day.first, day.last, day.missing) == ("2023-12-31", "2024-03-01", 1)
    assert (result.rows, result.incomplete_rows) == (6, 2)


@pytest.mark.parametrize(
    ("rows", "shown"),
    [(6, {"mean"}), (9, {"mean"}), (19, {"mean", "median"}), (20, {"mean", "median", "q1", "q3"})],
)
def test_of_people_only_figures_that_rest_on_five_rows_are_given(run, rows, shown):
    summary = run(describe, pd.DataFrame({"x": np.arange(rows) ** 2.5}), people=True).numbers["x"]
    assert {name for name in ("mean", "min", "q1", "median", "q3", "max") if getattr(summary, name)} == shown


def test_of_people_small_levels_end_dates_and_rows_stay_out(run):
    frame = pd.DataFrame(
        {
            "dept": ["Sales"] * 13 + ["Support"] * 5 + ["Legal", "Audit", "Audit"],
            "hired": pd.date_range("2020-01-01", periods=21, freq="MS"),
        }
    )
    result = run(describe, frame, people=True, rows=5)
    dept, hired = result.categories["dept"], result.dates["hired"]
    assert (dept.commonest, dept.pooled_levels, dept.pooled_rows) == ({"Sales": 13, "Support": 5}, 2, 3)
    assert (hired.first, hired.last, hired.middle_half) == (None, None, ("2020-06", "2021-04"))
    shown = blocks(result)
    assert isinstance(shown["head"], kaiki.Text)
    assert "no column's minimum or maximum" in shown["summary"].text
    assert shown["categories"][0].rows == [["dept", 4, "Sales (13), Support (5) and 2 more"]]


def test_ordered_levels_are_listed_in_their_order():
    size = pd.Categorical(["large"] * 3 + ["small"] + ["medium"] * 2, ["small", "medium", "large"], ordered=True)
    data = kaiki.Data(pd.DataFrame({"size": size}), {"size": kaiki.Column("size", "category", "size", ordered=True)})
    table = blocks(describe.compute(data, describe.Options()))["categories"][0]
    assert table.rows[0][2] == "small (1), medium (2), large (3)"


def test_units_and_levels_are_in_the_words_of_the_page(run):
    shown = blocks(run(describe, pd.DataFrame({"来店客数": [31, 45, 52], "曜日": ["月", "火", "水"]})))
    assert shown["numbers"][0].rows[0][0] == "来店客数 (people)"
    assert shown["categories"][0].rows[0][2] == "Monday (1), Tuesday (1), Wednesday (1)"


def test_nothing_is_said_of_gaps_that_were_not_counted():
    frame = pd.DataFrame({"sex": ["male", "female"] * 20, "age": range(20, 60), "dose": [1.5, 2.5] + [None] * 38})
    result = describe.compute(read_table(frame, ReadOptions(), {}), describe.Options())
    summary = describe.present(result, kaiki.Translator("en", catalog_beside(describe.__file__)))["summary"].text
    assert "dose" in summary and "No values are missing" not in summary
