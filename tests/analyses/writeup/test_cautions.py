"""What a page warns of, and where."""

import re

import numpy as np
import pandas as pd
import pytest
from fitting import fit_logistic, fit_ols
from presenting import DOSE, GROUP, IDLE, IS_B, NOISE, OTHER, X, assert_says, blocks, page, said

from kaiki.analyses import ols


def test_robust_intervals_leaks_and_a_useless_model_are_said_plainly():
    uneven = blocks(ols, fit_ols(pd.DataFrame({"x": X, "y": X + NOISE * np.exp(X)})))
    assert "HC3" not in uneven["findings"][0].note and "HC3" in uneven["coefficients"][0].note
    leaky = blocks(ols, fit_ols(pd.DataFrame({"x": X, "y": X + NOISE / 100})))
    assert 'exclude = ["x"]' in leaky["alert"][0].next_step
    useless = blocks(ols, fit_ols(pd.DataFrame({"x": OTHER[:40], "z": X[:40], "y": NOISE[:40]})))
    assert useless["performance"][-1].kind == "caution"


@pytest.mark.parametrize(
    ("curve", "advice"),
    [(np.log, 'log = ["x"]'), (lambda x: np.exp(x / 4), 'log = ["y"]'), (lambda x: -(x**2), "analysis model")],
)
def test_a_logarithm_is_advised_only_where_it_straightens_the_curve(curve, advice):
    x = np.linspace(1, 12, len(NOISE))
    notes = blocks(ols, fit_ols(pd.DataFrame({"x": x, "y": curve(x) * np.exp(NOISE / 20)})))["cautions"]
    assert advice in next(note.next_step for note in notes if "curve" in note.title)


def test_totals_that_stay_in_the_model_are_the_first_thing_said():
    frame = pd.DataFrame({"shop": [f"shop {row}" for row in range(30)], "x": X[:30], "y": NOISE[:30]})
    frame.loc[[9, 19], "shop"] = ["North Total", "South Total"]
    frame.loc[[9, 19], ["x", "y"]] = 0.1
    assert not any("totals" in note.title for note in blocks(ols, fit_ols(frame))["alert"])
    frame.loc[[9, 19], "x"] = 9
    assert "skip_rows = [10, 20]" in blocks(ols, fit_ols(frame))["alert"][0].next_step
    assert not any("totals" in note.title for note in blocks(ols, fit_ols(frame, skip_rows=(10, 20)))["alert"])


def test_a_coin_flip_is_seldom_said_to_beat_the_baseline():
    flips = (np.random.default_rng(seed).integers(0, 2, len(X)) for seed in range(30))
    models = [fit_logistic(pd.DataFrame({"x": X, "z": OTHER, "y": flip})) for flip in flips]
    assert sum(model.cross_validation.beats_baseline for model in models) <= 5


def test_a_win_over_the_mean_that_may_be_luck_is_called_so():
    tables = (np.random.default_rng(seed).normal(size=(60, 2)) for seed in range(100))
    models = (fit_ols(pd.DataFrame(table, columns=["x", "y"])) for table in tables)
    winners = (model for model in models if model.cross_validation.rmse < model.cross_validation.baseline_rmse)
    lucky = next(model for model in winners if model.f_p_value > 0.05)
    assert not lucky.cross_validation.beats_baseline
    text, note = blocks(ols, lucky)["performance"]
    assert ("may be luck" in text.text, note.kind) == (True, "caution")


def mistyped():
    frame = pd.DataFrame({"x": X, "y": 10 + 3 * X + NOISE})[:160]
    frame.loc[40, "y"] = 110
    return frame


def titles(shown):
    return [block.title for block in shown["cautions"]]


def test_a_mistyped_value_is_the_first_caution_and_is_told_once():
    pages = page(mistyped())
    assert_says(
        pages, "alert", r"from the rest\. The model explains \d+% .* with it, and (89|9\d)% without", "データを除くと"
    )
    assert titles(pages[0]) == ["Unusual data sway the results", "A link need not be a cause"]
    assert_says(pages, "cautions", "^Row 41,", "^41行目")


def test_dropped_rows_are_the_alert_or_else_in_the_summary():
    frame = pd.DataFrame({"x": X, "y": (X + NOISE)})
    frame.loc[300:, "y"] = np.nan
    pages = page(frame)
    assert_says(pages, "alert", "^Of the 400 rows, 100 were left out", "^400行のうち100行は")
    assert "left out" not in said(pages[0], "summary")
    frame = mistyped()
    frame.loc[120:, "y"] = np.nan
    english, _ = page(frame)
    assert "far from the rest" in said(english, "alert") and "Of the 160 rows, 40 were left out" in said(
        english, "summary"
    )


@pytest.mark.parametrize(("as_classes", "pattern"), [(False, "of the variation.*but only"), (True, "right.*but only")])
def test_a_much_worse_held_out_score_is_the_first_caution(as_classes, pattern):
    frame = pd.DataFrame(np.random.default_rng(3).normal(size=(120, 40))).add_prefix("x")
    score = 1.5 * frame.x0 + NOISE[:120]
    english, _ = page(frame.assign(y=score > 0 if as_classes else score), search=False)
    assert english["alert"][0].title == "The model does worse on new data"
    assert re.search(pattern, said(english, "alert"))


@pytest.mark.parametrize(
    ("effect", "english", "japanese"),
    [(-2, "goes the other way", "向きが逆に"), (0, "no clear difference remains", "はっきりした差はなくなります")],
)
def test_a_reversal_is_the_first_caution_and_names_the_column_behind_it(effect, english, japanese):
    size = X + 2 * IS_B
    pages = page(pd.DataFrame({"kind": GROUP, "size": size, "y": 4 * size + effect * IS_B + NOISE}))
    assert_says(pages, "alert", f"y is .* higher.*{english}.*Holding just size", f"{japanese}.*sizeをそろえるだけでも")


def test_the_alert_links_to_a_section_that_has_its_caution():
    english, _ = page(pd.DataFrame({"x": X, "y": X + NOISE}))
    assert (english["alert"], [note.kind for note in english["cautions"]]) == ([], ["note"])
    english, _ = page(mistyped())
    assert (english["alert"][0].link, titles(english)[0]) == ("cautions", english["alert"][0].title)
    english, _ = page(pd.DataFrame({"x": DOSE, "y": IDLE}))
    assert english["alert"][0].link == "prediction" and english["performance"][-1].title == english["alert"][0].title
    assert titles(english) == ["No clear link does not mean no link"]
