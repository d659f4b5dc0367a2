"""Row order, column order, names and units change no conclusion."""

import numpy as np
import pandas as pd
import pytest
from fitting import binary_table, codes, fit_logistic, fit_model, fit_ols, linear_table

CHANGES = {
    "rows": lambda frame: frame.sample(frac=1, random_state=0).reset_index(drop=True),
    "columns": lambda frame: frame[frame.columns[::-1]],
    "units": lambda frame: frame.assign(x0=frame.x0 * 1e7, x1=frame.x1 * 1e-5 + 0.003),
}


def conclusions(model):
    slopes = {term.term: term for term in model.terms[1:]}
    numbers = {
        (name, field): getattr(term, field) for name, term in slopes.items() for field in ("standardized", "p_value")
    }
    validation = model.cross_validation
    return numbers | {"held out": getattr(validation, "rmse", None) or validation.log_loss}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize(("table", "fit"), [(linear_table, fit_ols), (binary_table, fit_logistic)])
def test_a_change_of_form_changes_no_result(table, fit, change, seed):
    frame, _ = table(seed)
    before, after = fit(frame), fit(CHANGES[change](frame))
    assert conclusions(after) == pytest.approx(conclusions(before), rel=1e-4)
    assert codes(after) == codes(before)
    assert [effect.column for effect in after.effects] == [effect.column for effect in before.effects]


def test_renaming_a_column_changes_no_held_out_score():
    frame, _ = linear_table(0)
    before, after = fit_ols(frame), fit_ols(frame.rename(columns={"x0": "z"}))
    assert after.cross_validation.rmse == pytest.approx(before.cross_validation.rmse)


@pytest.mark.parametrize("unit", [1e-6, 1e11])
def test_an_interaction_is_found_whatever_the_units(unit):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 400))
    frame = pd.DataFrame({"a": a * unit, "b": b * unit, "y": a + b + a * b + noise})
    assert fit_model(frame).interactions == [["a", "b"]]
