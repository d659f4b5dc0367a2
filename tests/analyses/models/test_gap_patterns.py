"""Gaps that mean "does not apply", and gaps that no imputation can fill without distorting the links."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fitting import codes, fit_model
from presenting import page

from kaiki.analyses.claims.sway import with_sway
from kaiki.analyses.models.checks.influential import Influential

A, B, NOISE = np.random.default_rng(0).normal(size=(3, 800))
IS_BLANK, IS_ASKED = np.random.default_rng(1).random((2, 800)) < [[0.25], [0.55]]
CHANNEL, SOLVED = (np.random.default_rng(len(levels)).choice([*levels], 800) for levels in ("pqr", "st"))


def clear(model):
    return {claim.id: claim for claim in model.clear_claims}


def test_gaps_in_a_curved_column_give_its_link_to_no_other():
    frame = pd.DataFrame({"a": np.where(IS_BLANK, np.nan, A), "echo": A**2 + B, "y": 5 * A**2 + NOISE})
    assert set(clear(fit_model(frame))) == {"a"}
    assert f"only the {(~IS_BLANK).sum()} cases" in str(page(frame)[0]["cautions"])


def test_gaps_in_a_category_give_its_link_to_no_other():
    plan = np.where(IS_BLANK, None, np.where(IS_ASKED, "full", "basic"))
    frame = pd.DataFrame({"plan": plan, "echo": 2 * IS_ASKED + B, "y": 5 * IS_ASKED + NOISE})
    assert set(clear(fit_model(frame, search=False))) == {"plan"}


def test_rows_stay_if_a_level_would_go_with_them():
    site = np.where(IS_BLANK, "z", CHANNEL)
    frame = pd.DataFrame({"a": np.where(IS_BLANK, np.nan, A), "site": site, "y": 5 * A**2 + NOISE})
    assert fit_model(frame).comparer.fit.frame.rows == 800


@pytest.mark.parametrize("answers", [("yes", "no"), (1, 0)])
def test_a_gate_and_each_of_its_follow_up_questions_have_their_own_link(answers):
    frame = pd.DataFrame({"called": np.where(IS_ASKED, *answers), "a": A})
    frame = frame.assign(channel=np.where(IS_ASKED, CHANNEL, None), solved=np.where(IS_ASKED, SOLVED, None))
    claims = clear(fit_model(frame.assign(y=IS_ASKED * (2 + 2 * (SOLVED == "s")) + NOISE), search=False))
    assert set(claims) == {"called", "solved"}
    assert [abs(claims[name].estimate) for name in ("called", "solved")] == pytest.approx([3, 2], abs=0.3)
    solved = claims["solved"].comparison
    assert sorted([solved.before, solved.after]) == pytest.approx([2, 4], abs=0.3)


def test_no_balance_is_imputed_for_those_who_have_no_loan():
    frame = pd.DataFrame({"loan": np.where(IS_ASKED, "yes", "no"), "balance": np.where(IS_ASKED, 50 + A, np.nan)})
    model = fit_model(frame.assign(y=IS_ASKED * (1 + A) + NOISE), search=False)
    claim = clear(model)["loan"]
    assert abs(claim.estimate) == pytest.approx(1, abs=0.2) and claim.ci_high - claim.ci_low < 0.4
    assert "filled" not in codes(model)


def test_one_measure_in_two_units_with_different_gaps_is_one_set():
    metres = 200 + 40 * A
    frame = pd.DataFrame({"area": np.where(IS_BLANK, np.nan, metres), "b": B, "y": A + B + NOISE})
    feet = np.where(np.roll(IS_BLANK, 1), np.nan, (10.764 * metres).round())
    assert {"area", "feet"} in [set(each.columns) for each in fit_model(frame.assign(feet=feet)).clear_claims]


def test_blanks_that_differ_are_no_plain_link_with_a_columns_values():
    frame = pd.DataFrame({"kind": np.where(IS_BLANK, None, CHANNEL), "a": A, "y": A + 2 * IS_BLANK + NOISE})
    assert not any(claim.evident_in for claim in fit_model(frame, search=False).claims)


def test_gaps_in_a_curved_column_give_its_link_with_an_event_to_no_other():
    random = np.random.default_rng(0)
    x, is_blank = random.uniform(-1, 1, 2000), random.random(2000) < 0.25
    event = 1 * (4 * x**2 - 1.3 + random.logistic(size=2000) > 0)
    frame = pd.DataFrame({"a": np.where(is_blank, np.nan, x), "echo": random.normal(x**2, 0.15), "y": event})
    assert set(clear(fit_model(frame))) == {"a"}


def test_unusual_rows_may_all_be_among_those_with_gaps():
    model = fit_model(pd.DataFrame({"a": np.where(IS_BLANK, np.nan, A), "y": 5 * A**2 + NOISE}))
    unusual = Influential(found=True, rows=[int(IS_BLANK.argmax()) + 1])
    claims, _ = with_sway(model.claims, replace(model, verdicts=[unusual]))
    assert [claim.clear for claim in claims] == [True]


@pytest.mark.parametrize("other", ["unsure", None])
def test_a_gate_may_have_a_third_answer_or_blanks(other):
    answers = np.where(IS_ASKED, "yes", np.where(IS_BLANK, other, "no"))
    follow_ups = {"channel": np.where(IS_ASKED, CHANNEL, None), "solved": np.where(IS_ASKED, SOLVED, None)}
    model = fit_model(pd.DataFrame({"called": answers, **follow_ups, "y": 2 * IS_ASKED + NOISE}), search=False)
    assert abs(clear(model)["called"].estimate) == pytest.approx(2, abs=0.3)


def test_a_gate_is_compared_over_the_whole_curve_of_its_follow_up():
    frame = pd.DataFrame({"car": np.where(IS_ASKED, "yes", "no"), "wear": np.where(IS_ASKED, 9 + A, np.nan)})
    model = fit_model(frame.assign(y=IS_ASKED * 3 * A**2 + NOISE))
    assert abs(clear(model)["car"].estimate) == pytest.approx(3, abs=0.5)
