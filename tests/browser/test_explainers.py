"""The explainers, worked by keyboard, show the numbers that Python gets."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import rent_table
from scipy.special import expit, softmax
from visiting import numbers, visiting


@pytest.fixture
def iris(browser, starter_site):
    with visiting(browser, starter_site / "en/iris/index.html") as visit:
        yield visit.page
        assert visit.problems == []


@pytest.fixture
def results(starter_site):
    return json.loads((starter_site / "results/iris.json").read_bytes())["analyses"]


def explainer(page, kind):
    return page.locator(f'[data-explainer="{kind}"] .explainer-controls')


def press(control, key, times=1):
    for _ in range(times):
        control.press(key)


def type_into(panel, values):
    for label, value in values.items():
        box = panel.get_by_role("textbox", name=label)
        box.fill(str(value))


def test_sigmoid(iris):
    panel = explainer(iris, "sigmoid")
    press(panel.get_by_role("slider").first, "ArrowRight", 5)
    press(panel.get_by_role("slider").last, "ArrowLeft", 3)
    assert numbers(panel.get_by_role("status")) == pytest.approx([0.5, 0.3 / 1.5, 1, expit(1.5 - 0.3)], abs=1e-4)


def test_cross_entropy(iris):
    panel = explainer(iris, "cross-entropy")
    press(panel.get_by_role("slider"), "ArrowRight", 10)
    assert round(-np.log(0.9), 4) in numbers(panel.get_by_role("status"))
    press(panel.get_by_role("radio").last, "ArrowLeft")
    assert round(-np.log(0.1), 4) in numbers(panel.get_by_role("status"))


def test_gradient_descent(iris, results):
    panel, descent = explainer(iris, "gradient-descent"), results["gradient_descent"]
    status, (play, step, restart) = panel.get_by_role("status"), panel.get_by_role("button").all()
    assert numbers(status) == pytest.approx([descent["steps"], descent["final_loss"]], abs=1e-4)
    press(restart, "Enter")
    assert numbers(status) == pytest.approx([0, descent["initial_loss"]], abs=1e-4)
    press(step, "Enter")
    assert numbers(status)[0] == 1 and numbers(status)[1] < descent["initial_loss"]
    press(play, "Enter")
    iris.wait_for_function("slider => slider.valueAsNumber > 1", arg=panel.get_by_role("slider").element_handle())


def test_threshold(iris, results):
    panel = explainer(iris, "threshold")
    (passed, alarms), (missed, caught) = results["virginica"]["cross_validation"]["confusion"]
    assert numbers(panel.locator("tbody td")) == [passed, alarms, missed, caught]
    shares = np.array([caught / (caught + alarms), caught / (caught + missed), (caught + passed) / 150])
    assert numbers(panel.locator("dd b")) == pytest.approx(100 * shares, abs=0.05)
    press(panel.get_by_role("slider"), "Home")
    assert numbers(panel.locator("tbody td")) == [0, 100, 0, 50]


def test_what_if_for_three_classes(iris, results):
    panel = explainer(iris, "what-if")
    type_into(panel, {"Sepal length": 6.1, "Sepal width": 2.7})
    weights = np.reshape([term["estimate"] for term in results["species"]["terms"]], (2, 3))
    expected = 100 * softmax([0, *weights @ [1, 6.1, 2.7]])
    assert numbers(panel.locator(".explainer-prediction b")) == pytest.approx(expected, abs=0.05)


def test_what_if_gives_the_prediction_interval_and_warns_outside_the_data(browser, sample_report):
    frame = rent_table().set_axis(["id", "area", "walk", "age", "ward", "rent"], axis=1)
    case = pd.DataFrame({"area": [60], "walk": [3], "age": [35], "ward": ["練馬区"]})
    expected = smf.ols("rent ~ area + walk + age + ward", frame).fit().get_prediction(case).summary_frame()
    with visiting(browser, sample_report / "en/index.html") as visit:
        panel = explainer(visit.page, "what-if")
        type_into(panel, {"面積": 60, "駅徒歩": 3, "築年数": 35})
        panel.get_by_role("combobox").select_option("練馬区")
        shown = numbers(panel.locator(".explainer-prediction b"))
        assert shown == pytest.approx(expected[["mean", "obs_ci_lower", "obs_ci_upper"]].iloc[0].tolist(), abs=0.05)
        assert panel.locator(".explainer-warning").inner_text() == ""
        type_into(panel, {"面積": 500})
        assert "面積" in panel.locator(".explainer-warning").inner_text()
