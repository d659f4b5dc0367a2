"""The forecast of series with known patterns."""

import holidays
import numpy as np
import pandas as pd
import pytest
from fitting import fit_forecast, fit_model, predict
from presenting import blocks
from scipy.signal import lfilter

import kaiki
from kaiki.analyses import forecast

SEASON = np.array([0.7, 0.8, 1.1, 1.0, 1.0, 0.9, 1.1, 1.2, 0.9, 1.0, 1.0, 1.4])
WEEK = np.array([0.9, 0.8, 1.0, 1.0, 1.1, 1.5, 1.3])


def table(values, frequency="MS", start="2021-01-01"):
    return pd.DataFrame({"date": pd.date_range(start, periods=len(values), freq=frequency), "y": values})


def noise(count, size, seed=0):
    return np.random.default_rng(seed).normal(0, size, count)


def column(forecast, name="prediction"):
    return np.array([getattr(period, name) for period in forecast.periods])


def by_time(forecast):
    return {period.time: period.prediction for period in forecast.periods}


def shop_days(end="2024-09-10", holiday_factor=1.0):
    days = pd.date_range("2022-09-01", end)
    is_holiday = np.isin(days.date, list(holidays.country_holidays("JP", years=[2022, 2023, 2024])))
    level = 1000 * WEEK[days.day_of_week] * np.where(is_holiday, holiday_factor, 1)
    return pd.DataFrame({"date": days, "y": (level + noise(len(days), 40)).round()})


@pytest.mark.parametrize("years", [2, 3, 4])
def test_a_few_years_of_months_give_the_season(years):
    forecast = fit_forecast(table(1000 * np.tile(SEASON, years) + noise(12 * years, 25)))
    assert column(forecast) == pytest.approx(1000 * SEASON, rel=0.08)
    season = next(claim for claim in forecast.claims if claim.id == "year")
    assert season.clear and season.extremes == (0, 11) and season.ci_low < 700 < season.ci_high


def test_a_season_grows_with_its_level():
    truth = 100 * np.exp(0.012 * np.arange(132)) * np.tile(SEASON, 11)
    forecast = fit_forecast(table(truth[:120] * np.exp(noise(120, 0.01))))
    ratios = column(forecast) / truth[120:]
    assert np.ptp(ratios) < 0.06 and ratios.mean() == pytest.approx(1, abs=0.04)
    assert forecast.validation.beats_baselines and forecast.claims[0].clear and forecast.claims[0].estimate > 0


def test_weekdays_and_japanese_holidays_count():
    coming = by_time(fit_forecast(shop_days(holiday_factor=1.6)))
    # Respect for the Aged Day, a Tuesday and a Saturday.
    assert [coming[f"2024-09-{day}"] for day in (16, 17, 21)] == pytest.approx([1440, 800, 1500], rel=0.05)


def test_holidays_that_make_no_difference_are_left_out():
    assert set(fit_forecast(shop_days()).outlook.projector.latest.forecaster.seasons.effects) == {"week"}


def test_hours_have_a_pattern_for_workdays_and_one_for_weekends():
    hours = pd.date_range("2024-06-01", "2024-07-05 23:00", freq="h")
    peak = np.where(hours.day_of_week < 5, 8, 14)
    values = np.random.default_rng(0).poisson(2 + 200 * np.exp(-np.square(hours.hour - peak) / 4))
    coming = column(fit_forecast(pd.DataFrame({"date": hours, "y": values}), horizon=72)).reshape(3, 24)
    assert coming.argmax(axis=1).tolist() == [14, 14, 8]
    assert coming.max(axis=1) == pytest.approx(202, rel=0.12)


@pytest.mark.parametrize("as_zero", [False, True])
def test_closed_days_are_forecast_as_the_table_has_them(as_zero):
    days = shop_days()
    is_closed = days.date.dt.day_of_week == 2
    days.loc[is_closed | days.index.isin([200, 700, len(days) - 1]), "y"] = 0
    coming = by_time(fit_forecast(days if as_zero else days[days.y > 0]))
    assert coming.get("2024-09-18") == (0 if as_zero else None)
    assert coming["2024-09-12"] == pytest.approx(1000, rel=0.04)


def test_missing_months_do_not_shift_the_season():
    months = table(1000 * np.tile(SEASON, 4) + noise(48, 10)).drop([5, 6, 20, 40, 46])
    assert column(fit_forecast(months)) == pytest.approx(1000 * SEASON, rel=0.04)


def test_one_year_of_days_does_not_run_off_along_its_last_slope():
    truth = 300 + 150 * np.sin(2 * np.pi * np.arange(565) / 365)
    forecast = fit_forecast(table(truth[:365] + noise(365, 15), "D"), horizon=200)
    assert np.abs(column(forecast) - truth[365:]).max() < 60


def test_a_falling_count_stays_above_zero():
    forecast = fit_forecast(table(np.maximum(np.linspace(60, 1, 30) + noise(30, 2), 0).round()), horizon=36)
    assert column(forecast, "low").min() >= 0 and column(forecast).max() < 5


def test_small_counts_are_forecast_at_their_mean():
    forecast = fit_forecast(table(np.random.default_rng(0).poisson(0.8, 200), "W"))
    assert column(forecast).mean() == pytest.approx(0.8, abs=0.2)


def test_a_percentage_stays_under_a_hundred():
    rates = table(np.linspace(70, 99, 30) + noise(30, 0.3)).rename(columns={"y": "rate (%)"})
    assert column(fit_forecast(rates, "rate (%)"), "high").max() == 100


def test_ranges_widen_and_hold_a_random_walk():
    covered = []
    for seed in range(12):
        walk = noise(72, 1, seed).cumsum() - 50
        forecast = fit_forecast(table(walk[:60]))
        low, high = column(forecast, "low"), column(forecast, "high")
        assert (np.diff(high - low) > -1e-9).all() and (high - low)[-1] > 1.5 * (high - low)[0]
        covered.append((low < walk[60:]) & (walk[60:] < high))
    assert 0.88 < np.mean(covered) < 0.995


def test_ranges_follow_the_errors_of_the_trials():
    calm_then_wild = 1000 + noise(120, 1) * np.repeat([2, 60], [90, 30])
    forecast = fit_forecast(table(calm_then_wild))
    assert forecast.periods[0].high - forecast.periods[0].low > 150


@pytest.mark.parametrize("persistence", [0, 0.9])
def test_noise_has_no_clear_trend_or_season(persistence):
    tables = (table(50 + lfilter([1], [1, -persistence], noise(98, 1, seed))[50:]) for seed in range(10))
    assert sum(any(claim.clear for claim in fit_forecast(each).claims) for each in tables) <= 1


def test_the_horizon_changes_no_period():
    months = table(1000 * np.tile(SEASON, 3) + noise(36, 25))
    short, long = (np.array(fit_forecast(months, horizon=count).ranges) for count in (3, 30))
    assert short == pytest.approx(long[:, :3])
    with pytest.raises(kaiki.InputError, match="at most 1,000"):
        fit_forecast(months, horizon=10**9)


MONTHS = pd.date_range("2021-04-01", periods=36, freq="MS")
WEEKS = pd.date_range("2023-06-05", periods=36, freq="7D")
TIMES = {
    "month ends": ({"date": pd.date_range("2021-01-31", periods=36, freq="ME")}, ["2024-01-31", "2024-02-29"]),
    "year and month": ({"年": MONTHS.year, "月": MONTHS.month}, ["2024-04-01", "2024-05-01"]),
    "fiscal years": ({"年度": np.repeat([2021, 2022, 2023], 12), "月": MONTHS.month}, ["2024-04-01", "2024-05-01"]),
    "quarters": ({"year": np.arange(36) // 4 + 2010, "quarter": [1, 2, 3, 4] * 9}, ["2019-01-01", "2019-04-01"]),
    "years": ({"year": range(1980, 2016)}, ["2016-01-01", "2017-01-01"]),
    "weeks": ({"date": WEEKS}, ["2024-02-12", "2024-02-19"]),
    "minutes": (
        {"date": pd.date_range("2024-01-01", periods=36, freq="5min")},
        ["2024-01-01T03:00:00", "2024-01-01T03:05:00"],
    ),
}


@pytest.mark.parametrize("name", TIMES)
def test_the_periods_go_on_as_the_table_has_them(name):
    columns, times = TIMES[name]
    rows = pd.DataFrame({**columns, "y": 100 + 2 * np.arange(36) + noise(36, 1)})
    forecast = fit_forecast(rows.sample(frac=1, random_state=0), horizon=2)
    assert [period.time for period in forecast.periods] == times
    assert column(forecast) == pytest.approx([172, 174], abs=4)


def test_new_rows_get_the_forecast_of_the_page_in_their_own_order():
    months = table(1000 * np.tile(SEASON, 3) + noise(36, 25))
    forecast = fit_forecast(months)
    rows = pd.DataFrame({"date": pd.to_datetime(["2024-12-01", "2022-06-01", "2024-01-20"])})
    got = predict(forecast.model, months, rows)
    for row, period in ((0, forecast.periods[11]), (2, forecast.periods[0])):
        assert got.loc[row, ["prediction", "low", "high"]].tolist() == pytest.approx(
            [period.prediction, period.low, period.high]
        )
    assert got.date.tolist() == rows.date.tolist() and not any(got.note)


def test_busy_hours_get_wider_ranges_than_their_level_alone_would_give():
    hours = pd.date_range("2024-06-01", periods=24 * 60, freq="h")
    values = 1000 + noise(len(hours), 1) * np.where(hours.hour == 18, 150, 10)
    forecast = fit_forecast(pd.DataFrame({"date": hours, "y": values}), time=("date",))
    widths = column(forecast, "high") - column(forecast, "low")
    assert widths[18] > 2.5 * widths[19]


def test_a_smooth_series_that_has_turned_does_not_go_back_to_its_old_slope():
    population = 12_800 - 30 * np.square(np.arange(15) - 11.5)
    assert column(fit_forecast(table(population, "YS"))).max() < population[-1]


@pytest.mark.parametrize("factor", [0, 0.4, 2])
@pytest.mark.parametrize("date", ["01-01", "12-25"])
def test_a_date_that_is_closed_or_special_every_year_is_forecast_so(date, factor):
    days = pd.date_range("2021-12-01", "2024-12-22")
    y = np.random.default_rng(0).normal(1000, 40, len(days)) * np.where(days.strftime("%m-%d") == date, factor, 1)
    forecast = fit_forecast(pd.DataFrame({"date": days, "y": y.round()}), horizon=14)
    expected = np.where(pd.date_range("2024-12-23", periods=14).strftime("%m-%d") == date, factor, 1) * 1000
    assert [each.prediction for each in forecast.periods] == pytest.approx(expected, abs=90)


@pytest.mark.parametrize(("end", "has_peak"), [("08:00", True), ("17:00", False)])
def test_the_last_hour_of_the_forecast_is_no_peak(end, has_peak):
    hours = pd.date_range("2024-06-01", f"2024-06-28 {end}", freq="h")
    values = 50 + 20 * np.exp(-np.square(hours.hour - 17) / 4) + noise(len(hours), 0.5)
    shown = blocks(forecast, fit_forecast(pd.DataFrame({"date": hours, "y": values})))
    assert ("peak" in shown["headline"].text) == has_peak
    assert shown["findings"][0].items[0].startswith("Smoothed")


def test_random_spikes_that_meet_on_one_date_are_no_yearly_event():
    days, random = pd.date_range("2021-04-11", "2023-05-20"), np.random.default_rng(0)
    is_spike = (random.random(len(days)) < 0.03) | (days.strftime("%m-%d") == "05-26")
    y = random.normal(100, 8, len(days)) + 200 * is_spike
    assert column(fit_forecast(pd.DataFrame({"date": days, "y": y.round()}), horizon=14)).max() < 140


def test_the_last_year_of_a_multiplied_level_does_not_decide_the_low_season():
    values = 100 * np.exp(0.04 * np.arange(84)) * np.tile(SEASON, 7)
    values[-8] *= 0.45
    season = next(claim for claim in fit_forecast(table(values)).claims if claim.id == "year")
    assert season.extremes == (0, 11)


def test_a_day_that_closes_within_a_quarter_of_an_hour_has_no_forecast_after_that():
    times = pd.date_range("2024-06-03", "2024-06-20 21:00", freq="5min")
    times = times[times.indexer_between_time("07:00", "21:00")]
    coming = by_time(fit_forecast(pd.DataFrame({"date": times, "y": 100 + noise(len(times), 5)})))
    assert next(iter(coming)).replace("T", " ").startswith("2024-06-21 07:00")


def test_a_cycle_is_forecast_to_turn_and_not_to_run_away():
    years = np.arange(1700, 1905)
    values = 80 + 60 * np.sin(2 * np.pi * (years - 1899) / 11) + noise(205, 5)
    made = fit_forecast(pd.DataFrame({"time": years[:200], "y": values[:200]}))
    assert made.periods[0].time == "1900-01-01"
    assert column(made) == pytest.approx(values[200:], abs=20)
    assert "autoregression" in str(blocks(forecast, made)["method"])


def test_series_that_two_categories_mark_each_repeat_their_own_last_value():
    cells = pd.MultiIndex.from_product([list("abcd"), ["left", "right"], range(48)], names=["area", "side", "at"])
    frame = cells.to_frame(index=False)
    frame["date"] = pd.date_range("2015-01-01", periods=48, freq="MS")[frame.pop("at")]
    level = np.repeat([100, 900, 300, 2000, 50, 700, 400, 1500], 48)
    frame["y"] = level + np.tile(noise(48, 8).cumsum(), 8) + noise(384, 1, 1)
    scores = fit_model(frame, time=("date",)).cross_validation
    assert scores.baseline == "last_value" and scores.baseline_rmse < 30


def test_a_season_that_was_measured_on_the_last_years_of_a_long_record_says_so():
    values = 100 * np.tile(SEASON, 60) + noise(720, 3)
    long = fit_forecast(table(values, start="1950-01-01"))
    assert "Over the last 33 years" in str(blocks(forecast, long)["findings"])
    assert "In a usual year" in str(blocks(forecast, fit_forecast(table(values[:120])))["findings"])


def test_a_lasting_step_in_a_noisy_series_is_not_denied():
    values = np.repeat([1130, 850], [28, 72]) + lfilter([1], [1, -0.3], noise(100, 125, 4))
    told = str(blocks(forecast, fit_forecast(table(values, "YS", "1871-01-01")))["findings"])
    assert "no clear trend" not in told
