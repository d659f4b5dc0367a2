"""Time in tables that are not plain series: dated deals, numbered periods, an unfinished end, and no date at all."""

import numpy as np
import pandas as pd
import pytest
from fitting import codes, fit_forecast, fit_model, predict
from scipy.signal import lfilter

import kaiki
from kaiki.analyses.writeup.voice import Voice


def deals(rise, wander=0.0):
    random = np.random.default_rng(0)
    steps = np.sort(random.integers(0, 120, 400))
    area, market = random.uniform(30, 90, 400), lfilter([1], [1, -0.8], random.normal(0, wander, 120))
    price = 30 * area + rise * steps / 120 + market[steps] + random.normal(0, 150, 400)
    return pd.DataFrame(
        {"sold": pd.Timestamp("2020-01-06") + pd.to_timedelta(14 * steps, "D"), "area": area, "y": price}
    )


def test_several_rows_to_a_date_keep_it_as_a_trend():
    table = deals(rise=1500)
    got = predict(fit_model(table), table, pd.DataFrame({"sold": table.sold.iloc[[0, -1]], "area": 60.0}))
    assert got.prediction.tolist() == pytest.approx([1800, 3300], abs=80)


def test_dates_without_a_trend_stay_out_and_a_wandering_market_is_time():
    assert fit_model(deals(rise=0)).predictors == ["area"]
    assert fit_model(deals(rise=1500, wander=120)).covariance == "hac"


def months(last):
    random = np.random.default_rng(0)
    dates = pd.date_range("2022-01-01", periods=38, freq="MS")
    values = (500 + 5 * np.arange(38) + random.normal(0, 8, 38)) * np.where(dates.month == 2, 0.5, 1)
    return pd.DataFrame({"date": dates, "y": np.append(values[:-1], last * values[-1]).round()})


def test_a_panel_whose_large_units_have_left_has_no_unfinished_period():
    firm, year = np.repeat(np.arange(30), 12), np.tile(np.arange(2000, 2012), 30)
    y = np.where(firm < 20, 100, 10) * np.random.default_rng(0).normal(1, 0.03, 360)
    frame = pd.DataFrame({"firm": firm, "year": year, "y": y})[(firm >= 20) | (year < 2011)]
    assert "unfinished_period" not in codes(fit_model(frame, search=False))


def test_a_last_period_that_has_only_begun_is_left_out_and_forecast(tmp_path):
    forecast = fit_forecast(months(last=0.4))
    assert "unfinished_period" in codes(forecast.model) and "rows_dropped" not in codes(forecast.model)
    assert forecast.periods[0].time == "2025-02-01" and forecast.periods[0].prediction == pytest.approx(342, rel=0.08)
    page = kaiki.report(months(last=0.4), "y", tmp_path / "out", languages=["en"]).index.parent / "en/index.html"
    assert "February 2025, is so low that it seems only to have begun" in page.read_text(encoding="utf-8")


def test_a_last_period_in_the_low_season_stays():
    assert fit_model(months(last=1)).rows_used == 38


def undated():
    random = np.random.default_rng(0)
    x = random.normal(size=120)
    return pd.DataFrame({"x": x, "y": 10 + x + lfilter([1], [1, -0.7], random.normal(size=120))})


@pytest.mark.parametrize("heading", ["week", "期", "Period No."])
def test_a_period_number_is_time(heading):
    forecast = fit_forecast(undated().assign(**{heading: range(1, 121)}).sample(frac=1, random_state=0))
    assert forecast.model.covariance == "hac" and "autocorrelation" in codes(forecast.model)
    assert forecast.periods[0].time == 121


def test_autocorrelation_in_the_order_of_the_rows_is_found_unless_they_are_sorted_by_the_target():
    table = undated()
    assert "autocorrelation" in codes(fit_model(table))
    for other in (table.sample(frac=1, random_state=0), table.sort_values("y")):
        assert "autocorrelation" not in codes(fit_model(other))


@pytest.mark.parametrize(
    ("frequency", "minutes", "told"),
    [("min", 31, "1 January, 0:31"), ("h", 179, "1 January, 3:00"), ("10s", 2.5, "1 January, 0:02:30")],
)
def test_a_time_is_told_to_the_precision_of_the_data(frequency, minutes, told):
    table = undated()[:40].assign(date=pd.date_range("2024-01-01", periods=40, freq=frequency))
    voice = Voice(fit_model(table, time=("date",)), kaiki.Translator("en"))
    assert voice.point(voice.variable("date"), minutes / 1440) == told
