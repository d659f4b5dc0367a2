import numpy as np
import pandas as pd
import pytest

import kaiki
from kaiki.analyses import heatmap


def related_columns(rows):
    random = np.random.default_rng(rows)
    y = random.normal(size=rows)
    noise = {"far": 9, "near": 0.1, "middling": 1}
    return pd.DataFrame({"y": y, **{name: y + random.normal(0, size, rows) for name, size in noise.items()}})


@pytest.mark.parametrize("rows", [30, 70_000])
def test_correlations_match_pandas_on_the_rows_that_have_both(run, rows):
    frame = related_columns(rows)
    frame.loc[5:12, "far"] = frame.loc[9:17, "near"] = np.nan
    expected = frame.corr()
    result = run(heatmap, frame.assign(middling=frame["middling"] + 1e6))
    np.testing.assert_allclose(pd.DataFrame(result.correlations), expected, rtol=0, atol=1e-9)


def test_the_columns_most_related_to_the_target_are_chosen(run):
    result = run(heatmap, related_columns(200).assign(flat=2.5), target="y", limit=3)
    assert (result.columns, result.candidates) == (["near", "middling", "y"], 4)
    assert [pair.first for pair in result.strongest_with_target] == ["near", "middling"]
    assert [(pair.first, pair.second) for pair in result.strongest] == [("near", "middling")]


@pytest.mark.parametrize(("shared", "people", "defined"), [(2, False, False), (3, False, True), (4, True, False)])
def test_a_pair_needs_enough_rows(run, shared, people, defined):
    frame = related_columns(20)
    frame.loc[10:, "far"] = frame.loc[: 9 - shared, "y"] = np.nan
    assert (run(heatmap, frame, people=people).correlations["far"]["y"] is not None) == defined


@pytest.mark.parametrize(("language", "words"), [("en", "from 2 to 40"), ("ja", "2から40まで")])
def test_a_bad_limit_is_refused_in_the_users_language(run, monkeypatch, language, words):
    monkeypatch.setenv("KAIKI_LANG", language)
    with pytest.raises(kaiki.InputError, match=words):
        run(heatmap, related_columns(20), limit=1)
