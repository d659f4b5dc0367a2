"""What a page says of a table's codes, endings, arms and groups."""

import numpy as np
import pandas as pd
import pytest
from presenting import NOISE, X, page, page_of


@pytest.mark.parametrize(("heading", "words"), [("Group", "group is “1”"), ("Flag", "marked “Flag”")])
def test_the_0_and_1_of_a_code_are_no_yes_and_no(heading, words):
    frame = pd.DataFrame({heading: 1 * (X > 0), "gender": np.resize(["female", "male"], 400), "y": 3 * (X > 0) + NOISE})
    assert words in page_of(frame, "en", people=True)["headline"][0].text


@pytest.mark.parametrize(("endings", "words"), [([0, 2], "of the event"), ([0, 1, 2, 2], "of status “2”")])
def test_one_of_several_coded_endings_is_named_in_the_title(endings, words):
    frame = pd.DataFrame({"x": X, "status": np.resize(endings, 400), "months": np.ceil(30 * np.exp(NOISE - X))})
    assert words in page_of(frame, "en")["headline"][0].text


@pytest.mark.parametrize("head_start", [0, 20])
def test_a_gap_that_was_there_at_the_start_is_not_left_to_the_treatment(head_start):
    rat, day = np.indices((40, 10)).reshape(2, -1)
    y = 100 + (rat % 2) * (head_start + day) + X[rat] + NOISE
    frame = pd.DataFrame({"rat": rat + 1, "day": day, "diet": np.where(rat % 2, "rich", "control"), "y": y})
    english, japanese = page(frame)
    assert ("was there at the first" in english["design"][0].text) == bool(head_start)
    assert ("最初の時点ですでに" in japanese["design"][0].text) == bool(head_start)


def test_rows_that_name_no_group_are_not_counted_as_groups():
    school = np.where(np.arange(400) < 30, None, [f"S{number % 20}" for number in range(400)])
    english, _ = page(pd.DataFrame({"school": school, "x": X, "y": X + NOISE}), group="school")
    assert "in 20 groups" in english["summary"][0].text
