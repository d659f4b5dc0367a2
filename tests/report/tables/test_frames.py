import decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from kaiki.core.errors import InputError
from kaiki.core.reading_options import ColumnOptions
from kaiki.tables import retype


def varied_frame():
    return pd.DataFrame(
        {
            "count": pd.array([1, None, 3, 4], "Int64"),
            "ratio": [0.5, np.inf, np.nan, 2],
            "flag": pd.array([True, None, False, True], "boolean"),
            "size": pd.Categorical([10, 2, 2, None], categories=[99, 10, 2]),
            "when": pd.date_range("2024-01-01 09:00", periods=4, tz="Asia/Tokyo"),
            "wait": pd.to_timedelta([1, 2, None, 4], unit="min"),
            "cost": [decimal.Decimal("0.1"), None, decimal.Decimal("2.5"), decimal.Decimal(3)],
            "price": ["1,200円", "900円", None, "5円"],
        },
        index=[7, 3, 9, 1],
    )


@pytest.mark.parametrize("as_parquet", [False, True])
def test_dtypes(read, values, tmp_path, as_parquet):
    frame = varied_frame()
    frame.to_parquet(tmp_path / "table.parquet")
    data = read(tmp_path / "table.parquet" if as_parquet else frame, columns={"size": {"type": "category"}})
    assert values(data) == {
        "count": [1, None, 3, 4],
        "ratio": [0.5, None, None, 2],
        "flag": ["true", None, "false", "true"],
        "size": ["10", "2", "2", None],
        "when": list(pd.date_range("2024-01-01 09:00", periods=4)),
        "wait": [60, 120, None, 240],
        "cost": [0.1, None, 2.5, 3],
        "price": [1200, 900, None, 5],
    }
    assert list(data.frame["size"].cat.categories) == ["2", "10"]
    assert isinstance(data.frame.index, pd.RangeIndex)
    for name in data.names("number"):
        assert data.frame[name].dtype == np.float64
        assert data.frame[name].to_numpy().flags.c_contiguous
    pd.testing.assert_frame_equal(frame, varied_frame())


@pytest.mark.parametrize("as_parquet", [False, True])
def test_an_ordered_categorical_keeps_its_order(read, tmp_path, as_parquet):
    grades = ["low", "high", "mid", None] * 3
    frame = pd.DataFrame({"grade": pd.Categorical(grades, ["low", "mid", "high", "top"], ordered=True), "x": 1.5})
    frame.to_parquet(tmp_path / "table.parquet", row_group_size=5)
    grade = read(tmp_path / "table.parquet" if as_parquet else frame).frame["grade"]
    assert list(grade.cat.categories) == ["low", "mid", "high"]
    assert grade.cat.codes.tolist() == [0, 2, 1, -1] * 3


def test_names_and_index(read):
    assert list(read(pd.DataFrame([[1.5, 2], [3, 5]])).columns) == ["0", "1"]
    names = pd.MultiIndex.from_tuples([("sales", "mean"), ("cost", "")])
    frame = pd.DataFrame([[1.5, 2], [3, 5]], pd.Index(["East", "West"], name="region"), names)
    assert list(read(frame).columns) == ["region", "sales mean", "cost"]


def test_mixed_objects(read, values):
    assert values(read(pd.DataFrame({"v": [1, "2.5", None, "-"]})))["v"] == [1, 2.5, None, None]


def test_empty_frame(read):
    with pytest.raises(InputError, match=r"DataFrame.*no rows"):
        read(pd.DataFrame({"x": []}))


@pytest.fixture
def visits(read):
    rows = "".join(f"{index + 1},w{index % 70},{['EU', 'NA', 'AP'][index % 3]},{index * 3}円\n" for index in range(90))
    return read("n,who,zone,fee\n" + rows)


def test_retype_keeps_earlier_decisions_after_a_filter(visits, values):
    data = retype(visits, visits.frame.iloc[[1, 1, 1, 4]], {})
    assert data.columns == visits.columns
    assert data.notes == visits.notes
    assert values(data) == {
        "n": [2, 2, 2, 5],
        "who": ["w1", "w1", "w1", "w4"],
        "zone": ["NA"] * 4,
        "fee": [3, 3, 3, 12],
    }
    assert list(data.frame["zone"].cat.categories) == ["NA"]


def test_retype_types_new_columns(visits):
    frame = visits.frame.assign(high=visits.frame["fee"] > 9, area_m2=2.5, band=1)
    data = retype(visits, frame, {"band": ColumnOptions(type="category")})
    assert data.names("category") == ["zone", "high", "band"]
    assert data.columns["area_m2"].unit == "m²"


def test_retype_keeps_the_order_of_bands(visits):
    data = retype(visits, visits.frame.assign(band=pd.cut(visits.frame["fee"], [5, 10, 100, 300])), {})
    assert list(data.frame["band"].cat.categories) == ["(5, 10]", "(10, 100]", "(100, 300]"]


def test_private_values_stay_private_when_renamed_or_recast(visits):
    few = visits.frame.iloc[[0, 0, 1, 1]]
    data = retype(visits, few.assign(group=few["who"], who=few["who"].astype("category")), {})
    assert data.names("category") == ["zone"]
    assert retype(visits, few, {"who": ColumnOptions(type="category")}).columns["who"].private is None


def test_retype_refuses_an_empty_result(visits):
    with pytest.raises(InputError, match="no rows"):
        retype(visits, visits.frame.iloc[:0], {})


def test_a_parquet_file_reads_like_its_data_frame(read, values, tmp_path):
    frame = pd.DataFrame(
        {
            "month": pd.period_range("2024-01", periods=4, freq="M"),
            "when": pd.date_range("2024-01-01 09:00", periods=4, tz="+09:00"),
            "size": pd.Categorical([10, 2, 2, 10]),
            "shop": ["East", None, "East", "East"],
        },
        index=pd.RangeIndex(2020, 2024, name="year"),
    )
    frame.to_parquet(tmp_path / "table.parquet")
    data, twin = read(tmp_path / "table.parquet"), read(frame)
    assert (values(data), data.columns) == (values(twin), twin.columns)
    first_row = [cells[0] for cells in values(data).values()]
    assert first_row == [2020, pd.Timestamp("2024-01-01"), pd.Timestamp("2024-01-01 09:00"), "10", "East"]


def test_an_unknown_time_zone_is_named(read, tmp_path):
    times = pa.array([1, 2], pa.timestamp("us", "Mars/Olympus"))
    pyarrow.parquet.write_table(pa.table({"when": times}), tmp_path / "table.parquet")
    with pytest.raises(InputError, match='zone "Mars/Olympus"'):
        read(tmp_path / "table.parquet")
