"""Each safeguard of the models, on tables where the answer is wrong without it."""

import numpy as np
import pandas as pd
from fitting import comparison, fit_logistic, fit_model, fit_ols, predict
from scipy.signal import lfilter

from kaiki.analyses.models.checks.influential import Influential
from kaiki.analyses.models.fits.influence import LEVERAGE_TOLERANCE


def normal_columns(random, rows, names):
    return pd.DataFrame(random.normal(size=(rows, len(names))), columns=list(names))


def in_shops(frame, size):
    return frame.assign(shop=[f"S{row // size}" for row in range(len(frame))])


def covers(interval, truth):
    return interval.ci_low <= truth <= interval.ci_high


def found_a_shape(model):
    """The held-out rows may turn down what the search found, but it is the search's own test that is on trial."""
    return bool(model.curves or model.interactions or model.search_rejected)


def test_intervals_allow_for_the_error_of_filling_gaps():
    names, covered = "abcdefghij", []
    for seed in range(20):
        random = np.random.default_rng(seed)
        frame = normal_columns(random, 400, names)
        x = frame.sum(axis=1) / 5 + random.normal(size=400)
        frame["y"] = 5 * x + frame.sum(axis=1) + random.normal(size=400)
        frame["x"] = x.mask(random.permutation(400) < 280)
        model = fit_model(frame, features=[*names, "x"], search=False)
        assert model.rows_used == 400 and "x" in model.predictors
        covered += [covers(term, 1) for term in model.terms if term.term in set(names)]
    assert len(covered) == 200
    assert np.mean(covered) >= 0.88


def beats_baseline_in_ten_shops(seed, slope):
    """Ten shops are too few to test five slopes at once."""
    random = np.random.default_rng(seed)
    frame = normal_columns(random, 100, "abcde") + random.normal(size=(10, 5)).repeat(10, axis=0)
    frame["y"] = slope * frame.a + random.normal(size=10).repeat(10) + random.normal(0, 0.1, 100)
    model = fit_ols(in_shops(frame, 10), features=list("abcde"), group="shop")
    return model.cross_validation.beats_baseline


def test_with_few_groups_noise_seldom_beats_the_baseline():
    assert sum(beats_baseline_in_ten_shops(seed, slope=0) for seed in range(100)) <= 6


def test_with_few_groups_a_strong_link_still_beats_the_baseline():
    assert sum(beats_baseline_in_ten_shops(seed, slope=3) for seed in range(10)) >= 8


def test_terms_that_the_search_added_do_not_run_away_where_there_are_no_rows():
    random = np.random.default_rng(0)
    frame = normal_columns(random, 400, "abcd")
    frame["y"] = frame.a * (frame.b + frame.c + frame.d) + random.normal(0, 0.3, 400)
    model = fit_model(frame)
    assert model.interactions
    found = predict(model, frame, pd.DataFrame({"a": [30, -30], "b": 30, "c": 30, "d": 30})).prediction
    middle, span = (frame.y.max() + frame.y.min()) / 2, frame.y.max() - frame.y.min()
    assert (found - middle).abs().max() < span


def test_comparisons_of_a_large_table_cover_the_average_over_all_its_rows():
    """With hardly any noise, nearly all the error comes from averaging over only some of the rows."""
    random, rows, pairs = np.random.default_rng(0), 60_000, ["ab", "cd", "ef", "gh"]
    frame = normal_columns(random, rows, "abcdefgh") + 1
    frame["y"] = sum(frame[first] * frame[second] for first, second in pairs) + random.normal(0, 0.05, rows)
    model = fit_model(frame, interact=[":".join(pair) for pair in pairs], search=False)
    partners = dict(pairs) | {second: first for first, second in pairs}
    found = [comparison(model, column) for column in partners]
    assert sum(covers(each, each.step * frame[partners[each.column]].mean()) for each in found) >= 6


def test_the_search_does_not_take_differences_between_groups_for_a_shape():
    alarms = 0
    for seed in range(12):
        random = np.random.default_rng(seed)
        shops = normal_columns(random, 200, "abc")
        shops["y"] = shops.sum(axis=1) + random.normal(size=200)
        frame = shops.loc[shops.index.repeat(5)].reset_index(drop=True)
        frame["y"] += random.normal(0, 0.5, 1000)
        alarms += found_a_shape(fit_model(in_shops(frame, 5), features=["a", "b", "c"], group="shop"))
    assert alarms <= 4


def test_the_search_does_not_take_errors_that_carry_over_for_a_shape():
    alarms = 0
    for seed in range(12):
        slow = lfilter([1], [1, -0.7], np.random.default_rng(seed).normal(size=(500, 5)), axis=0)
        frame = pd.DataFrame(slow[:, :4], columns=list("abcd")).assign(y=slow.sum(axis=1), step=np.arange(500))
        alarms += found_a_shape(fit_model(frame, features=list("abcd"), time=["step"]))
    assert alarms <= 2


def test_a_curve_does_not_thread_the_levels_of_a_few_groups():
    alarms = 0
    for seed in range(12):
        random = np.random.default_rng(seed)
        shops = normal_columns(random, 15, "ab")
        shops["y"] = shops.a + 0.5 * random.normal(size=15)
        frame = shops.loc[shops.index.repeat(30)].reset_index(drop=True)
        frame["y"] += random.normal(size=450)
        alarms += found_a_shape(fit_model(in_shops(frame, 30), features=["a", "b"], group="shop"))
    assert alarms <= 3


def test_intervals_after_the_end_of_a_series_are_as_wide_as_its_forecasts_have_missed():
    """A random walk leaves its trend, so its own errors understate later ones. Uneven dates get no forecast."""
    covered, too_narrow = [], 0
    for seed in range(25):
        random = np.random.default_rng(seed)
        days = pd.to_timedelta(random.integers(1, 40, 132).cumsum(), "D")
        frame = pd.DataFrame({"date": pd.Timestamp("2010-01-01") + days, "y": random.normal(size=132).cumsum()})
        past, future = frame[:120], frame[120:]
        model = fit_model(past, search=False)
        found = predict(model, past, future[["date"]])
        covered += future.y.between(found.low.to_numpy(), found.high.to_numpy()).tolist()
        too_narrow += (found.high - found.low).mean() < 0.9 * 2 * 1.96 * model.cross_validation.rmse
    assert too_narrow <= 2
    assert np.mean(covered) >= 0.88


def test_groups_do_not_make_separated_classes_look_certain():
    """Separated classes leave residuals near zero, and errors that rest on the residuals alone would vanish too."""
    frame = normal_columns(np.random.default_rng(0), 120, "ab")
    frame = in_shops(frame.assign(y=(frame.a > 0).astype(int)), 4)
    grouped, independent = (fit_logistic(frame, features=["a", "b"], group=group) for group in ("shop", False))
    assert (grouped.method, grouped.covariance) == ("firth", "cluster")
    for term, plain in zip(grouped.terms, independent.terms, strict=True):
        assert term.ci_high - term.ci_low >= 0.95 * 2 * 1.96 * plain.std_error


def with_terms_to_themselves():
    """Rows 0 and 1 share one level and rows 1 and 2 another, so that the fit passes through all three."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=400), **dict.fromkeys("abc", "usual")})
    frame["y"] = np.exp(3 + frame.x + random.normal(0, 0.1, 400))
    frame.loc[:2, "x"] = 0.0, -1.5, 1.5
    for column, rows in {"a": [0, 1], "b": [1, 2], "c": [0, 2]}.items():
        frame.loc[rows, column] = "rare"
    return fit_model(frame, model="poisson", search=False, pool_levels=False, features=("x", "a", "b", "c"))


def test_a_log_link_knows_the_rows_that_have_a_term_to_themselves():
    fit = with_terms_to_themselves().fit
    assert sorted(fit.frame.positions[abs(1 - fit.leverage) < LEVERAGE_TOLERANCE]) == [0, 1, 2]


def test_a_rare_mix_of_levels_does_not_lie_far_from_the_rest():
    check = Influential.run(with_terms_to_themselves().fit)
    assert not {1, 2, 3} & set(check.rows or ())
