"""English sentences about customers and cars, whatever their headings, and the direction in which they run."""

import re

import numpy as np
import pandas as pd
import pytest
from presenting import NOISE, OTHER, X, page_of

ROWS = len(X)
THIRD = np.arange(ROWS) % 3
IDS = {"Customer ID": [f"C{each:04}" for each in range(ROWS)]}


def levels(*names):
    return np.take(names, THIRD)


@pytest.mark.parametrize(
    ("column", "values", "cases"),
    [
        ("Plan", levels("Gold", "Basic", "Plus"), "on the Gold plan"),
        ("Contact channel", levels("Live chat", "Email", "In store"), "who got in touch by live chat"),
        ("Age group", levels("18-29", "30-59", "60+"), "aged 18-29"),
        ("Order type", levels("Delivery", "Takeaway", "Dine-in"), "whose order type is “Delivery”"),
        ("Resolved on first call", levels("Yes", "No", "No"), "whose issue was resolved on first call"),
        ("Had a table", levels("Yes", "No", "No"), "who had a table"),
        ("Window seat", levels("Yes", "No", "No"), "marked “Window seat”"),
        ("Food quality (1-5)", levels(5, 3, 3) - np.arange(ROWS) % 2, "who rate food quality higher"),
    ],
)
def test_a_level_is_named_with_its_column(column, values, cases):
    frame = pd.DataFrame({**IDS, column: values, "Satisfaction": 3 * (THIRD == 0) + NOISE})
    heading = page_of(frame, "en", people=True)["findings"][0].headings[0]
    assert re.fullmatch(f"Customers {cases} are (more|the most) satisfied", heading)


def cars(effects):
    make = np.take(["Honda", "Ford", "Ford", "Kia"], np.arange(ROWS) % 4)
    frame = pd.DataFrame({"Make": make, "Mileage": np.round(6e4 + 1e4 * X, -3)})
    return frame.assign(Price=100 + pd.Series(make).map(effects) - 5 * X + NOISE)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_finding_and_its_summary_start_from_the_level_that_its_heading_names(sign):
    # Whichever level the model takes for its reference.
    for make in ("Ford", "Kia"):
        shown = page_of(cars({"Honda": 0, "Ford": 0, "Kia": 0} | {make: 30 * sign}), "en")
        more, higher = ("more", "higher") if sign > 0 else ("less", "lower")
        assert re.match(rf"Prices are about (29|30)\S* {higher} for {make}s than", shown["findings"][0].items[0])
        assert shown["conclusion"][1].items[0].startswith(f"{make}s cost the ")
        assert f" {more} than " in shown["conclusion"][1].items[0]


def test_the_example_names_the_make_that_its_range_is_for():
    example = page_of(cars({"Honda": 0, "Ford": 30, "Kia": 0}), "en")["example"][0].text
    assert re.match(r"Take a Ford with a mileage of [\d,]+\. Here the model puts its price at about (129|130)", example)


def test_a_link_that_a_caution_explains_is_not_told_twice():
    frame = pd.DataFrame({"age": X, "owners": X + OTHER, "y": 5 * X + NOISE})
    shown = page_of(frame, "en")
    assert "owners" in shown["cautions"][0].title and "plain comparison" not in shown["findings"][0].note


def test_an_interaction_without_a_finding_has_its_direction():
    columns = pd.DataFrame(np.random.default_rng(1).normal(size=(ROWS, 4))).add_prefix("x")
    columns["kind"] = np.where(THIRD == 0, "a", "b")
    y = columns.iloc[:, :4].sum(axis=1) * 9 + (THIRD == 0) * (20 + 2 * columns["x0"]) + NOISE
    note = page_of(columns.assign(y=y), "en")["findings"][0].note
    assert "x0 makes more difference when kind is “a” than when it is “b”" in note


def test_a_yes_is_named_where_the_heading_does_not_say_what_happened():
    shown = page_of(pd.DataFrame({"x": X, "decision": np.where(X + NOISE > 1, "yes", "no")}), "en")
    assert "the chance that decision is “yes”" in shown["findings"][0].items[0]


def test_only_a_narrow_interval_denies_a_link():
    columns = pd.DataFrame(np.random.default_rng(4).normal(size=(ROWS, 2)), columns=["height", "width"]).assign(x=X)
    shown = page_of(columns.assign(y=5 * X + NOISE), "en")
    assert re.search("no clear link was found with (height or width|width or height)", shown["findings"][0].note)
    shown = page_of(columns.assign(y=1.2 * X + NOISE)[:25], "en")
    assert "can neither confirm nor rule out" in shown["findings"][0].note
