"""Exponential smoothing and the autoregression, against statsmodels."""

import numpy as np
import pytest
from scipy.signal import lfilter
from statsmodels.tsa.ar_model import AutoReg
from statsmodels.tsa.holtwinters import ExponentialSmoothing

from kaiki.analyses.forecasting.autoregression import Autoregression
from kaiki.analyses.forecasting.smoothing import _smooth
from kaiki.analyses.forecasting.spread import KNOTS, Spread


def test_a_damped_trend_ends_where_that_of_statsmodels_does():
    values, drift, rate = np.random.default_rng(0).normal(0.3, 1, 60).cumsum(), 0.3, 0.5
    times = np.arange(len(values))
    start = np.average(values - drift * times, weights=(1 - rate) ** times)
    known = {"initialization_method": "known", "initial_level": start - drift, "initial_trend": drift}
    model = ExponentialSmoothing(values, trend="add", damped_trend=True, **known)
    fit = model.fit(smoothing_level=rate, smoothing_trend=0.25, damping_trend=0.9, optimized=False)
    own = _smooth(values, drift, rate, (0.25, 0.9))
    assert [own.level, own.trend, own.variance] == pytest.approx([fit.level[-1], fit.trend[-1], fit.sse / 60])


def test_an_autoregression_agrees_with_statsmodels():
    values = 10 + lfilter([1], [1, -1.4, 0.8], np.random.default_rng(0).normal(size=300))
    own, steps = Autoregression.of(values, np.inf), np.arange(1.0, 11)
    theirs = AutoReg(values, 2).fit().get_prediction(300, 309)
    assert own.forecast(steps) == pytest.approx(theirs.predicted_mean, abs=0.4)
    assert own.variances(steps) == pytest.approx(theirs.var_pred_mean, rel=0.15)
    assert Autoregression.of(values + np.arange(300), np.inf) is None


def test_one_odd_error_does_not_double_the_ranges_about_a_steady_level():
    starts, ahead = np.repeat(np.arange(10) * 11.0, 24), np.tile(np.arange(1.0, 25), 10)
    errors = np.resize([1.0, -1.0], len(ahead))
    errors[-23] = 6
    spread = Spread.of(np.ones(len(KNOTS)), starts + ahead, ahead, errors)
    first, last = spread.reach(np.array([1.0, 12.0]))
    assert last < 1.5 * first
