"""The what-if panel of a real report shows the numbers of `kaiki predict`."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from measured import duration_table, rate_table, share_table
from scipy.special import expit
from visiting import numbers, visiting

ROWS = 730
CASES = pd.DataFrame(
    {
        "size": [12.5, 47.3, 75.0],
        "age": [30, 4, 17],
        "shop": ["east", "north", "west"],
        "day": ["2024-02-29", "2025-08-17", "2026-01-20"],
    }
)
MODELS = {
    "a curve and a product": ("amount", "--model linear --curve size --interact age:shop"),
    "a logged target and column": ("amount", "--model linear --log amount --log size"),
    "classes with seasons": ("sold", "--time day"),
    "two classes": ("sold", "--curve size"),
}


def shops():
    random = np.random.default_rng(0)
    day = pd.date_range("2024-01-01", periods=ROWS)
    size, age = random.uniform(10, 60, ROWS).round(1), random.integers(0, 41, ROWS)
    shop = random.choice(CASES.shop, ROWS)
    score = np.sin(size / 15) + 0.02 * age * (shop == "east")
    season = 0.4 * (day.day_of_week >= 5) + 0.3 * np.cos(2 * np.pi * day.month / 12)
    inputs = {"size": size, "age": age, "shop": shop, "day": day}
    amount, visits = (20 + 5 * score + random.normal(size=ROWS)).round(2), random.poisson(np.exp(3 + score + season))
    sold = np.where(random.uniform(size=ROWS) < expit(score), "yes", "no")
    return pd.DataFrame(inputs | {"amount": amount, "visits": visits, "sold": sold})


@pytest.mark.parametrize("name", MODELS)
def test_the_panel_gives_the_same_prediction_and_interval(browser, kaiki_command, tmp_path, name):
    target, flags = MODELS[name]
    columns = [column for column in CASES if column != "day" or "--time" in flags]
    shops()[[*columns, target]].to_csv(tmp_path / "shops.csv", index=False)
    CASES[columns].to_csv(tmp_path / "new.csv", index=False)
    options = ["-y", target, *flags.split()]
    assert kaiki_command("report", "shops.csv", "--out", "report", *options).status == 0
    predicted = pd.read_csv(io.StringIO(kaiki_command("predict", "shops.csv", "new.csv", *options).out))
    expected = predicted[["prediction", "low", "high"]].to_numpy() * (100 if target == "sold" else 1)

    with visiting(browser, tmp_path / "report/en/index.html") as visit:
        figure = visit.page.locator('[data-explainer="what-if"]')
        assert len(json.loads(figure.locator("script").text_content())["inputs"]) == len(columns)
        figure.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
        for case, ends in zip(CASES[columns].to_dict("records"), expected, strict=True):
            figure.get_by_label("shop").last.select_option(case.pop("shop"))
            for column, value in case.items():
                figure.get_by_label(f"{column}, typed in").fill(str(value))
            # The panel shows four digits.
            tolerance = {"abs": 0.06} if target == "sold" else {"rel": 6e-4}
            assert numbers(figure.locator(".explainer-prediction b")) == pytest.approx(ends, **tolerance)
        assert visit.problems == []


@pytest.mark.parametrize(
    ("table", "target", "column", "scale"),
    [
        (rate_table, "deaths", "rate", 1000),
        (share_table, "hits", "rate", 100),
        (duration_table, "months", "prediction", 100),
    ],
)
def test_the_panel_gives_the_same_rate_or_chance(browser, kaiki_command, tmp_path, table, target, column, scale):
    table().to_csv(tmp_path / "table.csv", index=False)
    table().head(1).assign(x=0.7, plan="b").to_csv(tmp_path / "new.csv", index=False)
    assert kaiki_command("report", "table.csv", "--out", "report", "-y", target).status == 0
    predicted = pd.read_csv(io.StringIO(kaiki_command("predict", "table.csv", "new.csv", "-y", target).out))
    with visiting(browser, tmp_path / "report/en/index.html") as visit:
        figure = visit.page.locator('[data-explainer="what-if"]')
        figure.get_by_label("plan").last.select_option("b")
        figure.get_by_label("x, typed in").fill("0.7")
        shown, low, high, *_ = numbers(figure.locator(".explainer-prediction b"))
        assert low < shown < high and shown == pytest.approx(scale * predicted[column][0], rel=4e-3)
        assert visit.problems == []
