"""What the sentences say about a model."""

import re

import numpy as np
import pandas as pd
import pytest
from fitting import fit_logistic, fit_ols

from kaiki import Translator, format_number
from kaiki.analyses import logistic, ols
from kaiki.analyses.writeup import amounts
from kaiki.messages import ColumnWords

RANDOM = np.random.default_rng(0)
X, OTHER, NOISE = RANDOM.normal(size=(3, 400))


def blocks(module, model, language="en", **units):
    columns = {name: ColumnWords(name, name, unit) for name, unit in units.items()}
    return module.present(model, Translator(language, columns=columns).beside(module.__file__))


def findings(module, model, language="en", **units):
    return blocks(module, model, language, **units)["findings"][0].items


def test_findings_are_ranked_and_an_interval_across_zero_is_unclear():
    items = findings(ols, fit_ols(pd.DataFrame({"idle": OTHER, "x": X, "y": 2 * X + NOISE})))
    assert 3 <= len(items) <= 5
    assert "higher for each increase of 1 in x" in items[0]
    assert "unclear" in items[1] and "idle" in items[1]
    assert not re.search(r"no effect|cause|significant", " ".join(items))


def test_the_step_suits_the_column():
    model = fit_ols(pd.DataFrame({"年収": (5e6 + 1.5e6 * X).round(), "y": X + NOISE}))
    assert "年収が100万円増えるごとに" in findings(ols, model, "ja", 年収="円")[0]


def test_logarithms_are_worded_as_percentages():
    model = fit_ols(pd.DataFrame({"x": np.exp(X), "y": np.exp(0.5 * X + NOISE / 10)}), log=("x", "y"))
    assert re.search(r"about 4\.\d+% higher for each 10% increase in x", findings(ols, model)[0])


def test_an_odds_ratio_names_the_event_and_comes_with_a_change_in_probability():
    first = findings(logistic, fit_logistic(pd.DataFrame({"x": X, "y": np.where(X + NOISE > 0, "yes", "no")})))[0]
    assert re.search(r"odds that y is “yes” tend to be about [\d.]+ times.*percentage points higher", first)


def test_a_huge_odds_ratio_gets_a_smaller_step():
    model = fit_logistic(pd.DataFrame({"x": 1000 * X, "y": X + NOISE / 4 > 0}))
    assert model.effects[0].step == 100 and model.effects[0].estimate == pytest.approx(100 * model.terms[1].estimate)


def test_robust_intervals_leaks_and_a_useless_model_are_said_plainly():
    uneven = blocks(ols, fit_ols(pd.DataFrame({"x": X, "y": X + NOISE * np.exp(X)})))
    assert "HC3" in uneven["findings"][0].note and "HC3" in uneven["coefficients"][0].note
    leaky = blocks(ols, fit_ols(pd.DataFrame({"x": X, "y": X + NOISE / 100})))
    assert "--exclude x" in leaky["alert"][0].next_step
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
