"""The what-if panel of a real report shows the numbers of `kaiki predict`."""

import io
import json

import numpy as np
import pandas as pd
import pytest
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
