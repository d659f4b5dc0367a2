"""What every registered analysis must do, on a table that none of them has seen."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from samples import rent_table, visible_text

import kaiki
from kaiki.core.blocks import figures_in
from kaiki.core.progress import Progress
from kaiki.core.reading_options import ReadOptions
from kaiki.posts.context import BuildContext
from kaiki.posts.post import Post
from kaiki.posts.post_table import PostTable
from kaiki.posts.registry import Registry
from kaiki.posts.settings import PostSettings
from kaiki.render.environment import make_environment
from kaiki.render.run_blocks import render_run_block

ANALYSES = Registry().analyses


def make_run(name, frame):
    options = ANALYSES[name].options.__struct_fields__
    target = {"target": "成約" if "positive" in options else "家賃（万円）"} if "target" in options else {}
    if name == "forecast" and frame.shape[1] > 1:
        frame = frame.assign(日付=pd.date_range("2024-01-01", periods=len(frame)))
        target = {"target": "家賃（万円）", "time": ["日付"]}
    if name == "ranking" and frame.shape[1] > 1:
        frame = frame.assign(店舗名=[f"第{number}号店" for number in range(len(frame))])
    table = PostTable(frame, ReadOptions(), {}, Progress())
    return Post("post", PostSettings(analyses={name: target}), {}, table, BuildContext(Progress())).runs[name]


@pytest.fixture(scope="module")
def frame():
    table = rent_table()
    signed = table["家賃（万円）"] + np.random.default_rng(0).normal(0, 3, len(table)) < 8
    return table.assign(成約=np.where(signed, "はい", "いいえ"))


def test_the_nine_built_in_analyses_are_found():
    names = "describe pairplot heatmap ols sklearn_comparison logistic sigmoid cross_entropy gradient_descent"
    assert set(names.split()) <= set(ANALYSES)


@pytest.mark.parametrize("name", ANALYSES)
def test_compute_gives_the_declared_values_repeatably_and_without_rows(name, frame):
    run = make_run(name, frame)
    text = json.dumps(run.outcome.values, allow_nan=False, ensure_ascii=False)
    assert run.outcome.applies and run.analysis.summary
    assert list(run.outcome.values) == run.analysis.values
    assert make_run(name, frame).outcome == run.outcome
    assert "R-" not in text


@pytest.mark.parametrize("name", ANALYSES)
def test_compute_leaves_the_table_that_it_is_given_as_it_was(name, frame):
    run = make_run(name, frame)
    data = run.table.data
    before, columns = data.frame.copy(deep=True), dict(data.columns)
    run.analysis.module.compute(data, run.analysis.options(**run.given))
    pd.testing.assert_frame_equal(data.frame, before)
    assert data.columns == columns


@pytest.mark.parametrize("name", ANALYSES)
def test_present_gives_declared_blocks_that_render_in_both_languages(name, frame):
    run = make_run(name, frame)
    shown = run.block_names("ja").shown
    assert shown and shown == run.block_names("en").shown
    assert set(shown) <= set(run.analysis.blocks)
    for block in shown:
        ja, en = (render_run_block(run, language, block, make_environment(None)).html for language in ("ja", "en"))
        assert ja and en and not re.search(r"R-\d{5}|\bnan\b", visible_text(ja + en))
        for language in ("ja", "en"):
            for figure in figures_in(run.blocks(language)[block]):
                assert figure.caption and figure.alt and figure.alt != figure.caption


@pytest.mark.parametrize("name", [name for name in ANALYSES if ANALYSES[name].needs_table])
def test_a_table_with_nothing_to_analyse_gets_a_reason_and_never_a_crash(name, frame):
    run = make_run(name, frame[["成約" if "positive" in ANALYSES[name].options.__struct_fields__ else "家賃（万円）"]])
    # One column can still be described.
    assert run.outcome.applies == (name == "describe")
    if not run.outcome.applies:
        assert re.search("[ぁ-ん]", run.reason("ja").text) and re.search("[a-z] [a-z]", run.reason("en").text)


@pytest.mark.parametrize("name", ANALYSES)
def test_an_unknown_option_suggests_the_nearest(name, frame):
    run = make_run(name, frame)
    option = run.analysis.options.__struct_fields__[0]
    run.given[option + "z"] = 1
    with pytest.raises(kaiki.InputError, match=f'"{option}"'):
        run.outcome  # noqa: B018
