"""The what-if panel of a series steps by its periods, and shows the forecasts of the page and of `kaiki predict`."""

import numpy as np
import pandas as pd
import pytest
from visiting import PHONE, numbers, text_faults, visiting

import kaiki

RANGE = ["prediction", "low", "high"]


def test_the_date_steps_by_months_through_the_forecast_of_the_page(browser, tmp_path):
    months = pd.date_range("2021-01-01", periods=36, freq="MS")
    sales = 1000 + 400 * (months.month == 2) + np.random.default_rng(0).normal(0, 20, 36)
    report = kaiki.report(pd.DataFrame({"month": months, "sales": sales}), "sales", tmp_path / "report")
    with visiting(browser, tmp_path / "report/en/index.html", width=PHONE) as visit:
        figure = visit.page.locator('[data-explainer="what-if"]')
        for name, period in zip(
            ("Jan 2024", "Feb 2024"), report.results["analyses"]["forecast"]["periods"], strict=False
        ):
            assert figure.get_by_label("month, from a list").input_value() == name
            shown = numbers(figure.locator(".explainer-prediction b"))
            assert shown == pytest.approx([period[key] for key in RANGE], rel=1e-3)
            assert figure.locator(".explainer-outside").count() == 0
            figure.get_by_role("slider").press("ArrowRight")
        assert visit.problems == text_faults(visit.page) == [] and not visit.scrolls_sideways()


@pytest.mark.parametrize("model", ["linear", "poisson"])
def test_a_panel_with_other_columns_agrees_with_predict(browser, tmp_path, model):
    random, days = np.random.default_rng(0), pd.date_range("2024-01-01", periods=120)
    table = pd.DataFrame({"day": np.tile(days, 3), "shop": np.repeat(["east", "north", "west"], 120)})
    table["flyers"] = random.integers(0, 100, 360)
    slopes = np.where(table.day.dt.day_of_week >= 5, 0.008, 0.002) + 0.003 * (table.shop == "west")
    table["visits"] = random.poisson(np.repeat([200, 400, 800], 120) * np.exp(slopes * table.flyers))
    report = kaiki.report(table, "visits", tmp_path / "report", model=model, interact=["flyers:shop"])
    rows = pd.DataFrame(
        {"day": pd.to_datetime(["2024-05-11", "2024-05-14"]), "shop": ["west", "north"], "flyers": [90, 5]}
    )
    with visiting(browser, tmp_path / "report/en/index.html") as visit:
        figure = visit.page.locator('[data-explainer="what-if"]')
        for row, ends in zip(rows.itertuples(), report.predict(rows)[RANGE].to_numpy(), strict=True):
            figure.get_by_label("day, from a list").select_option(f"{row.day:%a %d %b}")
            figure.get_by_label("shop").last.select_option(row.shop)
            figure.get_by_label("flyers, typed in").fill(str(row.flyers))
            assert numbers(figure.locator(".explainer-prediction b")) == pytest.approx(ends, rel=3e-3)
        assert visit.problems == []


def test_a_column_of_weekdays_follows_the_date(browser, tmp_path):
    days, noise = pd.date_range("2024-01-01", periods=140), np.random.default_rng(0).normal(size=(2, 140))
    sales = 100 + 30 * (days.day_of_week == 5) + 5 * noise[0] + noise[1]
    table = pd.DataFrame({"date": days, "weekday": days.day_name(), "flyers": noise[0], "sales": sales})
    report = kaiki.report(table, "sales", tmp_path / "report")
    row = pd.DataFrame({"date": pd.to_datetime(["2024-05-25"]), "weekday": ["Saturday"], "flyers": [1.0]})
    with visiting(browser, tmp_path / "report/en/index.html") as visit:
        figure = visit.page.locator('[data-explainer="what-if"]')
        figure.get_by_label("date, from a list").select_option("Sat 25 May")
        figure.get_by_label("flyers, typed in").fill("1")
        assert figure.get_by_label("weekday").count() == 0
        shown = numbers(figure.locator(".explainer-prediction b"))
        assert shown == pytest.approx(report.predict(row)[RANGE].to_numpy()[0], rel=3e-3) and shown[0] > 130
