"""What a report on a series says, and that odd series neither crash nor warn."""

import io
import warnings

import numpy as np
import pandas as pd
import pytest
from fitting import fit_forecast
from samples import visible_text

import kaiki
from kaiki.analyses import forecast as analysis
from kaiki.core.blocks import figures_in

RANDOM = np.random.default_rng(0)
MONTHS = pd.date_range("2021-01-01", periods=36, freq="MS")
SALES = pd.DataFrame(
    {
        "month": MONTHS,
        "sales": (1000 + 10 * np.arange(36) + 400 * (MONTHS.month == 12) + RANDOM.normal(0, 9, 36)).round(),
    }
)


def page(frame, folder, target="sales", **options):
    report = kaiki.report(frame, target, folder / "out", **options)
    texts = (visible_text((folder / "out" / language / "index.html").read_text("utf-8")) for language in ("en", "ja"))
    return report.results["analyses"], *texts


def test_a_series_alone_leads_with_its_forecast(tmp_path):
    results, en, ja = page(SALES, tmp_path, horizon=3)
    assert [period["time"] for period in results["forecast"]["periods"]] == ["2024-01-01", "2024-02-01", "2024-03-01"]
    assert "Sales are forecast at about 1,3" in en and "2024年1月のsalesは約1,3" in ja
    change = SALES.sales.iloc[-1] / SALES.sales.iloc[-13] - 1
    for words in ("The level has risen", "December is the highest", f"up {change:.1%}", "less than the best simple"):
        assert words in en
    assert "Main findings" not in en


def test_with_other_columns_it_follows_the_findings_and_names_its_assumptions(tmp_path):
    flyers = RANDOM.integers(10, 60, 36)
    _, en, _ = page(SALES.assign(flyers=flyers, sales=SALES.sales + 9 * flyers), tmp_path)
    assert en.rindex("Main findings") < en.index("assume typical recent conditions") < en.index("Flyers takes its")


def test_a_count_is_told_with_its_counter_and_as_many_or_few(tmp_path):
    _, _, ja = page(SALES.assign(sales=SALES.sales * 100).rename(columns={"sales": "来客数"}), tmp_path, "来客数")
    assert "万人の見込み" in ja and "最も多いのは12月" in ja and "最も高" not in ja


def test_the_weekday_is_no_assumption_and_fickle_weather_is_assumed_to_be_the_usual(tmp_path):
    days, random = pd.date_range("2024-01-01", periods=140), np.random.default_rng(4)
    weather = np.append(random.choice(["sunny", "rainy"], 139, p=[0.7, 0.3]), "rainy")
    sales = (
        100 + 30 * (days.day_of_week > 4) - 20 * (weather == "rainy") + np.arange(140) / 3 + random.normal(0, 3, 140)
    )
    frame = pd.DataFrame({"date": days, "weekday": days.day_name(), "weather": weather, "sales": sales})
    assert "typical recent conditions. For Monday 20 May, that means sunny weather." in page(frame, tmp_path)[1]


def test_a_period_that_is_named_is_told_with_its_own_assumptions(tmp_path):
    days, random = pd.date_range("2024-01-01", periods=210), np.random.default_rng(4)
    is_wet = random.random(210) < np.where(days.day_of_week == 2, 0.95, 0.1)
    sales = 100 + 30 * (days.day_of_week > 4) - 40 * is_wet + np.arange(210) / 9 + random.normal(0, 3, 210)
    frame = pd.DataFrame({"date": days, "weather": np.where(is_wet, "rainy", "sunny"), "sales": sales})
    en = page(frame, tmp_path)[1]
    assert "they assume rainy weather instead." in en and "That is with weather known." in en


def test_a_forecast_that_the_average_matches_does_not_title_the_page(tmp_path):
    frame = pd.DataFrame({"year": np.arange(1960, 2020), "sales": np.random.default_rng(2).normal(50, 5, 60)})
    en = page(frame, tmp_path)[1]
    assert "No better than a simple guess" in en and "forecast at about" not in en


def test_a_year_before_the_calendar_has_no_comma(tmp_path):
    frame = pd.DataFrame({"year": np.arange(36) * 50 + 250, "sales": SALES.sales})
    assert "for year 2050" in page(frame, tmp_path, time="year")[1]


@pytest.mark.parametrize(
    ("heading", "ratio", "is_averaged"),
    [("gas", 3, False), ("what", 500, False), ("what", 3, True), ("shop", 500, True)],
)
def test_unlike_quantities_are_not_averaged(heading, ratio, is_averaged):
    frame = pd.concat([SALES.assign(**{heading: "a"}), SALES.assign(**{heading: "b", "sales": SALES.sales * ratio})])
    forecast = fit_forecast(frame, target="sales")
    assert (forecast.group, forecast.unit) == (heading, None if is_averaged else "a")
    assert forecast.periods[0].prediction == pytest.approx(1360 * ((1 + ratio) / 2 if is_averaged else 1), rel=0.04)
    assert ("not averaged" in analysis.present(forecast, kaiki.Translator("en"))["summary"].text) != is_averaged


def test_a_unit_that_has_left_is_no_change_of_level():
    frame = pd.concat([SALES.assign(shop="a"), SALES.assign(shop="b", sales=SALES.sales / 10)[:24]])
    forecast, alone = (fit_forecast(each, target="sales") for each in (frame, SALES))
    assert forecast.unit == "a" and forecast.history.level == pytest.approx(alone.history.level)
    assert "the one that runs to the end" in analysis.present(forecast, kaiki.Translator("en"))["summary"].text


def test_a_horizon_is_whole(tmp_path):
    with pytest.raises(kaiki.InputError):
        page(SALES, tmp_path, horizon=2.5)


def test_noise_is_said_to_be_no_better_than_its_average(tmp_path):
    _, en, _ = page(SALES.assign(sales=np.random.default_rng(1).normal(100, 5, 36)), tmp_path)
    assert "did no better than using the average so far" in en and "no clear trend" in en


def test_a_horizon_without_a_series_is_refused(tmp_path):
    with pytest.raises(kaiki.InputError, match="forecast of a series"):
        page(pd.DataFrame({"x": RANDOM.normal(size=36), "sales": SALES.sales}), tmp_path, horizon=3)


def test_predict_writes_the_date_of_each_row(kaiki_command, tmp_path):
    SALES.to_csv(tmp_path / "sales.csv", index=False)
    (tmp_path / "new.csv").write_text("month\n2024/12/01\n2024/01/01\n", encoding="utf-8")
    got = pd.read_csv(io.StringIO(kaiki_command("predict", "sales.csv", "new.csv", "-y", "sales").out))
    assert got.month.tolist() == ["2024-12-01", "2024-01-01"]
    assert got.prediction.tolist() == pytest.approx([1870, 1360], rel=0.04)


ODD = {
    "straight": lambda count: np.arange(count) * 3.0,
    "one spike": lambda count: np.where(np.arange(count) == 3, 50, np.arange(count) == 1),
    "flat, then moving": lambda count: np.maximum(np.arange(count) - count + 4, 0),
    "stopped": lambda count: np.maximum(count // 2 - np.arange(count), 0),
    "repeating": lambda count: np.arange(count) % 7 - 3.0,
    "huge": lambda count: 1e18 * (1 + np.random.default_rng(0).random(count)),
    "tiny": lambda count: 1e-12 * np.random.default_rng(0).normal(size=count),
}


@pytest.mark.parametrize("name", ODD)
@pytest.mark.parametrize(("frequency", "count"), [("YS", 8), ("B", 70), ("s", 600)])
def test_odd_series_give_finite_ranges_and_no_warning(name, frequency, count):
    frame = pd.DataFrame({"date": pd.date_range("2015-01-01", periods=count, freq=frequency), "y": ODD[name](count)})
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        forecast = fit_forecast(frame, time=("date",))
        blocks = analysis.present(forecast, kaiki.Translator("en"))
        figures = figures_in([each for each in blocks.values() if not isinstance(each, list)])
        assert all(figure.draw().shapes for figure in figures)
    prediction, low, high = forecast.ranges
    assert np.isfinite(high).all() and (low <= prediction + 1e-9 * abs(prediction)).all()
    assert (prediction <= high + 1e-9 * abs(high)).all() and "nan" not in blocks["summary"].text


@pytest.mark.parametrize(
    ("target", "words"), [("平均気温", "全cityの平均気温"), ("average rent", "all-city average rent")]
)
def test_a_mean_of_averages_does_not_say_average_twice(tmp_path, target, words):
    frame = pd.concat(
        SALES.assign(city=city, sales=SALES.sales + 9 * len(city)) for city in ("Oslo", "Nagoya", "Quito")
    )
    _, en, ja = page(frame.rename(columns={"sales": target}), tmp_path, target)
    assert words in en + ja
