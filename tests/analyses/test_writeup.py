"""What the sentences say about a model."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from fitting import fit_logistic, fit_ols

from kaiki import Translator, format_number
from kaiki.analyses import logistic, ols
from kaiki.analyses.writeup import amounts
from kaiki.core.messages import ColumnWords

RANDOM = np.random.default_rng(0)
X, OTHER, NOISE = RANDOM.normal(size=(3, 400))


def blocks(module, model, language="en", **units):
    columns = {name: ColumnWords(name, name, unit) for name, unit in units.items()}
    return module.present(model, Translator(language, columns=columns).beside(module.__file__))


def findings(module, model, language="en", **units):
    return blocks(module, model, language, **units)["findings"][0].items


def test_findings_are_ranked_and_an_interval_across_zero_is_unclear():
    items = findings(ols, fit_ols(pd.DataFrame({"idle": OTHER, "x": X, "y": 2 * X + NOISE})))
    assert len(items) == 2
    assert "higher for each increase of 1 in x" in items[0]
    assert "unclear" in items[1] and "idle" in items[1]
    assert not re.search(r"no effect|cause|significant", " ".join(items))


def test_the_step_suits_the_column():
    model = fit_ols(pd.DataFrame({"年収": (5e6 + 1.5e6 * X).round(), "y": X + NOISE}))
    assert "年収が100万円増えるごとに" in findings(ols, model, "ja", 年収="円")[0]


def test_logarithms_are_worded_as_percentages():
    model = fit_ols(pd.DataFrame({"x": np.exp(X), "y": np.exp(0.5 * X + NOISE / 10)}), log=("x", "y"))
    assert re.search(r"about 4\.\d+% higher for each 10% increase in x", findings(ols, model)[0])


def test_classes_are_told_in_probabilities():
    first = findings(logistic, fit_logistic(pd.DataFrame({"x": X, "y": np.where(X + NOISE > 0, "yes", "no")})))[0]
    assert re.search(r"The chance of “y” rises from \d+% to \d+% as x goes from −1\.\d to 1\.\d", first)
    assert "odds" not in first


def test_a_huge_odds_ratio_gets_a_smaller_step():
    model = fit_logistic(pd.DataFrame({"x": 1000 * X, "y": X + NOISE / 4 > 0}))
    assert model.effects[0].step == 100 and model.effects[0].estimate == pytest.approx(100 * model.terms[1].estimate)


def test_robust_intervals_leaks_and_a_useless_model_are_said_plainly():
    uneven = blocks(ols, fit_ols(pd.DataFrame({"x": X, "y": X + NOISE * np.exp(X)})))
    assert "HC3" not in uneven["findings"][0].note and "HC3" in uneven["coefficients"][0].note
    leaky = blocks(ols, fit_ols(pd.DataFrame({"x": X, "y": X + NOISE / 100})))
    assert 'exclude = ["x"]' in leaky["alert"][0].next_step
    useless = blocks(ols, fit_ols(pd.DataFrame({"x": OTHER[:40], "z": X[:40], "y": NOISE[:40]})))
    assert useless["performance"][-1].kind == "caution"


@pytest.mark.parametrize(
    ("numbers", "shown"),
    [
        ((0.1012, 0.0613, 0.1411), ["0.10", "0.06", "0.14"]),
        ((12345.0, 10100.0, 14590.0), ["12,000", "10,000", "15,000"]),
        ((3.04, 0.04, 6.04), ["3.04", "0.04", "6.04"]),
    ],
)
def test_numbers_are_rounded_to_their_interval_but_never_onto_zero(numbers, shown):
    assert amounts.with_interval(*numbers) == shown


@pytest.mark.parametrize(
    ("value", "spec", "shown"),
    [(-1e-9, ".4f", "0.0000"), (1.000213, "ratio", "1.00021"), (59012.3, "ratio", "59,012"), (2e-5, "p", "<0.001")],
)
def test_number_formats(value, spec, shown):
    assert format_number(value, spec) == shown


def levels(count, seed, rows=1000):
    random = np.random.default_rng(seed)
    group = random.choice([f"第{number}区" for number in range(count)], rows)
    return pd.DataFrame({"group": group, "y": random.normal(size=rows)})


def test_the_most_extreme_of_many_idle_levels_is_not_a_finding():
    models = [fit_ols(levels(47, seed)) for seed in range(20)]
    assert sum(model.associations[0].is_clear for model in models) <= 2
    lucky = next(
        model for model in models if model.associations[0].by_chance and not model.associations[0].lead.spans_zero
    )
    assert "46 comparisons could be chance" in findings(ols, lucky)[0]


@pytest.mark.parametrize("intercept", [True, False])
def test_a_rare_or_absent_reference_level_does_not_hide_a_difference(intercept):
    frame = pd.DataFrame({"group": ["a"] * 2 + ["b"] * 250 + ["c"] * 148, "x": X + 50, "y": NOISE})
    frame["y"] += frame.group.map({"a": 0.5 - NOISE[:2].mean(), "b": 0, "c": 1})
    model = fit_ols(frame, intercept=intercept)
    expected = smf.ols("y ~ x + C(group, Treatment('b'))", frame).fit().conf_int().iloc[2]
    effect = model.effects[0]
    assert (effect.level, effect.reference, model.associations[0].is_clear) == ("c", "b", True)
    assert [effect.low, effect.high] == pytest.approx(expected.tolist())
    assert not model.finding("collinearity")


@pytest.mark.parametrize(
    ("curve", "advice"),
    [(np.log, 'log = ["x"]'), (lambda x: np.exp(x / 4), 'log = ["y"]'), (lambda x: -(x**2), "analysis model")],
)
def test_a_logarithm_is_advised_only_where_it_straightens_the_curve(curve, advice):
    x = np.linspace(1, 12, len(NOISE))
    notes = blocks(ols, fit_ols(pd.DataFrame({"x": x, "y": curve(x) * np.exp(NOISE / 20)})))["cautions"][1:]
    assert advice in next(note.next_step for note in notes if "curve" in note.title)


def test_totals_that_stay_in_the_model_are_the_first_thing_said():
    frame = pd.DataFrame({"shop": [f"shop {row}" for row in range(30)], "x": X[:30], "y": NOISE[:30]})
    frame.loc[[9, 19], "shop"] = ["North Total", "South Total"]
    frame.loc[[9, 19], ["x", "y"]] = 0.1
    assert "totals" not in blocks(ols, fit_ols(frame))["alert"][0].title
    frame.loc[[9, 19], "x"] = 9
    assert "skip_rows = [10, 20]" in blocks(ols, fit_ols(frame))["alert"][0].next_step
    assert "totals" not in blocks(ols, fit_ols(frame, skip_rows=(10, 20)))["alert"][0].title


@pytest.mark.parametrize(
    ("size", "unit", "said"),
    [
        (1e6, "円", "100万円"),
        (1e5, "千円", "1億円"),
        (1000, "千人", "100万人"),
        (10, "万円", "10万円"),
        (1, "百万円", "100万円"),
    ],
)
def test_a_step_is_said_in_japanese_powers(size, unit, said):
    assert amounts.step(size, "x", Translator("ja", columns={"x": ColumnWords("x", "x", unit)})) == said


@pytest.mark.parametrize(("gap", "high"), [(25, "35"), (0.15, "10.15"), (12_345, "12,355")])
def test_a_column_with_two_values_is_told_by_those_values(gap, high):
    x = np.resize([10, 10 + gap], len(NOISE))
    model = fit_ols(pd.DataFrame({"x": x, "y": 3 * x / gap + NOISE}))
    assert f"xが10円から{high}円になると、yは約3.0" in findings(ols, model, "ja", x="円")[0]
    assert f"as x goes from 10 円 to {high} 円" in findings(ols, model, x="円")[0]
    assert model.effects[0].step == gap


def test_a_coin_flip_is_seldom_said_to_beat_the_baseline():
    flips = (np.random.default_rng(seed).integers(0, 2, len(X)) for seed in range(30))
    models = [fit_logistic(pd.DataFrame({"x": X, "z": OTHER, "y": flip})) for flip in flips]
    assert sum(model.cross_validation.beats_baseline for model in models) <= 5


def test_a_win_over_the_mean_that_may_be_luck_is_called_so():
    tables = (np.random.default_rng(seed).normal(size=(60, 2)) for seed in range(100))
    models = [fit_ols(pd.DataFrame(table, columns=["x", "y"])) for table in tables]
    winners = [model for model in models if model.cross_validation.rmse < model.cross_validation.baseline_rmse]
    lucky = [model for model in winners if model.f_p_value > 0.05]
    assert lucky
    assert not any(model.cross_validation.beats_baseline for model in lucky)
    text, note = blocks(ols, lucky[0])["performance"]
    assert ("may be luck" in text.text, note.kind) == (True, "caution")


def test_no_bound_is_rounded_onto_zero_or_onto_the_estimate():
    assert amounts.with_interval(1.33, -0.03, 2.7)[1] == "−0.03"
    assert len(set(amounts.with_interval(1.2345e-8, 1.2335e-8, 1.2355e-8))) == 3


def test_levels_that_fit_exactly_are_not_put_down_to_chance():
    model = fit_ols(pd.DataFrame({"group": list("abcd") * 8, "y": [0.0, 1.0, 2.0, 4.0] * 8}))
    assert model.exact and "4.000 higher when group is “d”" in findings(ols, model)[0]


def test_a_table_of_very_many_terms_starts_folded_and_loses_none():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 80))).add_prefix("x").assign(y=NOISE)
    (folded,) = blocks(ols, fit_ols(frame))["coefficients"]
    assert "81 terms" in folded.summary and len(folded.blocks[0].rows) == 81
