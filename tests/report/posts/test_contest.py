"""Two named models in one block."""

import json

import numpy as np
import pandas as pd
import pytest
from samples import rent_table, visible_text, write_files
from scipy import stats

from kaiki import InputError
from kaiki.analyses import logistic, model, ols
from kaiki.analyses.contests.scores import compare_scores
from kaiki.site.blog import build_blog
from kaiki.tables import read_table

SETTINGS = """
[data]
file = "rent.csv"
[analyses.small]
use = "ols"
target = "家賃"
features = ["面積"]
[analyses.full]
use = "model"
target = "家賃"
[analyses.contest]
results_from = ["small", "full"]
labels = { small = { en = "Area alone" } }
"""


def build(folder, settings=SETTINGS):
    table = rent_table().to_csv(index=False)
    post = {"rent.csv": table, "old.csv": table, "post.toml": settings, "en.md": "# A\n\n{{ contest }}"}
    write_files(folder, {"kaiki.toml": "", **{f"posts/a/{name}": text for name, text in post.items()}})
    files = build_blog(folder)
    return json.loads(files["results/a.json"])["analyses"], visible_text(files["en/a/index.html"])


def test_two_models_are_scored_on_the_same_folds_beside_their_findings(tmp_path):
    results, text = build(tmp_path)
    scores = results["contest"]["scores"]
    own = [results[name]["cross_validation"]["rmse"] for name in ("small", "full")]
    assert [scores["first"], scores["second"]] == pytest.approx(own) and scores["same_folds"]
    assert results["contest"]["better"] == "full" and "“full” predicts better than “Area alone”" in text
    assert text.count("Not in this model.") == 3 and "練馬区" in text


def test_a_change_in_either_model_reaches_the_contest(tmp_path):
    build(tmp_path)
    results, text = build(tmp_path, SETTINGS.replace('features = ["面積"]', ""))
    assert results["contest"]["better"] is None and "neither" in text


@pytest.mark.parametrize(
    ("change", "obstacle"),
    [
        ('target = "築年数"\nfeatures = ["家賃"]', "other_target"),
        ('target = "家賃"\ntable = "old"\n[tables.old]\nfile = "old.csv"', "other_table"),
    ],
)
def test_errors_that_cannot_be_compared_are_not(tmp_path, change, obstacle):
    results, text = build(tmp_path, SETTINGS.replace('target = "家賃"\nfeatures = ["面積"]', change))
    assert results["contest"]["obstacle"] == obstacle and "not compared" in text and "What each model finds" in text


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [('"small", "full"', '"small"', "Name two models"), ('"small", "full"', '"small", "contest"', "in a circle")],
)
def test_two_models_have_to_be_named(tmp_path, old, new, words):
    with pytest.raises(InputError, match=words):
        build(tmp_path, SETTINGS.replace(old, new))


@pytest.fixture(scope="module")
def shops():
    random, shop = np.random.default_rng(0), np.arange(400) % 20
    a, b = (random.normal(size=20)[shop] + random.normal(0, 0.3, 400) for _ in "ab")
    y = np.exp(0.3 * (a + b + random.normal(0, 0.5, 400)))
    return read_table(pd.DataFrame({"a": a, "b": b, "y": y, "high": y > 1, "shop": [f"s{n}" for n in shop]}))


def held_out(data, feature, analysis=ols, **options):
    options = {"target": "y", "group": False, **options}
    return analysis.compute(data, analysis.Options(features=(feature,), **options)).held_out


@pytest.mark.parametrize("group", [False, "shop"])
def test_the_interval_is_a_paired_t_interval_over_what_is_held_out(shops, group):
    first, second = (held_out(shops, feature, group=group) for feature in "ab")
    scores = compare_scores(first, second)
    squares = [pd.Series((each.data.y - each.means[0]) ** 2, each.data.frame.positions) for each in (first, second)]
    gaps = squares[1] - squares[0]
    interval = stats.ttest_1samp(gaps.groupby(gaps.index % 20).mean() if group else gaps, 0).confidence_interval()
    expected = np.array(interval) / (scores.first + scores.second)
    assert [scores.difference.ci_low, scores.difference.ci_high] == pytest.approx(expected)


def test_a_logarithm_is_scored_in_the_targets_units_and_classes_by_log_loss(shops):
    scores = compare_scores(held_out(shops, "a"), held_out(shops, "a", log=("y",)))
    assert scores.metric == "rmse" and scores.second == pytest.approx(scores.first, rel=0.05)
    first, second = (held_out(shops, feature, logistic, target="high") for feature in "ab")
    assert compare_scores(first, second).first == pytest.approx(first.metrics().loss)
    assert compare_scores(held_out(shops, "a"), held_out(shops, "a", group="shop")) == "other_split"


@pytest.mark.parametrize(
    "options",
    [{"target": "count", "exposure": "size"}, {"sampling_weights": "size"}, {"target": "step", "model": "ordinal"}],
)
def test_the_scores_are_weighted_and_measured_as_each_models_own(options):
    random = np.random.default_rng(0)
    a, b, size = *random.normal(size=(2, 300)), random.uniform(1, 30, 300)
    y = a + random.normal(size=300)
    columns = {"count": random.poisson(size * np.exp(a / 2)), "step": np.digitize(y, [-1.5, -0.5, 0.5, 1.5]) + 1}
    data = read_table(pd.DataFrame({"a": a, "b": b, "size": size, "y": y, **columns}))
    first, second = (held_out(data, feature, model, search=False, **options) for feature in "ab")
    scores = compare_scores(first, second)
    assert [scores.first, scores.second] == pytest.approx([first.metrics().loss, second.metrics().loss])
    assert scores.difference.ci_low > 0
