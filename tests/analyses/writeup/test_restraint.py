"""A page denies no link that the plain data show, and says no more than its fit bears out."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from presenting import NOISE, OTHER, X, blocks, page, page_of

from kaiki import Translator
from kaiki.analyses import model as searched
from kaiki.analyses.claims import page as claims_page
from kaiki.analyses.claims import plain
from kaiki.analyses.claims.evident import with_evident
from kaiki.analyses.claims.plain_figures import plain_levels
from kaiki.analyses.claims.strongest import dominant, rival
from kaiki.analyses.roles.groups import Groups
from kaiki.analyses.writeup.conclusion import conclusion
from kaiki.analyses.writeup.figures.axes import date_axis
from kaiki.analyses.writeup.figures.effects import profile_of
from kaiki.analyses.writeup.findings.patterns import levels_sentence
from kaiki.analyses.writeup.findings.rest import evident_sentences, the_rest
from kaiki.analyses.writeup.opening import summary
from kaiki.analyses.writeup.voice import Voice

A, B = np.random.default_rng(1).normal(size=(2, 400))


def monthly(**columns):
    frame = pd.DataFrame(columns)
    return frame.assign(date=pd.date_range("2000-01-01", periods=len(frame), freq="MS"))


def test_a_link_that_works_through_another_column_is_named_and_not_explained_away():
    means = X + OTHER
    english, _ = page(pd.DataFrame({"cause": X, "means": means, "p": A, "q": B, "y": means + NOISE}), search=False)
    overlap, _, absent = english["findings"][0].note.partition("no clear link")
    assert "plain comparison" in overlap and "cause" in overlap and "cause" not in absent
    assert not any("with cause" in note.title for note in english["cautions"] if hasattr(note, "title"))


@pytest.mark.parametrize("own", [0.12, -0.12])
def test_a_plain_link_has_a_direction_only_if_the_adjusted_one_leans_the_same_way(own):
    size, noise = X + OTHER, NOISE - np.polyval(np.polyfit(X - OTHER, NOISE, 1), X - OTHER)
    frame = pd.DataFrame({"x": X, "size": size, "p": A, "q": B, "y": size + own * X + noise})
    note = page(frame, search=False)[0]["findings"][0].note
    assert "may owe" in note and "chance" not in note and ("y rises with higher x" in note) == (own > 0)


def test_a_plain_link_is_no_finding_beside_adjusted_ones():
    frame = pd.DataFrame({"school": X, "work": 3 * OTHER, "span": 20 + X + 3 * OTHER + A / 20, "other": B})
    model = fit_model(frame.assign(y=X / 2 + B + NOISE), search=False)
    assert [claim.id for claim in model.clear_claims] == ["other"]
    assert "school" in [claim.evident_in for claim in model.claims]


def test_in_a_series_too_a_plain_link_is_not_called_absent():
    model = fit_model(monthly(cause=X, means=X + OTHER, idle=A, y=X + OTHER + NOISE / 2), search=False, time=("date",))
    assert {"cause": False, "idle": True}.items() <= {claim.id: claim.is_slight for claim in model.claims}.items()


def test_a_link_between_small_levels_and_rare_classes_is_evident():
    random = np.random.default_rng(0)
    brand, origin = np.repeat([*"abcdefg"], 12), random.choice([*"mnopqrstuvw"], 84)
    origin[:8] = "z"
    model = fit_model(pd.DataFrame({"brand": brand, "colour": random.choice([*"hijkl"], 84), "y": origin}))
    assert {claim.id for claim in model.claims if claim.clear or claim.evident_in} == {"brand"}


@pytest.mark.parametrize(("fall", "heading"), [(0, "y rose over time"), (0.6, "y is higher in later periods")])
def test_an_adjusted_trend_is_history_only_if_the_series_did_as_much(fall, heading):
    time = np.arange(400) / 100
    other = X - fall * time
    headings = page(monthly(other=other, y=time + other + NOISE / 2), search=False)[0]["findings"][0].headings
    assert any(each.endswith(heading) for each in headings)


def test_a_chance_that_goes_against_the_plain_data_says_so_in_its_heading():
    size = X + OTHER
    frame = pd.DataFrame({"x": X, "size": size, "y": 2 * size - X + NOISE > 0})
    headings = page(frame, search=False)[0]["findings"][0].headings
    assert [each.startswith("Other things being equal") for each in headings] == [False, True]


def test_a_trend_that_another_column_takes_up_is_told_by_the_series_itself():
    area = 10 - np.arange(160) / 40 + X[:160] / 10
    model = fit_model(monthly(area=area, y=area + NOISE[:160] / 50), search=False)
    (course,) = (claim.course for claim in model.claims if claim.course)
    assert (course.first, course.last) == pytest.approx((9.76, 6.26), abs=0.1)
    assert "went from an average of 9." in blocks(searched, model)["findings"][0].note


def test_no_example_is_made_of_values_that_never_occur_together():
    # The typical value of each lies in the middle of a ring.
    angle = np.linspace(0, 2 * np.pi, 400)[np.argsort(A)]
    for radius, has_example in ((1 + B / 20, False), (np.abs(B), True)):
        p, q = radius * np.cos(angle), radius * np.sin(angle)
        model = fit_model(pd.DataFrame({"p": p, "q": q, "y": p**2 + q**2 + (p + q) / 2 + NOISE / 50}))
        assert bool(blocks(searched, model)["example"]) == has_example


@pytest.mark.parametrize(("shift", "is_told"), [(0, True), (-3, False)])
def test_a_curves_slope_is_not_quoted_for_a_subgroup_that_lies_elsewhere(shift, is_told):
    is_twin = np.arange(400) % 4 == 0
    weeks = X + shift * is_twin
    y = 3 * weeks - weeks**2 / 2 - 2 * weeks * is_twin + NOISE / 4
    model = fit_model(pd.DataFrame({"weeks": weeks, "kind": np.where(is_twin, "p", "q"), "y": y}))
    assert model.moderations and any(claim.kind == "interaction" for claim in model.claims) == is_told


def test_a_row_that_spoils_the_held_out_score_is_named():
    frame = pd.DataFrame({"p": X, "q": X / 2 + OTHER, "y": 10 * X + NOISE})[:200]
    frame.loc[11, "y"] += 25
    assert fit_model(frame, search=False).finding("influential").details["rows"] == [12]


def test_a_weak_plain_link_is_evident_only_where_nothing_is_clear():
    x, other, noise = np.random.default_rng(0).normal(size=(3, 5000))
    model = fit_model(pd.DataFrame({"x": x, "other": other, "y": 0.1 * x + other + noise}), search=False)
    strong, weak = model.claims
    for is_clear in (True, False):
        claims = [replace(strong, clear=is_clear), replace(weak, clear=False)]
        assert with_evident(claims, model.comparer, is_serial=False)[1].evident_in == (None if is_clear else "x")


def test_a_comparison_with_no_difference_does_not_end_by_doubting_the_other_columns():
    frame = pd.DataFrame({"arm": np.resize(["p", "q"], 400), "before": X, "y": X + NOISE})
    assert page(frame, compare="arm")[0]["conclusion"][0].text == "No clear difference in y was found by arm."


def test_a_level_that_holds_rare_others_says_so():
    frame = pd.DataFrame({"sex": np.resize(["F", "M"], 400), "club": ["chess"] * 250 + ["golf"] * 148 + ["polo"] * 2})
    shown = page_of(frame.assign(y=2 * (frame.club == "golf") + NOISE), "en", people=True)
    assert " or rare others" in shown["findings"][0].items[0]


def test_a_trial_with_four_plots_of_each_variety_gets_a_verdict():
    variety = np.tile(np.arange(56), 4)
    frame = pd.DataFrame({"variety": [f"line {chr(97 + each // 8)}{chr(97 + each % 8)}" for each in variety]})
    model = fit_model(frame.assign(y=3 * X[variety] + NOISE[:224]), search=False, group=False)
    assert [claim.id for claim in model.clear_claims] == ["variety"]


def test_a_large_plain_link_is_not_called_very_small():
    frame = pd.DataFrame({"x": X, "z": 0.7 * X + 0.7 * OTHER})
    english, _ = page(frame.assign(y=200 + 30 * X + 0.5 * frame.z + NOISE))
    assert "very small" not in english["findings"][0].note and len(english["findings"][0].headings) == 2


def test_many_switches_that_each_rest_on_one_stretch_get_no_findings():
    month = np.arange(120)
    switches = {name: 1 * (month // 6 == place) for name, place in (("strike", 3), ("sale", 8), ("flood", 14))}
    frame = monthly(**switches, y=month / 10 + np.convolve(NOISE, np.ones(3))[:120])
    (findings,) = page(frame, search=False)[0]["findings"]
    assert not any("unclear" in heading for heading in findings.headings) and "strike" in findings.note


def test_a_low_quartile_beside_a_long_tail_is_not_rounded_to_nothing():
    english, _ = page(pd.DataFrame({"x": X, "y": np.exp(3 + 2.5 * NOISE)}))
    assert "between 0 and" not in english["distribution"][0].caption


def test_a_link_that_adjusting_all_but_removes_is_headed_as_adjusted():
    frame = pd.DataFrame({"x": X, "z": 0.7 * X + 0.7 * OTHER})
    headings = page(frame.assign(y=10 * X + frame.z + NOISE))[0]["findings"][0].headings
    assert list(headings) == ["y rises with higher x", "With x and the rest held equal, y rises with higher z"]


@pytest.mark.parametrize("overlap", [0, 0.6])
def test_the_opening_names_a_column_that_leaves_little_to_the_others(overlap):
    frame = pd.DataFrame({"x": X, "z": overlap * X + OTHER})
    english, _ = page(frame.assign(y=10 * X + frame.z + NOISE))
    assert ("goes with x alone" in english["summary"][0].text) == bool(overlap)


def test_a_hint_has_its_size_and_no_bound_from_another_column():
    english, _ = page(
        pd.DataFrame({"x": X, "z": OTHER, "y": NOISE - X * (NOISE @ X) / (X @ X) + 0.104 * X + 0.08 * OTHER})
    )
    (text,) = english["findings"][0].items
    assert "may be linked to x" in english["headline"][0].text
    assert "may well be too large" in text and " higher (" in text and "still allow" not in text


def test_a_curve_that_only_a_check_finds_is_not_denied():
    english, _ = page(pd.DataFrame({"x": X, "z": OTHER, "y": 0.03 * X**4 + NOISE}), search=False)
    assert "y and x seems to change direction" in english["headline"][0].text
    assert "No link" not in english["findings"][0].items[0]


@pytest.mark.parametrize("spread", [0.3, 3])
def test_a_page_with_no_link_says_that_its_groups_differ(spread):
    site = np.arange(len(X)) % 20
    frame = pd.DataFrame({"site": [f"s{each}" for each in site], "x": X, "y": spread * A[site] + NOISE})
    english, _ = page(frame, group="site")
    for block in ("headline", "summary"):
        assert ("between one site and another" in english[block][0].text) == (spread > 1)


def test_a_plain_link_among_the_lesser_ones_is_called_plain():
    model = fit_model(pd.DataFrame({"x": X, "z": OTHER, "y": 2 * X + OTHER + NOISE}))
    first, second = model.claims
    voice = Voice(replace(model, claims=[first, replace(second, kind="plain")]), Translator("en"))
    assert "in a plain comparison, y rises with higher z" in the_rest(voice, [first])[0]


def test_a_trend_that_adjusting_halves_is_not_told_as_history():
    time = np.arange(len(X)) / 100
    frame = monthly(z=time + X, y=2 * time + X + NOISE / 2)
    headings = page(frame)[0]["findings"][0].headings
    assert any(" equal, " in each and "later" in each for each in headings)


def test_no_link_is_the_strongest_once_the_parts_of_a_formula_have_left():
    frame = pd.DataFrame({"p": X, "q": OTHER, "r": X + 3 * NOISE, "s": np.resize(A, len(X))})
    summary = page(frame.assign(y=1.7 * X + 0.6 * OTHER))[0]["summary"][0].text
    assert "worked out" in summary and "link with r" in summary and "strongest" not in summary


def test_one_column_is_not_said_to_give_most_of_a_target_whose_ranks_alone_it_gives():
    frame = pd.DataFrame({"x": X, "z": 0.6 * X + OTHER})
    model = fit_model(frame.assign(y=10 * X + frame.z + NOISE))
    y = model.comparer.averager.data.y
    assert dominant(model.claims, model.comparer)
    y[:] = np.exp(y / 3)
    assert not dominant(model.claims, model.comparer)


def test_a_link_that_adjusting_only_blurs_is_not_put_down_to_the_other_columns():
    model = fit_model(pd.DataFrame({"x": X, "z": OTHER, "y": X + OTHER + NOISE}))
    first, second = model.claims
    claims = [first, replace(second, clear=False, evident_in=second.id)]
    voice = Voice(replace(model, claims=claims, rival=rival(claims, model.comparer)), Translator("en"))
    (sentence,) = evident_sentences(voice, claims)
    assert "about as large" in sentence and "owe" not in sentence
    assert f"{second.id} stands out too" in summary(voice) and "stands out too" in conclusion(voice)[-1].text


def test_a_link_is_not_said_to_keep_its_size_beside_an_unusual_row():
    frame = pd.DataFrame({"x": X, "z": OTHER, "y": X + OTHER + NOISE})
    frame.loc[0, ["x", "y"]] = 8, -4
    model = fit_model(frame, search=False)
    unclear = replace(next(claim for claim in model.claims if claim.id == "z"), clear=False, evident_in="z")
    assert unclear.keeps_its_size and model.finding("influential")
    assert "may owe something" in evident_sentences(Voice(model, Translator("en")), [unclear])[0]


def test_a_column_whose_numbers_cannot_be_quoted_is_still_named(monkeypatch):
    for module in (plain, claims_page):
        monkeypatch.setattr(module, "lies_within_data", lambda claim, _: not claim.association.turns)
    english, _ = page(pd.DataFrame({"x": X, "z": OTHER, "y": (X - 0.5) ** 2 + OTHER + NOISE}))
    assert "link with x" in english["findings"][0].note


def test_a_panel_says_that_its_slopes_pool_the_units():
    shop, year = np.divmod(np.arange(400), 20)
    frame = pd.DataFrame({"shop": [f"s{each}" for each in shop], "year": 2000 + year, "x": A, "y": A + B})
    assert "pool differences between one shop" in page(frame)[0]["summary"][0].text


def test_a_price_that_stays_put_for_weeks_is_not_taken_for_a_sorted_one():
    price = np.repeat(A[:25], 16)
    assert fit_model(pd.DataFrame({"x": B, "y": price})).finding("autocorrelation")


def test_a_series_from_before_1677_has_its_dates():
    axis = date_axis("", pd.Timestamp("1970-01-01"), (-405 * 365.25, -150 * 365.25), "en")
    assert [label for _, label in axis.ticks] == ["1600", "1650", "1700", "1750", "1800"]


def test_groups_of_one_row_are_not_said_to_differ():
    assert not Groups("site", np.arange(20), is_sample=True).are_alike(A[:20])


def test_a_trough_in_the_plain_data_is_named_with_no_direction():
    # With its square among the columns, no check finds a curve in x.
    frame = pd.DataFrame({"x": X, "z": X**2 + OTHER / 4, "y": X**2 + OTHER / 4 + NOISE})
    model = fit_model(frame, search=False)
    bent = next(claim for claim in model.claims if claim.id == "x")
    assert not bent.clear and bent.evident_in == "x"
    (sentence,) = evident_sentences(Voice(model, Translator("en")), [bent])
    assert "link with x" in sentence and "about as large" not in sentence


@pytest.mark.parametrize("has_tail", [False, True])
def test_a_line_through_a_long_tail_does_not_show_that_a_link_vanishes(has_tail):
    frame = pd.DataFrame({"income": np.exp(1.2 * X) if has_tail else X, "z": X + OTHER})
    assert bool(fit_model(frame.assign(y=frame.z + NOISE), search=False).reversals) != has_tail


def test_an_exact_fit_has_no_worked_example():
    assert not page(pd.DataFrame({"x": X.round(1), "y": 2 * X.round(1) + 3}))[0].get("example")


def test_the_median_of_an_even_number_of_rows_lies_between_the_middle_two():
    y = np.concatenate([np.linspace(0.1, 1, 200), np.geomspace(3, 200, 200)])
    assert "median of about 2" in page(pd.DataFrame({"x": A, "y": y}))[0]["summary"][0].text


def test_a_formula_is_no_title_where_something_else_is_to_be_told():
    frame = monthly(p=(np.sin(np.arange(400) / 30) * 5 + A / 3 + 20).round(2), q=(B + 9).round(2))
    assert "=" not in page(frame.assign(y=frame.p + frame.q))[0]["headline"][0].text


def test_a_few_odd_units_do_not_make_a_level_of_their_own_trait_wrong():
    site = np.arange(1600) % 40
    x, noise = np.linspace(-2, 2, 40)[site], np.random.default_rng(0).normal(size=1600)
    frame = pd.DataFrame({"site": [f"s{each}" for each in site], "x": x, "y": x + 2.5 * (site == 39) + noise})
    for options, is_missed in (({"group": "site"}, False), ({"group": False, "features": ["x"]}, True)):
        model = fit_model(frame, search=False, **options)
        assert bool(plain_levels(model.claims[0], model.comparer, {-2: -2, 2: 2})) == is_missed


def test_a_case_of_too_many_values_is_no_worked_example():
    frame = pd.DataFrame(np.random.default_rng(0).random((2000, 10)) < 0.3).add_prefix("x")
    for count in (4, 10):
        chosen = frame.iloc[:, :count]
        english, _ = page(chosen.assign(y=chosen.sum(axis=1) + np.resize(NOISE, 2000)), search=False)
        assert bool(english.get("example")) == (count == 4)


def test_skewed_amounts_that_go_together_are_compared_by_their_ratios():
    size = np.exp(1.1 * X)
    frame = pd.DataFrame({"size": size, "y": 3 * size * np.exp(NOISE / 4)})
    assert "10% in size" in page(frame)[0]["findings"][0].items[0]


def test_levels_with_equal_means_are_listed_in_their_own_order():
    means = dict(zip("abcdefghij", [9, 9, 9, 4, 4, 4, 4, 0, 0, 0], strict=True))
    frame = pd.DataFrame({"kind": np.repeat(list(means), 20), "noise": np.resize([-1, 1], 200)})
    model = fit_model(pd.DataFrame({"kind": frame.kind, "y": frame.kind.map(means) + frame.noise}))
    profile_of(voice := Voice(model, Translator("en")), model.claims[0]).means[0] = list(means.values())
    assert re.findall("“(.)”", levels_sentence(voice, model.claims[0])) == list("abchij")


def test_no_link_is_the_strongest_beside_a_rival(monkeypatch):
    frame = pd.DataFrame({"x": X, "z": OTHER, "y": 3 * X + NOISE})
    assert fit_model(frame).has_strongest
    monkeypatch.setattr(claims_page, "rival", lambda claims, _: claims[-1])
    assert not fit_model(frame).has_strongest


def test_a_year_of_two_digits_is_no_span_of_years():
    frame = pd.DataFrame({"year": np.resize([61, 64, 70, 78, 85], 400), "x": X})
    model = fit_model(frame.assign(y=X + NOISE), time=False)
    assert Voice(model, Translator("en")).point(model.fit.frame.variables["year"], 78) == "78"


def test_a_heading_that_ends_in_a_stop_gets_no_second_one():
    assert ".." not in page(pd.DataFrame({"Disp.": X, "y": X + NOISE}))[0]["summary"][0].text


def test_columns_that_were_left_out_for_want_of_rows_are_named_in_the_opening():
    x = np.random.default_rng(0).normal(size=(20, 6))
    frame = pd.DataFrame(np.hstack([x, x + np.random.default_rng(1).normal(0, 0.2, (20, 6))])).add_prefix("col_")
    english, _ = page(frame.assign(y=x[:, 0] + NOISE[:20] / 3), search=False)
    assert "not examined" in str(english["summary"])


def test_the_opening_says_when_one_group_holds_most_of_the_rows():
    customer = np.where(np.arange(400) < 320, 0, np.arange(400) % 20 + 1)
    frame = pd.DataFrame({"customer": [f"C{each}" for each in customer], "a": A, "y": A + B})
    assert "holds 80% of the cases" in str(page(frame, search=False, group="customer")[0]["summary"])


def test_columns_that_all_move_together_hold_nothing_equal():
    twins = pd.DataFrame({"x": X, "z": X + OTHER / 5, "y": X + NOISE})
    for frame, is_held in ((twins, False), (twins.assign(z=OTHER), True)):
        english, _ = page(frame)
        assert ("are adjusted" in english["summary"][0].text) == is_held
        assert ("hold the other factors equal" in english["conclusion"][0].text) == is_held


@pytest.mark.parametrize("catches_up", [True, False])
def test_a_ratio_that_shrinks_while_the_gap_stays_is_told_as_an_average(catches_up):
    random, large = np.random.default_rng(0), np.arange(400) % 2 == 0
    x = random.uniform(0, 10, 400)
    # These two rates of growth give both shops the same mean rise.
    means = np.where(large, 100 * np.exp(0.03 * x), 4.5 * np.exp((0.22 if catches_up else 0.03) * x))
    frame = pd.DataFrame({"shop": np.where(large, "old", "new"), "x": x, "y": means * random.lognormal(0, 0.2, 400)})
    for shown, words in zip(page(frame, model="poisson"), ("is only an average", "割合で見た差は"), strict=True):
        assert (words in repr(shown["findings"])) == catches_up


def index_of_many_parts(parts, error):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, parts))).add_prefix("x")
    return frame.assign(y=frame @ 0.85 ** np.arange(parts) + error * NOISE)


def test_a_target_that_many_columns_give_almost_exactly_may_be_an_index():
    english, japanese = page(index_of_many_parts(20, 0.06))
    assert "an index made from them" in english["alert"][0].text
    assert "計算式をなぞっているだけ" in japanese["alert"][0].text
    assert not fit_model(index_of_many_parts(20, 0.5)).finding("leakage")
    assert not fit_model(index_of_many_parts(3, 0.06)).finding("leakage")


@pytest.mark.parametrize(("error", "words"), [(0.1, "the rest left unknown"), (2, "everything else typical")])
def test_an_example_says_when_its_range_allows_for_unknown_inputs(error, words):
    assert words in page(index_of_many_parts(20, error))[0]["example"][0].text
