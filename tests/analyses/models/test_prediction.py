"""Predictions for new rows, their intervals and their notes, and what the what-if panel may publish."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from fitting import fit_model, fit_ols, predict
from numpy.testing import assert_allclose
from scipy.special import expit

from kaiki import InputError
from kaiki.analyses.writeup.panel.uncertainty import lone_directions


def table(rows=500, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.normal(size=rows), "b": random.normal(size=rows)})
    frame["g"] = random.choice(["p", "q", "r"], rows, p=[0.2, 0.5, 0.3])
    return frame.assign(y=2 * frame.a + frame.b / 2 + (frame.g == "r") + random.normal(size=rows))


def covered(predictions, y):
    return ((predictions.low <= y) & (y <= predictions.high)).mean()


def test_a_number_gets_the_prediction_interval_of_statsmodels():
    frame, new = table(), table(20, 1)
    expected = smf.ols("y ~ a + b + g", frame).fit().get_prediction(new).summary_frame()
    found = predict(fit_model(frame), frame, new)
    assert_allclose(found[["prediction", "low", "high"]], expected[["mean", "obs_ci_lower", "obs_ci_upper"]])


def test_two_classes_get_the_probability_and_its_interval():
    frame, new = table().assign(y=lambda f: (f.y > 0).astype(int)), table(20, 1)
    expected = smf.logit("y ~ a + b + g", frame).fit(disp=False).get_prediction(new).summary_frame()
    found = predict(fit_model(frame), frame, new.drop(columns="y"))
    assert_allclose(found[["prediction", "low", "high"]], expected[["predicted", "ci_lower", "ci_upper"]], rtol=1e-4)


def test_several_classes_get_the_likeliest():
    frame = table().assign(y=lambda f: pd.cut(f.y, [-99, -1, 1, 99], labels=["u", "v", "w"]).astype(str))
    found = predict(fit_model(frame), frame, pd.DataFrame({"a": [-2, 0, 2], "b": 0.0, "g": "q"}))
    assert found.prediction.tolist() == ["u", "v", "w"] and ((found.low > 0.4) & (found.high <= 1)).all()


def test_each_unusual_row_gets_a_prediction_and_a_note():
    frame = table()
    new = pd.DataFrame({"a": [0, None, 50, 0, 0], "b": 0.0, "g": ["q", "q", "q", "new", None]})
    found = predict(fit_model(frame), frame, new)
    notes = ["", "a is missing", "a is beyond the data", "g has a level that the data lack", "g is missing"]
    assert found.note.tolist() == notes
    assert ((found.low < found.prediction) & (found.prediction < found.high)).all()
    assert found.prediction[3] == found.prediction[0]


@pytest.mark.parametrize("share_in_training", [0, 0.3])
def test_intervals_hold_for_rows_with_a_gap_and_for_rows_without(share_in_training):
    frame, new = table(1000), table(2000, 1)
    frame["a"] = frame.a.mask(frame.index < share_in_training * len(frame))
    model = fit_model(frame)
    assert 0.93 < covered(predict(model, frame, new.assign(a=np.nan)), new.y) < 0.97
    assert 0.93 < covered(predict(model, frame, new), new.y) < 0.97


def test_intervals_follow_skewed_errors_and_stay_positive_under_a_log_link():
    def amounts(frame):
        return frame.assign(y=np.exp(frame.a / 2 + 3) * np.random.default_rng(len(frame)).gamma(2, 0.5, len(frame)))

    frame, new = amounts(table(1500)), amounts(table(3000, 1))
    found = predict(fit_model(frame, model="poisson"), frame, new)
    assert found.low.min() >= 0 and 0.93 < covered(found, new.y) < 0.97
    assert 0.01 < (new.y < found.low).mean() < 0.04


def test_a_logged_target_is_predicted_in_its_own_units():
    frame = table().assign(y=lambda f: np.exp(f.y))
    expected = np.exp(smf.ols("np.log(y) ~ a + b + g", frame).fit().fittedvalues)
    assert_allclose(predict(fit_model(frame, log=("y",)), frame, frame).prediction, expected)


def test_a_column_that_the_new_rows_lack_is_named():
    frame = table()
    with pytest.raises(InputError, match=r"lack columns.*b"):
        predict(fit_model(frame), frame, frame.drop(columns="b"))


@pytest.mark.parametrize("two_classes", [False, True])
def test_a_covariance_is_withheld_where_it_would_give_a_row_away(two_classes):
    def reveals(frame):
        if not two_classes:
            fit = fit_ols(frame).fit
        else:
            y = np.random.default_rng(1).random(len(frame)) < expit(frame.a)
            fit = fit_model(frame.assign(y=y), search=False, pool_levels=False).fit
        return (lone := lone_directions(fit)) is None or lone.size > 0

    frame = table(100)
    assert not reveals(frame)
    assert reveals(frame.assign(g=["alone", *frame.g[1:]]))
    assert reveals(frame.assign(flag=(frame.index == 3).astype(int)))
    assert reveals(frame[["a", "y"]].head(9))
    assert two_classes or reveals(frame.assign(b=[1e4, *frame.b[1:]]))


def test_no_interval_leaves_what_the_target_can_be():
    frame = table().assign(y=lambda f: (f.y + 2).clip(0))
    found = predict(fit_model(frame, model="linear", search=False), frame, table(100, 1))
    assert found.low.min() == 0 and (found.low <= found.prediction).all() and (found.prediction <= found.high).all()


@pytest.mark.parametrize("whole", [1, 100])
def test_a_share_is_never_predicted_above_the_whole(whole):
    random = np.random.default_rng(0)
    x = random.normal(size=200)
    frame = pd.DataFrame({"x": x, "y": whole * np.minimum(0.9 + 0.1 * x + random.normal(0, 0.05, 200), 1)})
    assert predict(fit_model(frame, "y", search=False), frame, frame).high.max() == whole
