"""The what-if panel on small models that are written out by hand, so that every expected number is plain arithmetic."""

import math
import tomllib

import pytest
from axe_playwright_python.sync_playwright import Axe
from samples import ROOT
from visiting import PHONE, numbers, page_of_blocks, text_faults, visiting

import kaiki
from kaiki.figures import Sheet

SENTENCES = tomllib.loads((ROOT / "analyses/writeup/what_if_script.toml").read_text(encoding="utf-8"))
MONDAY_1_JANUARY_2024 = 19723
AREA = {"label": "area", "kind": "number", "typical": 30, "low": 10, "high": 60, "stops": list(range(0, 71, 10))}
WARD = {"label": "ward", "kind": "level", "typical": 0, "levels": ["North", "South"]}
LIFT = {"label": "lift", "kind": "level", "typical": 0, "levels": ["no", "yes"], "folded": True}
DAYS = list(range(MONDAY_1_JANUARY_2024, MONDAY_1_JANUARY_2024 + 731, 73))
DAY = {"label": "day", "kind": "date", "typical": DAYS[0], "low": DAYS[0], "high": DAYS[-1], "stops": DAYS}
# Area counts in full up to 40, and by half beyond that.
BENT_AREA = {"input": 0, "at": [10, 40, 60], "columns": [[10], [40], [50]]}
RENT = {
    "link": "identity",
    "outcome": "rent",
    "digits": 6,
    "possible": [0, None],
    "unseenIsExact": True,
    "inputs": [AREA, WARD, LIFT, DAY],
    "terms": [
        [BENT_AREA],
        [{"input": 1, "level_count": 2}, {"input": 2, "columns": [[1, 0], [0, 1]]}],
        [{"input": 3, "part": "month", "columns": [[month] for month in range(12)]}],
        [{"input": 3, "part": "weekday", "columns": [[weekday] for weekday in range(7)]}],
    ],
    "weights": [[-5, 2, 0, 100, 200, 300, 0.1, 0.01]],
    "unseen": [{"inputs": [1, 2], "edges": [None, None], "cells": ["00", "01"]}],
}
ONE_SLOPE = {
    "outcome": "y",
    "digits": 6,
    "inputs": [AREA],
    "terms": [[{"input": 0, "at": [0, 1], "columns": [[0], [1]]}]],
}


@pytest.fixture
def open_panel(browser, tmp_path, request):
    def open_with(model, language="en"):
        words = {key: versions[language] for key, versions in SENTENCES.items()}
        explainer = kaiki.Explainer("what-if", model | {"words": words})
        figure = kaiki.Figure(lambda: Sheet(330, 205), "Caption", "Alt", explainer=explainer)
        visits = visiting(browser, page_of_blocks(tmp_path / language, [figure], language), width=PHONE)
        visit = visits.__enter__()
        request.addfinalizer(lambda: visits.__exit__(None, None, None))
        return visit.page.locator(".explainer-controls")

    return open_with


def shown(panel):
    return numbers(panel.locator(".explainer-prediction b"))


def warnings(panel):
    return panel.locator(".explainer-warning p").all_inner_texts()


def box(panel, name):
    return panel.get_by_label(f"{name}, typed in")


def test_a_table_is_interpolated_and_extended_while_the_reader_types(open_panel):
    panel = open_panel(RENT)
    assert shown(panel) == [55]
    for typed, bent in [("25", 25), ("50", 45), ("80", 60), ("5", 5)]:
        box(panel, "area").fill(typed)
        assert shown(panel) == [2 * bent - 5]


def test_a_number_is_read_as_people_type_it_or_refused(open_panel):
    panel = open_panel(ONE_SLOPE | {"link": "identity", "weights": [[0, 1]]})
    for typed, value in {
        "45,5": 45.5,
        "1,234": 1234,
        "0,125": 0.125,
        "４５．５": 45.5,
        "−3": -3,
        "1,234.5": 1234.5,
    }.items():
        box(panel, "area").fill(typed)
        assert shown(panel) == [value]
    for typed in ["4,5,6", "1.234,5", "12 m", "0x10", "", "1e999"]:
        box(panel, "area").fill(typed)
        assert shown(panel) == [1234.5]
        assert warnings(panel)[0] == "Enter a number for area. The prediction still uses 1234.5."


def test_a_value_that_must_be_positive_refuses_zero(open_panel):
    positive = AREA | {"positive": True, "stops": [5, 10, 30, 70]}
    panel = open_panel(ONE_SLOPE | {"link": "identity", "weights": [[0, 1]], "inputs": [positive]})
    box(panel, "area").fill("0")
    assert warnings(panel) == ["Enter a number above 0 for area. The prediction still uses 30."]


def test_a_range_without_the_extremes_is_called_the_usual_one(open_panel):
    panel = open_panel(RENT | {"usualRanges": True})
    box(panel, "area").fill("65")
    assert warnings(panel)[0].startswith("area is outside the usual range of 10 to 60, so little or no data")


def test_a_date_sets_its_month_and_weekday(open_panel):
    panel = open_panel(RENT)
    box(panel, "day").fill("2024-03-03")  # A Sunday.
    assert shown(panel) == [55.26] and warnings(panel) == []
    box(panel, "day").fill("2030-01-01")
    assert "day is outside the data's range of Jan 1, 2024 to Dec 31, 2025" in warnings(panel)[0]


def test_a_fixed_column_is_named_and_can_be_set_and_an_unseen_combination_is_flagged(open_panel):
    panel = open_panel(RENT)
    panel.get_by_text("More inputs: lift").click()
    panel.get_by_label("lift").select_option("yes")
    assert shown(panel) == [155] and warnings(panel) == []
    panel.get_by_label("ward").select_option("South")
    assert shown(panel) == [355]
    assert warnings(panel)[0].startswith("No row has ward “South” together with lift “yes”")


def test_a_capped_prediction_says_so_and_the_first_click_resets(open_panel):
    panel = open_panel(RENT)
    reset = panel.get_by_role("button")
    place = "button => button.getBoundingClientRect().top + scrollY"
    before = reset.evaluate(place)
    box(panel, "area").fill("1")
    assert shown(panel) == [0] and panel.locator(".explainer-flag").inner_text() == "Capped at the lower limit"
    assert "the prediction stops at 0" in warnings(panel)[0]
    assert reset.evaluate(place) == before
    reset.click()
    assert shown(panel) == [55] and warnings(panel) == []


def test_the_interval_joins_the_scatter_and_the_uncertainty_of_the_line(open_panel):
    interval = {"root": [[0.1, 3], [0.01, -1, 2]], "critical": 2, "at": [0, 4], "below": [1, 2], "above": [3, 1]}
    panel = open_panel(ONE_SLOPE | {"link": "log", "weights": [[0, 0.1]], "interval": interval})
    for area, below, above in [(30, 1.75, 1.5), (50, 2, 1)]:
        box(panel, "area").fill(str(area))
        score, margin = area / 10, 2 * math.hypot(0.3 - 0.01 * (area - 30), 0.02 * (area - 30))
        scores = [score, score - math.hypot(below, margin), score + math.hypot(above, margin)]
        assert shown(panel) == pytest.approx([math.exp(score) for score in scores], rel=1e-5)


def test_a_score_stops_at_its_limit_and_a_counts_interval_can_start_at_zero(open_panel):
    interval = {"critical": 2, "at": [0], "below": [30], "above": [1]}
    panel = open_panel(ONE_SLOPE | {"link": "log", "weights": [[0, 1]], "limits": [None, 2], "interval": interval})
    assert shown(panel) == pytest.approx([math.exp(2), 0, math.exp(3)], rel=1e-5, abs=0)
    assert panel.locator(".explainer-flag").inner_text() == "Capped at the upper limit"


def test_a_twin_follows_until_it_is_set_and_widens_the_interval_until_then(open_panel):
    rooms = {"label": "rooms", "kind": "number", "typical": 3, "low": 1, "high": 5, "stops": [1, 2, 3, 4, 5]}
    rooms |= {"folded": True, "follows": [{"input": 0, "slope": 0.1, "decimals": 0}]}
    interval = {"critical": 2, "at": [0], "below": [3], "above": [3], "unset": {"inputs": [0, 4], "fixed": 0}}
    terms = [[{"input": 1, "at": [0, 1], "columns": [[0], [1]]}]]
    own = {"link": "identity", "inputs": [AREA, rooms], "terms": terms, "weights": [[0, 10]], "interval": interval}
    panel = open_panel(ONE_SLOPE | own)
    for area, rooms in [(42, 4), (60, 5)]:
        box(panel, "area").fill(str(area))
        assert shown(panel) == [10 * rooms, 10 * rooms - 5, 10 * rooms + 5]
    panel.get_by_text("More inputs").click()
    box(panel, "rooms").fill("2")
    box(panel, "area").fill("50")
    assert shown(panel) == [20, 17, 23]
    box(panel, "rooms").fill("")
    assert shown(panel) == [50, 45, 55] and warnings(panel) == []


def test_a_saved_image_carries_the_inputs_and_the_prediction(open_panel):
    panel = open_panel(RENT)
    box(panel, "area").fill("25")
    page = panel.page
    page.evaluate("window.written = []; CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text); 0")
    with page.expect_download():
        page.locator(".save").click()
    assert page.evaluate("written.join('')") == "Captionarea = 25, ward = North, day = Jan 1, 2024rent = 45"


def test_a_probability_never_rounds_to_certainty(open_panel):
    panel = open_panel(ONE_SLOPE | {"link": "logit", "classes": ["no", "yes"], "weights": [[-30, 1]]})
    for area, text in [(30, "50.0%"), (60, "over 99.9%"), (10, "under 0.1%")]:
        box(panel, "area").fill(str(area))
        assert panel.locator(".explainer-prediction b").inner_text() == text


@pytest.mark.parametrize("language", ["ja", "en"])
def test_every_kind_of_input_draws_a_clean_accessible_chart(open_panel, language):
    panel = open_panel(RENT, language)
    for date in ["2024-06-01", "2090-01-01", "1900-01-01"]:
        panel.locator("[type=date]").fill(date)
        assert text_faults(panel.page) == []
    panel.locator("select").first.select_option("South")
    panel.locator("[type=text]").fill("1")
    assert text_faults(panel.page) == []
    assert [found["id"] for found in Axe().run(panel.page).response["violations"]] == []
