import numpy as np
import pandas as pd
import pytest
from fitting import codes, fit_ols, values

from kaiki.analyses import ols
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table, retype

RANDOM = np.random.default_rng(0)
SHOPS = pd.DataFrame(RANDOM.integers(10, 99, (24, 2)), columns=["staff", "y"]).assign(
    rate=RANDOM.random(24), shop=[f"shop {row}" for row in range(24)]
)


def with_subtotals(first):
    parts = []
    for number, group in SHOPS.groupby(np.arange(24) // 8):
        total = {"staff": group.staff.sum(), "y": group.y.sum(), "rate": group.rate.mean(), "shop": f"R{number} Total"}
        parts += [pd.DataFrame([total]), group] if first else [group, pd.DataFrame([total])]
    return pd.concat(parts, ignore_index=True)


@pytest.mark.parametrize("first", [False, True])
def test_subtotals_change_no_estimate(first):
    model = fit_ols(with_subtotals(first))
    assert values(model, "estimate") == pytest.approx(values(fit_ols(SHOPS), "estimate"))
    assert model.finding("subtotals").details == {"count": 3}
    assert not {"total_rows", "rows_dropped", "rows_skipped"} & set(codes(model))


def test_a_post_can_keep_them():
    data = read_table(with_subtotals(False), ReadOptions(keep_totals=True))
    assert ols.compute(data, ols.Options(target="y")).rows_used == 27


def test_they_are_found_again_after_a_filter():
    data = read_table(with_subtotals(False))
    assert retype(data, data.frame.iloc[9:], {}).total_rows == (8, 17)


def test_the_groups_of_a_compact_pivot_table_are_subtotals():
    pivot = with_subtotals(True).replace({"shop": {" Total": ""}}, regex=True).set_index("shop")
    assert fit_ols(pivot.rename_axis("Row Labels")).rows_used == 24
    assert fit_ols(SHOPS.set_index("shop").rename_axis("Row Labels")).finding("subtotals") is None


def panel(label, summary, by="year"):
    parts = pd.DataFrame([(year, area) for year in range(2015, 2021) for area in "ABCDE"], columns=["year", "area"])
    parts[["staff", "pay"]] = np.random.default_rng(1).uniform(100, 900, (30, 2))
    totals = parts.groupby("year", as_index=False).agg(summary).assign(area=label)
    return pd.concat([totals, parts]).round().sort_values(by, kind="stable", ignore_index=True)


@pytest.mark.parametrize("by", ["year", "area"])
@pytest.mark.parametrize(
    ("label", "staff"), [("合計", "sum"), ("全国", "sum"), ("全国", "mean"), ("Total", "sum"), ("Total", "mean")]
)
def test_a_total_for_each_year_is_proven(label, staff, by):
    table = panel(label, {"staff": staff, "pay": "mean"}, by)
    assert read_table(table).proven_totals == tuple(np.flatnonzero(table.area == label))


def test_a_brand_and_a_sales_area_are_no_totals():
    assert read_table(panel("Total", {"staff": "max", "pay": "min"})).proven_totals == ()
    areas = SHOPS.assign(area=["全国", "関東", "関西"] * 8, year=[2020] * 12 + [2021] * 12)
    assert read_table(areas.sample(frac=1, random_state=2)).proven_totals == ()
