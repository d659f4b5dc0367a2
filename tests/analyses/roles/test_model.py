"""What `model`, its page and the terminal make of the roles."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fitting import comparison, fit_logistic, fit_model, fit_ols, predict
from recognizing import noise, plain_table
from samples import visible_text

TABLE = plain_table()
ARM = np.where(TABLE.index % 2, "tablet", "untreated")
TRIAL = pd.DataFrame({"arm": ARM, "weight before": TABLE.y, "appetite": TABLE.gamma})
TRIAL["weight after"] = (TABLE.y - 3 * (ARM == "tablet") + 0.3 * TABLE.gamma + 2 * noise()).round(1)


def report(kaiki_command, frame, *arguments):
    """The terminal's lines, and the English and the Japanese page."""
    frame.to_csv("table.csv", index=False)
    done = kaiki_command("report", "table.csv", *arguments, "--out", "out")
    assert done.status == 0, done.err
    return done.out + done.err, *(visible_text(Path("out", language, "index.html")) for language in ("en", "ja"))


def test_a_square_is_told_through_its_source_and_stays_in_the_textbook_model():
    frame = TABLE.assign(squared=TABLE.gamma**2, y=TABLE.y + 2 * TABLE.gamma - 0.02 * TABLE.gamma**2)
    model = fit_model(frame, search=False)
    assert model.curves == ["gamma"] and "squared" not in model.predictors
    assert "squared" in fit_ols(frame).predictors
    assert fit_model(frame[:40], search=False).curves == []


def test_a_logarithm_forces_no_curve_that_predicts_worse():
    assert fit_model(TABLE.assign(log_gamma=np.log(TABLE.gamma)), search=False).curves == []


def test_a_logarithm_forces_no_curve_on_a_model_that_predicts_nothing():
    # With these seeds, the curve beats the straight line by luck.
    tables = (TABLE.assign(log_gamma=np.log(TABLE.gamma), y=noise(seed=seed)) for seed in (15, 25, 26, 39, 48, 50, 58))
    assert sum(bool(fit_model(frame, search=False).curves) for frame in tables) <= 2


def test_dummies_predict_as_their_category_does():
    frame = TABLE.assign(y=TABLE.y + 9 * (TABLE.kind == "red"))
    spread = pd.get_dummies(frame, dtype=int)
    expected = predict(fit_model(frame, search=False), frame, frame[:9]).prediction
    assert list(predict(fit_model(spread, search=False), spread, spread[:9]).prediction) == pytest.approx(
        list(expected)
    )


def test_sets_reach_the_frame_without_the_columns_that_the_fit_drops():
    model = fit_model(TABLE.assign(twin=(TABLE.alpha + noise()).round(), doubled=2 * TABLE.alpha), search=False)
    assert [set(members) for members in model.fit.frame.sets] == [{"alpha", "twin"}]
    assert [(each.role, each.reason) for each in model.roles if each.column == "doubled"] == [("unused", "redundant")]


def test_the_coarser_of_nested_categories_stays_wherever_it_stands():
    frame = TABLE.assign(
        stop=[f"stop {n % 8}" for n in TABLE.index], side=np.where(TABLE.index % 8 < 4, "east", "west")
    )
    assert fit_model(frame, search=False).fit.frame.sets == (("side", "stop"),)


def test_a_table_of_counts_is_judged_by_its_cases():
    cells = pd.MultiIndex.from_product([["open", "needle"], ["small", "large"], ["yes", "no"]])
    frame = cells.to_frame(index=False, name=["treatment", "stone", "y"]).assign(n=[80, 7, 190, 70, 230, 40, 55, 25])
    roles = {each.column: each.role for each in fit_model(frame).roles}
    assert roles == {"treatment": "predictor", "stone": "predictor", "y": "target", "n": "count"}
    assert fit_logistic(frame, test_size=0.25).predictors == ["treatment", "stone"]


def test_a_page_with_no_link_tells_the_formula(kaiki_command):
    terminal, english, japanese = report(kaiki_command, TABLE.assign(y=TABLE.alpha * TABLE.beta), "-y", "y")
    assert "y = alpha × beta" in english and "yは「alpha × beta」で計算できます" in japanese
    assert "No clear link with" not in english and "Tied to y by a formula" in english
    assert "Guessed: Left out as outcomes: alpha and beta" in terminal and "-x alpha" in terminal


def test_an_experiment_leads_with_its_treatment_unless_that_is_turned_off(kaiki_command):
    terminal, english, _ = report(kaiki_command, TRIAL, "-y", "weight after")
    assert "--no-compare" in terminal and "read as an experiment" in english
    assert f"The mean was {TABLE.y.mean():.1f} for weight before" in english
    guessed, plain = (
        json.loads(kaiki_command("report", "table.csv", "-y", "weight after", "--json", "--no-search", *more).out)[
            "analyses"
        ]
        for more in ([], ["--no-compare"])
    )
    assert guessed["by_group"]["reference"] == guessed["model"]["references"]["arm"] == "untreated"
    assert guessed["model"]["predictors"] == ["arm", "weight before"] and "appetite" in guessed["ols"]["predictors"]
    assert "by_group" not in plain and "appetite" in plain["model"]["predictors"]


def test_a_prediction_keeps_the_columns_that_an_experiment_leaves_out(kaiki_command):
    TRIAL.to_csv("table.csv", index=False)
    TRIAL.iloc[[0, 0]].assign(appetite=[10, 40]).to_csv("new.csv", index=False)
    assert kaiki_command("predict", "table.csv", "new.csv", "-y", "weight after", "--out", "scored.csv").status == 0
    assert pd.read_csv("scored.csv").prediction.diff()[1] == pytest.approx(9, abs=1.5)


def test_shared_zeros_raise_no_warning_of_a_leak():
    clicked = TABLE.index % 16 == 0
    assert not fit_model(TABLE.assign(y=TABLE.y * clicked, rate=TABLE.gamma * clicked), search=False).finding("leakage")


def test_a_curve_predicts_no_negative_gift():
    frame = TABLE.assign(y=np.maximum(TABLE.y - 80 - 0.05 * (TABLE.gamma - 20) ** 2, 0).round())
    model = fit_model(frame, model="linear")
    assert model.curves and predict(model, frame, frame).prediction.min() == 0


def test_numbered_blocks_are_compared_as_levels():
    frame = TABLE.assign(block=TABLE.index % 4 + 1, y=TABLE.y + 20 * (TABLE.index % 4 == 1))
    assert comparison(fit_model(frame, search=False), "block", "2").estimate == pytest.approx(20, abs=3)


def test_a_category_of_dummies_and_a_question_with_ticks_are_excluded_by_their_names(kaiki_command):
    ticks = np.random.default_rng(0).choice(["tea;milk", "milk", "tea", "juice;tea", "milk;juice", "juice"], len(TABLE))
    frame = pd.get_dummies(TABLE, columns=["kind"], dtype=int).assign(drinks=ticks)
    assert {"kind", "drinks: tea"} < set(fit_model(frame, search=False).predictors)
    frame.to_csv("table.csv", index=False)
    excluded = ("--exclude", "kind", "--exclude", "drinks")
    results = json.loads(kaiki_command("report", "table.csv", "-y", "y", "--json", *excluded).out)
    assert results["analyses"]["model"]["predictors"] == ["alpha", "beta", "gamma"]
