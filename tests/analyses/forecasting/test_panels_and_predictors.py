"""Forecasts with several units, and with other columns whose future has to be assumed."""

import numpy as np
import pandas as pd
import pytest
from fitting import fit_forecast, fit_model, predict

import kaiki
from kaiki.analyses.forecasting.calendar import Calendar
from kaiki.analyses.forecasting.periods import DAY, Periods

MONTHS = pd.date_range("2022-01-01", periods=30, freq="MS")
NEXT = pd.Timestamp("2024-07-01")
RANGE = ["prediction", "low", "high"]


def shops(count, unit="shop"):
    random = np.random.default_rng(0)
    levels = np.linspace(300, 1200, count)
    values = np.outer(levels, 1 + 0.01 * np.arange(30)) + random.normal(0, 10, (count, 30))
    names = [f"{'東西南北中'[index % 5]}{index // 5 + 1}号店" for index in range(count)]
    return pd.DataFrame({unit: np.repeat(names, 30), "date": np.tile(MONTHS, count), "y": values.ravel().round()})


@pytest.mark.parametrize("count", [3, 14])
def test_each_known_unit_gets_its_own_level_and_a_new_one_a_wider_range(count):
    table = shops(count)
    forecast = fit_forecast(table)
    rows = pd.DataFrame({"shop": [table.shop.iloc[0], table.shop.iloc[-1], "new"], "date": NEXT})
    got = predict(forecast.model, table, rows)
    assert got.prediction.tolist() == pytest.approx([390, 1560, 975], rel=0.03)
    assert (got.high - got.low)[:2].max() < 120 and got.low[2] < 450 and got.high[2] > 1500
    assert got.shop.tolist() == rows.shop.tolist() and list(map(bool, got.note)) == [False, False, True]
    assert forecast.periods[0].prediction == pytest.approx(975, rel=0.02) and forecast.between_units > 0.9


def test_units_that_open_late_do_not_pass_for_growth():
    table = shops(14)
    table["y"] = (table.y / np.tile(1 + 0.01 * np.arange(30), 14)).round()
    table = table[(table.y < 900) | (table.date >= "2023-10-01")]
    rows = pd.DataFrame({"shop": [table.shop.iloc[0]], "date": pd.Timestamp("2025-06-01")})
    assert predict(fit_model(table), table, rows).prediction[0] == pytest.approx(300, rel=0.05)


def test_a_few_units_keep_their_own_trends():
    table = shops(2)
    table.loc[:29, "y"] = (900 - 10 * np.arange(30) + np.random.default_rng(0).normal(0, 5, 30)).round()
    rows = pd.DataFrame({"shop": [table.shop.iloc[0]], "date": pd.Timestamp("2024-12-01")})
    assert predict(fit_model(table), table, rows).prediction[0] == pytest.approx(550, rel=0.06)


@pytest.mark.parametrize("model", ["linear", "poisson"])
def test_a_known_group_without_time_gets_its_shrunken_level(model):
    table = shops(14).drop(columns="date").assign(x=np.random.default_rng(1).normal(size=420))
    rows = pd.DataFrame({"shop": [table.shop.iloc[0], table.shop.iloc[-1], "new"], "x": 0.0})
    got = predict(fit_model(table, group="shop", model=model), table, rows)
    means = table.groupby("shop", sort=False).y.mean()
    assert got.prediction.tolist() == pytest.approx([means.iloc[0], means.iloc[-1], means.mean()], rel=0.02)
    assert got.prediction[0] > means.iloc[0] - 5 and (got.high - got.low)[0] < (got.high - got.low)[2] / 2


def test_people_are_forecast_only_as_a_mean():
    people = shops(14, "患者ID").assign(患者ID=np.repeat([f"P{number:04}" for number in range(14)], 30))
    forecast = fit_forecast(people)
    assert forecast.model.table.people and not forecast.outlook.names_units
    with pytest.raises(kaiki.NotApplicable, match="few_people"):
        fit_forecast(people[(people.date < "2024-01-01") | (people["患者ID"] < "P0002")], time=("date",))


def advertised():
    random = np.random.default_rng(0)
    days = pd.date_range("2024-02-01", periods=150)
    flyers, price = random.integers(0, 100, 150), np.where(np.arange(150) < 140, 100 + np.arange(150) // 20 * 5, 170)
    y = 2000 + 8 * flyers - 4 * price + 150 * (days.day_of_week >= 5) + random.normal(0, 20, 150)
    return pd.DataFrame({"date": days, "flyers": flyers, "price": price, "y": y.round()})


def test_a_blank_last_reading_is_assumed_to_follow_the_one_before():
    random = np.random.default_rng(0)
    price = 100 + np.linspace(0, 60, 120) + random.normal(size=120).cumsum()
    table = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=120), "price": price})
    table = table.assign(y=1000 - 4 * price + random.normal(0, 3, 120), price=table.price.mask(table.index == 119))
    forecast = fit_forecast(table)
    (assumption,) = forecast.outlook.projector.assumptions
    assert assumption.values(120, forecast.future)[0, 0] == pytest.approx(price[118], abs=2)


def test_a_part_of_the_date_is_worked_out_and_does_not_drift_past_the_end_of_the_year():
    days = pd.date_range("2022-01-01", "2023-12-31")
    y = 500 + 3 * days.day + 0.2 * days.day_of_year + np.random.default_rng(0).normal(0, 5, len(days))
    forecast = fit_forecast(pd.DataFrame({"date": days, "dom": days.day, "doy": days.day_of_year, "y": y}))
    assumed = [each.values(len(days), forecast.future)[0, :3] for each in forecast.outlook.projector.assumptions]
    assert np.array(assumed).tolist() == [[1, 2, 3]] * 2


def test_empty_columns_take_the_assumed_values_and_known_ones_narrow_the_range():
    table = advertised()
    forecast = fit_forecast(table)
    assert {each.column: each.rule for each in forecast.assumptions}["flyers"] == "average"
    first, day = forecast.periods[0], pd.Timestamp("2024-06-30")
    blank = predict(forecast.model, table, pd.DataFrame({"date": [day]}))
    assert blank.loc[0, RANGE].tolist() == pytest.approx([first.prediction, first.low, first.high])
    assert "flyers is assumed" in blank.note[0]
    known = predict(forecast.model, table, pd.DataFrame({"date": day, "flyers": [10, 90], "price": 170}))
    assert known.prediction.tolist() == pytest.approx([1550, 2190], abs=40)
    assert (known.high - known.low).max() < (first.high - first.low) / 4


def test_a_column_that_marks_holidays_is_assumed_to_go_on_marking_them():
    calendar = Calendar(Periods(("date",), "day", 19_400 * DAY, DAY), np.arange(578))
    marks = calendar.is_holiday.astype(int)
    y = 500 + 300 * marks + np.random.default_rng(0).normal(0, 10, 578)
    forecast = fit_forecast(pd.DataFrame({"date": calendar.moments, "off": marks, "y": y}), time=("date",))
    coming = {period.time: period.prediction for period in forecast.periods}
    assert [coming["2024-09-16"], coming["2024-09-17"]] == pytest.approx([800, 500], abs=20)


def test_a_link_that_holds_only_between_units_does_not_move_a_unit():
    table, random = shops(14), np.random.default_rng(1)
    table["staff"] = (np.repeat(np.linspace(10, 40, 14), 30) + random.normal(0, 2, 420)).round()
    rows = pd.DataFrame({"shop": table.shop.iloc[0], "date": NEXT, "staff": [7, 13]})
    assert predict(fit_model(table), table, rows).prediction.tolist() == pytest.approx([390, 390], abs=20)


@pytest.mark.parametrize("drifts", [False, True])
def test_many_units_carry_on_their_own_drifts_only_if_they_have_any(drifts):
    table, slopes = shops(14), np.linspace(-8, 20, 14) * drifts
    wobble = np.random.default_rng(0).normal(0, 1, 420)
    table["y"] = (800 + np.outer(slopes, np.arange(30)).ravel() + wobble).round(1)
    rows = pd.DataFrame({"shop": table.shop.unique(), "date": pd.Timestamp("2024-08-01")})
    got = predict(fit_model(table), table, rows).prediction
    assert got.tolist() == pytest.approx(800 + 31 * slopes, abs=8 if drifts else 1)


def test_a_column_that_ended_long_ago_is_not_assumed_to_stay_at_its_last_reading():
    random, steps = np.random.default_rng(0), np.arange(100.0)
    old = np.where(steps < 60, steps + random.normal(0, 3, 100), np.nan)
    frame = pd.DataFrame({"year": 1920 + steps, "old": old, "new": steps + random.normal(0, 9, 100)})
    forecast = fit_forecast(frame.assign(y=steps + random.normal(size=100)), features=("old", "new"))
    assert [each.variable.name for each in forecast.outlook.projector.assumptions] == ["new"]


def test_days_numbered_as_in_a_leap_year_follow_the_calendar():
    dates = pd.date_range("2019-01-01", "2022-12-31")
    day = np.where(dates.is_leap_year | (dates.month < 3), dates.day_of_year, dates.day_of_year + 1)
    frame = pd.DataFrame({"date": dates, "count": day, "y": np.random.default_rng(0).normal(day / 30)})
    (assumption,) = fit_forecast(frame, features=("count",), time=("date",)).outlook.projector.assumptions
    assert assumption.rule == "calendar"


def test_recent_conditions_do_not_reach_across_a_break_in_the_record():
    days = pd.date_range("2024-04-01", "2024-08-15").append(pd.date_range("2024-11-01", "2024-11-12"))
    random = np.random.default_rng(0)
    heat = np.where(days.month == 11, 10, 28) + random.normal(0, 4, len(days))
    frame = pd.DataFrame({"date": days, "heat": heat, "y": 10 * heat + random.normal(0, 20, len(days))})
    forecast = fit_forecast(frame, time=("date",))
    (chosen,) = forecast.outlook.projector.assumptions
    assert chosen.values(chosen.series.length, forecast.future)[0] == pytest.approx(heat[-12:].mean(), abs=0.1)


def test_parts_of_the_date_that_cancel_its_months_do_not_blow_up_the_forecast():
    days = pd.date_range("1994-01-01", "2003-12-31")
    level = 11_000 - 3000 * (days.day_of_week > 4) + 600 * np.sin(days.day_of_year / 58 - 2.3) - 300 * (days.day == 13)
    is_holiday = np.isin(100 * days.month + days.day, [101, 102, 704, 1224, 1225, 1226])
    level = level * (1 - 0.3 * is_holiday) * (1 + 0.1 * (days.month % 2))
    y = np.random.default_rng(0).normal(level, level / 50).round()
    table = pd.DataFrame({"date": days, "day_of_year": days.day_of_year, "day_of_month": days.day, "y": y})
    forecast = fit_forecast(table)
    assert y.min() < forecast.ranges.prediction.min() < forecast.ranges.prediction.max() < y.max()
    assert forecast.validation.error < 600
