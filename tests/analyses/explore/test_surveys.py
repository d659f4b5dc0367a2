"""Sampling weights change what is described, and never how many people answered."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import kaiki
from kaiki.analyses import by_group, clusters, components, describe, heatmap, pairplot
from kaiki.core.messages import catalog_beside


@pytest.fixture
def survey():
    random, is_young = np.random.default_rng(0), np.arange(300) < 100
    x = random.normal(np.where(is_young, 12, 0))
    table = {"arm": random.choice(["a", "b"], 300), "age": np.where(is_young, "young", "old"), "x": x}
    table["y"] = np.where(is_young, x, -x) + random.normal(size=300)
    return pd.DataFrame(table | {"sampling weight": np.where(is_young, 1.5, 0.25)})


@pytest.fixture
def population(survey):
    """Each answer as often as its weight says."""
    return survey.loc[survey.index.repeat(4 * survey["sampling weight"])].drop(columns="sampling weight")


def test_a_description_is_that_of_the_population(run, survey, population):
    result, expected = run(describe, survey, sampling_weights=True), run(describe, population)
    x = result.numbers["x"]
    assert (result.rows, x.count, list(result.numbers)) == (300, 300, ["x", "y"])
    assert (x.mean, x.std) == pytest.approx((population.x.mean(), population.x.std(ddof=0)))
    assert x.median == pytest.approx(population.x.median(), abs=0.02)
    assert sum(x.histogram[:7]) / 300 == pytest.approx(sum(expected.numbers["x"].histogram[:7]) / 800, abs=0.02)
    assert result.categories["age"].shares == {"young": 0.75, "old": 0.25}
    shown = describe.present(result, kaiki.Translator("en", catalog_beside(describe.__file__)))
    assert shown["categories"][0].rows[1][2] == "young (75.0%), old (25.0%)"


def test_correlations_and_shading_are_those_of_the_population(run, survey, population):
    result = run(heatmap, survey, sampling_weights="sampling weight")
    assert result.correlations["x"] == pytest.approx({"x": 1, "y": population.x.corr(population.y)})
    pairs = run(pairplot, survey, sampling_weights=True).pairs
    grid = pairs.counts[0, 1]
    assert not pairs.points.size
    assert grid[len(grid) // 2 :].sum() / grid.sum() == pytest.approx(0.75, abs=0.02)


def test_a_heavy_weight_does_not_turn_two_people_into_many(run, survey):
    survey.loc[:1, ["age", "y", "sampling weight"]] = "child", -3.0, 500.0
    assert "child" not in run(describe, survey, people=True, sampling_weights=True).categories["age"].shares
    grid = run(pairplot, survey, people=True, sampling_weights=True).pairs.counts[0, 1]
    assert grid[len(grid) // 2 :, 0].max() == 1


def test_groups_have_weighted_means_with_hc3_errors(run, survey):
    result = run(by_group, survey, target="y", by="arm")
    own = survey[survey.arm == "a"]
    weights, group = own["sampling weight"], result.groups["a"]
    fit = sm.WLS(own.y, np.ones(len(own)), weights).fit(cov_type="HC3")
    expected = stats.t.interval(0.95, weights.sum() ** 2 / (weights @ weights) - 1, fit.params.iloc[0], fit.bse.iloc[0])
    assert (result.sampling_weights, group.rows) == ("sampling weight", len(own))
    assert (group.ci_low, group.ci_high) == pytest.approx(expected)
    assert run(by_group, survey, target="y", by="arm", sampling_weights=False).groups["a"].mean == pytest.approx(
        own.y.mean()
    )


def test_uneven_weights_widen_the_interval_of_a_rate(run, survey):
    table = survey.assign(y=np.arange(300) % 2)
    weighted, plain = (run(by_group, table, target="y", by="arm", sampling_weights=each) for each in (True, False))
    widths = [each.claims[0].ci_high - each.claims[0].ci_low for each in (weighted, plain)]
    assert widths[0] > 1.2 * widths[1]


def test_kinds_have_weighted_shares(run, survey):
    result = run(clusters, survey, sampling_weights=True)
    assert (result.columns, sorted(kind.estimate for kind in result.claims)) == (["x", "y"], [0.25, 0.75])


def test_components_are_those_of_the_population(run, survey, population):
    survey, population = (each.assign(z=each.x - each.y) for each in (survey, population))
    expected = np.linalg.eigvalsh(population[["x", "y", "z"]].corr())[::-1] / 3
    assert run(components, survey, sampling_weights=True).shares == pytest.approx(expected, abs=1e-9)


def test_rows_without_a_weight_are_left_out_and_a_negative_one_is_refused(run, survey):
    survey.loc[:1, "sampling weight"] = [0, np.nan]
    assert run(describe, survey, sampling_weights=True).rows == 298
    with pytest.raises(kaiki.InputError, match="0 or more"):
        run(describe, survey, sampling_weights="x")
