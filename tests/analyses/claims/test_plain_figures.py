"""A figure that a page quotes is what such rows have, or stands beside what they have."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from presenting import blocks, page, said
from scipy.special import expit

from kaiki import Translator
from kaiki.analyses import model as searched
from kaiki.analyses.claims.plain_figures import plain_levels
from kaiki.analyses.numerics.limits import LIMITS
from kaiki.analyses.writeup.conclusion import in_a_line
from kaiki.analyses.writeup.findings import claim_sentences
from kaiki.analyses.writeup.findings.rest import evident_sentences, the_rest
from kaiki.analyses.writeup.scenario import Scenario
from kaiki.analyses.writeup.voice import Voice

A, B, NOISE = np.random.default_rng(0).normal(size=(3, 900))
UNIFORM = np.random.default_rng(1).random(900)


def claim_of(model, name):
    return next(claim for claim in model.claims if claim.id == name)


def voice_of(model):
    return Voice(model, Translator("en").beside(searched.__file__))


def finding(model, name):
    return claim_sentences(voice_of(model), claim_of(model, name))


@pytest.mark.parametrize("overlap", [0, 1])
def test_a_curves_levels_stand_beside_the_plain_ones_only_if_they_differ(overlap):
    x = np.resize(np.arange(10.0), 900)
    other = overlap * x / 3 + B
    frame = pd.DataFrame({"x": x, "other": other, "y": 20 + (x + 3) ** 2 / 10 + 3 * other + 2 * NOISE})
    model = fit_model(frame)
    plain = re.search(r"The plain ones are ([\d.]+) near (\d) and ([\d.]+) near (\d)", finding(model, "x"))
    assert bool(plain) == bool(overlap) != ("against" in in_a_line(voice_of(model), claim_of(model, "x")))
    for mean, place in np.array(plain.groups() if plain else (), dtype=float).reshape(-1, 2):
        assert mean == pytest.approx(frame.y[x == place].mean(), abs=0.5)


def test_adjusted_chances_stand_beside_the_plain_ones():
    is_p = A + B > 0
    frame = pd.DataFrame({"kind": np.where(is_p, "p", "q"), "other": A, "y": expit(is_p + 2.5 * A - 0.5) > UNIFORM})
    shares = (f"{100 * frame.y[rows].mean():.0f}%" for rows in (is_p, ~is_p))
    plain = finding(fit_model(frame), "kind").partition("The plain ones are")[2]
    assert all(share in plain for share in shares)


@pytest.mark.parametrize("has_far_row", [False, True])
def test_a_plain_slope_that_one_row_decides_is_not_set_beside_the_adjusted_one(has_far_row):
    x, other = A.copy(), B if has_far_row else B + A
    if has_far_row:
        x[0], other = 40, np.r_[-30, other[1:]]
    model = fit_model(pd.DataFrame({"x": x, "other": other, "y": x + 2 * other + NOISE}), search=False)
    lead = claim_of(model, "x").association.lead
    assert claim_of(model, "x").clear and not 0.5 < lead.unadjusted / lead.estimate < 2
    assert ("plain" in finding(model, "x")) != has_far_row


def test_a_capped_gap_has_no_size_beside_an_uncapped_one():
    model = fit_model(pd.DataFrame({"a": A, "b": B, "y": A + B + NOISE}), search=False)
    a, b = (replace(claim_of(model, name), kind="plain", is_capped=True) for name in "ab")
    assert "interval" in finding(replace(model, claims=[a, b]), "a")
    assert not re.search(r"\d", finding(replace(model, claims=[a, replace(b, is_capped=False)]), "a"))


@pytest.mark.parametrize("widening", [1, 10])
def test_an_example_goes_if_its_range_is_far_wider_than_that_of_rows_like_it(monkeypatch, widening):
    predictions = Scenario.predictions
    monkeypatch.setattr(Scenario, "predictions", lambda *given: predictions(*given) * [[1], [1], [widening]])
    model = fit_model(pd.DataFrame({"a": A, "y": 10 + 2 * A + NOISE}), search=False)
    assert bool(blocks(searched, model)["example"]) == (widening == 1)


@pytest.mark.parametrize(("ripple", "is_told"), [(-1, True), (1, False)])
def test_a_curves_slope_is_not_quoted_against_its_subgroups_course(ripple, is_told):
    # Most rows lie in a short stretch, which may rise while the whole falls.
    x, is_p = np.where(np.arange(900) % 5 < 3, A / 6, 6 * UNIFORM - 3), np.arange(900) % 2 == 0
    y = 2 * ripple * np.tanh(2 * x) - (2 + is_p) * x + NOISE
    model = fit_model(pd.DataFrame({"x": x, "kind": np.where(is_p, "p", "q"), "y": y}))
    assert model.moderations and any(claim.kind == "interaction" for claim in model.claims) == is_told


def growth(gap):
    unit, time = np.repeat(np.arange(40), 6), np.tile(np.arange(6), 40)
    pace = (
        5
        + gap * np.array([0, 0.5, 1, 0.5])[unit % 4]
        + A[unit]
        - pd.Series(A[:40]).groupby(np.arange(40) % 4).mean().to_numpy()[unit % 4]
    )
    frame = pd.DataFrame(
        {"plot": [f"p{each}" for each in unit], "feed": np.array(list("pqrs"))[unit % 4], "time": time}
    )
    return fit_model(frame.assign(y=20 + pace * time + NOISE[:240]), compare="feed", group="plot")


def test_a_pair_of_slopes_is_tested_among_the_pairs_and_never_called_unclear_beside_its_interval():
    model = growth(1.2)
    claim = claim_of(model, "time:feed")
    first, second = (each.comparison.contrast for each in claim.source.extremes)
    assert claim.p_value < model.comparer.evidence.p_value(second - first, 3)
    text = claim_sentences(voice_of(model), replace(claim, clear=False))
    assert claim.ci_low > 0 and "The data suggest" in text and "unclear" not in text


def test_a_comparison_of_groups_says_that_a_clear_interaction_is_one():
    assert "The link with time depends on feed." in blocks(searched, growth(4))["adjusted"][0].text


def test_a_strong_plain_line_in_a_small_table_is_not_put_down_to_chance():
    frame = pd.DataFrame(np.random.default_rng(128).normal(size=(30, 7)), columns=list("xzabcdy"))
    model = fit_model(frame.assign(y=frame.y + frame.x / 2 + 2 * frame.z), search=False)
    assert claim_of(model, "x").falls_short and claim_of(model, "x").evident_in == "x"


def test_the_start_of_a_trend_that_the_series_never_had_stands_beside_its_own():
    month = np.arange(300)
    y = 10 + 1000 * np.maximum(month / 300 - 0.3, 0) ** 0.5 + NOISE[:300]
    frame = pd.DataFrame({"date": pd.date_range("1990-01-01", periods=300, freq="MS"), "y": y})
    model = fit_model(frame, search=False, curve=("date",), model="linear")
    assert "The cases themselves give" in finding(model, "date")


@pytest.mark.parametrize("columns", [["a"], ["a", "b"]])
def test_the_conclusion_says_that_its_figures_are_adjusted(columns):
    english, japanese = page(pd.DataFrame({"a": A, "b": B, "y": A + B + NOISE})[[*columns, "y"]])
    assert ("hold the other factors equal" in said(english, "conclusion")) == ("b" in columns)
    assert ("ほかの条件をそろえて" in said(japanese, "conclusion")) == ("b" in columns)


def test_a_plain_link_gets_no_direction_that_a_few_far_rows_set_against_the_rest():
    x = np.where(np.arange(900) < 6, 300, np.exp(A))
    model = fit_model(pd.DataFrame({"x": x, "b": B, "y": np.where(x > 200, 9, -A) + B + NOISE}), search=False)
    claim = replace(claim_of(model, "x"), clear=False, doubt=None, evident_in="x")
    assert claim.association.lead.unadjusted > 0
    assert "rises" not in evident_sentences(voice_of(model), [claim])[0]


def test_a_column_in_a_clear_interaction_is_not_also_called_a_hint():
    model = fit_model(pd.DataFrame({"a": A, "b": B, "y": A + A * B + NOISE}))
    claims = [
        replace(each, clear=False, evident_in=None, p_value=0.04) if each.id == "b" else each for each in model.claims
    ]
    assert "chance" not in "".join(the_rest(voice_of(replace(model, claims=claims)), model.clear_claims))


def test_no_level_is_called_the_highest_of_a_few_that_could_be_compared():
    level = np.arange(900) % 8
    x = UNIFORM + 5 * np.maximum(level - 2, 0)
    frame = pd.DataFrame({"kind": np.array(list("abcdefgh"))[level], "x": x, "y": 3 * (level == 1) + NOISE})
    assert re.search("higher when kind is “b” than", page(frame, search=False)[0]["findings"][0].headings[0])


def test_the_rows_near_a_value_do_not_reach_to_a_heap_at_zero():
    x = np.where(np.arange(900) < 820, 0, 2 * UNIFORM)
    y = 1 * (np.random.default_rng(2).random(900) < np.where(x, 0.95, 0.2))
    model = fit_model(pd.DataFrame({"x": x, "y": y}), search=False)
    claim = claim_of(model, "x")
    claim = replace(claim, source=replace(claim.association, profile=None))
    low, high = plain_levels(claim, model.comparer, {0.0: 0.9, 0.6: 0.1})
    assert low < 0.3 and high > 0.8


def test_an_adjusted_chance_of_twice_the_plain_one_stands_beside_it():
    flag = np.arange(900) % 2
    model = fit_model(pd.DataFrame({"x": flag, "y": 1 * (np.where(flag, 0.97, 0.1) > UNIFORM)}), search=False)
    assert plain_levels(claim_of(model, "x"), model.comparer, {0.0: 0.24, 1.0: 0.97})


def test_a_row_with_no_date_does_not_shift_the_means_of_a_course():
    y = np.round(100 * np.exp(-np.square(np.arange(48) - 20) / 40)) + 1
    dates = pd.Series(pd.date_range("2020-01-01", periods=48)).mask(np.arange(48) == 21)
    course = claim_of(fit_model(pd.DataFrame({"date": dates, "y": y}), search=False), "date").course
    assert course.first == pytest.approx(y[:5].mean())


def test_a_categorys_link_keeps_its_size_only_if_its_widest_gap_does():
    model = fit_model(pd.DataFrame({"kind": np.resize([*"pqr"], 900), "a": A, "y": A + NOISE}), search=False)
    claim = replace(claim_of(model, "kind"), evident_in="kind")
    lead = replace(claim.association.lead, estimate=0.1, unadjusted=0.1)
    source = replace(claim.association, lead=lead, comparisons=(lead, replace(lead, unadjusted=2.0)))
    assert not replace(claim, source=source).keeps_its_size


def test_a_link_with_a_time_that_the_event_may_stop_says_so():
    frame = pd.DataFrame({"hours": np.minimum(UNIFORM, expit(A)) * 900, "status": 1 * (expit(A) > UNIFORM)})
    frame["hours"] /= 1 + frame.status
    assert "stops at the event" in finding(fit_model(frame, target="status", search=False), "hours")


def test_a_figure_that_no_row_reaches_stands_beside_the_plain_one():
    x = np.resize(np.arange(10.0), 900)
    model = fit_model(pd.DataFrame({"x": x, "y": x + UNIFORM}))
    claim = claim_of(model, "x")
    assert not plain_levels(claim, model.comparer, {0.0: 0.2, 9.0: 9.5})
    assert plain_levels(claim, model.comparer, {0.0: -0.2, 9.0: 9.5}) == pytest.approx([0.5, 9.5], abs=0.1)


def test_a_hint_is_about_the_link_with_the_others_held_equal():
    model = fit_model(pd.DataFrame({"a": A, "kind": np.resize(list("pqr"), 900), "b": B, "y": A + NOISE}))
    claims = [each if each.clear else replace(each, p_value=0.04) for each in model.claims]
    rest = " ".join(the_rest(voice_of(replace(model, claims=claims)), model.clear_claims))
    assert re.search(r"With the other factors held equal, \w+ and \w+ may matter", rest)


def test_an_unclear_column_that_another_entangles_is_still_named():
    model = fit_model(pd.DataFrame({"a": A, "mated": B > 0, "y": A + NOISE}))
    tangled = replace(claim_of(model, "mated"), kind="entangled", columns=["mated", "a"], p_value=0.5)
    rest = the_rest(voice_of(replace(model, claims=[claim_of(model, "a"), tangled])), model.clear_claims)
    assert "mated" in " ".join(rest)


def test_a_page_with_nothing_clear_names_every_member_of_a_set():
    english, _ = page(pd.DataFrame({"age": A, "births": A + B / 4, "y": NOISE}))
    assert re.search("looked at (age and births|births and age)", said(english, "finding"))


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        (lambda x: np.maximum(x - 10, 0), "It does not hold from"),
        (lambda x: np.minimum(x, 3), "the change is steeper"),
        (lambda x: x, None),
    ],
)
def test_a_slope_that_the_long_tail_sets_is_not_told_as_that_of_most_rows(shape, words):
    x = np.exp(1.4 * A)
    model = fit_model(pd.DataFrame({"x": x, "b": B, "y": shape(x) + B + 2 * NOISE}), search=False)
    told = finding(model, "x")
    assert (words in told) if words else ("extreme" not in told)
    assert bool(re.search(r"\d", in_a_line(voice_of(model), claim_of(model, "x")))) != bool(words)


def test_an_interaction_says_which_twins_move_with_its_column():
    model = fit_model(pd.DataFrame({"a": A, "twin": A + UNIFORM, "b": B, "y": 2 * A * (1 + B) + NOISE}))
    interaction = next(claim for claim in model.clear_claims if claim.kind == "interaction")
    moved = replace(interaction, comparison=claim_of(model, "a").comparison)
    assert "twin" in claim_sentences(voice_of(model), moved)


def test_links_that_cancel_between_subgroups_are_not_told_as_slight():
    model = fit_model(pd.DataFrame({"a": A, "b": B, "y": 3 * A + A * B + NOISE}))
    assert not claim_of(model, "b").clear and not claim_of(model, "b").is_slight


def test_a_level_that_the_sample_lacks_is_checked_against_all_rows(monkeypatch):
    frame = pd.DataFrame({"kind": np.resize(["p", "q"], 900), "y": NOISE})
    frame.loc[:11, "kind"] = "rare"
    frame.loc[:11, "y"] += 30
    monkeypatch.setattr(LIMITS, "averaged_rows", 20)
    model = fit_model(frame)
    assert not model.comparer.averager.frame.variables["kind"].counts.all()
    assert claim_of(model, "kind").clear
