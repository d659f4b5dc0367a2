"""What a page's title and opening say."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from presenting import DOSE, IDLE, NOISE, OTHER, SHAPES, X, assert_says, blocks, page, said

from kaiki.analyses import by_group
from kaiki.analyses import model as searched
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table


@pytest.mark.parametrize(
    ("y", "english", "japanese"),
    [
        (DOSE, "^Rent rises with higher x$", "^xの値が大きいほど、rentは高い$"),
        (-DOSE, "^Rent falls with higher x$", "^xの値が大きいほど、rentは安い$"),
        (SHAPES["peak"][0], "^Rent is highest when x is near 10$", "xの値が10のあたりで最も高い$"),
        (SHAPES["trough"][0], "^Rent is lowest when x is near 10$", "xの値が10のあたりで最も安い$"),
        (0, "^No clear link with rent was found$", "見つからなかった$"),
    ],
)
def test_the_headline_gives_the_answer(y, english, japanese):
    assert_says(page(pd.DataFrame({"x": DOSE, "rent": y + IDLE}), "rent"), "headline", english, japanese)


@pytest.mark.parametrize(
    ("target", "opening"),
    [
        ("sales", "Sales rise "),
        ("days of leave", "Days of leave rise "),
        ("number of visits", "Visits rise "),
        ("status", "Status rises "),
        ("lifeExp", "lifeExp rises "),
    ],
)
def test_an_english_verb_agrees_with_the_target(target, opening):
    assert said(page(pd.DataFrame({"x": X, target: X + NOISE}), target)[0], "headline").startswith(opening)


def test_a_question_is_quoted_and_it_is_the_answer_that_is_high():
    frame = pd.DataFrame(
        {"何回来ましたか？": DOSE, "また来たいですか？": np.where(DOSE / 5 + NOISE > 2, "はい", "いいえ")}
    )
    shown = page(frame, "また来たいですか？")[1]
    assert said(shown, "headline") == "「また来たいですか？」に「はい」と答える確率と「何回来ましたか？」の関係"
    assert (
        shown["findings"][0].headings[0]
        == "「何回来ましたか？」の回答が大きいほど、「また来たいですか？」に「はい」と答える確率は高い"
    )


def repeated(count):
    unit = np.arange(400) % count
    return pd.DataFrame({"shop": [f"s{each}" for each in unit], "x": X, "y": X + 2 * OTHER[unit] + NOISE})


@pytest.mark.parametrize(
    ("frame", "options", "english", "japanese"),
    [
        (
            repeated(40),
            {"group": "shop"},
            "treated as related, in 40 groups",
            "40グループとして",
        ),
        (repeated(40), {"group": "shop", "features": ("shop", "x")}, "made within each shop", "同じshopの中で"),
        (repeated(4), {"group": "shop"}, "only 4 of them it is treated as an ordinary category", "4グループしかない"),
        (
            repeated(40).assign(year=2000 + np.arange(400) // 40),
            {"group": "shop", "time": ("year",)},
            r"following each shop \(40 in all\) over time, by year",
            "shopごと（40グループ）の推移",
        ),
        (
            pd.DataFrame({"kind": list("aabb"), "y": ["no", "yes"] * 2, "count": [30, 10, 15, 45]}),
            {"weights": "count"},
            "100 cases.*count gives the number of cases",
            "集計表とみなし、countを件数として",
        ),
    ],
)
def test_the_summary_says_what_was_assumed(frame, options, english, japanese):
    assert_says(page(frame, **options), "summary", english, japanese)


@pytest.mark.parametrize(
    ("arms", "gain", "english", "japanese"),
    [
        ("ab", 1, "^The mean y is higher where arm is “b”$", "^armが「b」のほうが、yの平均は大きい$"),
        ("abcd", 1, "^By arm, the mean y is highest for “b”$", "「b」が最も大きい$"),
        ("ab", 0, "^The mean y shows no clear difference by arm$", "はっきりした差は見られない$"),
    ],
)
def test_a_comparison_of_groups_is_titled_with_its_answer(arms, gain, english, japanese):
    arm = np.repeat(list(arms), 100)
    frame = pd.DataFrame({"arm": arm, "y": np.tile(NOISE[:100], len(arms)) + gain * (arm == "b")})
    result = by_group.compute(read_table(frame, ReadOptions(), {}), by_group.Options(target="y", by="arm"))
    assert re.search(english, blocks(by_group, result)["headline"].text)
    assert re.search(japanese, blocks(by_group, result, "ja")["headline"].text)


def test_columns_that_explain_next_to_nothing_are_not_said_to_predict():
    # Every column has exactly the same slight link.
    *columns, noise = 20 * np.linalg.qr(np.random.default_rng(2).normal(size=(400, 21)))[0].T
    frame = pd.DataFrame(np.transpose(columns)).add_prefix("x").assign(y=0.11 * sum(columns) + noise)
    model = fit_model(frame, "y")
    assert model.cross_validation.is_useful and not model.clear_claims
    english = blocks(searched, model)
    assert said(english, "headline").startswith("No clear link") and "not establish" in said(english, "conclusion")


def test_series_that_only_drift_together_are_not_titled_as_unrelated():
    x, y = np.cumsum(0.5 + np.random.default_rng(5).normal(size=(2, 120)), axis=1)
    frame = pd.DataFrame({"date": pd.date_range("2010-01-01", periods=120, freq="MS"), "x": x, "y": y})
    model = fit_model(frame, "y")
    claim = replace(next(each for each in model.claims if each.id == "x"), clear=False, doubt="drift")
    english = blocks(searched, replace(model, claims=[claim], hint=claim))
    assert said(english, "headline") == "y may be linked to x, but this analysis does not settle it"
    assert "coincidence" in said(english, "finding") and "not settle it." in said(english, "conclusion")
